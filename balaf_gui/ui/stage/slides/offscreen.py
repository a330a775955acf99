"""A board that is never shown, on which any snapshot is drawn for export."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QEvent, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QApplication, QGraphicsItem, QGraphicsScene, QWidget

from balaf_gui.app.view import ViewState, ViewStore
from balaf_gui.explain.plots import COLUMNS, Plot, plots_with_room
from balaf_gui.explain.session import Snapshot
from balaf_gui.ui.charts.export import Drawing
from balaf_gui.ui.stage.board import Board
from balaf_gui.ui.stage.charts import query_axis_end


class Choice(NamedTuple):
    """This says which plot to draw, and for which learners."""

    kind: str | None = None
    """The kind is one of `PLOTS`, or None for the whole stage."""
    learners: tuple[int, ...] | None = None
    """None stands for all learners."""


class OffscreenRenderer(QGraphicsScene):
    """Use it only on the window's thread. Give it a parent, or `discard` it."""

    def __init__(self, view: ViewStore | None = None, parent: QWidget | None = None) -> None:
        super().__init__(parent)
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
        horizon = self._view.state.axis_end(snapshot.horizon)
        last_query = end or query_axis_end(snapshot.query, horizon)
        has_begun = bool(end or snapshot.query)
        plots = plots_with_room(self._view.state.chosen_plots(snapshot), has_begun=has_begun)
        paint = partial(self._paint, snapshot, choice, plots, last_query)
        return Drawing(snapshot.scenario.title, note, paint, usual, least)

    def discard(self) -> None:
        """Delete the renderer now, and not when a garbage collector comes by."""
        self.deleteLater()
        QApplication.sendPostedEvents(self, QEvent.Type.DeferredDelete)

    def _paint(
        self,
        snapshot: Snapshot,
        choice: Choice,
        plots: tuple[str, ...],
        last_query: int,
        painter: QPainter,
        area: QRectF,
    ) -> None:
        board = self.board
        board.display(snapshot, self._view.state, choice.learners)
        board.restyle()
        board.arrange(area.size(), plots, Plot.named(choice.kind))
        board.set_last_query(last_query)
        for item in self.items():  # A cached item would be a bitmap in any format.
            item.setCacheMode(QGraphicsItem.CacheMode.NoCache)
        self.render(painter, area, area)
