"""The menus, and with them the keys."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QCheckBox, QMenu

from balaf_gui.core.files import answers_folder
from balaf_gui.scenario.document import Document
from balaf_gui.scenario.gallery import papers
from balaf_gui.sweeps.plan import Plan
from balaf_gui.ui import theme
from balaf_gui.ui.sweep.page import REPEATS
from balaf_gui.ui.tools.bar import KEYS

if TYPE_CHECKING:
    from balaf_gui.ui.window import Window

Standard = QKeySequence.StandardKey


class Menus:
    def __init__(self, window: "Window") -> None:
        self._window = window
        self.commands: dict[str, QAction] = {}
        bar = window.menuBar()
        self._fill_file(bar.addMenu("&File"))
        self._fill_edit(bar.addMenu("&Edit"))
        self._fill_run(bar.addMenu("&Run"))
        self._fill_tools(bar.addMenu("&Tools"))
        self._fill_lessons(bar.addMenu("&Lessons"))
        self.papers = bar.addMenu("&Papers")
        self.papers.aboutToShow.connect(self._list_papers)
        self._fill_view(bar.addMenu("&View"))
        window.editor.changed.connect(self._follow_oracle)
        self._follow_oracle()

    def enable_playing(self, enabled: bool) -> None:
        for command in self._playing:
            command.setEnabled(enabled)

    def _fill_file(self, menu: QMenu) -> None:
        window = self._window
        files, exports = window.files, window.exports
        self._add(menu, "New", files.new, Standard.New)
        self._add(menu, "Open…", files.browse, Standard.Open)
        self.recent = menu.addMenu("Open recent")
        self.recent.aboutToShow.connect(lambda: files.fill_recent(self.recent))
        self._add(menu, "Import a table…", files.browse_table, "Ctrl+I")
        self._add(menu, "Import a folder of pictures or texts…", files.browse_folder)
        self._add(menu, "Open your earlier answers…", lambda: files.browse(answers_folder()))
        self._add(menu, "Open a class's recordings…", files.browse_class)
        self._add(menu, "Gallery…", window.open_gallery, "Ctrl+G")
        menu.addSeparator()
        self._add(menu, "Save", exports.save, Standard.Save)
        self._add(menu, "Save as…", files.save_as, "Ctrl+Shift+S")
        self._add(menu, "Save the recording…", exports.recording, "Ctrl+Shift+R")
        self.export = menu.addMenu("Export")
        slides = window.slides
        self._add(self.export, "Picture…", slides.save_picture, "Ctrl+Shift+E")
        self._add(self.export, "Copy the picture", slides.copy_picture, "Ctrl+Shift+C")
        self._add(self.export, "Animation…", slides.save_animation)
        self._add(self.export, "Curves…", slides.save_curves)
        self._add(self.export, "Labels and predictions…", exports.labels)
        self._add(self.export, "Abstention model…", exports.abstention_model)
        menu.addSeparator()
        self._add(menu, "Quit", window.close, "Ctrl+Q")

    def _fill_edit(self, menu: QMenu) -> None:
        editor = self._window.editor
        self._add(menu, "Undo", editor.undo, "Ctrl+Z")
        self._add(menu, "Redo", editor.redo, "Ctrl+Y", "Ctrl+Shift+Z")
        self._add(menu, "Go to the tray", lambda: self._window.tray.take_keys(), "Ctrl+T")
        self._add(menu, "Answer afresh", self._window.start_afresh)

    def _fill_run(self, menu: QMenu) -> None:
        player, slow = self._window.player, self._window.slow
        self._add(menu, "Play or pause", slow.toggle, "Space").setAutoRepeat(False)
        self._add(menu, "Step", lambda: slow.step(1), "Right")
        self._add(menu, "Step back", lambda: slow.step(-1), "Left")
        self._add(menu, "Back to the start", lambda: player.seek(0), "Home")
        self._add(menu, "Run to the end", lambda: player.seek(player.horizon), "End")
        menu.addSeparator()
        slowly = self._switch(menu, "Slow mode", slow.set_on, "S", on=False)
        slow.switched.connect(slowly.setChecked)
        self._add(menu, "Follow the next learner", player.follow_next, "L")
        self._playing = menu.actions()
        self._repeat = self._add(menu, f"Repeat {REPEATS} times", self._window.repeat, "Ctrl+R")

    def _fill_tools(self, menu: QMenu) -> None:
        for tool, key in KEYS.items():
            self._add(menu, tool.value, partial(self._window.map_tools.take, tool), key)
        self._add(menu, "What if…", self._window.what_if, "W")
        self._playing += menu.actions()

    def _fill_lessons(self, menu: QMenu) -> None:
        teaching, lesson_player = self._window.teaching, self._window.lesson_player
        self._add(menu, "Lessons…", teaching.choose, "Ctrl+L")
        menu.addSeparator()
        self._add(menu, "Forward", lambda: teaching.turn_page(1), "PgDown")
        self._add(menu, "Back", lambda: teaching.turn_page(-1), "PgUp")
        inside = (
            self._add(menu, "Speaker's notes", teaching.toggle_notes, "N"),
            self._add(menu, "Leave the lesson", lesson_player.leave, "Ctrl+W"),
        )
        for command in inside:
            command.setEnabled(False)
            lesson_player.changed.connect(
                lambda each=command: each.setEnabled(bool(lesson_player.lesson))
            )
        menu.addSeparator()
        self._add(menu, "Add this view as a scene…", teaching.add_scene, "Ctrl+K")

    def _fill_view(self, menu: QMenu) -> None:
        window, centre = self._window, self._window.centre
        self._switch(
            menu, "Presenter mode", lambda on: window.arrangement.present(on), "F5", on=False
        )
        self._add(menu, "Next tab", centre.turn_over, "Ctrl+E")
        self._add(menu, "Enlarge the next plot", centre.stage.enlarge_next, "Z")
        self._add(menu, "Back out", window.escape, "Esc")
        menu.addSeparator()
        self._mirror(menu, "Show the truth", centre.truth, "T")
        self._mirror(menu, "Maps while answering", centre.maps, "M")
        self._mirror(menu, "Set-up panel", centre.set_up, "Ctrl+1")
        self._switch(menu, "Right-hand panel", lambda _: None, "Ctrl+2", on=True)
        self._switch(
            menu, "Dark theme", window.set_dark, "Ctrl+D", on=theme.current() is theme.DARK
        )

    def _add(
        self, menu: QMenu, name: str, action: Callable[[], object], *keys: str | Standard
    ) -> QAction:
        self.commands[name] = command = menu.addAction(name)
        command.setShortcuts([QKeySequence(key) for key in keys])
        self._window.addAction(command)  # Its key must work while the menu bar is hidden.
        command.triggered.connect(lambda: action())
        return command

    def _switch(
        self, menu: QMenu, name: str, action: Callable[[bool], None], key: str, *, on: bool
    ) -> QAction:
        command = self._add(menu, name, lambda: action(command.isChecked()), key)
        command.setCheckable(True)
        command.setChecked(on)
        return command

    def _mirror(self, menu: QMenu, name: str, box: QCheckBox, key: str) -> None:
        box.toggled.connect(
            self._switch(menu, name, box.setChecked, key, on=box.isChecked()).setChecked
        )

    def _follow_oracle(self) -> None:
        is_human = self._window.centre.is_human
        self._repeat.setEnabled(not is_human)
        for name in ("Go to the tray", "Answer afresh", "Maps while answering"):
            self.commands[name].setEnabled(is_human)

    def _list_papers(self) -> None:
        reproduce = self._window.reproduce
        for path in papers() if self.papers.isEmpty() else ():
            scenario = Document.open(path).scenario
            figure = self.papers.addMenu(scenario.title)
            figure.addAction("Quick preview", partial(reproduce, path, Plan.preview))
            full = f"In full: {scenario.sweep.trials:,} trials"
            figure.addAction(full, partial(reproduce, path, Plan.full))
