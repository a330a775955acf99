"""Inner products of one sparse row with every row of a sparse matrix.

SciPy spends longer checking such a product than computing it, and a run needs one at every query.
"""

from typing import Any

import numpy as np

_COMMON = 96


class ByFeature:
    """This arranges a matrix by feature. The commonest hold most entries, and are kept dense."""

    def __init__(self, matrix: Any) -> None:
        self.columns = columns = matrix.T.tocsr()
        self._lengths = np.diff(columns.indptr).astype(np.intp)
        common = np.argsort(-self._lengths, kind="stable")[:_COMMON]
        self._dense = columns[common].toarray()
        self._dense_row = np.full(len(self._lengths), len(common))
        self._dense_row[common] = np.arange(len(common))
        self._lengths[common] = 0

    def dots(self, features: Any, values: Any) -> Any:
        weights = np.zeros(len(self._dense) + 1)
        weights[self._dense_row[features]] = values
        lengths = self._lengths[features]
        ends = lengths.cumsum()
        cells = (self.columns.indptr[features] - ends + lengths).repeat(lengths)
        cells += np.arange(len(cells))
        products = self.columns.data[cells] * values.repeat(lengths)
        rare = np.bincount(self.columns.indices[cells], products, self._dense.shape[1])
        return weights[:-1] @ self._dense + rare
