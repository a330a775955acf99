"""The key to the marks and lines of the maps."""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPainterPath, QPen

from balaf_gui.core.events import ABSTAIN, Reply
from balaf_gui.core.words import isolated
from balaf_gui.explain.canvas import Space
from balaf_gui.explain.frames import LATEST
from balaf_gui.explain.layers import Disagreement
from balaf_gui.explain.plots import MAP_KINDS, PLOTS
from balaf_gui.explain.session import Snapshot
from balaf_gui.lessons.callout import LAYERS
from balaf_gui.oracles.doubting import Doubting
from balaf_gui.ui.charts import regions
from balaf_gui.ui.widgets import painting, symbols, theme
from balaf_gui.ui.widgets.symbols import imputed_mark

LINE_HEIGHT = 18
_SAMPLE, _GAP, _WIDEST = 22, 10, 460
_MARKED_MAPS = ("belief", "abstention")
_MARKED = (*_MARKED_MAPS, "funnel", "who-knows")
_BOUNDED = ("belief", "funnel")

Sample = Callable[[QPainter, float, float], None]


class LegendEntry(NamedTuple):
    words: str
    sample: Sample | None


_ABSTAINED = LegendEntry("“I don't know” (⊥)", lambda painter, x, y: _reply(ABSTAIN, painter, x, y))
_SHOWN = LegendEntry("shown, not asked", lambda p, *at: symbols.shown_marks(p, np.array([at]), 3))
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
    return [entry for entry, kinds in found if ({*plots} & {*kinds} if kinds else not alone)]


def fitted(found: list[LegendEntry], width: float, lines: int) -> list[LegendEntry]:
    """Drop entries until the rest fit the lines: first notes, then rings, then the last ones."""
    kept = list(found)
    spare = [entry for entry in reversed(found) if entry.sample is None]
    spare += [entry for entry in (_NEXT, _LAST) if entry in found]
    while kept and height(kept, width) > lines * LINE_HEIGHT:
        if spare:
            kept.remove(spare.pop(0))
        elif _ABSTAINED in kept:
            kept[kept.index(_ABSTAINED)] = _ABSTAINED._replace(words="⊥")
        else:
            kept.pop()
    return kept


def _entries(
    snapshot: Snapshot, shown: Collection[str], on_slide: bool
) -> Iterator[tuple[LegendEntry, Iterable[str]]]:
    """Yield each entry with the kinds of plot that it explains."""
    canvas, truth = snapshot.canvas, snapshot.truth
    pictures = [frame.picture for frame in snapshot.frames if frame.picture]
    for label, name in enumerate(canvas.data.classes):
        yield LegendEntry(name, partial(_reply, label)), _MARKED
    is_lost = snapshot.scenario.oracle.loses_labels
    if snapshot.can_waste:
        yield _ABSTAINED._replace(words="label lost (⊥)") if is_lost else _ABSTAINED, _MARKED
    if any(picture.diagnostics for picture in pictures):
        yield LegendEntry("imputed, not asked", lambda p, x, y: imputed_mark(p, ABSTAIN, x, y)), ()
    if any(frame.shown for frame in snapshot.frames):
        yield _SHOWN, _MARKED
    if snapshot.has_epiphanies:
        yield LegendEntry("epiphany", lambda painter, x, y: symbols.star(painter, x, y, 15)), PLOTS
    if any(isinstance(each, Doubting) for each in snapshot.scenario.oracle.members):
        yield _DOUBTED, PLOTS
    if snapshot.has_epiphanies and not snapshot.labelling:
        yield LegendEntry("now known", partial(_spot, True)), _MARKED
    yield _LAST, _MARKED_MAPS
    yield _NEXT, ("score", "whom")
    if snapshot.query > LATEST:
        yield LegendEntry(f"The maps mark the latest {LATEST} queries.", None), _MARKED_MAPS
    if len(pictures) < len(snapshot.frames):
        words = "Press L, or click a name by the timeline, for the other learners."
        if on_slide:
            words = f"{len(pictures)} of the {len(snapshot.frames)} learners have maps here."
        yield LegendEntry(words, None), ()
    if canvas.space is Space.PROJECTION:
        is_whole = len(canvas.drawn) == len(canvas.pool)
        items = "the items" if is_whole else f"{len(canvas.drawn):,} of the items"
        yield LegendEntry(f"Smoothed over {items}, {canvas.placing}", _smoothed), MAP_KINDS
        if truth:
            words = "Dots: the true class, or where the oracle is blind"
            yield LegendEntry(words, None), _MARKED_MAPS
    layers = [picture.at_items for picture in pictures]
    unsure_in = {each.disagreement.name: each.disagreement for each in layers}
    for name, region in unsure_in.items() if "region" in shown else ():
        yield LegendEntry(name, partial(_region, region)), _BOUNDED
    if canvas.grid and any(each.belief.draws is not None for each in layers):
        sample = partial(_line, regions.draw_pen())
        yield LegendEntry("drawn from the posterior", sample), ("belief",)
    if any(each.abstention and each.abstention.deviation is not None for each in layers):
        unsure = regions.unsure_rate(np.empty(0))
        yield LegendEntry(unsure.name, partial(_region, unsure)), ("abstention",)
    if canvas.space is Space.PLANE and "boundary" in shown:
        stroke = painting.pen(theme.current().ink, 1.4)
        yield LegendEntry("its boundary", partial(_line, stroke)), _BOUNDED
        if not canvas.data.is_generated:
            across, up = map(isolated, canvas.data.axes)
            yield LegendEntry(f"Across: {across}. Up: {up}", None), MAP_KINDS
    if truth and truth.scores is not None:
        yield LegendEntry("true boundary", partial(_line, regions.truth_pen())), _BOUNDED
    if truth and truth.spots:
        who = "this labeller" if snapshot.has_crowd else "oracle"
        yield LegendEntry(f"{who} is blind", partial(_spot, False)), _MARKED


def flow(found: list[LegendEntry], width: float) -> list[QRectF]:
    """Return a place for each entry, in as many lines as they need."""
    places, x, y = [], 0.0, 0.0
    for words, sample in found:
        needed = painting.width_of(words, theme.font(12))
        needed = min(min(needed, _WIDEST) + _SAMPLE if sample else needed, width)
        if x and x + needed > width:
            x, y = 0.0, y + LINE_HEIGHT
        places.append(QRectF(x, y, needed, LINE_HEIGHT))
        x += needed + _GAP
    return places


def height(found: list[LegendEntry], width: float) -> float:
    return flow(found, width)[-1].bottom() if found else 0


def paint(painter: QPainter, area: QRectF, found: list[LegendEntry]) -> None:
    for (words, sample), place in zip(found, flow(found, area.width()), strict=True):
        if sample:
            sample(painter, place.left() + 8, place.center().y())
        text = place.adjusted(_SAMPLE if sample else 0, 0, 0, 0)
        painting.write(painter, text, words, theme.font(12))


def _reply(reply: Reply, painter: QPainter, x: float, y: float) -> None:
    symbols.mark(painter, reply, x, y, 10)


def _region(region: Disagreement, painter: QPainter, x: float, y: float) -> None:
    regions.fill_hatched(painter, _box(x, y), region)


def _spot(known: bool, painter: QPainter, x: float, y: float) -> None:
    regions.paint_spot(painter, _box(x, y), known=known)


def _smoothed(painter: QPainter, x: float, y: float) -> None:
    for radius in (7, 5.5, 4):
        symbols.dot(painter, x, y, radius, theme.translucent(theme.current().faint, 0.3))


def _line(stroke: QPen, painter: QPainter, x: float, y: float) -> None:
    painter.setPen(stroke)
    painter.drawLine(QPointF(x - 7, y), QPointF(x + 8, y))


def _box(x: float, y: float) -> QPainterPath:
    path = QPainterPath()
    path.addRect(x - 7, y - 6, 14, 12)
    return path
