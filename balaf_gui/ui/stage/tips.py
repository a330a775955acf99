"""Tooltips that explain the words painted on the stage."""

from PySide6.QtCore import QPointF

from balaf_gui.explain.plots import KINDS, MAP_KINDS, Plot
from balaf_gui.ui.charts import legend
from balaf_gui.ui.stage import layout
from balaf_gui.ui.stage.board import Board
from balaf_gui.ui.widgets import painting
from balaf_gui.ui.widgets.terms import explanations, glossary, terms_tip

_TERMS_OF_PLOTS = {
    "belief": ("p(y | x)", "boundary"),
    "abstention": ("⊥", "r̃"),
    "score": ("score", "query"),
    "funnel": ("disagreement region", "uncertain band"),
    "whom": ("crowd", "score"),
    "criterion": ("p(y | x)", "r̃"),
}
"""The other plots' titles name their terms."""


def stage_tip(board: Board, pixel: QPointF) -> str:
    """A map itself has no tooltip, which would cover the items that are pointed at."""
    if board.snapshot is None:
        return ""
    point = pixel / board.scale()
    if plot := Plot.named(board.plot_at(point)):
        return "" if plot.learner is not None else _about_plot(plot.kind)
    if painting.holds(board.legend, point):
        area, entries = board.legend.geometry(), board.entries
        places = zip(entries, legend.flow(entries, area.width()), strict=True)
        local = point - area.topLeft()
        words = next((entry.words for entry, place in places if place.contains(local)), "")
        return terms_tip({"next": "query"}.get(words, words))
    if painting.holds(board.key, point):
        return terms_tip("AUAC seed")
    for row in board.rows:
        for kind, shown in zip(MAP_KINDS, row.maps, strict=True):
            with_scale = shown.geometry().adjusted(0, 0, 0, layout.FOOTER)
            if shown.isVisible() and with_scale.contains(point):
                return _about_plot(kind)
        if row.covers(point):
            return terms_tip(row.caption)
    return ""


def _about_plot(kind: str) -> str:
    if names := _TERMS_OF_PLOTS.get(kind):
        return explanations(glossary().terms[name] for name in names)
    return terms_tip(KINDS[kind].caption)
