"""Thresholds on the line: h(x) = 1 if x ≥ a."""

from dataclasses import dataclass
from math import inf

import numpy as np

from balaf_gui.core.arrays import Floats
from balaf_gui.core.layers import Span
from balaf_gui.models.hypotheses.base import TINY, VersionSpace


@dataclass(frozen=True, slots=True)
class Thresholds(VersionSpace):
    """V is the thresholds in (low, high], and D is the open interval between them."""

    extent: Span
    """Where the data lies. It only places the central hypothesis while a side is open."""
    low: float = -inf
    high: float = inf

    def disagreement(self, x: Floats) -> Floats:
        return np.minimum(np.minimum(x[:, 0] - self.low, self.high - x[:, 0]), 1e30)

    def margin(self, x: Floats) -> Floats:
        return x[:, 0] - self.span[0] + TINY

    def _cut(self, point: Floats, label: int) -> "Thresholds":
        x = float(point[0])
        return (
            Thresholds(self.extent, self.low, x) if label else Thresholds(self.extent, x, self.high)
        )

    @property
    def spans(self) -> tuple[Span, ...]:
        return ((self.low, self.high),)

    @property
    def span(self) -> Span:
        left = self.low if self.low > -inf else min(self.extent[0], self.high)
        right = self.high if self.high < inf else max(self.extent[1], left)
        middle = (left + right) / 2
        return (middle if middle > self.low else float(np.nextafter(self.low, inf)), inf)
