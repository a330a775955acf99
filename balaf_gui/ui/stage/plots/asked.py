"""The share of a stream's latest items that each learner asked about."""

import numpy as np
from PySide6.QtCore import QRectF

from balaf_gui.core.measures import MEASURES
from balaf_gui.explain.styles import line_styles
from balaf_gui.explain.targets import Spot
from balaf_gui.ui.charts.chart_data import ChartData, Marks, Scale, Series
from balaf_gui.ui.charts.figure import Figure
from balaf_gui.ui.stage.curves import query_axis_end, query_of
from balaf_gui.ui.stage.plot_data import PlotData
from balaf_gui.ui.widgets import painting, symbols


def draw(figure: Figure, area: QRectF, data: PlotData) -> None:
    snapshot, series, marks = data.snapshot, [], []
    for learner in data.learners:
        frame = snapshot.frames[learner]
        stroke = painting.learner_pen(line_styles(snapshot.scenario)[learner])
        xs, ys = np.array(frame.seen, dtype=float), 100 * frame.share_asked
        series.append(Series(snapshot.scenario.captions[learner], xs, ys, stroke))
        marks.append(Marks("", xs[-1:], ys[-1:], symbols.each(symbols.dot, 3, stroke.color())))
    end = query_axis_end(int(max(each.xs[-1] for each in series)), 10**12)
    across = Scale("Items that have gone by", (0, end), step=1, log=False)
    up = Scale(MEASURES["asked"].title, (0, 104), "%", step=1)
    figure.chart(area, ChartData(across, up, series, marks, titled="x"))


def locate(spot: Spot, data: PlotData) -> tuple[float, float] | None:
    query, frame = query_of(spot, data), data.frame
    return None if query is None else (frame.seen[query], 100 * frame.share_asked[query])
