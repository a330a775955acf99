"""Vectors are centred on the pool, and joined with their main directions.

Two texts on one topic share few words, so a few dozen answers teach a model little about the rest.
The pool's first principal components are its topics. An item's place among them is scaled to length
1 and joined to its vector, and then one answer speaks for a whole topic.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import linalg

from balaf_gui.core.arrays import Floats, Matrix, Points

MAX_FITTED = 1500
"""A larger pool is represented by an even sample of so many items."""
_COMPONENTS = 256
"""Centring makes a sparse matrix dense, so only so many principal components are kept."""
_MAIN = 20


def unit_rows(matrix: Floats) -> Floats:
    """Scale each row to length 1. One that is zero but for rounding stays so."""
    return matrix / np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-6)


@dataclass(frozen=True, eq=False)
class MainDirections:
    axes: Floats
    """These are the principal axes, shaped (features, components), the widest first."""
    centre: Floats
    """This is the mean of the fitted items along those axes."""

    @classmethod
    def fit(cls, matrix: Matrix) -> Self:
        """Find the axes from the items' inner products, since there are more words than items."""
        gram = Points(matrix @ matrix.T).dense()
        gram -= gram.mean(axis=0)
        gram -= gram.mean(axis=1, keepdims=True)
        values, vectors = linalg.eigh(gram, driver="evd")
        kept = np.flatnonzero(values > 1e-8)[::-1][:_COMPONENTS]
        axes = np.asarray(matrix.T @ (vectors[:, kept] / np.sqrt(values[kept])))
        axes = np.pad(axes, ((0, 0), (0, max(2 - len(kept), 0))))  # Items may be all alike.
        return cls(axes, np.asarray(matrix.mean(axis=0)) @ axes)

    def transform(self, matrix: Matrix) -> Floats:
        components = matrix @ self.axes - self.centre
        return np.hstack([components, unit_rows(components[:, :_MAIN])])
