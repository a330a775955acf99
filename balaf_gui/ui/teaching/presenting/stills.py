"""Any scene of any lesson, drawn off screen."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from PySide6.QtCore import QPoint, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QRegion
from PySide6.QtWidgets import QWidget

from balaf_gui.app.scene_runs import SceneRun
from balaf_gui.app.view import Page
from balaf_gui.core.data import Card
from balaf_gui.explain.session import Snapshot
from balaf_gui.models.policies import Objective, greedy, optimal
from balaf_gui.ui.charts.export import Drawing
from balaf_gui.ui.exploring.policies.trees import TreeView
from balaf_gui.ui.exploring.sweep.export import drawing_of
from balaf_gui.ui.stage.slides.offscreen import Choice, stage_drawing
from balaf_gui.ui.teaching.lesson.slide import paint_slide
from balaf_gui.ui.widgets import painting, theme
from balaf_gui.ui.widgets.controls import discard
from balaf_gui.ui.widgets.painting import ink_image

_DEBRIEF = "The debrief is drawn from your own answers: where you said ⊥, and what predicts that."
_CARD = 0.38


@contextmanager
def light_theme() -> Iterator[None]:
    before = theme.current()
    theme.apply(theme.LIGHT)
    try:
        yield
    finally:
        theme.apply(before)


def paint_still(painter: QPainter, area: QRectF, run: SceneRun, *, is_tight: bool = False) -> None:
    """Fill an area with a scene's picture, in the current theme. Call it on the window's thread."""
    drawing = _drawing(run)
    if is_tight and run.view.page is Page.STAGE and len(run.view.plots or ()) == 1:
        drawing = drawing._replace(least=(480, drawing.least[1]))  # One column fits a phone.
    scale = drawing.scale((round(area.width()), round(area.height())))
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
    painter.translate(area.topLeft())
    painter.scale(scale, scale)
    drawing.paint(painter, QRectF(0, 0, area.width() / scale, area.height() / scale))
    painter.restore()


def _drawing(run: SceneRun) -> Drawing:
    snapshot, view = run.snapshot, run.view
    if view.scene and view.page is Page.SLIDE and not run.problem:
        slide = partial(paint_slide, scene=view.scene, numbers=run.numbers)
        return Drawing("", "", slide, (960, 540), (480, 270))
    if snapshot is None or view.page is Page.DEBRIEF:
        words = partial(_paint_words, run.problem or _DEBRIEF)
        return Drawing("", "", words, (640, 360), (480, 270))
    if run.summary:
        return drawing_of(run.summary, run.numbers.sweep_words)
    if view.page is Page.TREES:
        return Drawing("", "", partial(_paint_trees, snapshot), (900, 500), (640, 360))
    stage = stage_drawing(view, snapshot, Choice.shown(view, snapshot))
    question = snapshot.labelling.question if snapshot.labelling else None
    if question is None or snapshot.canvas.data.axes:
        return stage
    card = snapshot.card(question.item)

    def paint(painter: QPainter, area: QRectF) -> None:
        left = _CARD * area.width()
        paint_card(painter, QRectF(14, 8, left - 14, area.height() - 16), card)
        painter.translate(left, 0)
        stage.paint(painter, area.adjusted(0, 0, -left, 0))

    return stage._replace(paint=paint, least=(700, stage.least[1]))


def _paint_frame(painter: QPainter, area: QRectF) -> None:
    painter.setPen(painting.pen(theme.current().line))
    painter.setBrush(QColor(theme.current().panel))
    painter.drawRoundedRect(area, 10, 10)


def _paint_words(words: str, painter: QPainter, area: QRectF) -> None:
    _paint_frame(painter, area.adjusted(14, 8, -14, -8))
    painting.write_wrapped(painter, area.adjusted(40, 16, -40, -16), words, theme.font(22))


def paint_card(painter: QPainter, area: QRectF, card: Card) -> None:
    _paint_frame(painter, area)
    inner = area.adjusted(16, 16, -16, -16)
    if card.image is not None:
        painting.picture(painter, inner, ink_image(card.image))
        return
    lines = card.title, card.text[:2000], *(f"{name}: {value}" for name, value in card.cells[:30])
    painter.setPen(QColor(theme.current().ink))
    words, wrapped = "\n".join(filter(None, lines)), int(Qt.TextFlag.TextWordWrap)
    for pixels in (22, 18, 15, 13):
        painter.setFont(theme.font(pixels))
        if inner.contains(painter.boundingRect(inner, wrapped, words)):
            break
    painter.drawText(inner, wrapped, words)


def _paint_trees(snapshot: Snapshot, painter: QPainter, area: QRectF) -> None:
    prior, case, zoom = snapshot.scenario.dataset.exact_prior, Objective.AVERAGE, theme.zoom()
    assert prior is not None
    problem = prior, min(snapshot.scenario.budget, prior.items), case
    trees = {"Greedy: BALAF": greedy(*problem), "Optimal, by search": optimal(*problem)}
    tallest = max(leaf.chance for tree in trees.values() for leaf in tree.leaves())
    painter.scale(1 / zoom, 1 / zoom)
    for title, tree in trees.items():
        view = TreeView(title)
        view.display(tree, title, case, tallest)
        view.resize(round(zoom * area.width() / 2), round(zoom * area.height()))
        view.render(painter, QPoint(), QRegion(), QWidget.RenderFlag.DrawChildren)
        painter.translate(view.width(), 0)
        discard(view)
