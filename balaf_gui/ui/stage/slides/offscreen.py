"""The stage as a drawing for export, on a board that is never shown."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from balaf_gui.app.view import ViewState
from balaf_gui.explain.plots import COLUMNS, Plot
from balaf_gui.explain.session import Snapshot
from balaf_gui.ui.charts.export import Drawing
from balaf_gui.ui.charts.figure import paint_figure
from balaf_gui.ui.stage.board import Board, StageContent
from balaf_gui.ui.stage.curves import query_axis_end


class Choice(NamedTuple):
    kind: str | None = None
    """The kind is one of `PLOTS`, or None for the whole stage."""
    learners: tuple[int, ...] | None = None
    """None stands for all learners."""

    @classmethod
    def shown(cls, view: ViewState, snapshot: Snapshot) -> "Choice":
        """Choose the enlarged plot if there is one, and else the whole stage."""
        if plot := view.enlarged_plot(snapshot):
            return cls(plot.kind, None if plot.learner is None else (plot.learner,))
        return cls()


def stage_drawing(
    view: ViewState, snapshot: Snapshot, choice: Choice, end: int | None = None
) -> Drawing:
    """In an animation, `end` is its last query, and the axes stand still."""
    chosen = choice.learners or snapshot.listed
    rows = sum(snapshot.frames[learner].picture is not None for learner in chosen)
    usual, least = (1060, max(600, 200 + 135 * rows)), (700, 230 + 115 * rows)
    if choice.kind in COLUMNS and rows > 2:
        usual, least = (1060, 600), (700, 440)
    elif choice.kind:
        usual, least = (800, 450), (480, 300)
    last_query = end or query_axis_end(snapshot.query, view.axis_end(snapshot.horizon))
    kinds = view.chosen_plots(snapshot)
    if choice.learners:  # Each learner that is named gets its row.
        view = replace(view, plots=kinds)
    alone = Plot.named(choice.kind)
    alone = alone if alone and alone.applies(snapshot) else None
    content = StageContent(snapshot, view, kinds, alone, last_query, chosen)

    def paint(painter: QPainter, area: QRectF) -> None:
        compose = partial(Board(on_slide=True).compose, content=content)
        paint_figure(compose, painter, area, view.charts)

    note = f"Query {snapshot.query:,}" + (f" of {end:,}" if end else "")
    return Drawing(snapshot.scenario.title, note, paint, usual, least)
