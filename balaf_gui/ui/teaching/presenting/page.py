"""A lesson as one web page: frames that are drawn here, and a script that only shows them."""

import hashlib
import io
import json
from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from html import escape
from pathlib import Path
from string import Template
from typing import Any

from PIL import Image
from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QColor, QImage, QPainter

from balaf_gui.app.page_runs import PageScene, Take
from balaf_gui.app.scene_runs import SceneRun
from balaf_gui.app.view import Page
from balaf_gui.core.files import shipped, write_file
from balaf_gui.explain.layers import Phase
from balaf_gui.explain.narration import sentence
from balaf_gui.explain.why import explain
from balaf_gui.lessons.homework.hand_in import HandIn
from balaf_gui.lessons.homework.identity import Exercises
from balaf_gui.lessons.homework.students_copy import portable, scenario_for_students, students_copy
from balaf_gui.lessons.lesson import Lesson, control_of
from balaf_gui.lessons.markup import plain
from balaf_gui.lessons.schema import PANELS, Scene
from balaf_gui.sweeps.exploration import value_at
from balaf_gui.ui.teaching.lesson.picture import picture_of
from balaf_gui.ui.teaching.presenting.stills import light_theme, paint_still
from balaf_gui.ui.widgets import theme
from balaf_gui.ui.widgets.formulas import formula_text, mathml
from balaf_gui.ui.widgets.prose import html

_SHAPES = {"wide": (960, 540, 4 / 3), "narrow": (520, 520, 1.5)}
"""A width, a height, and the pixels to each unit. A phone held upright gets the narrow one."""
_QUALITY = 60
_FULL = 9_000_000
"""Once the frames take this many bytes, the timelines get no more."""


class WebPage:
    """Each distinct picture is stored once, and frames refer to it by its number."""

    def __init__(self) -> None:
        self.pictures: dict[str, int] = {}

    def add(self, image: QImage) -> int:
        return self.pictures.setdefault(_webp(image), len(self.pictures))

    def drawn(self, paint: Callable[[QPainter, QRectF], object]) -> dict[str, Any]:
        made = {}
        for name, (width, height, sharpness) in _SHAPES.items():
            image = QImage(QSize(width, height) * sharpness, QImage.Format.Format_RGB32)
            image.fill(QColor(theme.LIGHT.paper))
            with light_theme(), QPainter(image) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.scale(sharpness, sharpness)
                paint(painter, QRectF(0, 4, width, height - 8))
            made[name] = self.add(image)
        return made

    def frame(self, run: SceneRun) -> dict[str, Any]:
        if run.snapshot is None or run.view.page in (Page.SLIDE, Page.DEBRIEF):
            return frame_words(run)
        photos = {"has_photos": run.snapshot.scenario.dataset.kind == "folder"}
        return self.drawn(partial(paint_still, run=run, is_tight=True)) | photos | frame_words(run)

    def write(self, path: Path, title: str, scenes: object, homework: object = None) -> None:
        data = {"scenes": scenes, "homework": homework, "pictures": [*self.pictures]}
        write_file(path, _document(title, data).encode(errors="replace"))


def draw_page(lesson: Lesson, scenes: Sequence[PageScene], path: Path) -> Iterator[float]:
    """Yield the share done after each frame. The file is written only if all are taken."""
    page = WebPage()
    frames: dict[int, dict[str, Any]] = {}
    runs = sorted(_ranked(scenes), key=lambda each: each[0])
    for count, (rank, run) in enumerate(runs, 1):
        if id(run) not in frames and not (rank and sum(map(len, page.pictures)) > _FULL):
            frames[id(run)] = page.frame(run)
        yield count / len(runs)
    lesson = replace(lesson, documents=tuple(map(portable, lesson.documents)))
    blanks, homework = Exercises(lesson).blank, None
    described = [_scene(lesson, k, scene, frames) for k, scene in enumerate(scenes)]
    for index, blank in blanks.items():
        described[index]["exercise"]["work"] = blank.model_dump(mode="json")
    if blanks:
        copy = {"lesson_file": lesson.path.name, "lesson_text": students_copy(lesson)}
        homework = HandIn(lesson=lesson.title).model_dump(mode="json") | copy
    page.write(path, lesson.title, described, homework)


def _ranked(scenes: Sequence[PageScene]) -> Iterator[tuple[float, SceneRun]]:
    """Rank 0 is needed. Timelines then fill in from coarse to fine: every 8th stop, every 4th…"""
    for scene in scenes:
        yield from ((0, run) for run in (scene.question, *scene.layers))
        for take in scene.takes:
            for k, run in enumerate(take.timeline):
                is_needed = run is take.timeline[-1] or not (k or take.control)
                yield 0 if is_needed else (1 + bool(take.control)) / (k & -k or 16), run


def _document(title: str, data: object) -> str:
    """The page's policy lets only its own script run, and lets it contact nothing."""
    shell, style, script = (
        (shipped("resources") / "page" / f"page.{ending}").read_text("utf-8")
        for ending in ("html", "css", "js")
    )
    return Template(shell).substitute(
        title=escape(title),
        style=style,
        script=script,
        digest=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        data=json.dumps(data, ensure_ascii=False).replace("<", "\\u003c"),
    )


def _scene(
    lesson: Lesson, index: int, made: PageScene, frames: dict[int, dict[str, Any]]
) -> dict[str, Any]:
    """Only the keys that are named here reach the page, so no notes, answers or solutions do."""
    scene, document, exercise = lesson.scenes[index], lesson.documents[index], None
    timeline = made.takes[0].timeline
    end = timeline[-1 if scene.step else 0]
    sliders = {
        name: {"label": control[1].label, "value": value_at(document.scenario, name)}
        for name in (take.control for take in made.takes[1:])
        if (control := control_of(document, name))
    }
    lacks = [PANELS.get(n, n) for n in scene.controls if n not in (*sliders, "timeline")]
    if scene.is_slide or document.scenario.oracle.is_human:
        lacks = [] if scene.is_slide else ["answering as the oracle"]
    if scene.exercise:
        exercise = scene.exercise.model_dump(include={"kind", "marks", "choices"})
        exercise["task"] = _prose(scene.exercise.task, end)

    def taken(take: Take) -> dict[str, Any]:
        is_work = take.control and take.goal
        return {
            "control": take.control,
            "value": take.value,
            "frames": [frames[id(run)] for run in take.timeline if id(run) in frames],
            "goal": [line._asdict() for line in take.goal],
            "scenario": scenario_for_students(portable(take.document)) if is_work else "",
        }

    picture = picture_of(end.view)
    return scene.model_dump(include={"title", "choices", "number", "build", "step"}) | {
        "question": _prose(scene.question, made.question),
        "opening": frames[id(made.question)],
        "result": None if exercise else end.numbers.result,
        "picture": _webp(picture) if not picture.isNull() else None,
        "layers": [frames[id(run)] for run in made.layers],
        "sliders": sliders,
        "takes": [*map(taken, made.takes)],
        "lacks": ["its plots"] if end.problem else lacks,
        "exercise": exercise,
    }


def _prose(markup: str, run: SceneRun) -> str:
    return html(markup, run.numbers, 0, as_formula=lambda formula, _: mathml(formula))


def frame_words(run: SceneRun) -> dict[str, Any]:
    view, snapshot = run.view, run.snapshot
    assert view.scene is not None
    said = [plain(each.text, run.numbers.words).rstrip(".") for each in view.callouts]
    if view.page is not Page.STAGE:
        words = "A chart of many runs." if run.summary else f"{view.page.value}."
    elif snapshot and snapshot.frames[view.focus].queries:
        words = sentence(snapshot, view.focus)
    else:
        words = "Nothing asked yet."
    return {
        "query": view.query,
        "sentence": words,
        "callouts": ". ".join(filter(None, said)),
        "text": "".join(_text(view.scene, run)) if view.is_revealed else "",
    }


def _text(scene: Scene, run: SceneRun) -> Iterator[str]:
    yield _prose(scene.text, run)
    snapshot = run.snapshot if scene.kind == "algorithm" else None
    if why := snapshot and explain(snapshot, run.view.focus, Phase.SCORE):
        yield f"<ol>{''.join(f'<li>{formula_text(line[1])}' for line, _ in why.pseudocode)}</ol>"
    if scene.points:
        yield f"<ul>{''.join(f'<li>{_prose(point, run)}' for point in scene.points)}</ul>"
    if scene.source:
        yield f"<p><small>{_prose(scene.source, run)}</small></p>"


def _webp(image: QImage) -> str:
    picture, encoded = Image.fromqimage(image), io.BytesIO()
    picture.thumbnail((1280, 1280))
    picture.save(encoded, "WEBP", quality=_QUALITY, method=3)
    return f"data:image/webp;base64,{b64encode(encoded.getvalue()).decode()}"
