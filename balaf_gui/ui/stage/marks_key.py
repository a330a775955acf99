"""The stage's legend, for the marks and lines of its plots."""

from collections.abc import Collection, Iterator
from functools import partial

import numpy as np
from PySide6.QtGui import QPainter, QPainterPath

from balaf_gui.core.events import ABSTAIN, Reply
from balaf_gui.core.words import isolated
from balaf_gui.explain.canvas import Space
from balaf_gui.explain.frames import LATEST
from balaf_gui.explain.layers import Disagreement
from balaf_gui.explain.session import Snapshot
from balaf_gui.lessons.callout import LAYERS
from balaf_gui.oracles.doubting import Doubting
from balaf_gui.ui.charts import legend, regions
from balaf_gui.ui.charts.legend import LegendEntry
from balaf_gui.ui.stage.plot_data import declared
from balaf_gui.ui.widgets import painting, symbols, theme

_ABSTAINED = LegendEntry("“I don't know” (⊥)", lambda painter, x, y: _reply(ABSTAIN, painter, x, y))
_SHOWN = LegendEntry("shown, not asked", lambda p, *at: symbols.shown_marks(p, np.array([at]), 3))
_IMPUTED = LegendEntry("imputed, not asked", lambda p, *at: symbols.imputed_mark(p, ABSTAIN, *at))
_EPIPHANY = LegendEntry("epiphany", partial(symbols.star, size=15))
_DOUBTED = LegendEntry("lost again", partial(symbols.turning_point, size=14, knows=False))
_LAST = LegendEntry("last query", lambda painter, x, y: symbols.ring(painter, x, y, 5.5))
_NEXT = LegendEntry("next", lambda painter, x, y: symbols.ring(painter, x, y, 5.5, dashed=True))


def entries(
    snapshot: Snapshot,
    plots: Collection[str],
    layers: Collection[str] = LAYERS,
    *,
    alone: bool,
    on_slide: bool,
) -> list[LegendEntry]:
    """List the legend's entries for these plots. A plot that is alone gets no general ones."""
    found = _entries(snapshot, layers, on_slide) if "legend" in layers else ()
    wanted = {"always", "" if alone else "stage"}.union(*(declared(p, "KEY", ()) for p in plots))
    kept = (entry for entry, name in found if name in wanted)
    return sorted(kept, key=lambda entry: entry.sample is None)  # Notes follow the marks.


def fitted(found: list[LegendEntry], width: float, lines: int) -> list[LegendEntry]:
    """Drop entries until the rest fit the lines: first notes, then rings, then the last ones."""
    kept = list(found)
    spare = [entry for entry in reversed(found) if entry.sample is None]
    spare += [entry for entry in (_NEXT, _LAST) if entry in found]
    while kept and legend.height(kept, width) > lines * legend.LINE_HEIGHT:
        if spare:
            kept.remove(spare.pop(0))
        elif _ABSTAINED in kept:
            kept[kept.index(_ABSTAINED)] = _ABSTAINED._replace(words="⊥")
        else:
            kept.pop()
    return kept


def _entries(
    snapshot: Snapshot, shown: Collection[str], on_slide: bool
) -> Iterator[tuple[LegendEntry, str]]:
    """Yield each entry with the name by which a plot's `KEY` asks for it."""
    canvas, truth = snapshot.canvas, snapshot.truth
    pictures = [frame.picture for frame in snapshot.frames if frame.picture]
    for label, name in enumerate(canvas.data.classes):
        yield LegendEntry(name, partial(_reply, label)), "replies"
    is_lost = snapshot.scenario.oracle.loses_labels
    if snapshot.can_waste:
        yield _ABSTAINED._replace(words="label lost (⊥)") if is_lost else _ABSTAINED, "replies"
    if any(picture.diagnostics for picture in pictures):
        yield _IMPUTED, "stage"
    if any(frame.shown for frame in snapshot.frames):
        yield _SHOWN, "replies"
    if snapshot.has_epiphanies:
        yield _EPIPHANY, "always"
    if any(isinstance(each, Doubting) for each in snapshot.scenario.oracle.members):
        yield _DOUBTED, "always"
    if snapshot.has_epiphanies and not snapshot.labelling:
        yield LegendEntry("now known", partial(_spot, True)), "replies"
    yield _LAST, "last"
    yield _NEXT, "next"
    if any(picture.batch for picture in pictures):
        yield _NEXT._replace(words="chosen for this batch"), "last"
    if snapshot.query > LATEST:
        yield LegendEntry(f"The maps mark the latest {LATEST} queries.", None), "last"
    if len(pictures) < len(snapshot.frames):
        words = "Press L, or click a name by the timeline, for the other learners."
        if on_slide:
            words = f"{len(pictures)} of the {len(snapshot.frames)} learners have maps here."
        yield LegendEntry(words, None), "stage"
    if canvas.space is Space.PROJECTION:
        is_whole = len(canvas.drawn) == len(canvas.pool)
        items = "the items" if is_whole else f"{len(canvas.drawn):,} of the items"
        yield LegendEntry(f"Smoothed over {items}, {canvas.placing}", _smoothed), "layout"
        if truth:
            words = "Dots: the true class, or where the oracle is blind"
            yield LegendEntry(words, None), "last"
    layers = [picture.at_items for picture in pictures]
    unsure_in = {each.disagreement.name: each.disagreement for each in layers}
    for name, region in unsure_in.items() if "region" in shown else ():
        yield LegendEntry(name, partial(_region, region)), "boundary"
    if canvas.grid and any(each.belief.draws is not None for each in layers):
        yield legend.line_entry("drawn from the posterior", regions.draw_pen()), "draws"
    if any(each.abstention and each.abstention.deviation is not None for each in layers):
        unsure = regions.unsure_rate(np.empty(0))
        yield LegendEntry(unsure.name, partial(_region, unsure)), "deviation"
    if canvas.space is Space.PLANE and "boundary" in shown:
        yield legend.line_entry("its boundary", painting.pen(theme.current().ink, 1.4)), "boundary"
        if not canvas.data.is_generated:
            across, up = map(isolated, canvas.data.axes)
            yield LegendEntry(f"Across: {across}. Up: {up}", None), "layout"
    if truth and truth.scores is not None:
        yield legend.line_entry("true boundary", regions.truth_pen()), "boundary"
    if truth and truth.spots:
        who = "this labeller" if snapshot.has_crowd else "oracle"
        yield LegendEntry(f"{who} is blind", partial(_spot, False)), "replies"


def _reply(reply: Reply, painter: QPainter, x: float, y: float) -> None:
    symbols.mark(painter, reply, x, y, 10)


def _region(region: Disagreement, painter: QPainter, x: float, y: float) -> None:
    regions.fill_hatched(painter, _box(x, y), region)


def _spot(known: bool, painter: QPainter, x: float, y: float) -> None:
    regions.paint_spot(painter, _box(x, y), known=known)


def _smoothed(painter: QPainter, x: float, y: float) -> None:
    for radius in (7, 5.5, 4):
        symbols.dot(painter, x, y, radius, theme.translucent(theme.current().faint, 0.3))


def _box(x: float, y: float) -> QPainterPath:
    path = QPainterPath()
    path.addRect(x - 7, y - 6, 14, 12)
    return path
