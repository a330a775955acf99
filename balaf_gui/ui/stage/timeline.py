"""The timeline: a lane of replies for each learner. It scrubs to any query, and shows no future."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractSlider, QSizePolicy

from balaf_gui.core.arrays import Span
from balaf_gui.core.events import ABSTAIN, Stopped
from balaf_gui.explain.frames import Frame
from balaf_gui.explain.session import Snapshot
from balaf_gui.explain.styles import line_styles
from balaf_gui.ui.widgets import painting, symbols, theme
from balaf_gui.ui.widgets.controls import zoomed_painter

_NAMES = 184
_EDGE = 8
_MIN_HEIGHT = 44
_REACH = 11
"""No mark is further than this from its query."""


class Timeline(QAbstractSlider):
    scrubbed = Signal(int)
    chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Timeline")
        self.setOrientation(Qt.Orientation.Horizontal)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFixedHeight(_MIN_HEIGHT)
        self.actionTriggered.connect(lambda: self.scrubbed.emit(self.sliderPosition()))
        self._snapshot: Snapshot | None = None
        self._focus = self._cursor = 0
        self._lane = 16

    def display(self, snapshot: Snapshot | None, query: int, horizon: int, focus: int) -> None:
        """Repaint only the stretch that has changed. One step waits for its picture."""
        before, cursor = self._snapshot, self._cursor
        is_same = self._is_same_run(snapshot) and (focus, horizon) == (self._focus, self.maximum())
        self._snapshot, self._focus = snapshot, focus
        self.setRange(0, horizon)
        self.setValue(query)
        is_step = snapshot and abs(query - snapshot.query) == 1 and not self.isSliderDown()
        self._cursor = snapshot.query if snapshot and is_step else self.value()
        if snapshot:
            self._lane = 16 if len(snapshot.listed) < 4 else 13
            height = max(_MIN_HEIGHT, self._lane * len(snapshot.listed) + 8)
            self.setFixedHeight(theme.zoomed(height))
        if not (is_same and snapshot and before):
            self.update()
        elif (cursor, before.query) != (self._cursor, snapshot.query):
            moved = cursor, self._cursor, before.query, snapshot.query
            left, right = self.x_of(min(moved)) - _REACH, self.x_of(max(moved)) + _REACH
            self.update(theme.zoomed(left), 0, theme.zoomed(right - left), self.height())

    def sliderChange(self, change: QAbstractSlider.SliderChange) -> None:
        """Leave it to `display` to say what needs painting."""

    def _is_same_run(self, new: Snapshot | None) -> bool:
        old = self._snapshot
        if not (old and new) or old is new:
            return old is new
        return (
            (old.scenario, old.canvas, old.listed) == (new.scenario, new.canvas, new.listed)
            and not (old.labelling or new.labelling)
            and all(a.stop == b.stop for a, b in zip(old.frames, new.frames, strict=True))
        )

    def x_of(self, query: float) -> float:
        return _NAMES + _EDGE + query * self._spacing

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position() / theme.zoom()
        self.setSliderDown(point.x() >= _NAMES)
        if self.isSliderDown():
            self.mouseMoveEvent(event)
        elif self._snapshot:
            lanes = self._snapshot.listed
            self.chosen.emit(min(lanes, key=lambda lane: abs(self._y_of(lane) - point.y())))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            x = event.position().x() / theme.zoom()
            self.scrubbed.emit(round((x - self.x_of(0)) / self._spacing))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._snapshot is None:
            return
        colours = theme.current()
        with zoomed_painter(self) as (painter, area):
            dirty = event.rect().left() / theme.zoom(), event.rect().right() / theme.zoom()
            if dirty[0] < _NAMES:
                self._paint_names(painter, self._snapshot)
            for lane in self._snapshot.listed:
                self._paint_lane(painter, self._snapshot.frames[lane], self._y_of(lane), dirty)
            x = self.x_of(self._cursor)
            painter.setPen(painting.pen(colours.link, 2))
            painter.setBrush(QColor(colours.link))
            painter.drawLine(QPointF(x, 2), QPointF(x, area.height()))
            painter.drawEllipse(QPointF(x, 4), 3, 3)

    def _paint_names(self, painter: QPainter, snapshot: Snapshot) -> None:
        captions, styles = snapshot.scenario.captions, line_styles(snapshot.scenario)
        for lane in snapshot.listed:
            y, followed = self._y_of(lane), lane == self._focus
            painting.line_sample(painter, 2, y, styles[lane])
            name = QRectF(25, y - 8, _NAMES - 25, 16)
            colour = theme.current().ink if followed else ""
            painting.write(painter, name, captions[lane], theme.font(11, bold=followed), colour)

    def _paint_lane(self, painter: QPainter, frame: Frame, y: float, dirty: Span) -> None:
        colours, spacing = theme.current(), self._spacing
        has_ended = frame.stop and frame.stop.kind is not Stopped.WAITING
        end = len(frame.queries) if has_ended else self.maximum()
        painter.fillRect(QRectF(self.x_of(0), y - 1.5, end * spacing, 3), QColor(colours.line))
        for reply, indices in frame.by_reply.items():
            xs = self.x_of(0) + (indices + 0.5) * spacing
            xs = xs[(xs > dirty[0] - _REACH) & (xs < dirty[1] + _REACH)]
            if not len(xs):
                continue
            if spacing >= 7:
                pixels = np.column_stack([xs, np.full(len(xs), y)])
                symbols.marks(painter, reply, pixels, min(spacing, 9))
                continue
            # Too close for shapes: a label is a tick above the lane's middle, and ⊥ one below it.
            colour = QColor(symbols.colour_of(reply))
            width, top = max(int(spacing - 0.5), 1), round(y) - (0 if reply is ABSTAIN else 5)
            for x in np.unique((xs - width / 2).astype(int)).tolist():
                painter.fillRect(x, top, width, 5, colour)
        if frame.shown:
            shown = np.unique((self.x_of(0) + (np.array([*frame.shown]) + 0.5) * spacing).round())
            symbols.shown_marks(painter, np.column_stack([shown, np.full(len(shown), y)]), 3)
        for point in frame.turning_points:
            symbols.turning_point(painter, self.x_of(point.query + 0.5), y, 16, knows=point.knows)

    @property
    def _spacing(self) -> float:
        return max(self.width() / theme.zoom() - _NAMES - 2 * _EDGE, 1) / max(self.maximum(), 1)

    def _y_of(self, lane: int) -> float:
        assert self._snapshot is not None
        listed = self._snapshot.listed
        offset = listed.index(lane) - (len(listed) - 1) / 2
        return self.height() / theme.zoom() / 2 + 2 + offset * self._lane
