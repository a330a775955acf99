"""How the Oracular learners explain a query. Nothing here takes part in choosing it."""

from math import e, inf
from typing import TYPE_CHECKING

import numpy as np

from balaf_gui.core.arrays import Floats, Points
from balaf_gui.core.layers import Formula, Instruction, Phase, Quantity, Score
from balaf_gui.learners.stream import score_everywhere, score_in

if TYPE_CHECKING:
    from balaf_gui.learners.online import OracularOnlineLearner
    from balaf_gui.learners.oracular_epical import OracularLearner

_ASK = Instruction(Phase.ASK, "ask about the first x in D")
_REPLY = Instruction(Phase.REPLY, "y ← the oracle's reply to x")
_STEP = Instruction(Phase.UPDATE, "if a label: take a gradient step on (x, y)", True)
_ONLINE = (
    Instruction(Phase.SCORE, "let each x with w > Δ go by"),
    _ASK,
    _REPLY,
    Instruction(Phase.UPDATE, f"{_STEP.text}, and add 1 to M if y was not foreseen", True),
    Instruction(Phase.UPDATE, "if ⊥: add 1 to A, which widens Δ", False),
)
_OURS = "Our own, after Huang et al. (2016)"


def finite_score(
    learner: "OracularLearner", points: Points, depth: Floats, constants: tuple[float, float]
) -> Score:
    """x is in D just when the best hypothesis to give it the other label is in V.

    The learner is kept, so it must be one that no longer learns.
    """
    spec, t, (c1, c2) = learner.spec, max(learner.seen, 1), constants
    now, least = np.array([float(t)]), int(learner.mistakes[learner.classifier.index])

    def rival(row: int) -> float:
        theirs = learner.mistakes[learner.against_best(points.dense()[row : row + 1])[1][0]]
        return int(theirs.min()) if len(theirs) else inf

    counts = spec.counts_abstentions
    written, worked = ("(η + b)", r"($eta + \frac{$A}{$t})") if counts else ("η", "$eta")
    formula = Formula(
        f"x ∈ D ⇔ err(h′) − err(h^*) ≤ Δ\nΔ = slack × (c_1 √{{η err(h^*)}} + c_2 {written})",
        "[$gap ≤ $Delta]",
        "h* is the best hypothesis, and h′ the best to give x the other label. It asks if h′ is "
        "nearly as good.",
        "Huang et al. (2016), Algorithm 2" + ("" if counts else ", without b"),
        ("gap", "Delta"),
    )
    ln_t = "ln($t)" if t > e else "1"  # It is held to at least 1.
    eta = rf"\frac{{12}}{{$t}} × ln(\frac{{32 × $t × $H × {ln_t}}}{{$delta}})"
    limit = rf"$slack × ({c1:g} × √{{$eta × \frac{{$least}}{{$t}}}} + {c2:.5f} × {worked})"
    quantities = (
        Quantity("t", "t", t, "items so far"),
        Quantity("H", "|H|", learner.hypotheses.size, "hypotheses"),
        Quantity("delta", "δ", spec.delta, "failure chance"),
        Quantity("slack", "slack", spec.slack),
        *([Quantity("A", "A", learner.abstentions, "replies of ⊥; b = A ÷ t")] if counts else []),
        Quantity("least", "m^*", least, "mistakes of h*"),
        Quantity("rival", "m′", rival, "mistakes of h′"),
        Quantity("eta", "η", float(learner.eta(now)[0]), worked=eta),
        Quantity("Delta", "Δ", float(np.sum(learner.terms(now))), worked=limit),
        Quantity(
            "gap",
            "gap",
            lambda row: (rival(row) - least) / t,
            "in error",
            r"\frac{$rival − $least}{$t}",
        ),
    )
    on_abstention = "add 1 to their count, which widens Δ" if counts else "keep nothing"
    pseudocode = (
        Instruction(Phase.SCORE, "keep each x outside D with the label h^*(x), unasked"),
        _ASK,
        _REPLY,
        Instruction(Phase.UPDATE, "if a label: keep (x, y)", True),
        Instruction(Phase.UPDATE, f"if ⊥: {on_abstention}", False),
        Instruction(Phase.UPDATE, "V ← each h with err(h) − err(h^*) ≤ Δ"),
    )
    return score_in(depth, formula, quantities, pseudocode)


def online_score(
    learner: "OracularOnlineLearner",
    points: Points,
    depth: Floats,
    flipping: Floats,
    constants: tuple[float, float, float, float],
) -> Score:
    if learner.asks_everything:
        words = "It asks about the first few items, and about all until it has met both classes."
        return score_in(depth, Formula("x ∈ D for every x", "1", words, _OURS), (), _ONLINE)
    (scale, c1, c2, each), t = constants, learner.seen + 1
    size = np.abs(learner.classifier.logits(points))[:, 0]
    sway = np.divide(size, flipping, out=np.full(len(size), inf), where=flipping > 0)
    formula = Formula(
        "x ∈ D ⇔ w = \\frac{|m|}{s} ≤ Δ\n"
        f"Δ = slack × ({scale:g} (c_1 √{{M ln t}} + c_2 ln t) + {each:g} A)",
        "[$w ≤ $Delta]",
        "w is the weight that the other label would need to flip its prediction. It asks if "
        "that is small.",
        _OURS,
        ("w", "Delta"),
    )
    limit = (
        f"$slack × ({scale:g} × ({c1:g} × √{{$M × ln($t)}} + {c2:.5f} × ln($t)) + {each:g} × $A)"
    )
    quantities = (
        Quantity("t", "t", t, "place in the stream"),
        Quantity("M", "M", int(learner.mistakes), "labels not foreseen"),
        Quantity("A", "A", learner.abstentions, "replies of ⊥"),
        Quantity("slack", "slack", learner.slack),
        Quantity("m", "|m|", size, "margin"),
        Quantity("s", "s", sway, "a step's sway"),
        Quantity("Delta", "Δ", sum(learner.terms(t)), worked=limit),
        Quantity("w", "w", flipping, "to flip it", r"\frac{$m}{$s}"),
    )
    return score_in(depth, formula, quantities, _ONLINE)


def passive_score(points: int) -> Score:
    pseudocode = (
        Instruction(Phase.SCORE, "every item is as good as any other"),
        Instruction(Phase.ASK, "ask about the next x of the stream"),
        _REPLY,
        _STEP,
        Instruction(Phase.UPDATE, "if ⊥: learn nothing", False),
    )
    formula = Formula("x ∼ μ", words="It asks about whatever comes, however sure it is.")
    return score_everywhere(points, formula, (), pseudocode)
