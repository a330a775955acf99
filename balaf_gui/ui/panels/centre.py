"""The middle of the window: the scenario's title, any messages, and one of the pages."""

from collections.abc import Callable
from enum import Enum
from functools import cached_property, partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QStackedWidget, QWidget

from balaf_gui.datasets.tiny import Tiny
from balaf_gui.explain.debrief import debrief
from balaf_gui.ui import theme
from balaf_gui.ui.editor import Editor
from balaf_gui.ui.exports import Exports
from balaf_gui.ui.labelling.answering import Answering
from balaf_gui.ui.labelling.debrief import DebriefView
from balaf_gui.ui.labelling.panel import LabellingPanel
from balaf_gui.ui.panels.messages import Alert, Banner, Busy, Notices, Problem
from balaf_gui.ui.player import Player
from balaf_gui.ui.plots.stage import Stage
from balaf_gui.ui.sweep.page import SweepPage
from balaf_gui.ui.widgets import button, column, label, row, tick_box


class Page(Enum):
    """A scene names its page as these are named, in lower case."""

    STAGE = "Stage"
    SWEEP = "Sweep"
    DEBRIEF = "Debrief"
    TREES = "Policy trees"


class Centre(QFrame):
    turned = Signal()

    def __init__(
        self,
        editor: Editor,
        player: Player,
        answering: Answering,
        exports: Exports,
        open_gallery: Callable[[], None],
    ) -> None:
        super().__init__()
        self.setObjectName("centre")
        self._editor, self._player = editor, player
        self._answering, self._exports = answering, exports
        self.title = label(role="title", wrap=True)
        self.description = label(role="quiet", wrap=True)
        self.truth = tick_box(
            "Show the truth", "The true classes and the oracle's blind regions (T)"
        )
        self.truth.toggled.connect(player.show_truth)
        self.maps = tick_box("Maps", "Hide them to answer without seeing what it believes (M)")
        self.maps.setChecked(True)
        self.set_up = tick_box("Set-up", "The dataset, the learners and the budget (Ctrl+1)")
        self.set_up.setChecked(True)
        self.maps.toggled.connect(self.draw)
        self.alert, self.warning = Alert(), Banner("alert")
        self.news, self.notices = Banner(), Notices()
        self.stage, self.problem = Stage(), Problem(editor, player, open_gallery)
        self.stage.chosen.connect(player.set_focus)
        self._front = QWidget()
        self._beside = row(self.stage, on=self._front, gap=0)
        self._beside.setStretch(0, 5)
        self.sweep = SweepPage(editor)
        self.sweep.trial_opened.connect(self._show_trial)
        self._stack = QStackedWidget()
        for page in (self._front, self.problem, self.sweep):
            self._stack.addWidget(page)
        self.tabs = {page: button(page.value, partial(self.turn, page), "tab") for page in Page}
        for tab in self.tabs.values():
            tab.setCheckable(True)
        self.page = Page.STAGE
        self._debriefed: object = None
        self.busy = Busy(player, self)
        self._has_heading = self._has_truth = self._has_extras = True
        tabs = row(*self.tabs.values(), gap=0)
        heading = row(self.title, None, self.set_up, self.maps, self.truth, tabs, gap=14)
        heading.setStretch(0, 1000)
        messages = (self.alert, self.warning, self.news, self.notices)
        top = column(heading, self.description, *messages, gap=3)
        top.setContentsMargins(14, 8, 14, 0)
        column(top, self._stack, on=self).setStretch(1, 1)
        editor.changed.connect(self._name)
        editor.opened.connect(self.alert.hide)
        editor.opened.connect(self.news.hide)
        exports.saved.connect(self.news.say)
        answering.changed.connect(self.draw)
        player.moved.connect(self._stretch)
        self._was_human = False
        self._name()
        self.turn(Page.STAGE)

    @property
    def is_human(self) -> bool:
        return self._editor.document.scenario.oracle.is_human

    @property
    def pages(self) -> list[Page]:
        trees = [Page.TREES] if isinstance(self._editor.document.scenario.dataset, Tiny) else []
        return [Page.STAGE, *trees, Page.DEBRIEF if self.is_human else Page.SWEEP]

    @property
    def front(self) -> QWidget:
        return self._stack.currentWidget() or self

    @cached_property
    def labelling_panel(self) -> LabellingPanel:
        """Made when a person first takes the seat, like the debrief: most starts need neither."""
        labelling_panel = LabellingPanel(
            self._editor, self._player, self._answering, partial(self.turn, Page.DEBRIEF)
        )
        self._beside.insertWidget(0, labelling_panel, 3)
        labelling_panel.refresh()
        return labelling_panel

    @cached_property
    def debrief(self) -> DebriefView:
        view, page, exports = DebriefView(), QWidget(), self._exports
        buttons = row(
            button("Save the recording…", exports.recording, "primary"),
            button("Export your abstention model…", exports.abstention_model),
            button("Export labels and predictions…", exports.labels),
            None,
        )
        box = column(label("What the learner thinks of you", "heading"), view, buttons, on=page)
        box.setContentsMargins(14, 2, 14, 10)
        box.setStretch(1, 1)
        self._stack.addWidget(page)
        return view

    @cached_property
    def trees(self) -> QWidget:
        from balaf_gui.ui.policies.page import PolicyPage

        page = PolicyPage(self._editor)
        self._stack.addWidget(page)
        return page

    def show_parts(self, *, heading: bool, truth: bool, extras: bool) -> None:
        """The extras are what a class need not see: the description, the tabs and the ticks."""
        if (heading, truth, extras) != (self._has_heading, self._has_truth, self._has_extras):
            self._has_heading, self._has_truth, self._has_extras = heading, truth, extras
            self.sweep.controls.setVisible(heading)
            self._name()
            self.draw()

    def turn(self, page: Page) -> None:
        if page is Page.SWEEP:
            self.news.hide()  # It speaks of the stage.
        self.page = page
        self._player.pause()
        self.draw()
        self.turned.emit()

    def turn_over(self) -> None:
        pages = self.pages
        self.turn(pages[(pages.index(self.page) + 1) % len(pages)])

    def draw(self) -> None:
        player, on_stage, snapshot = self._player, self.page is Page.STAGE, self._player.snapshot
        for page, tab in self.tabs.items():
            tab.setChecked(page is self.page)
        has_truth = self._has_truth and (player.data is None or player.data.has_labels)
        self.truth.setVisible(on_stage and has_truth)
        for box in (self.maps, self.set_up):
            box.setVisible(on_stage and self.is_human and self._has_extras)
        has_notices = on_stage and self._has_heading
        self.notices.display(snapshot.notices if snapshot and has_notices else ())
        recording_file = self._editor.recording_file
        self.warning.say(
            recording_file.warning if recording_file else "", "Save as…", self._exports.recording
        )
        labelling = snapshot.labelling if snapshot else None
        has_maps = self.maps.isChecked() or not labelling
        self.stage.setVisible(has_maps)
        self.stage.display(snapshot if has_maps else None, player.horizon, player.focus)
        if labelling or "labelling_panel" in vars(self):
            self.labelling_panel.setVisible(labelling is not None)
            self.labelling_panel.setMaximumWidth(theme.zoomed(480 if has_maps else 720))
        front: QWidget | None = self.sweep if self.page is Page.SWEEP else self._front
        if self.page is Page.TREES:
            front = self.trees
        if self.page is Page.DEBRIEF:
            front = self.debrief.parentWidget()
            if labelling and self._debriefed != (labelling, player.focus):
                self._debriefed, learner = (labelling, player.focus), player.focus
                self.debrief.display(None)
                player.send(lambda s, progress: debrief(s, learner, progress), self.debrief.display)
        else:
            self._debriefed = None
        if player.problem:
            self.problem.display(player.problem)
        self._stack.setCurrentWidget(self.problem if player.problem else front or self._front)

    def _show_trial(self, trial: int, learner: int) -> None:
        self.turn(Page.STAGE)
        self.news.say(f"This is trial {trial} of the sweep. Press End for its result.")
        self._player.set_focus(learner)
        self._player.seek(0)

    def _stretch(self) -> None:
        self.stage.set_horizon(self._player.horizon)

    def _name(self) -> None:
        scenario = self._editor.document.scenario
        self.title.setText(scenario.title)
        self.description.setText(scenario.description)
        self.title.setVisible(self._has_heading)
        self.description.setVisible(bool(scenario.description) and self._has_extras)
        for page, tab in self.tabs.items():
            tab.setVisible(page in self.pages and self._has_extras)
        if self.page not in self.pages:
            self.turn(Page.STAGE)
        if self.is_human != self._was_human:
            self._was_human = self.is_human
            if self.is_human:
                self.truth.setChecked(False)
            self.turn(Page.STAGE)
