"""A row of bananas with what was tasted, and the stretch that is still in doubt."""

from collections.abc import Sequence
from math import pi, sin
from statistics import fmean

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPainterPath

from balaf_gui.app.tasting import BANANAS, RIPENESS, TASTES, Taste
from balaf_gui.app.tour import SEEDS, TastingLane
from balaf_gui.core.arrays import Floats
from balaf_gui.core.events import ABSTAIN, reply_name
from balaf_gui.core.words import counted
from balaf_gui.datasets.fruit import FruitData
from balaf_gui.ui.teaching.tour.bananas import paint_banana
from balaf_gui.ui.widgets import painting, symbols, theme
from balaf_gui.ui.widgets.painting import CENTRED, RIGHT, pen
from balaf_gui.ui.widgets.symbols import colour_of

WIDTH, HEIGHT = 1000, 420
"""The tour's pictures are drawn at this size, and scaled to the window. A phone's are narrower."""
_MARGIN = 12
_ROW_TOP, _TALL = 62, 128
_FUNNEL_TOP = 204


def banana_at(point: QPointF) -> int | None:
    banana = int((point.x() - _MARGIN) * BANANAS // (WIDTH - 2 * _MARGIN))
    return banana if 0 <= banana < BANANAS and 0 <= point.y() <= HEIGHT else None


def paint_funnel(
    painter: QPainter, width: int, lane: TastingLane, rows: int, cursor: int | None, moved: float
) -> None:
    """Paint one large row, and below it the doubt after each taste.

    `moved` runs from 0 to 1 while the latest taste takes effect.
    """
    colours, tastes = theme.current(), lane.tastes
    step = (HEIGHT - _FUNNEL_TOP) / (rows + 1)
    gap = 5 if rows <= TASTES else 2
    for row in range(rows + 1):
        bar = QRectF(_MARGIN, _FUNNEL_TOP + row * step, width - 2 * _MARGIN, step - gap)
        if row <= len(tastes):
            _paint_doubt(painter, width, bar, tastes[:row], moved if row == len(tastes) else 1)
            if row:
                item, reply = tastes[row - 1].query[:2]
                symbols.mark(
                    painter, reply, _x(width, item + 0.5), bar.center().y(), min(step + 2, 18)
                )
        elif not lane.caption and lane.doubt:
            painter.setPen(pen(colours.line, 1.2, (4, 3)))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(bar, 4, 4)
            words = f"taste {row} of {rows}"
            painting.write(painter, bar, words, theme.font(14), colours.faint, CENTRED)
    _paint_row(painter, width, lane, _ROW_TOP, _TALL, cursor, moved)
    if cursor is not None and len(tastes) < rows:
        x, y = _x(width, cursor + 0.5), _FUNNEL_TOP + (len(tastes) + 1.5) * step - gap / 2
        symbols.ring(painter, x, y, 9, dashed=True)
    if not lane.doubt:
        x = _x(width, lane.doubt.start)
        painter.setPen(pen(colours.ink, 2))
        painter.drawLine(QPointF(x, 50), QPointF(x, _FUNNEL_TOP + (len(tastes) + 1) * step - gap))
        _say(painter, width, QPointF(x, 52), "Ready from here on", colours.of_class(1), moved)
    elif tastes:
        item, reply = tastes[-1].query[:2]
        words = reply_name(reply, FruitData.classes, "I don't know").capitalize()
        _say(painter, width, QPointF(_x(width, item + 0.5), 52), words, colour_of(reply), moved)
    elif cursor is not None:
        _say(painter, width, QPointF(_x(width, cursor + 0.5), 44), "Taste me", colours.ink)
    if lane.caption and lane.wasted:
        words, font = f"{lane.wasted} wasted", theme.font(28, bold=True)
        painting.write(painter, QRectF(_MARGIN, 6, 250, 40), words, font, colours.abstain)
        if lane.doubt:
            corner = QRectF(width - _MARGIN - 250, 6, 250, 40)
            painting.write(painter, corner, f"{len(lane.doubt)} in doubt", font, colours.ink, RIGHT)
        elif width == WIDTH:
            skipped = [taste.query.item for taste in tastes if taste.query.reply is ABSTAIN]
            tip = QPointF(_x(width, fmean(skipped) + 0.5), 52)
            _say(painter, width, tip, "I don't know (⊥)", colours.abstain)


def paint_race(
    painter: QPainter, width: int, lanes: Sequence[TastingLane], played: int, moved: float
) -> None:
    colours = theme.current()
    for index, lane in enumerate(lanes):
        top = index * (HEIGHT / len(lanes) + 6)
        own = moved if len(lane.tastes) == played else 1.0
        header = QRectF(_MARGIN, top, width - 2 * _MARGIN, 34)
        painting.write(painter, header, lane.caption, theme.font(19, bold=True), colours.ink)
        count = f"{len(lane.tastes)} {'query' if len(lane.tastes) == 1 else 'queries'}"
        used = painting.write(painter, header, count, theme.font(28, bold=True), colours.ink, RIGHT)
        if not lane.doubt and width == WIDTH:
            mean = f"mean of {counted(SEEDS, 'run')}: {lane.mean:.1f}"
            beside = header.adjusted(0, 6, -used - 14, 0)
            painting.write(painter, beside, mean, theme.font(14), align=RIGHT)
        if lane.tastes and (rates := lane.tastes[-1].rates) is not None:
            _paint_rates(painter, rates, QRectF(_MARGIN, top + 10, header.width(), 156))
        _paint_row(painter, width, lane, top + 58, 104, None, own)
        for item, reply, *_ in (taste.query for taste in lane.tastes):
            symbols.mark(painter, reply, _x(width, item + 0.5), top + 48, 16)
        if lane.tastes and lane.doubt:
            symbols.ring(painter, _x(width, lane.tastes[-1].query.item + 0.5), top + 48, 13)
        _paint_doubt(
            painter, width, QRectF(_MARGIN, top + 168, header.width(), 28), lane.tastes, own
        )


def _say(
    painter: QPainter, width: int, tip: QPointF, words: str, colour: str, grown: float = 1.0
) -> None:
    font = theme.font(19, bold=True)
    box = QRectF(0, 0, painting.width_of(words, font) + 27, 34)
    box.moveCenter(QPointF(0, -box.height() / 2 - 8))
    box.moveLeft(min(max(box.left(), -tip.x()), width - tip.x() - box.width()))
    shape, tail = QPainterPath(), painting.polyline(np.array([-7, 0, 7]), np.array([-10, 0, -10]))
    shape.addRoundedRect(box, 9, 9)
    painter.save()
    painter.translate(tip)
    painter.scale(0.6 + 0.4 * grown, 0.6 + 0.4 * grown)
    painter.setPen(pen(colour, 2.2))
    painter.setBrush(QColor(theme.current().paper))
    painter.drawPath(shape.united(tail))
    painting.write(painter, box, words, font, theme.current().ink, CENTRED)
    painter.restore()


def _paint_row(
    painter: QPainter,
    width: int,
    lane: TastingLane,
    top: float,
    tall: float,
    cursor: int | None,
    moved: float,
) -> None:
    size = tall * min(width / 800, 1)
    tasted = [taste.query.item for taste in lane.tastes]
    start, stop = _edges(lane.tastes, moved)
    for banana in sorted(range(BANANAS), key=lambda each: (each == cursor, each in tasted)):
        centre = QPointF(_x(width, banana + 0.5), top + tall / 2)
        hop = sin(pi * moved) * (tasted[-1:] == [banana])
        is_lit = start <= banana + 0.5 <= stop or banana in (cursor, *tasted[-1:])
        if not lane.doubt and moved == 1:
            is_lit = banana >= lane.doubt.start
        painter.setOpacity(1 if is_lit else 0.38)
        paint_banana(
            painter,
            float(RIPENESS[banana]),
            centre - QPointF(0, 10 * hop + 6 * (banana == cursor)),
            size * (1.14 if banana == cursor else 1),
            is_bitten=banana in tasted,
            tilt=9 * hop,
        )
    painter.setOpacity(1)


def _paint_doubt(
    painter: QPainter, width: int, bar: QRectF, tastes: Sequence[Taste], moved: float
) -> None:
    colours, font = theme.current(), theme.font(15, bold=True)
    start, stop = (_x(width, edge) for edge in _edges(tastes, moved))
    ends = (bar.left(), start), (stop, bar.right()), (start, stop)
    green, ripe, doubt = (QRectF(a, bar.top(), b - a, bar.height()) for a, b in ends)
    has_words = bar.height() > 20
    for label, part in enumerate((green, ripe)):
        painter.fillRect(part, theme.translucent(colours.of_class(label), 0.3))
        if has_words and part.width() > 125:
            words = FruitData.classes[label]
            painting.write(painter, part, words, theme.font(15), colours.ink, CENTRED)
    painter.fillRect(doubt, QColor(colours.hover))
    painter.fillRect(doubt, QBrush(QColor(colours.faint), Qt.BrushStyle.BDiagPattern))
    count = len(tastes[-1].doubt) if tastes else BANANAS
    if has_words and count and doubt.width() > 24:
        words = painting.first_fitting((f"{count} in doubt", f"{count}"), font, doubt.width() - 40)
        chip = QRectF(0, 0, painting.width_of(words, font) + 12, 20)
        chip.moveCenter(doubt.center())
        painter.fillRect(chip, QColor(colours.hover))
        painting.write(painter, chip, words, font, colours.ink, CENTRED)


def _paint_rates(painter: QPainter, rates: Floats, area: QRectF) -> None:
    colour = theme.current().abstain
    xs = np.linspace(area.left(), area.right(), BANANAS)
    ys = area.bottom() - rates * area.height()
    hill = painting.band(xs, ys, np.full(BANANAS, area.bottom()))
    painter.fillPath(hill, theme.translucent(colour, 0.2))
    painter.strokePath(painting.polyline(xs, ys), pen(colour, 2))
    place = QRectF(xs[rates.argmax()] - 100, area.top() - 4, 200, 24)
    if area.width() < 0.9 * WIDTH:  # The caption takes that place.
        place.moveBottom(area.bottom() + 6)
    painting.write(painter, place, "it expects ⊥ here", theme.font(16, bold=True), colour, CENTRED)


def _edges(tastes: Sequence[Taste], moved: float) -> tuple[float, float]:
    """Return the ends of the doubt, on their way from where they were before the last taste."""
    before, now = [range(BANANAS), range(BANANAS), *(taste.doubt for taste in tastes)][-2:]
    start = before.start + moved * (now.start - before.start)
    return start, before.stop + moved * (now.stop - before.stop)


def _x(width: int, place: float) -> float:
    return _MARGIN + place * (width - 2 * _MARGIN) / BANANAS
