"""Any scikit-learn classifier as a `Model`.

A clone is fitted when a prediction is first needed. Until that is possible, the model predicts the
smoothed class counts (nᵧ + 1) / (n + classes) everywhere.
"""

import warnings
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from scipy import sparse
from scipy.special import softmax

from balaf_gui.core.arrays import Floats, Ints, Matrix, Points
from balaf_gui.core.cache import Cache
from balaf_gui.core.errors import BalafError
from balaf_gui.core.randomness import KeyedRandom
from balaf_gui.models.base import NO_ITEMS, Model
from balaf_gui.models.logistic import as_scores

_AMPLE = 500
"""A classifier that fails on this many answers, evenly of all classes, is not short of answers."""
_Predictions = WeakKeyDictionary[Points, Floats]


@dataclass(frozen=True, eq=False)
class EstimatorModel(Model):
    estimator: Any
    """It is seeded, and never fitted itself."""
    _fits: Cache = field(default_factory=lambda: Cache(6))
    """A model shares its latest fits with its successors, so that a checkpoint holds no forest."""

    @classmethod
    def prior(cls, estimator: Any, pool: Points, classes: int, seed: int) -> "EstimatorModel":
        """Each `random_state` that the estimator leaves open comes from the seed."""
        own = checked_clone(estimator)
        state = int(KeyedRandom(seed, "estimator").toss(0) * 2**31)
        unseeded = (name for name, value in settings(own, "random_state").items() if value is None)
        own.set_params(**dict.fromkeys(unseeded, state))
        return cls(pool, classes, NO_ITEMS, NO_ITEMS, own)

    def probabilities(self, points: Points) -> Floats:
        key = self.items.tobytes(), self.labels.tobytes()
        fitted, known = self._fits.get(key, lambda: (self._fitted(), _Predictions()))
        if points not in known:
            counts = np.bincount(self.labels, minlength=self.classes) + 1
            p = np.tile(counts / counts.sum(), (len(points), 1))
            if fitted is not None and len(points):
                own = self._predicted(fitted, points)
                p = np.where(np.isfinite(own).all(axis=1, keepdims=True), own, p)
            known[points] = p
        return known[points].copy()

    def _fitted(self) -> Any:
        """Return the fitted clone, or None while there are too few answers for it."""
        if len(np.unique(self.labels)) < 2:
            return None
        try:
            return self._fit(self.items, self.labels)
        except Exception:  # Too few answers raise errors of many types.
            if self._fits.get("fault", self._fault) is None:
                return None
        raise BalafError(self._fits.get("fault", self._fault) or "")

    def _fault(self) -> str | None:
        """Say why more answers would not help, if they would not."""
        rows = np.arange(_AMPLE)
        try:
            self._fit(rows % len(self.pool), rows % self.classes)
        except Exception as error:
            return f"{type(self.estimator).__name__} cannot be fitted to this data: {error}"
        return None

    def _fit(self, items: Ints, labels: Ints) -> Any:
        from sklearn.base import clone

        fitted, rows = clone(self.estimator), self.pool.take(items)
        voters = {name: k for name, k in settings(fitted, "n_neighbors").items() if k}
        fitted.set_params(**{name: min(k, len(items)) for name, k in voters.items()})
        with warnings.catch_warnings(action="ignore"):  # Few answers bring one at every query.
            fitted.fit(self._input(rows), labels)
        self._predicted(fitted, self.pool.take(items[:1]))  # Some classifiers complain only here.
        return fitted

    def _input(self, points: Points) -> Any:
        """A pipeline prepares the data itself, so it gets the user's own rows if there are any."""
        from sklearn.metrics import pairwise_distances_argmin
        from sklearn.utils import _safe_indexing

        if not ((known := self.pool.frame) and is_pipeline(self.estimator)):
            return _for_sklearn(points.matrix)
        if not points.frame and known.are_vectors:
            return type(known.values)(points.dense().copy(), columns=known.values.columns)
        if not (frame := points.frame):  # A point of a map is no row, so the nearest stands in.
            nearest = pairwise_distances_argmin(points.matrix, self.pool.matrix)
            frame = known._replace(rows=known.rows[nearest])
        return _safe_indexing(frame.values, frame.rows)

    def _predicted(self, fitted: Any, points: Points) -> Floats:
        """Give a column to every class. One that has had no answer gets 0."""
        x, answered = self._input(points), np.asarray(fitted.classes_, dtype=np.intp)
        p = np.zeros((len(points), self.classes))
        with warnings.catch_warnings(action="ignore"):
            if hasattr(fitted, "predict_proba"):
                p[:, answered] = fitted.predict_proba(x)
            elif hasattr(fitted, "decision_function"):
                margins = np.reshape(fitted.decision_function(x), (len(p), -1))
                p[:, answered] = softmax(as_scores(margins), axis=1)
            else:
                p[np.arange(len(p)), np.asarray(fitted.predict(x), dtype=np.intp)] = 1
            return p / p.sum(axis=1, keepdims=True)


def checked_clone(estimator: Any) -> Any:
    from sklearn.base import clone, is_classifier

    if isinstance(estimator, type):
        raise BalafError(f"give an instance, as in {estimator.__name__}(), and not the class.")
    try:
        if is_classifier(estimator):
            return clone(estimator)
    except (AttributeError, TypeError, RuntimeError):
        pass
    raise BalafError(f"a {type(estimator).__name__} is not a scikit-learn classifier.")


def is_pipeline(estimator: Any) -> bool:
    return bool(settings(estimator, "steps"))


def settings(estimator: Any, name: str) -> dict[str, Any]:
    """Find the parameters of this name, in the steps of a pipeline too."""
    everything = estimator.get_params().items()
    return {key: value for key, value in everything if key.rpartition("__")[2] == name}


def _for_sklearn(matrix: Matrix) -> Matrix:
    """Return a copy, since a step may work in place. Trees need the 32-bit indices that it has."""
    if not sparse.issparse(matrix):
        return matrix.copy()
    return sparse.csr_matrix((matrix.data, matrix.indices, matrix.indptr), matrix.shape, copy=True)
