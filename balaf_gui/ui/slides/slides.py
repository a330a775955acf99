"""The window's commands that export what it shows."""

from PySide6.QtCore import QObject, Signal

from balaf_gui.ui.editor import Editor
from balaf_gui.ui.files import Files
from balaf_gui.ui.panels.centre import Centre
from balaf_gui.ui.player import Player


class Slides(QObject):
    saved = Signal(str)

    def __init__(self, editor: Editor, player: Player, files: Files, centre: Centre) -> None:
        super().__init__(files)

    def save_picture(self) -> None: ...

    def copy_picture(self) -> None: ...

    def save_animation(self) -> None: ...

    def save_curves(self) -> None: ...
