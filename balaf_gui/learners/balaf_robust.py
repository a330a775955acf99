"""A pool learner for a labeller of whom nothing is known. This is ours, not a paper's.

It predicts with the same classifier p as the paper's learners, and differs only in what it asks:
the item that is likeliest to bring a label that p gets wrong. For that it keeps two Bayesian side
models, r̃ for ⊥ and a second opinion q on the label. It sets no value on a ⊥, so it does not chase
them, and q leads it out of the places where p is wrong and sure.

It scores with a hopeful r̃, so that a few ⊥ do not write off a whole class. Hope pays only where one
reply tells about many items, so it grows with the compactness of the pool: texts get hardly any.
"""

from dataclasses import replace

import numpy as np

from balaf_gui.core.arrays import Floats, Ints, Points
from balaf_gui.core.events import ABSTAIN, SOLE_LABELLER, Query
from balaf_gui.learners.base import LearnerContext
from balaf_gui.learners.gibbs import gibbs_error
from balaf_gui.learners.pool import HOPE, PoolLearner
from balaf_gui.learners.pool_spec import PoolSpec
from balaf_gui.models.likeness import ComponentKernel, DistanceKernel, KernelWeights
from balaf_gui.models.probit import Probit

RATE_WEIGHTS = KernelWeights(direction=10, topic=0, length=1, constant=1)
OPINION_WEIGHTS = KernelWeights(direction=8, topic=2, length=0, constant=0.2)


def useful_reply(p: Floats, q: Floats, r: Floats) -> Floats:
    """(1 − r)(1 − Σ p(y|x) q(y|x)), to be maximised. p and q are (points, classes)."""
    return (1 - r) * (1 - (p * q).sum(axis=1))


class RobustLearner(PoolLearner):
    serves_a_room, keeps_more = False, True

    def __init__(self, context: LearnerContext) -> None:
        super().__init__(replace(context, routes_by_rates=False), gibbs_error, learns_rates=False)
        pool, classes = self.pool, context.features.classes
        likeness = covariance(context, RATE_WEIGHTS)
        self.first_rates, self.hope = Probit.prior(likeness, pool), HOPE * likeness.compactness
        self.side_rates: dict[str, Probit] = {}
        labels, opinion = range(classes == 2, classes), covariance(context, OPINION_WEIGHTS)
        self.q = {label: Probit.prior(opinion, pool) for label in labels}
        """Each model tells one class from the rest."""

    def scores(self, points: Points, labeller: str = SOLE_LABELLER) -> Floats:
        r_low = self.hopeful_rates(points, labeller)
        return useful_reply(self.p.probabilities(points), self.second_opinion(points), r_low)

    def rates(self, points: Points, labeller: str = SOLE_LABELLER, shift: float = 0.0) -> Floats:
        return self._side_model(labeller).chances(points, shift)

    def hopeful_rates(self, points: Points, labeller: str) -> Floats:
        return self.rates(points, labeller, -self.hope)

    @property
    def has_rates(self) -> bool:
        return True

    def second_opinion(self, points: Points) -> Floats:
        q = np.array([model.chances(points) for model in self.q.values()])
        return (np.vstack([1 - q, q]) if len(q) == 1 else q / (q.sum(axis=0) + 1e-300)).T

    def learn(self, query: Query) -> None:
        super().learn(query)
        r = self._side_model(query.labeller).given(query.item, query.reply is ABSTAIN)
        self.side_rates = self.side_rates | {self.rate_owner(query.labeller): r}
        if query.reply is not ABSTAIN:
            self._update_q(query.item, query.reply)

    def add_label(self, item: int, label: int, abstainer: str | None) -> None:
        super().add_label(item, label, abstainer)
        if abstainer is not None:
            self._revise_rates(abstainer, {item: False})
            self._update_q(item, label)

    def reopen(self, items: Ints, labeller: str) -> None:
        super().reopen(items, labeller)
        self._revise_rates(labeller, dict.fromkeys(items.tolist()))

    def _side_model(self, labeller: str) -> Probit:
        return self.side_rates.get(self.rate_owner(labeller), self.first_rates)

    def _update_q(self, item: int, label: int) -> None:
        self.q = {own: model.given(item, own == label) for own, model in self.q.items()}

    def _revise_rates(self, labeller: str, changes: dict[int, bool | None]) -> None:
        r = self._side_model(labeller).revised(changes)
        self.side_rates = self.side_rates | {self.rate_owner(labeller): r}


def covariance(context: LearnerContext, weights: KernelWeights) -> ComponentKernel | DistanceKernel:
    pool = context.features.pool()
    if pool.dimension > 2:
        return ComponentKernel(pool, weights)
    smooth = context.model.model_copy(update={"kernel": "rbf"})
    return DistanceKernel(pool, smooth.label_kernel(pool))


class BalafRobust(PoolSpec):
    """Ours: asks where it most expects a label that its classifier would get wrong."""

    kind = "balaf-robust"
    title = "BALAF robust (ours)"

    def learner(self, context: LearnerContext) -> RobustLearner:
        return RobustLearner(context)
