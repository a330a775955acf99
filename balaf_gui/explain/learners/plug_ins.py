"""What is shown of the pool learners whose choice is made by other people's code."""

from dataclasses import replace

from balaf_gui.core.arrays import Points
from balaf_gui.core.events import SOLE_LABELLER
from balaf_gui.explain.layers import Belief, Formula, Layers, Score
from balaf_gui.explain.learners.base import layers_of, uncertain_band
from balaf_gui.learners.activeml import STRATEGIES, ActivemlLearner
from balaf_gui.learners.pool import PoolLearner
from balaf_gui.learners.whole import DelegatingLearner


@layers_of.register
def _whole(learner: DelegatingLearner, points: Points, labeller: str = SOLE_LABELLER) -> Layers:
    layers = layers_of.dispatch(PoolLearner)(learner, points, labeller)
    p = learner.probabilities(points)
    values = layers.score.values
    if (limits := learner.spec.score_range) is None:
        in_pool = values if points is learner.pool else learner.scores(learner.pool, labeller)
        low, high = float(in_pool.min()), float(in_pool.max())
        limits = low, high if high > low else low + 1
    score = Score(values, "score", *limits)
    return Layers(Belief(p, p, True), uncertain_band(p), layers.abstention, score)


@layers_of.register
def _activeml(learner: ActivemlLearner, points: Points, labeller: str = SOLE_LABELLER) -> Layers:
    layers = layers_of.dispatch(PoolLearner)(learner, points, labeller)
    words = (
        f"scikit-activeml's {STRATEGIES[learner.strategy].name} chooses among the unasked items."
    )
    formula, note = Formula("", words=words), f"{learner.strategy} chooses"
    return replace(layers, score=Score(layers.score.values, "score", 0.0, 1.0, note, formula))
