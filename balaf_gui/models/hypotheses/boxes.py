"""Intervals and axis-aligned rectangles: h(x) = 1 inside a closed box, which may be empty.

Every box of V contains the hull, the smallest box around the 1s. So a point is in D when it lies
outside the hull, and the hull can grow to it without covering a 0.
"""

from dataclasses import dataclass
from math import inf

import numpy as np

from balaf_gui.core.arrays import Floats, Span
from balaf_gui.models.hypotheses.base import TINY, Cuttable


@dataclass(frozen=True, eq=False)
class Boxes(Cuttable):
    """It predicts with the hull itself."""

    zeros: Floats
    hull: tuple[Floats, Floats] | None = None

    def disagreement(self, x: Floats) -> Floats:
        if self.hull is None:
            # Only the 0s themselves are settled. Compare one coordinate first: it is much quicker.
            depth = np.ones(len(x))
            for row in np.flatnonzero(np.isin(x[:, 0], self.zeros[:, 0])):
                depth[row] = not (self.zeros == x[row]).all(axis=1).any()
            return depth
        low, high = self.hull
        depth = -self._inside(x)
        for zero in self.zeros:
            short = [zero[k] - x[:, k] for k in np.flatnonzero(zero > high)]
            short += [x[:, k] - zero[k] for k in np.flatnonzero(zero < low)]
            depth = np.minimum(depth, np.maximum.reduce(short))
        return depth

    def margin(self, x: Floats) -> Floats:
        return np.full(len(x), -1.0) if self.hull is None else self._inside(x) + TINY

    def _inside(self, x: Floats) -> Floats:
        assert self.hull is not None
        return np.asarray(np.minimum(x - self.hull[0], self.hull[1] - x).min(axis=1))

    def _cut(self, point: Floats, label: int) -> "Boxes":
        if not label:
            return Boxes(np.vstack([self.zeros, point]), self.hull)
        low, high = self.hull or (point, point)
        return Boxes(self.zeros, (np.minimum(low, point), np.maximum(high, point)))

    @property
    def spans(self) -> tuple[Span, ...] | None:
        if (span := self.span) is None:
            return None
        if self.hull is None:
            return ((-inf, inf),)
        zeros = self.zeros[:, 0]
        left = float(zeros[zeros < span[0]].max(initial=-inf))
        right = float(zeros[zeros > span[1]].min(initial=inf))
        return ((left, span[0]), (span[1], right))

    @property
    def span(self) -> Span | None:
        if self.zeros.shape[1] != 1:
            return None
        return (0.0, 0.0) if self.hull is None else (self.hull[0].item(), self.hull[1].item())
