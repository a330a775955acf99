"""The panel beside the stage that shows what one or two parameters do."""

from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QMenu, QWidget

from balaf_gui.app.application import Application
from balaf_gui.core.measures import under
from balaf_gui.core.words import isolated
from balaf_gui.sweeps.exploration import explorable, settled
from balaf_gui.sweeps.labels import axis_name, setting_name
from balaf_gui.sweeps.summary import Summary
from balaf_gui.ui.exploring.sweep.figure import Hit, SweepFigure
from balaf_gui.ui.exploring.sweep.heat_map import HeatFigure, figure_of
from balaf_gui.ui.widgets import painting, theme
from balaf_gui.ui.widgets.controls import (
    button,
    capitalised,
    column,
    combo,
    icon_button,
    label,
    menu_text,
    row,
    sized,
    zoomed_painter,
)

Key = Qt.Key
_STEPS = {Key.Key_Left: (-1, 0), Key.Key_Right: (1, 0), Key.Key_Down: (0, -1), Key.Key_Up: (0, 1)}
_AXIS_HEIGHT = 42
OUTCOMES = ("auac", "accuracy", "abstentions", "queries")


def fill_parameters(menu: QMenu, app: Application, *, as_second: bool = False) -> None:
    menu.clear()
    shown = app.view.state.exploration
    for title, place, parameter in explorable(app.editor.document.scenario):
        if not (as_second and shown and ".".join(map(str, place)) == shown.paths[0]):
            explore = partial(app.explorer.explore, place, parameter, as_second=as_second)
            menu.addAction(menu_text(title), explore)


class ExplorationView(QWidget):
    """A click, or an arrow key, puts a setting on stage."""

    chosen = Signal(int)
    pointed = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Exploration")
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.figure: SweepFigure | HeatFigure | None = None
        self.positions: list[float | None] = []
        self.waiting = ""
        self.hits: list[Hit] = []

    def display(self, summary: Summary | None, learner: int | None) -> None:
        known = summary and settled(summary)
        self.figure = (
            figure_of(known, learner) if known and np.isfinite(known.centre).any() else None
        )
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with zoomed_painter(self) as (painter, area):
            if self.hasFocus():
                painter.setPen(theme.current().accent)
                painter.drawRoundedRect(area.adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)
            if self.figure is None:
                painting.write_wrapped(painter, area, self.waiting, theme.font(13))
                return
            self.hits = self.figure.paint(painter, area)
            known = [position for position in self.positions if position is not None]
            if isinstance(self.figure, HeatFigure) and len(known) == 2:
                self.figure.frame(painter, known, theme.current().ink)
            elif isinstance(self.figure, SweepFigure) and known and self.hits:
                self._mark(painter, area, known[0])

    def _mark(self, painter: QPainter, area: QRectF, position: float) -> None:
        settings, xs = zip(*sorted({hit.setting: hit.x for hit in self.hits}.items()), strict=True)
        if not settings[0] <= position <= settings[-1]:
            return
        x, bottom = float(np.interp(position, settings, xs)), area.bottom() - _AXIS_HEIGHT
        colour, font = theme.current().link, theme.font(11, bold=True)
        painter.setPen(painting.pen(colour, 1.5))
        painter.drawLine(QPointF(x, min(hit.y for hit in self.hits) - 8), QPointF(x, bottom))
        width = painting.width_of("on stage", font)
        left = x + 4 if x + 4 + width < area.right() else x - 4 - width
        painting.write(painter, QRectF(left, bottom - 16, width, 14), "on stage", font, colour)

    def event(self, event: QEvent) -> bool:
        is_override = event.type() == QEvent.Type.ShortcutOverride
        if is_override and isinstance(event, QKeyEvent) and event.key() in _STEPS:
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.figure is None or event.key() not in _STEPS:
            super().keyPressEvent(event)
            return
        shape = [len(values) for values in self.figure.summary.plan.axes.values()]
        steps = zip(self.positions, _STEPS[Key(event.key())], strict=False)
        place = [round(position or 0) + step for position, step in steps]
        self.chosen.emit(int(np.ravel_multi_index(place, shape, mode="clip")))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        setting, shapes, words = self._setting_at(event), Qt.CursorShape, ""
        self.setCursor(shapes.ArrowCursor if setting is None else shapes.PointingHandCursor)
        if self.figure and setting is not None:
            words = f"{setting_name(self.figure.summary.plan, setting)}."
            if isinstance(self.figure, HeatFigure):
                words += f" {capitalised(self.figure.describe(setting))}."
        self.pointed.emit(words)

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed.emit("")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (setting := self._setting_at(event)) is not None:
            self.chosen.emit(setting)

    def _setting_at(self, event: QMouseEvent) -> int | None:
        point, figure = event.position() / theme.zoom(), self.figure
        if not self.hits or figure is None:
            return None
        if isinstance(figure, SweepFigure):
            return min(self.hits, key=lambda hit: abs(hit.x - point.x())).setting
        return figure.setting_at(point)


class ExplorationPanel(QWidget):
    def __init__(self, app: Application) -> None:
        super().__init__()
        self._app, self._pointed = app, ""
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
        self.learner.activated.connect(lambda: explorer.show(learner=self.learner.currentData()))
        self.second, self.menu = button("", role="link"), QMenu(self)
        self.second.setMenu(self.menu)
        self.menu.aboutToShow.connect(lambda: fill_parameters(self.menu, app, as_second=True))
        self.view = ExplorationView()
        self.view.chosen.connect(explorer.put_on_stage)
        self.view.pointed.connect(self._point)
        self.status = sized(label(role="small", wrap=True), height=32)
        self.status.setAlignment(Qt.AlignmentFlag.AlignTop)
        heading, choices = (
            row(self.title, self.keep, close),
            row(self.measure, self.learner, self.second),
        )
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
        choices = ["Who wins", *map(isolated, captions)]
        with QSignalBlocker(self.learner):
            if choices != [self.learner.itemText(k) for k in range(self.learner.count())]:
                self.learner.clear()
                for index, words in enumerate(choices):
                    self.learner.addItem(words, index - 1 if index else None)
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

    def _point(self, words: str) -> None:
        self._pointed = words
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
        self.status.setText(self._pointed or words)
