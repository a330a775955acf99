"""The scenes of a lesson by their titles, which a drag or the keys put in order."""

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QListWidget

from balaf_gui.core.words import isolated
from balaf_gui.lessons.lesson import Lesson
from balaf_gui.ui.widgets.controls import tip
from balaf_gui.ui.widgets.keys import native_words

Key = Qt.Key
_CELL = QSize(162, 27)
_WAYS = {Key.Key_Left: -1, Key.Key_Right: 1, Key.Key_Home: -1000, Key.Key_End: 1000}
_HINT = "Drag it, or press Ctrl+← or Ctrl+→."
_DELETING = (Key.Key_Delete, Key.Key_Backspace)


class SceneStrip(QListWidget):
    """The strip only reports what the user asks for. `display` changes it."""

    chosen = Signal(int)
    moved = Signal(int)
    """The argument is the index to which the current scene goes."""
    deleted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Scenes")
        self.setFlow(QListWidget.Flow.LeftToRight)
        self.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.setWrapping(True)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setFixedHeight(4 * _CELL.height() + 12)
        self.pressed.connect(lambda index: self.chosen.emit(index.row()))
        self.model().rowsMoved.connect(self._report_drop)

    def display(self, lesson: Lesson, index: int) -> None:
        if self.count() != len(lesson.scenes):
            self.clear()
            self.addItems([""] * len(lesson.scenes))
        for at, scene in enumerate(lesson.scenes):
            self.item(at).setText(f"{at + 1}  {isolated(scene.title)}")
            self.item(at).setToolTip(tip(scene.title, native_words(_HINT)))
            self.item(at).setSizeHint(_CELL)
        self.setCurrentRow(index)

    def event(self, event: QEvent) -> bool:
        """Keep these keys from the shortcuts, which would step the run or undo an answer."""
        is_own = isinstance(event, QKeyEvent) and event.key() in (*_WAYS, *_DELETING)
        if is_own and event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if way := _WAYS.get(Key(event.key())):
            if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:  # Home and End, with no Fn.
                way *= self.count()
            is_moving = event.modifiers() & Qt.KeyboardModifier.ControlModifier
            to = min(max(self.currentRow() + way, 0), self.count() - 1)
            (self.moved if is_moving else self.chosen).emit(to)
        elif event.key() in _DELETING:
            self.deleted.emit()
        else:
            event.ignore()

    def _report_drop(self, _: object, row: int, last: int, parent: object, before: int) -> None:
        self.moved.emit(before - (before > row))
