"""A model that takes answers at no cost, and is fitted only when it has to predict."""

from dataclasses import dataclass, field, replace
from typing import Self

from balaf_gui.core.arrays import Floats, Points
from balaf_gui.core.cache import Cache
from balaf_gui.core.events import SOLE_LABELLER
from balaf_gui.models.base import Model
from balaf_gui.models.kernels import Kernel
from balaf_gui.models.laplace import Laplace
from balaf_gui.models.logistic import Logistic, MapLogistic, fit_all
from balaf_gui.models.reliability import Judgement, judge

_MAX_LAPLACE_ANSWERS = 400


@dataclass(frozen=True, eq=False)
class DeferredModel(Model):
    """It may be given an item more than once, and each answer counts.

    With several named labellers, it is fitted to each item's weighted vote, if that is credible.
    """

    prior: Model
    judge: Kernel | None
    """This says which items are alike, where labels are weighed."""
    labellers: tuple[str, ...] = ()
    _cache: Cache = field(default_factory=Cache, init=False)
    """In Python 3.11 a cached property would make every instance wait for one's fit."""

    @classmethod
    def of(cls, prior: Model, pool: Points, judge: Kernel | None = None) -> Self:
        return cls(pool, prior.classes, prior.items, prior.labels, prior, judge)

    def given(self, item: int, label: int, labeller: str = SOLE_LABELLER) -> Self:
        return replace(super().given(item, label), labellers=(*self._names, labeller))

    @property
    def judgement(self) -> Judgement | None:
        if not self.judge or len({*self.labellers} - {SOLE_LABELLER}) < 2:
            return None
        votes = self.judge, self.pool, self.classes, self.items, self.labels, self._names
        return self._cache.get("judgement", lambda: judge(*votes))

    @property
    def _names(self) -> tuple[str, ...]:
        return self.labellers + (SOLE_LABELLER,) * (len(self.items) - len(self.labellers))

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
        if judged := self.judgement:
            items, labels = judged.items, judged.by_votes.argmax(axis=1)
            items, labels = items[judged.is_credible], labels[judged.is_credible]
        if not isinstance(prior, MapLogistic):
            return prior.refitted(items, labels) if len(items) else prior
        if isinstance(prior, Laplace) and len(set(items)) == len(items) <= _MAX_LAPLACE_ANSWERS:
            fresh = prior.prior(prior.kernel, prior.pool, prior.classes)
            return fresh.refitted(items, labels) if len(items) else fresh
        if len(items) > _MAX_LAPLACE_ANSWERS:
            blank = MapLogistic.prior(prior.kernel, prior.pool, prior.classes).in_low_rank()
            if blank.basis:
                return blank.refitted(items, labels)
        return fit_all(prior.kernel, prior.pool.take(items), labels, prior.classes)
