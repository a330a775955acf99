"""The middle of the window: the scenario's title, any messages, and the stage."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QFrame, QStackedWidget

from balaf_gui.ui.editor import Editor
from balaf_gui.ui.panels.messages import Alert, Busy, Notices, Problem
from balaf_gui.ui.player import Player
from balaf_gui.ui.plots.stage import Stage
from balaf_gui.ui.sweep.page import SweepPage
from balaf_gui.ui.widgets import button, column, label, row


class Centre(QFrame):
    turned = Signal(bool)
    """Whether the sweep page is now in front."""

    def __init__(self, editor: Editor, player: Player, open_gallery: Callable[[], None]) -> None:
        super().__init__()
        self.setObjectName("centre")
        self._editor, self._player = editor, player
        self.title = label(role="title", wrap=True)
        self.description = label(role="quiet", wrap=True)
        self.truth = QCheckBox("Show the truth")
        self.truth.setToolTip("The true boundary and the oracle's blind regions (T)")
        self.truth.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.truth.toggled.connect(player.show_truth)
        self.alert, self.notices = Alert(), Notices()
        self.stage, self.problem = Stage(), Problem(editor, player, open_gallery)
        self.stage.chosen.connect(player.set_focus)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.stage)
        self._pages.addWidget(self.problem)
        self.sweep = SweepPage(editor)
        self.sweep.trial_opened.connect(self._show_trial)
        self._pages.addWidget(self.sweep)
        self.tabs = [
            button("Stage", lambda: self.turn(False), "tab"),
            button("Sweep", lambda: self.turn(True), "tab"),
        ]
        for tab in self.tabs:
            tab.setCheckable(True)
        self.is_on_sweep = False
        self.busy = Busy(player, self)
        heading = row(self.title, self.truth, row(*self.tabs, gap=0), gap=14)
        heading.setStretch(0, 1)
        top = column(heading, self.description, self.alert, self.notices, gap=3)
        top.setContentsMargins(14, 8, 14, 0)
        column(top, self._pages, on=self).setStretch(1, 1)
        editor.changed.connect(self._name)
        editor.opened.connect(self.alert.hide)
        player.drawn.connect(self.draw)
        player.moved.connect(self._stretch)
        self._name()
        self.turn(False)

    def turn(self, to_sweep: bool) -> None:
        self.is_on_sweep = to_sweep
        self.tabs[0].setChecked(not to_sweep)
        self.tabs[1].setChecked(to_sweep)
        self.truth.setVisible(not to_sweep)
        self._player.pause()
        self.draw()
        self.turned.emit(to_sweep)

    def draw(self) -> None:
        player = self._player
        self.notices.display(
            player.snapshot.notices if player.snapshot and not self.is_on_sweep else ()
        )
        self.stage.display(player.snapshot, player.horizon, player.focus)
        if player.problem:
            self.problem.display(player.problem)
        page = self.sweep if self.is_on_sweep else self.stage
        self._pages.setCurrentWidget(self.problem if player.problem else page)

    def _show_trial(self, learner: int) -> None:
        self.turn(False)
        self._player.set_focus(learner)
        self._player.seek(0)

    def _stretch(self) -> None:
        self.stage.set_horizon(self._player.horizon)

    def _name(self) -> None:
        scenario = self._editor.document.scenario
        self.title.setText(scenario.title)
        self.description.setText(scenario.description)
        self.description.setVisible(bool(scenario.description))
