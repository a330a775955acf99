"""Vectors are centred on the pool, and joined with their main directions.

Two texts on one topic share few words, so a few dozen answers teach a model little about the rest.
The pool's first principal components are its topics. An item's place among them is scaled to length
1 and joined to its vector, and then one answer speaks for a whole topic.
"""

from collections.abc import Callable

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


def main_directions(fitted: Matrix) -> Callable[[Matrix], Floats]:
    """Find the axes from the items' inner products, since there are more words than items."""
    gram = Points(fitted @ fitted.T).dense()
    gram -= gram.mean(axis=0)
    gram -= gram.mean(axis=1, keepdims=True)
    values, vectors = linalg.eigh(gram, driver="evd")
    kept = np.flatnonzero(values > 1e-8)[::-1][:_COMPONENTS]
    axes = np.asarray(fitted.T @ (vectors[:, kept] / np.sqrt(values[kept])))
    axes = np.pad(axes, ((0, 0), (0, max(2 - len(kept), 0))))  # Items may be all alike.
    centre = np.asarray(fitted.mean(axis=0)) @ axes

    def transform(matrix: Matrix) -> Floats:
        components = matrix @ axes - centre
        return np.hstack([components, unit_rows(components[:, :_MAIN])])

    return transform
