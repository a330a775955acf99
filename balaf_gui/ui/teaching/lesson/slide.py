"""A scene with no stage, for the window and the handout alike."""

from collections.abc import Iterator
from dataclasses import replace
from html import escape

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent, QTextDocumentFragment
from PySide6.QtWidgets import QWidget

from balaf_gui.app.application import Application
from balaf_gui.app.live_numbers import LiveNumbers
from balaf_gui.explain.layers import Phase
from balaf_gui.explain.why import explain, phase_sentence
from balaf_gui.lessons.schema import Scene
from balaf_gui.ui.stage.slides.offscreen import Choice, stage_drawing
from balaf_gui.ui.stage.why.sheets import pseudocode
from balaf_gui.ui.teaching.lesson.picture import picture_of
from balaf_gui.ui.teaching.lesson.steps import Steps
from balaf_gui.ui.widgets import painting, theme
from balaf_gui.ui.widgets.controls import column, row, sized
from balaf_gui.ui.widgets.keys import native_words
from balaf_gui.ui.widgets.prose import html, laid_out

_WIDTH, _MARGIN, _BESIDE = 960, 44, 340
"""A slide is laid out this wide, and then scaled. A plot or a picture stands beside the words."""


def paint_slide(
    painter: QPainter, area: QRectF, scene: Scene, numbers: LiveNumbers, phase: Phase | None = None
) -> None:
    """With a phase, an algorithm's lines for it are lit."""
    (snapshot, view), scale = numbers, area.width() / _WIDTH
    body = "".join(_paragraphs(scene, numbers, phase))
    has_plot = scene.kind == "algorithm" and bool(scene.plots)
    space = QRectF(_MARGIN, 12, _WIDTH - 2 * _MARGIN, area.height() / scale - 24)
    side = space.adjusted(space.width() - _BESIDE, 30, _MARGIN / 2, -30)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.translate(area.topLeft())
    painter.scale(scale, scale)
    if has_plot and snapshot:
        painter.translate(side.topLeft())
        stage_drawing(view, snapshot, Choice()).paint(painter, side.translated(-side.topLeft()))
        painter.translate(-side.topLeft())
    elif scene.picture:
        painting.picture(painter, side, picture_of(view))
    space.adjust(0, 12, -(_BESIDE + 12) * bool(has_plot or scene.picture), 0)
    paint_words(painter, space, body, 24, is_centred=scene.kind != "algorithm")
    painter.restore()


def paint_words(
    painter: QPainter, area: QRectF, body: str, pixels: int, *, is_centred: bool = False
) -> float:
    """Paint rich text, as much smaller as it needs to fit. Return the height that it takes."""
    for size in (0.92**steps for steps in range(80)):
        words = laid_out(body, area.width() / size, pixels)
        if (height := size * words.size().height()) <= area.height():
            break
    painter.save()
    painter.translate(area.left(), area.top() + is_centred * (area.height() - height) / 2)
    painter.scale(size, size)
    words.drawContents(painter)
    painter.restore()
    return height


def _paragraphs(scene: Scene, numbers: LiveNumbers, phase: Phase | None) -> Iterator[str]:
    (snapshot, view), colours = numbers, theme.current()

    def block(tag: str, markup: str, pixels: int, style: str = "") -> str:
        words = html(native_words(markup), numbers, pixels)
        return words and f'<{tag} style="font-size: {pixels}px; {style}">{words}</{tag}>'

    large, usual = {"title": (50, 30), "algorithm": (30, 18)}.get(scene.kind, (36, 24))
    heading = f"font-size: {large}px; font-weight: 600; margin-bottom: 18px"
    yield f'<p style="{heading}">{escape(scene.title)}</p>'
    if scene.kind == "theorem":
        cell = f"<td align=center>{block('div', scene.text, 27)}</td>"
        yield f'<table width=100% cellpadding=18 bgcolor="{colours.panel}"><tr>{cell}</tr></table>'
    else:
        yield block("p", scene.text, usual, f"color: {colours.link}" * (scene.kind == "title"))
    why = None
    if scene.kind == "algorithm" and snapshot and view.focus < len(snapshot.frames):
        why = explain(snapshot, view.focus, Phase.SCORE if phase is None else phase)
    if why and snapshot:
        lines = [(line, is_lit and phase is not None) for line, is_lit in why.pseudocode]
        yield pseudocode(replace(why, pseudocode=lines), 0, pixels=20)
    size = usual if scene.kind == "summary" else 16 if why else 21
    points = "".join(block("li", each, size, "margin-top: 12px") for each in scene.points)
    yield points and f"<ul>{points}</ul>"
    yield block("p", scene.source, 15, f"color: {colours.quiet}; margin-top: 22px")
    if why and snapshot and phase is not None:
        now = escape(phase_sentence(snapshot, view.focus, phase))
        yield f'<p style="font-size: 17px; color: {colours.link}">{now}</p>'


class SlidePage(QWidget):
    def __init__(self, app: Application) -> None:
        super().__init__()
        self._app, self.steps = app, sized(Steps(app), width=250)
        column(None, row(None, self.steps), on=self)
        self.setAccessibleName("The slide")
        for signal in (app.view.changed, app.slow.changed, app.player.drawn):
            signal.connect(self._refresh)
        self._refresh()

    @property
    def _numbers(self) -> LiveNumbers:
        return LiveNumbers(self._app.player.snapshot, self._app.view.state)

    def _refresh(self) -> None:
        if (scene := self._app.view.state.scene) and scene.is_slide:
            words = QTextDocumentFragment.fromHtml("".join(_paragraphs(scene, self._numbers, None)))
            self.setAccessibleDescription(words.toPlainText())
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if (scene := self._app.view.state.scene) and scene.is_slide:
            with QPainter(self) as painter:
                area = QRectF(0, 0, self.width(), self.steps.y())
                paint_slide(painter, area, scene, self._numbers, self._app.slow.phase)
