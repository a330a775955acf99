"""ALa in Nguyen et al. (2019), section 4.1."""

from balaf_gui.core.arrays import Floats
from balaf_gui.learners.base import LearnerContext
from balaf_gui.learners.pool import PoolLearner
from balaf_gui.learners.pool_spec import BalafSpec


def expected_gain(p: Floats, r: Floats) -> Floats:
    """Eq. 3: 1 − r̃² − (1 − r̃)² Σ p(y|x)², to be maximised. p is (points, classes), r (points)."""
    return 1 - r**2 - (1 - r) ** 2 * (p**2).sum(axis=1)


class BalafAverage(BalafSpec):
    """Learns where the oracle abstains, and asks where the reply teaches most on average."""

    kind = "balaf-average"
    title = "BALAF average"

    def learner(self, context: LearnerContext) -> PoolLearner:
        return PoolLearner(context, expected_gain, batches_by_worth=True)
