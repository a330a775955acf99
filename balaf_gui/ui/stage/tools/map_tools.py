"""What a press, a drag and a release on a map do with the chosen tool."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from PySide6.QtCore import QObject, QPointF, QRectF, Signal

from balaf_gui.app.application import Application
from balaf_gui.app.view import BLIND, ERASER, Tool, ViewState
from balaf_gui.core.errors import BalafError
from balaf_gui.explain.canvas import Canvas, Space
from balaf_gui.explain.viewport import Viewport
from balaf_gui.scenario import drawing
from balaf_gui.scenario.drawing import Changes, Grip, Point
from balaf_gui.ui.stage.stage import Stage
from balaf_gui.ui.widgets import theme

_REACH = 7


@dataclass(eq=False)
class Gesture:
    area: QRectF
    canvas: Canvas
    viewport: Viewport
    """These two are as they were at the press, since an edit may change them during the drag."""
    grip: Grip | None = None
    points: list[QPointF] = field(default_factory=list)

    @property
    def pixel(self) -> Point:
        (left, right), (bottom, top) = self.viewport.ranges(self.canvas)
        return (right - left) / self.area.width(), (top - bottom) / self.area.height()

    def where(self, point: QPointF) -> Point:
        x = min(max(point.x(), self.area.left()), self.area.right()) - self.area.left()
        y = self.area.bottom() - min(max(point.y(), self.area.top()), self.area.bottom())
        across, up = self.pixel
        (left, _), (bottom, _) = self.viewport.ranges(self.canvas)
        return left + x * across, bottom + y * up


class MapTools(QObject):
    changed = Signal()
    """It follows a change of the tool or of the gesture."""

    def __init__(self, app: Application, stage: Stage) -> None:
        super().__init__(stage)
        self._editor, self._player, self._view, self.stage = app.editor, app.player, app.view, stage
        self.gesture: Gesture | None = None
        app.view.watch(self._let_go, "tool", "viewport")

    @property
    def state(self) -> ViewState:
        return self._view.state

    def _let_go(self) -> None:
        self.gesture = None
        self.changed.emit()

    def over(self, point: QPointF) -> Gesture | None:
        """Return the gesture that a press here would begin."""
        area = self.stage.map_at(point)
        if area is None or self._player.snapshot is None:
            return None
        gesture = Gesture(area, self._player.snapshot.canvas, self.state.viewport, points=[point])
        if self.state.tool is Tool.REGIONS:
            x, y = (theme.zoomed(_REACH) * size for size in gesture.pixel)
            reach = (x, x if gesture.canvas.space is Space.LINE else y)
            scenario = self._editor.document.scenario
            gesture.grip = drawing.grip_at(scenario, gesture.where(point), reach)
        return gesture

    def press(self, point: QPointF) -> None:
        if self.state.tool is Tool.ASK:
            with self._reporting():
                self._ask(self.stage.item_at(point))
        else:
            self.gesture = self.over(point)
            self.changed.emit()

    def move(self, point: QPointF) -> None:
        gesture = self.gesture
        if gesture is None:
            return
        spacing = 0.7 * self.state.brush * gesture.area.width()
        if self.state.tool is Tool.REGIONS:
            gesture.points[1:] = [point]
        elif (point - gesture.points[-1]).manhattanLength() > spacing:
            gesture.points.append(point)
        if gesture.grip:
            start, now = map(gesture.where, gesture.points)
            changes = drawing.dragged(gesture.grip, start, now, gesture.pixel)
            with self._reporting():
                self._editor.edit(*changes, gesture=gesture)
        self.changed.emit()

    def release(self) -> None:
        gesture, self.gesture = self.gesture, None
        with self._reporting():
            if gesture and not gesture.grip:
                self._editor.edit(*self._drawn(gesture))
        self.changed.emit()

    def _drawn(self, gesture: Gesture) -> Changes:
        scenario, pixel = self._editor.document.scenario, gesture.pixel
        points = list(map(gesture.where, gesture.points))
        on_line = gesture.canvas.space is Space.LINE
        x, y = (self.state.brush * gesture.area.width() * size for size in pixel)
        if self.state.tool is Tool.REGIONS:
            if (gesture.points[-1] - gesture.points[0]).manhattanLength() < _REACH:
                return []
            return drawing.new_region(scenario, points[0], points[-1], pixel, on_line=on_line)
        if self.state.paint == ERASER:
            return drawing.erased(scenario, points, (x, y))
        if self.state.paint != BLIND:
            return drawing.painted_data(scenario, self.state.paint, points, x, pixel)
        if on_line:
            ends = (min(points)[0] - x, 0.0), (max(points)[0] + x, 0.0)
            return drawing.new_region(scenario, *ends, pixel, on_line=True)
        return drawing.painted_region(scenario, points, (x, y), pixel)

    def _ask(self, item: int | None) -> None:
        data = self._player.data
        if item is None or data is None:
            return
        if item >= len(data.pool):
            raise BalafError("that item came from the stream, and is not in the pool.")
        scenario = self._editor.document.scenario
        changes, learner, query = drawing.chosen(scenario, item, self._player.query)
        self._editor.edit(*changes)
        self._player.set_focus(learner)
        self._player.seek(query, beyond_the_end=True)

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        """The message names the refused key, since no form is there to show it."""
        try:
            yield
        except BalafError as error:
            self._player.failed.emit(BalafError(str(error)))
