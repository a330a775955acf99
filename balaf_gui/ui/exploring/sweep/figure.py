"""A sweep's figure: a curve for each learner over the first axis, a panel for each of the rest."""

from collections.abc import Sequence
from functools import partial
from math import ceil
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from balaf_gui.app.live_numbers import SweepWords
from balaf_gui.core.arrays import Floats
from balaf_gui.core.words import counted
from balaf_gui.explain.styles import line_styles
from balaf_gui.sweeps import labels
from balaf_gui.sweeps.bound import Theory, theory_of
from balaf_gui.sweeps.plan import Plan
from balaf_gui.sweeps.summary import MIN_FOR_A_BAND, Summary
from balaf_gui.ui.charts import legend
from balaf_gui.ui.charts.chart import around
from balaf_gui.ui.charts.chart_data import ChartData, Marks, RuleLine, Scale, Series
from balaf_gui.ui.charts.figure import Figure
from balaf_gui.ui.charts.legend import LegendEntry
from balaf_gui.ui.charts.panel import TITLE
from balaf_gui.ui.exploring.sweep.overlay import BoundOverlay
from balaf_gui.ui.widgets import painting, symbols, theme

MAX_PANELS = 16


class Hit(NamedTuple):
    setting: int
    learner: int
    trial: int | None = None


def capped_mark(painter: QPainter, x: float, y: float, colour: str) -> None:
    painter.setPen(painting.pen(colour, 1.5))
    painter.setBrush(QColor(theme.current().paper))
    painter.drawPolygon([QPointF(x, y - 6), QPointF(x + 5, y + 3), QPointF(x - 5, y + 3)])


def learner_key(plan: Plan) -> list[LegendEntry]:
    named = zip(plan.captions, line_styles(plan.fullest), strict=True)
    return [legend.line_entry(name, painting.learner_pen(style)) for name, style in named]


def learner_series(plan: Plan, learner: int, xs: Floats, bands: Floats) -> Series:
    """`bands` has the centre, and the band's low and high edges."""
    stroke = painting.learner_pen(line_styles(plan.fullest)[learner])
    fill = theme.translucent(stroke.color().name(), 0.13)
    return Series(plan.captions[learner], xs, bands[0], stroke, bands[1], bands[2], fill)


def draw_panels(
    figure: Figure, area: QRectF, panels: Sequence[tuple[list[str], ChartData]], columns: int
) -> None:
    rows = ceil(len(panels) / columns)
    width, height = (area.width() - TITLE) / columns, (area.height() - TITLE) / rows
    for index, (lines, chart) in enumerate(panels):
        row, column = divmod(index, columns)
        left, top = area.left() + TITLE + column * width, area.top() + row * height
        cell = QRectF(left, top, width, height)
        for line in lines[:3]:
            head = QRectF(cell.left(), cell.top(), width, 14)
            font = theme.font(11, bold=line == lines[0])
            figure.write(head, line, font, theme.current().ink, painting.CENTRED)
            cell.setTop(head.bottom())
        has_x, has_y = index + columns >= len(panels), column == 0
        cell.adjust(-TITLE * has_y, 0, 0, TITLE * (has_x and row == rows - 1))
        figure.chart(cell, chart._replace(titled="x" * has_x + "y" * has_y))


class SweepFigure:
    def __init__(self, summary: Summary, words: SweepWords | None = None) -> None:
        """With a scene's words, each curve is named where it is, and not in a key."""
        self.summary, self._words = summary, words
        values = next(iter(summary.plan.axes.values()))
        self._panels = len(summary.plan.settings) // len(values)
        spec, done, planned = summary.spec, summary.trials_done, summary.plan.trials
        trials = f"up to {done:,} of " * (done < planned) + counted(planned, "trial")
        self._notes = [labels.caption(trials, done, by_median=summary.by_median)]
        scale = spec.x_scale
        if scale == "reciprocal" and not all(isinstance(v, int | float) and v > 0 for v in values):
            scale = "auto"
            self._notes.append("No reciprocal axis: it needs numbers above 0.")
        self._xs, self._across = _across(summary.plan, scale)
        if words and words.across:
            self._across = self._across._replace(title=words.across)
        shape = (3, len(values), self._panels, -1)
        self._bands = np.array([summary.centre, summary.low, summary.high]).reshape(shape)
        if done < MIN_FOR_A_BAND:
            self._bands[1:] = np.nan
        title = labels.outcome_name(summary.measure)
        if is_excess := spec.baseline in values:
            self._bands = self._bands - self._bands[0, values.index(spec.baseline)]
            title += f" beyond those at {spec.baseline:g}"
        elif spec.baseline is not None:
            self._notes.append(f"No baseline: {spec.baseline:g} is not on the first axis.")
        self._capped = summary.capped.sum(axis=0).reshape(shape[1:])
        self.overlay = BoundOverlay(summary, is_excess=is_excess)
        log = None if np.any(self._bands[0] <= 0) else spec.y_scale == "log"
        span = around(np.append(self._bands, self.overlay.extent()), log=bool(log))
        self._up = Scale(title, span, log=log)
        if spec.y_scale == "log" and not log and done:
            self._notes.append("No log scale: some results are not above 0.")

    def draw(self, figure: Figure, area: QRectF, marked: Sequence[int] = ()) -> None:
        """`marked` has a place on each axis, counted in its values."""
        plan, count = self.summary.plan, min(self._panels, MAX_PANELS)
        sizes, panels = [len(values) for values in plan.axes.values()], []
        for panel in range(count):
            named = list(zip(plan.axes, plan.settings[panel].values, strict=True))[1:]
            chart = self._chart(panel)
            if marked and np.unravel_index(panel, sizes)[1:] == tuple(marked[1:]):
                stroke = painting.pen(theme.current().link, 1.2, (3, 2))
                chart = chart._replace(rules=[RuleLine("x", self._xs[marked[0]], stroke)])
            lines = [line for pair in named for line in labels.value_name(plan, *pair)]
            panels.append((lines, chart))
        usual = 4 if count == 4 else min(count, max(3, ceil(count**0.5)))
        columns = sizes[-1] if len(sizes) > 2 and 1 < sizes[-1] <= 5 else usual
        draw_panels(figure, figure.legend(area, self._key()), panels, columns)

    def _key(self) -> list[LegendEntry]:
        found = [] if self._words else learner_key(self.summary.plan)
        if self._capped.any():
            words = "some trials missed their goal"
            words += ": they count as the budget" if self.summary.measure == "queries" else ""
            found.append(LegendEntry(words, partial(capped_mark, colour=theme.current().quiet)))
        found += [LegendEntry(note, None) for note in self._notes] + self.overlay.key
        if self._panels > MAX_PANELS:
            found.append(LegendEntry(f"The first {MAX_PANELS} of {self._panels:,} panels.", None))
        return found

    def _chart(self, panel: int) -> ChartData:
        order, radius = np.argsort(self._xs), 2.6 if self._panels > 2 else 3.6
        series, marks = self.overlay.drawn(self._xs[order], order * self._panels + panel)
        if self._words and series and theory_of(self.summary) is Theory.QUERIES:
            series[-1] = series[-1]._replace(label="What the theorem allows", label_size=17)
        for learner in range(self._bands.shape[3]):
            known = order[np.isfinite(self._bands[0, order, panel, learner])]
            xs, bands = self._xs[known], self._bands[:, known, panel, learner]
            own = learner_series(self.summary.plan, learner, xs, bands)
            name = dict(enumerate(self._words.curves)).get(learner, "") if self._words else ""
            keys = [Hit(index * self._panels + panel, learner) for index in known.tolist()]
            series.append(own._replace(label=name, label_size=17, keys=keys))
            colour = theme.current().learners[line_styles(self.summary.plan.fullest)[learner]]
            if len(known) == 1:  # A band of one point is a whisker.
                series.append(Series("", xs.repeat(2), bands[1:, 0], painting.pen(colour)))
            is_capped = self._capped[known, panel, learner] > 0
            triangle = symbols.each(capped_mark, colour)
            dot = symbols.each(symbols.dot, radius, colour)
            for chosen, draw in ((is_capped, triangle), (~is_capped, dot)):
                marks.append(Marks("", xs[chosen], bands[0, chosen], draw))
        return ChartData(self._across, self._up, series, marks, text_size=14 if self._words else 11)


def named_axis(plan: Plan, path: str) -> Scale:
    names = {float(k): labels.brief_value(plan, path, v) for k, v in enumerate(plan.axes[path])}
    span = -0.5, len(names) - 0.5
    return Scale(labels.axis_name(plan.document, path), span, ticks=[*names], names=names)


def _across(plan: Plan, scale: str) -> tuple[Floats, Scale]:
    path, values = next(iter(plan.axes.items()))
    if not all(isinstance(v, int | float) and not isinstance(v, bool) for v in values):
        return np.arange(len(values), dtype=float), named_axis(plan, path)
    xs, title, names = np.array(values, dtype=float), labels.axis_name(plan.document, path), {}
    if scale == "reciprocal":
        xs, title = 1 / xs, f"1 ÷ {title[:1].lower()}{title[1:]}"
    positive = xs[xs > 0]
    spans_far = len(positive) > 1 and positive.max() >= 30 * positive.min()
    log = None
    if len(positive) and xs.min() >= 0:
        log = scale == "log" or (scale == "auto" and spans_far)
    if log and 0 in xs:  # 0 has no logarithm, so it goes one step before the rest.
        step = np.exp(np.ptp(np.log(positive)) / max(len(positive) - 1, 1) or 1)
        xs[xs == 0], names = positive.min() / step, {float(positive.min() / step): "0"}
    can_switch = log is not None and 0 not in values
    axis = Scale(title, around(xs, log=bool(log)), log=bool(log) if log or can_switch else None)
    return xs, axis._replace(ticks=np.sort(xs).tolist(), names=names)
