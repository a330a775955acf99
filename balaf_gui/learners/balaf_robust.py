"""A pool learner for a labeller of whom nothing is known. This is ours, not a paper's.

It predicts with the same classifier p as the paper's learners, and differs only in what it asks:
the item that is likeliest to bring a label that p gets wrong. For that it keeps two Bayesian side
models, r̃ for ⊥ and a second opinion q on the label. It sets no value on a ⊥, so it does not chase
them, and q leads it out of the places where p is wrong and sure.

It scores with a hopeful r̃, so that a few ⊥ do not write off a whole class. Hope pays only where one
reply tells about many items, so it grows with the compactness of the pool: texts get hardly any.
"""

import numpy as np

from balaf_gui.core.arrays import Floats, Ints, Points
from balaf_gui.core.events import ABSTAIN, Reply
from balaf_gui.core.layers import (
    Abstention,
    Formula,
    Instruction,
    LineStyle,
    Phase,
    Quantity,
    RateSource,
    Score,
)
from balaf_gui.core.limits import MAX_KERNEL_ANSWERS, MAX_KERNEL_CELLS
from balaf_gui.learners.base import LearnerContext
from balaf_gui.learners.pool import Criterion, PoolLearner, pseudocode
from balaf_gui.learners.pool_spec import PoolSpec
from balaf_gui.models.likeness import ComponentKernel, DistanceKernel, KernelWeights
from balaf_gui.models.probit import Probit

RATE_WEIGHTS = KernelWeights(direction=10, topic=0, length=1, constant=1)
OPINION_WEIGHTS = KernelWeights(direction=8, topic=2, length=0, constant=0.2)
HOPE = 2.0
"""In standard deviations."""


def useful_reply(p: Floats, q: Floats, r: Floats) -> Floats:
    """(1 − r)(1 − Σ p(y|x) q(y|x)), to be maximised. p and q are (points, classes)."""
    return (1 - r) * (1 - (p * q).sum(axis=1))


CRITERION = Criterion(
    lambda p, r: useful_reply(p, p, r),  # Without a second opinion. The learner brings its own.
    "(1−r)(1−Σpq)",
    lambda _: (0.0, 1.0),
    explained=Formula(
        "(1 − r_{low})(1 − Σ_y p(y|x) q(y|x))",
        "(1 − $low) × (1 − $agree)",
        "The chance of a label, times the chance that a guess by p misses it. q is a second "
        "opinion on the label. The largest is asked.",
        "Ours, not from a paper",
    ),
)
_UPDATES = (
    Instruction(Phase.UPDATE, "if a label: update p and q with (x^*, y^*), and r̃ with 0", True),
    Instruction(Phase.UPDATE, "if ⊥: update only r̃, with (x^*, 1)", False),
)


class RobustLearner(PoolLearner):
    def __init__(self, context: LearnerContext) -> None:
        super().__init__(context, CRITERION, models_abstention=False)
        pool, classes = self.pool, context.features.classes
        likeness = _covariance(context, RATE_WEIGHTS)
        self.rates, self.hope = Probit.prior(likeness, pool), HOPE * likeness.compactness
        labels, opinion = range(classes == 2, classes), _covariance(context, OPINION_WEIGHTS)
        self.opinions = {label: Probit.prior(opinion, pool) for label in labels}
        """Each of one class against the rest."""

    def scores(self, points: Points) -> Floats:
        p = self.classifier.probabilities(points)
        return useful_reply(p, self._second_opinion(points), self.rates.chances(points, -self.hope))

    def learn(self, item: int, reply: Reply) -> None:
        super().learn(item, reply)
        self.rates = self.rates.given(item, reply is ABSTAIN)
        if reply is not ABSTAIN:
            self._tell(item, reply)

    def learn_late(self, item: int, label: int) -> None:
        super().learn_late(item, label)
        self.rates = self.rates.revised({item: False})
        self._tell(item, label)

    def reopen(self, items: Ints) -> None:
        super().reopen(items)
        self.rates = self.rates.revised(dict.fromkeys(items.tolist()))

    def _rates(self, points: Points, r: Floats) -> Abstention:
        return Abstention(self.rates.chances(points), RateSource.LEARNED)

    def _score(self, points: Points, p: Floats, r: Floats) -> Score:
        q, low = self._second_opinion(points), self.rates.chances(points, -self.hope)
        return Score(
            useful_reply(p, q, low),
            CRITERION.symbol,
            *self.limits,
            formula=CRITERION.explained,
            quantities=(
                Quantity("low", "r_{low}", low, "r̃, at its most hopeful"),
                Quantity("agree", "Σpq", (p * q).sum(axis=1), "p and q agree"),
            ),
            pseudocode=(*pseudocode("", learns_rates=True)[:3], *_UPDATES),
            runner_up=self.copy()._runner_up,
            is_crowded=False,
        )

    def _tell(self, item: int, label: int) -> None:
        self.opinions = {own: q.given(item, own == label) for own, q in self.opinions.items()}

    def _second_opinion(self, points: Points) -> Floats:
        q = np.array([model.chances(points) for model in self.opinions.values()])
        return (np.vstack([1 - q, q]) if len(q) == 1 else q / (q.sum(axis=0) + 1e-300)).T

    @property
    def nbytes(self) -> int:
        return super().nbytes + (1 + len(self.opinions)) * self.rates.nbytes


def _covariance(
    context: LearnerContext, weights: KernelWeights
) -> ComponentKernel | DistanceKernel:
    pool = context.features.pool()
    if pool.dimension > 2:
        return ComponentKernel(pool, weights)
    smooth = context.model.model_copy(update={"kernel": "rbf"})
    return DistanceKernel(pool, smooth.label_kernel(pool))


class BalafRobust(PoolSpec):
    """Ours: asks where it most expects a label that its classifier would get wrong."""

    kind = "balaf-robust"
    title = "BALAF robust (ours)"
    look = LineStyle.OURS

    def learner(self, context: LearnerContext) -> RobustLearner:
        return RobustLearner(context)

    def most_queries(self, context: LearnerContext) -> int | None:
        """Each side model keeps a number for each answer and item."""
        size, classes = len(context.features.pool()), context.features.classes
        most = min(MAX_KERNEL_ANSWERS, MAX_KERNEL_CELLS // (size * (classes + (classes > 2))))
        return None if size <= most else most
