"""A legend: samples with their words, flowing over as many lines as they need."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPen

from balaf_gui.ui.widgets import painting, theme

LINE_HEIGHT = 18
_SAMPLE, _GAP, _WIDEST = 22, 10, 460

Sample = Callable[[QPainter, float, float], None]


class LegendEntry(NamedTuple):
    words: str
    sample: Sample | None


def line_entry(words: str, stroke: QPen) -> LegendEntry:
    def sample(painter: QPainter, x: float, y: float) -> None:
        painter.setPen(stroke)
        painter.drawLine(QPointF(x - 8, y), QPointF(x + 9, y))

    return LegendEntry(words, sample)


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
