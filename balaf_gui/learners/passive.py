"""PL in Nguyen et al. (2019)."""

import numpy as np

from balaf_gui.core.arrays import Floats
from balaf_gui.learners.base import LearnerContext
from balaf_gui.learners.pool import PoolLearner
from balaf_gui.learners.pool_spec import PoolSpec


def indifference(p: Floats, r: Floats) -> Floats:
    """Every item ties, so the seeded order of ties makes a uniform draw."""
    return np.full(len(p), 0.5)


class Passive(PoolSpec):
    """Asks about an item drawn uniformly from the pool."""

    kind = "passive"
    title = "Passive"

    def learner(self, context: LearnerContext) -> PoolLearner:
        learner = PoolLearner(context, indifference, learns_rates=False)
        learner.diversifies = False
        return learner
