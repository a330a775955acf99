"""What lies behind the curves of the run on stage, and what the key says of it."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from balaf_gui.app.backdrop import Backdrop
from balaf_gui.core.arrays import Floats, Span
from balaf_gui.explain.session import Snapshot
from balaf_gui.explain.styles import line_styles
from balaf_gui.sweeps.spread import BAND, Spread
from balaf_gui.ui.widgets import painting, theme

Pixels = Callable[[Floats, Floats], Floats]

_MAX_EDGE_POINTS = 130
_LABEL_PLACES = (1.0, 0.75, 0.5, 0.25)
"""A pin's label tries these shares of its curve in turn."""


class KeyNote(NamedTuple):
    wordings: tuple[str, ...]
    is_strong: bool = False


class _Band(NamedTuple):
    colour: str
    queries: Floats
    low: Floats
    high: Floats


class _PinnedLine(NamedTuple):
    label: str
    colour: str
    queries: Floats
    values: Floats


class ChartBackdrop:
    """These are one chart's bands and pins, up to the shown query: they give no future away.

    Once the run on stage is over, pins are drawn whole, since theirs may have taken longer.
    """

    def __init__(
        self, backdrop: Backdrop, measure: str, snapshot: Snapshot, learners: Sequence[int]
    ) -> None:
        self.bands: list[_Band] = []
        self.lines: list[_PinnedLine] = []
        if backdrop.spread is None and not backdrop.pins:
            return
        palette, names = theme.current().learners, snapshot.scenario.captions
        colours = [palette[style] for style in line_styles(snapshot.scenario)]
        scale = 100 if measure == "accuracy" else 1
        for learner in learners if backdrop.spread and snapshot.query else ():
            assert backdrop.spread is not None
            queries, low, high = backdrop.spread.band(measure, learner, snapshot.query)
            self.bands.append(_Band(colours[learner], queries, scale * low, scale * high))
        for labelled in backdrop.pins:
            for curve in labelled.pin.curves:
                own = names.index(curve.learner) if curve.learner in names else None
                queries = np.array(curve.queries, dtype=float)
                values = np.array(getattr(curve, measure), dtype=float)
                seen = (queries <= snapshot.query) | snapshot.is_over
                if own in (None, *learners) and seen.sum() > 1:
                    colour = theme.current().quiet if own is None else colours[own]
                    line = _PinnedLine(labelled.short_label, colour, queries[seen], values[seen])
                    self.lines.append(line)

    @property
    def last_query(self) -> int:
        return int(max((line.queries[-1] for line in self.lines), default=0))

    def widen(self, extent: Span) -> Span:
        """Make room for the bands and the pins, in steps, so that the axis seldom moves."""
        drawn = [*(line.values for line in self.lines), *(e for b in self.bands for e in b[2:])]
        low, high = extent
        for values in drawn:
            low = min(low, 10 * np.floor(values.min() / 10 + 1e-9))
            while high < values.max():
                low, high = min(low, 2 * low), 2 * high
        return low, high

    def paint(self, painter: QPainter, pixels: Pixels) -> None:
        opacity = 0.17 if len(self.bands) <= 2 else 0.12
        for colour, *edges in self.bands:
            kept = slice(None, None, -(len(edges[0]) // _MAX_EDGE_POINTS + 1))
            queries, low, high = (edge[kept] for edge in edges)
            outline = pixels(np.append(queries, queries[::-1]), np.append(low, high[::-1]))
            painter.fillPath(painting.polyline(*outline.T), theme.translucent(colour, opacity))
        for line in self.lines:
            painting.curve(painter, pixels(line.queries, line.values), painting.pen(line.colour))

    def paint_labels(
        self, painter: QPainter, area: QRectF, pixels: Pixels, on_stage: Sequence[Floats]
    ) -> None:
        """Label each pin where it covers the least, and its other curves where that is nothing.

        `on_stage` holds the points of the curves that are drawn over the pins.
        """
        font, paper = theme.font(11), theme.translucent(theme.current().paper, 0.8)
        own = [pixels(line.queries, line.values) for line in self.lines]
        offers = []
        for index, (line, points) in enumerate(zip(self.lines, own, strict=True)):
            width = min(painting.width_of(line.label, font) + 4, area.width())
            for rank, place in enumerate(_places(points, width, area)):
                covered = sum(_points_in(place, each) for each in (*own, *on_stage))
                offers.append((covered, rank, index, place))
        taken: dict[int, QRectF] = {}
        for covered, _, index, place in sorted(offers, key=lambda offer: offer[:3]):
            label, colour = self.lines[index][:2]
            is_named = any(self.lines[other].label == label for other in taken)
            is_free = not any(map(place.intersects, taken.values()))
            if is_free and index not in taken and not (is_named and covered):
                painter.fillRect(place, paper)
                painting.write(painter, place.adjusted(2, 0, 0, 0), label, font, colour)
                taken[index] = place


def _places(points: Floats, width: float, area: QRectF) -> Iterator[QRectF]:
    """Yield boxes just below and above a curve."""
    for share in _LABEL_PLACES:
        left = min(max(share * points[-1, 0] - width, 0), area.width() - width)
        heights = np.interp(np.linspace(left, left + width, 12), points[:, 0], points[:, 1])
        for top in (heights.max() + 2, heights.min() - 15):
            yield QRectF(left, min(max(top, 0), area.height() - 13), width, 13)


def _points_in(box: QRectF, points: Floats) -> int:
    xs = np.linspace(box.left(), box.right(), 24)
    heights = np.interp(xs, points[:, 0], points[:, 1], right=np.inf)
    return int(np.count_nonzero((box.top() <= heights) & (heights <= box.bottom())))


def key_notes(backdrop: Backdrop, snapshot: Snapshot, learners: Sequence[int]) -> list[KeyNote]:
    """Return the lines under the key, the most telling first."""
    spread = backdrop.spread
    if spread is None:
        first, _, rest = backdrop.note.partition(", ")
        return [KeyNote((backdrop.note, f"{first}." if rest else first))] if backdrop.note else []
    share, seeds = f"{BAND[1] - BAND[0]:.0%}", len(spread.seeds)
    wordings = (
        f"Shaded: where the middle {share} of {seeds} seeds lie",
        f"Shaded: middle {share} of {seeds} seeds",
        f"Shaded: {share} of {seeds} seeds",
    )
    has_lead = len(learners) > 1 and snapshot.query > 0
    return [*([_lead(spread, snapshot, learners)] if has_lead else []), KeyNote(wordings)]


def _lead(spread: Spread, snapshot: Snapshot, learners: Sequence[int]) -> KeyNote:
    lead, seeds = spread.lead(learners, snapshot.query, is_over=snapshot.is_over), len(spread.seeds)
    if not lead.seeds:
        return KeyNote((f"No sole leader in any of {seeds} seeds", "No leader yet"), True)
    names = [snapshot.scenario.captions[learner] for learner in learners]
    name = snapshot.scenario.captions[lead.learner]
    word = name.partition(" ")[0].rstrip(",")
    short = word if sum(each.startswith(word) for each in names) == 1 else name
    verb = "ends first" if lead.measure == "queries" else "leads"
    wordings = (
        f"{name} {verb} in {lead.seeds} of {seeds} seeds",
        f"{short} {verb} in {lead.seeds} of {seeds} seeds",
        f"{short} {verb} in {lead.seeds} of {seeds}",
        f"{lead.seeds}/{seeds}: {short} {verb}",
    )
    return KeyNote(wordings, True)
