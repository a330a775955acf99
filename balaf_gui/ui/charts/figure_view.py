"""A figure in the window. Its charts get a read-out, zoom and pan, and a menu of their own."""

import atexit
from collections.abc import Mapping
from functools import partial
from typing import Any, TypeVar
from weakref import WeakSet

from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QBrush,
    QColor,
    QContextMenuEvent,
    QMouseEvent,
    QPainter,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QGraphicsScene, QGraphicsView, QMenu
from shiboken6 import Shiboken

from balaf_gui.explain.viewport import ChartView, Viewport
from balaf_gui.ui.charts.chart import Chart, Readout
from balaf_gui.ui.charts.figure import Figure
from balaf_gui.ui.charts.map_view import MapView
from balaf_gui.ui.widgets import painting, symbols, theme
from balaf_gui.ui.widgets.controls import button, label

Zoomable = TypeVar("Zoomable", Chart, MapView)
_NOTCH = 2**0.25
"""One notch of the wheel zooms by this factor."""
_views: "WeakSet[FigureView]" = WeakSet()


@atexit.register
def _destroy_views() -> None:
    """Delete the views before PySide's clean-up, which can crash on items in a scene."""
    for view in filter(Shiboken.isValid, list(_views)):
        Shiboken.delete(view)


class FigureView(QGraphicsView):
    """A subclass has `compose`, and calls `refresh` when there is something else to show."""

    picked = Signal(object)
    """It carries the key of the mark or point that was clicked."""
    ground = "paper"
    """On the side "panel", which scrolls, the wheel zooms only while Ctrl is held."""

    def __init__(self, name: str) -> None:
        super().__init__()
        _views.add(self)
        self.setAccessibleName(name)
        self.setScene(QGraphicsScene(self))
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.setFrameShape(QGraphicsView.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop)
        self.setInteractive(False)
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.setOptimizationFlag(QGraphicsView.OptimizationFlag.DontAdjustForAntialiasing)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMouseTracking(True)
        self.setAcceptDrops(False)
        self.viewport().setAcceptDrops(False)
        self.viewport().setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.figure, self._dot = Figure(), painting.PaintedItem(None)
        self.scene().addItem(self.figure)
        self.scene().addItem(self._dot)
        self.readout = label(role="readout")
        self.readout.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.reset = button("Reset zoom", self._reset, "readout")
        for overlay in (self.readout, self.reset):
            overlay.setParent(self)
            overlay.hide()
        self._drag: tuple[QPointF, Chart | MapView] | None = None

    def compose(self, figure: Figure, area: QRectF) -> None:
        raise NotImplementedError

    def magnification(self) -> float:
        return theme.zoom()

    def refresh(self) -> None:
        if self.isVisible():
            scale, ground = self.magnification(), QColor(getattr(theme.current(), self.ground))
            if self.backgroundBrush() != QBrush(ground):
                self.setBackgroundBrush(ground)
            if self.figure.scale() != scale:  # Setting it repaints the whole view.
                self.figure.setScale(scale)
            self.figure.setGeometry(QRectF(QPointF(), QSizeF(self.size()) / scale))
            self.figure.display(self.compose)
        self._show_readout(None)
        zoomed = [each for each in self.figure.parts(Chart) if each.view.viewport.zoom > 1]
        self.reset.setVisible(bool(zoomed))
        if zoomed:
            self.reset.adjustSize()
            corner = zoomed[0].plot.sceneBoundingRect().topRight().toPoint()
            self.reset.move(corner - QPoint(self.reset.width(), 0))

    def set_views(self, views: Mapping[str, ChartView]) -> None:
        self.figure.views = views
        self.refresh()

    def part_at(self, kind: type[Zoomable], point: QPointF) -> Zoomable | None:
        parts = self.figure.parts(kind)
        return next((each for each in parts if each.plot.sceneBoundingRect().contains(point)), None)

    def read(self, point: QPointF) -> Readout | None:
        """Its `pixel` is in the view's coordinates, as the point is."""
        chart = self.part_at(Chart, point)
        if chart and (found := chart.read(chart.plot.mapFromScene(point))):
            return found._replace(pixel=chart.plot.mapToScene(found.pixel))
        return None

    def movable_at(self, point: QPointF) -> Chart | MapView | None:
        return self.part_at(Chart, point)

    def viewport_of(self, part: Any) -> Viewport:
        return part.view.viewport

    def move_to(self, part: Any, viewport: Viewport) -> None:
        self._change(part, viewport=viewport)

    def chart_menu(self, chart: Chart) -> QMenu:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        middle = chart.view.viewport.zoomed(2)
        menu.addAction("Zoom in", partial(self._change, chart, viewport=middle))
        menu.addAction("Reset zoom", self._reset).setEnabled(not self.reset.isHidden())
        for axis, scale in zip("xy", chart.shown[:2], strict=True):
            if scale.log is not None:
                switch = partial(self._change, chart, switched=chart.view.switched ^ {axis})
                action = menu.addAction(f"Logarithmic {axis} axis", switch)
                action.setCheckable(True)
                action.setChecked(scale.log)
        owner: QObject | None = self
        while owner and not hasattr(owner, "save_chart"):  # The window knows where files may go.
            owner = owner.parent()
        if save := getattr(owner, "save_chart", None):
            menu.addAction("Save the numbers as CSV…", partial(save, chart.shown))
        return menu

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        chart = self.part_at(Chart, QPointF(event.pos()))
        if event.reason() is QContextMenuEvent.Reason.Keyboard:
            chart = chart or next(self.figure.parts(Chart), None)
        if chart:
            self.chart_menu(chart).popup(event.globalPos())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.setSceneRect(QRectF(self.viewport().rect()))
        super().resizeEvent(event)
        self.refresh()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Show, QEvent.Type.StyleChange) and self.isVisible():
            self.refresh()
        return super().event(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        part = self.movable_at(event.position())
        is_meant = (
            self.ground == "paper" or Qt.KeyboardModifier.ControlModifier in event.modifiers()
        )
        event.setAccepted(part is not None and is_meant)
        if part and event.isAccepted():
            at, size = part.plot.mapFromScene(event.position()), part.plot.size()
            factor = _NOTCH ** (event.angleDelta().y() / 120)
            about = at.x() / size.width(), at.y() / size.height()
            self.move_to(part, self.viewport_of(part).zoomed(factor, *about))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (part := self.movable_at(event.position())) and self.viewport_of(part).zoom > 1:
            self._drag = event.position(), part

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag and event.buttons():
            (last, part), self._drag = self._drag, (event.position(), self._drag[1])
            moved, area = last - event.position(), part.plot.sceneBoundingRect()
            shares = moved.x() / area.width(), moved.y() / area.height()
            self.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)
            self.move_to(part, self.viewport_of(part).panned(*shares))
        else:
            self._show_readout(self.read(event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._drag = None
        has_panned = self.viewport().cursor().shape() == Qt.CursorShape.ClosedHandCursor
        self.viewport().unsetCursor()
        found = None if has_panned else self.read(event.position())
        if found and found.key is not None and event.button() == Qt.MouseButton.LeftButton:
            self.picked.emit(found.key)

    def leaveEvent(self, event: QEvent) -> None:
        self._show_readout(None)

    def _change(self, chart: Chart, **choices: Any) -> None:
        views = {**self.figure.views, chart.name: chart.view._replace(**choices)}
        self.set_views({name: view for name, view in views.items() if view != ChartView()})

    def _reset(self) -> None:
        views = self.figure.views.items()
        self.set_views({name: ChartView(switched=v.switched) for name, v in views if v.switched})

    def _show_readout(self, found: Readout | None) -> None:
        self._dot.setVisible(found is not None)
        self.readout.setVisible(found is not None)
        if found:
            at, readout = found.pixel.toPoint(), self.readout
            self._dot.setGeometry(at.x() - 8, at.y() - 8, 16, 16)
            self._dot.display(lambda painter, _: symbols.ring(painter, 8, 8, 4), "ring")
            readout.setText(found.words)
            readout.adjustSize()
            left = at.x() + 14 if 2 * at.x() < self.width() else at.x() - 14 - readout.width()
            top = at.y() - 10 - readout.height() if at.y() > readout.height() + 10 else at.y() + 14
            readout.move(
                max(min(left, self.width() - readout.width()), 0),
                max(min(top, self.height() - readout.height()), 0),
            )
