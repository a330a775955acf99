"""The dots that mark, on every map, the items that a search or the lasso found."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from balaf_gui.app.view import ViewState
from balaf_gui.core.arrays import Floats
from balaf_gui.explain.canvas import Canvas
from balaf_gui.explain.layout import sample_of
from balaf_gui.ui.charts.dots import Dots, all_in, draw_circles
from balaf_gui.ui.widgets import painting, theme


def paint(
    painter: QPainter,
    canvas: Canvas,
    area: QRectF,
    view: ViewState,
    pixels: Callable[[Floats], Floats],
) -> None:
    """The rest of the map is veiled, so that a few dots stand out."""
    colours, ratio = theme.current(), painting.pixel_ratio(painter)
    painter.fillRect(area, theme.translucent(colours.paper, 0.35))
    line = area.adjusted(5, area.height() - 17, -5, 0)
    painting.write(painter, line, f"• {view.found_by}", theme.font(11), colours.ink)
    radius = min(max((area.width() * area.height() * view.viewport.zoom) ** 0.5 / 170, 1.3), 3.2)
    layers = (colours.paper, radius + 1), (colours.ink, radius)

    def centres() -> Floats:
        return pixels(canvas.pool[np.array(view.found)[sample_of(len(view.found))]])

    if painting.is_vector(painter):
        for colour, each in layers:
            draw_circles(painter, places := centres(), all_in(colour, len(places)), each, 1.0)
        return
    size = round(area.width()), round(area.height())
    made = canvas.cache.get(
        ("found", view.found, size, ratio, view.viewport),
        lambda: [Dots(centres(), *size, each, ratio) for _, each in layers],
    )
    for dots, (colour, _) in zip(made, layers, strict=True):
        painter.drawImage(QPointF(), dots.plain(colour, 1.0))
