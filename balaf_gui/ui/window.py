"""The main window: it joins the panels."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from PySide6.QtCore import QEvent, QSettings, QSize, Qt, QTimer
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

from balaf_gui.recordings import unfinished
from balaf_gui.recordings.recorder import Recorder
from balaf_gui.scenario.document import Document
from balaf_gui.sweeps.plan import Plan
from balaf_gui.ui import theme
from balaf_gui.ui.editor import Editor
from balaf_gui.ui.exports import Exports
from balaf_gui.ui.files import Files
from balaf_gui.ui.forms.fields import Context
from balaf_gui.ui.forms.setup import Setup
from balaf_gui.ui.menus import Menus
from balaf_gui.ui.panels.centre import Centre, Page
from balaf_gui.ui.panels.gallery import Gallery
from balaf_gui.ui.panels.inspector import Inspector
from balaf_gui.ui.panels.transport import Transport
from balaf_gui.ui.player import Player
from balaf_gui.ui.seat.answering import Answering
from balaf_gui.ui.seat.tray import Tray
from balaf_gui.ui.sweep.form import SweepForm
from balaf_gui.ui.widgets import column

Key = Qt.Key


class Window(QMainWindow):
    def __init__(
        self, document: Document, settings: QSettings, recorder: Recorder | None = None
    ) -> None:
        theme.apply(theme.THEMES.get(str(settings.value("theme")), theme.LIGHT))
        super().__init__()
        self._settings = settings
        self.editor = Editor(document, recorder or Recorder(), self)
        self.player = Player(self.editor, self)
        self.answering = Answering(self.editor, self.player, self)
        self.files = Files(self.editor, settings, self)
        self.exports = Exports(self.editor, self.player, self.files)
        self.centre = Centre(
            self.editor, self.player, self.answering, self.exports, self.open_gallery
        )
        context = Context(self.editor, self.player, self.give_keys_back)
        self.setup = Setup(context, self.open_gallery, self.files.reimport)
        self.sweep_form = SweepForm(context)
        self.inspector = Inspector()
        self.transport = Transport(self.player)
        self._right = QStackedWidget()
        self._lay_out()
        self.menus = Menus(self)
        self.commands = self.menus.commands
        for failed in (self.files.failed, self.player.failed):
            failed.connect(self.centre.alert.display)
        self.files.class_chosen.connect(self.open_class)
        self.editor.changed.connect(self._describe)
        self.editor.recorded.connect(self._describe)
        self.player.drawn.connect(self._inspect)
        self.centre.stage.pointed.connect(self._inspect)
        self.centre.set_up.toggled.connect(self.setup.setVisible)
        self.centre.turned.connect(self._turn)
        self.editor.opened.connect(self._arrange)
        self.setAcceptDrops(True)
        self._was_human = False
        self._describe()
        self._arrange()
        theme.style_widgets()
        QTimer.singleShot(0, self, self._offer_to_continue)

    @cached_property
    def tray(self) -> Tray:
        tray = Tray(self.player, self.answering)
        self._right.addWidget(tray)
        return tray

    def give_keys_back(self) -> None:
        self.centre.setFocus()

    def show_side(self) -> None:
        self._inspect()

    def open_class(self, folder: Path) -> None:
        from balaf_gui.ui.classroom.dialog import ClassDialog

        dialog = ClassDialog(folder, self)
        dialog.picked.connect(lambda path: self.files.open(path, as_copy=True))
        dialog.show()

    def start_afresh(self) -> None:
        tape = self.editor.tape
        if tape and (tape.kept_in or self.files.save_answers(tape)):
            kept = self.editor.tape and self.editor.tape.kept_in
            self.editor.start_afresh()
            self.centre.news.say(f"Your earlier answers stay in {kept}.")

    def open_gallery(self) -> None:
        gallery = Gallery(self)
        gallery.picked.connect(self.files.open)
        gallery.open()

    def reproduce(self, path: Path, planned: Callable[[Document], Plan]) -> None:
        if self.files.open(path):
            self.centre.turn(Page.SWEEP)
            self.centre.sweep.start(planned)

    def repeat(self) -> None:
        self.centre.turn(Page.SWEEP)
        self.centre.sweep.start_repeats()

    def set_dark(self, dark: bool) -> None:
        theme.apply(theme.DARK if dark else theme.LIGHT)
        theme.style_widgets()
        self._settings.setValue("theme", theme.current().name)
        self.centre.stage.restyle()
        self.answering.changed.emit()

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

    def _lay_out(self) -> None:
        panes = QSplitter(handleWidth=1, childrenCollapsible=False)
        self._right.addWidget(self.inspector)
        self._right.addWidget(self.sweep_form)
        for pane in (self.setup, self.centre, self._right):
            panes.addWidget(pane)
        panes.setStretchFactor(1, 1)
        panes.setSizes([262, 700, 224])
        whole = QWidget()
        column(panes, self.transport, on=whole, gap=0).setStretch(0, 1)
        self.setCentralWidget(whole)
        self.resize(QSize(1600, 940).boundedTo(self.screen().availableSize()))

    def _arrange(self) -> None:
        """A newly opened scenario is on stage. A person who answers needs the set-up's room."""
        self.centre.turn(Page.STAGE)
        if self.centre.is_human:
            self.centre.truth.setChecked(False)
        if self.centre.is_human or self._was_human:
            self.centre.set_up.setChecked(not self.centre.is_human)
        self._was_human = self.centre.is_human

    def _offer_to_continue(self) -> None:
        found, tape = unfinished.latest(), self.editor.tape
        if found is None or (tape and tape.kept_in == found[0]):
            return
        path, recording = found
        count, title = recording.answers, recording.document.scenario.title
        self.centre.news.say(
            f"You left “{title}” after {count:,} answer{'s' * (count != 1)}.",
            "Continue",
            lambda: self.files.open(path),
            lambda: unfinished.forget(path),
        )

    def _turn(self) -> None:
        on_stage = self.centre.page is Page.STAGE
        self.transport.setVisible(on_stage)
        self.menus.enable_playing(on_stage)
        self._inspect()
        if on_stage:
            self.give_keys_back()

    def _describe(self) -> None:
        document = self.editor.document
        name = document.path.name if document.path else "Untitled"
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – BALAF")
        self.setWindowModified(self.editor.is_modified)
        self.commands["Undo"].setEnabled(self.editor.can_undo)
        self.commands["Redo"].setEnabled(self.editor.can_redo)

    def _inspect(self, pointed: int | None = None) -> None:
        page = self.centre.page
        side: QWidget = self.sweep_form if page is Page.SWEEP else self.inspector
        if self.centre.is_human and pointed is None:
            side = self.tray
        else:
            self.inspector.display(self.player.snapshot, self.player.focus, pointed)
        self._right.setCurrentWidget(side)
        self._right.setVisible(page is not Page.DEBRIEF and self.commands["Item panel"].isChecked())
