"""A lesson to hand out: as a PDF with an A4 page for each scene, or as a web page."""

from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter

from balaf_gui.app.page_runs import run_page
from balaf_gui.app.scene_runs import SceneRun, SceneRunner
from balaf_gui.core.errors import BalafError
from balaf_gui.core.files import beside, write_file
from balaf_gui.core.progress import Progress
from balaf_gui.core.words import counted
from balaf_gui.lessons.exercise import Exercise
from balaf_gui.lessons.lesson import Lesson
from balaf_gui.ui.charts.export import ending
from balaf_gui.ui.teaching.lesson.picture import read_picture
from balaf_gui.ui.teaching.presenting.page import draw_page
from balaf_gui.ui.teaching.presenting.stills import paint_still
from balaf_gui.ui.widgets import painting, theme
from balaf_gui.ui.widgets.prose import html, laid_out

_DOTS_PER_INCH = 96
_MARGIN, _GAP, _FOOT = 48, 14, 26
_STILL, _LEAST_STILL, _PICTURE = 480, 300, 200
"""Heights. A long text first shrinks the pictures, and is then set smaller."""
_TEXT, _SMALL = 15, 12


class Handout:
    """The path's ending picks the kind. `run` is slow and needs no Qt, and `draw` follows it."""

    def __init__(self, lesson: Lesson, path: Path, with_answers: bool) -> None:
        self._is_page = ending(path, ".pdf", ".html") == ".html"
        if not path.parent.is_dir():
            raise BalafError("could not be saved: its folder does not exist.", file=path)
        lesson.documents[0].check_output(path)  # Each one knows the inputs of the whole lesson.
        self._lesson, self._path, self._with_answers = lesson, path, with_answers

    def run(self, progress: Progress) -> list[str]:
        """Return a note for each scene that will have no picture."""
        if self._is_page:
            self._scenes = run_page(self._lesson, progress)
            self._runs = [scene.question for scene in self._scenes]
        else:
            self._runs = run_scenes(self._lesson, self._with_answers, progress)
        noun, runs = "scene" if self._is_page else "page", enumerate(self._runs, 1)
        return [f"{noun} {k} has no picture. {run.problem}" for k, run in runs if run.problem]

    def draw(self) -> Iterator[float]:
        """Yield the share done now and then. The file is written at the end."""
        if self._is_page:
            yield from draw_page(self._lesson, self._scenes, self._path)
        else:
            save_handout(self._lesson, self._runs, self._with_answers, self._path)


def run_scenes(lesson: Lesson, with_answers: bool, progress: Progress) -> list[SceneRun]:
    runner, count, runs = SceneRunner(), len(lesson.scenes), []
    for index in range(count):

        def report(task: str, share: float | None, index: int = index) -> None:
            progress(f"Running scene {index + 1} of {count}", (index + (share or 0)) / count)

        report("", 0)
        runs.append(runner.run(lesson, index, is_revealed=with_answers, progress=report))
    return runs


def save_handout(lesson: Lesson, runs: Sequence[SceneRun], with_answers: bool, path: Path) -> None:
    """Write it in the light theme."""
    encoded, before = QBuffer(), theme.current()
    encoded.open(QBuffer.OpenModeFlag.WriteOnly)
    device = QPdfWriter(encoded)
    device.setResolution(_DOTS_PER_INCH)
    device.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    device.setPageMargins(QMarginsF())
    device.setTitle(lesson.title)
    device.setCreator("BALAF")
    space = QRectF(0, 0, device.width(), device.height()) - QMarginsF(*[_MARGIN] * 4)
    theme.apply(theme.LIGHT)
    try:
        with QPainter(device) as painter:
            for index, run in enumerate(runs):
                if index:
                    device.newPage()
                _paint_page(painter, space, lesson, run, with_answers)
    finally:
        theme.apply(before)
    write_file(path, bytes(encoded.data().data()))


def _paint_page(
    painter: QPainter, space: QRectF, lesson: Lesson, run: SceneRun, with_answers: bool
) -> None:
    index, small = run.view.scene_index, theme.font(11)
    foot = QRectF(space.left(), space.bottom() - 14, space.width(), 14)
    place = f"{index + 1} of {len(lesson.scenes)}" + " · with answers" * with_answers
    taken = painting.write(painter, foot, place, small, align=painting.RIGHT)
    painting.write(painter, foot.adjusted(0, 0, -taken - _GAP, 0), lesson.title, small)

    if lesson.scenes[index].is_slide:
        paint_still(painter, QRectF(space.left(), space.top(), space.width(), _STILL), run)
        painter.save()
        painter.translate(space.left(), space.top() + _STILL + _GAP)
        laid_out("".join(_end(run, with_answers)), space.width(), _TEXT).drawContents(painter)
        painter.restore()
        return
    name = lesson.scenes[index].picture if run.view.is_revealed else None
    picture = read_picture(beside(lesson.path.parent, name)) if name else QImage()
    inset = 0 if picture.isNull() else _PICTURE
    parts = "".join(_above(run)), "".join(_below(run)), "".join(_end(run, with_answers))
    free = space.height() - _FOOT - 3 * _GAP
    scale, least = 1.0, _LEAST_STILL * (1 + inset / _STILL)
    while True:
        words = [laid_out(each, space.width() / scale, _TEXT) for each in parts]
        left = free - scale * sum(each.size().height() for each in words)
        if left >= least:
            break
        scale *= 0.92
    share, top = min(left / (_STILL + inset), 1), space.top()
    for block, height in zip(words, (share * _STILL, share * inset, 0), strict=True):
        painter.save()
        painter.translate(space.left(), top)
        painter.scale(scale, scale)
        block.drawContents(painter)
        painter.restore()
        top += scale * block.size().height() + _GAP / 2
        area = QRectF(QPointF(space.left(), top), QSizeF(space.width(), height))
        if block is words[0]:
            paint_still(painter, area.adjusted(-14, 0, 14, 0), run)
        elif height:
            largest = (area.size() * 3).toSize().boundedTo(picture.size())
            modes = Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
            painting.picture(painter, area, picture.scaled(largest, *modes))
        top += height + _GAP / 2


def _above(run: SceneRun) -> Iterator[str]:
    scene, colours = run.view.scene, theme.current()
    assert scene is not None
    title = f"{run.view.scene_index + 1}. {escape(scene.title)}"
    yield f'<p style="font-size: 24px; font-weight: 600; margin-bottom: 10px">{title}</p>'
    if scene.question:
        lines = [f"<b>{html(scene.question, run.numbers, _TEXT)}</b>"]
        right = scene.result if run.view.is_revealed else None
        lines += [_choice(each, is_right=each == right) for each in scene.choices]
        if scene.number and not run.view.is_revealed:
            lines.append(f"Your guess, from {scene.number[0]:g} to {scene.number[1]:g}: {'_' * 16}")
        yield _box(lines, colours.notice)


def _below(run: SceneRun) -> Iterator[str]:
    if run.view.scene and run.view.is_revealed:
        yield f'<p style="line-height: 125%">{html(run.view.scene.text, run.numbers, _TEXT)}</p>'


def _end(run: SceneRun, with_answers: bool) -> Iterator[str]:
    scene, colours = run.view.scene, theme.current()
    assert scene is not None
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
