"""The parts of the window on which its larger features build."""

from typing import NamedTuple

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QMainWindow

from balaf_gui.app.application import Application
from balaf_gui.ui.shell.centre import Centre
from balaf_gui.ui.shell.files import Files
from balaf_gui.ui.teaching.lesson.panel import LessonPanel


class WindowParts(NamedTuple):
    app: Application
    window: QMainWindow
    settings: QSettings
    files: Files
    centre: Centre
    lesson_panel: LessonPanel
