from dataclasses import replace

import numpy as np

from balaf_gui.core.arrays import Floats, Points
from balaf_gui.explain.layers import Disagreement, Formula, Instruction, Layers, Phase, Quantity
from balaf_gui.explain.learners.base import (
    INDIFFERENT,
    REPLY,
    explainer,
    score_everywhere,
    score_in,
    vote,
)
from balaf_gui.learners.epical import EpicalLearner, PassiveVersionSpaceLearner
from balaf_gui.learners.epical_showing import ShowingLearner

_EPICAL = Formula(
    "x ∈ D ⇔ ∃ h, h′ ∈ V: h(x) ≠ h′(x)",
    "[$least < $most]",
    "V holds the hypotheses that fit every label so far. It asks about the first item to come on "
    "which they disagree.",
    "Huang et al. (2016), Algorithm 1",
)
_PASSIVE = Formula(
    "x ∼ μ",
    words="It asks about whatever comes. Only an item in D can teach it anything, and that "
    "comes with the chance μ(D).",
    source="Huang et al. (2016), section 5",
)
_FIND_D = Instruction(Phase.SCORE, "D ← where hypotheses of V disagree")
_AFTER_THE_DRAW = (
    REPLY,
    Instruction(Phase.UPDATE, "if a label: keep in V each h with h(x) = y, and shrink D", True),
    Instruction(Phase.UPDATE, "if ⊥: V and D stay as they are", False),
    Instruction(Phase.UPDATE, "stop if μ(D) ≤ ε"),
)
_SHOWING = (
    _FIND_D,
    Instruction(Phase.ASK, "after a ⊥: draw a screenful from D"),
    Instruction(Phase.REPLY, "the oracle looks, and labels none"),
    Instruction(Phase.UPDATE, "V and D stay as they are"),
)


@explainer.register
def _epical(learner: EpicalLearner, points: Points, labeller: str) -> Layers:
    depth = learner.V.disagreement(points.dense())
    formula, own = _test_of_d(learner, points.dense(), depth)
    stopping = (
        Quantity("mass", "μ(D)", learner.mass, "share of data in D"),
        Quantity("epsilon", "ε", learner.epsilon, "where it stops"),
    )
    code = (_FIND_D, Instruction(Phase.ASK, "draw x from the data in D"), *_AFTER_THE_DRAW)
    score = score_in(depth, formula, (*own, *stopping), code)
    region = Disagreement(depth, "disagreement region D", True, learner.mass, learner.V.spans)
    return Layers(vote(depth, learner.V.scores(points)), region, None, score)


@explainer.register
def _passive(learner: PassiveVersionSpaceLearner, points: Points, labeller: str) -> Layers:
    layers = _epical(learner, points, labeller)
    stopping = layers.score.quantities[-2:]
    code = (INDIFFERENT, Instruction(Phase.ASK, "draw x from all the data"), *_AFTER_THE_DRAW)
    return replace(layers, score=score_everywhere(len(points), _PASSIVE, stopping, code))


@explainer.register
def _showing(learner: ShowingLearner, points: Points, labeller: str) -> Layers:
    layers = _epical(learner, points, labeller)
    showing = replace(layers.score, note="a screenful from D, to be shown", pseudocode=_SHOWING)
    return replace(layers, score=showing) if learner.shows_next else layers


def _test_of_d(
    learner: EpicalLearner, x: Floats, depth: Floats
) -> tuple[Formula, tuple[Quantity, ...]]:
    space = learner.V
    if learner.hypotheses == "thresholds" and learner.features.is_unit_line and space.spans:
        low, high = np.clip(space.spans[0], 0.0, 1.0).tolist()
        return _EPICAL._replace(worked="[$low < $x < $high]"), (
            Quantity("x", "x", x[:, 0], "the item"),
            Quantity("low", "x_0", low, "where D starts"),
            Quantity("high", "x_1", high, "where D ends"),
        )

    def says(row: int, if_disputed: int) -> int:
        return if_disputed if depth[row] > 0 else int(space.margin(x[row : row + 1])[0] > 0)

    return _EPICAL, (
        Quantity("least", "min h(x)", lambda row: says(row, 0), "over V"),
        Quantity("most", "max h(x)", lambda row: says(row, 1), "over V"),
    )
