"""Keys as this system writes them. A Mac has ⌘ for Ctrl, and its laptops hide some keys behind Fn.

Sentences and lessons name keys as Windows does, and pass through `native_words` when shown.
"""

import re
import sys

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence

from balaf_gui.app.commands import COMMANDS

Key = Qt.Key
IS_MAC = sys.platform == "darwin"
_BEHIND_FN = re.compile(r"F\d+|Home|End|PgUp|PgDown|Del")
_STAND_INS = {
    keys[0]: keys[1]
    for keys in (command.keys.split() for command in COMMANDS.values())
    if keys and _BEHIND_FN.fullmatch(keys[0])
}
_IN_WORDS = re.compile(
    r"\b(?:(?:Ctrl|Alt|Shift)\+)+(?:\w+|[←→↑↓])|\b(?:Backspace|Page Up|Page Down)\b"
    r"|(?:(?<=\()|(?<=[Pp]ress ))(?:Home|End|F1)\b|\bF5\b"
)
"""Home, End and F1 are also words and a metric, so they count only in brackets or when pressed."""
_QT_NAMES = {"←": "Left", "→": "Right", "↑": "Up", "↓": "Down", "Enter": "Return"}
_QT_NAMES |= {"Page Up": "PgUp", "Page Down": "PgDown"}


def sequences(keys: str) -> list[QKeySequence]:
    """Read a command's keys. A menu shows the first, which on a Mac is one that needs no Fn."""
    names = sorted(keys.split(), key=lambda name: IS_MAC and name in _STAND_INS)
    return [QKeySequence(name) for name in names]


def written(keys: QKeySequence) -> str:
    return keys.toString(QKeySequence.SequenceFormat.NativeText)


def native_words(text: str) -> str:
    """Rewrite the keys that a text names, where this system has another name for them."""
    return _IN_WORDS.sub(lambda found: _renamed(found[0]), text)


def key_of(event: QKeyEvent) -> int:
    """Return the key that was pressed, or the one behind Fn that it stands in for."""
    modifiers = event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier  # A Mac's arrows have it.
    pressed = QKeySequence(modifiers.value | event.key())
    meant = (key for key, stand_in in _STAND_INS.items() if QKeySequence(stand_in) == pressed)
    return next((QKeySequence(key)[0].key() for key in meant), event.key())  # type: ignore[index]


def _renamed(words: str) -> str:
    name = "+".join(_QT_NAMES.get(part, part) for part in words.split("+"))
    shown = written(QKeySequence(_STAND_INS.get(name, name) if IS_MAC else name))
    return words if shown.casefold() in ("", name.casefold()) else shown
