"""Tooltips that explain the words on the stage."""

from PySide6.QtCore import QPointF

from balaf_gui.explain.plots import KINDS, Plot
from balaf_gui.ui.charts import legend
from balaf_gui.ui.stage.plot_data import declared
from balaf_gui.ui.stage.stage import Stage
from balaf_gui.ui.widgets.controls import tip
from balaf_gui.ui.widgets.terms import explanations, glossary, terms_tip


def stage_tip(stage: Stage, pixel: QPointF) -> str:
    """Maps and charts themselves have none, which would cover what is pointed at."""
    board, point = stage.board, stage.figure.mapFromScene(pixel)
    if stage.snapshot is None or stage.movable_at(pixel):
        return ""
    if plot := Plot.named(board.plot_at(point)):
        terms = [glossary().terms[name] for name in declared(plot.kind, "TERMS", ())]
        kind = KINDS[plot.kind]
        return tip(kind.about) + (explanations(terms) or terms_tip(kind.caption))
    area = board.legend_area
    for entry, place in zip(board.entries, legend.flow(board.entries, area.width()), strict=True):
        if place.translated(area.topLeft()).contains(point):
            return terms_tip({"next": "query"}.get(entry.words, entry.words))
    if board.places.key.contains(point):
        return terms_tip("AUAC seed")
    learner = board.learner_at(point)
    return "" if learner is None else terms_tip(stage.snapshot.scenario.captions[learner])
