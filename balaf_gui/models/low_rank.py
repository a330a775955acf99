"""An RBF kernel on the line or in the plane has a low rank, so a few hundred features can stand in.

A fit on those grows in step with the answers, where the dual form grows with their cube.
"""

from weakref import WeakKeyDictionary

import numpy as np
from scipy import linalg

from balaf_gui.core.arrays import Floats, Ints, Points, even_sample
from balaf_gui.core.progress import pulse
from balaf_gui.models.kernels import Kernel

_MAX_RANK = 600
PIVOT_SAMPLE = 20_000


def low_rank_factor(
    kernel: Kernel, points: Points, tolerance: float, max_rank: int
) -> tuple[Ints, Floats]:
    """Return the pivots, and F with F Fᵀ ≈ K. Pivoted Cholesky needs only those rows of K."""
    residual = np.full(len(points), 2 * kernel.variance)
    factor = np.empty((min(len(points), max_rank), len(points)))
    anchors: list[int] = []
    while len(anchors) < len(factor) and residual.max() > tolerance * kernel.variance:
        pulse("Fitting a model")
        pivot, rank = int(residual.argmax()), len(anchors)
        row = kernel.row(points, pivot, points) - factor[:rank, pivot] @ factor[:rank]
        factor[rank] = row / np.sqrt(residual[pivot])
        residual -= factor[rank] ** 2
        residual[pivot] = 0
        anchors.append(pivot)
    return np.array(anchors), np.ascontiguousarray(factor[: len(anchors)].T)


class Basis:
    """The inner products of its features are the kernel, to 1e-7 of its variance."""

    def __init__(self, kernel: Kernel, anchors: Points, factor: Floats) -> None:
        self._kernel, self.anchors = kernel, anchors
        self.whitening = linalg.solve_triangular(factor, np.eye(len(factor)), lower=True).T
        """It turns weights of the features into coefficients of the anchors' kernels."""
        self._features: WeakKeyDictionary[Points, Floats] = WeakKeyDictionary()

    def features(self, points: Points) -> Floats:
        """Single precision halves the memory that each query has to read."""
        if points not in self._features:
            blocks = self._kernel.blocks(points, self.anchors)
            parts = [(block @ self.whitening).astype(np.float32) for block in blocks]
            self._features[points] = np.vstack(parts)
        return self._features[points]


def basis_of(kernel: Kernel, pool: Points) -> Basis | None:
    """Return None if the kernel is too sharp to have a low rank. Models of one pool share it."""

    def made() -> Basis | None:
        sample = Points(pool.matrix[even_sample(len(pool), PIVOT_SAMPLE)])
        anchors, factor = low_rank_factor(kernel, sample, 1e-7, _MAX_RANK)
        is_low = len(anchors) < _MAX_RANK
        return Basis(kernel, sample.take(anchors), factor[anchors]) if is_low else None

    return pool.cache.get(("basis", kernel), made)
