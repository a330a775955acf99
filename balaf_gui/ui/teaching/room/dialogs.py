"""The room's commands that open a window."""

from PySide6.QtWidgets import QWidget

from balaf_gui.app.application import Application
from balaf_gui.core.errors import BalafError
from balaf_gui.ui.teaching.room.lobby import ChooseFile, Lobby


class RoomDialogs:
    def __init__(self, app: Application, window: QWidget, choose: ChooseFile) -> None:
        self._app, self._window, self._choose = app, window, choose
        self.lobby: Lobby | None = None
        app.room.turned.connect(self._follow)
        app.room.counted.connect(self._follow)
        app.view.watch(self._follow, "names")

    def open(self) -> None:
        try:
            self._app.room.open()
        except BalafError as error:
            self._app.player.failed.emit(error)
            return
        if self.lobby is None:
            self.lobby = Lobby(self._app, self._window, self._choose)
        self.lobby.resize(self._window.size() * 0.9)
        self.lobby.show()
        self.lobby.refresh()
        self.lobby.activateWindow()

    def _follow(self) -> None:
        if self.lobby and self._app.room.room is None:
            self.lobby.close()
            self.lobby.deleteLater()
            self.lobby = None
        elif self.lobby:
            self.lobby.refresh()
