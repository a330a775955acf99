"""The share of a stream's latest items that each learner asked about."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from balaf_gui.core.arrays import Span
from balaf_gui.explain.styles import line_styles
from balaf_gui.ui.charts.scales import Axis, paint_rules, round_ticks
from balaf_gui.ui.stage.charts import query_axis_end
from balaf_gui.ui.stage.plot_item import PlotData
from balaf_gui.ui.widgets import painting, symbols, theme


def axes(area: QRectF, data: PlotData) -> tuple[QRectF, Span, Span]:
    snapshot = data.snapshot
    seen = max(snapshot.frames[learner].seen[-1] for learner in snapshot.listed)
    return area.adjusted(42, 5, -14, -36), (0, query_axis_end(seen, 10**12)), (0, 104)


def paint(painter: QPainter, area: QRectF, data: PlotData) -> None:
    snapshot, colours = data.snapshot, theme.current()
    plot, items, shares = axes(area, data)
    across, up = Axis(*items), Axis(*shares)
    paint_rules(painter, plot, up, round_ticks(shares, min(plot.height() / 26, 6), 1, "%"))
    for value, words in round_ticks(items, plot.width() / 70, 1):
        x = plot.left() + plot.width() * float(across.share(value))
        place = QRectF(x - 40, plot.bottom() + 3, 80, 15)
        painting.write(painter, place, words, theme.font(11), align=painting.CENTRED)
    title = QRectF(plot.left(), plot.bottom() + 18, plot.width(), 16)
    painting.write(painter, title, "items that have gone by", theme.font(12), "", painting.CENTRED)
    for learner in snapshot.listed:
        frame, style = snapshot.frames[learner], line_styles(snapshot.scenario)[learner]
        xs = plot.left() + plot.width() * across.share(np.array(frame.seen, dtype=float))
        ys = plot.bottom() - plot.height() * up.share(100 * frame.share_asked)
        points = np.column_stack([xs, ys])[:: -(len(xs) // 600 + 1)]
        painting.curve(painter, points, painting.learner_pen(style))
        symbols.dot(painter, xs[-1], ys[-1], 3, colours.learners[style])
