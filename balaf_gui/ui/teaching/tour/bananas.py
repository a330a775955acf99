"""The tour's bananas, which stand upright so that many fit in a row."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from balaf_gui.datasets.fruit import fruit_picture
from balaf_gui.ui.widgets import theme
from balaf_gui.ui.widgets.painting import image

_UPRIGHT = -38
_BITE = ((0.84, 0.60), (0.80, 0.70), (0.72, 0.77))


def paint_banana(
    painter: QPainter,
    ripeness: float,
    centre: QPointF,
    height: float,
    *,
    is_bitten: bool = False,
    tilt: float = 0.0,
) -> None:
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.translate(centre)
    painter.rotate(_UPRIGHT + tilt)
    place = QRectF(-0.6 * height, -0.56 * height, height, height)
    painter.drawImage(place, _picture(ripeness, is_bitten))
    painter.restore()


@theme.cached(96)
def _picture(ripeness: float, is_bitten: bool) -> QImage:
    channels = np.rint(255 * fruit_picture(ripeness)).astype(np.uint32)
    pixels = (channels @ (0x10000, 0x100, 1, 0x1000000)).astype(np.uint32)
    made = image(pixels)
    if is_bitten:
        with QPainter(made) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Clear)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(Qt.GlobalColor.black)
            painter.scale(made.width(), made.height())
            for x, y in _BITE:
                painter.drawEllipse(QPointF(x, y), 0.085, 0.085)
    return made


def paint_bunch(painter: QPainter, area: QRectF, count: int) -> None:
    for index in range(count):
        share = (index + 0.5) / count
        centre = QPointF(area.left() + share * area.width(), area.center().y())
        paint_banana(painter, share, centre, area.height())
