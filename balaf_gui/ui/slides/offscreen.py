"""A board that is never shown, on which any snapshot is drawn for export."""

from functools import partial
from typing import NamedTuple

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QApplication, QGraphicsItem, QWidget

from balaf_gui.app.view import ViewState, ViewStore
from balaf_gui.explain.plots import COLUMNS, Plot
from balaf_gui.explain.session import Snapshot
from balaf_gui.ui.plots.board import Board
from balaf_gui.ui.plots.charts import query_axis_end
from balaf_gui.ui.plots.formats import Drawing


class Choice(NamedTuple):
    """This says which plot to draw, and for which learners."""

    kind: str | None = None
    """The kind is one of `PLOTS`, or None for the whole stage."""
    learners: tuple[int, ...] | None = None
    """None stands for all learners."""


class OffscreenRenderer(pg.GraphicsView):  # type: ignore[misc]
    """Use it only on the window's thread. Give it a parent, or `discard` it."""

    def __init__(self, view: ViewStore | None = None, parent: QWidget | None = None) -> None:
        super().__init__(parent, background=None)
        self.hide()
        self._view = view or ViewStore(ViewState())
        self.board = Board(on_slide=True)
        self.addItem(self.board)

    def drawing(self, snapshot: Snapshot, choice: Choice, end: int | None = None) -> Drawing:
        """In an animation, `end` is its last query, and the axes stand still."""
        chosen = choice.learners or range(len(snapshot.frames))
        rows = sum(snapshot.frames[learner].picture is not None for learner in chosen)
        usual, least = (1060, max(600, 200 + 135 * rows)), (700, 230 + 115 * rows)
        if choice.kind in COLUMNS and rows > 2:
            usual, least = (1060, 600), (700, 440)
        elif choice.kind:
            usual, least = (800, 450), (480, 300)
        note = f"Query {snapshot.query:,}" + (f" of {end:,}" if end else "")
        last_query = end or query_axis_end(snapshot.query, snapshot.horizon)
        paint = partial(self._paint, snapshot, choice, last_query)
        return Drawing(snapshot.scenario.title, note, paint, usual, least)

    def discard(self) -> None:
        """Delete the renderer now, and not when a garbage collector comes by."""
        self.deleteLater()
        QApplication.sendPostedEvents(self, QEvent.Type.DeferredDelete)

    def _paint(
        self, snapshot: Snapshot, choice: Choice, last_query: int, painter: QPainter, area: QRectF
    ) -> None:
        board, scene = self.board, self.scene()
        board.display(snapshot, self._view.state, choice.learners)
        board.restyle()
        board.arrange(area.size(), Plot.named(choice.kind))
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        board.set_last_query(last_query)
        for item in scene.items():  # A cached item would be a bitmap in any format.
            item.setCacheMode(QGraphicsItem.CacheMode.NoCache)
        scene.render(painter, area, area)
