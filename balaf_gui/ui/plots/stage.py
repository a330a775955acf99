"""The stage: a row of maps for each learner, and the curves. It is all one scene.

Its items are made once and reused, so no discarded plot is left for a garbage collector.
"""

from functools import partial

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QGraphicsWidget

from balaf_gui.engine.canvas import Space
from balaf_gui.engine.session import Snapshot
from balaf_gui.ui import theme
from balaf_gui.ui.plots import charts, layout, legend, painting
from balaf_gui.ui.plots.aspects import ASPECTS
from balaf_gui.ui.plots.maps import Subject
from balaf_gui.ui.plots.painting import Painted
from balaf_gui.ui.plots.row import Row

_TITLES = (
    *(aspect.titles for aspect in ASPECTS),
    ("Where it is still unsure, query by query", "Still unsure, by query"),
    ("Test accuracy, query by query", "Test accuracy"),
    ("Wasted queries (⊥), query by query", "Wasted queries (⊥)"),
)
_FORESEEN = ("Your labels that it foresaw, so far", "Labels foreseen")
_MARGIN = 14


class Stage(pg.GraphicsView):
    pointed = Signal(object)
    """The item under the pointer, or None."""
    chosen = Signal(int)

    def __init__(self) -> None:
        self.snapshot: Snapshot | None = None
        super().__init__(background=theme.current().paper)
        self.setAccessibleName("Stage")
        self.setMinimumSize(300, 260)
        self.setAcceptDrops(False)
        self.viewport().setAcceptDrops(False)
        self._root = QGraphicsWidget()
        self.addItem(self._root)
        self._entries: list[legend.Entry] = []
        self._legend = Painted(
            lambda painter, area: legend.paint(painter, area, self._entries), self._root
        )
        self._titles = [
            Painted(partial(self._paint_title, titles), self._root) for titles in _TITLES
        ]
        self.curves = [charts.accuracy_chart(), charts.wasted_chart()]
        for chart in self.curves:
            chart.setParentItem(self._root)
        self._key = Painted(self._paint_key, self._root)
        self._rows: list[Row] = []
        self.rows: list[Row] = []
        """Those in use."""
        self._arranged: object = None
        self._last_query = 0
        self._pointer: int | None = None
        self._root.hide()

    def display(self, snapshot: Snapshot | None, horizon: int, focus: int) -> None:
        self.snapshot = snapshot
        self._root.setVisible(snapshot is not None)
        self._point(None)
        if snapshot is None:
            return
        seated = [
            (k, frame, frame.picture) for k, frame in enumerate(snapshot.frames) if frame.picture
        ]
        self._rows += [Row(self._root) for _ in range(len(seated) - len(self._rows))]
        self.rows = self._rows[: len(seated)]
        for row in self._rows:
            row.setVisible(row in self.rows)
        captions = snapshot.scenario.captions
        for row, (learner, frame, picture) in zip(self.rows, seated, strict=True):
            subject = Subject(snapshot.canvas, frame, picture, snapshot.truth)
            row.display(
                subject, learner, captions[learner], followed=learner == focus and len(seated) > 1
            )
        self._entries = legend.entries(snapshot)
        self._arrange()
        self._key.update()
        self._last_query = 0
        self.set_horizon(horizon)

    def set_horizon(self, horizon: int) -> None:
        if self.snapshot is None:
            return
        last_query = charts.query_axis_end(self.snapshot.query, horizon)
        if last_query != self._last_query:
            self._last_query = last_query
            for chart in self.curves:
                chart.display(self.snapshot, last_query)
            for row in self.rows:
                if row.funnel and row.funnel.isVisible() and row.subject:
                    row.funnel.display(row.subject, last_query)

    def restyle(self) -> None:
        self.setBackground(theme.current().paper)
        for chart in (*self.curves, *(row.funnel for row in self._rows if row.funnel)):
            chart.restyle()
        for item in (self._legend, *self._titles):
            item.update()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self._arrange()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        row = self._row_at(point)
        self._point(row.item_at(point) if row else None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (row := self._row_at(event.position())):
            self.chosen.emit(row.learner)

    def leaveEvent(self, event: QEvent) -> None:
        self._point(None)

    def _paint_title(self, wordings: tuple[str, ...], painter: QPainter, area: QRectF) -> None:
        if wordings is _TITLES[-2] and self.snapshot and not self.snapshot.canvas.data.has_labels:
            wordings = _FORESEEN
        font = theme.font(13, bold=True)
        words = painting.first_fitting(wordings, font, area.width())
        painting.write(painter, area, words, font, theme.current().quiet)

    def _paint_key(self, painter: QPainter, area: QRectF) -> None:
        if self.snapshot:
            charts.paint_key(painter, area, self.snapshot)

    def _row_at(self, point: QPointF) -> Row | None:
        return next((row for row in self.rows if self.snapshot and row.covers(point)), None)

    def _point(self, item: int | None) -> None:
        if item == self._pointer:
            return
        self._pointer = item
        position = (
            None if item is None or not self.snapshot else self.snapshot.canvas.position(item)
        )
        for row in self._rows:
            row.point_at(position if row in self.rows else None)
        self.pointed.emit(item)

    def _arrange(self) -> None:
        if self.snapshot is None:
            return
        on_line = self.snapshot.canvas.space is Space.LINE
        learners = len(self.snapshot.frames)
        ribbon = any(row.ribbon.isVisible() for row in self.rows)
        key = (
            self.size(),
            ribbon,
            learners,
            self.snapshot.canvas,
            [entry.words for entry in self._entries],
        )
        if key == self._arranged:
            return
        self._arranged = key
        room = QRectF(_MARGIN, 0, self.width() - 2 * _MARGIN, self.height() - 4)
        height = legend.flow(self._entries, room.width())[-1].bottom()
        self._legend.setGeometry(room.left(), 0, room.width(), height)
        self._legend.update()
        room.setTop(height + 4)
        places = layout.arrange(room, len(self.rows), learners, funnel=on_line, ribbon=ribbon)
        self._key.setGeometry(QRectF(places.key.toRect()))
        for row, place in zip(self.rows, places.rows, strict=True):
            row.place(place)
        tops = [
            QRectF(area.left(), area.top(), area.width(), layout.TITLE) for area in places.charts
        ]
        for title, area in zip(self._titles, places.titles + tops, strict=True):
            title.setGeometry(QRectF(area.toRect()))
            title.update()
        self._titles[len(ASPECTS)].setVisible(on_line)
        for chart, area in zip(self.curves, places.charts, strict=True):
            chart.setGeometry(QRectF(area.adjusted(0, layout.TITLE - 4, 0, 0).toRect()))
