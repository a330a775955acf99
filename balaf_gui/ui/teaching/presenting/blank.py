"""A black screen, to turn the class's attention to the speaker."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QFrame, QWidget

from balaf_gui.app.view import ViewStore

Key = Qt.Key
_MODIFIERS = (Key.Key_Shift, Key.Key_Control, Key.Key_Alt, Key.Key_AltGr, Key.Key_Meta)


class BlankScreen(QFrame):
    """Any key or click brings the picture back, and does nothing else."""

    def __init__(self, view: ViewStore, window: QWidget) -> None:
        super().__init__(window)
        self._view = view
        self.setAccessibleName("The screen is blank. Any key brings the picture back.")
        self.setStyleSheet("background: black")
        self.setCursor(Qt.CursorShape.BlankCursor)
        self.hide()
        view.watch(self._follow, "blank")

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Filter the whole application's events, so that the focus does not matter."""
        if not isinstance(watched, QWidget) or watched.window() is not self.window():
            return False
        if event.type() == QEvent.Type.Resize and watched is self.window():
            self.setGeometry(watched.rect())
        if not isinstance(event, QKeyEvent) or event.key() in _MODIFIERS:
            return False
        if event.type() == QEvent.Type.KeyPress and not event.isAutoRepeat():
            self._view.change(blank=False)
        event.accept()
        return True

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._view.change(blank=False)

    def _follow(self) -> None:
        application, is_blank = QApplication.instance(), self._view.state.blank
        assert application is not None
        (application.installEventFilter if is_blank else application.removeEventFilter)(self)
        self.setGeometry(self.window().rect())
        self.setVisible(is_blank)
        self.raise_()
