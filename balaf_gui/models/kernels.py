"""The prior covariance of a logistic model, σ²(k(x, x′) + 1), and a cache of its rows."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from balaf_gui.core.arrays import Floats, Ints, Points


@dataclass(frozen=True)
class Kernel:
    """k is the inner product, or exp(−γ‖x − x′‖²) if `gamma` is given. The 1 is the intercept."""

    variance: float
    gamma: float | None = None

    @property
    def is_linear(self) -> bool:
        return self.gamma is None

    def between(self, left: Points, right: Points) -> Floats:
        return self._from_dots(left.dots(right), left.squared_norms[:, None], right)

    def blocks(self, left: Points, right: Points) -> Iterator[Floats]:
        """Yield `between` for a few thousand of the left points at a time."""
        for start in range(0, len(left) or 1, 2048):
            yield self.between(Points(left.matrix[start : start + 2048]), right)

    def row(self, left: Points, row: int, right: Points) -> Floats:
        return self._from_dots(left.row_dots(row, right), left.squared_norms[row], right)

    def _from_dots(self, values: Floats, left_norms: Floats, right: Points) -> Floats:
        if self.gamma is not None:
            values *= 2
            values -= left_norms
            values -= right.squared_norms
            values *= self.gamma
            np.exp(np.clip(values, -60, 0, out=values), out=values)
        values += 1
        values *= self.variance
        return values


class KernelRows:
    """This holds the kernel between asked items of a pool and a fixed set of points.

    A row is computed when its item is first needed, so the pool × pool matrix is never built.
    """

    def __init__(self, kernel: Kernel, pool: Points, width: int) -> None:
        self._kernel = kernel
        self._pool = pool
        self._slot_of = np.full(len(pool), -1, dtype=np.int32)
        self._rows = np.empty((16, width))
        self._filled = 0
        self._gram = np.empty((0, 0))
        self._gram_items = np.empty(0, dtype=np.intp)

    def gram(self, items: Ints) -> Floats:
        """Return the kernel among `items`, if the fixed points are the pool. Calls reuse it."""
        known, count = self._gram_items, len(items)
        slots = self._slots(items, self._pool)
        if count <= len(self._gram) and np.array_equal(known, items[:-1]):
            last = self._rows[slots[-1], items]
            self._gram[count - 1, :count] = self._gram[:count, count - 1] = last
        else:  # Either way, an entry comes from the row of the later of its two items.
            lower = np.tril(self._rows[slots[:, None], items])
            self._gram = np.empty((count + 32, count + 32))
            self._gram[:count, :count] = lower + np.tril(lower, -1).T
        self._gram_items = items
        return self._gram[:count, :count]

    def of(self, items: Ints, points: Points) -> Floats:
        """Return the rows of these items, shaped (items, points)."""
        slots = self._slots(items, points)  # It may replace the rows.
        return self._rows[slots]

    def combine(self, items: Ints, coefficients: Floats, points: Points) -> Floats:
        """Return Σᵢ coefficients[i] · kernel(items[i], x) at each of the fixed points."""
        slots = self._slots(items, points)
        spread = np.zeros((slots.max(initial=-1) + 1, coefficients.shape[1]))
        np.add.at(spread, slots, coefficients)  # Several labellers may have had one item.
        return self._rows[: len(spread)].T @ spread

    def _slots(self, items: Ints, points: Points) -> Ints:
        for item in items[self._slot_of[items] < 0]:
            if self._filled == len(self._rows):
                grown = np.empty((2 * self._filled, self._rows.shape[1]))
                grown[: self._filled] = self._rows
                self._rows = grown
            self._rows[self._filled] = self._kernel.row(self._pool, item, points)
            self._slot_of[item] = self._filled
            self._filled += 1
        return self._slot_of[items].astype(np.intp)
