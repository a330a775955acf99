"""Telling a held key from one that was pressed again.

X11 repeats a key as a release and a press with one time stamp. Qt looks for that press when the
release arrives, and misses it about every second time, so its own flag is not enough.
"""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeyEvent


class HeldKeys(QObject):
    is_repeat = False
    _released = (0, 0)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent):
            key, time = self._released
            self.is_repeat = (
                event.type() == QEvent.Type.ShortcutOverride
                and event.key() == key
                and 0 < time <= event.timestamp() <= time + 1
            )
            if event.type() == QEvent.Type.KeyRelease:
                self._released = event.key(), event.timestamp()
        return False
