"""A map on the screen: pyqtgraph's view and image, with our marks over them."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGraphicsItem, QGraphicsWidget

from balaf_gui.ui.charts.chart_data import Scale
from balaf_gui.ui.charts.colouring import Colouring
from balaf_gui.ui.charts.map_base import Map, MapData
from balaf_gui.ui.charts.panel import Axis, Panel
from balaf_gui.ui.widgets import painting, theme

MapKind = Callable[[MapData, Colouring, Panel], Map]
_RING = 26


class MapView(QGraphicsWidget):
    map: Map

    def __init__(self, parent: QGraphicsItem) -> None:
        super().__init__(parent)
        self.plot = Panel(self)
        self.ring = painting.PaintedItem(self.plot)
        self.ring.setZValue(2)
        self.ring.hide()
        self.axes: list[Axis] = []

    def display(self, kind: MapKind, data: MapData, colouring: Colouring) -> Map:
        self.plot.look_at(self.rect(), *data.view.viewport.ranges(data.canvas))
        self.map = shown = kind(data, colouring, self.plot)
        self.plot.field.display(*shown.surface())
        self.plot.layer.display(lambda painter, _: shown.paint(painter))
        self._show_axes(() if shown.is_small else data.canvas.layout.columns)
        return shown

    def point_at(self, position: tuple[float, float] | None) -> None:
        self.ring.setVisible(position is not None)
        if position is not None:
            x, y = self.map.pixels(np.array([position]))[0].round() - _RING / 2
            self.ring.setGeometry(x, y, _RING, _RING)
            self.ring.display(_paint_ring, "ring")

    def _show_axes(self, columns: tuple[str, ...]) -> None:
        """A map of two chosen columns has their ticks and names along its inner edges."""
        if columns and not self.axes:
            self.axes = [Axis("top", self), Axis("right", self)]
        width, height = self.rect().width(), self.rect().height()
        areas = QRectF(0, height - 32, width, 32), QRectF(0, 0, 40, height)
        for index, axis in enumerate(self.axes):
            axis.setVisible(bool(columns))
            axis.setZValue(2)
            if columns:
                axis.choose_ticks(Scale(), self.plot.viewRange()[index], (width, height)[index], 10)
                axis.put(areas[index], self.plot)


def paint_scale(
    painter: QPainter, area: QRectF, symbols: tuple[str, ...], ends: tuple[str, str], ramp: bytes
) -> None:
    """Paint a map's symbol and its colour bar."""
    font, colours = theme.font(11), theme.current()
    line = QRectF(2, 1, area.width() - 2, 16)
    low, high = (painting.width_of(words, font) for words in ends)
    room = area.width() - low - high - 18
    symbol = painting.first_fitting((*symbols, ""), theme.font(12), room - 16)
    length = min(max(room - painting.width_of(symbol, theme.font(12)), 16), 90)
    bar = QRectF(area.width() - high - 3 - length, 5, length, 8)
    painter.drawImage(bar, painting.image(np.frombuffer(ramp, np.uint32)[None]))
    painter.setPen(painting.pen(colours.line))
    painter.drawRect(bar)
    painting.write(painter, line, ends[1], font, colours.quiet, painting.RIGHT)
    line.setRight(bar.left() - 3)
    painting.write(painter, line, ends[0], font, colours.quiet, painting.RIGHT)
    line.setRight(line.right() - low - 8)
    painting.write(painter, line, symbol, theme.font(12), colours.ink, painting.RIGHT)


def _paint_ring(painter: QPainter, area: QRectF) -> None:
    centre = area.center()
    for colour, width in ((theme.current().paper, 4.0), (theme.current().ink, 2.0)):
        painter.setPen(painting.pen(colour, width))
        for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1)):
            painter.drawLine(centre + QPointF(dx, dy) * 4, centre + QPointF(dx, dy) * 12)
