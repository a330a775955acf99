import threading

import pytest
from PySide6.QtCore import QEvent, QSettings
from PySide6.QtWidgets import QApplication

from balaf_gui.scenario.document import Document
from balaf_gui.ui.shell.window import Window
from tests.helpers import from_gallery


class Driver:
    """A shown window, worked with real key and mouse events."""

    def __init__(self, qtbot, window):
        self.qtbot, self.window = qtbot, window
        self.player, self.editor, self.stage = window.player, window.editor, window.centre.stage

    @property
    def scenario(self):
        return self.editor.document.scenario

    def settle(self):
        self.qtbot.waitUntil(lambda: not (self.player.is_busy or self.player.tasks), timeout=90_000)
        QApplication.processEvents()
        return self.player.snapshot

    def press(self, *keys, **options):
        for key in keys:
            self.qtbot.keyClick(self.window.focusWidget() or self.window, key, **options)
        return self.settle()


@pytest.fixture
def show(qtbot, tmp_path):
    """Closes its windows, and catches leaked threads."""
    windows = []

    def opened(document="01", size=(1280, 720), recorder=None, why=True):
        settings = QSettings(str(tmp_path / "settings.ini"), QSettings.Format.IniFormat)
        if why:
            settings.setValue("why", True)
        window = Window(
            document if isinstance(document, Document) else from_gallery(document),
            settings,
            recorder,
        )
        windows.append(window)
        window.resize(*size)
        with qtbot.waitActive(window):
            window.show()
            window.activateWindow()
        driver = Driver(qtbot, window)
        driver.settle()
        return driver

    yield opened
    for window in windows:
        window.files.may_discard = lambda: True
        window.close()
        window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("balaf")]
