"""What is shown of the pool learners whose choice is made by other people's code."""

from dataclasses import replace

from balaf_gui.core.arrays import Points
from balaf_gui.explain.layers import Formula, Layers, Score
from balaf_gui.explain.learners.base import explainer, probabilistic
from balaf_gui.explain.learners.pool import pool_layers
from balaf_gui.learners.activeml import STRATEGIES, ActivemlLearner
from balaf_gui.learners.whole import DelegatingLearner


@explainer.register
def _whole(learner: DelegatingLearner, points: Points, labeller: str) -> Layers:
    values = learner.scores(points, labeller)
    if (limits := learner.spec.score_range) is None:
        in_pool = values if points is learner.pool else learner.scores(learner.pool, labeller)
        low, high = float(in_pool.min()), float(in_pool.max())
        limits = low, high if high > low else low + 1
    layers = probabilistic(learner.probabilities(points), Score(values, "score", *limits))
    return replace(layers, abstention=pool_layers(learner, points, labeller).abstention)


@explainer.register
def _activeml(learner: ActivemlLearner, points: Points, labeller: str) -> Layers:
    layers = pool_layers(learner, points, labeller)
    name, note = STRATEGIES[learner.strategy].name, f"{learner.strategy} chooses"
    formula = Formula("", words=f"scikit-activeml's {name} chooses among the unasked items.")
    return replace(layers, score=Score(layers.score.values, note=note, formula=formula))
