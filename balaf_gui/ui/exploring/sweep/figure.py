"""A sweep's figure: a curve for each learner over the first axis, a panel for each of the rest."""

from functools import partial
from math import ceil
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from balaf_gui.app.live_numbers import SweepWords
from balaf_gui.core.arrays import Floats
from balaf_gui.core.measures import MEASURES
from balaf_gui.explain.styles import LineStyle, line_styles
from balaf_gui.sweeps.labels import (
    MIN_FOR_A_BAND,
    axis_name,
    brief_value,
    caption,
    value_name,
)
from balaf_gui.sweeps.plan import Plan
from balaf_gui.sweeps.summary import Summary
from balaf_gui.ui.charts import legend
from balaf_gui.ui.charts.legend import LegendEntry
from balaf_gui.ui.charts.scales import Axis, paint_rules
from balaf_gui.ui.exploring.sweep.overlay import BoundOverlay, paint_bound
from balaf_gui.ui.widgets import painting, symbols, theme

MAX_PANELS = 16


class Hit(NamedTuple):
    """This is a place in the figure that can be clicked."""

    x: float
    y: float
    setting: int
    learner: int
    trial: int | None = None


def capped_mark(painter: QPainter, x: float, y: float, colour: str) -> None:
    painter.setPen(painting.pen(colour, 1.5))
    painter.setBrush(QColor(theme.current().paper))
    painter.drawPolygon([QPointF(x, y - 6), QPointF(x + 5, y + 3), QPointF(x - 5, y + 3)])


def learner_key(plan: Plan) -> list[LegendEntry]:
    def sample(style: LineStyle, painter: QPainter, x: float, y: float) -> None:
        painting.line_sample(painter, x - 8, y, style)

    named = zip(plan.fullest.captions, line_styles(plan.fullest), strict=True)
    return [LegendEntry(name, partial(sample, style)) for name, style in named]


def paint_frame(
    painter: QPainter, area: QRectF, key: list[LegendEntry], across: str, up: str
) -> QRectF:
    """Paint the key and the titles of both axes, and return the room that is left for panels."""
    font, ink = theme.font(13), theme.current().ink
    room = area.adjusted(20, legend.height(key, area.width()) + 4, 0, -20)
    below = QRectF(room.left(), room.bottom(), room.width(), 20)
    painting.write(painter, below, across, font, ink, painting.CENTRED)
    painter.save()
    painter.translate(area.topLeft())
    legend.paint(painter, area, key)
    painter.translate(0, room.bottom() - area.top())
    painter.rotate(-90)
    painting.write(painter, QRectF(0, 0, room.height(), 18), up, font, ink, painting.CENTRED)
    painter.restore()
    return room


class SweepFigure:
    def __init__(self, summary: Summary, words: SweepWords | None = None) -> None:
        """With a scene's words, each curve is named where it is, and not in a key."""
        self.summary, self._words = summary, words
        self._line_styles = line_styles(summary.plan.fullest)
        values = next(iter(summary.plan.axes.values()))
        self._panels = len(summary.plan.settings) // len(values)
        spec, self._notes = summary.spec, [caption(summary)]
        scale = spec.x_scale
        if scale == "reciprocal" and not all(isinstance(v, int | float) and v > 0 for v in values):
            scale = "auto"
            self._notes.append("No reciprocal axis: it needs numbers above 0.")
        self._is_reciprocal = scale == "reciprocal"
        self._across, self._labels = _across(summary.plan, scale)
        shape = (3, len(values), self._panels, -1)
        self._bands = np.array([summary.centre, summary.low, summary.high]).reshape(shape)
        if summary.trials_done < MIN_FOR_A_BAND:
            self._bands[1:] = np.nan
        self._is_excess = spec.baseline in values
        if self._is_excess:
            self._bands = self._bands - self._bands[0, values.index(spec.baseline)]
        elif spec.baseline is not None:
            self._notes.append(f"No baseline: {spec.baseline:g} is not on the first axis.")
        self._capped = summary.capped.sum(axis=0).reshape(shape[1:])
        self.overlay = BoundOverlay(summary, is_excess=self._is_excess)
        self._up = Axis.around(
            np.append(self._bands, self.overlay.extent()),
            log=spec.y_scale == "log" and not np.any(self._bands[0] <= 0),
        )
        if spec.y_scale == "log" and not self._up.is_log and summary.trials_done:
            self._notes.append("No log scale: some results are not above 0.")

    def paint(self, painter: QPainter, area: QRectF, selected: int | None = None) -> list[Hit]:
        summary = self.summary
        path = next(iter(summary.plan.axes))
        across = axis_name(summary.plan.document, path)
        across = f"1 ÷ {across[:1].lower()}{across[1:]}" if self._is_reciprocal else across
        across = (self._words and self._words.across) or across
        up = MEASURES[summary.measure].final_title
        if self._is_excess:
            up += f" beyond those at {summary.spec.baseline:g}"
        room = paint_frame(painter, area, self._key(), across, up)
        panels, sizes = min(self._panels, MAX_PANELS), [len(v) for v in summary.plan.axes.values()]
        by_last_axis = len(sizes) > 2 and 1 < sizes[-1] <= 5
        usual = 4 if panels == 4 else min(panels, max(3, ceil(panels**0.5)))
        columns = sizes[-1] if by_last_axis else usual
        width, height = room.width() / columns, room.height() / ceil(panels / columns)
        hits = []
        for panel in range(panels):
            row, column = divmod(panel, columns)
            cell = QRectF(room.left() + column * width, room.top() + row * height, width, height)
            hits += self._paint_panel(painter, cell, panel, selected)
        return hits

    def _key(self) -> list[LegendEntry]:
        found = [] if self._words else learner_key(self.summary.plan)
        grey = theme.current().quiet
        if self._capped.any():
            words = "some trials were capped"
            words += ": they count as the budget" if self.summary.measure == "queries" else ""
            found.append(LegendEntry(words, lambda p, x, y: capped_mark(p, x, y + 1, grey)))
        found += [LegendEntry(note, None) for note in self._notes]
        found += self.overlay.key
        if self._panels > MAX_PANELS:
            found.append(LegendEntry(f"The first {MAX_PANELS} of {self._panels:,} panels.", None))
        return found

    def _paint_panel(
        self, painter: QPainter, cell: QRectF, panel: int, selected: int | None
    ) -> list[Hit]:
        colours, plan = theme.current(), self.summary.plan
        named = list(zip(plan.axes, plan.settings[panel].values, strict=True))[1:]
        lines = [line for path, value in named for line in value_name(plan, path, value)][:3]
        for index, line in enumerate(lines):
            place = QRectF(cell.left() + 8, cell.top() + 14 * index, cell.width() - 8, 14)
            font = theme.font(11, bold=index == 0)
            painting.write(painter, place, line, font, colours.ink, painting.CENTRED)
        ticks = self._up.ticks((cell.height() - 14 * len(lines) - 26) / 34)
        left = max((painting.width_of(words, theme.font(11)) for _, words in ticks), default=0) + 10
        plot = cell.adjusted(left, 14 * len(lines) + 4, -8, -22)
        xs = plot.left() + plot.width() * self._across
        paint_rules(painter, plot, self._up, ticks)
        if selected is not None and selected % self._panels == panel:
            stripe = QRectF(xs[selected // self._panels] - 7, plot.top(), 14, plot.height())
            painter.fillRect(stripe, QColor(colours.hover))
        self._paint_across(painter, plot, xs)
        painter.save()
        painter.setClipRect(plot.adjusted(0, -4, 0, 0))

        def up(values: Floats) -> Floats:
            return plot.bottom() - plot.height() * self._up.share(values)

        own, floor = slice(panel, None, self._panels), float(up(np.zeros(1))[0])
        paint_bound(painter, xs, up(self.overlay.tops[own]), up(self.overlay.measured[own]), floor)
        ys = up(self._bands[:, :, panel])
        hits = []
        for learner in range(ys.shape[2]):
            hits += self._paint_series(painter, xs, ys[..., learner], panel, learner)
        painter.restore()
        for learner, name in enumerate(self._words.curves if self._words else ()):
            if own_hits := [hit for hit in hits if hit.learner == learner]:
                self._paint_name(painter, plot, min(own_hits, key=lambda hit: hit.y), name)
        return hits

    def _paint_name(self, painter: QPainter, plot: QRectF, top: Hit, name: str) -> None:
        font, colours = theme.font(17, bold=True), theme.current()
        place = QRectF(0, 0, min(painting.width_of(name, font) + 14, plot.width()), 26)
        place.moveCenter(QPointF(top.x, max(top.y - 24, plot.top() + 13)))
        is_right, is_level = top.x > plot.center().x(), top.y - 24 < plot.top() + 13
        if is_right:
            place.moveRight(top.x - 12 * is_level)
        else:
            place.moveLeft(top.x + 12 * is_level)
        painter.fillRect(place, theme.translucent(colours.paper, 0.85))
        painting.write(painter, place, name, font, colours.ink, painting.CENTRED)

    def _paint_across(self, painter: QPainter, plot: QRectF, xs: Floats) -> None:
        colours, font, free = theme.current(), theme.font(11), -np.inf
        painter.setPen(painting.pen(colours.faint))
        painter.drawLine(plot.bottomLeft(), plot.bottomRight())
        for index in np.argsort(xs):
            x, words = xs[index], self._labels[index]
            painter.setPen(painting.pen(colours.faint))
            painter.drawLine(QPointF(x, plot.bottom()), QPointF(x, plot.bottom() + 3))
            least = 50 if any(map(str.isdigit, words)) else 24
            width = min(painting.width_of(words, font), max(plot.width() / len(xs) - 8, least))
            if x - width / 2 >= free:
                free = x + width / 2 + 7
                place = QRectF(x - width / 2, plot.bottom() + 4, width, 15)
                painting.write(painter, place, words, font)

    def _paint_series(
        self, painter: QPainter, xs: Floats, ys: Floats, panel: int, learner: int
    ) -> list[Hit]:
        style, (centre, low, high) = self._line_styles[learner], ys
        colour, radius = theme.current().learners[style], 2.6 if self._panels > 2 else 3.6
        order = np.argsort(xs)
        known = order[np.isfinite(centre[order])]
        banded = known[np.isfinite(low[known])]
        if len(banded) > 1:
            band = painting.band(xs[banded], low[banded], high[banded])
            painter.fillPath(band, theme.translucent(colour, 0.13))
        elif len(banded):
            whisker = painting.polyline(xs[banded.repeat(2)], ys[1:, banded[0]])
            painter.strokePath(whisker, painting.pen(colour))
        if len(known) > 1:
            curve = painting.polyline(xs[known], centre[known])
            painter.strokePath(curve, painting.learner_pen(style))
        for index in known:
            if self._capped[index, panel, learner]:
                capped_mark(painter, xs[index], centre[index], colour)
            else:
                symbols.dot(painter, xs[index], centre[index], radius, colour)
        return [Hit(xs[i], centre[i], int(i) * self._panels + panel, learner) for i in known]


def _across(plan: Plan, scale: str) -> tuple[Floats, list[str]]:
    """Return where each value stands, as a share of the width, and its label."""
    path, values = next(iter(plan.axes.items()))
    if not all(isinstance(v, int | float) and not isinstance(v, bool) for v in values):
        names = [brief_value(plan, path, value) for value in values]
        return (np.arange(len(values)) + 0.5) / len(values), names
    numbers = np.array(values, dtype=float)
    positive = numbers[numbers > 0]
    if scale == "reciprocal":
        numbers = 1 / numbers
    places = numbers
    spans_far = len(positive) > 1 and positive.max() >= 30 * positive.min()
    if len(positive) and numbers.min() >= 0 and (scale == "log" or (scale == "auto" and spans_far)):
        logs = np.log(positive)  # 0 has no logarithm, and stands one step before the rest.
        places = np.full(len(numbers), logs.min() - (np.ptp(logs) / max(len(logs) - 1, 1) or 1))
        places[numbers > 0] = logs
    labels = [f"{number:,.6g}" if number >= 1 else f"{number:.3g}" for number in numbers]
    return Axis.around(places).share(places), labels
