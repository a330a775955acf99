"""The main window: it makes the panels and joins them."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from PySide6.QtCore import QEvent, QSettings, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent, QResizeEvent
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

from balaf_gui.core.errors import BalafError
from balaf_gui.core.words import counted
from balaf_gui.recordings import unfinished
from balaf_gui.recordings.file import SUFFIX
from balaf_gui.recordings.recorder import Recorder
from balaf_gui.scenario.document import Document
from balaf_gui.sweeps.plan import Plan
from balaf_gui.ui import focus, theme
from balaf_gui.ui.arrangement import Arrangement
from balaf_gui.ui.editor import Editor
from balaf_gui.ui.exports import Exports
from balaf_gui.ui.files import Files
from balaf_gui.ui.forms.fields import FormContext
from balaf_gui.ui.forms.setup import Setup
from balaf_gui.ui.labelling.answering import Answering
from balaf_gui.ui.labelling.tray import Tray
from balaf_gui.ui.lesson.panel import LessonPanel
from balaf_gui.ui.lesson.player import LessonPlayer
from balaf_gui.ui.lesson.teaching import Teaching
from balaf_gui.ui.menus import Menus
from balaf_gui.ui.panels.centre import Centre, Page
from balaf_gui.ui.panels.gallery import Gallery, scenario_cards
from balaf_gui.ui.panels.inspector import Inspector
from balaf_gui.ui.panels.transport import Transport
from balaf_gui.ui.player import Player
from balaf_gui.ui.slides.slides import Slides
from balaf_gui.ui.sweep.form import SweepForm
from balaf_gui.ui.tools.bar import ToolBar
from balaf_gui.ui.tools.map_tools import MapTools
from balaf_gui.ui.tools.overlay import ToolOverlay
from balaf_gui.ui.tools.what_if import fork
from balaf_gui.ui.why.slow import SlowMode
from balaf_gui.ui.widgets import column, follow_zoom

Key = Qt.Key
_PANES = (256, 256, 700, 250)


class Window(QMainWindow):
    def __init__(
        self, document: Document, settings: QSettings, recorder: Recorder | None = None
    ) -> None:
        theme.apply(theme.THEMES.get(str(settings.value("theme")), theme.LIGHT))
        super().__init__()
        self._settings = settings
        self.editor = editor = Editor(document, recorder or Recorder(), self)
        self.player = player = Player(editor, self)
        self.slow = SlowMode(player, self)
        self.answering = Answering(editor, player, self)
        self.lesson_player = LessonPlayer(editor, player, self)
        self.files = Files(editor, settings, self)
        self.exports = Exports(editor, player, self.files)
        self.centre = Centre(editor, player, self.answering, self.exports, self.open_gallery)
        self.slides = Slides(editor, player, self.files, self.centre)
        self.map_tools = MapTools(editor, player, self.centre.stage)
        self.overlay = ToolOverlay(self.map_tools)
        self.teaching = Teaching(self)
        context = FormContext(editor, player, self.give_keys_back)
        self.setup = Setup(context, self.open_gallery, self.teaching.choose, self.files.reimport)
        self.lesson_panel = LessonPanel(self.lesson_player, context)
        self.sweep_form = SweepForm(context)
        self.inspector = Inspector()
        self.inspector.follow(self.slow)
        self.transport = Transport(player, self.slow, ToolBar(self.map_tools, player, self.what_if))
        self.side = QStackedWidget()
        self._panes = QSplitter(handleWidth=1, childrenCollapsible=False)
        self._lay_out()
        self.menus = Menus(self)
        self.commands = self.menus.commands
        self._connect()
        self.arrangement = Arrangement(self)
        self.setAcceptDrops(True)
        self._describe()
        theme.style_widgets(self)
        QTimer.singleShot(0, self, self._offer_to_continue)

    @cached_property
    def tray(self) -> Tray:
        tray = Tray(self.player, self.answering)
        self.side.addWidget(tray)
        return tray

    @property
    def sides_shown(self) -> int:
        return sum(not each.isHidden() for each in (self.lesson_panel, self.setup, self.side))

    def give_keys_back(self) -> None:
        self.centre.setFocus()

    def open_class(self, folder: Path) -> None:
        from balaf_gui.ui.classroom.dialog import ClassDialog

        news = self.centre.news
        news.hide()  # It may lead back to an earlier class.
        for earlier in self.findChildren(ClassDialog):
            if earlier.isHidden():
                earlier.close()
        dialog = ClassDialog(folder, self)

        def come_back() -> None:
            news.hide()
            dialog.show()

        def put_on_stage(path: Path) -> None:
            """The class's window always lies over this one, so it has to make way."""
            if self.files.open(path, as_copy=True):
                dialog.hide()
                news.say(f"These are the answers of {path.stem}.", "Back to the class", come_back)

        dialog.picked.connect(put_on_stage)
        dialog.addAction(self.commands["Dark theme"])
        dialog.show()

    def start_afresh(self) -> None:
        recording_file = self.editor.recording_file
        if recording_file and (recording_file.kept_in or self.files.save_answers(recording_file)):
            kept = self.editor.recording_file and self.editor.recording_file.kept_in
            self.editor.start_afresh()
            self.centre.turn(Page.STAGE)
            self.centre.news.say(f"Your earlier answers stay in {kept}.")

    def open_gallery(self) -> None:
        gallery = Gallery("Gallery", scenario_cards(), self)
        gallery.picked.connect(self.files.open)
        gallery.open()

    def reproduce(self, path: Path, planned: Callable[[Document], Plan]) -> None:
        if self.files.open(path):
            self.centre.turn(Page.SWEEP)
            self.centre.sweep.start(planned)

    def repeat(self) -> None:
        self.centre.turn(Page.SWEEP)
        self.centre.sweep.start_repeats()

    def what_if(self) -> None:
        try:
            fork(self.editor, self.player, self)
        except BalafError as error:
            self.centre.alert.display(error)

    def escape(self) -> None:
        """One step back towards the plain window."""
        centre, shown = self.centre, self.answering.shown
        if self.map_tools.tool:
            self.map_tools.take(None)
        elif centre.alert.isVisible() or centre.news.isVisible():
            centre.alert.hide()
            centre.news.hide()
        elif shown and shown.answer is not None:
            self.answering.resume()
        elif centre.stage.enlarged and not self.lesson_player.lesson:
            centre.stage.enlarge(None)
        elif self.focusWidget() not in (None, centre, centre.stage):
            self.give_keys_back()
        else:
            self.arrangement.present(False)

    def set_dark(self, dark: bool) -> None:
        theme.apply(theme.DARK if dark else theme.LIGHT)
        self._settings.setValue("theme", theme.current().name)
        self.restyle()

    def restyle(self) -> None:
        """After a change of the theme or the zoom."""
        theme.style_widgets(self)
        follow_zoom(self)
        self._panes.setSizes([theme.zoomed(size) for size in _PANES])
        self.centre.stage.restyle()
        self.answering.changed.emit()
        self.player.drawn.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        QTimer.singleShot(0, self, self.arrangement.fit)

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
        focused = self.focusWidget()
        if event.key() in (Key.Key_Return, Key.Key_Enter) and isinstance(focused, QAbstractButton):
            focused.click()
        else:
            super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        path = next(Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile())
        event.acceptProposedAction()
        # A question must not hold the drag.
        QTimer.singleShot(0, self, lambda: self.files.open(path))

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.files.may_discard())
        if event.isAccepted():
            for dialog in self.findChildren(QDialog):
                dialog.close()
            self.player.close()
            self.editor.recorder.close()
            self.centre.sweep.runner.close()
            self.arrangement.is_presenting = False
            theme.set_zoom(1.0)

    def _lay_out(self) -> None:
        self.side.addWidget(self.inspector)
        self.side.addWidget(self.sweep_form)
        for pane in (self.lesson_panel, self.setup, self.centre, self.side):
            self._panes.addWidget(pane)
        self._panes.setStretchFactor(2, 1)
        self._panes.setSizes(_PANES)
        whole = QWidget()
        column(self._panes, self.transport, on=whole, gap=0).setStretch(0, 1)
        self.setCentralWidget(whole)
        self.setMinimumSize(800, 520)  # Not the layout's, which presenter mode would enlarge.
        self.resize(QSize(1600, 940).boundedTo(self.screen().availableSize()))

    def _connect(self) -> None:
        for failed in (self.files.failed, self.player.failed, self.map_tools.failed):
            failed.connect(self.centre.alert.display)
        self.files.class_chosen.connect(self.open_class)
        self.files.lesson_chosen.connect(self.lesson_player.begin)
        self.slides.saved.connect(self.centre.news.say)
        self.editor.changed.connect(self._describe)
        self.editor.recorded.connect(self._describe)
        self.player.drawn.connect(self._inspect)
        self.centre.stage.pointed.connect(self._inspect)
        self.slow.changed.connect(lambda: self.centre.stage.mark(self.slow.asked))
        self.centre.turned.connect(self._turn)

    def _offer_to_continue(self) -> None:
        found, recording_file = unfinished.latest(), self.editor.recording_file
        if found is None or (recording_file and recording_file.kept_in == found[0]):
            return
        path, recording = found
        count, title = recording.answers, recording.document.scenario.title
        self.centre.news.say(
            f"You left “{title}” after {counted(count, 'answer')}.",
            "Continue",
            lambda: self.files.open(path),
            lambda: unfinished.forget(path),
        )

    def _turn(self) -> None:
        on_stage = self.centre.page is Page.STAGE
        self.menus.enable_playing(on_stage)
        self._inspect()
        if on_stage:
            self.give_keys_back()

    def _describe(self) -> None:
        path, recording_file = self.editor.document.path, self.editor.recording_file
        if recording_file and recording_file.journal:
            path = recording_file.journal.path
        name = path.name if path and (recording_file or path.suffix != SUFFIX) else "Untitled"
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – BALAF")
        self.setWindowModified(self.editor.is_modified)
        self.commands["Undo"].setEnabled(self.editor.can_undo)
        self.commands["Redo"].setEnabled(self.editor.can_redo)

    def _inspect(self, pointed: int | None = None) -> None:
        side: QWidget = self.sweep_form if self.centre.page is Page.SWEEP else self.inspector
        if self.centre.is_human and pointed is None:
            side = self.tray
        else:
            self.inspector.display(self.player.snapshot, self.player.focus, pointed)
        self.side.setCurrentWidget(side)
