"""ALg in Nguyen et al. (2019)."""

from balaf_gui.core.arrays import Floats
from balaf_gui.core.layers import Formula, LineStyle
from balaf_gui.learners.base import LearnerContext
from balaf_gui.learners.pool import Criterion, PoolLearner
from balaf_gui.learners.pool_spec import PoolSpec


def gibbs_error(p: Floats, r: Floats) -> Floats:
    """1 − Σ p(y|x)², to be maximised. p is (points, classes)."""
    return 1 - (p**2).sum(axis=1)


CRITERION = Criterion(
    gibbs_error,
    "1 − Σp²",
    lambda classes: (0.0, 1 - 1 / classes),
    explained=Formula(
        "1 − Σ_y p(y|x)^2",
        "1 − $squares",
        "The chance that a guess at the label is wrong. ⊥ plays no part. The largest is asked.",
        "Nguyen et al. (2019), ALg",
    ),
)


class Gibbs(PoolSpec):
    """Uncertainty sampling: asks where the label is least sure, and takes no notice of ⊥."""

    kind = "gibbs"
    title = "Gibbs"
    look = LineStyle.GIBBS

    def learner(self, context: LearnerContext) -> PoolLearner:
        return PoolLearner(context, CRITERION, models_abstention=False)
