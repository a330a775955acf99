"""The main window: it joins the panels, and owns the menus and keys."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QSettings, QSize, Qt, QTimer
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QMainWindow,
    QMenu,
    QSlider,
    QSplitter,
    QStackedWidget,
    QWidget,
)

from balaf_gui.scenario.document import Document
from balaf_gui.scenario.gallery import papers
from balaf_gui.sweeps.plan import Plan
from balaf_gui.ui import theme
from balaf_gui.ui.editor import Editor
from balaf_gui.ui.files import Files
from balaf_gui.ui.forms.fields import Context
from balaf_gui.ui.forms.setup import Setup
from balaf_gui.ui.panels.centre import Centre
from balaf_gui.ui.panels.gallery import Gallery
from balaf_gui.ui.panels.inspector import Inspector
from balaf_gui.ui.panels.transport import Transport
from balaf_gui.ui.player import Player
from balaf_gui.ui.sweep.form import SweepForm
from balaf_gui.ui.sweep.page import REPEATS
from balaf_gui.ui.widgets import column

Key = Qt.Key
Standard = QKeySequence.StandardKey


class Window(QMainWindow):
    def __init__(self, document: Document, settings: QSettings) -> None:
        theme.apply(theme.THEMES.get(str(settings.value("theme")), theme.LIGHT))
        super().__init__()
        self._settings = settings
        self.editor = Editor(document, self)
        self.player = Player(self.editor, self)
        self.files = Files(self.editor, settings, self)
        self.centre = Centre(self.editor, self.player, self.open_gallery)
        context = Context(self.editor, self.player, self.centre.stage.setFocus)
        self.setup = Setup(context, self.open_gallery)
        self.sweep_form = SweepForm(context)
        self.inspector = Inspector()
        self.transport = Transport(self.player)
        self.commands: dict[str, QAction] = {}
        self._right = QStackedWidget()
        self._lay_out()
        self._add_menus()
        self.files.failed.connect(self.centre.alert.display)
        self.editor.changed.connect(self._describe)
        self.player.drawn.connect(self._inspect)
        self.centre.stage.pointed.connect(self._inspect)
        self.centre.turned.connect(self._turn)
        self.editor.opened.connect(lambda: self.centre.turn(False))
        self.setAcceptDrops(True)
        self._describe()
        theme.style_widgets()
        self.centre.stage.setFocus()

    def open_gallery(self) -> None:
        gallery = Gallery(self)
        gallery.picked.connect(self.files.open)
        gallery.open()

    def reproduce(self, path: Path, planned: Callable[[Document], Plan]) -> None:
        if self.files.open(path):
            self.centre.turn(True)
            self.centre.sweep.start(planned)

    def repeat(self) -> None:
        self.centre.turn(True)
        self.centre.sweep.start_repeats()

    def set_dark(self, dark: bool) -> None:
        theme.apply(theme.DARK if dark else theme.LIGHT)
        theme.style_widgets()
        self._settings.setValue("theme", theme.current().name)
        self.centre.stage.restyle()
        self.centre.draw()

    def event(self, event: QEvent) -> bool:
        """A control that was reached with Tab keeps the keys that work it."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            focused, key = self.focusWidget(), event.key()
            presses = key == Key.Key_Space and isinstance(focused, QAbstractButton | QComboBox)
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
        QTimer.singleShot(
            0, self, lambda: self.files.open(path)
        )  # A question must not hold the drag.

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.files.may_discard())
        if event.isAccepted():
            self.player.close()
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

    def _add_menus(self) -> None:
        files, editor, player = self.files, self.editor, self.player
        menu = self.menuBar().addMenu("&File")
        self._add(menu, "New", files.new, Standard.New)
        self._add(menu, "Open…", files.browse, Standard.Open)
        self.recent = menu.addMenu("Open recent")
        self.recent.aboutToShow.connect(lambda: files.fill_recent(self.recent))
        self._add(menu, "Gallery…", self.open_gallery, "Ctrl+G")
        menu.addSeparator()
        self._add(menu, "Save", files.save, Standard.Save)
        self._add(menu, "Save as…", files.save_as, "Ctrl+Shift+S")
        menu.addSeparator()
        self._add(menu, "Quit", self.close, "Ctrl+Q")

        menu = self.menuBar().addMenu("&Edit")
        self._add(menu, "Undo", editor.undo, "Ctrl+Z")
        self._add(menu, "Redo", editor.redo, "Ctrl+Shift+Z", "Ctrl+Y")

        menu = self.menuBar().addMenu("&Run")
        self._add(menu, "Play or pause", player.toggle, "Space").setAutoRepeat(False)
        self._add(menu, "Step", lambda: player.step(1), "Right", "PgDown")
        self._add(menu, "Step back", lambda: player.step(-1), "Left", "PgUp")
        self._add(menu, "Back to the start", lambda: player.seek(0), "Home")
        self._add(menu, "Run to the end", lambda: player.seek(player.horizon), "End")
        menu.addSeparator()
        self._add(menu, "Follow the next learner", player.follow_next, "L")
        self._stage_commands = menu.actions()
        self._add(menu, f"Repeat {REPEATS} times", self.repeat, "Ctrl+R")

        self.papers = self.menuBar().addMenu("&Papers")
        self.papers.aboutToShow.connect(self._list_papers)

        menu = self.menuBar().addMenu("&View")
        self._add(
            menu, "Stage or sweep", lambda: self.centre.turn(not self.centre.is_on_sweep), "Ctrl+E"
        )
        truth = self._switch(menu, "Show the truth", self.centre.truth.setChecked, "T", on=False)
        self.centre.truth.toggled.connect(truth.setChecked)
        self._switch(menu, "Set-up panel", self.setup.setVisible, "Ctrl+1", on=True)
        self._switch(menu, "Item panel", self._right.setVisible, "Ctrl+2", on=True)
        self._switch(menu, "Dark theme", self.set_dark, "Ctrl+D", on=theme.current() is theme.DARK)

    def _add(
        self, menu: QMenu, name: str, action: Callable[[], object], *keys: str | Standard
    ) -> QAction:
        self.commands[name] = command = menu.addAction(name)
        command.setShortcuts([QKeySequence(key) for key in keys])
        command.triggered.connect(lambda: action())
        return command

    def _switch(
        self, menu: QMenu, name: str, action: Callable[[bool], None], key: str, *, on: bool
    ) -> QAction:
        command = self._add(menu, name, lambda: action(command.isChecked()), key)
        command.setCheckable(True)
        command.setChecked(on)
        return command

    def _list_papers(self) -> None:
        for path in papers() if self.papers.isEmpty() else ():
            scenario = Document.open(path).scenario
            figure = self.papers.addMenu(scenario.title)
            figure.addAction("Quick preview", partial(self.reproduce, path, Plan.preview))
            full = f"The paper's protocol: {scenario.sweep.trials:,} trials"
            figure.addAction(full, partial(self.reproduce, path, Plan.full))

    def _turn(self, to_sweep: bool) -> None:
        self._right.setCurrentIndex(int(to_sweep))
        self.transport.setVisible(not to_sweep)
        for command in self._stage_commands:
            command.setEnabled(not to_sweep)
        if not to_sweep:
            self.centre.stage.setFocus()

    def _describe(self) -> None:
        document = self.editor.document
        name = document.path.name if document.path else "Untitled"
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – BALAF")
        self.setWindowModified(self.editor.is_modified)
        self.commands["Undo"].setEnabled(self.editor.can_undo)
        self.commands["Redo"].setEnabled(self.editor.can_redo)

    def _inspect(self, pointed: int | None = None) -> None:
        self.inspector.display(self.player.snapshot, self.player.focus, pointed)
