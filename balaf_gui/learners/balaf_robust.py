"""A pool learner for a labeller of whom nothing is known. This is ours, not a paper's.

It predicts with the same classifier p as the paper's learners, and differs only in what it asks:
the item that is likeliest to bring a label that p gets wrong. For that it keeps two Bayesian side
models, r̃ for ⊥ and a second opinion q on the label. It sets no value on a ⊥, so it does not chase
them, and q leads it out of the places where p is wrong and sure.

It scores with a hopeful r̃, so that a few ⊥ do not write off a whole class. Hope pays only where one
reply tells about many items, so it grows with the compactness of the pool: texts get hardly any.

Three limits keep a query cheap. In a large pool it chooses from a random sample. Once p has had
many labels it is seldom wrong and sure, and takes q's place. And r̃ forgets its oldest replies.
"""

from dataclasses import replace

import numpy as np

from balaf_gui.core.arrays import Floats, Ints, Points
from balaf_gui.core.events import SOLE_LABELLER
from balaf_gui.learners.base import LearnerContext
from balaf_gui.learners.gibbs import gibbs_error
from balaf_gui.learners.pool import HOPE, PoolLearner
from balaf_gui.learners.pool_spec import BalafSpec
from balaf_gui.models.base import CustomModel, Model
from balaf_gui.models.likeness import ComponentKernel, DistanceKernel, KernelWeights
from balaf_gui.models.probit import Probit

RATE_WEIGHTS = KernelWeights(direction=10, topic=0, length=1, constant=1)
OPINION_WEIGHTS = KernelWeights(direction=8, topic=2, length=0, constant=0.2)
SAMPLE, OPINION_LABELS, RATE_REPLIES = 10_000, 300, 1000


def useful_reply(p: Floats, q: Floats, r: Floats) -> Floats:
    """(1 − r)(1 − Σ p(y|x) q(y|x)), to be maximised. p and q are (points, classes)."""
    return (1 - r) * (1 - (p * q).sum(axis=1))


class RobustLearner(PoolLearner):
    is_limited = True

    def __init__(self, context: LearnerContext) -> None:
        is_given = isinstance(context.model.abstention_classifier, CustomModel) or context.earlier
        context = replace(context, routes_by_rates=False)
        super().__init__(context, gibbs_error, learns_rates=bool(is_given), batches_by_worth=True)
        is_large = self.is_limited and len(self.pool) > SAMPLE
        self.sample = np.sort(self.unlabelled[:SAMPLE]) if is_large else None
        self.candidates = self.pool if self.sample is None else self.pool.take(self.sample)
        classes, likeness = context.features.classes, covariance(context, RATE_WEIGHTS)
        if not self.has_rates:  # From the user's classifier, a prior file or the known rates.
            self.rate_prior = Probit.prior(likeness, self.pool, self.candidates)
        self.hope, self.classes = HOPE * likeness.compactness, classes
        labels, opinion = range(classes == 2, classes), covariance(context, OPINION_WEIGHTS)
        self.q = {label: Probit.prior(opinion, self.pool, self.candidates) for label in labels}
        """Each model tells one class from the rest."""

    def scores(self, points: Points, labeller: str = SOLE_LABELLER) -> Floats:
        r_low = self.hopeful_rates(points, labeller)
        gain = useful_reply(self.p.probabilities(points), self.second_opinion(points), r_low)
        return gain / self.expected_cost(r_low)

    def second_opinion(self, points: Points) -> Floats:
        if not self.q:
            return self.p.probabilities(points)
        own = tuple(self.q.values())
        q = self._latest.get((own, points), lambda: np.array([m.chances(points) for m in own]))
        return (np.vstack([1 - q, q]) if len(q) == 1 else q / (q.sum(axis=0) + 1e-300)).T

    def take_label(self, item: int, label: int, labeller: str) -> None:
        super().take_label(item, label, labeller)
        self._update_q(item, label)

    # The algorithm ends here.

    def merit(self, points: Points, labeller: str) -> Floats:
        if self.sample is None or points is not self.pool:
            return super().merit(points, labeller)
        merit = np.zeros(len(points))
        merit[self.sample] = super().merit(self.candidates, labeller)
        return merit

    def hopeful_rates(self, points: Points, labeller: str) -> Floats:
        """Of more than two classes, one that has no label yet doubles the hope."""
        if not isinstance(r := self.rate_model(labeller), Probit):
            return self.rates(points, labeller)
        is_missing = self.is_limited and max(len(set(self.p.labels.tolist())), 2) < self.classes
        shift = -self.hope * (1 + is_missing)
        return self._latest.get((shift, r, points), lambda: r.chances(points, shift))

    def set_rate_model(self, labeller: str, r: Model) -> None:
        if self.is_limited and isinstance(r, Probit) and len(r.items) > RATE_REPLIES:
            r = r.without(r.items[: RATE_REPLIES // 2])
        super().set_rate_model(labeller, r)

    def add_many(self, items: Ints, labels: Ints) -> None:
        super().add_many(items, labels)
        for item, label in zip(items.tolist(), labels.tolist(), strict=True):
            self._update_q(item, label)

    def _update_q(self, item: int, label: int) -> None:
        is_retired = self.is_limited and len(self.p.items) > OPINION_LABELS
        self.q = {} if is_retired else {y: q.given(item, y == label) for y, q in self.q.items()}


def covariance(context: LearnerContext, weights: KernelWeights) -> ComponentKernel | DistanceKernel:
    pool = context.features.pool()
    if pool.dimension > 2:
        return ComponentKernel(pool, weights)
    smooth = context.model.model_copy(update={"kernel": "rbf"})
    return DistanceKernel(pool, smooth.label_kernel(pool))


class BalafRobust(BalafSpec):
    """Ours: asks where it most expects a label that its classifier would get wrong."""

    kind = "balaf-robust"
    title = "BALAF robust (ours)"

    def learner(self, context: LearnerContext) -> RobustLearner:
        return RobustLearner(context)
