"""The open scenario, with its undo history. Every change to it goes through here."""

from collections.abc import Hashable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from balaf_gui.core.errors import Place
from balaf_gui.scenario.document import Document


class Editor(QObject):
    opened = Signal()
    changed = Signal()
    """After any change, an opening too."""

    saved: Document
    """As it was last read or written."""
    _versions: list[Document]
    _at: int
    _gesture: Hashable

    def __init__(self, document: Document, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._reset(document)

    @property
    def document(self) -> Document:
        return self._versions[self._at]

    @property
    def is_modified(self) -> bool:
        return self.document.scenario != self.saved.scenario

    @property
    def can_undo(self) -> bool:
        return self._at > 0

    @property
    def can_redo(self) -> bool:
        return self._at + 1 < len(self._versions)

    def open(self, document: Document) -> None:
        self._reset(document)
        self.opened.emit()
        self.changed.emit()

    def edit(self, *changes: tuple[Place, object], gesture: Hashable = None) -> None:
        """Raises `BalafError`, and then nothing has changed. One gesture is one step of undo."""
        self.adopt(self.document.edited(changes), gesture)

    def adopt(self, edited: Document, gesture: Hashable = None) -> None:
        """Make another version of this scenario the current one."""
        if self.document.path and edited.path != self.document.path:
            edited = edited.moved_to(self.document.path)
        if edited.scenario == self.document.scenario:
            return
        if gesture is None or gesture != self._gesture:
            self._at += 1
        self._versions[self._at :] = [edited]
        self._gesture = gesture
        self.changed.emit()

    def undo(self) -> None:
        self._move(-self.can_undo)

    def redo(self) -> None:
        self._move(self.can_redo)

    def save_as(self, path: Path) -> None:
        self.saved = self.document.saved_as(path)
        self._versions = [version.moved_to(path) for version in self._versions]
        self.changed.emit()

    def _move(self, steps: int) -> None:
        self._at += steps
        self._gesture = None
        self.changed.emit()

    def _reset(self, document: Document) -> None:
        if document.path:
            document = replace(document, path=document.path.absolute())
        self._versions = [document]
        self._at = 0
        self.saved = document
        self._gesture = None
