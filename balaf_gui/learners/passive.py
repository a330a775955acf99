"""PL in Nguyen et al. (2019)."""

import numpy as np

from balaf_gui.core.arrays import Floats
from balaf_gui.core.layers import Formula, LineStyle, Quantity
from balaf_gui.learners.base import LearnerContext
from balaf_gui.learners.pool import Criterion, PoolLearner
from balaf_gui.learners.pool_spec import PoolSpec


def indifference(p: Floats, r: Floats) -> Floats:
    """Every item ties, so the seeded order of ties makes a uniform draw."""
    return np.full(len(p), 0.5)


def _chance(unasked: int) -> tuple[Quantity, ...]:
    if not unasked:
        return ()
    return (
        Quantity("n", "n", unasked, "unasked items"),
        Quantity("chance", "P(x)", 1 / unasked, "chance of each", r"\frac{1}{$n}"),
    )


CRITERION = Criterion(
    indifference,
    "score",
    lambda _: (0.0, 1.0),
    "any item, at random",
    Formula(
        r"P(x) = \frac{1}{n}",
        words="Luck alone: each unasked item is as likely as any other.",
        source="Nguyen et al. (2019), PL",
    ),
    _chance,
)


class Passive(PoolSpec):
    """Asks about an item drawn uniformly from the pool."""

    kind = "passive"
    title = "Passive"
    look = LineStyle.PASSIVE

    def learner(self, context: LearnerContext) -> PoolLearner:
        return PoolLearner(context, CRITERION, models_abstention=False)
