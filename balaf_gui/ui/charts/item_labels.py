"""What is written on a projection: the names of its clusters or, from close up, the items."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from balaf_gui.core.arrays import Floats
from balaf_gui.core.data import Card
from balaf_gui.core.randomness import KeyedRandom
from balaf_gui.core.words import isolated
from balaf_gui.explain.canvas import Canvas
from balaf_gui.explain.viewport import Viewport
from balaf_gui.ui.widgets import painting, theme
from balaf_gui.ui.widgets.painting import ink_image

_CLOSE_UP = 2.7
"""From this zoom on, items are shown in place of the clusters' names."""
_MAX_TRIED = 400
_ITEM_WIDTH = 150
_MOST_COVERED = 0.16
"""Names cover at most this share of a map, and items a little more."""


class ItemLabel(NamedTuple):
    place: QRectF
    words: str = ""
    item: int | None = None
    """With no words, this item's picture is shown."""


def paint(painter: QPainter, canvas: Canvas, area: QRectF, viewport: Viewport) -> None:
    """They are the same in every frame, so on a screen they are painted once and kept."""
    if painting.is_vector(painter):
        _paint(painter, canvas, area, viewport)
        return
    ratio = painting.pixel_ratio(painter)

    if canvas.landmarks or viewport.zoom >= _CLOSE_UP:
        key = "labels", area.width(), area.height(), ratio, viewport, theme.current()
        draw = partial(_paint, canvas=canvas, area=area, viewport=viewport)
        sheet = canvas.cache.get(key, lambda: painting.pixmap(area.size(), ratio, draw))
        with painting.unscaled(painter):
            painter.drawPixmap(0, 0, sheet)


def labels(canvas: Canvas, area: QRectF, viewport: Viewport) -> list[ItemLabel]:
    """Choose the labels that fit side by side, and leave most of the field in sight."""
    key = "label places", area.width(), area.height(), viewport
    return canvas.cache.get(key, partial(_fitting, canvas, area, viewport))


def _fitting(canvas: Canvas, area: QRectF, viewport: Viewport) -> list[ItemLabel]:
    is_close = viewport.zoom >= _CLOSE_UP
    room = _MOST_COVERED * (1.4 if is_close else 1) * area.width() * area.height()
    kept: list[ItemLabel] = []
    for label in (_items if is_close else _names)(canvas, area, viewport):
        gap = 3 if label.words else (area.width() * area.height()) ** 0.5 / (70 if is_close else 60)
        wider = label.place.adjusted(-gap, -gap, gap, gap)
        if not any(wider.intersects(other.place) for other in kept):
            room -= label.place.width() * label.place.height()
            if room < 0:
                break
            kept.append(label)
    return kept


def first_words(card: Card) -> str:
    """Return the start of a text, or the cells of a row."""
    if card.text:
        return " ".join((card.title.removeprefix("Re: ") or card.text[:200]).split())
    return " · ".join(isolated(value) for _, value in card.cells[:12]) or card.title


def _paint(painter: QPainter, canvas: Canvas, area: QRectF, viewport: Viewport) -> None:
    colours, font = theme.current(), theme.font(_font_size(area, viewport))
    for place, words, item in labels(canvas, area, viewport):
        if words:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.translucent(colours.paper, 0.8))
            painter.drawRoundedRect(place, 3, 3)
            painting.write(painter, place.adjusted(3, 0, -2, 0), words, font, colours.ink)
        elif item is not None and (ink := canvas.data.preview(item).image) is not None:
            _paint_picture(painter, place, ink)


def _paint_picture(painter: QPainter, place: QRectF, ink: Floats) -> None:
    """A picture is smoothed, since at this size square pixels are hard to read."""
    size = (place.size() * max(painting.pixel_ratio(painter), 3)).toSize()
    keep, smoothly = Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
    painter.setBrush(Qt.GlobalColor.white)  # In a PDF, an image is as opaque as the last brush.
    painting.picture(painter, place, ink_image(ink).scaled(size, keep, smoothly))


def _names(canvas: Canvas, area: QRectF, viewport: Viewport) -> Iterator[ItemLabel]:
    size = _font_size(area, viewport)
    width_of = partial(painting.width_of, font=theme.font(size))
    said, dots = set(), _pixels(canvas, area, viewport, canvas.pool[canvas.drawn])
    for position, words, item in canvas.landmarks:
        x, y = _pixels(canvas, area, viewport, np.array(position))
        name = " · ".join(map(isolated, words))
        if words and width_of(name) > area.width() / 4:
            name = isolated(words[0])
        if area.contains(x, y) and name not in said:
            said |= {name} - {""}
            side = _picture_side(area)
            place = QRectF(0, 0, side, side)
            if name:
                place = QRectF(0, 0, min(width_of(name) + 6, 0.7 * area.width()), size + 4)
            yield ItemLabel(
                _beside(place, x, y, area, dots) if name else _centred(place, x, y, area),
                name,
                item,
            )


def _beside(place: QRectF, x: float, y: float, area: QRectF, dots: Floats) -> QRectF:
    """Put a name above or below its cluster, as near as it can be while it covers few items."""

    def cost(shift: int) -> float:
        box = _centred(place, x, y + shift, area).adjusted(-7, -7, 7, 7)  # An item may get a mark.
        inside = (dots >= box.topLeft().toTuple()) & (dots <= box.bottomRight().toTuple())
        return float(inside.all(axis=1).mean() + abs(shift) / area.height() / 12)

    reach = int(area.height() / 6)
    return _centred(place, x, y + min(range(-reach, reach + 1, 3), key=cost), area)


def _items(canvas: Canvas, area: QRectF, viewport: Viewport) -> Iterator[ItemLabel]:
    """They are tried in a fixed order, so that the same ones stay while the map is panned."""
    data, size = canvas.data, _font_size(area, viewport)
    order = data.cache.get("close-ups", lambda: KeyedRandom(0, "close-ups").shuffled(canvas.drawn))
    pixels = _pixels(canvas, area, viewport, canvas.pool[order])
    seen = np.flatnonzero(((pixels > 0) & (pixels < (area.width(), area.height()))).all(axis=1))
    has_pictures, side = data.preview(0).image is not None, _picture_side(area)
    for item, (x, y) in zip(order[seen].tolist(), pixels[seen[:_MAX_TRIED]].tolist(), strict=False):
        if has_pictures:
            yield ItemLabel(QRectF(x - side / 2, y - side / 2, side, side), item=item)
        else:
            words = first_words(data.preview(item))
            width = painting.width_of(words, theme.font(size)) + 6
            place = QRectF(0, 0, min(width, max(_ITEM_WIDTH, area.width() / 4)), size + 4)
            place.moveCenter(QPointF(x, y - size / 2 - 5))
            if area.contains(place):
                yield ItemLabel(place, words, item)


def _pixels(canvas: Canvas, area: QRectF, viewport: Viewport, positions: Floats) -> Floats:
    shares = (canvas.shares(positions) - (viewport.left, viewport.top)) * viewport.zoom
    return np.asarray(shares * (area.width(), area.height()))


def _centred(place: QRectF, x: float, y: float, area: QRectF) -> QRectF:
    left = max(min(x - place.width() / 2, area.width() - place.width() - 2), 2)
    top = max(min(y - place.height() / 2, area.height() - place.height() - 2), 2)
    return place.translated(round(left), round(top))


def _font_size(area: QRectF, viewport: Viewport) -> int:
    most = 11 if viewport.zoom >= _CLOSE_UP else 14
    return int(np.clip(7 + (area.width() * area.height()) ** 0.5 / 80, 10, most))


def _picture_side(area: QRectF) -> int:
    return int(np.clip((area.width() * area.height()) ** 0.5 / 15, 12, 34))
