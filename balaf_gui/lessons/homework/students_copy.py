"""A lesson as it is handed out: one file, without what is meant for the lecturer alone."""

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import tomlkit

from balaf_gui.core.errors import BalafError
from balaf_gui.core.files import answers_folder, beside, read_text, write_file
from balaf_gui.lessons.homework.hand_in import SUFFIX, HandIn, read_hand_in
from balaf_gui.lessons.lesson import Lesson, is_lesson, lesson_spec
from balaf_gui.lessons.schema import FORMAT, LessonSpec
from balaf_gui.scenario.comments import uncommented
from balaf_gui.scenario.document import Document

WITHHELD: dict[str, Any] = {
    "notes": True,
    "result": True,
    "exercise": {"answer", "tolerance", "solution"},
}
_UNSHOWN = ("title", "description")
"""A lesson never shows these keys, so its author may miss that they give answers away."""


def scenario_for_students(document: Document) -> str:
    tree = tomlkit.parse(uncommented(document.text))
    for key in _UNSHOWN:
        tree.pop(key, None)
    return tree.as_string()


def portable(document: Document) -> Document:
    """Cut each absolute path to the shortest ending that no other input of the lesson has."""
    changes = []
    for place, name in document.scenario.files.items():
        if (file := beside(Path(), name)).is_absolute():
            others = {*document.inputs} - {file}
            endings = (file.parts[-depth:] for depth in range(1, len(file.parts) + 1))
            own = next(end for end in endings if all(o.parts[-len(end) :] != end for o in others))
            changes.append((place, Path(*own).as_posix()))
    return document.edited(changes)


def students_copy(lesson: Lesson) -> str:
    names: dict[str, str] = {}
    scenes = []
    for scene, document in zip(lesson.scenes, lesson.documents, strict=True):
        keys = scene.model_dump(mode="json", exclude_defaults=True, exclude=WITHHELD)
        if scene.scenario:
            text = scenario_for_students(document)
            keys["scenario"] = names.setdefault(text, f"scenario-{len(names) + 1}")
            keys.pop("set", None)
        scenes.append(keys)
    scenarios = {name: tomlkit.string(text, multiline=True) for text, name in names.items()}
    top = {"format": FORMAT, "lesson": lesson.title, "summary": lesson.summary}
    return tomlkit.dumps(top | {"scenarios": scenarios, "scenes": scenes})


def save_students_copy(lesson: Lesson, path: Path) -> None:
    lesson.documents[0].check_output(path)
    if is_lesson(path) and has_answers(lesson_spec(read_text(path))):
        raise BalafError("is a lesson with its answers. Choose another name.", file=path)
    lesson = replace(lesson, documents=tuple(map(portable, lesson.documents)))
    write_file(path, students_copy(lesson).encode())


def has_answers(lesson: Lesson | LessonSpec) -> bool:
    return any(s.notes or (s.exercise and s.exercise.model_answer) for s in lesson.scenes)


def lesson_in(hand_in: HandIn, path: Path) -> Lesson:
    """Its data and pictures are looked for where the lesson was, or else beside the work."""
    origin = beside(path.parent, hand_in.lesson_file)
    for draft in answers_folder().glob(f"homework/*{SUFFIX}"):  # Only these know its folder.
        with suppress(BalafError):
            kept = read_hand_in(draft)
            if (kept.lesson, Path(kept.lesson_file).name) == (hand_in.lesson, origin.name):
                origin = Path(kept.lesson_file)
    if not os.path.isfile(origin):  # noqa: PTH113 (never raises)
        origin = path.parent / (origin.name or "lesson.toml")
    try:
        lesson = Lesson.parse(hand_in.lesson_text, origin)
    except BalafError as error:
        raise BalafError(f"its lesson cannot be opened: {error.cause}", file=path) from None
    documents = (replace(each, sources=(*each.sources, path)) for each in lesson.documents)
    return replace(lesson, documents=tuple(documents))
