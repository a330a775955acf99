"""The map of data with more than two features."""

from PySide6.QtGui import QPainter

from balaf_gui.ui.plots.map_base import Map


class ProjectionMap(Map):
    """Each dot is the real model's value at that item. Nothing is drawn between them."""

    dots = True

    def paint_layers(self, painter: QPainter) -> None:
        spacing = (self.area.width() * self.area.height() / len(self.canvas.drawn)) ** 0.5
        radius = min(max(spacing * 0.36, 1.0), 4.5)
        if self.truth:
            self._paint_dots(painter, radius + 0.8, self._true_colours())
            radius *= 0.7
        values = self.colouring.colours(self.layers, self.scale, dots=True)
        self._paint_dots(painter, radius, values)
