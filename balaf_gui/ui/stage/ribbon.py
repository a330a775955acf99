"""The stream going by: its latest items, newest on the right."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from balaf_gui.core.cache import Cache
from balaf_gui.core.data import Dataset
from balaf_gui.explain.layers import Diagnostics
from balaf_gui.ui.widgets import painting, symbols, theme
from balaf_gui.ui.widgets.painting import ink_image

_CAPTION = 96


def paint_ribbon(painter: QPainter, area: QRectF, diagnostics: Diagnostics, data: Dataset) -> None:
    has_images = data.raw.image_shape is not None
    top = QRectF(2, 0, _CAPTION, area.height() / 2)
    bottom = top.translated(0, top.height())
    painting.write(painter, top, "The stream", theme.font(11, bold=True))
    painting.write(painter, bottom, f"{diagnostics.seen:,} seen", theme.font(11))
    step = area.height() - 10 if has_images else 13
    count = int((area.width() - _CAPTION) / step)
    for back, (item, reply, asked) in enumerate(reversed(diagnostics.recent[-count:])):
        x, y = area.width() - (back + 0.5) * step, area.height() / 2
        if has_images:
            painter.setOpacity(1 if asked else 0.3)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            place = QRectF(x - step / 2 + 1, 0, step - 2, step - 2)
            painter.drawImage(place, _thumbnail(data, item))
            painter.setOpacity(1)
            y = area.height() - 6
        if asked:
            symbols.mark(painter, reply, x, y, 10)
        else:
            symbols.imputed_mark(painter, reply, x, y)


def _thumbnail(data: Dataset, item: int) -> QImage:
    thumbnails = data.cache.get("thumbnails", lambda: Cache(128))
    return thumbnails.get(item, lambda: ink_image(np.asarray(data.card(item).image)))
