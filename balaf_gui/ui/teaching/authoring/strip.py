"""The scenes of a lesson as a row of thumbnails, which a drag or the keys put in order."""

from PySide6.QtCore import QEvent, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import QIcon, QImage, QKeyEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyleOptionViewItem

from balaf_gui.core.words import isolated
from balaf_gui.lessons.lesson import Lesson
from balaf_gui.ui.teaching.presenting.stills import SceneThumbnails
from balaf_gui.ui.widgets import painting, theme
from balaf_gui.ui.widgets.controls import tip
from balaf_gui.ui.widgets.keys import native_words

Key = Qt.Key
_CELL, _PICTURE = QSize(148, 106), QSize(136, 76)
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
        self.setIconSize(_PICTURE)
        self.setHorizontalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedHeight(_CELL.height() + 14)
        self.thumbnails = SceneThumbnails(self)
        self.thumbnails.ready.connect(self._set_picture)
        self._shown: object = None
        self.pressed.connect(lambda index: self.chosen.emit(index.row()))
        self.model().rowsMoved.connect(self._report_drop)

    def display(self, lesson: Lesson, index: int) -> None:
        if self._shown != (lesson, theme.current()):
            self._shown = lesson, theme.current()
            if self.count() != len(lesson.scenes):
                self.clear()
                blank = QIcon(painting.pixmap(QSizeF(_PICTURE), 1, lambda _: None))
                for _ in lesson.scenes:
                    QListWidgetItem(blank, "", self)
            for at, scene in enumerate(lesson.scenes):
                self.item(at).setText(f"{at + 1}  {isolated(scene.title)}")
                self.item(at).setToolTip(tip(scene.title, native_words(_HINT)))
                self.item(at).setSizeHint(_CELL)
            self.thumbnails.request(lesson)
        self.setCurrentRow(index)

    def rest(self) -> None:
        self._shown = None
        self.clear()
        self.thumbnails.drop()

    def event(self, event: QEvent) -> bool:
        """Keep these keys from the shortcuts, which would step the run or undo an answer."""
        is_asked = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride
        if is_asked and isinstance(event, QKeyEvent) and event.key() in (*_WAYS, *_DELETING):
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

    def initViewItemOption(self, option: QStyleOptionViewItem) -> None:
        super().initViewItemOption(option)
        option.decorationPosition = QStyleOptionViewItem.Position.Top
        option.displayAlignment = Qt.AlignmentFlag.AlignHCenter

    def _report_drop(self, _: object, row: int, last: int, parent: object, before: int) -> None:
        self._shown = None  # Qt has moved the item, even if the file refuses the move.
        self.moved.emit(before - (before > row))

    def _set_picture(self, index: int, image: QImage) -> None:
        size = _PICTURE * self.devicePixelRatioF()
        small = image.scaled(size, mode=Qt.TransformationMode.SmoothTransformation)
        small.setDevicePixelRatio(self.devicePixelRatioF())
        self.item(index).setData(Qt.ItemDataRole.DecorationRole, small)
