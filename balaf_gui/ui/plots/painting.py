"""What the pictures are painted with: text, marks, contours, and an item to paint on."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import product
from math import cos, hypot, pi, sin

import numpy as np
import pyqtgraph as pg
from contourpy import contour_generator
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QBrush,
    QColor,
    QFont,
    QFontMetricsF,
    QImage,
    QPaintEngine,
    QPainter,
    QPainterPath,
    QPen,
    QPixmap,
    QPolygonF,
    QTransform,
)
from PySide6.QtWidgets import QGraphicsItem, QGraphicsWidget, QStyleOptionGraphicsItem, QWidget

from balaf_gui.core.arrays import Floats
from balaf_gui.core.events import ABSTAIN, Reply
from balaf_gui.core.layers import Disagreement
from balaf_gui.ui import theme

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
DASHES = ((), (3.0, 1.5), (1.0, 1.2), (5.0, 1.2, 1.0, 1.2))
_MOST_MARKS = 1500
_HATCH = 6
_PIECE = 24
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
"""The mark of each class: its number of corners, and its turn as a share of one side."""


class Painted(QGraphicsWidget):
    """An item that a function paints, in pixels. It is repainted only after `update`."""

    def __init__(
        self, paint: Callable[[QPainter, QRectF], None], parent: QGraphicsItem | None = None
    ) -> None:
        super().__init__(parent)
        self._paint = paint
        self.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setClipRect(self.rect())
        self._paint(painter, self.rect())


def put(item: QGraphicsWidget, area: QRectF) -> None:
    """An item with no area is hidden."""
    item.setVisible(not area.isEmpty())
    if not area.isEmpty():
        item.setGeometry(QRectF(area.toRect()))
        item.update()


def holds(item: QGraphicsWidget, point: QPointF) -> bool:
    return item.isVisible() and item.geometry().contains(point)


def is_vector(painter: QPainter) -> bool:
    return painter.paintEngine().type() in (QPaintEngine.Type.SVG, QPaintEngine.Type.Pdf)


def sharpness(painter: QPainter) -> float:
    """The device's pixels to one of the painter's: the zoom times the screen's scaling."""
    matrix = painter.deviceTransform()
    return hypot(matrix.m11(), matrix.m12())


@contextmanager
def unscaled(painter: QPainter) -> Iterator[float]:
    """Paint in the device's own pixels, where a ready picture is only copied. Gives the ratio."""
    ratio = sharpness(painter)
    painter.save()
    painter.scale(1 / ratio, 1 / ratio)
    try:
        yield ratio
    finally:
        painter.restore()


def width_of(words: str, font: QFont) -> float:
    return QFontMetricsF(font).horizontalAdvance(words)


def write(
    painter: QPainter,
    area: QRectF,
    words: str,
    font: QFont,
    colour: str,
    align: Qt.AlignmentFlag = LEFT,
) -> float:
    """One line of plain text, shortened with … if it must be. Returns its width."""
    shown = QFontMetricsF(font).elidedText(
        " ".join(words.split()), Qt.TextElideMode.ElideRight, area.width() + 1
    )
    width = width_of(shown, font)
    if painter.paintEngine().type() == QPaintEngine.Type.SVG:
        font = QFont(font)  # In one piece, or a viewer with other fonts would leave gaps.
        font.setStyleStrategy(QFont.StyleStrategy.NoFontMerging)
    painter.setFont(font)
    painter.setPen(QColor(colour))
    painter.drawText(area, int(align) | int(Qt.TextFlag.TextDontClip), shown)
    return width


def first_fitting(choices: Iterable[str], font: QFont, width: float) -> str:
    """The first wording that fits, or else the last."""
    words = ""
    for words in choices:
        if width_of(words, font) <= width:
            break
    return words


def pen(colour: str | QColor, width: float = 1.0, dashes: tuple[float, ...] = ()) -> QPen:
    made = QPen(QColor(colour), width)
    made.setCapStyle(Qt.PenCapStyle.FlatCap)
    made.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    if dashes:
        made.setDashPattern(list(dashes))
    return made


def learner_pen(index: int) -> QPen:
    return pen(theme.current().of_learner(index), 2.0, DASHES[index % len(DASHES)])


def curve(painter: QPainter, points: Floats, stroke: QPen) -> None:
    """With an opaque pen. Short pieces are many times as fast as one thick, jagged line."""
    if is_vector(painter):
        painter.strokePath(polyline(*points.T), stroke)
        return
    stroke = QPen(stroke)
    along = np.cumsum([0, *np.hypot(*np.diff(points, axis=0).T)]) / stroke.widthF()
    for start in range(0, len(points) - 1, _PIECE):
        if stroke.style() != Qt.PenStyle.SolidLine:
            stroke.setDashOffset(along[start])
        painter.strokePath(polyline(*points[start : start + _PIECE + 2].T), stroke)


def line_sample(painter: QPainter, left: float, y: float, learner: int) -> None:
    painter.setPen(learner_pen(learner))
    painter.drawLine(QPointF(left, y), QPointF(left + 18, y))


def marks(
    painter: QPainter, reply: Reply, pixels: Floats, size: float, *, among_dots: bool = False
) -> None:
    """The mark of a reply at each of these points: a shape for each class, and × for ⊥.

    Among dots of the same colours, a shape is edged in ink.
    """
    if len(pixels) > _MOST_MARKS:  # Marks that cover each other need drawing only once.
        pixels = np.unique(np.round(pixels / (size / 2)), axis=0) * (size / 2)
    if is_vector(painter):
        _shapes(painter, reply, pixels, round(size), among_dots)
        return
    with unscaled(painter) as ratio:
        stamp = _stamp(reply, round(size), among_dots, ratio, theme.current())
        for x, y in np.rint(pixels * ratio - stamp.width() / 2).tolist():
            painter.drawPixmap(QPointF(x, y), stamp)


def mark(painter: QPainter, reply: Reply, x: float, y: float, size: float) -> None:
    marks(painter, reply, np.array([[x, y]]), size)


@lru_cache(maxsize=256)
def _stamp(reply: Reply, size: int, inked: bool, ratio: float, colours: theme.Theme) -> QPixmap:
    side = round((size + 8) * ratio)
    stamp = QPixmap(side, side)
    stamp.fill(Qt.GlobalColor.transparent)
    with QPainter(stamp) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(ratio, ratio)
        _shapes(painter, reply, np.full((1, 2), side / ratio / 2), size, inked)
    return stamp


def _shapes(painter: QPainter, reply: Reply, pixels: Floats, size: int, inked: bool) -> None:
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


def picture(painter: QPainter, area: QRectF, image: QImage) -> QRectF:
    """As large as fits, and framed. A few pixels stay square, and many are smoothed."""
    size = QSizeF(image.size()).scaled(area.size(), Qt.AspectRatioMode.KeepAspectRatio)
    place = QRectF(QPointF(), size)
    place.moveCenter(area.center())
    place = QRectF(place.toRect())
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, image.width() > 40)
    painter.drawImage(place, image)
    painter.setPen(pen(theme.current().line))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(place.adjusted(0.5, 0.5, -0.5, -0.5))
    return place


def star(painter: QPainter, x: float, y: float, size: float) -> None:
    """The mark of an epiphany."""
    painter.setPen(pen("#5c4400", 1.0))
    painter.setBrush(QColor(theme.current().epiphany))
    painter.drawPolygon(_polygon([size / 2, size / 4.4] * 5).translated(x, y))


def dot(painter: QPainter, x: float, y: float, radius: float, colour: str | QColor) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawEllipse(QPointF(x, y), radius, radius)


def glances(painter: QPainter, pixels: Floats, radius: float) -> None:
    """Items that were shown and not asked about."""
    painter.setPen(pen(theme.current().quiet))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for x, y in pixels.tolist():
        painter.drawEllipse(QPointF(x, y), radius, radius)


def ring(painter: QPainter, x: float, y: float, radius: float, *, dashed: bool = False) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush)
    colours = theme.current()
    for stroke in (pen(colours.paper, 3.2), pen(colours.ink, 1.6, (1.6, 1.3) if dashed else ())):
        painter.setPen(stroke)
        painter.drawEllipse(QPointF(x, y), radius, radius)


def _polygon(radii: list[float], turn: float = 0.0) -> QPolygonF:
    angles = (2 * pi * (corner + turn) / len(radii) for corner in range(len(radii)))
    return QPolygonF([QPointF(r * sin(a), -r * cos(a)) for r, a in zip(radii, angles, strict=True)])


def hatch(region: Disagreement, ratio: float = 1.0) -> QBrush:
    """Stripes for the disagreement region of a version space, and dots for an uncertain band."""
    return _hatch(theme.current().ink, region.is_exact, ratio)


def fill_hatched(painter: QPainter, path: QPainterPath, region: Disagreement) -> None:
    if not is_vector(painter):
        painter.fillPath(path, hatch(region, sharpness(painter)))
    elif not path.isEmpty():
        # In an SVG, `restore` does not bring an outer clip back, and `IntersectClip` is jagged.
        was_clipped, outer = painter.hasClipping(), painter.clipPath()
        inner = path.intersected(outer) if was_clipped else path
        painter.setClipPath(inner)
        _rule(painter, inner.boundingRect(), theme.current().ink, region.is_exact)
        painter.setClipPath(outer)
        painter.setClipping(was_clipped)


@lru_cache(maxsize=16)
def _hatch(ink: str, striped: bool, ratio: float) -> QBrush:
    side = round(_HATCH * ratio)
    tile = QPixmap(side, side)
    tile.fill(Qt.GlobalColor.transparent)
    with QPainter(tile) as painter:
        if ratio == 1:
            painter.setPen(theme.translucent(ink, 0.3 if striped else 0.4))
            for step in range(0, _HATCH, 1 if striped else 3):
                painter.drawPoint(step, _HATCH - 1 - step)
        else:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(side / _HATCH, side / _HATCH)
            _rule(painter, QRectF(-_HATCH, -_HATCH, 3 * _HATCH, 3 * _HATCH), ink, striped)
    brush = QBrush(tile)
    brush.setTransform(QTransform.fromScale(1 / ratio, 1 / ratio))
    return brush


def _rule(painter: QPainter, area: QRectF, ink: str, striped: bool) -> None:
    """Diagonal lines all over the area, whole or dotted."""
    stroke = pen(theme.translucent(ink, 0.3), 0.8)
    if not striped:
        stroke = pen(theme.translucent(ink, 0.4), 1.0, (1.0, _HATCH / 2**0.5 - 1))
    lines = QPainterPath()
    for x in np.arange(area.left(), area.right() + area.height(), _HATCH).tolist():
        lines.moveTo(x, area.top())
        lines.lineTo(x - area.height(), area.bottom())
    painter.strokePath(lines, stroke)


def polyline(xs: Floats, ys: Floats) -> QPainterPath:
    path: QPainterPath = pg.arrayToQPath(xs, ys, finiteCheck=False)
    return path


def outline(xs: Floats, ys: Floats, depth: Floats, *, closed: bool) -> QPainterPath:
    """Where a field on the grid crosses 0. If closed, it runs on outside the grid, to be filled."""
    field = depth.reshape(len(ys), len(xs))
    # The grid holds the centres of cells, so the field is extended to the edge and beyond.
    rings = 2 if closed else 1
    field = np.pad(field, rings, mode="edge")
    if closed:
        field[[0, -1], :] = field[:, [0, -1]] = -1
    xs, ys = (np.pad(axis, rings, mode="reflect", reflect_type="odd") for axis in (xs, ys))
    path = QPainterPath()
    for line in contour_generator(xs, ys, field, line_type="Separate").lines(0.0):
        points = np.asarray(line)
        path.addPath(polyline(points[:, 0], points[:, 1]))
    return path


def leads(scores: Floats) -> list[Floats]:
    """Fields whose zero contours are together the boundary between the predicted classes."""
    classes = scores.shape[1]
    if classes == 2:
        return [scores[:, 1] - scores[:, 0]]
    return [scores[:, c] - np.delete(scores, c, axis=1).max(axis=1) for c in range(classes - 1)]
