"""A lesson's file: reading it, with every scene checked."""

import io
import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from balaf_gui.core.errors import BalafError, Place, inside, nearest
from balaf_gui.core.files import beside, read_bytes, read_text, shipped
from balaf_gui.core.spec import Catalogue, Drawn, Parameter, parameters
from balaf_gui.core.words import counted
from balaf_gui.datasets.media import read_picture
from balaf_gui.explain.plots import Plot
from balaf_gui.lessons.exercise import Exercise
from balaf_gui.lessons.markup import live_numbers
from balaf_gui.lessons.schema import FORMAT, MARKED_UP, PANELS, LessonSpec, Scene, migrate
from balaf_gui.scenario.document import Document
from balaf_gui.scenario.edits import parse_place
from balaf_gui.scenario.gallery import gallery, papers
from balaf_gui.scenario.toml_text import as_read, located, tables_of
from balaf_gui.scenario.validation import is_spec, spec_at, validate_as

PICTURE_ENDINGS = (".png", ".jpg", ".jpeg", ".gif", ".bmp")
_MARK = re.compile(r"(^|\r)\s*(lesson\s*=|\[\[\s*scenes\s*\]\])", re.MULTILINE)


@dataclass(frozen=True)
class Lesson:
    path: Path
    title: str
    scenes: tuple[Scene, ...]
    documents: tuple[Document, ...]
    """One for each scene, with the lesson's path, so that no scenario's file is overwritten.

    A slide with no scenario has a neighbour's, which it does not show.
    """
    summary: str = ""

    @property
    def exercises(self) -> dict[int, Exercise]:
        """Each is under the index of its scene."""
        return {index: scene.exercise for index, scene in enumerate(self.scenes) if scene.exercise}

    @classmethod
    def of(cls, scene: Scene, document: Document) -> "Lesson":
        path = document.path or document.folder / "scenario.toml"
        return cls(path, scene.title, (scene,), (document,))

    @classmethod
    def open(cls, path: Path) -> "Lesson":
        return cls.parse(read_text(path), path)

    @classmethod
    def parse(cls, text: str, path: Path) -> "Lesson":
        try:
            text = as_read(text)
            spec, own = lesson_spec(text), {}
            pictures: list[Path] = []
            for index, scene in enumerate(spec.scenes):
                with inside("scenes", index):
                    if scene.scenario:
                        own[index] = _document(scene, spec.scenarios, path.absolute())
                    if scene.picture:
                        pictures.append(_picture(beside(path.absolute().parent, scene.picture)))
        except BalafError as error:
            raise located(error, text, path) from None
        own = own or {0: scenario_of(gallery()[0].stem, {}, path.absolute())}
        documents = [own[min(own, key=lambda k: abs(k - at))] for at in range(len(spec.scenes))]
        sources = (*{file: None for each in documents for file in each.inputs}, *pictures)
        documents = [replace(each, sources=sources) for each in documents]
        return cls(path.absolute(), spec.lesson, spec.scenes, tuple(documents), spec.summary)


def lesson_spec(text: str) -> LessonSpec:
    """Validate a lesson's text without reading any file that it names."""
    migrate(tables := tables_of(text))
    return validate_as(LessonSpec, tables, FORMAT)


def lessons() -> list[Path]:
    return sorted(shipped("resources").glob("lessons/*.toml"))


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


def named_scenarios() -> dict[str, Path]:
    return {each.stem: each for each in (*gallery(), *papers())}


def scenario_of(name: str, stored: Mapping[str, str], path: Path) -> Document:
    if name in stored or "\n" in name:
        return Document.parse(stored.get(name, name), path)
    named = named_scenarios()
    if name not in named and not name.lower().endswith(".toml"):
        raise BalafError(f'no scenario is called "{name}". {nearest(name, [*stored, *named])}')
    source = named.get(name) or beside(path.parent, name)
    return replace(Document.open(source).moved_to(path), sources=(source,))


def check_picture(file: Path) -> None:
    if file.suffix.lower() not in PICTURE_ENDINGS:
        raise BalafError("is no picture that a scene can show. Save it as PNG or JPEG.", file=file)
    read_picture(io.BytesIO(read_bytes(file)), file, 8)


def _picture(file: Path) -> Path:
    try:
        check_picture(file)
    except BalafError as error:
        raise BalafError(f"{error.file} {error.cause}", place=("picture",)) from None
    return file


def _learners_named(scene: Scene) -> Iterator[tuple[Place, int | None]]:
    yield from ((("learners",), each) for each in scene.learners)
    yield ("follow",), scene.follow
    words = [(key, getattr(scene, key)) for key in (*MARKED_UP, "source")]
    for key, markup in (*words, *(("points", point) for point in scene.points)):
        yield from (((key,), number.learner) for number in live_numbers(markup))
    for index, callout in enumerate(scene.callouts):
        yield from ((("callouts", index, "text"), n.learner) for n in live_numbers(callout.text))
        if plot := Plot.named(callout.plot):
            yield ("callouts", index, "plot"), plot.learner
        kind, _, number = (callout.target or "").partition(".")
        if kind == "curve" and number:
            yield ("callouts", index, "target"), int(number)


def _document(scene: Scene, stored: dict[str, str], path: Path) -> Document:
    try:
        document = scenario_of(scene.scenario, stored, path)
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
    for place, learner in _learners_named(scene):
        if not 0 <= (learner or 0) < count:
            cause = f"the scenario has {counted(count, 'learner')}, counted from 0."
            raise BalafError(cause, place=place)
    if scene.page == "trees" and document.scenario.dataset.exact_prior is None:
        cause = 'policy trees need a dataset with exact priors, such as "tiny".'
        raise BalafError(cause, place=("page",))
    if scene.page != "stage" and (scene.page == "debrief") != document.scenario.oracle.is_human:
        cause = "a debrief needs a human oracle, and a sweep or repeats a simulated one."
        raise BalafError(cause, place=("page",))
    return document
