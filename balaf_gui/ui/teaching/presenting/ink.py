"""The pointer and the pen, on a clear sheet over whichever page is showing."""

from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QEnterEvent,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QRadialGradient,
)
from PySide6.QtWidgets import QWidget

from balaf_gui.app.application import Application
from balaf_gui.app.view import InkStroke, Page
from balaf_gui.ui.widgets import painting, theme

_RED = "#f01e1e"
_GLOW, _NIB, _RUBBER = 18, 3.2, 12
_IN_HAND = {"pen": False, "pointer": False, "tool": None}
Button = Qt.MouseButton


class InkLayer(QWidget):
    """Takes the mouse only while the pen or the pointer is on. The side panels still work."""

    def __init__(self, app: Application, pages: QWidget) -> None:
        super().__init__(pages.parentWidget())
        self._view, self._pages = app.view, pages
        self._wet: list[tuple[float, float]] = []
        self.dot: QPointF | None = None
        self.setMouseTracking(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        pages.installEventFilter(self)
        for name in _IN_HAND:
            app.view.watch(partial(self._put_down_all_but, name), name)
        app.view.watch(self._follow, "pen", "pointer", "sheet")
        app.view.watch(self._follow, "ink")
        app.editor.opened.connect(self._forget_loose_ink)
        self._follow()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Move):
            self.setGeometry(self._pages.geometry())
        return False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        state, at = self._view.state, event.position()
        if state.pointer:
            self._move_dot(at)
        elif event.buttons() & Button.RightButton:
            reach = theme.zoomed(_RUBBER)
            rubber = QRectF(at, at).adjusted(-reach, -reach, reach, reach)
            rubbed = [each for each in state.ink_shown if self._touches(each, rubber)]
            self._view.change(ink=tuple(each for each in state.ink if each not in rubbed))
        elif event.buttons() & Button.LeftButton:
            self._wet.append((at.x() / self.width(), at.y() / self.height()))
            self.update(self._around(self._path(self._wet[-2:]).boundingRect()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        state, points, self._wet = self._view.state, tuple(self._wet), []
        if points:
            self._view.change(ink=(*state.ink, InkStroke(state.sheet, points)))

    def enterEvent(self, event: QEnterEvent) -> None:
        self._move_dot(event.position() if self._view.state.pointer else None)

    def leaveEvent(self, event: QEvent) -> None:
        self._move_dot(None)

    def paintEvent(self, event: QPaintEvent) -> None:
        strokes = [*(each.points for each in self._view.state.ink_shown), tuple(self._wet)]
        paths = [self._path([*points]) for points in strokes if points]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for colour, width in ((theme.current().paper, _NIB + 2), (_RED, _NIB)):
                nib = painting.pen(colour, width * theme.zoom())
                nib.setCapStyle(Qt.PenCapStyle.RoundCap)
                for path in paths:
                    painter.strokePath(path, nib)
            if self.dot is not None:
                radius = theme.zoomed(_GLOW)
                glow = QRadialGradient(self.dot, radius)
                glow.setColorAt(0, QColor("white"))
                for share, opacity in ((0.2, 1), (0.45, 1), (0.55, 0.45), (1, 0)):
                    glow.setColorAt(share, theme.translucent(_RED, opacity))
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(glow)
                painter.drawEllipse(self.dot, radius, radius)

    def _path(self, points: list[tuple[float, float]]) -> QPainterPath:
        """The first point is repeated with a tiny offset, so that a click leaves a dot."""
        pixels = np.array(points) * (self.width(), self.height())
        return painting.polyline(*np.vstack([pixels[0] + 0.1, pixels]).T)

    def _touches(self, stroke: InkStroke, area: QRectF) -> bool:
        """The path is traced there and back, so that it encloses no area."""
        return self._path([*stroke.points, *stroke.points[::-1]]).intersects(area)

    def _around(self, area: QRectF) -> QRect:
        margin = theme.zoomed(_GLOW) + 2
        return area.adjusted(-margin, -margin, margin, margin).toAlignedRect()

    def _move_dot(self, at: QPointF | None) -> None:
        for each in (self.dot, at):
            if each is not None:
                self.update(self._around(QRectF(each, each)))
        self.dot = at

    def _put_down_all_but(self, name: str) -> None:
        if getattr(self._view.state, name):
            self._view.change(**{other: off for other, off in _IN_HAND.items() if other != name})

    def _forget_loose_ink(self) -> None:
        """Ink drawn outside a lesson belongs to the scenario that has just been closed."""
        kept = (each for each in self._view.state.ink if not isinstance(each.sheet, Page))
        self._view.change(ink=tuple(kept))

    def _follow(self) -> None:
        state, shapes = self._view.state, Qt.CursorShape
        is_held = state.pen or state.pointer
        self._wet = []
        self.dot = QPointF(self.mapFromGlobal(self.cursor().pos())) if state.pointer else None
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, not is_held)
        self.setCursor(shapes.BlankCursor if state.pointer else shapes.CrossCursor)
        self.setGeometry(self._pages.geometry())
        self.setVisible(is_held or bool(state.ink_shown))
        self.update()
