"""Where a plot lies on the board, and its units: what a callout needs to find its place."""

from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF

from balaf_gui.core.arrays import Span


class PlotAxes(NamedTuple):
    kind: str
    learner: int | None
    """It is None in a plot of the whole stage."""
    area: QRectF
    x_range: Span = (0.0, 1.0)
    y_range: Span = (0.0, 1.0)

    @property
    def name(self) -> str:
        return self.kind if self.learner is None else f"{self.kind}.{self.learner}"

    def pixel(self, x: float, y: float) -> QPointF:
        (left, right), (bottom, top), area = self.x_range, self.y_range, self.area
        across, up = (x - left) / (right - left), (y - bottom) / (top - bottom)
        return QPointF(area.left() + across * area.width(), area.bottom() - up * area.height())

    def place(self, pixel: QPointF) -> tuple[float, float]:
        (left, right), (bottom, top), area = self.x_range, self.y_range, self.area
        across = (pixel.x() - area.left()) / area.width()
        up = (area.bottom() - pixel.y()) / area.height()
        return left + across * (right - left), bottom + up * (top - bottom)
