"""The things that a line's points stand for, drawn along it."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QImage, QPainter

from balaf_gui.core.arrays import Span
from balaf_gui.core.data import Dataset
from balaf_gui.ui.widgets.painting import image


def has_things(data: Dataset) -> bool:
    return _picture(data, 0.0) is not None


def row_in(area: QRectF) -> tuple[QLineF, float]:
    """Return the line along which they lie on a map, and their size."""
    width, middle = area.width(), 0.65 * area.height()
    return QLineF(0, middle, width, middle), min(0.26 * area.height(), max(width / 8, 24))


def paint_along(painter: QPainter, data: Dataset, line: QLineF, span: Span, side: float) -> None:
    """The line runs from the low end of the span to the high one."""
    count = max(int(line.length() / (0.72 * side)), 2)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    for share in ((np.arange(count) + 0.5) / count).tolist():
        if picture := _picture(data, round(span[0] + share * (span[1] - span[0]), 2)):
            corner = line.pointAt(share) - QPointF(side, side) / 2
            painter.drawImage(QRectF(corner, QSizeF(side, side)), picture)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)


def _picture(data: Dataset, position: float) -> QImage | None:
    made: dict[float, QImage | None] = data.cache.get("things", dict)
    if position not in made:
        made[position] = None
        if (rgba := data.picture_at(position)) is not None:
            packed = np.rint(255 * rgba) @ (0x10000, 0x100, 1, 0x1000000)
            made[position] = image(packed.astype(np.uint32))
    return made[position]
