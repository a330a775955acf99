"""Array types, and `Points`: a feature matrix that may be dense or sparse."""

from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.intp]
Bools: TypeAlias = NDArray[np.bool_]
Matrix: TypeAlias = Any
"""A 2-D float ndarray or a `scipy.sparse.csr_array`."""


class Points:
    """Feature vectors, a row each. Never changed, so caches may key on its identity."""

    def __init__(self, matrix: Matrix) -> None:
        self.matrix = matrix
        self.dimension: int = matrix.shape[1]

    def __len__(self) -> int:
        return int(self.matrix.shape[0])

    def take(self, rows: Ints) -> "Points":
        return Points(self.matrix[rows])

    @cached_property
    def is_sparse(self) -> bool:
        return bool(sparse.issparse(self.matrix))

    @cached_property
    def squared_norms(self) -> Floats:
        return np.asarray((self.matrix * self.matrix).sum(axis=1))

    @cached_property
    def total_variance(self) -> float:
        """The mean squared distance from the centre."""
        if not self.is_sparse:
            return float(self.matrix.var(axis=0).sum())
        centre = self.matrix.mean(axis=0)
        return float(self.squared_norms.mean() - centre @ centre)

    def dots(self, other: "Points") -> Floats:
        """All inner products, shaped (len(self), len(other))."""
        if self.is_sparse:
            return np.asarray((self.matrix @ other._by_feature).toarray())
        return np.asarray(self.matrix @ other.matrix.T)

    def row_dots(self, row: int, other: "Points") -> Floats:
        """The inner products of one row with every point of `other`."""
        if not self.is_sparse:
            return np.asarray(other.matrix @ self.matrix[row])
        start, end = self.matrix.indptr[row : row + 2]
        shared = other._by_feature[self.matrix.indices[start:end]]
        return np.asarray(self.matrix.data[start:end] @ shared)

    @cached_property
    def _by_feature(self) -> Matrix:
        return self.matrix.T.tocsr()
