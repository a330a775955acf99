"""Array types, and `Points`: a feature matrix that may be dense or sparse."""

from functools import cached_property
from typing import Any, NamedTuple, TypeAlias
from weakref import WeakKeyDictionary, ref

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from balaf_gui.core.cache import Cache
from balaf_gui.core.sparse_rows import ByFeature

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.intp]
Bools: TypeAlias = NDArray[np.bool_]
Span: TypeAlias = tuple[float, float]
Matrix: TypeAlias = Any
"""A matrix is a 2-D float ndarray or a `scipy.sparse.csr_array`."""

_MAX_REMEMBERED = 4_000_000


class FrameRows(NamedTuple):
    """Some points stand for these rows of a user's data frame, or of a list of texts."""

    values: Any
    rows: Ints
    are_vectors: bool = False
    """The frame's columns are the features, so any other point can be written as a row too."""


class Points:
    """Each row is a feature vector. It is never changed, so caches may key on its identity."""

    _source: "tuple[ref[Points], Ints] | None" = None

    def __init__(self, matrix: Matrix, frame: FrameRows | None = None) -> None:
        self.matrix, self.frame = matrix, frame
        self.dimension: int = matrix.shape[1]

    def __len__(self) -> int:
        return int(self.matrix.shape[0])

    def take(self, rows: Ints) -> "Points":
        """Return these rows. A long run of consecutive sparse ones shares this matrix's memory."""
        frame = self.frame and self.frame._replace(rows=self.frame.rows[rows])
        if self.is_sparse and len(rows) > 1000 and np.all(np.diff(rows) == 1):
            ends = self.matrix.indptr[rows[0] : rows[-1] + 2]
            cells = slice(ends[0], ends[-1])
            part = sparse.csr_array((len(rows), self.dimension))
            part.data, part.indices = self.matrix.data[cells], self.matrix.indices[cells]
            part.indptr = ends - ends[0]
        else:
            part = self.matrix[rows]
        taken = Points(part, frame)
        taken._source = ref(self), rows
        return taken

    def rows_in(self, other: "Points") -> Ints | None:
        """If these points were taken from the others, say which they are."""
        return self._source[1] if self._source and self._source[0]() is other else None

    def followed_by(self, other: "Points") -> "Points":
        frame = None
        if self.frame and other.frame and self.frame.values is other.frame.values:
            frame = self.frame._replace(rows=np.append(self.frame.rows, other.frame.rows))
        if self.is_sparse:
            return Points(
                sparse.vstack([self.matrix, sparse.csr_array(other.matrix)], "csr"), frame
            )
        return Points(np.vstack([self.matrix, other.dense()]), frame)

    def dense(self) -> Floats:
        return np.asarray(self.matrix.toarray() if self.is_sparse else self.matrix)

    @cached_property
    def cache(self) -> Cache:
        return Cache()

    @cached_property
    def is_sparse(self) -> bool:
        return bool(sparse.issparse(self.matrix))

    @cached_property
    def squared_norms(self) -> Floats:
        return np.asarray((self.matrix * self.matrix).sum(axis=1))

    @cached_property
    def total_variance(self) -> float:
        """Return the mean squared distance from the centre."""
        if not self.is_sparse:
            return float(self.matrix.var(axis=0).sum())
        centre = self.matrix.mean(axis=0)
        return float(self.squared_norms.mean() - centre @ centre)

    def dots(self, other: "Points") -> Floats:
        """Return all inner products, shaped (len(self), len(other))."""
        if self.is_sparse:
            return np.asarray((self.matrix @ other._by_feature.columns).toarray())
        return np.asarray(self.matrix @ other.matrix.T)

    def row_dots(self, row: int, other: "Points") -> Floats:
        if not self.is_sparse:
            return np.asarray(other.matrix @ self.matrix[row])
        known = self._row_dots.setdefault(other, {})
        if row not in known:
            if len(known) * len(other) > _MAX_REMEMBERED:
                known.clear()
            start, end = self.matrix.indptr[row : row + 2]
            cells = self.matrix.indices[start:end], self.matrix.data[start:end]
            known[row] = other._by_feature.dots(*cells)
        return known[row].copy()

    @cached_property
    def _row_dots(self) -> WeakKeyDictionary["Points", dict[int, Floats]]:
        """Sparse products are slow enough to keep, for other models, learners and trials."""
        return WeakKeyDictionary()

    @cached_property
    def _by_feature(self) -> ByFeature:
        return ByFeature(self.matrix)


def even_sample(count: int, most: int) -> Ints:
    return np.linspace(0, count - 1, min(count, most)).astype(np.intp)


def top_shares(scores: Floats) -> Floats:
    """Give 1 to each row's largest score. Scores that tie share it equally."""
    is_top = scores == scores.max(axis=1, keepdims=True)
    return is_top / is_top.sum(axis=1, keepdims=True)


def side_by_side(numbers: Floats, blocks: list[Matrix]) -> Matrix:
    """Join them sparsely, but store every number, so that scaling changes no sparsity pattern."""
    rows, width = numbers.shape
    columns = np.tile(np.arange(width, dtype=np.int32), rows)
    ends = np.arange(rows + 1, dtype=np.int32) * width
    first = sparse.csr_array((numbers.ravel(), columns, ends), shape=numbers.shape)
    return sparse.hstack([first, *blocks], "csr")
