"""What the pictures are painted with: text, pens, lines, and an item to paint on."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from math import hypot
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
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
    QStaticText,
    QTransform,
)
from PySide6.QtWidgets import QGraphicsItem, QGraphicsWidget, QStyleOptionGraphicsItem, QWidget
from shiboken6 import Shiboken

from balaf_gui.core.arrays import Floats
from balaf_gui.core.words import ISOLATE, isolated
from balaf_gui.explain.styles import LineStyle
from balaf_gui.ui.widgets import theme

Colours: TypeAlias = NDArray[np.uint32]
"""Each colour is packed as 0xAARRGGBB."""
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRED = Qt.AlignmentFlag.AlignCenter
_DASHES: dict[LineStyle, tuple[float, ...]] = {
    LineStyle.BALAF: (),
    LineStyle.GIBBS: (3, 1.5),
    LineStyle.PASSIVE: (1, 1.2),
    LineStyle.WORST_CASE: (4, 1.2, 1, 1.2),
    LineStyle.EPICAL: (),
    LineStyle.ORACULAR: (),
    LineStyle.OURS: (5.5, 1.2),
    LineStyle.SPARE: (2, 1.6),
}
NO_PEN = QPen(Qt.PenStyle.NoPen)
_PIECE = 24
_INDENTS = {LEFT: 0.0, CENTRED: 0.5, RIGHT: 1.0}
_VECTOR = QPaintEngine.Type.SVG, QPaintEngine.Type.Pdf
ENCODED_LINE = "line-utf8-"
"""A line goes into an SVG as its width and hex, which `svg` decodes. Qt would scramble text that
runs right to left, and a viewer with wider fonts would cut off the end of a number."""


class PaintedItem(QGraphicsWidget):
    """A function paints this item, in pixels."""

    def __init__(self, parent: QGraphicsItem | None, *, is_cached: bool = True) -> None:
        super().__init__(parent)
        self._paint: Callable[[QPainter, QRectF], object] = lambda *_: None
        self._key: object = None
        if is_cached:
            self.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)

    def display(self, paint: Callable[[QPainter, QRectF], object], key: object = None) -> None:
        """With the same key as before, what was painted stays."""
        key = key and (key, theme.current().name)
        if key is None or key != self._key:
            self._paint, self._key = paint, key
            self.update()

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setClipRect(self.rect())
        self._paint(painter, self.rect())


def is_vector(painter: QPainter) -> bool:
    return painter.paintEngine().type() in _VECTOR


def pixel_ratio(painter: QPainter) -> float:
    """Return the device's pixels to one of the painter's: the zoom times the screen's scaling."""
    matrix = painter.deviceTransform()
    return hypot(matrix.m11(), matrix.m12())


@contextmanager
def unscaled(painter: QPainter) -> Iterator[float]:
    """Paint in the device's own pixels, where a ready picture is only copied. Yield the ratio."""
    ratio = pixel_ratio(painter)
    painter.save()
    painter.scale(1 / ratio, 1 / ratio)
    try:
        yield ratio
    finally:
        painter.restore()


def pixmap(size: QSizeF, ratio: float, paint: Callable[[QPainter], object]) -> QPixmap:
    """Paint something once, at a device's sharpness, so that frames need only copy it."""
    made = QPixmap((size * ratio).toSize())
    made.fill(Qt.GlobalColor.transparent)
    with QPainter(made) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(ratio, ratio)
        paint(painter)
    return made


@theme.cached(2048)
def shaped(words: str, font: QFont) -> QStaticText:
    """Shape a line of text once. Shaping costs more than drawing."""
    text = QStaticText(words)
    text.setTextFormat(Qt.TextFormat.PlainText)
    text.prepare(QTransform(), font)
    return text


@theme.cached(64)
def metrics(font: QFont) -> QFontMetricsF:
    return QFontMetricsF(font)


@theme.cached(2048)
def width_of(words: str, font: QFont) -> float:
    return metrics(font).horizontalAdvance(words)


@theme.cached(1024)
def shortened(words: str, font: QFont, room: float) -> tuple[str, float]:
    words = " ".join((words if ISOLATE in words else isolated(words)).split())
    if width_of(words, font) > room:
        words = metrics(font).elidedText(words, Qt.TextElideMode.ElideRight, room)
    return words, width_of(words, font)


def write(
    painter: QPainter,
    area: QRectF,
    words: str,
    font: QFont,
    colour: str = "",
    align: Qt.AlignmentFlag = LEFT,
) -> float:
    """Write one line of plain text, shortened with … if it must be, and return its width.

    With no colour it is grey, as labels are.
    """
    shown, width = shortened(words, font, area.width() + 1)
    indent, engine = (area.width() - width) * _INDENTS.get(align, 0), painter.paintEngine().type()
    painter.setPen(QColor(colour or theme.current().quiet))
    painter.setFont(font)
    if engine not in _VECTOR and ISOLATE not in shown and align in _INDENTS:
        top = area.top() + (area.height() - metrics(font).height()) / 2
        painter.drawStaticText(QPointF(area.left() + indent, top), shaped(shown, font))
        return width
    if engine == QPaintEngine.Type.SVG and shown:
        area, align = area.translated(indent, 0), LEFT
        shown = f"{ENCODED_LINE}{width:.1f}x{shown.encode(errors='replace').hex()}"
    painter.drawText(area, int(align) | int(Qt.TextFlag.TextDontClip), shown)
    return width


def chip(painter: QPainter, area: QRectF, words: str, font: QFont, colour: str = "") -> None:
    """Write on a veil, so that the words can be read over data."""
    painter.fillRect(area, theme.translucent(theme.current().paper, 0.8))
    write(painter, area, words, font, colour or theme.current().ink, CENTRED)


def write_wrapped(painter: QPainter, area: QRectF, words: str, font: QFont) -> None:
    """Write a grey remark in the middle of an area, over as many lines as it needs."""
    painter.setPen(QColor(theme.current().quiet))
    painter.setFont(font)
    painter.drawText(area, int(CENTRED) | int(Qt.TextFlag.TextWordWrap), words)


def first_fitting(choices: Iterable[str], font: QFont, width: float) -> str:
    """Return the first wording that fits, or else the last."""
    words = ""
    for words in choices:
        if width_of(words, font) <= width:
            break
    return words


def pen(colour: str | QColor, width: float = 1.0, dashes: tuple[float, ...] = ()) -> QPen:
    made = QPen(QColor(colour), width)
    made.setCapStyle(Qt.PenCapStyle.FlatCap)
    if width > 2:  # On a thinner line a round join only costs time.
        made.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    if dashes:
        made.setDashPattern(list(dashes))
    return made


def learner_pen(style: LineStyle) -> QPen:
    return pen(theme.current().learners[style], 2.0, _DASHES[style])


def curve(painter: QPainter, points: Floats, stroke: QPen) -> None:
    """Stroke a curve with an opaque pen, in short pieces, which is many times as fast."""
    if is_vector(painter):
        painter.strokePath(polyline(*points.T), stroke)
        return
    if len(points) > 2:  # A point on a straight stretch only costs a join.
        steps = np.diff(points, axis=0)
        bends = np.abs(np.diff(steps, axis=0)).sum(axis=1) > 1e-6
        points = points[np.concatenate([[True], bends, [True]])]
    stroke = QPen(stroke)
    along = np.cumsum([0, *np.hypot(*np.diff(points, axis=0).T)]) / stroke.widthF()
    for start in range(0, len(points) - 1, _PIECE):
        if stroke.style() != Qt.PenStyle.SolidLine:
            stroke.setDashOffset(along[start])
        painter.strokePath(polyline(*points[start : start + _PIECE + 2].T), stroke)


def line_sample(painter: QPainter, left: float, y: float, style: LineStyle) -> None:
    painter.setPen(learner_pen(style))
    painter.drawLine(QPointF(left, y), QPointF(left + 18, y))


def polyline(xs: Floats, ys: Floats) -> QPainterPath:
    """Join the points. They are written straight into Qt's memory, with no object for each."""
    path, polygon = QPainterPath(), QPolygonF()
    if len(xs):
        polygon.resize(len(xs))
        pointer: Any = Shiboken.VoidPtr  # Its stub lacks the size.
        memory = np.frombuffer(pointer(polygon.data(), 16 * len(xs), True))
        memory[::2], memory[1::2] = xs, ys
        path.addPolygon(polygon)
    return path


def band(xs: Floats, one_edge: Floats, other_edge: Floats) -> QPainterPath:
    return polyline(np.append(xs, xs[::-1]), np.append(one_edge, other_edge[::-1]))


def picture(painter: QPainter, area: QRectF, image: QImage) -> QRectF:
    """Draw a framed image as large as fits. A few pixels stay square, and many are smoothed."""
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


def ink_image(ink: Floats) -> QImage:
    """Turn a card's picture, grey or in colour, into a Qt image."""
    light = np.rint(255 * (ink if ink.ndim == 3 else np.repeat(1 - ink[..., None], 3, axis=2)))
    return image((0xFF000000 + light @ (0x10000, 0x100, 1)).astype(np.uint32))


def packed(colour: str) -> int:
    return QColor(colour).rgba()


def image(pixels: Colours) -> QImage:
    """Make an image in the format that Qt draws most quickly."""
    rows = np.ascontiguousarray(pixels)
    borrowed = QImage(rows.data, rows.shape[1], rows.shape[0], QImage.Format.Format_ARGB32)
    return borrowed.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
