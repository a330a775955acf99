"""A lesson's file: reading it, with every scene checked, and adding a scene to it."""

import re
import tomllib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import tomlkit

from balaf_gui.core.errors import BalafError, Place, inside, nearest
from balaf_gui.core.files import beside, read_text, shipped, write_file
from balaf_gui.core.spec import Catalogue, Drawn, Parameter, parameters
from balaf_gui.lessons.schema import FORMAT, PANELS, LessonSpec, Scene, migrate
from balaf_gui.scenario.document import Document
from balaf_gui.scenario.edits import parse_place
from balaf_gui.scenario.gallery import gallery, papers
from balaf_gui.scenario.toml_text import as_read, located, tables_of
from balaf_gui.scenario.validation import is_spec, spec_at, validate_as

_MARK = re.compile(r"(^|\r)\s*(lesson\s*=|\[\[\s*scenes\s*\]\])", re.MULTILINE)


@dataclass(frozen=True)
class Lesson:
    path: Path
    title: str
    scenes: tuple[Scene, ...]
    documents: tuple[Document, ...]
    """Each scene has one, with the lesson's path, so that no scenario's file is saved over."""
    summary: str = ""

    @classmethod
    def open(cls, path: Path) -> "Lesson":
        return cls.parse(read_text(path), path)

    @classmethod
    def parse(cls, text: str, path: Path) -> "Lesson":
        try:
            text = as_read(text)
            migrate(tables := tables_of(text))
            spec, documents = validate_as(LessonSpec, tables, FORMAT), []
            for index, scene in enumerate(spec.scenes):
                with inside("scenes", index):
                    documents.append(_document(scene, spec.scenarios, path.absolute()))
        except BalafError as error:
            raise located(error, text, path) from None
        sources = tuple({file: None for each in documents for file in each.inputs})
        documents = [replace(each, sources=sources) for each in documents]
        return cls(path.absolute(), spec.lesson, spec.scenes, tuple(documents), spec.summary)


def lessons() -> list[Path]:
    return sorted(shipped("resources").glob("lessons/*.toml"))


def outline(path: Path) -> tuple[str, list[str]]:
    """Read the titles of a shipped lesson and of its scenes, without the cost of checking it."""
    tables = tomllib.loads(read_text(path))
    return tables["lesson"], [scene["title"] for scene in tables["scenes"]]


def is_lesson(path: Path) -> bool:
    try:
        return bool(_MARK.search(read_text(path, 4_000_000)))
    except BalafError:
        return False


def control_of(document: Document, name: str) -> tuple[Place, Parameter] | None:
    """Find the parameter that a control's path names, if a single input can show it."""
    place = parse_place(name)
    spec = spec_at(tomllib.loads(document.text), place[:-1])
    parameter = parameters(spec).get(str(place[-1])) if spec else None
    if parameter is None or parameter.marker(Catalogue) or parameter.marker(Drawn):
        return None
    return None if is_spec(parameter.type) else (place, parameter)


def add_scene(path: Path, document: Document, keys: dict[str, Any]) -> Lesson:
    """Append a scene to a lesson, which is begun if there is none. The rest of the file stays."""
    text = tomlkit.dumps({"format": FORMAT, "lesson": path.stem[:200] or "Lesson"})
    document.check_output(path, saved_in=path if is_lesson(path) else None)
    if path.exists():
        if not is_lesson(path):
            raise BalafError("is not a lesson. Choose a lesson, or a new name.", file=path)
        text = read_text(path)
    checked = validate_as(Scene, keys | {"scenario": "x"}, FORMAT)
    scene = checked.model_dump(mode="json", exclude_defaults=True)
    own = document.moved_to(path).text
    scene["scenario"] = tomlkit.string(f"\n{own}", literal="'''" not in own, multiline=True)
    newline = "\r\n" if "\r\n" in text else "\n"
    text = text.rstrip() + f"\n\n[[scenes]]\n{tomlkit.dumps(scene)}".replace("\n", newline)
    lesson = Lesson.parse(text, path)
    write_file(path, text.encode())
    return lesson


def _document(scene: Scene, stored: dict[str, str], path: Path) -> Document:
    named = {each.stem: each for each in (*gallery(), *papers())}
    try:
        if scene.scenario in stored or "\n" in scene.scenario:
            document = Document.parse(stored.get(scene.scenario, scene.scenario), path)
        elif scene.scenario in named or scene.scenario.lower().endswith(".toml"):
            source = named.get(scene.scenario) or beside(path.parent, scene.scenario)
            document = replace(Document.open(source).moved_to(path), sources=(source,))
        else:
            advice = nearest(scene.scenario, [*stored, *named])
            raise BalafError(f'the gallery has no "{scene.scenario}". {advice}')
    except BalafError as error:
        error.file = None if error.file == path else error.file
        raise BalafError(str(error), place=("scenario",)) from None
    try:
        document = document.with_settings(scene.set)
    except BalafError as error:
        error.file = error.line = None
        raise BalafError(str(error), place=("set",)) from None
    for name in scene.controls:
        if name not in PANELS and not control_of(document, name):
            cause = f'"{name}" is no panel and no parameter of this scenario.'
            raise BalafError(f"{cause} {nearest(name, PANELS)}", place=("controls",))
    count = len(document.scenario.learners)
    counted = [number.learner or 0 for number in scene.numbers]
    for key, values in (
        ("learners", scene.learners),
        ("follow", (scene.follow,)),
        ("text", counted),
    ):
        if not all(0 <= value < count for value in values):
            raise BalafError(f"the scenario has {count} learners, counted from 0.", place=(key,))
    if scene.page == "trees" and document.scenario.dataset.exact_prior is None:
        cause = 'policy trees need a dataset with exact priors, such as "tiny".'
        raise BalafError(cause, place=("page",))
    if scene.page != "stage" and (scene.page == "debrief") != document.scenario.oracle.is_human:
        cause = "a debrief needs a human oracle, and a sweep or repeats a simulated one."
        raise BalafError(cause, place=("page",))
    return document
