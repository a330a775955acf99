"""Curves against the query number, with the band over seeds and the pinned runs behind them."""

from collections.abc import Callable, Iterator

import numpy as np
from PySide6.QtCore import QRectF

from balaf_gui.core.arrays import Floats
from balaf_gui.core.measures import MEASURES
from balaf_gui.explain.frames import Frame
from balaf_gui.explain.styles import line_styles
from balaf_gui.explain.targets import Spot
from balaf_gui.ui.charts.chart_data import ChartData, Marks, RuleLine, Scale, Series
from balaf_gui.ui.stage.plot_data import PlotData
from balaf_gui.ui.widgets import painting, symbols, theme

_TITLED_HEIGHT = 220
"""A lower chart has no title under its axis. Its own title has to do."""


def query_axis_end(query: int, horizon: int) -> int:
    """End the axis with the run, unless that would squeeze what has happened into a corner."""
    end = 50 if horizon > 100 else horizon
    while end < query:
        end *= 2
    return max(min(end, horizon), 1)


def by_query(area: QRectF, last_query: float, up: Scale) -> ChartData:
    across = Scale("Queries", (0, 1.015 * last_query), step=1, log=False)
    return ChartData(across, up, titled="x" * (area.height() >= _TITLED_HEIGHT), left=38)


def learner_curves(
    area: QRectF, data: PlotData, measure: str, up: Scale, values: Callable[[Frame], Floats]
) -> ChartData:
    """Nothing reaches beyond the shown query, so no future is given away."""
    snapshot, spread, series, marks = data.snapshot, data.view.backdrop.spread, [], []
    styles, names = line_styles(snapshot.scenario), snapshot.scenario.captions
    is_named = not data.has_key and len(data.learners) > 1 and snapshot.query > 0
    behind, is_priced = [*_pins(data, measure)], snapshot.scenario.abstention_cost != 1
    for learner in data.learners:
        frame, name = snapshot.frames[learner], names[learner]
        stroke = painting.learner_pen(styles[learner])
        xs, ys = frame.costs, values(frame)
        series.append(Series(name, xs, ys, stroke, label=name * is_named, label_size=14))
        marks.append(Marks("", xs[-1:], ys[-1:], symbols.each(symbols.dot, 3, stroke.color())))
        for point in frame.turning_points:
            star, at = symbols.each(symbols.turning_point, 15, knows=point.knows), [point.query + 1]
            marks.append(Marks("", xs[at], ys[at], star))
        if spread and snapshot.query:
            queries, *edges = spread.band(measure, learner, xs[-1] if is_priced else snapshot.query)
            low, high = MEASURES[measure].scale * np.array(edges)
            fill = theme.translucent(
                stroke.color().name(), 0.17 if len(data.learners) <= 2 else 0.12
            )
            behind.append(Series(f"{name}, other seeds", queries, low=low, high=high, fill=fill))
    forks = {fork.at for k in data.learners if (fork := snapshot.scenario.learners[k].fork)}
    dotted, is_low = painting.pen(theme.current().quiet, 1.0, (2.0, 2.0)), measure == "accuracy"
    rules = [RuleLine("x", at, dotted, f"fork at {at:,}", is_low=is_low) for at in sorted(forks)]
    last = max(
        [
            snapshot.scenario.budget if is_priced else data.last_query,
            *(each.xs[-1] for each in behind),
        ]
    )
    chart = by_query(area, last, _widened(up, ChartData(up, up, behind).values("y")))
    rules = [rule for rule in rules if rule.value <= 1.015 * last and not is_priced]
    if is_priced:
        chart = chart._replace(x=chart.x._replace(title=snapshot.scenario.cost_title), titled="x")
    return chart._replace(series=behind + series, marks=marks, rules=rules)


def query_of(spot: Spot, data: PlotData) -> int | None:
    return None if spot.query is None else min(int(spot.query), len(data.frame.queries))


def _pins(data: PlotData, measure: str) -> Iterator[Series]:
    """Once the run on stage is over, pins are drawn whole, since theirs may have been longer."""
    snapshot, colours = data.snapshot, theme.current()
    names, styles = snapshot.scenario.captions, line_styles(snapshot.scenario)
    for pinned in data.view.backdrop.pins:
        for curve in pinned.pin.curves:
            own = names.index(curve.learner) if curve.learner in names else None
            queries, values = np.array([curve.queries, getattr(curve, measure)], dtype=float)
            seen = (queries <= snapshot.spent) | snapshot.is_over
            if own in (None, *data.learners) and seen.sum() > 1:
                stroke = painting.pen(
                    colours.quiet if own is None else colours.learners[styles[own]]
                )
                name = f"{curve.learner}, pinned ({pinned.short_label})"
                yield Series(name, queries[seen], values[seen], stroke, label=pinned.short_label)


def _widened(up: Scale, values: Floats) -> Scale:
    """Widen the axis in steps, so that it seldom moves."""
    low, high = up.span or (0, 1)
    low = min(low, 10 * np.floor(values.min(initial=high) / 10 + 1e-9))
    while high < values.max(initial=low):
        low, high = min(low, 2 * low), 2 * high
    return up._replace(span=(low, high))
