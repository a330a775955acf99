"""An empty window that appears at once. The full one takes its place when the imports are done."""

from PySide6.QtCore import QEventLoop, QSettings, QSize, Qt
from PySide6.QtWidgets import QApplication, QLabel, QWidget

from balaf_gui.ui.shell.memory import drop_import_hook, share_one_heap
from balaf_gui.ui.widgets import theme

_TITLE_BAR = 40


class FirstFrame(QLabel):
    def __init__(self) -> None:
        super().__init__("Opening…", alignment=Qt.AlignmentFlag.AlignCenter)
        self.setWindowTitle("BALAF")
        colours = theme.THEMES.get(str(window_settings().value("theme")), theme.LIGHT)
        self.setStyleSheet(f"background: {colours.paper}; color: {colours.quiet}")


def window_settings() -> QSettings:
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "balaf", "window")


def show_first_frame() -> QWidget:
    share_one_heap()
    drop_import_hook()
    app = QApplication.instance() or QApplication(["balaf"])
    QApplication.setApplicationName("BALAF")
    QApplication.setWindowIcon(theme.icon("balaf"))
    show_large(frame := FirstFrame())
    for _ in range(20):  # A window manager takes a moment to show it.
        if not frame.windowHandle().isExposed():
            app.thread().msleep(5)
        app.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
    return frame


def show_large(window: QWidget) -> None:
    available = window.screen().availableSize()
    window.resize(QSize(1600, 940).boundedTo(available))
    if window.height() < available.height() - _TITLE_BAR:
        window.show()
    else:
        window.showMaximized()
