"""ALg in Nguyen et al. (2019)."""

from balaf_gui.core.arrays import Floats
from balaf_gui.learners.base import LearnerContext
from balaf_gui.learners.pool import PoolLearner
from balaf_gui.learners.pool_spec import PoolSpec


def gibbs_error(p: Floats, r: Floats) -> Floats:
    """1 − Σ p(y|x)², to be maximised. p is (points, classes)."""
    return 1 - (p**2).sum(axis=1)


class Gibbs(PoolSpec):
    """Uncertainty sampling: asks where the label is least sure, and takes no notice of ⊥."""

    kind = "gibbs"
    title = "Gibbs"

    def learner(self, context: LearnerContext) -> PoolLearner:
        return PoolLearner(context, gibbs_error, learns_rates=False)
