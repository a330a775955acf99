"""The stage: the board in the window, with its zoom, the pointer and the enlarged plot."""

from time import monotonic
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRectF, QSizeF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QMouseEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QGraphicsScene, QGraphicsView

from balaf_gui.app.view import ViewStore
from balaf_gui.explain.animation import Animation
from balaf_gui.explain.plots import Plot, plots_with_room
from balaf_gui.explain.session import Snapshot
from balaf_gui.ui.charts.colouring import COLOURINGS, Colouring
from balaf_gui.ui.stage import charts, layout
from balaf_gui.ui.stage.board import Board
from balaf_gui.ui.stage.row import LearnerRow
from balaf_gui.ui.widgets import theme

_NOTCH = 2**0.25
"""One notch of the wheel zooms by this factor."""
_FRAME_MILLISECONDS = 16
_PARKED = 4.0
"""A pointer that has been still for this many seconds is not in use."""


class ShownMap(NamedTuple):
    learner: int
    colouring: Colouring
    area: QRectF
    """The area is in the stage's pixels, and spans what the `Viewport` has in sight."""


class Stage(QGraphicsView):
    pointed = Signal(object)
    """The signal carries the item under the pointer, or None."""
    chosen = Signal(int)

    def __init__(self, view: ViewStore) -> None:
        self.snapshot: Snapshot | None = None
        super().__init__()
        self.setScene(QGraphicsScene(self))
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.setBackgroundBrush(QColor(theme.current().paper))
        self.setFrameShape(QGraphicsView.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop)
        self.setInteractive(False)
        self.setOptimizationFlag(QGraphicsView.OptimizationFlag.DontAdjustForAntialiasing)
        self.setMouseTracking(True)
        self.setAccessibleName("Stage")
        self.setMinimumSize(300, 260)
        self.setAcceptDrops(False)
        self.viewport().setAcceptDrops(False)
        self._view = view
        view.watch(self._enlarge, "enlarged", "plots", "explains")
        drawn = "viewport", "old_marks", "found", "animates", "is_asking"
        beats = "lesson", "scene_index", "is_revealed", "has_played", "built"
        view.watch(lambda: self.display(self.snapshot, self._horizon), *drawn, *beats)
        view.watch(lambda: self.board.set_backdrop(view.state.backdrop), "backdrop")
        self._horizon = 0
        self._has_begun = False
        self._pointed_at = -_PARKED
        """The pointer last moved on a map at this time."""
        self._drag: tuple[QPointF, QRectF] | None = None
        self._animation = Animation()
        self._frames = QTimer(self, interval=_FRAME_MILLISECONDS)
        self._frames.timeout.connect(self._animate)
        self.board = Board()
        self.scene().addItem(self.board)
        self.curves = self.board.curves
        self._pointer: int | None = None
        self._marked: tuple[float, float] | None = None

    @property
    def rows(self) -> list[LearnerRow]:
        return self.board.rows

    def display(self, snapshot: Snapshot | None, horizon: int) -> None:
        self._point(None)
        self._make_room(snapshot)
        self.snapshot = snapshot
        self.board.display(snapshot, self._view.state)
        self._horizon = horizon
        self._arrange()
        self._animation.show(snapshot if self._view.state.animates else None, monotonic())
        self._animate()

    def set_horizon(self, horizon: int) -> None:
        self._horizon = horizon
        if self.snapshot:
            end = self._view.state.axis_end(horizon)
            self.board.set_last_query(charts.query_axis_end(self.snapshot.query, end))

    def mark(self, position: tuple[float, float] | None) -> None:
        """Ring a place on every map, while the pointer is on no item."""
        self._marked = position
        self._ring()

    def restyle(self) -> None:
        """Follow a change of the theme or the zoom."""
        self.setBackgroundBrush(QColor(theme.current().paper))
        self.board.restyle()
        self._enlarge()

    def _animate(self) -> None:
        now = monotonic()
        for row in self.rows:
            row.move(self._animation.motion(row.learner, now))
        if self._animation.is_over(now):
            self._frames.stop()
        else:
            self._frames.start()

    def _enlarge(self) -> None:
        self._point(None)
        self._arrange()

    def maps_shown(self) -> list[ShownMap]:
        return [
            ShownMap(row.learner, colouring, item.mapRectToScene(item.rect()))
            for row in self.rows
            for colouring, item in zip(COLOURINGS, row.maps, strict=True)
            if item.isVisible()
        ]

    def map_at(self, point: QPointF) -> QRectF | None:
        return next((shown.area for shown in self.maps_shown() if shown.area.contains(point)), None)

    def place_at(self, point: QPointF) -> tuple[str, tuple[float, float]] | None:
        """Return a callout's `plot` and `at` for a point of the viewport."""
        point = self._on_board(point)
        hit = next((each for each in self.board.axes() if each.area.contains(point)), None)
        return (hit.name, hit.place(point)) if hit else None

    def callout_at(self, point: QPointF) -> int | None:
        return self.board.callout_at(self._on_board(point))

    def item_at(self, point: QPointF) -> int | None:
        """Find the item nearest to a point of the viewport, if any is near."""
        row = self._row_at(point)
        return row.item_at(self._on_board(point)) if row else None

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.setSceneRect(QRectF(self.viewport().rect()))
        super().resizeEvent(event)
        self._arrange()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._track(is_on_map=self.map_at(event.position()) is not None)
        if self._drag and event.buttons():
            last, area = self._drag
            self._drag, moved = (event.position(), area), last - event.position()
            across, down = moved.x() / area.width(), moved.y() / area.height()
            self._view.change(viewport=self._view.state.viewport.panned(across, down))
        else:
            self._point(self.item_at(event.position()))

    def wheelEvent(self, event: QWheelEvent) -> None:
        if area := self.map_at(event.position()):
            factor, at = _NOTCH ** (event.angleDelta().y() / 120), event.position() - area.topLeft()
            about = at.x() / area.width(), at.y() / area.height()
            self._view.change(viewport=self._view.state.viewport.zoomed(factor, *about))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._drag = None
        self.viewport().unsetCursor()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._view.state.viewport.zoom > 1 and (area := self.map_at(event.position())):
            self._drag = event.position(), area
            self.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)
        if event.button() == Qt.MouseButton.LeftButton and (row := self._row_at(event.position())):
            self.chosen.emit(row.learner)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            under = self.board.plot_at(self._on_board(event.position()))
            self._view.change(enlarged=None if self._alone else under)

    def leaveEvent(self, event: QEvent) -> None:
        self._point(None)
        self._track(is_on_map=False)

    def _track(self, *, is_on_map: bool) -> None:
        self._pointed_at = monotonic() if is_on_map else -_PARKED
        if self.snapshot and self.snapshot.query and not (is_on_map or self._has_begun):
            self._has_begun = True
            self._arrange()

    def _make_room(self, snapshot: Snapshot | None) -> None:
        """The curves come with the first query and then stay. They wait while a map is in use."""
        before = self.snapshot
        if snapshot is None or before is None:
            self._has_begun = bool(snapshot and snapshot.query)
        elif snapshot.query and not self._has_begun:
            is_in_use = before.query > 0 or monotonic() - self._pointed_at < _PARKED
            self._has_begun = snapshot.is_over or not is_in_use

    @property
    def _alone(self) -> Plot | None:
        plot = Plot.named(self._view.state.enlarged)
        return plot if plot and self.snapshot and plot.applies(self.snapshot) else None

    def _on_board(self, point: QPointF) -> QPointF:
        return QPointF(point) / self.board.scale()

    def _row_at(self, point: QPointF) -> LearnerRow | None:
        return next((row for row in self.rows if row.covers(self._on_board(point))), None)

    def _point(self, item: int | None) -> None:
        if item == self._pointer:
            return
        self._pointer = item
        self._ring()
        self.pointed.emit(item)

    def _ring(self) -> None:
        item, snapshot = self._pointer, self.snapshot
        position = snapshot.canvas.position(item) if snapshot and item is not None else self._marked
        for row in self.rows:
            row.point_at(position)

    def _arrange(self) -> None:
        if self.snapshot is None:
            return
        width, height = layout.least_room(1 if self._alone else len(self.rows))
        zoom = max(min(theme.zoom(), self.width() / width, self.height() / height), 1.0)
        self.board.setScale(zoom)
        state = self._view.state
        has_begun = self._has_begun or bool(state.scene and state.scene.plots)
        plots = plots_with_room(state.chosen_plots(self.snapshot), has_begun=has_begun)
        self.board.arrange(QSizeF(self.size()) / zoom, plots, self._alone)
        self.set_horizon(self._horizon)
