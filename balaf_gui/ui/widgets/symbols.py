"""The marks of replies, epiphanies and queries. Each looks the same wherever it stands."""

from collections.abc import Callable, Hashable
from contextlib import nullcontext
from itertools import product
from math import cos, pi, sin
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPixmap, QPolygonF

from balaf_gui.core.arrays import Floats
from balaf_gui.core.events import ABSTAIN, Reply
from balaf_gui.ui.widgets import theme
from balaf_gui.ui.widgets.painting import is_vector, pen, pixel_ratio, pixmap, unscaled

_MAX_MARKS = 1500
_CORNERS = (
    (32, 0),
    (4, 0.5),
    (3, 0),
    (4, 0),
    (3, 0.5),
    (5, 0),
    (3, 0.25),
    (6, 0),
    (3, 0.75),
    (5, 0.5),
)
"""Each class's mark has this many corners, and is turned by this share of one side."""


def colour_of(reply: Reply) -> str:
    return theme.current().abstain if reply is ABSTAIN else theme.current().of_class(reply)


def marks(
    painter: QPainter,
    reply: Reply,
    pixels: Floats,
    size: float,
    *,
    among_dots: bool = False,
    opacities: Floats | None = None,
) -> None:
    """Draw the mark of a reply at each of these points: a shape for each class, and × for ⊥.

    Among dots of the same colours, a shape is edged in ink.
    """
    if opacities is None and len(pixels) > _MAX_MARKS:  # Many would only cover each other.
        pixels = np.unique(np.round(pixels / (size / 2)), axis=0) * (size / 2)
    style = reply, round(size), among_dots
    _stamped(painter, pixels, round(size) + 8, _shapes, *style, opacities=opacities)


def mark(painter: QPainter, reply: Reply, x: float, y: float, size: float) -> None:
    marks(painter, reply, np.array([[x, y]]), size)


def _stamped(
    painter: QPainter,
    pixels: Floats,
    side: float,
    draw: Callable[..., None],
    *style: Hashable,
    opacities: Floats | None = None,
) -> None:
    """Draw a symbol at each point. On a screen it is painted once, and then copied."""
    if is_vector(painter):
        for opacity in [1.0] if opacities is None else np.unique(opacities).tolist():
            painter.setOpacity(opacity)
            draw(painter, pixels if opacities is None else pixels[opacities == opacity], *style)
        painter.setOpacity(1)
        return
    ratio = pixel_ratio(painter)
    stamp, copy = _stamp(draw, style, round(side * ratio), ratio), painter.drawPixmap
    corners = np.rint(pixels * ratio - stamp.width() / 2).astype(np.intp).tolist()
    shares = [1.0] * len(corners) if opacities is None else opacities.tolist()
    with nullcontext() if ratio == 1 else unscaled(painter):
        for (x, y), opacity in zip(corners, shares, strict=True):
            painter.setOpacity(opacity)
            copy(x, y, stamp)
        painter.setOpacity(1)


@theme.cached(512)
def _stamp(
    draw: Callable[..., None], style: tuple[Hashable, ...], side: int, ratio: float
) -> QPixmap:
    size, centre = QSizeF(side, side) / ratio, np.full((1, 2), side / ratio / 2)
    return pixmap(size, ratio, lambda painter: draw(painter, centre, *style))


def _shapes(painter: QPainter, pixels: Floats, reply: Reply, size: int, inked: bool) -> None:
    colours = theme.current()
    painter.save()
    if reply is ABSTAIN:
        arm, stroke = size * 0.36, max(size / 4.5, 1.1)
        cross = QPainterPath()
        for rise in (arm, -arm):
            cross.moveTo(-arm, -rise)
            cross.lineTo(arm, rise)
        layers = ((colours.paper, stroke + min(size / 5, 1.8)), (colours.abstain, stroke))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for (x, y), (colour, width) in product(pixels.tolist(), layers):
            painter.setPen(QPen(QColor(colour), width, c=Qt.PenCapStyle.RoundCap))
            painter.drawPath(cross.translated(x, y))
    else:
        corners, turn = _CORNERS[reply % len(_CORNERS)]
        shape = _polygon([size * (0.5 + 1.9 / corners**2)] * corners, turn)
        painter.setPen(pen(colours.ink if inked else colours.paper, min(size / 7, 1.1)))
        painter.setBrush(QColor(colours.of_class(reply)))
        for x, y in pixels.tolist():
            painter.drawPolygon(shape.translated(x, y))
    painter.restore()


def star(painter: QPainter, x: float, y: float, size: float) -> None:
    """Draw the mark of an epiphany."""
    _stamped(painter, np.array([[x, y]]), size + 4, _stars, round(size))


def _stars(painter: QPainter, pixels: Floats, size: int) -> None:
    painter.setPen(pen("#5c4400", 1.0))
    painter.setBrush(QColor(theme.current().epiphany))
    for x, y in pixels.tolist():
        painter.drawPolygon(_polygon([size / 2, size / 4.4] * 5).translated(x, y))


def turning_point(painter: QPainter, x: float, y: float, size: float, *, knows: bool) -> None:
    """Draw an epiphany's star, or for its loss an empty one, struck out in the colour of ⊥."""
    if knows:
        star(painter, x, y, size)
        return
    colours, reach = theme.current(), 0.42 * size
    painter.setPen(pen(colours.abstain, 1.2))
    painter.setBrush(QColor(colours.paper))
    painter.drawPolygon(_polygon([0.6 * size, size / 3.6] * 5).translated(x, y))
    painter.setPen(pen(colours.abstain, 1.8))
    painter.drawLine(QPointF(x - reach, y - reach), QPointF(x + reach, y + reach))


def dot(painter: QPainter, x: float, y: float, radius: float, colour: str | QColor) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawEllipse(QPointF(x, y), radius, radius)


def imputed_mark(painter: QPainter, reply: Reply, x: float, y: float) -> None:
    """Draw a label that the learner gave itself. It is hollow, where an asked one is filled."""
    colours = theme.current()
    colour = colours.quiet if reply is ABSTAIN else colours.of_class(reply)
    painter.setPen(pen(colour, 1.2))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    if reply == 1:
        painter.drawRect(QRectF(x - 2.5, y - 2.5, 5, 5))
    else:
        painter.drawEllipse(QPointF(x, y), 2.8, 2.8)


def each(symbol: Callable[..., object], *style: Any, **more: Any) -> Callable[..., None]:
    """Make a chart's `draw` from a symbol that is drawn at one x and y."""

    def draw(painter: QPainter, pixels: Floats) -> None:
        for x, y in pixels.tolist():
            symbol(painter, x, y, *style, **more)

    return draw


def of_reply(reply: Reply, size: float) -> Callable[[QPainter, Floats], None]:
    return lambda painter, pixels: marks(painter, reply, pixels, size)


def diamond(painter: QPainter, x: float, y: float, fill: str, edge: str) -> None:
    painter.setPen(pen(edge, 1.3))
    painter.setBrush(QColor(fill))
    painter.drawPolygon(_polygon([5.0] * 4).translated(x, y))


def shown_marks(painter: QPainter, pixels: Floats, radius: float) -> None:
    """Mark the items that were shown and not asked about."""
    painter.setPen(pen(theme.current().quiet))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for x, y in pixels.tolist():
        painter.drawEllipse(QPointF(x, y), radius, radius)


def ring(painter: QPainter, x: float, y: float, radius: float, *, dashed: bool = False) -> None:
    _stamped(painter, np.array([[x, y]]), 2 * round(radius) + 6, _rings, round(radius, 1), dashed)


def _rings(painter: QPainter, pixels: Floats, radius: float, dashed: bool) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush)
    colours = theme.current()
    for stroke in (pen(colours.paper, 3.2), pen(colours.ink, 1.6, (1.6, 1.3) if dashed else ())):
        painter.setPen(stroke)
        for x, y in pixels.tolist():
            painter.drawEllipse(QPointF(x, y), radius, radius)


def _polygon(radii: list[float], turn: float = 0.0) -> QPolygonF:
    angles = (2 * pi * (corner + turn) / len(radii) for corner in range(len(radii)))
    return QPolygonF([QPointF(r * sin(a), -r * cos(a)) for r, a in zip(radii, angles, strict=True)])
