"""A sweep over two axes as a heat map: of one learner's measure, or of who wins."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from balaf_gui.core.measures import MEASURES
from balaf_gui.explain.styles import LineStyle, line_styles
from balaf_gui.sweeps.exploration import is_heat_map
from balaf_gui.sweeps.heat_map import TIE, HeatMap
from balaf_gui.sweeps.labels import axis_name, brief_value, short
from balaf_gui.sweeps.summary import Summary
from balaf_gui.ui.charts import legend
from balaf_gui.ui.charts.legend import LegendEntry
from balaf_gui.ui.exploring.sweep.figure import Hit, SweepFigure
from balaf_gui.ui.widgets import painting, theme

_PALEST, _DEEPEST = 0.14, 0.92
_GREYS = (LineStyle.BALAF, LineStyle.PASSIVE)
"""Pale fills of these lines' colours could not be told from each other, or from a tie."""
_STAND_INS = (LineStyle.EPICAL, LineStyle.ORACULAR, *reversed(LineStyle))


class HeatFigure:
    """The first axis runs across, and the second up."""

    def __init__(self, summary: Summary, learner: int | None = None) -> None:
        self.summary, self._learner = summary, learner or 0
        self.cells = cells = HeatMap.of(summary, learner)
        self._axes = list(summary.plan.axes.items())
        self._styles = line_styles(summary.plan.fullest)
        self._is_known = cells.sources == np.arange(len(cells.sources))
        self._plot = QRectF()
        won = [] if cells.winners is None else cells.winners[self._is_known].tolist()
        self._victors = set(won) - {TIE}
        if cells.winners is not None:
            depths = np.sqrt(np.abs(cells.values))
        elif summary.spec.y_scale == "log":
            depths = np.log1p(np.maximum(cells.values, 0))
        else:
            depths = cells.values
        known = depths[self._is_known & np.isfinite(depths)]
        low = known.min() if cells.winners is None and len(known) else 0
        self._depths = np.nan_to_num((depths - low) / (known.max(initial=low) - low or 1)).clip(
            0, 1
        )

    def paint(self, painter: QPainter, area: QRectF, selected: int | None = None) -> list[Hit]:
        (across, columns), (up, rows) = self._axes
        found, plan, font = self._key(), self.summary.plan, theme.font(11)
        painter.save()
        painter.translate(area.topLeft())
        legend.paint(painter, area, found)
        painter.restore()
        names = [brief_value(plan, up, value) for value in rows]
        left = min(max(painting.width_of(name, font) for name in names), area.width() / 4) + 8
        top = legend.height(found, area.width()) + 6
        self._plot = plot = area.adjusted(20 + left, top, -2, -38)
        hits = []
        for setting in range(len(plan.settings)):
            cell = self.box(*divmod(setting, len(rows)))
            self._paint_cell(painter, cell, setting)
            hits.append(Hit(cell.center().x(), cell.center().y(), setting, self._learner))
        for row, name in enumerate(names):
            cell = self.box(0, row)
            if row % int(13 / max(cell.height(), 1) + 1) == 0:
                place = QRectF(plot.left() - left, cell.center().y() - 8, left - 5, 16)
                painting.write(painter, place, name, font, align=painting.RIGHT)
        free = -np.inf
        for column, name in enumerate(brief_value(plan, across, value) for value in columns):
            x, width = self.box(column, 0).center().x(), min(painting.width_of(name, font), 90)
            if x - width / 2 >= free:
                painting.write(
                    painter, QRectF(x - width / 2, plot.bottom() + 2, width, 15), name, font
                )
                free = x + width / 2 + 4
        title = partial(painting.write, font=theme.font(13), colour=theme.current().ink)
        below = QRectF(plot.left(), plot.bottom() + 18, plot.width(), 20)
        title(painter, below, axis_name(plan.document, across), align=painting.CENTRED)
        painter.save()
        painter.translate(area.left(), plot.bottom())
        painter.rotate(-90)
        beside = QRectF(0, 0, plot.height(), 18)
        title(painter, beside, axis_name(plan.document, up), align=painting.CENTRED)
        painter.restore()
        if selected is not None:
            self.frame(painter, divmod(selected, len(rows)), theme.current().accent)
        return hits

    def box(self, column: float, row: float) -> QRectF:
        """Return a cell's place in the picture that was last painted."""
        plot = self._plot
        width, height = plot.width() / len(self._axes[0][1]), plot.height() / len(self._axes[1][1])
        return QRectF(
            plot.left() + column * width, plot.bottom() - (row + 1) * height, width, height
        )

    def setting_at(self, point: QPointF) -> int | None:
        rows = len(self._axes[1][1])
        settings = range(len(self.summary.plan.settings))
        return next((k for k in settings if self.box(*divmod(k, rows)).contains(point)), None)

    def frame(self, painter: QPainter, place: Sequence[float], colour: str) -> None:
        box = self.box(*place)
        corners = [box.topLeft(), box.topRight(), box.bottomRight(), box.bottomLeft()]
        painter.setBrush(QColor(0, 0, 0, 0))
        for stroke in (painting.pen(theme.current().paper, 4.5), painting.pen(colour, 2.2)):
            painter.setPen(stroke)
            painter.drawPolygon(corners)

    def describe(self, setting: int) -> str:
        cells, names = self.cells, self.summary.plan.settings[setting].scenario.captions
        if not self._is_known[setting] or np.isnan(cells.values[setting]):
            return "no result yet"
        figure, over = short(cells.values[setting]), f"over {cells.trials[setting]} seeds"
        if cells.winners is None:
            return f"{'at least ' * self._is_floor(setting)}{figure}, {over}"
        if cells.winners[setting] == TIE:
            return f"a tie, since a lead of {figure} is within the error {over}"
        return f"{names[cells.winners[setting]]} wins by {figure}, {over}"

    def _is_floor(self, setting: int) -> bool:
        """Runs that were cut off at the budget would have cost more."""
        is_cost = self.summary.measure in ("queries", "abstentions")
        return is_cost and self.cells.winners is None and bool(self.cells.capped[setting])

    def _colour(self, winner: int | None) -> str:
        if winner is None:
            is_waste = self.summary.measure == "abstentions"
            return theme.current().abstain if is_waste else theme.current().score
        spare = iter([each for each in _STAND_INS if each not in (*self._styles, *_GREYS)])
        styles = [next(spare, own) if own in _GREYS else own for own in self._styles]
        return theme.current().learners[styles[winner]]

    def _paint_cell(self, painter: QPainter, cell: QRectF, setting: int) -> None:
        cells, colours, source = self.cells, theme.current(), self.cells.sources[setting]
        winner = None if cells.winners is None else int(cells.winners[source])
        depth = 0 if winner == TIE else _PALEST + (_DEEPEST - _PALEST) * self._depths[source]
        is_blank = source < 0 or winner == TIE
        fill = QColor(colours.panel) if is_blank else theme.translucent(self._colour(winner), depth)
        if not self._is_known[setting]:
            fill.setAlphaF(fill.alphaF() * 0.6)
        painter.fillRect(cell.adjusted(0.5, 0.5, -0.5, -0.5), fill)
        if not self._is_known[setting] or cell.height() < 11:
            return
        value = cells.values[setting]
        figure = (
            f"{value:,.0f}"
            if abs(value) >= 9.95
            else f"{value:.2g}"
            if 0 < abs(value) < 1
            else short(value)
        )
        words = "tie" if winner == TIE else "≥" * self._is_floor(setting) + figure
        ink = colours.quiet if winner == TIE else colours.paper if depth > 0.62 else colours.ink
        font = theme.font(13 if cell.width() > 60 and cell.height() > 30 else 11)
        if painting.width_of(words, font) <= cell.width():
            painting.write(painter, cell, words, font, ink, painting.CENTRED)
        if winner not in (None, TIE) and len(self._victors) > 1 and cell.height() >= 24:
            self._paint_dashes(painter, cell.center() + QPointF(0, 9), winner or 0, ink)

    def _paint_dashes(self, painter: QPainter, at: QPointF, learner: int, ink: str) -> None:
        """The winner's dashes say the same as the colour."""
        stroke = painting.learner_pen(self._styles[learner])
        stroke.setColor(QColor(ink))
        stroke.setWidthF(1.4)
        painter.setPen(stroke)
        painter.drawLine(at - QPointF(7, 0), at + QPointF(7, 0))

    def _key(self) -> list[LegendEntry]:
        def swatch(winner: int | None, painter: QPainter, x: float, y: float) -> None:
            colour = theme.current().hover if winner == TIE else self._colour(winner)
            painter.fillRect(QRectF(x - 8, y - 7, 18, 14), theme.translucent(colour, _DEEPEST))
            if winner not in (None, TIE):
                self._paint_dashes(painter, QPointF(x + 1, y), winner or 0, theme.current().paper)

        summary, cells = self.summary, self.cells
        names, measure = summary.plan.fullest.captions, MEASURES[summary.measure].final_title
        counts = cells.trials[self._is_known]
        least, most = (counts.min(), counts.max()) if len(counts) else (0, 0)
        seeds = f"{most} seeds" if least == most else f"{least} to {most} seeds"
        if cells.winners is None:
            found = [LegendEntry(f"{measure} of {names[self._learner]}", partial(swatch, None))]
            notes = [f"{'Medians' if summary.by_median else 'Means'} of {seeds}."]
            if any(map(self._is_floor, np.flatnonzero(self._is_known).tolist())):
                notes.append("≥: some runs were cut off.")
        else:
            found = [
                LegendEntry(f"{name} wins", partial(swatch, k)) for k, name in enumerate(names)
            ]
            found.append(LegendEntry("tie: within the 95% error", partial(swatch, TIE)))
            notes = [f"Numbers: the mean lead in {measure}, over {seeds}."]
        return found + [LegendEntry(note, None) for note in notes]


def figure_of(summary: Summary, learner: int | None = None) -> SweepFigure | HeatFigure:
    is_map = is_heat_map(summary.spec, summary.plan.axes)
    return HeatFigure(summary, learner) if is_map else SweepFigure(summary)
