"""A sweep over two axes as a heat map: of one learner's measure, or of who wins."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from balaf_gui.explain.styles import LineStyle, line_styles
from balaf_gui.sweeps.exploration import is_heat_map
from balaf_gui.sweeps.labels import outcome_name, setting_name, short
from balaf_gui.sweeps.summary import TIE, Summary
from balaf_gui.ui.charts.chart_data import ChartData, Marks
from balaf_gui.ui.charts.figure import Figure
from balaf_gui.ui.charts.legend import LegendEntry
from balaf_gui.ui.charts.panel import Panel
from balaf_gui.ui.exploring.sweep.figure import Hit, SweepFigure, named_axis
from balaf_gui.ui.widgets import painting, theme
from balaf_gui.ui.widgets.controls import capitalised

_PALEST, _DEEPEST = 0.14, 0.92
_GREYS = (LineStyle.BALAF, LineStyle.PASSIVE)
"""Pale fills of these lines' colours could not be told from each other, or from a tie."""
_STAND_INS = (LineStyle.EPICAL, LineStyle.ORACULAR, *reversed(LineStyle))


class HeatFigure:
    def __init__(self, summary: Summary, learner: int | None = None) -> None:
        self.summary, self._learner = summary, learner or 0
        self._trials, self._is_known = summary.trials[:, 0], summary.is_known[:, 0]
        self._winners, self._values = None, summary.centre[:, self._learner]
        """A map of who wins has the winners' leads as its values."""
        if learner is None and summary.plan.learners > 1:
            self._winners, self._values = summary.winners()
            depths = np.sqrt(np.abs(self._values))
        elif summary.spec.y_scale == "log":
            depths = np.log1p(np.maximum(self._values, 0))
        else:
            depths = self._values
        won = [] if self._winners is None else self._winners[self._is_known].tolist()
        self._victors, self._styles = set(won) - {TIE}, line_styles(summary.plan.fullest)
        known = depths[self._is_known & np.isfinite(depths)]
        low = known.min() if self._winners is None and len(known) else 0
        extent = known.max(initial=low) - low or 1
        self._depths = np.nan_to_num((depths - low) / extent).clip(0, 1)

    def draw(self, figure: Figure, area: QRectF, marked: Sequence[int] = ()) -> None:
        plan, colours = self.summary.plan, theme.current()
        settings = range(len(plan.settings))
        xs, ys = np.array(np.unravel_index(settings, [*map(len, plan.axes.values())]), dtype=float)

        def paint(painter: QPainter, panel: Panel) -> None:
            def box(x: float, y: float) -> QRectF:
                return panel.box((x - 0.5, x + 0.5), (y - 0.5, y + 0.5))

            for setting in settings:
                self._paint_cell(painter, box(xs[setting], ys[setting]), setting)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            for colour, width in ((colours.paper, 4.5), (colours.ink, 2.2)) if marked else ():
                painter.setPen(painting.pen(colour, width))
                painter.drawRect(box(*marked))

        def read(setting: int) -> str:
            return f"{setting_name(plan, setting)}\n{capitalised(self.describe(setting))}"

        measure = outcome_name(self.summary.measure)
        name = measure if self._winners is None else "lead"
        hits = [Hit(k, self._learner) for k in settings]
        cells = Marks(name, xs, ys, lambda *_: None, hits, read, self._values, reach=np.inf)
        across, up = (named_axis(plan, path) for path in plan.axes)
        chart = ChartData(across, up, marks=[cells], regions=paint, grid="")
        figure.chart(figure.legend(area, self._key()), chart)

    def describe(self, setting: int) -> str:
        names = self.summary.plan.settings[setting].scenario.captions
        if not self._is_known[setting] or np.isnan(self._values[setting]):
            return "no result yet"
        figure, over = short(self._values[setting]), f"over {self._trials[setting]} seeds"
        if self._winners is None:
            return f"{'at least ' * self._is_floor(setting)}{figure}, {over}"
        if self._winners[setting] == TIE:
            return f"a tie, since a lead of {figure} is within the error {over}"
        return f"{names[self._winners[setting]]} wins by {figure}, {over}"

    def _is_floor(self, setting: int) -> bool:
        """Runs that were cut off at the budget would have cost more."""
        is_cost = self.summary.measure in ("queries", "abstentions")
        is_capped = bool(self.summary.capped[:, setting, self._learner].any())
        return is_cost and is_capped and self._winners is None

    def _colour(self, winner: int | None) -> str:
        if winner is None:
            is_waste = self.summary.measure == "abstentions"
            return theme.current().abstain if is_waste else theme.current().score
        spare = iter([each for each in _STAND_INS if each not in (*self._styles, *_GREYS)])
        styles = [next(spare, own) if own in _GREYS else own for own in self._styles]
        return theme.current().learners[styles[winner]]

    def _paint_cell(self, painter: QPainter, cell: QRectF, setting: int) -> None:
        colours = theme.current()
        if not self._is_known[setting]:
            return
        winner = None if self._winners is None else int(self._winners[setting])
        depth = _PALEST + (_DEEPEST - _PALEST) * self._depths[setting]
        tint = QColor(colours.panel)
        if winner != TIE:
            tint = theme.translucent(self._colour(winner), depth)
        painter.fillRect(cell.adjusted(0.5, 0.5, -0.5, -0.5), tint)
        value = self._values[setting]
        figure = f"{value:.2g}" if 0 < abs(value) < 1 else short(value)
        if abs(value) >= 9.95:
            figure = f"{value:,.0f}"
        words = "tie" if winner == TIE else "≥" * self._is_floor(setting) + figure
        ink = colours.quiet if winner == TIE else colours.paper if depth > 0.62 else colours.ink
        font = theme.font(13 if cell.width() > 60 and cell.height() > 30 else 11)
        if winner is not None and winner != TIE and len(self._victors) > 1 and cell.height() >= 24:
            name = self.summary.plan.captions[winner]  # Hue alone must not tell who won.
            below = cell.translated(0, 6)
            painting.write(painter, below, name, theme.font(10), ink, painting.CENTRED)
            cell = cell.translated(0, -6)
        if painting.width_of(words, font) <= cell.width() and cell.height() >= 11:
            painting.write(painter, cell, words, font, ink, painting.CENTRED)

    def _key(self) -> list[LegendEntry]:
        def swatch(winner: int | None, painter: QPainter, x: float, y: float) -> None:
            colour = theme.current().hover if winner == TIE else self._colour(winner)
            painter.fillRect(QRectF(x - 8, y - 7, 18, 14), theme.translucent(colour, _DEEPEST))

        summary = self.summary
        names, measure = summary.plan.captions, outcome_name(summary.measure)
        counts = self._trials[self._is_known]
        least, most = (counts.min(), counts.max()) if len(counts) else (0, 0)
        seeds = f"{most} seeds" if least == most else f"{least} to {most} seeds"
        if self._winners is None:
            found = [LegendEntry(f"{measure} of {names[self._learner]}", partial(swatch, None))]
            notes = [f"{'Medians' if summary.by_median else 'Averages'} of {seeds}."]
            if any(map(self._is_floor, np.flatnonzero(self._is_known).tolist())):
                notes.append("≥: some runs were cut off.")
        else:
            found = [
                LegendEntry(f"{name} wins", partial(swatch, k)) for k, name in enumerate(names)
            ]
            found.append(LegendEntry("tie: within the 95% margin of error", partial(swatch, TIE)))
            notes = [f"Numbers: the winner's lead in “{measure}”, averaged over {seeds}."]
        return found + [LegendEntry(note, None) for note in notes]


def figure_of(summary: Summary, learner: int | None = None) -> SweepFigure | HeatFigure:
    is_map = is_heat_map(summary.spec, summary.plan.axes)
    return HeatFigure(summary, learner) if is_map else SweepFigure(summary)
