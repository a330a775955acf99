"""Thresholds on the line: h(x) = 1 if x ≥ a."""

from math import inf

import numpy as np

from balaf_gui.core.arrays import Floats, Span
from balaf_gui.core.data import StreamBlock
from balaf_gui.models.hypotheses.base import TINY, VersionSpace

_FAR = 1e30


class Thresholds(VersionSpace):
    """V is the thresholds in (low, high], and D is the open interval between them.

    It predicts with `high`, the least 1 seen. The middle would be right by luck about a threshold
    of 0.5 before any label. Sweeps spend their time here, so single points use plain floats.
    """

    def __init__(self, low: float = -inf, high: float = inf) -> None:
        self.low = low
        self.high = high

    def disagreement(self, x: Floats) -> Floats:
        return np.minimum(np.minimum(x[:, 0] - self.low, self.high - x[:, 0]), _FAR)

    def margin(self, x: Floats) -> Floats:
        return x[:, 0] - min(self.high, _FAR) + TINY

    def given(self, point: Floats, label: int) -> "Thresholds | None":
        x = point.item()
        if self.low < x < self.high:
            return Thresholds(self.low, x) if label else Thresholds(x, self.high)
        return self if (x >= self.high) == label else None

    def agreed_run(self, block: StreamBlock, offset: int) -> int:
        low, high, line = self.low, self.high, block.line
        for index in range(offset, block.length):
            if low < line[index] < high:
                return index - offset
        return block.length - offset

    @property
    def spans(self) -> tuple[Span, ...]:
        return ((self.low, self.high),)

    @property
    def span(self) -> Span:
        return (self.high, inf)
