"""Axes for the plots that are painted by hand."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from balaf_gui.core.arrays import Floats, Span
from balaf_gui.ui.widgets import painting, theme

Ticks = list[tuple[float, str]]


def round_ticks(extent: Span, most: float, least_step: float = 1e-12, suffix: str = "") -> Ticks:
    rough = max((extent[1] - extent[0]) / max(most, 2), least_step)
    power = 10 ** np.floor(np.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough * 0.999)
    counts = range(int(np.ceil(extent[0] / step)), int(np.floor(extent[1] / step + 1e-9)) + 1)
    return [(count * step, f"{count * step:,.7g}{suffix}") for count in counts]


@dataclass(frozen=True)
class Axis:
    """An axis maps values to shares of its length."""

    low: float
    high: float
    is_log: bool = False

    @classmethod
    def around(cls, values: Floats, *, log: bool = False) -> "Axis":
        usable = values[np.isfinite(values) & ((values > 0) | (not log))]
        if not len(usable):
            return cls(0.0, 1.0)
        low, high = float(usable.min()), float(usable.max())
        if log:
            return cls(low / 1.25, high * 1.25, True)
        margin = 0.06 * (high - low) or 0.1 * abs(high) or 1.0
        return cls(low - margin, high + margin)

    def share(self, values: Floats | float) -> Floats:
        if self.is_log:
            return np.log(np.maximum(values, self.low) / self.low) / np.log(self.high / self.low)
        return (np.asarray(values) - self.low) / (self.high - self.low)

    def ticks(self, most: float) -> Ticks:
        if not self.is_log or self.high < 10 * self.low:
            return round_ticks((self.low, self.high), most)
        powers = range(int(np.floor(np.log10(self.low))), int(np.log10(self.high)) + 1)
        for factors in ((1, 2, 5), (1, 3), (1,)):
            steps = (factor * 10.0**power for power in powers for factor in factors)
            values = [value for value in steps if self.low <= value <= self.high]
            if len(values) <= most:
                break
        return [(value, f"{value:,.7g}") for value in values]


def paint_rules(painter: QPainter, plot: QRectF, up: Axis, ticks: Ticks) -> None:
    """Paint a faint grid line for each tick, with its label on the left."""
    colours, font = theme.current(), theme.font(11)
    for value, words in ticks:
        y = round(plot.bottom() - plot.height() * float(up.share(value))) + 0.5
        painter.setPen(painting.pen(colours.hover))
        painter.drawLine(QPointF(plot.left(), y), QPointF(plot.right(), y))
        place = QRectF(plot.left() - 205, y - 8, 200, 16)
        painting.write(painter, place, words, font, colours.quiet, painting.RIGHT)
