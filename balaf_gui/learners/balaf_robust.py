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

from balaf_gui.core.arrays import Floats, Ints, Points, even_sample
from balaf_gui.core.events import ABSTAIN, SOLE_LABELLER, Query
from balaf_gui.learners.base import LearnerContext
from balaf_gui.learners.gibbs import gibbs_error
from balaf_gui.learners.pool import HOPE, MANY_LABELS, PoolLearner
from balaf_gui.learners.pool_spec import BalafSpec
from balaf_gui.models.base import CustomModel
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
        self.has_side_rates = not (is_given or context.known_abstention)
        """Otherwise r̃ is the user's classifier, a prior from a file or the known rates."""
        is_large = self.is_limited and len(self.pool) > SAMPLE
        self.sample = np.sort(self.unlabelled[:SAMPLE]) if is_large else None
        self.candidates = self.pool if self.sample is None else self.pool.take(self.sample)
        classes, likeness = context.features.classes, covariance(context, RATE_WEIGHTS)
        self.first_rates = Probit.prior(likeness, self.pool, self.candidates)
        self.hope, self.classes = HOPE * likeness.compactness, classes
        self.side_rates: dict[str, Probit] = {}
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
        q = self._kept(
            "q",
            self.q,
            points,
            lambda: np.array([each.chances(points) for each in self.q.values()]),
        )
        return (np.vstack([1 - q, q]) if len(q) == 1 else q / (q.sum(axis=0) + 1e-300)).T

    def learn(self, query: Query) -> None:
        super().learn(query)
        self._update_rates(query.labeller, query.item, query.reply is ABSTAIN)
        if query.reply is not ABSTAIN:
            self._update_q(query.item, query.reply)

    # The algorithm ends here.

    def merit(self, points: Points, labeller: str) -> Floats:
        if self.sample is None or points is not self.pool:
            return super().merit(points, labeller)
        merit = np.zeros(len(points))
        merit[self.sample] = super().merit(self.candidates, labeller)
        return merit

    def rates(self, points: Points, labeller: str = SOLE_LABELLER, shift: float = 0.0) -> Floats:
        if not self.has_side_rates:
            return super().rates(points, labeller)
        r = self._side_model(labeller)
        return self._kept(f"rates {shift}", r, points, lambda: r.chances(points, shift))

    def hopeful_rates(self, points: Points, labeller: str) -> Floats:
        """Of more than two classes, one that has no label yet doubles the hope."""
        is_missing = self.is_limited and max(len(set(self.p.labels.tolist())), 2) < self.classes
        return self.rates(points, labeller, -self.hope * (1 + is_missing))

    @property
    def has_rates(self) -> bool:
        return True

    def add_label(self, item: int, label: int, abstainer: str | None) -> None:
        super().add_label(item, label, abstainer)
        if abstainer is not None:
            self._revise_rates(abstainer, {item: False})
            self._update_q(item, label)

    def add_many(self, items: Ints, labels: Ints) -> None:
        super().add_many(items, labels)
        for item in items[even_sample(len(items), MANY_LABELS)].tolist():
            self._update_rates(SOLE_LABELLER, item, False)
        for item, label in zip(items.tolist(), labels.tolist(), strict=True):
            self._update_q(item, label)

    def reopen(self, items: Ints, labeller: str) -> None:
        super().reopen(items, labeller)
        self._revise_rates(labeller, dict.fromkeys(items.tolist()))

    def _side_model(self, labeller: str) -> Probit:
        return self.side_rates.get(self.rate_owner(labeller), self.first_rates)

    def _update_q(self, item: int, label: int) -> None:
        is_retired = self.is_limited and len(self.p.items) > OPINION_LABELS
        self.q = {} if is_retired else {y: q.given(item, y == label) for y, q in self.q.items()}

    def _update_rates(self, labeller: str, item: int, abstained: bool) -> None:
        if self.has_side_rates:
            r = self._side_model(labeller).given(item, abstained)
            self.side_rates = self.side_rates | {self.rate_owner(labeller): r}
            if self.is_limited and len(r.answers) > RATE_REPLIES:
                oldest = (item for item, _ in r.answers[: RATE_REPLIES // 2])
                self._revise_rates(labeller, dict.fromkeys(oldest))

    def _revise_rates(self, labeller: str, changes: dict[int, bool | None]) -> None:
        r = self._side_model(labeller).revised(changes)
        self.side_rates = self.side_rates | {self.rate_owner(labeller): r}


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
