"""Placing, dragging and rewording a scene's callouts with the mouse, on the stage itself."""

from math import floor, log10
from operator import sub
from typing import NamedTuple

from PySide6.QtCore import QEvent, QLineF, QObject, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QLineEdit

from balaf_gui.app.authoring import LessonAuthor
from balaf_gui.app.view import ViewStore
from balaf_gui.ui.stage.callouts import PlacedCallout
from balaf_gui.ui.stage.stage import Stage

Key, Kind, Shape = Qt.Key, QEvent.Type, Qt.CursorShape
_GRIP = 18
"""A click within this many pixels of an arrow's tip drags the tip."""


class CalloutDrag(NamedTuple):
    start: QPointF
    placed: PlacedCallout
    moves_place: bool
    """Otherwise only the words move, and the arrow goes on pointing where it did."""


class CalloutTool(QObject):
    changed = Signal()

    def __init__(self, author: LessonAuthor, view: ViewStore, stage: Stage) -> None:
        super().__init__(stage)
        self._author, self._view, self._stage = author, view, stage
        self.is_armed = False
        self.words = QLineEdit(stage, placeholderText="Type, and press Enter", maxLength=200)
        self.words.setAccessibleName("The callout's words")
        self.words.hide()
        self.words.returnPressed.connect(self._enter)
        self._new: dict[str, object] | None = None
        """The keys of a new callout while its text is typed. None for an existing callout."""
        self._drag: CalloutDrag | None = None
        self._dragged: dict[str, object] = {}
        for watched in (stage, stage.viewport(), self.words):
            watched.installEventFilter(self)
        view.watch(self._put_down, "scene_index", "presenting")
        author.changed.connect(lambda: None if author.is_on_stage else self._put_down())

    def arm(self, is_armed: bool) -> None:
        self.is_armed = is_armed
        self._stage.viewport().setCursor(Shape.CrossCursor if is_armed else Shape.ArrowCursor)
        if is_armed:
            self._view.change(tool=None)
            self._stage.setFocus()
        self.changed.emit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        state = self._view.state
        if not self._author.is_on_stage or state.presenting or state.tool:
            return False
        if isinstance(event, QKeyEvent) and event.type() != Kind.KeyRelease:
            return self._take_key(watched, event)
        if watched is self.words and event.type() == Kind.FocusOut and self.words.text():
            QTimer.singleShot(0, self, self._enter_if_left)
        elif isinstance(event, QMouseEvent) and watched is self._stage.viewport():
            return self._take_mouse(event)
        return False

    def _take_key(self, watched: QObject, event: QKeyEvent) -> bool:
        is_escape = event.key() == Key.Key_Escape and (self.is_armed or self.words.isVisible())
        is_delete = event.key() in (Key.Key_Delete, Key.Key_Backspace) and watched is self._stage
        if not (is_escape or (is_delete and self._author.callout is not None)):
            return False
        event.accept()
        if event.type() == Kind.KeyPress:
            self._put_down() if is_escape else self._author.delete_callout()
        return True

    def _take_mouse(self, event: QMouseEvent) -> bool:
        point, kind = event.position(), event.type()
        if kind == Kind.MouseMove:
            return self._move(point)
        if event.button() != Qt.MouseButton.LeftButton:
            return False
        if kind == Kind.MouseButtonRelease:
            return self._release()
        if self.words.isVisible():
            self._enter() if self.words.text() else self._put_down()
            return True
        if self.is_armed:
            if keys := self._keys_at(point):
                self._type(point, keys, "")
            return True
        if (drag := self._drag_from(point)) is None:
            return False
        self._author.select_callout(self._author.scene.callouts.index(drag.placed.callout))
        self.changed.emit()
        if kind == Kind.MouseButtonDblClick:
            self._type(point, None, drag.placed.callout.text)
        else:
            self._drag = drag
        return True

    def _drag_from(self, point: QPointF) -> CalloutDrag | None:
        on_board = point / self._stage.figure.scale()
        for each in self._stage.board.callouts[::-1]:
            has_place, is_label = bool(each.callout.at), each.callout.style == "label"
            if each.box.contains(on_board):
                return CalloutDrag(point, each, has_place and is_label)
            if not is_label and QLineF(each.point, on_board).length() < _GRIP:
                return CalloutDrag(point, each, moves_place=True)
        return None

    def _move(self, point: QPointF) -> bool:
        if self._drag is None:
            is_over = not self.is_armed and self._drag_from(point) is not None
            usual = Shape.CrossCursor if self.is_armed else Shape.ArrowCursor
            self._stage.viewport().setCursor(Shape.SizeAllCursor if is_over else usual)
            return is_over or self.is_armed
        (start, placed, moves_place), scale = self._drag, self._stage.figure.scale()
        if self._dragged or (point - start).manhattanLength() >= QApplication.startDragDistance():
            if not moves_place:
                way = placed.box.center() + (point - start) / scale - placed.point
                plot = placed.plot
                shares = way.x() / plot.width(), -way.y() / plot.height()
                self._dragged = {"offset": tuple(round(share, 3) for share in shares)}
            elif keys := self._keys_at(placed.point * scale + point - start):
                self._dragged = keys | {"target": None}
            self._author.preview_callout(self._dragged)
        return True

    def _release(self) -> bool:
        drag, keys, author = self._drag, self._dragged, self._author
        self._drag, self._dragged = None, {}
        if keys and author.callout is not None:
            author.preview_callout({})
            author.change({("callouts", author.callout, key): keys[key] for key in keys})
        return drag is not None

    def _keys_at(self, point: QPointF) -> dict[str, object] | None:
        """A place is rounded to about a pixel, so that the file stays readable."""
        if (found := self._stage.place_at(point)) is None:
            return None
        name, at = found
        axes = next(each for each in self._stage.board.plots if each.name == name)
        spans = map(sub, axes.place(axes.area.topRight()), axes.place(axes.area.bottomLeft()))
        digits = (3 - floor(log10(span)) for span in spans)
        return {"plot": name, "at": tuple(map(round, map(float, at), digits))}

    def _type(self, point: QPointF, new: dict[str, object] | None, words: str) -> None:
        self._new, box = new, self.words
        box.setText(words)
        box.resize(200, box.sizeHint().height())
        left = min(round(point.x()), self._stage.width() - box.width())
        box.move(left, min(round(point.y()), self._stage.height() - box.height()))
        box.show()
        box.setFocus()
        box.selectAll()

    def _enter(self) -> None:
        author, words = self._author, self.words.text()
        if self.words.isHidden():
            return
        if self._new is None:
            author.change({("callouts", author.callout or 0, "text"): words})
        elif not author.add_callout({"text": words, **self._new}):
            return
        self._put_down()

    def _enter_if_left(self) -> None:
        if self._stage.window().focusWidget() is not self.words:
            self._enter()

    def _put_down(self) -> None:
        had_keys = self.words.hasFocus()
        self.words.clear()
        self.words.hide()
        self._drag, self._dragged = None, {}
        if had_keys:
            self._stage.setFocus()
        if self.is_armed:
            self.arm(False)
