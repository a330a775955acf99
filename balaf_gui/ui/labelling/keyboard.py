"""What Qt's shortcuts miss: a key that is held, and a number row that types no digits.

X11 repeats a key as a release and a press with one time stamp. Qt looks for that press when the
release arrives, and misses it about every second time, so its own flag is not enough.
"""

import sys
from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

_MAC_ROW = (18, 19, 20, 21, 23, 22, 26, 28, 25, 29)
_ROW = {"darwin": _MAC_ROW, "win32": range(2, 12)}.get(sys.platform, range(10, 20))
_DIGITS = dict(zip(_ROW, "1234567890", strict=True))
"""The number row, by each system's code for the place of a key."""


class KeyFilter(QObject):
    is_repeat = False
    _released = (0, 0)

    def __init__(self, panel: QWidget, press: Callable[[str], object]) -> None:
        super().__init__(panel)
        self._panel, self._press = panel, press

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent):
            key, time = self._released
            self.is_repeat = event.key() == key and 0 < time <= event.timestamp() <= time + 1
            if event.type() == QEvent.Type.KeyRelease:
                self._released = event.key(), event.timestamp()
            elif digit := self._digit_of(event):
                if event.type() == QEvent.Type.KeyPress and not (
                    self.is_repeat or event.isAutoRepeat()
                ):
                    self._press(digit)
                event.accept()
                return True
        return False

    def _digit_of(self, event: QKeyEvent) -> str | None:
        """Return the digit of a key that types something else, such as é on a French keyboard."""
        focused = self._panel.window().focusWidget()
        is_typing = focused and focused.testAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled)
        if is_typing or event.modifiers() or event.text().isdigit() or not self._panel.isVisible():
            return None
        is_mac = sys.platform == "darwin"
        return _DIGITS.get(event.nativeVirtualKey() if is_mac else event.nativeScanCode())
