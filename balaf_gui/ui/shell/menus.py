"""The menu bar and the keys, made from the table of commands."""

from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMainWindow, QMenu

from balaf_gui.app.application import Application
from balaf_gui.app.commands import COMMANDS, MENUS, Menu
from balaf_gui.ui.widgets.keys import sequences


class MenuBar:
    def __init__(self, app: Application, window: QMainWindow) -> None:
        self._app = app
        self.actions: dict[str, QAction] = {}
        for command in COMMANDS.values():
            # The window has it, so that its key works while the menu bar is hidden.
            action = window.addAction(command.caption, partial(command.run, app))
            self.actions[command.id] = action
            action.setObjectName(command.id)  # The search reads it too, as in "export".
            action.setShortcuts(sequences(command.keys))
            action.setCheckable(bool(command.toggles))
        for menu in MENUS:
            self._fill(window.menuBar().addMenu(menu.caption), menu)
        for id in ("run.play", "view.blank"):
            self.actions[id].setAutoRepeat(False)
        toggled = (command.toggles for command in COMMANDS.values() if command.toggles)
        app.view.watch(self._reflect, "page", "lesson", "scene_index", *toggled)
        app.editor.changed.connect(self._reflect)
        app.editor.recorded.connect(self._reflect)
        app.room.turned.connect(self._reflect)
        app.labelling.opened.connect(self._reflect)
        self._reflect()

    def _fill(self, shown: QMenu, menu: Menu) -> None:
        for entry in menu.entries:
            if isinstance(entry, Menu):
                self._fill(shown.addMenu(entry.caption), entry)
            elif entry is None:
                shown.addSeparator()
            else:
                shown.addAction(self.actions[entry.id])

    def _reflect(self) -> None:
        for id, action in self.actions.items():
            command = COMMANDS[id]
            action.setEnabled(command.when(self._app))
            if command.toggles:
                action.setChecked(getattr(self._app.view.state, command.toggles))
