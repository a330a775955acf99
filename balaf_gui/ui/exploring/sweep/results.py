"""The figure of a sweep, and under it the trials of the chosen setting."""

import numpy as np
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent

from balaf_gui.app.live_numbers import SweepWords
from balaf_gui.sweeps.summary import Summary
from balaf_gui.ui.charts.figure import Figure
from balaf_gui.ui.charts.figure_view import FigureView
from balaf_gui.ui.exploring.sweep.figure import Hit, SweepFigure
from balaf_gui.ui.exploring.sweep.heat_map import figure_of
from balaf_gui.ui.exploring.sweep.spread import MARGINS, draw_spread
from balaf_gui.ui.widgets.keys import key_of

Key = Qt.Key


class ResultsView(FigureView):
    opened = Signal(int, int, int)
    """The arguments are the setting, the trial and the learner."""
    chosen = Signal()

    def __init__(self) -> None:
        super().__init__("The results over many seeds")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setProperty("role", "results")
        self.summary: Summary | None = None
        self.setting = 0
        self.on_stage: tuple[int, int] | None = None
        self.words: SweepWords | None = None
        self.learner: int | None = None
        self.waiting = ""
        self._nearest: object = None
        self.picked.connect(self._pick)

    def display(
        self, summary: Summary | None, on_stage: tuple[int, int] | None, nearest: int = 0
    ) -> None:
        """The chosen setting follows the scenario's, which is `nearest`."""
        if summary and self._nearest != (summary.plan, nearest):
            self._nearest, self.setting, self.figure.views = (summary.plan, nearest), nearest, {}
        self.summary, self.on_stage = summary, on_stage
        self.refresh()

    def compose(self, figure: Figure, area: QRectF) -> None:
        if (summary := self.summary) is None or not np.isfinite(summary.centre).any():
            figure.remark(area, self.waiting, 15)
            return
        if summary.plan.axes and self.words:
            SweepFigure(summary, self.words).draw(figure, area)
            return
        if summary.plan.axes:
            learners, sizes = summary.plan.learners, [*map(len, summary.plan.axes.values())]
            height = MARGINS + learners * min(max(0.22 * area.height() / learners, 17), 54)
            marked = [*map(int, np.unravel_index(self.setting, sizes))]
            above = area.adjusted(0, 0, 0, -height - 4)
            figure_of(summary, self.learner).draw(figure, above, marked)
            area = area.adjusted(0, area.height() - height, 0, 0)
        trial = self.on_stage[1] if self.on_stage and self.on_stage[0] == self.setting else None
        draw_spread(figure, area, summary, self.setting, trial)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        summary, key = self.summary, key_of(event)
        if summary and key in (Key.Key_Left, Key.Key_Right):
            step = 1 if key == Key.Key_Right else -1
            self._pick(Hit((self.setting + step) % len(summary.plan.settings), 0))
        elif summary and key in (Key.Key_Return, Key.Key_Enter):
            self._open_nearest(summary.centre[self.setting, 0])
        elif key in (Key.Key_Home, Key.Key_End):
            self._open_nearest(0 if key == Key.Key_Home else 1e9)
        else:
            super().keyPressEvent(event)

    def _open_nearest(self, value: float) -> None:
        values = self.summary.values[:, self.setting, 0] if self.summary else np.empty(0)
        if np.isfinite(values - value).any():
            self.opened.emit(self.setting, int(np.nanargmin(np.abs(values - value))), 0)

    def _pick(self, hit: Hit) -> None:
        self.setting = hit.setting
        self.chosen.emit()
        self.refresh()
        if hit.trial is not None:
            self.opened.emit(hit.setting, hit.trial, hit.learner)
