"""The middle of the window: the scenario's title, any messages, and one of the pages."""

from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QCheckBox, QFrame, QStackedWidget, QWidget

from balaf_gui.app.application import Application
from balaf_gui.app.view import Page
from balaf_gui.explain.debrief import debrief
from balaf_gui.ui.exploring.policies.page import PolicyPage
from balaf_gui.ui.labelling.debrief import DebriefView
from balaf_gui.ui.labelling.outlook import OutlookPage
from balaf_gui.ui.labelling.panel import LabellingPanel
from balaf_gui.ui.stage.chooser import PlotChooser
from balaf_gui.ui.stage.stage import Stage
from balaf_gui.ui.teaching.lesson.slide import SlidePage
from balaf_gui.ui.teaching.room.bar import RoomBar
from balaf_gui.ui.widgets import theme
from balaf_gui.ui.widgets.controls import button, column, label, row, say, tick_box, toggle
from balaf_gui.ui.widgets.keys import native_words
from balaf_gui.ui.widgets.messages import Alert, Banner, Busy, Notices, Problem
from balaf_gui.ui.widgets.terms import TermLabel

if TYPE_CHECKING:
    from balaf_gui.ui.exploring.sweep.page import SweepPage

_ONE_LINE = 880
"""In less width than this, the title stands above the ticks and the tabs."""


class Centre(QFrame):
    """A page is made when it is first shown, since most starts need none."""

    def __init__(self, app: Application) -> None:
        super().__init__()
        self.setObjectName("centre")
        self._app = app
        editor, player, view = app.editor, app.player, app.view
        self._save_recording = partial(app.dialog_wanted.emit, "file.save-recording")
        self._export_labels = partial(app.dialog_wanted.emit, "export.labels")
        go_home = partial(app.dialog_wanted.emit, "file.home")
        self.home = button("‹ Home", go_home)
        self.home.setToolTip(native_words("Scenarios, lessons and your own files (Ctrl+G)"))
        self.title = label(role="title", wrap=True)
        self.description = TermLabel("quiet")
        self.truth = self._tick(
            "truth", "Show the truth", "The true classes and the oracle's blind regions (T)"
        )
        self.why = self._tick(
            "why", "Why this query?", "The map of what it wants to ask, and its formula (Shift+W)"
        )
        self.maps = self._tick("maps", "Maps", "What it has learned from you so far (M)")
        self.set_up = self._tick(
            "set_up", "Set-up", "The dataset, the learners and the budget (Ctrl+1)"
        )
        self.alert, self.warning = Alert(), Banner("alert")
        self.news, self.notices = Banner(), Notices()
        self.stage, self.problem = Stage(view), Problem(editor, player, go_home)
        self.stage.chosen.connect(player.set_focus)
        self.stage.picked.connect(app.labelling.pick)
        self._front = QWidget()
        self._beside = row(self.stage, on=self._front, gap=0)
        self._beside.setStretch(0, 5)
        self._stack = QStackedWidget()
        for page in (self._front, self.problem):
            self._stack.addWidget(page)
        self.tabs = {page: toggle(page.value, partial(self._turn, page)) for page in Page}
        self._debriefed: object = None
        self.busy = Busy(player, self)
        tabs = row(*self.tabs.values(), gap=0)
        self.plots = PlotChooser(app)
        ticks = self.set_up, self.maps, self.why, self.truth
        self._named = QWidget()
        row(self.home, self.title, on=self._named, gap=14).setStretch(1, 1)
        heading = row(self._named, None, self.plots, *ticks, tabs, gap=9)
        heading.setStretch(0, 1000)
        self.room_bar = RoomBar(app)
        messages = (self.room_bar, self.alert, self.warning, self.news, self.notices)
        top = column(heading, self.description, *messages, gap=3)
        top.setContentsMargins(14, 8, 14, 0)
        self._heading, self._top = heading, top
        column(top, self._stack, on=self).setStretch(1, 1)
        app.room.told.connect(self.news.say)
        app.room.turned.connect(self._name)
        editor.recorded.connect(self._name)
        app.room.turned.connect(self.draw)
        editor.changed.connect(self._name)
        app.labelling.opened.connect(self._show_tabs)
        editor.opened.connect(self.alert.hide)
        editor.opened.connect(self.news.hide)
        app.labelling.changed.connect(self.draw)
        player.moved.connect(lambda: self.stage.set_horizon(player.horizon))
        view.watch(self._name, "page", "presenting", "lesson", "scene_index", "maps", "tool")
        view.watch(self.draw, "page", "presenting", "lesson", "scene_index", "maps", "tool")
        view.watch(lambda: self.news.hide() if view.state.page is Page.SWEEP else None, "page")
        self._name()
        self.draw()

    @property
    def front(self) -> QWidget:
        return self._stack.currentWidget() or self

    @cached_property
    def labelling_panel(self) -> LabellingPanel:
        labelling_panel = LabellingPanel(self._app, partial(self._turn, Page.DEBRIEF))
        self._beside.insertWidget(0, labelling_panel, 3)
        labelling_panel.refresh()
        return labelling_panel

    @cached_property
    def sweep(self) -> "SweepPage":
        from balaf_gui.ui.exploring.sweep.page import SweepPage  # It is slow to import.

        self._stack.addWidget(page := SweepPage(self._app, self.alert, self.news))
        return page

    @cached_property
    def debrief(self) -> DebriefView:
        view, page = DebriefView(), QWidget()
        buttons = row(
            button("Save the recording…", self._save_recording, "primary"),
            button("Export labels and predictions…", self._export_labels),
            None,
        )
        box = column(view, buttons, on=page)
        box.setContentsMargins(14, 6, 14, 10)
        box.setStretch(0, 1)
        self._stack.addWidget(page)
        return view

    @cached_property
    def outlook(self) -> OutlookPage:
        page = OutlookPage(self._app, self._export_labels)
        self._stack.addWidget(page)
        return page

    @cached_property
    def trees(self) -> PolicyPage:
        page = PolicyPage(self._app.editor, self._app.policies)
        self._stack.addWidget(page)
        return page

    @cached_property
    def slide(self) -> SlidePage:
        self._stack.addWidget(page := SlidePage(self._app))
        return page

    def resizeEvent(self, event: QResizeEvent) -> None:
        is_narrow = self.width() < theme.zoomed(_ONE_LINE)
        old, new = (self._heading, self._top) if is_narrow else (self._top, self._heading)
        if old.indexOf(self._named) >= 0:
            old.removeWidget(self._named)
            new.insertWidget(0, self._named, 0 if is_narrow else 1000)

    def saved(self, words: str) -> None:
        """A good save makes an earlier failure old news."""
        self.alert.hide()
        self.news.say(words)

    def draw(self) -> None:
        player, state = self._app.player, self._app.view.state
        snapshot, on_stage = player.snapshot, state.page is Page.STAGE
        has_truth = "truth" in state.controls and (player.data is None or player.data.has_labels)
        has_maps = self._app.shows_maps
        self.truth.setVisible(on_stage and has_truth and (has_maps or state.truth))
        has_notices = on_stage and not state.lesson
        self.notices.display(snapshot.notices if snapshot and has_notices else ())
        kept = self._app.editor.recording_file
        self.warning.say(kept.warning if kept else "", "Save as…", self._save_recording)
        labelling = snapshot.labelling if snapshot and not self._app.room.is_dealing else None
        self.stage.setVisible(has_maps)
        self.stage.display(snapshot if has_maps else None, player.horizon)
        if labelling or "labelling_panel" in vars(self):
            self.labelling_panel.setVisible(labelling is not None)
            self.labelling_panel.setMaximumWidth(theme.zoomed(440 if has_maps else 860))
        front: QWidget | None = self.sweep if state.page is Page.SWEEP else self._front
        if state.page is Page.TREES:
            front = self.trees
            self.trees.show_details(is_wanted="figures" in state.layers)
            say(self.trees.caption, state.scene.caption if state.scene else "")
        if state.page is Page.SLIDE:
            front = self.slide
        if state.page is Page.OUTLOOK:
            front = self.outlook
        if state.page is Page.DEBRIEF:
            front = self.debrief.parentWidget()
            if labelling and self._debriefed != (labelling, state.focus):
                self._debriefed = labelling, state.focus
                self.debrief.display(None)
                player.send(
                    lambda s, progress: debrief(s, state.focus, progress), self.debrief.display
                )
        else:
            self._debriefed = None
        if player.problem:
            self.problem.display(player.problem)
        self._stack.setCurrentWidget(self.problem if player.problem else front or self._front)

    def _tick(self, name: str, text: str, tip: str) -> QCheckBox:
        box, view = tick_box(text, native_words(tip)), self._app.view
        box.setChecked(getattr(view.state, name))
        box.toggled.connect(lambda on: view.change(**{name: on}))
        view.watch(lambda: box.setChecked(getattr(view.state, name)), name)
        return box

    def _turn(self, page: Page) -> None:
        self._app.view.change(page=page)
        self.tabs[page].setChecked(True)  # A click on the open tab has unchecked it.

    def _show_tabs(self) -> None:
        state, pages = self._app.view.state, self._app.pages
        for page, tab in self.tabs.items():
            tab.setVisible(page in pages and state.is_plain)
            tab.setChecked(page is state.page)

    def _name(self) -> None:
        """A class need not see the description, the tabs and the ticks."""
        app, state = self._app, self._app.view.state
        scenario = app.editor.document.scenario
        self.title.setText(scenario.title)
        self.description.set_plain(scenario.description)
        self._named.setVisible(not state.lesson)
        self.home.setVisible(state.is_plain)
        self.description.setVisible(
            bool(scenario.description) and state.is_plain and state.page is not Page.DEBRIEF
        )
        self._show_tabs()
        self.plots.setVisible(state.page is Page.STAGE and state.is_plain and app.shows_maps)
        self.why.setVisible(
            state.page is Page.STAGE and state.is_plain and not app.editor.is_labelling
        )
        for box in (self.maps, self.set_up):
            box.setVisible(state.page is Page.STAGE and app.editor.is_labelling and state.is_plain)
        if app.room.room:
            self.maps.hide()
