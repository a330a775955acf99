"""The figure of a sweep, and under it the trials of the chosen setting."""

from math import hypot

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPaintEvent
from PySide6.QtWidgets import QWidget

from balaf_gui.app.live_numbers import SweepWords
from balaf_gui.sweeps.summary import Summary
from balaf_gui.ui.exploring.sweep.figure import Hit, SweepFigure
from balaf_gui.ui.exploring.sweep.heat_map import HeatFigure, figure_of
from balaf_gui.ui.exploring.sweep.spread import MARGINS, paint_spread
from balaf_gui.ui.widgets import theme
from balaf_gui.ui.widgets.controls import zoomed_painter
from balaf_gui.ui.widgets.keys import key_of
from balaf_gui.ui.widgets.painting import write_wrapped

Key = Qt.Key
_REACH = 12
_INTRODUCTION = (
    "One run may be luck. Repeat it to see where it falls among a hundred others, or add an axis "
    "on the right to see how a parameter matters."
)


class ResultsView(QWidget):
    """A click on the figure chooses a setting. A click on a trial, or a double click, opens one."""

    opened = Signal(int, int, int)
    """The signal carries the setting, the trial and the learner."""
    chosen = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Sweep results")
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.summary: Summary | None = None
        self.setting = 0
        self.on_stage: tuple[int, int] | None = None
        self.hits: list[Hit] = []
        self.words: SweepWords | None = None
        self._figure: SweepFigure | HeatFigure | None = None

    def display(self, summary: Summary | None, on_stage: tuple[int, int] | None) -> None:
        if summary and (self.summary is None or self.summary.plan is not summary.plan):
            self.setting = on_stage[0] if on_stage else 0
        self.summary, self.on_stage = summary, on_stage
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        summary = self.summary
        with zoomed_painter(self) as (painter, area):
            self.hits, self._figure = [], None
            if summary is None:
                middle = area.adjusted(area.width() / 5, 0, -area.width() / 5, -60)
                write_wrapped(painter, middle, _INTRODUCTION, theme.font(15))
                return
            if self.hasFocus():
                painter.setPen(theme.current().accent)
                painter.drawRoundedRect(area.adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)
            if summary.plan.axes and self.words:
                self._figure = SweepFigure(summary, self.words)
                self._figure.paint(painter, area)
                return
            if summary.plan.axes:
                learners = summary.plan.learners
                height = MARGINS + learners * min(max(0.22 * area.height() / learners, 17), 54)
                above = area.adjusted(0, 0, 0, -height - 4)
                self._figure = figure_of(summary)
                self.hits = self._figure.paint(painter, above, self.setting)
                area.setTop(area.bottom() - height)
            trial = self.on_stage[1] if self.on_stage and self.on_stage[0] == self.setting else None
            self.hits += paint_spread(painter, area, summary, self.setting, trial)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        shapes = Qt.CursorShape
        self.setCursor(shapes.PointingHandCursor if self._hit(event) else shapes.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if hit := self._hit(event):
            self.setting = hit.setting
            self.chosen.emit()
            self.update()
            if hit.trial is not None:
                self.opened.emit(hit.setting, hit.trial, hit.learner)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if (hit := self._hit(event)) and self.summary and hit.trial is None:
            self._open_nearest(self.summary.centre[hit.setting, hit.learner], hit.learner)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        summary, key = self.summary, key_of(event)
        if summary and key in (Key.Key_Left, Key.Key_Right):
            step = 1 if key == Key.Key_Right else -1
            self.setting = (self.setting + step) % len(summary.plan.settings)
            self.chosen.emit()
            self.update()
        elif summary and key in (Key.Key_Return, Key.Key_Enter):
            self._open_nearest(summary.centre[self.setting, 0], 0)
        elif key in (Key.Key_Home, Key.Key_End):
            self._open_nearest(0 if key == Key.Key_Home else 1e9, 0)
        else:
            super().keyPressEvent(event)

    def _open_nearest(self, value: float, learner: int) -> None:
        values = self.summary.values[:, self.setting, learner] if self.summary else np.empty(0)
        if np.isfinite(values - value).any():
            self.opened.emit(self.setting, int(np.nanargmin(np.abs(values - value))), learner)

    def _hit(self, event: QMouseEvent) -> Hit | None:
        point = event.position() / theme.zoom()
        cell = self._figure.setting_at(point) if isinstance(self._figure, HeatFigure) else None
        if cell is not None:
            return self.hits[cell]

        def distance(hit: Hit) -> float:
            return hypot(hit.x - point.x(), hit.y - point.y())

        nearest = min(self.hits, key=distance, default=None)
        return nearest if nearest and distance(nearest) <= _REACH else None
