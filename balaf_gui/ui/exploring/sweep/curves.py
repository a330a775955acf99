"""A sweep's mean learning curves, with a panel for each setting."""

from math import ceil

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from balaf_gui.core.arrays import Floats
from balaf_gui.core.measures import MEASURES
from balaf_gui.core.words import counted
from balaf_gui.explain.styles import line_styles
from balaf_gui.sweeps.curves import MeanCurves
from balaf_gui.sweeps.labels import MIN_FOR_A_BAND, setting_name
from balaf_gui.sweeps.plan import Plan
from balaf_gui.ui.charts.legend import LegendEntry
from balaf_gui.ui.charts.scales import Axis, paint_rules, round_ticks
from balaf_gui.ui.exploring.sweep.figure import MAX_PANELS, learner_key, paint_frame
from balaf_gui.ui.widgets import painting, theme


class CurvesFigure:
    """If there are too many settings, it shows some that are evenly spread among them."""

    def __init__(self, plan: Plan, curves: dict[int, MeanCurves]) -> None:
        self._plan, settings = plan, list(curves)
        kept = np.linspace(0, len(settings) - 1, min(len(settings), MAX_PANELS)).round()
        self._curves = {settings[k]: curves[settings[k]] for k in kept.astype(int)}
        counts = {int(each.metric.trials[0, 0]) for each in self._curves.values()}
        trials = "up to " * (len(counts) > 1) + counted(max(counts), "trial")
        self._notes = [f"Means and 95% confidence bands of {trials}."]
        if max(counts) < MIN_FOR_A_BAND:
            self._notes = [f"Means of {trials}, too few for a band."]
        if len(kept) < len(settings):
            self._notes.append(f"{len(kept)} of {len(settings):,} settings: curves.csv has all.")
        self._up = Axis.around(np.concatenate([_bands(c).ravel() for c in self._curves.values()]))

    def paint(self, painter: QPainter, area: QRectF) -> None:
        key = learner_key(self._plan) + [LegendEntry(note, None) for note in self._notes]
        metric = MEASURES[self._plan.fullest.metric].title
        room = paint_frame(painter, area, key, "Queries", metric)
        columns = ceil(len(self._curves) ** 0.5)
        width, height = room.width() / columns, room.height() / ceil(len(self._curves) / columns)
        for panel, setting in enumerate(self._curves):
            row, column = divmod(panel, columns)
            cell = QRectF(room.left() + column * width, room.top() + row * height, width, height)
            self._paint_panel(painter, cell, setting)

    def _paint_panel(self, painter: QPainter, cell: QRectF, setting: int) -> None:
        colours, font, curves = theme.current(), theme.font(11), self._curves[setting]
        lines = setting_name(self._plan, setting, "\n").splitlines()[:3]
        for index, line in enumerate(lines):
            place = QRectF(cell.left() + 40, cell.top() + 14 * index, cell.width() - 44, 14)
            painting.write(painter, place, line, font, colours.ink, painting.CENTRED)
        plot, last = cell.adjusted(42, 14 * len(lines) + 4, -12, -24), max(curves.queries[-1], 1)
        ticks = round_ticks((self._up.low, min(self._up.high, 100)), plot.height() / 26, 0.1, "%")
        paint_rules(painter, plot, self._up, ticks)
        painter.setPen(painting.pen(colours.faint))
        painter.drawLine(plot.bottomLeft(), plot.bottomRight())
        for value, words in round_ticks((0, last), plot.width() / 50, 1):
            x = plot.left() + plot.width() * value / last
            painter.setPen(painting.pen(colours.faint))
            painter.drawLine(QPointF(x, plot.bottom()), QPointF(x, plot.bottom() + 3))
            place = QRectF(x - 30, plot.bottom() + 4, 60, 15)
            painting.write(painter, place, words, font, align=painting.CENTRED)
        xs = plot.left() + plot.width() * curves.queries / last
        mean, low, high = plot.bottom() - plot.height() * self._up.share(_bands(curves))
        styles = list(enumerate(line_styles(self._plan.fullest)))[: mean.shape[1]]
        for learner, style in styles if np.isfinite(low).all() else ():
            band = painting.band(xs, low[:, learner], high[:, learner])
            painter.fillPath(band, theme.translucent(colours.learners[style], 0.13))
        for learner, style in styles:
            painter.strokePath(painting.polyline(xs, mean[:, learner]), painting.learner_pen(style))


def _bands(curves: MeanCurves) -> Floats:
    """Return the mean and the ends of its band in percent, as (3, query, learner)."""
    bands = 100 * np.clip(curves.metric[1:4], 0, 1)
    if curves.metric.trials[0, 0] < MIN_FOR_A_BAND:
        bands[1:] = np.nan
    return bands
