"""ALw in Nguyen et al. (2019), section 4.2."""

import numpy as np

from balaf_gui.core.arrays import Floats
from balaf_gui.learners.base import LearnerContext
from balaf_gui.learners.pool import PoolLearner
from balaf_gui.learners.pool_spec import BalafSpec


def likeliest_reply(p: Floats, r: Floats) -> Floats:
    """Eq. 6: max(r̃, (1 − r̃) max p(y|x)), to be minimised. p is (points, classes), r (points)."""
    return np.maximum(r, (1 - r) * p.max(axis=1))


class BalafWorst(BalafSpec):
    """Learns where the oracle abstains, and asks where even the dullest reply teaches most."""

    kind = "balaf-worst"
    title = "BALAF worst case"

    def learner(self, context: LearnerContext) -> PoolLearner:
        return PoolLearner(context, likeliest_reply, minimises=True, batches_by_worth=True)
