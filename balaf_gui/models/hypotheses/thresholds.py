"""Thresholds on the line: h(x) = 1 if x ≥ a."""

from dataclasses import dataclass
from math import inf

import numpy as np

from balaf_gui.core.arrays import Floats
from balaf_gui.core.layers import Span
from balaf_gui.models.hypotheses.base import TINY, VersionSpace

_FAR = 1e30


@dataclass(frozen=True, slots=True)
class Thresholds(VersionSpace):
    """V is the thresholds in (low, high], and D is the open interval between them.

    It predicts with `high`, the least 1 seen. The middle would be right by luck about a threshold
    of 0.5 before any label.
    """

    low: float = -inf
    high: float = inf

    def disagreement(self, x: Floats) -> Floats:
        return np.minimum(np.minimum(x[:, 0] - self.low, self.high - x[:, 0]), _FAR)

    def margin(self, x: Floats) -> Floats:
        return x[:, 0] - min(self.high, _FAR) + TINY

    def _cut(self, point: Floats, label: int) -> "Thresholds":
        x = float(point[0])
        return Thresholds(self.low, x) if label else Thresholds(x, self.high)

    @property
    def spans(self) -> tuple[Span, ...]:
        return ((self.low, self.high),)

    @property
    def span(self) -> Span:
        return (self.high, inf)
