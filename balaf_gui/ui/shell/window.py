"""The main window: it makes the panels, and shows those that the view calls for."""

import os
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from PySide6.QtCore import QEvent, QSettings, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QComboBox,
    QDialog,
    QMainWindow,
    QSlider,
    QSplitter,
    QStackedWidget,
    QWidget,
)

from balaf_gui.app.application import Application
from balaf_gui.app.view import Page
from balaf_gui.core.files import answers_folder, write_csv
from balaf_gui.recordings.file import SUFFIX
from balaf_gui.recordings.recorder import Recorder
from balaf_gui.scenario.document import Document
from balaf_gui.ui.charts.chart_data import ChartData
from balaf_gui.ui.charts.figure_view import FigureView
from balaf_gui.ui.labelling.tray import Tray
from balaf_gui.ui.shell.authoring import Authoring
from balaf_gui.ui.shell.centre import Centre
from balaf_gui.ui.shell.dialogs import Dialogs
from balaf_gui.ui.shell.exports import Exports
from balaf_gui.ui.shell.files import Files
from balaf_gui.ui.shell.help import Help
from balaf_gui.ui.shell.help_sheets import CommandSheet, ManualSheet
from balaf_gui.ui.shell.homework import Homework
from balaf_gui.ui.shell.menus import MenuBar
from balaf_gui.ui.shell.parts import WindowParts
from balaf_gui.ui.shell.presenter import Presenter
from balaf_gui.ui.shell.setup import Setup
from balaf_gui.ui.shell.slides import Slides
from balaf_gui.ui.stage.tools.bar import ToolBar
from balaf_gui.ui.stage.tools.map_tools import MapTools
from balaf_gui.ui.stage.tools.overlay import ToolOverlay
from balaf_gui.ui.stage.transport import Transport
from balaf_gui.ui.stage.why.inspector import Inspector
from balaf_gui.ui.teaching.lesson.notes import Notes
from balaf_gui.ui.teaching.lesson.panel import LessonPanel
from balaf_gui.ui.teaching.presenting.blank import BlankScreen
from balaf_gui.ui.teaching.room.lobby import Lobby
from balaf_gui.ui.widgets import focus, theme
from balaf_gui.ui.widgets.controls import column, follow_zoom
from balaf_gui.ui.widgets.forms.fields import FormContext
from balaf_gui.ui.widgets.loop import QtLoop, later

Key = Qt.Key
_PANES = (256, 256, 700, 250)


class Window(QMainWindow):
    def __init__(
        self, document: Document, settings: QSettings, recorder: Recorder | None = None
    ) -> None:
        theme.apply(theme.THEMES.get(str(settings.value("theme")), theme.LIGHT))
        super().__init__()
        self._settings = settings
        self.app = app = Application(document, recorder or Recorder(), QtLoop(self))
        self.editor, self.player, self.view = app.editor, app.player, app.view
        app.view.change(dark=theme.current() is theme.DARK)
        self._remember("animates", "animate", True, is_off=os.getenv("BALAF_ANIMATE") == "0")
        self._remember("spread", "spread", True, is_off=os.getenv("BALAF_SPREAD") == "0")
        self._remember("why", "why", False)
        self.files = Files(app.editor, app.homework, settings, self)
        self.centre = Centre(app)
        self.slides = Slides(app, self.files, self.centre)
        self.overlay = ToolOverlay(MapTools(app, self.centre.stage))
        context = FormContext(app.editor, app.player, self.give_keys_back)
        self.setup = Setup(app, context, self.files.reimport)
        self.lesson_panel = LessonPanel(app, context)
        self.inspector = Inspector(app.slow)
        self.transport = Transport(app, ToolBar(app))
        self.side = QStackedWidget()
        self._panes = QSplitter(handleWidth=1, childrenCollapsible=False)
        self._pages = QStackedWidget()
        self._lay_out()
        self.commands = MenuBar(app, self).actions
        self._presenter = Presenter(app, self, self._panes, self.restyle)
        parts = WindowParts(app, self, settings, self.files, self.centre, self.lesson_panel)
        self.exports, self.dialogs = Exports(parts), Dialogs(parts)
        self.help, self.blank = Help(parts, self._pages), BlankScreen(app.view, self)
        self.authoring, self.homework = Authoring(parts), Homework(parts)
        self._connect()
        self.setAcceptDrops(True)
        self._describe()
        self._show_panels()
        self.give_keys_back()
        theme.style_widgets(self)
        later(self, self.dialogs.offer_to_continue)

    @cached_property
    def tray(self) -> Tray:
        tray = Tray(self.app)
        self.side.addWidget(tray)
        return tray

    @cached_property
    def notes(self) -> Notes:
        return Notes(self.app, self, self.centre.news.say)

    @cached_property
    def lobby(self) -> Lobby:
        return Lobby(self.app, self, self.files.choose)

    def give_keys_back(self) -> None:
        (self.help.page or self.centre).setFocus()

    def back_out(self) -> None:
        """Take one step back towards the plain window."""
        centre, state, shown = self.centre, self.view.state, self.app.labelling.shown
        if state.tool:
            self.view.change(tool=None)
        elif centre.alert.isVisible() or centre.news.isVisible():
            centre.alert.hide()
            centre.news.hide()
        elif shown and shown.event != "query":
            self.app.labelling.resume()
        elif state.viewport.zoom > 1 or state.charts:
            self.app.show_whole_maps()
        elif state.enlarged and not state.lesson:
            self.view.change(enlarged=None)
        elif self.focusWidget() not in (None, centre, centre.stage):
            self.give_keys_back()
        elif state.page is Page.SWEEP and (state.scene is None or state.scene.page == "stage"):
            self.view.change(page=Page.STAGE)
        elif self.help.offer:
            self.help.dismiss_offer()
        else:
            self.view.change(presenting=False)

    def save_chart(self, data: ChartData) -> None:
        with self.files.reporting():
            if path := self.files.choose("Save the chart's numbers", "-chart.csv"):
                write_csv(path, *data.table())
                self.centre.saved(f"Saved as {path}.")

    def restyle(self) -> None:
        """Redraw everything after a change of the theme or the zoom."""
        theme.style_widgets(self)
        follow_zoom(self)
        self._panes.setSizes([theme.zoomed(size) for size in _PANES])
        for view in self.findChildren(FigureView):
            view.refresh()
        self.player.drawn.emit()

    def event(self, event: QEvent) -> bool:
        """A control that was reached with Tab keeps the keys that work it."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            focused, key = self.focusWidget(), event.key()
            presses = key == Key.Key_Space and isinstance(
                focused, QAbstractButton | QComboBox | QAbstractItemView
            )
            slides = key in (Key.Key_Left, Key.Key_Right, Key.Key_Home, Key.Key_End)
            if presses or (slides and isinstance(focused, QSlider)):
                event.accept()
                return True
        return super().event(event)

    def focusNextPrevChild(self, next: bool) -> bool:
        """From the stage, a scene's own inputs come first."""
        start, panel = self.focusWidget(), self.lesson_panel
        has_inputs = next and start is self.centre and panel.isVisible() and panel.fields
        focus.tab(self, panel if has_inputs else start, forward=next)
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        focused, is_enter = self.focusWidget(), event.key() in (Key.Key_Return, Key.Key_Enter)
        is_on_stage = focused in (self.centre, self.centre.stage) and not self.view.state.tool
        if is_enter and isinstance(focused, QAbstractButton):
            focused.click()
        elif is_enter and is_on_stage and self.help.offer:
            self.help.begin_tour()
        else:
            super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        path = next(Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile())
        event.acceptProposedAction()
        # A question must not hold the drag.
        later(self, lambda: self.files.open(path))

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.files.may_discard() and self.files.may_end(self.app.room))
        if event.isAccepted():
            for dialog in self.findChildren(QDialog):
                dialog.close()
            self.app.close()
            self._presenter.close()

    def _remember(self, name: str, key: str, default: bool, *, is_off: bool = False) -> None:
        """Take a switch of the view from the settings, and keep it there."""
        view, settings = self.view, self._settings
        view.change(**{name: settings.value(key, default, bool) and not is_off})
        view.watch(lambda: settings.setValue(key, getattr(view.state, name)), name)

    def _lay_out(self) -> None:
        self.side.addWidget(self.inspector)
        for pane in (self.lesson_panel, self.setup, self.centre, self.side):
            self._panes.addWidget(pane)
        self._panes.setStretchFactor(2, 1)
        self._panes.setSizes(_PANES)
        whole = QWidget()
        column(self._panes, self.transport, on=whole, gap=0).setStretch(0, 1)
        self._pages.addWidget(whole)
        self.setCentralWidget(self._pages)
        self.setMinimumSize(800, 520)  # Not the layout's, which presenter mode would enlarge.

    def _connect(self) -> None:
        app, view, centre, files = self.app, self.view, self.centre, self.files
        for failed in (files.failed, app.player.failed):
            failed.connect(centre.alert.display)
        files.saved.connect(centre.alert.hide)
        files.imported.connect(app.begin_with_own_data)
        files.lesson_chosen.connect(app.lessons.begin)
        app.dialog_wanted.connect(lambda id: self._dialog_of(id)())
        app.editor.changed.connect(self._describe)
        app.editor.recorded.connect(self._describe)
        app.editor.opened.connect(self.give_keys_back)
        app.player.drawn.connect(self._inspect)
        centre.stage.pointed.connect(self._inspect)
        app.slow.changed.connect(self._mark)
        app.labelling.changed.connect(self._mark)
        app.lessons.turned.connect(self.give_keys_back)
        view.watch(self._show_panels, "page", "lesson", "presenting", "set_up", "side_panel")
        view.watch(self._show_panels, "maps", "scene", "layers", "tool", "slow")
        app.editor.changed.connect(self._show_panels)
        app.room.turned.connect(self._show_panels)
        view.watch(self._turn, "page", "presenting")
        view.watch(self._inspect, "explains")
        view.watch(self._apply_theme, "dark")
        view.watch(lambda: self.notes.show_if_private(), "notes")

    def _dialog_of(self, command: str) -> Callable[[], object]:
        files, exports, slides, dialogs = self.files, self.exports, self.slides, self.dialogs
        table: dict[str, Callable[[], object]] = {
            "file.new": files.new,
            "file.open": files.browse,
            "file.folder": files.browse_folder,
            "file.answers": lambda: files.browse(answers_folder()),
            "file.save": exports.save,
            "file.save-as": files.save_as,
            "file.save-recording": exports.recording,
            "file.quit": self.close,
            "export.picture": slides.save_picture,
            "export.clipboard": slides.copy_picture,
            "export.animation": slides.save_animation,
            "export.labels": exports.labels,
            "export.predictions": exports.predictions,
            "export.abstention": exports.abstention_model,
            "edit.tray": lambda: self.tray.take_keys(),
            "edit.rename-class": dialogs.rename_class,
            "edit.afresh": dialogs.start_afresh,
            "tool.what-if": dialogs.what_if,
            "room.open": lambda: self.lobby.open_room(),
            "view.back-out": self.back_out,
            "file.home": self.help.go_home,
            "lesson.choose": lambda: self.help.go_home(to_lessons=True),
            "lesson.overview": dialogs.show_overview,
            "lesson.handout": dialogs.make_a_handout,
            "lesson.edit": self.authoring.edit,
            "lesson.add-scene": self.authoring.add_scene,
            "homework.hand-in": self.homework.hand_in,
            "room.class": self.homework.browse,
            "help.tour": self.help.begin_tour,
            "help.commands": lambda: CommandSheet(self).open(),
            "help.manual": lambda: ManualSheet(self).open(),
            "help.glossary": lambda: ManualSheet(self, "glossary").open(),
        }
        return table[command]

    def _show_panels(self) -> None:
        state = self.view.state
        self.lesson_panel.setVisible(state.scene is not None and not state.scene.is_slide)
        self.setup.setVisible(state.set_up)
        self._show_side()
        has_run = state.page is Page.STAGE and self.app.shows_maps
        self.transport.setVisible(has_run and not self.transport.is_empty)
        self._presenter.fit()

    def _show_side(self) -> None:
        state = self.view.state
        is_shown = state.page is Page.STAGE and state.side_panel and self.app.fills_side_panel
        if is_shown == self.side.isHidden():
            self.side.setVisible(is_shown)
            self._presenter.fit()

    def _apply_theme(self) -> None:
        theme.apply(theme.DARK if self.view.state.dark else theme.LIGHT)
        self._settings.setValue("theme", theme.current().name)
        self.restyle()

    def _turn(self) -> None:
        self._inspect()
        if self.view.state.page is Page.STAGE or self.view.state.presenting:
            self.give_keys_back()

    def _describe(self) -> None:
        path, recording_file = self.editor.document.path, self.editor.recording_file
        if recording_file and recording_file.journal:
            path = recording_file.journal.path
        name = path.name if path and (recording_file or path.suffix != SUFFIX) else ""
        name = name or self.editor.document.scenario.title
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – BALAF")
        self.setWindowModified(self.editor.is_modified)

    def _mark(self) -> None:
        """A spot check's item stays unmarked, since its place would tell what is predicted."""
        shown, snapshot, position = self.app.labelling.shown, self.player.snapshot, None
        if shown and snapshot and shown.event not in ("query", "check"):
            position = snapshot.canvas.position(shown.item)
        self.centre.stage.mark(position or self.app.slow.asked)

    def _inspect(self, pointed: int | None = None) -> None:
        side: QWidget = self.inspector
        if self.editor.is_labelling and pointed is None and not self.app.room.is_dealing:
            side = self.tray
        elif self.app.fills_side_panel:
            self.inspector.has_formula = self.view.state.explains
            self.inspector.display(self.player.snapshot, self.player.focus, pointed)
        self.side.setCurrentWidget(side)
        self._show_side()
