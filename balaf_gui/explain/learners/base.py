"""The function that each type of learner extends, and the layers that several share."""

from dataclasses import replace
from functools import singledispatch

import numpy as np
from scipy.special import softmax

from balaf_gui.core.arrays import Floats, Points
from balaf_gui.core.events import SOLE_LABELLER
from balaf_gui.core.protocols import Learner
from balaf_gui.explain.layers import (
    Belief,
    Disagreement,
    Formula,
    Instruction,
    Layers,
    Phase,
    Quantity,
    Score,
)

UNCERTAIN_GAP = 0.3
"""The uncertain band is where the two likeliest classes are closer than this in probability."""
REPLY = Instruction(Phase.REPLY, "y ← the oracle's reply to x")
INDIFFERENT = Instruction(Phase.SCORE, "every item is as good as any other")


def layers_of(learner: Learner, points: Points, labeller: str = SOLE_LABELLER) -> Layers:
    return replace(explainer(learner, points, labeller), labeller=labeller)


@singledispatch
def explainer(learner: Learner, points: Points, labeller: str) -> Layers:
    """Of a learner that nothing here knows, only the classifier can be shown."""
    p = softmax(learner.classifier.scores(points), axis=1)
    return probabilistic(p, Score(np.full(len(p), 0.5), note="by a rule of its own"))


def probabilistic(p: Floats, score: Score, draws: Floats | None = None) -> Layers:
    """Without a version space, the uncertain band stands in for the disagreement region."""
    one, other = (p if p.shape[1] == 2 else np.sort(p, axis=1)[:, -2:]).T
    band = Disagreement(UNCERTAIN_GAP - np.abs(one - other), "uncertain band", is_exact=False)
    return Layers(Belief(p, p, True, draws), band, None, score)


def vote(depth: Floats, scores: Floats) -> Belief:
    """Return a version space's belief, from its disagreement and one hypothesis's scores."""
    second = np.where(depth > 0, 0.5, scores[:, 1] > 0)
    return Belief(np.column_stack([1 - second, second]), scores, is_probability=False)


def score_in(
    depth: Floats, formula: Formula, given: tuple[Quantity, ...], code: tuple[Instruction, ...]
) -> Score:
    values, note = (depth > 0).astype(float), "any item in D, at random"
    return Score(values, "x ∈ D", 0.0, 1.0, note, formula, given, pseudocode=code)


def score_everywhere(
    points: int, formula: Formula, given: tuple[Quantity, ...], code: tuple[Instruction, ...]
) -> Score:
    values, note = np.full(points, 0.5), "any item, at random"
    return Score(values, "score", 0.0, 1.0, note, formula, given, pseudocode=code)
