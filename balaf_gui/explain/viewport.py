"""The part of the canvas that every map shows, and the part of its axes that a chart shows."""

from typing import NamedTuple

from balaf_gui.core.arrays import Span
from balaf_gui.explain.canvas import Canvas, Space

MAX_ZOOM = 32.0


class Viewport(NamedTuple):
    """Places are shares of the canvas from its top left, so a viewport suits any layout."""

    left: float = 0.0
    top: float = 0.0
    zoom: float = 1.0

    def zoomed(self, factor: float, across: float = 0.5, down: float = 0.5) -> "Viewport":
        """Zoom about a point of the map, given in shares of its size. That point stays put."""
        zoom = min(max(self.zoom * factor, 1.0), MAX_ZOOM)
        zoom = 1.0 if zoom < 1.001 else zoom
        lost = 1 / self.zoom - 1 / zoom
        return _within(self.left + across * lost, self.top + down * lost, zoom)

    def panned(self, across: float, down: float) -> "Viewport":
        """Look further right and down, by these shares of the map's size."""
        return _within(self.left + across / self.zoom, self.top + down / self.zoom, self.zoom)

    def ranges(self, canvas: Canvas) -> tuple[Span, Span]:
        """Return the x and y that are in sight. The line has no y to zoom."""
        across, up = self.within(canvas.x_range, canvas.y_range)
        return across, canvas.y_range if canvas.space is Space.LINE else up

    def within(self, across: Span, up: Span) -> tuple[Span, Span]:
        if self.zoom == 1:
            return across, up
        (left, right), (bottom, top) = across, up
        x, y = left + self.left * (right - left), top - self.top * (top - bottom)
        return (x, x + (right - left) / self.zoom), (y - (top - bottom) / self.zoom, y)


class ChartView(NamedTuple):
    viewport: Viewport = Viewport()
    switched: frozenset[str] = frozenset()
    """These of "x" and "y" have been switched between linear and logarithmic."""


def _within(left: float, top: float, zoom: float) -> Viewport:
    most = 1 - 1 / zoom
    return Viewport(min(max(left, 0.0), most), min(max(top, 0.0), most), zoom)
