"""The stage: the board in the window, with the pointer, animation and the enlarged plot."""

from collections.abc import Mapping
from time import monotonic
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent

from balaf_gui.app.view import ViewStore
from balaf_gui.explain.animation import Animation
from balaf_gui.explain.plots import KINDS, MAP_KINDS, Plot
from balaf_gui.explain.session import Snapshot
from balaf_gui.explain.viewport import ChartView, Viewport
from balaf_gui.ui.charts.chart import Chart
from balaf_gui.ui.charts.colouring import Colouring
from balaf_gui.ui.charts.figure import Figure
from balaf_gui.ui.charts.figure_view import FigureView
from balaf_gui.ui.charts.map_view import MapView
from balaf_gui.ui.stage import layout
from balaf_gui.ui.stage.board import Board, StageContent
from balaf_gui.ui.stage.curves import query_axis_end
from balaf_gui.ui.widgets import theme

_FRAME_MILLISECONDS = 16


class ShownMap(NamedTuple):
    learner: int | None
    colouring: Colouring
    area: QRectF
    """The area is in the stage's pixels, and spans what the `Viewport` has in sight."""


class Stage(FigureView):
    pointed = Signal(object)
    """The signal carries the item under the pointer, or None."""
    chosen = Signal(int)

    def __init__(self, view: ViewStore) -> None:
        self.snapshot: Snapshot | None = None
        super().__init__("Stage")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(300, 260)
        self.board, self._view, self._animation = Board(), view, Animation()
        view.watch(self._redraw, "enlarged", "plots", "explains", "backdrop", "charts")
        drawn = "viewport", "animates", "is_asking"
        beats = "lesson", "scene_index", "is_revealed", "has_played", "built"
        view.watch(lambda: self.display(self.snapshot, self._horizon), *drawn, *beats)
        self._state, self._horizon = view.state, 0
        self._frames = QTimer(self, singleShot=True, interval=_FRAME_MILLISECONDS)
        self._frames.timeout.connect(self.refresh)
        self._pointer: int | None = None
        self._marked: tuple[float, float] | None = None

    def display(self, snapshot: Snapshot | None, horizon: int) -> None:
        self._point(None)
        self.snapshot, self._horizon = snapshot, horizon
        self._animation.show(snapshot if self._view.state.animates else None, monotonic())
        self._redraw()

    def set_horizon(self, horizon: int) -> None:
        if horizon != self._horizon:
            self._horizon = horizon
            self.refresh()

    def mark(self, position: tuple[float, float] | None) -> None:
        """Ring a place on every map, while the pointer is on no item."""
        self._marked = position
        self._ring()

    def compose(self, figure: Figure, area: QRectF) -> None:
        snapshot, state, now = self.snapshot, self._state, monotonic()
        if snapshot is None:
            self.board = Board()
            return
        kinds = state.chosen_plots(snapshot)
        self.setAccessibleDescription(
            " ".join(f"{KINDS[k].caption}: {KINDS[k].about}" for k in kinds)
        )
        last_query = query_axis_end(snapshot.query, state.axis_end(self._horizon))
        motions = {learner: self._animation.motion(learner, now) for learner in snapshot.listed}
        content = StageContent(
            snapshot, state, kinds, self._alone, last_query, snapshot.listed, motions
        )
        self.board.compose(figure, area, content)
        self._ring()
        if not self._animation.is_over(now):
            self._frames.start()

    def magnification(self) -> float:
        rows = sum(bool(frame.picture) for frame in self.snapshot.frames) if self.snapshot else 1
        width, height = layout.least_size(1 if self._alone else rows)
        return max(min(theme.zoom(), self.width() / width, self.height() / height), 1.0)

    def set_views(self, views: Mapping[str, ChartView]) -> None:
        self._view.change(charts=views)

    def movable_at(self, point: QPointF) -> Chart | MapView | None:
        return self.part_at(MapView, point) or super().movable_at(point)

    def viewport_of(self, part: Chart | MapView) -> Viewport:
        return self._view.state.viewport if isinstance(part, MapView) else part.view.viewport

    def move_to(self, part: Chart | MapView, viewport: Viewport) -> None:
        if isinstance(part, MapView):
            self._view.change(viewport=viewport)
        else:
            super().move_to(part, viewport)

    def maps_shown(self) -> list[ShownMap]:
        return [
            ShownMap(plot.learner, own.map.colouring, own.mapRectToScene(own.rect()))
            for plot in self.board.plots
            if plot.kind in MAP_KINDS and (own := plot.map_view)
        ]

    def map_at(self, point: QPointF) -> QRectF | None:
        return next((shown.area for shown in self.maps_shown() if shown.area.contains(point)), None)

    def place_at(self, point: QPointF) -> tuple[str, tuple[float, float]] | None:
        """Return a callout's `plot` and `at` for a point of the viewport."""
        point = self.figure.mapFromScene(point)
        hit = next((each for each in self.board.plots if each.area.contains(point)), None)
        return (hit.name, hit.place(point)) if hit else None

    def item_at(self, point: QPointF) -> int | None:
        """Find the item nearest to a point of the viewport, if any is near."""
        under = self.part_at(MapView, point)
        return under.map.item_at(under.mapFromScene(point)) if under else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if not event.buttons():
            self._point(self.item_at(event.position()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        learner = self.board.learner_at(self.figure.mapFromScene(event.position()))
        if event.button() == Qt.MouseButton.LeftButton and learner is not None:
            self.chosen.emit(learner)
        is_picking = event.modifiers() == Qt.KeyboardModifier.ShiftModifier
        if is_picking and (item := self.item_at(event.position())) is not None:
            self.picked.emit(item)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            under = self.board.plot_at(self.figure.mapFromScene(event.position()))
            self._point(None)
            self._view.change(enlarged=None if self._alone else under)

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self._point(None)

    def _redraw(self) -> None:
        """The view is kept as it is now, since its query runs ahead of the snapshot."""
        self._state = self._view.state
        self.figure.views = self._state.charts
        self.refresh()

    @property
    def _alone(self) -> Plot | None:
        return self._state.enlarged_plot(self.snapshot)

    def _point(self, item: int | None) -> None:
        if item != self._pointer:
            self._pointer = item
            self._ring()
            self.pointed.emit(item)

    def _ring(self) -> None:
        item, snapshot = self._pointer, self.snapshot
        position = snapshot.canvas.position(item) if snapshot and item is not None else self._marked
        for each in self.figure.parts(MapView):
            each.point_at(position)
