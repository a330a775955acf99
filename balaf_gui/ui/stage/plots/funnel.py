"""The line's disagreement region and the asked items, query by query."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby, pairwise

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QPainter, QPainterPath

from balaf_gui.core.arrays import Span
from balaf_gui.core.events import reply_name
from balaf_gui.explain.canvas import Canvas
from balaf_gui.explain.targets import Spot
from balaf_gui.ui.charts import regions, things
from balaf_gui.ui.charts.chart_data import Marks, RuleLine, Scale
from balaf_gui.ui.charts.figure import Figure
from balaf_gui.ui.charts.panel import Panel
from balaf_gui.ui.stage.curves import by_query
from balaf_gui.ui.stage.plot_data import PlotData
from balaf_gui.ui.widgets import symbols, theme

KEY = "replies", "boundary"
TERMS = "disagreement region", "uncertain band"
_MAX_SHOWN = 100


def draw(figure: Figure, area: QRectF, data: PlotData) -> None:
    canvas, truth = data.snapshot.canvas, data.snapshot.truth
    low, high = data.view.viewport.ranges(canvas)[0]
    has_things, margin = things.has_things(canvas.data), 0.02 * (high - low)
    up = Scale(canvas.data.axes[0], (low - margin, high + margin), ticks=() if has_things else None)
    crossings = regions.true_crossings(canvas, truth) if truth else ()
    chart = by_query(area, data.last_query, up)._replace(
        marks=[*_marks(area, data)] if "marks" in data.view.layers else (),
        rules=[RuleLine("y", x, regions.truth_pen()) for x in crossings],
        regions=partial(_paint_regions, data),
        grid="",
    )
    panel = figure.chart(area, chart).plot
    if has_things:
        beside = QRectF(0, panel.y(), 38, panel.size().height())
        figure.draw(beside, _paint_things, canvas, tuple(panel.viewRange()[1]))


def locate(spot: Spot, data: PlotData) -> tuple[float, float] | None:
    query = 0.8 * data.last_query if spot.query is None else spot.query
    return spot.position and (query, spot.position[0])


def _marks(area: QRectF, data: PlotData) -> Iterator[Marks]:
    frame, step = data.frame, (area.width() - 50) / data.last_query
    size = 10 if step > 5 and area.height() > 225 else 7 if step > 2.5 else 5
    for reply, indices in frame.by_reply.items():
        name = reply_name(reply, data.snapshot.canvas.data.classes)
        yield Marks(
            name,
            indices.astype(float) + 1,
            frame.positions[indices, 0],
            symbols.of_reply(reply, size),
        )
    for index, shown in list(frame.shown.items())[-_MAX_SHOWN:]:
        draw = partial(symbols.shown_marks, radius=size / 4)
        yield Marks("shown, not asked", np.full(len(shown), index + 1.0), shown[:, 0], draw)
    for point in frame.turning_points:
        star = symbols.each(symbols.turning_point, 17, knows=point.knows)
        yield Marks("", np.array([point.query + 1.0]), frame.positions[[point.where], 0], star)


def _paint_things(painter: QPainter, area: QRectF, canvas: Canvas, span: Span) -> None:
    things.paint_along(painter, canvas.data, QLineF(18, area.bottom(), 18, 0), span, 42)


def _paint_regions(data: PlotData, painter: QPainter, panel: Panel) -> None:
    def box(queries: Span, span: Span) -> QPainterPath:
        path, place = QPainterPath(), panel.box(queries, span)
        place.setHeight(max(place.height(), 1))
        path.addRect(place)
        return path

    truth, region, start = data.snapshot.truth, QPainterPath(), 0
    for spans, same in groupby(data.picture.funnel if "region" in data.view.layers else ()):
        length = len(list(same))
        for span in spans:
            region.addPath(box((start, start + length), span))
        start += length
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.fillPath(region, theme.translucent(theme.current().ink, 0.13))
    regions.fill_hatched(painter, region, data.picture.at_items.disagreement)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for index, spot in enumerate(truth.spots if truth else ()):
        if spot.labeller or spot.depth is None:  # In a crowd, each person's own map has theirs.
            continue
        turns = (point.query + 1 for point in data.frame.turning_points if point.region == index)
        for number, spell in enumerate(pairwise([-1, *turns, 2 * data.last_query])):
            for span in data.snapshot.canvas.spans(spot.depth):
                regions.paint_spot(painter, box(spell, span), known=number % 2 == 1)
