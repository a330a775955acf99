"""A smooth field from values at the items: the blurred sum, divided by the blurred count.

This is Nadaraya and Watson's kernel average, on a grid. Which cell holds which item is worked out
once, so a field then costs one count and two small products.
"""

import numpy as np

from balaf_gui.core.arrays import Floats

_NEIGHBOUR = 8
_NARROWEST, _WIDEST = 0.012, 0.034
_REACH = 3
"""An item that is this many bandwidths off the grid still counts."""


def bandwidth_of(shares: Floats) -> float:
    """Return a blur at which neighbours in the unit square merge, and clusters stay apart."""
    from scipy.spatial import KDTree

    distances = KDTree(shares).query(shares, [min(_NEIGHBOUR + 1, len(shares))])[0]
    return float(np.clip(0.75 * np.median(distances), _NARROWEST, _WIDEST))


class Smoother:
    def __init__(self, shares: Floats, columns: int, rows: int, bandwidth: float) -> None:
        """The grid covers the unit square, row by row. The bandwidth is in cells."""
        rim = int(_REACH * bandwidth) + 1
        self._shape = high, wide = rows + 2 * rim, columns + 2 * rim
        cells = np.floor(shares * (columns, rows)).astype(np.intp) + rim
        self._near = np.flatnonzero(((cells >= 0) & (cells < (wide, high))).all(axis=1))
        self._cells = cells[self._near] @ (1, wide)
        self._down, self._across = (_blur(count, rim, bandwidth) for count in (rows, columns))
        self.density = self._blurred(np.ones(len(shares)))
        """One item alone has a density of 1 at its own place."""

    def field(self, values: Floats) -> Floats:
        """Return the average of the items' values around each cell, shaped (rows, columns)."""
        return self._blurred(values) / np.maximum(self.density, 1e-12)

    def _blurred(self, values: Floats) -> Floats:
        sums = np.bincount(self._cells, values[self._near], self._shape[0] * self._shape[1])
        return np.asarray(self._down @ sums.reshape(self._shape) @ self._across.T)


def _blur(count: int, rim: int, bandwidth: float) -> Floats:
    apart = np.abs(np.arange(count)[:, None] + rim - np.arange(count + 2 * rim)) / bandwidth
    return np.where(apart < 2 * _REACH, np.exp(-0.5 * np.minimum(apart, 2 * _REACH) ** 2), 0.0)
