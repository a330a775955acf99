from dataclasses import replace
from math import e, inf

import numpy as np

from balaf_gui.core.arrays import Floats, Points
from balaf_gui.explain.layers import (
    Belief,
    Diagnostics,
    Disagreement,
    Errors,
    Formula,
    Instruction,
    Layers,
    Phase,
    Quantity,
    Score,
    Term,
)
from balaf_gui.explain.learners.base import (
    INDIFFERENT,
    REPLY,
    explainer,
    probabilistic,
    score_everywhere,
    score_in,
    vote,
)
from balaf_gui.learners.online import PER_ABSTENTION, SCALE, OnlineLearner, OracularOnlineLearner
from balaf_gui.learners.oracular_epical import C1, C2, OracularLearner

_ASK = Instruction(Phase.ASK, "ask about the first x in D")
_STEP = Instruction(Phase.UPDATE, "if a label: take a gradient step on (x, y)", True)
_ONLINE = (
    Instruction(Phase.SCORE, "let each x with w > Δ go by"),
    _ASK,
    REPLY,
    Instruction(Phase.UPDATE, f"{_STEP.text}, and add 1 to M if y was not foreseen", True),
    Instruction(Phase.UPDATE, "if ⊥: add 1 to A, which widens Δ", False),
)
_OURS = "Our own, after Huang et al. (2016)"


@explainer.register
def _finite(learner: OracularLearner, points: Points, labeller: str) -> Layers:
    depth = learner.H.disagreement(points.dense(), learner.V)
    region = Disagreement(depth, "disagreement region D", is_exact=True)
    score = _finite_score(learner.copy(), points, depth)
    belief = vote(depth, learner.classifier.scores(points))
    return Layers(belief, region, None, score, _finite_diagnostics(learner))


def _finite_diagnostics(learner: OracularLearner) -> Diagnostics:
    t, alive = max(learner.t, 1), learner.V
    noise, sampling, hidden = (float(term) for term in learner.terms(np.array(float(t))))
    terms = [Term("noise", "c₁√(η·err)", noise), Term("few items", "c₂η", sampling)]
    if learner.spec.counts_abstentions:
        terms.append(Term("⊥", "c₂b", hidden))
    errors, places = learner.mistakes / t, learner.H.places
    cutoff = errors[learner.classifier.index] + noise + sampling + hidden
    return Diagnostics(
        learner.t,
        f"V keeps {np.count_nonzero(alive):,} of {learner.H.size:,} hypotheses",
        tuple(terms),
        None if places is None else Errors(places, errors, alive, cutoff),
    )


@explainer.register
def _passive(learner: OnlineLearner, points: Points, labeller: str) -> Layers:
    pseudocode = (
        INDIFFERENT,
        Instruction(Phase.ASK, "ask about the next x of the stream"),
        REPLY,
        _STEP,
        Instruction(Phase.UPDATE, "if ⊥: learn nothing", False),
    )
    formula = Formula("x ∼ μ", words="It asks about whatever comes, however sure it is.")
    score = score_everywhere(len(points), formula, (), pseudocode)
    own = Diagnostics(learner.t, weights=learner.classifier.weights[:-1, 0])
    return replace(probabilistic(learner.classifier.probabilities(points), score), diagnostics=own)


@explainer.register
def _online(learner: OracularOnlineLearner, points: Points, labeller: str) -> Layers:
    model, parts = learner.classifier, learner.terms(learner.t + 1)
    p, flipping = model.probabilities(points), model.flipping_weights(points)
    depth = np.ones(len(points)) if learner.asks_everything else sum(parts) - flipping
    region = Disagreement(depth, "region D, approximately", is_exact=False)
    score = _online_score(learner, points, depth, flipping)
    causes, formulas = ("mistakes", "few items", "⊥"), ("c₁√(M ln t)", "c₂ ln t", "their number")
    terms, summary = tuple(map(Term, causes, formulas, parts)), "The larger Δ is, the more it asks."
    diagnostics = Diagnostics(learner.t, summary, terms, weights=model.weights[:-1, 0])
    return Layers(Belief(p, p, is_probability=True), region, None, score, diagnostics)


def _finite_score(learner: OracularLearner, points: Points, depth: Floats) -> Score:
    """x is in D just when the best hypothesis to give it the other label is in V.

    The learner is kept, so it must be one that no longer learns.
    """
    spec, t = learner.spec, max(learner.t, 1)
    now, least = np.array([float(t)]), int(learner.mistakes[learner.classifier.index])

    def rival(row: int) -> float:
        labels = learner.H.labels(points.dense()[row : row + 1])[0]
        theirs = learner.mistakes[labels != labels[learner.classifier.index]]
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
    limit = rf"$slack × ({C1:g} × √{{$eta × \frac{{$least}}{{$t}}}} + {C2:.5f} × {worked})"
    gap = r"\frac{$rival − $least}{$t}"
    quantities = (
        Quantity("t", "t", t, "items so far"),
        Quantity("H", "|H|", learner.H.size, "hypotheses"),
        Quantity("delta", "δ", spec.delta, "failure chance"),
        Quantity("slack", "slack", spec.slack),
        *([Quantity("A", "A", learner.abstentions, "replies of ⊥; b = A ÷ t")] if counts else []),
        Quantity("least", "m^*", least, "mistakes of h*"),
        Quantity("rival", "m′", rival, "mistakes of h′"),
        Quantity("eta", "η", float(learner.eta(now)[0]), worked=eta),
        Quantity("Delta", "Δ", float(np.sum(learner.terms(now))), worked=limit),
        Quantity("gap", "gap", lambda row: (rival(row) - least) / t, "in error", gap),
    )
    on_abstention = "add 1 to their count, which widens Δ" if counts else "keep nothing"
    pseudocode = (
        Instruction(Phase.SCORE, "keep each x outside D with the label h^*(x), unasked"),
        _ASK,
        REPLY,
        Instruction(Phase.UPDATE, "if a label: keep (x, y)", True),
        Instruction(Phase.UPDATE, f"if ⊥: {on_abstention}", False),
        Instruction(Phase.UPDATE, "V ← each h with err(h) − err(h^*) ≤ Δ"),
    )
    return score_in(depth, formula, quantities, pseudocode)


def _online_score(
    learner: OracularOnlineLearner, points: Points, depth: Floats, flipping: Floats
) -> Score:
    if learner.asks_everything:
        words = "It asks about the first few items, and about all until it has met both classes."
        return score_in(depth, Formula("x ∈ D for every x", "1", words, _OURS), (), _ONLINE)
    scale, each, t = SCALE, PER_ABSTENTION, learner.t + 1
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
        f"$slack × ({scale:g} × ({C1:g} × √{{$M × ln($t)}} + {C2:.5f} × ln($t)) + {each:g} × $A)"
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
