"""Logistic regression with one AdaGrad step for each label. Every x ends with a constant 1."""

from dataclasses import dataclass
from math import tanh

import numpy as np
from scipy import sparse

from balaf_gui.core.arrays import Floats, Points
from balaf_gui.models.logistic import Weights, with_intercept
from balaf_gui.models.newton import link

RATE = 0.2
FIRST_SUM = 0.001


@dataclass(frozen=True, eq=False)
class AdaGrad(Weights):
    sums: Floats
    """G holds, for each weight, the sum of its squared gradients."""
    inverse_roots: Floats

    @classmethod
    def at_start(cls, dimension: int) -> "AdaGrad":
        sums = np.full(dimension + 1, FIRST_SUM)
        return cls(np.zeros((dimension + 1, 1)), sums, 1 / np.sqrt(sums))

    def margin(self, x: Floats) -> float:
        return float(x.dot(self.weights)[0])

    def stepped(self, x: Floats, margin: float, label: int) -> "AdaGrad":
        gradient = (_sigmoid(margin) - label) * x
        sums = self.sums + gradient * gradient
        inverse_roots = 1 / np.sqrt(sums)
        step = RATE * gradient * inverse_roots
        return AdaGrad(self.weights - step[:, None], sums, inverse_roots)

    def flipping_weights(self, points: Points) -> Floats:
        """Return |m| ÷ s, where one step on the other label moves the margin m by
        s = rate · g · Σ x² / √(G + g² x²), and g = sigmoid(|m|)."""
        size = np.abs(self.logits(points))[:, 0]
        g = link(size[:, None])[:, 0]
        x = sparse.coo_array(with_intercept(points.matrix))
        squares = x.data**2
        shares = squares / np.sqrt(self.sums[x.col] + g[x.row] ** 2 * squares)
        return size / (RATE * g * np.bincount(x.row, shares))

    def flips_within(self, x: Floats, squares: Floats, limit: float) -> bool:
        """Say whether the flipping weight of one point is at most `limit`."""
        size = abs(self.margin(x))
        if size > limit * RATE * squares.dot(self.inverse_roots):  # This bound settles most items.
            return False
        g = _sigmoid(size)
        reach = squares.dot(1 / np.sqrt(self.sums + g * g * squares))
        return bool(size <= limit * RATE * g * reach)


def _sigmoid(margin: float) -> float:
    return 0.5 + 0.5 * tanh(margin / 2)
