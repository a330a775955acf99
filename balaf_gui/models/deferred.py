"""A model that takes answers at no cost, and is fitted only when it has to predict."""

from dataclasses import dataclass, field, replace

import numpy as np

from balaf_gui.core.arrays import Floats, Ints, Points
from balaf_gui.core.cache import Cache
from balaf_gui.models.base import Model
from balaf_gui.models.laplace import Laplace
from balaf_gui.models.logistic import Logistic, MapLogistic, fit_all

_MAX_LAPLACE_ANSWERS = 400


@dataclass(frozen=True, eq=False)
class DeferredModel:
    """It may be given an item more than once, and each answer counts."""

    prior: Model
    pool: Points
    items: Ints
    labels: Ints
    _cache: Cache = field(default_factory=Cache, init=False)
    """In Python 3.11 a cached property would make every instance wait for one's fit."""
    span = None

    @classmethod
    def of(cls, prior: Model, pool: Points) -> "DeferredModel":
        return cls(prior, pool, prior.items, prior.labels)

    def given(self, item: int, label: int) -> "DeferredModel":
        return self.refitted(np.append(self.items, item), np.append(self.labels, label))

    def refitted(self, items: Ints, labels: Ints) -> "DeferredModel":
        return replace(self, items=items, labels=labels)

    def without(self, items: Ints) -> "DeferredModel":
        kept = ~np.isin(self.items, items)
        return self.refitted(self.items[kept], self.labels[kept])

    def scores(self, points: Points) -> Floats:
        return self.fitted.scores(points)

    def probabilities(self, points: Points) -> Floats:
        if points is self.pool:
            return self._cache.get("on the pool", lambda: self.fitted.probabilities(points))
        return self.fitted.probabilities(points)

    @property
    def fitted(self) -> Logistic | Model:
        return self._cache.get("fitted", self._fit)

    def _fit(self) -> Logistic | Model:
        """A logistic model shares no rows of its kernel with another, so any thread may fit it."""
        prior, items, labels = self.prior, self.items, self.labels
        if not isinstance(prior, MapLogistic):
            return prior.refitted(items, labels) if len(items) else prior
        if isinstance(prior, Laplace) and len(set(items)) == len(items) <= _MAX_LAPLACE_ANSWERS:
            blank = prior.prior(prior.kernel, prior.pool, prior.classes)
            return blank.refitted(items, labels) if len(items) else blank
        return fit_all(prior.kernel, prior.pool.take(items), labels, prior.classes)
