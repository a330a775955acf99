"""A scene's callouts: words in the plots, with an arrow or a spotlight."""

from collections.abc import Sequence
from math import hypot
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath

from balaf_gui.app.live_numbers import LiveNumbers
from balaf_gui.core.arrays import Floats
from balaf_gui.core.data import Card
from balaf_gui.explain import targets
from balaf_gui.explain.plots import Plot
from balaf_gui.explain.session import Snapshot
from balaf_gui.lessons.callout import Callout
from balaf_gui.lessons.markup import LiveNumber, plain
from balaf_gui.ui.charts.item_labels import first_words
from balaf_gui.ui.stage.placed_plot import PlacedPlot
from balaf_gui.ui.widgets import painting, symbols, theme
from balaf_gui.ui.widgets.keys import native_words
from balaf_gui.ui.widgets.painting import ink_image

_SIZE, _WIDEST, _PAD, _CARD, _SPOT, _REACH = 15, 230, 7, 52, 40, 46
_CLEAR = 9
"""A box keeps this far from the middle of a mark."""
_AROUND = np.array([(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)])
_FLAGS = int(painting.CENTRED) | int(Qt.TextFlag.TextWordWrap)


class PlacedCallout(NamedTuple):
    callout: Callout
    words: str
    card: Card | None
    point: QPointF
    box: QRectF
    plot: QRectF


def place(
    callouts: Sequence[Callout], plots: Sequence[PlacedPlot], numbers: LiveNumbers, board: QRectF
) -> list[PlacedCallout]:
    """Place those whose plot is on stage and whose target exists."""
    placed: list[PlacedCallout] = []
    homes: list[PlacedPlot] = []
    snapshot = numbers.snapshot
    for callout in callouts:
        wanted = Plot.named(callout.plot)
        fitting = (
            each
            for each in plots
            if wanted is None
            or (each.kind == wanted.kind and wanted.learner in (None, each.learner))
        )
        if snapshot and (axes := next(fitting, None)):
            learner = _learner(callout, axes, snapshot, numbers.view.focus)
            spot = targets.find(callout.target, snapshot, learner) if callout.target else None
            point = axes.pixel(callout.at[0], callout.at[1]) if callout.at else None
            point = axes.locate(spot, learner) if spot else point
            if point is not None and axes.area.adjusted(-2, -2, 2, 2).contains(point):
                item = spot.item if spot and callout.card else None
                card = None if item is None else snapshot.card(item)
                words = _words(callout, card, numbers, learner)
                box = QRectF(point, _size(words, card, axes.area))
                homes.append(axes)
                placed.append(PlacedCallout(callout, words, card, point, box, axes.area))
    for index, (own, axes) in enumerate(zip(placed, homes, strict=True)):
        taken = (_taken_by(each, is_placed=k < index) for k, each in enumerate(placed))
        under = axes.figure.geometry().translated(0, axes.figure.geometry().height() + 1)
        under.setHeight(own.box.height() + 10)
        is_free = under.bottom() < board.bottom() and all(
            each.figure.geometry().top() < under.top() for each in plots
        )
        obstacles = np.vstack([axes.data_points(), *taken])
        placed[index] = own._replace(box=_box(own, obstacles, under.top() if is_free else None))
    return placed


def paint(painter: QPainter, placed: Sequence[PlacedCallout]) -> None:
    colours, lit = theme.current(), [each for each in placed if each.callout.style == "spotlight"]
    if lit:
        shade, holes = QPainterPath(), QPainterPath()
        shade.setFillRule(Qt.FillRule.WindingFill)
        holes.setFillRule(Qt.FillRule.WindingFill)
        for each in lit:
            shade.addRect(each.plot)
            holes.addEllipse(each.point, _SPOT, _SPOT)
        painter.fillPath(shade.subtracted(holes), theme.translucent(colours.paper, 0.5))
    for each in placed:
        if each.callout.style != "label":
            _paint_arrow(painter, each)
    for callout, words, card, _, box, _ in placed:
        if not (words or card):
            continue
        is_label = callout.style == "label"
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(
            theme.translucent(colours.paper, 0.82) if is_label else QColor(colours.ink)
        )
        painter.drawRoundedRect(box, 6, 6)
        inner = box.adjusted(_PAD, _PAD - 3, -_PAD, 3 - _PAD)
        if card and card.image is not None:
            side = QRectF(inner.left(), inner.center().y() - _CARD / 2, _CARD, _CARD)
            painting.picture(painter, side, ink_image(card.image))
            inner.setLeft(side.right() + _PAD)
        painter.setPen(QColor(colours.ink if is_label else colours.paper))
        painter.setFont(theme.font(_SIZE, bold=True))
        painter.drawText(inner.adjusted(-2, 0, 2, 0), _FLAGS, words)


def _learner(callout: Callout, axes: PlacedPlot, snapshot: Snapshot, followed: int) -> int:
    name, _, number = (callout.target or "").partition(".")
    if name == "curve" and number:
        return min(int(number), len(snapshot.frames) - 1)
    return min(followed, len(snapshot.frames) - 1) if axes.learner is None else axes.learner


def _words(callout: Callout, card: Card | None, numbers: LiveNumbers, learner: int) -> str:
    def value(number: LiveNumber) -> str:
        return numbers.words(number._replace(learner=learner) if number.learner is None else number)

    words = plain(native_words(callout.text), value).strip()
    words = words.replace("“I don't know”", "“I\N{NO-BREAK SPACE}don't\N{NO-BREAK SPACE}know”")
    if card and card.image is None:
        return f"{words}\n“{first_words(card)[:80]}”".strip()
    return words


def _size(words: str, card: Card | None, plot: QRectF) -> QSizeF:
    picture = _CARD if card and card.image is not None else 0
    room = QRectF(0, 0, max(min(_WIDEST, 0.8 * plot.width() - picture), 60), 1000)
    text = painting.metrics(theme.font(_SIZE, bold=True)).boundingRect(room, _FLAGS, words)
    width = text.width() + picture + _PAD * bool(picture and words)
    return QSizeF(width + 2 * _PAD, max(text.height() * bool(words), picture) + 2 * _PAD - 6)


def _box(own: PlacedCallout, obstacles: Floats, below: float | None) -> QRectF:
    """Find the nearest place to the wanted one that covers nothing, or else the least."""
    callout, _, _, point, _, plot = own
    width, height = own.box.width(), own.box.height()
    reach = height / 2 + _REACH + _SPOT / 2 * (callout.style == "spotlight")
    way = QPointF(0, reach * (1 if point.y() < plot.center().y() else -1))
    if callout.offset:
        way = QPointF(callout.offset[0] * plot.width(), -callout.offset[1] * plot.height())
    elif callout.style == "label":
        way = QPointF()
    wanted, inner = point + way, plot.adjusted(width / 2 + 3, height / 2 + 3, 0, 0)
    inner.adjust(0, 0, -width / 2 - 3, -height / 2 - 3)
    xs, ys = (
        np.append(max(min(at, high), low), np.linspace(low, max(high, low), 40))
        for at, low, high in (
            (wanted.x(), inner.left(), inner.right()),
            (wanted.y(), inner.top(), inner.bottom()),
        )
    )
    ys = ys if below is None else np.append(ys, below + height / 2 + 8)
    in_x = np.abs(xs[:, None] - obstacles[:, 0]) < width / 2 + _CLEAR
    in_y = np.abs(ys[:, None] - obstacles[:, 1]) < height / 2 + _CLEAR
    cost = 2000 * (in_x * obstacles[:, 2]) @ in_y.T
    cost += np.hypot(xs[:, None] - wanted.x(), ys - wanted.y())
    column, row = np.unravel_index(cost.argmin(), cost.shape)
    return QRectF(xs[column] - width / 2, ys[row] - height / 2, width, height)


def _taken_by(other: PlacedCallout, *, is_placed: bool) -> Floats:
    """Sample its point and, once it is placed, its box and its arrow."""
    box, point = other.box, other.point.toTuple()
    gap = _SPOT if other.callout.style == "spotlight" else 14
    found = [] if other.callout.style == "label" else [np.add(point, gap * _AROUND)]
    if is_placed:
        grid = np.mgrid[box.left() : box.right() : 14j, box.top() : box.bottom() : 6j]
        found += [grid.reshape(2, -1).T, np.linspace(point, box.center().toTuple(), 12)]
    points = np.vstack([np.empty((0, 2)), *found])
    return np.column_stack([points, np.full(len(points), 5)])


def _paint_arrow(painter: QPainter, placed: PlacedCallout) -> None:
    colours, point, box = theme.current(), placed.point, placed.box
    gap = _SPOT if placed.callout.style == "spotlight" else 9
    if placed.callout.style == "spotlight":
        painter.setPen(painting.pen(colours.ink, 2))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawEllipse(point, _SPOT, _SPOT)
    if placed.callout.at:
        symbols.dot(painter, point.x(), point.y(), 4.5, colours.ink)
    start = QPointF(
        min(max(point.x(), box.left() + 8), box.right() - 8),
        min(max(point.y(), box.top() + 8), box.bottom() - 8),
    )
    along = point - start
    if (length := hypot(along.x(), along.y())) <= gap + 8:
        return
    along /= length
    tip, across = point - along * gap, QPointF(-along.y(), along.x()) * 5
    for colour, width in ((colours.paper, 5.0), (colours.ink, 2.2)):
        painter.setPen(painting.pen(colour, width))
        painter.drawLine(QLineF(start, tip - along * 8))
    painter.setPen(painting.pen(colours.paper, 0.8))
    painter.setBrush(QColor(colours.ink))
    painter.drawPolygon([tip, tip - along * 12 + across, tip - along * 12 - across])
