"""A clear sheet over the stage while a tool is held. It takes the pointer, or a keyboard cursor."""

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt
from PySide6.QtGui import QKeySequence, QMouseEvent, QPainter, QPaintEvent, QShortcut
from PySide6.QtWidgets import QWidget

from balaf_gui.app.view import BLIND, ERASER, Tool
from balaf_gui.explain.canvas import Space
from balaf_gui.ui.stage.tools.map_tools import Gesture, MapTools
from balaf_gui.ui.widgets import painting, symbols, theme

Shape = Qt.CursorShape
_PANNING = Qt.MouseButton.MiddleButton | Qt.MouseButton.RightButton
"""A drag with these pans the maps even while a tool is held."""
_CURSORS = {
    (): Shape.SizeAllCursor,
    ("bottom",): Shape.SizeVerCursor,
    ("top",): Shape.SizeVerCursor,
    ("bottom", "left"): Shape.SizeBDiagCursor,
    ("right", "top"): Shape.SizeBDiagCursor,
    ("bottom", "right"): Shape.SizeFDiagCursor,
    ("left", "top"): Shape.SizeFDiagCursor,
}


class ToolOverlay(QWidget):
    def __init__(self, map_tools: MapTools) -> None:
        super().__init__(map_tools.stage)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._map_tools, self._viewport = map_tools, map_tools.stage.viewport()
        self._point: QPointF | None = None
        self._by_key = False
        self._viewport.installEventFilter(self)
        for key, way in (("Left", (-1, 0)), ("Right", (1, 0)), ("Up", (0, -1)), ("Down", (0, 1))):
            QShortcut(QKeySequence(f"Shift+{key}"), self, lambda way=way: self._nudge(*way))
        QShortcut(QKeySequence("Shift+Return"), self, self._enter)
        map_tools.changed.connect(self._refresh)
        self._refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        map_tools, kind = self._map_tools, event.type()
        if kind == QEvent.Type.Resize:
            self.setGeometry(self._viewport.geometry())
        if map_tools.state.tool is None or not isinstance(event, QMouseEvent):
            return False
        if (event.buttons() | event.button()) & _PANNING:
            return False
        if kind == QEvent.Type.MouseMove:
            self._by_key = False
            self._move_to(event.position())
            return map_tools.state.tool is not Tool.ASK
        if event.button() == Qt.MouseButton.LeftButton:
            if kind == QEvent.Type.MouseButtonRelease:
                map_tools.release()
            elif kind == QEvent.Type.MouseButtonPress or map_tools.state.tool is not Tool.ASK:
                map_tools.press(event.position())
        return True

    def paintEvent(self, event: QPaintEvent) -> None:
        map_tools, colours, point = self._map_tools, theme.current(), self._point
        gesture = map_tools.gesture or (point and map_tools.over(point))
        if not (gesture and point):
            return
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setClipRect(gesture.area)
            symbols.ring(painter, point.x(), point.y(), theme.zoomed(7 if self._by_key else 2))
            if map_tools.state.tool is Tool.PAINT:
                self._paint_stroke(painter, gesture, point)
            elif map_tools.gesture and not gesture.grip:
                box = QRectF(gesture.points[0], point).normalized()
                if gesture.canvas.space is Space.LINE:
                    box.setTop(gesture.area.top())
                    box.setBottom(gesture.area.bottom())
                painter.setPen(painting.pen(colours.abstain, 1.6 * theme.zoom(), (3, 2)))
                painter.drawRect(box)

    def _paint_stroke(self, painter: QPainter, gesture: Gesture, point: QPointF) -> None:
        state, colours = self._map_tools.state, theme.current()
        others = {BLIND: colours.abstain, ERASER: colours.faint, "unrelated": colours.quiet}
        colour = others.get(state.paint) or colours.of_class("ABC".index(state.paint))
        radius = state.brush * gesture.area.width()
        for centre in gesture.points:
            symbols.dot(painter, centre.x(), centre.y(), radius, theme.translucent(colour, 0.25))
        symbols.ring(painter, point.x(), point.y(), radius)

    def _refresh(self) -> None:
        self.setGeometry(self._viewport.geometry())
        self.setVisible(self._map_tools.state.tool is not None)
        self.update()
        if self._map_tools.state.tool is None:
            self._viewport.unsetCursor()

    def _move_to(self, point: QPointF) -> None:
        self._point = point
        self._map_tools.move(point)
        over = self._map_tools.gesture or self._map_tools.over(point)
        shape = Shape.CrossCursor if over else Shape.ArrowCursor
        if over and over.grip:
            shape = _CURSORS.get(over.grip.edges, Shape.SizeHorCursor)
        self._viewport.setCursor(shape)
        self.update()

    def _nudge(self, across: int, down: int) -> None:
        over, self._by_key = self._point and self._map_tools.over(self._point), True
        if self._point and over:
            moved = self._point + QPointF(across, down) * (over.area.width() / 50)
            self._move_to(moved if over.area.contains(moved) else self._point)
        elif shown := self._map_tools.stage.maps_shown():
            followed = [each for each in shown if each.learner == self._map_tools.state.focus]
            self._move_to((followed or shown)[0].area.center())

    def _enter(self) -> None:
        if self._map_tools.gesture:
            self._map_tools.release()
        elif self._point:
            self._map_tools.press(self._point)
