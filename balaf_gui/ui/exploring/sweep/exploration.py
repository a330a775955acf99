"""The panel beside the stage that shows what one or two parameters do."""

from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QMenu, QWidget

from balaf_gui.app.application import Application
from balaf_gui.core.measures import under
from balaf_gui.core.words import isolated
from balaf_gui.sweeps.exploration import explorable, settled
from balaf_gui.sweeps.labels import axis_name
from balaf_gui.sweeps.summary import Summary
from balaf_gui.ui.charts.figure import Figure
from balaf_gui.ui.charts.figure_view import FigureView
from balaf_gui.ui.exploring.sweep.figure import Hit, SweepFigure
from balaf_gui.ui.exploring.sweep.heat_map import HeatFigure, figure_of
from balaf_gui.ui.widgets.controls import (
    button,
    capitalised,
    column,
    combo,
    icon_button,
    label,
    menu_text,
    refill,
    row,
    sized,
)

Key = Qt.Key
_STEPS = {Key.Key_Left: (-1, 0), Key.Key_Right: (1, 0), Key.Key_Down: (0, -1), Key.Key_Up: (0, 1)}
OUTCOMES = ("auac", "accuracy", "abstentions", "queries")


def fill_parameters(menu: QMenu, app: Application, *, as_second: bool = False) -> None:
    menu.clear()
    shown = app.view.state.exploration
    for title, place, parameter in explorable(app.editor.document.scenario):
        if not (as_second and shown and ".".join(map(str, place)) == shown.paths[0]):
            explore = partial(app.explorer.explore, place, parameter, as_second=as_second)
            menu.addAction(menu_text(title), explore)


class ExplorationView(FigureView):
    def __init__(self) -> None:
        self.shown: SweepFigure | HeatFigure | None = None
        super().__init__("Exploration")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setProperty("role", "results")
        self.positions: list[float | None] = []
        self.waiting = ""

    def display(self, summary: Summary | None, learner: int | None) -> None:
        known = summary and settled(summary)
        has_numbers = known and np.isfinite(known.centre).any()
        self.shown = figure_of(known, learner) if known and has_numbers else None
        self.figure.views = self.figure.views if summary else {}
        self.refresh()

    def compose(self, figure: Figure, area: QRectF) -> None:
        if self.shown is None:
            figure.remark(area, self.waiting)
        else:
            known = [position for position in self.positions if position is not None]
            self.shown.draw(figure, area, known * (known == self.positions), "on stage")

    def event(self, event: QEvent) -> bool:
        is_override = event.type() == QEvent.Type.ShortcutOverride
        if is_override and isinstance(event, QKeyEvent) and event.key() in _STEPS:
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.shown is None or event.key() not in _STEPS:
            super().keyPressEvent(event)
            return
        shape = [len(values) for values in self.shown.summary.plan.axes.values()]
        steps = zip(self.positions, _STEPS[Key(event.key())], strict=False)
        place = [round(position or 0) + step for position, step in steps]
        self.picked.emit(Hit(int(np.ravel_multi_index(place, shape, mode="clip")), 0))


class ExplorationPanel(QWidget):
    def __init__(self, app: Application) -> None:
        super().__init__()
        self._app = app
        explorer = app.explorer
        self.title = label(role="heading", wrap=True)
        close = icon_button("close", "Close (Esc)", lambda: app.view.change(exploration=None))
        self.keep = button("Keep", explorer.keep, "link")
        self.keep.setToolTip(
            "Make this the scenario's sweep, to save it or export it from that tab"
        )
        self.measure, self.learner = combo(), combo()
        self.measure.setAccessibleName("Outcome")
        self.learner.setAccessibleName("Whose outcome")
        for name in OUTCOMES:
            self.measure.addItem("", name)
        self.measure.activated.connect(lambda: explorer.show(measure=self.measure.currentData()))
        self.learner.activated.connect(lambda at: explorer.show(learner=at - 1 if at else None))
        self.second, self.menu = button("", role="link"), QMenu(self)
        self.second.setMenu(self.menu)
        self.menu.aboutToShow.connect(lambda: fill_parameters(self.menu, app, as_second=True))
        self.view = ExplorationView()
        self.view.picked.connect(lambda hit: explorer.put_on_stage(hit.setting))
        self.status = sized(label(role="small", wrap=True), height=32)
        self.status.setAlignment(Qt.AlignmentFlag.AlignTop)
        heading = row(self.title, self.keep, close)
        choices = row(self.measure, self.learner, self.second)
        heading.setStretch(0, 1)
        for index in (0, 1):
            choices.setStretch(index, 1)
        box = column(heading, choices, self.view, self.status, on=self, gap=4)
        box.setContentsMargins(4, 0, 14, 2)
        box.setStretch(2, 1)
        explorer.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        explorer, document = self._app.explorer, self._app.editor.document
        exploration, live = self._app.view.state.exploration, explorer.live_exploration
        if exploration is None or live is None:
            return
        names = [f"“{axis_name(document, path)}”" for path in exploration.paths]
        self.title.setText(f"What {'do' if names[1:] else 'does'} {' and '.join(names)} do?")
        self.second.setText("Change the second" if names[1:] else "+ Second parameter")
        self.keep.setVisible(exploration.axes != tuple(document.scenario.sweep.axes.items()))
        captions, summary = document.scenario.captions, explorer.summary
        refill(self.learner, ["Who wins", *map(isolated, captions)])
        learner = exploration.learner if exploration.learner in range(len(captions)) else None
        self.learner.setCurrentIndex(0 if learner is None else learner + 1)
        self.learner.setVisible(len(names) == 2 and len(captions) > 1)
        for index, measure in enumerate(under(document.scenario.metric, m) for m in OUTCOMES):
            self.measure.setItemText(index, measure.final_title)
            if summary and summary.measure == measure.name:
                self.measure.setCurrentIndex(index)
        self.view.waiting = capitalised(live.problem or "Running the first seeds…")
        self.view.positions = explorer.positions
        self.view.display(summary, learner)
        self._tell()

    def _tell(self) -> None:
        live, words = self._app.explorer.live_exploration, ""
        if results := live and live.latest:
            is_map = len(results.plan.axes) == 2
            words = "Click the chart to put that value on stage."
            if is_map:
                words = "Click a cell to put it on stage. The frame marks what is there now."
            if None in self.view.positions:
                words = "What is on stage lies outside this picture. Click to bring it in."
            if results.finished < results.plan.units:
                words += f" Filling in: {results.finished / results.plan.units:.0%}."
            if results.failures:
                words = results.describe_failures()
        self.status.setText(words)
