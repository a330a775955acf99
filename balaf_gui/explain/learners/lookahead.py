from dataclasses import replace

from balaf_gui.core.arrays import Points
from balaf_gui.explain.layers import Formula, Instruction, Layers, Phase, Quantity, Score
from balaf_gui.explain.learners.base import explainer
from balaf_gui.explain.learners.pool import OURS, for_its_cost, robust_layers
from balaf_gui.learners.balaf_lookahead import LookaheadLearner, bonus, caution

_FORMULA = Formula(
    "(1 − r_{low})^c (gain + b × miss)",
    "(1 − $low)^{$c} × ($gain + $b × $miss)",
    "The chance of a label, times what that label would teach p. The more ⊥ it has had, the more "
    "it plays safe. The largest is asked.",
    OURS,
)
_TRYING = Instruction(Phase.SCORE, "try each label on each unasked x")


@explainer.register
def _lookahead(learner: LookaheadLearner, points: Points, labeller: str) -> Layers:
    layers = robust_layers(learner, points, labeller)
    s, low = learner.share(labeller), learner.hopeful_rates(points, labeller)
    quantities = (
        Quantity("s", "s", s, "share of ⊥ so far"),
        Quantity("c", "c", caution(s), "caution", "1 + 4 × $s^2"),
        Quantity("b", "b", bonus(s), "bonus", "0.1 + 60 × $s^4"),
        Quantity("low", "r_{low}", low, "hopeful r̃"),
        Quantity("gain", "gain", learner.gain(points), "points of accuracy"),
        Quantity("miss", "miss", learner.miss(points), "chance that p errs"),
    )
    best = max(float(learner.scores(learner.pool, labeller).max()), 1e-9)
    score = Score(layers.score.values, "score", 0.0, best, "", _FORMULA, quantities)
    score = for_its_cost(score, learner, low)
    code = (_TRYING, *layers.score.pseudocode)
    return replace(layers, score=replace(score, pseudocode=code, is_crowded=False))
