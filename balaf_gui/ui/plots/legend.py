"""The key to the marks and lines of the maps."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPainterPath, QPen

from balaf_gui.core.events import ABSTAIN, Reply
from balaf_gui.core.layers import Disagreement
from balaf_gui.engine.canvas import Space
from balaf_gui.engine.frames import LATEST
from balaf_gui.engine.session import Snapshot
from balaf_gui.ui import theme
from balaf_gui.ui.plots import painting
from balaf_gui.ui.plots.maps import paint_spot, truth_pen
from balaf_gui.ui.plots.ribbon import imputed_mark

LINE_HEIGHT = 18
_SAMPLE, _GAP, _WIDEST = 22, 10, 320

Sample = Callable[[QPainter, float, float], None]


class Entry(NamedTuple):
    words: str
    sample: Sample | None


def entries(snapshot: Snapshot) -> list[Entry]:
    canvas, truth = snapshot.canvas, snapshot.truth
    found = [Entry(name, partial(_reply, label)) for label, name in enumerate(canvas.data.classes)]
    found.append(Entry("“I don't know” (⊥)", partial(_reply, ABSTAIN)))
    if any(frame.picture and frame.picture.workings for frame in snapshot.frames):
        found.append(Entry("imputed, not asked", lambda p, x, y: imputed_mark(p, ABSTAIN, x, y)))
    if snapshot.has_epiphanies:
        found.append(Entry("epiphany", lambda painter, x, y: painting.star(painter, x, y, 15)))
    found.append(Entry("last query", lambda painter, x, y: painting.ring(painter, x, y, 5.5)))
    found.append(
        Entry("next", lambda painter, x, y: painting.ring(painter, x, y, 5.5, dashed=True))
    )
    if snapshot.query > LATEST:
        found.append(Entry(f"The maps mark the latest {LATEST} queries.", None))
    if not all(frame.picture for frame in snapshot.frames):
        found.append(
            Entry("Press L, or click a name by the timeline, for the other learners.", None)
        )
    if canvas.space is Space.PROJECTION:
        items = (
            "each item"
            if len(canvas.drawn) == len(canvas.pool)
            else f"{len(canvas.drawn):,} of the items"
        )
        found.append(Entry(f"Dots: the model's value at {items}, placed by PCA", None))
        if truth:
            found.append(Entry("Rims: the true class, or where the oracle is blind", None))
        return found
    pictures = (frame.picture for frame in snapshot.frames if frame.picture)
    regions = {each.name: each for each in (picture.at_items.disagreement for picture in pictures)}
    found += [Entry(name, partial(_region, region)) for name, region in regions.items()]
    if canvas.space is Space.PLANE:
        found.append(Entry("its boundary", partial(_line, painting.pen(theme.current().ink, 1.4))))
        if not canvas.data.is_generated:
            found.append(Entry("Across: {}. Up: {}".format(*canvas.data.axes), None))
    if truth and truth.scores is not None:
        found.append(Entry("true boundary", partial(_line, truth_pen())))
    if truth and truth.spots:
        found.append(
            Entry("oracle is blind", lambda p, x, y: paint_spot(p, _box(x, y), known=False))
        )
        if snapshot.has_epiphanies:
            found.append(Entry("now known", lambda p, x, y: paint_spot(p, _box(x, y), known=True)))
    return found


def flow(found: list[Entry], width: float) -> list[QRectF]:
    """A place for each entry, in as many lines as they need."""
    places, x, y = [], 0.0, 0.0
    for words, sample in found:
        needed = painting.width_of(words, theme.font(12))
        needed = min(min(needed, _WIDEST) + _SAMPLE if sample else needed, width)
        if x and x + needed > width:
            x, y = 0.0, y + LINE_HEIGHT
        places.append(QRectF(x, y, needed, LINE_HEIGHT))
        x += needed + _GAP
    return places


def paint(painter: QPainter, area: QRectF, found: list[Entry]) -> None:
    for (words, sample), place in zip(found, flow(found, area.width()), strict=True):
        if sample:
            sample(painter, place.left() + 8, place.center().y())
        text = place.adjusted(_SAMPLE if sample else 0, 0, 0, 0)
        painting.write(painter, text, words, theme.font(12), theme.current().quiet)


def _reply(reply: Reply, painter: QPainter, x: float, y: float) -> None:
    painting.mark(painter, reply, x, y, 10)


def _region(region: Disagreement, painter: QPainter, x: float, y: float) -> None:
    painter.fillPath(_box(x, y), painting.hatch(region))


def _line(stroke: QPen, painter: QPainter, x: float, y: float) -> None:
    painter.setPen(stroke)
    painter.drawLine(QPointF(x - 7, y), QPointF(x + 8, y))


def _box(x: float, y: float) -> QPainterPath:
    path = QPainterPath()
    path.addRect(x - 7, y - 6, 14, 12)
    return path
