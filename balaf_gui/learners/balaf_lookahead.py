"""A pool learner that tries out each label before it asks. This is ours, not a paper's.

It predicts with the same classifier p as the paper's learners, and has a second opinion q and a
model r̃ of ⊥ as `balaf-robust` does. It asks about the item with the largest

    (1 − r_low(x))^(1 + 4s²) × (gain(x) + (0.1 + 60s⁴) miss(x))

    gain   the points of accuracy that p would gain on the pool from a label at x, as q expects
    miss   1 − Σ p(y|x) q(y|x), the chance that p gets x itself wrong
    s      the share of this labeller's replies that were ⊥

While labels come freely, it asks for the one that helps p most. The scarcer they prove, the more it
settles for any label that it can get, because the best ones are then mostly out of reach.
"""

from dataclasses import replace

import numpy as np

from balaf_gui.core.arrays import Floats, Points
from balaf_gui.core.events import SOLE_LABELLER
from balaf_gui.learners.balaf_robust import RobustLearner, covariance
from balaf_gui.learners.base import LearnerContext
from balaf_gui.learners.pool_spec import PoolSpec
from balaf_gui.models.classifiers import LogisticRegression
from balaf_gui.models.likeness import DifficultyKernel, KernelWeights
from balaf_gui.models.lookahead import Lookahead
from balaf_gui.models.probit import Probit

_DIRECTION = KernelWeights(direction=1, topic=0, length=0, constant=0)


def useful_label(gain: Floats, miss: Floats, r_low: Floats, s: float) -> Floats:
    """Return the score, to be maximised."""
    return (1 - r_low) ** caution(s) * (gain + bonus(s) * miss)


def caution(s: float) -> float:
    return 1 + 4 * s**2


def bonus(s: float) -> float:
    return 0.1 + 60 * s**4


class LookaheadLearner(RobustLearner):
    is_limited = serves_a_room = False
    keeps_more = True

    def __init__(self, context: LearnerContext) -> None:
        own = context.model.model_copy(update={"abstention_classifier": LogisticRegression()})
        super().__init__(replace(context, model=own))  # Its caution needs its own r̃.
        pool, classes = self.pool, context.features.classes
        difficulty = DifficultyKernel(pool, covariance(context, _DIRECTION))
        self.rate_prior = Probit.prior(difficulty, pool)
        kernel = context.model.label_kernel(pool)
        self.lookahead = Lookahead.prior(kernel, pool, classes, context.seed)
        self.given: frozenset[int] = frozenset()
        """These items were labelled without being asked, so they say nothing about s."""

    def scores(self, points: Points, labeller: str = SOLE_LABELLER) -> Floats:
        r_low, s = self.hopeful_rates(points, labeller), self.share(labeller)
        worth = useful_label(self.gain(points), self.miss(points), r_low, s)
        return worth / self.expected_cost(r_low)

    def gain(self, points: Points) -> Floats:
        """A label that would mislead p counts as no gain. It changes only with the labels."""
        ahead = self.lookahead
        return self._latest.get((ahead, points), lambda: 100 * ahead.gains(points, self.q).clip(0))

    def miss(self, points: Points) -> Floats:
        agree = (self.p.probabilities(points) * self.second_opinion(points)).sum(axis=1)
        return np.maximum(1 - agree, 0)

    def share(self, labeller: str) -> float:
        """Return s, which starts at ½."""
        r = self.rate_model(labeller)
        assert r is not None
        skips = r.labels[~np.isin(r.items, [*self.given])]
        return (int(skips.sum()) + 0.5) / (len(skips) + 1)

    def take_label(self, item: int, label: int, labeller: str) -> None:
        super().take_label(item, label, labeller)
        self.lookahead = self.lookahead.given(item, label)

    def add_label(self, item: int, label: int, abstainer: str | None) -> None:
        super().add_label(item, label, abstainer)
        if abstainer is None:
            self.given = self.given | {item}


class BalafLookahead(PoolSpec):
    """Ours: asks for the label that it expects to raise its accuracy most, if it can get it."""

    kind = "balaf-lookahead"
    title = "BALAF lookahead (ours)"

    def learner(self, context: LearnerContext) -> LookaheadLearner:
        return LookaheadLearner(context)
