"""A pool as an image of dots.

Which item owns which pixel is worked out once for a size. Recolouring every dot is then one array
lookup, however many there are. Where dots overlap, a pixel goes to the nearest.
"""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from balaf_gui.core.arrays import Floats
from balaf_gui.core.cache import Cache
from balaf_gui.ui.widgets.painting import Colours, image, packed

MAX_CIRCLES = 3000
"""A larger pool is an image in SVG and PDF too."""
_ROUNDS = 4


class Dots:
    def __init__(
        self, centres: Floats, width: int, height: int, radius: float, ratio: float
    ) -> None:
        self._shape = high, wide = max(round(height * ratio), 1), max(round(width * ratio), 1)
        self._ratio, self._count, self._plain = ratio, len(centres), Cache(1)
        centres, radius = centres * ratio, radius * ratio
        is_near = (centres > -radius) & (centres < (wide + radius, high + radius))
        seen = np.flatnonzero(is_near.all(axis=1))
        centres = centres[seen]
        steps = np.arange(-int(radius + 1), int(radius + 1) + 1)
        columns = np.floor(centres[:, 0]).astype(np.intp)[:, None, None] + steps[None, None, :]
        rows = np.floor(centres[:, 1]).astype(np.intp)[:, None, None] + steps[None, :, None]
        distance = np.hypot(
            columns + 0.5 - centres[:, 0, None, None], rows + 0.5 - centres[:, 1, None, None]
        )
        on_image = (columns >= 0) & (columns < wide) & (rows >= 0) & (rows < high)
        covered = on_image & (distance < radius + 0.5)
        nearest_first = np.argsort(distance[covered])
        pixels = (rows * wide + columns)[covered][nearest_first]
        self._pixels, first = np.unique(pixels, return_index=True)
        self._owners = seen[np.nonzero(covered)[0][nearest_first[first]]]
        distance = distance[covered][nearest_first[first]]
        self._coverage = np.clip(radius + 0.5 - distance, 0, 1)

    def image(self, colours: Colours, opacity: float = 1.0) -> QImage:
        pixels = np.zeros(self._shape[0] * self._shape[1], dtype=np.uint32)
        own = colours[self._owners]
        alpha = (self._coverage * opacity * (own >> 24)).astype(np.uint32)
        pixels[self._pixels] = own & 0xFFFFFF | alpha << 24
        made = image(pixels.reshape(self._shape))
        made.setDevicePixelRatio(self._ratio)
        return made

    def plain(self, colour: str, opacity: float) -> QImage:
        """Return the dots in one colour. The image is kept, since every frame draws it."""
        return self._plain.get(
            (colour, opacity), lambda: self.image(all_in(colour, self._count), opacity)
        )


def crowd_image(
    centres: Floats,
    width: int,
    height: int,
    radius: float,
    ratio: float,
    colour: str,
    opacity: float,
) -> QImage:
    """Bin a large pool, so that a pixel is darker where more items fall. A few stay dots."""
    high, wide = max(round(height * ratio), 1), max(round(width * ratio), 1)
    xs, ys = centres.T
    seen = (xs >= 0) & (xs < width) & (ys >= 0) & (ys < height)
    if np.count_nonzero(seen) <= width * height / 16:
        return Dots(centres[seen], width, height, radius, ratio).plain(colour, opacity)
    cells = ys[seen].astype(np.intp) * width + xs[seen].astype(np.intp)
    counts = np.bincount(cells, minlength=width * height).reshape(height, width)
    darkness = np.minimum(counts / np.quantile(counts[counts > 0], 0.98), 1) ** 0.5
    alpha = (1.3 * 255 * opacity * darkness).astype(np.uint32)
    pixels = np.asarray(alpha << 24 | packed(colour) & 0xFFFFFF, dtype=np.uint32)
    made = image(pixels).scaled(wide, high, mode=Qt.TransformationMode.SmoothTransformation)
    made.setDevicePixelRatio(ratio)
    return made


def all_in(colour: str, count: int) -> Colours:
    return np.full(count, packed(colour), dtype=np.uint32)


def draw_circles(
    painter: QPainter, centres: Floats, colours: Colours, radius: float, opacity: float
) -> None:
    """Draw the dots as vectors, colour by colour, in a few rounds so that none covers the rest."""
    rounded = colours & 0xFFF8F8F8 | 0x040404
    painter.setPen(Qt.PenStyle.NoPen)
    for first in range(_ROUNDS):
        own, places = rounded[first::_ROUNDS], centres[first::_ROUNDS].round(1)
        for value in np.unique(own).tolist():
            colour = QColor(value)
            colour.setAlphaF(opacity)
            painter.setBrush(colour)
            for x, y in places[own == value].tolist():
                painter.drawEllipse(QPointF(x, y), radius, radius)
