"""A lesson as a PDF with an A4 page for each scene, or a lesson or the tour as a web page."""

from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, Qt
from PySide6.QtGui import QPageSize, QPainter

from balaf_gui.app.page_runs import run_page
from balaf_gui.app.scene_runs import SceneRun, SceneRunner
from balaf_gui.core.errors import BalafError
from balaf_gui.core.files import write_file
from balaf_gui.core.progress import Progress, step_of
from balaf_gui.core.words import counted
from balaf_gui.lessons.exercise import Exercise
from balaf_gui.lessons.lesson import Lesson
from balaf_gui.lessons.schema import Scene
from balaf_gui.ui.charts.export import ending, pdf_writer
from balaf_gui.ui.teaching.lesson.picture import picture_of
from balaf_gui.ui.teaching.lesson.slide import paint_words
from balaf_gui.ui.teaching.presenting.page import draw_page
from balaf_gui.ui.teaching.presenting.stills import light_theme, paint_still
from balaf_gui.ui.teaching.tour.take_home import draw_tour
from balaf_gui.ui.widgets import painting, theme
from balaf_gui.ui.widgets.prose import html

_MARGIN, _GAP, _FOOT = 48, 14, 26
_ABOVE, _STILL, _PICTURE = 240, 460, 160
_TEXT, _SMALL = 15, 12


class Handout(NamedTuple):
    frames: Iterator[float]
    """Iterate on Qt's thread. Each step draws and yields the share done, and the last saves."""
    notes: Sequence[str] = ()
    """One for each scene that will have no picture."""


def run_handout(
    lesson: Lesson | None, path: Path, with_answers: bool, progress: Progress
) -> Handout:
    """The slow part, which needs no Qt. The ending picks the kind. No lesson means the tour."""
    is_page = ending(path, *[".pdf"] * bool(lesson), ".html") == ".html"
    if not path.parent.is_dir():
        raise BalafError("could not be saved: its folder does not exist.", file=path)
    if lesson is None:
        return Handout(draw_tour(path))
    lesson.documents[0].check_output(path)  # Each one knows the inputs of the whole lesson.
    if is_page:
        scenes = run_page(lesson, progress)
        runs, frames = [scene.question for scene in scenes], draw_page(lesson, scenes, path)
    else:
        runs = [*_run_scenes(lesson, with_answers, progress)]
        frames = _draw_pdf(lesson, runs, with_answers, path)
    noun, faulty = "scene" if is_page else "page", [run for run in runs if run.problem]
    notes = [f"{noun} {run.view.scene_index + 1} has no picture. {run.problem}" for run in faulty]
    return Handout(frames, notes)


def _run_scenes(lesson: Lesson, with_answers: bool, progress: Progress) -> Iterator[SceneRun]:
    runner, count = SceneRunner(), len(lesson.scenes)
    for index in range(count):
        report = step_of(progress, index, count, f"Running scene {index + 1} of {count}")
        yield runner.run(lesson, index, is_revealed=with_answers, progress=report)


def _draw_pdf(
    lesson: Lesson, runs: Sequence[SceneRun], with_answers: bool, path: Path
) -> Iterator[float]:
    yield 0
    encoded = QBuffer()
    device = pdf_writer(encoded, QPageSize(QPageSize.PageSizeId.A4), lesson.title)
    space = QRectF(0, 0, device.width(), device.height()) - QMarginsF(*[_MARGIN] * 4)
    with light_theme(), QPainter(device) as painter:
        for index, run in enumerate(runs):
            if index:
                device.newPage()
            _paint_page(painter, space, lesson, run, with_answers)
    write_file(path, bytes(encoded.data().data()))


def _paint_page(
    painter: QPainter, space: QRectF, lesson: Lesson, run: SceneRun, with_answers: bool
) -> None:
    index, small = run.view.scene_index, theme.font(11)
    foot = QRectF(space.left(), space.bottom() - 14, space.width(), 14)
    place = f"{index + 1} of {len(lesson.scenes)}" + " · with answers" * with_answers
    taken = painting.write(painter, foot, place, small, align=painting.RIGHT)
    painting.write(painter, foot.adjusted(0, 0, -taken - _GAP, 0), lesson.title, small)
    scene, free = lesson.scenes[index], space.adjusted(0, 0, 0, -_FOOT)

    def top(height: float) -> QRectF:
        return QRectF(free.left(), free.top(), free.width(), height)

    if not scene.is_slide:
        height = paint_words(painter, top(_ABOVE), "".join(_above(scene, run)), _TEXT)
        free.adjust(0, height + _GAP, 0, 0)
    paint_still(painter, top(_STILL).adjusted(-14, 0, 14, 0), run)
    free.adjust(0, _STILL + _GAP, 0, 0)
    if run.view.is_revealed and not scene.is_slide and not (shown := picture_of(run.view)).isNull():
        largest = (top(_PICTURE).size() * 3).toSize().boundedTo(shown.size())
        modes = Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
        painting.picture(painter, top(_PICTURE), shown.scaled(largest, *modes))
        free.adjust(0, _PICTURE + _GAP, 0, 0)
    paint_words(painter, free, "".join(_below(scene, run, with_answers)), _TEXT)


def _above(scene: Scene, run: SceneRun) -> Iterator[str]:
    title = f"{run.view.scene_index + 1}. {escape(scene.title)}"
    yield f'<p style="font-size: 24px; font-weight: 600; margin-bottom: 10px">{title}</p>'
    if scene.question:
        lines = [f"<b>{html(scene.question, run.numbers, _TEXT)}</b>"]
        right = scene.result if run.view.is_revealed else None
        lines += [_choice(each, is_right=each == right) for each in scene.choices]
        if scene.number and not run.view.is_revealed:
            lines.append(f"Your guess, from {scene.number[0]:g} to {scene.number[1]:g}: {'_' * 16}")
        elif scene.number and (result := run.numbers.result) is not None:
            lines.append(f"The result: {result:,.10g}")
        yield _box(lines, theme.current().notice)


def _below(scene: Scene, run: SceneRun, with_answers: bool) -> Iterator[str]:
    colours = theme.current()
    if run.view.is_revealed and not scene.is_slide:
        yield f'<p style="line-height: 125%">{html(scene.text, run.numbers, _TEXT)}</p>'
    if scene.exercise:
        yield _box(_exercise(scene.exercise, run, with_answers), colours.panel)
    if scene.notes and with_answers:
        notes = html(scene.notes, run.numbers, _SMALL)
        yield f'<p style="font-size: {_SMALL}px; color: {colours.quiet}"><b>Notes.</b> {notes}</p>'


def _exercise(exercise: Exercise, run: SceneRun, with_answers: bool) -> list[str]:
    marks = f" ({counted(exercise.marks, 'mark')})" if exercise.marks else ""
    lines = [f"<b>Exercise{marks}.</b> {html(exercise.task, run.numbers, _TEXT)}"]
    right = exercise.answer if with_answers else None
    lines += [_choice(each, is_right=each == right) for each in exercise.choices]
    if with_answers and exercise.model_answer:
        lines.append(f"<b>Answer.</b> {html(exercise.model_answer, run.numbers, _TEXT)}")
    elif not with_answers and not exercise.choices:
        lines.append("Your answer:" + "<br>" * (1 if exercise.kind == "number" else 5))
    return lines


def _choice(words: str, *, is_right: bool) -> str:
    return f"{'☑' if is_right else '☐'} {escape(words)}"


def _box(lines: list[str], colour: str) -> str:
    body = "".join(f'<p style="margin: 3px 0">{line}</p>' for line in lines)
    return (
        f'<table width="100%" cellpadding="9" bgcolor="{colour}"><tr><td>{body}</td></tr></table>'
    )
