"""The scenes of a lesson as a row of thumbnails, which a drag or the keys put in order."""

from PySide6.QtCore import QEvent, QPoint, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QListWidget, QListWidgetItem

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
        self.setViewMode(QListWidget.ViewMode.IconMode)
        self.setWrapping(False)
        self.setIconSize(_PICTURE)
        self.setGridSize(_CELL)
        self.setHorizontalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedHeight(_CELL.height() + 14)
        self.thumbnails = SceneThumbnails(self)
        self.thumbnails.ready.connect(self._set_picture)
        self._shown: object = None
        self._pressed_at: QPoint | None = None
        self._gap: int | None = None
        """The scene that is being dragged would land before this one."""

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

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        if event.button() == Qt.MouseButton.LeftButton and self.indexAt(point).isValid():
            self._pressed_at = point
            self.chosen.emit(self.indexAt(point).row())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point, bar = event.position().toPoint(), self.horizontalScrollBar()
        if self._pressed_at is None or not event.buttons():
            return
        is_far = (point - self._pressed_at).manhattanLength() > QApplication.startDragDistance()
        if is_far or self._gap is not None:
            beyond = (point.x() > self.viewport().width() - 30) - (point.x() < 30)
            bar.setValue(bar.value() + 20 * beyond)
            self._gap = min(max(round((point.x() + bar.value()) / _CELL.width()), 0), self.count())
            self.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)
            self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        gap, self._gap, self._pressed_at = self._gap, None, None
        self.viewport().unsetCursor()
        self.viewport().update()
        if gap is not None:
            self.moved.emit(gap - (gap > self.currentRow()))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._gap is not None:
            x = max(self._gap * _CELL.width() - self.horizontalScrollBar().value(), 2)
            with QPainter(self.viewport()) as painter:
                painter.fillRect(x - 2, 0, 4, _CELL.height(), QColor(theme.current().link))

    def _set_picture(self, index: int, image: QImage) -> None:
        size = _PICTURE * self.devicePixelRatioF()
        small = image.scaled(size, mode=Qt.TransformationMode.SmoothTransformation)
        small.setDevicePixelRatio(self.devicePixelRatioF())
        self.item(index).setData(Qt.ItemDataRole.DecorationRole, small)
