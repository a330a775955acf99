"""A scene's large live number for one learner, with that number in many seeds as a strip."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from balaf_gui.app.live_numbers import LiveNumbers
from balaf_gui.core.measures import MEASURES
from balaf_gui.explain.styles import line_styles
from balaf_gui.lessons.markup import LiveNumber
from balaf_gui.lessons.schema import Scene
from balaf_gui.ui.charts.scales import Axis
from balaf_gui.ui.widgets import painting, symbols, theme

_NAME, _NUMBER, _STRIP = 22, 40, 50
_BESIDE = 560
"""From this width on, the strip stands beside the number."""
_GOLDEN = 0.6180339887


def height(scene: Scene, width: float) -> int:
    return _NAME + _NUMBER + _STRIP * (scene.spread and width < _BESIDE)


def paint(painter: QPainter, area: QRectF, numbers: LiveNumbers, learner: int) -> None:
    snapshot, scene, colours = numbers.snapshot, numbers.view.scene, theme.current()
    if snapshot is None or scene is None or scene.figure is None:
        return
    style, is_beside = line_styles(snapshot.scenario)[learner], area.width() >= _BESIDE
    width = 0.42 * area.width() if scene.spread and is_beside else area.width()
    line = QRectF(area.left() + 2, area.top(), width - 2, _NAME)
    painting.line_sample(painter, line.left(), line.center().y() + 1, style)
    name, bold = snapshot.scenario.captions[learner], theme.font(15, bold=True)
    painting.write(painter, line.adjusted(24, 2, 0, 0), name, bold, colours.ink)
    line = QRectF(line.left(), line.bottom(), line.width(), _NUMBER - 2)
    colour = colours.abstain if scene.figure == "wasted" else colours.ink
    words = numbers.words(LiveNumber(scene.figure, learner))
    used = painting.write(painter, line, words, theme.font(34, bold=True), colour)
    caption = scene.caption or MEASURES[scene.figure].unit
    rest = line.adjusted(used + 7, 12, 0, 0)
    size = 15 if painting.width_of(caption, theme.font(15)) <= rest.width() else 12
    painting.write(painter, rest, caption, theme.font(size), colours.ink)
    if scene.spread and numbers.view.has_played:
        strip = QRectF(area.left() + 2, area.bottom() - _STRIP, area.width() - 4, _STRIP - 4)
        if is_beside:
            strip.setLeft(area.left() + width + 10)
        _paint_strip(painter, strip, numbers, scene.figure, learner, colours.learners[style])


def _paint_strip(
    painter: QPainter, area: QRectF, numbers: LiveNumbers, measure: str, learner: int, colour: str
) -> None:
    """All learners' strips have one scale."""
    snapshot, colours, font = numbers.snapshot, theme.current(), theme.font(12)
    assert snapshot is not None
    if (values := numbers.over_seeds(measure, learner)) is None:
        words = numbers.view.backdrop.note or "Running it again with other luck…"
        painting.write(painter, area, words, font)
        return
    every = [each for k in snapshot.listed if (each := numbers.over_seeds(measure, k)) is not None]
    lowest, highest = 0.0, float(np.max([*every, values])) or 1.0
    if perfect := {"accuracy": 1, "auac": 100}.get(measure):
        lowest, highest = min(np.min([*every, values]), perfect / 2), perfect
    axis, mean = Axis(float(lowest), highest), float(values.mean())
    words = f"In {len(values)} runs: {MEASURES[measure].in_words(mean)} on average"
    top = QRectF(area.left(), area.top(), area.width(), 18)
    painting.write(painter, top, words, theme.font(13, bold=True), colours.ink)
    lane = area.adjusted(0, 21, 0, -3)
    low, high = MEASURES[measure].in_words(axis.low), MEASURES[measure].in_words(axis.high)
    lane.setLeft(lane.left() + painting.write(painter, lane, low, font) + 8)
    lane.setRight(lane.right() - painting.write(painter, lane, high, font, "", painting.RIGHT) - 8)
    painter.fillRect(lane.adjusted(-4, -2, 4, 2), theme.translucent(colours.hover, 0.7))
    for seed, share in enumerate(axis.share(values).tolist()):
        x, y = lane.left() + share * lane.width(), lane.top() + seed * _GOLDEN % 1 * lane.height()
        symbols.dot(painter, x, y, 2.2, theme.translucent(colour, 0.55))
    x = lane.left() + float(axis.share(mean)) * lane.width()
    for ink, width in ((colours.paper, 4.5), (colours.ink, 2.2)):
        painter.setPen(painting.pen(ink, width))
        painter.drawLine(QPointF(x, lane.top() - 3), QPointF(x, lane.bottom() + 3))
