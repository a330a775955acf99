from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from balaf_gui.core.arrays import Floats, Points
from balaf_gui.explain.layers import (
    Abstention,
    Formula,
    Instruction,
    Layers,
    Phase,
    Quantity,
    RateSource,
    Score,
)
from balaf_gui.explain.learners.base import explainer, probabilistic
from balaf_gui.learners.balaf_average import expected_gain
from balaf_gui.learners.balaf_robust import RobustLearner
from balaf_gui.learners.balaf_worst import likeliest_reply
from balaf_gui.learners.batches import Batched
from balaf_gui.learners.by_hand import ByHandLearner
from balaf_gui.learners.gibbs import gibbs_error
from balaf_gui.learners.passive import indifference
from balaf_gui.learners.pool import Criterion, PoolLearner, pool_learner
from balaf_gui.learners.revisiting import Revisiting
from balaf_gui.models.deferred import DeferredModel
from balaf_gui.models.laplace import Laplace
from balaf_gui.models.logistic import as_scores


class CriterionText(NamedTuple):
    symbol: str = "score"
    limits: Callable[[int], tuple[float, float]] = lambda classes: (0.0, 1.0)
    """It gives the least and the most wanted score that is possible with this many classes."""
    formula: Formula | None = None
    note: str = ""


CRITERIA: dict[Criterion, CriterionText] = {
    expected_gain: CriterionText(
        "1 − r̃² − (1−r̃)²Σp²",
        lambda classes: (0.0, 1 - 1 / (classes + 1)),
        Formula(
            "1 − r̃^2 − (1 − r̃)^2 Σ_y p(y|x)^2",
            "1 − $r^2 − (1 − $r)^2 × $squares",
            "The chance that a guess at the reply, ⊥ included, is wrong. The largest is asked.",
            "Nguyen et al. (2019), Eq. 3",
        ),
    ),
    likeliest_reply: CriterionText(
        "max(r̃, (1−r̃) max p)",
        lambda classes: (1.0, 1 / (classes + 1)),
        Formula(
            "max(r̃, (1 − r̃) max_y p(y|x))",
            "max($r, (1 − $r) × $top)",
            "The chance of the likeliest reply, ⊥ included. The smallest is asked.",
            "Nguyen et al. (2019), Eq. 6",
        ),
    ),
    gibbs_error: CriterionText(
        "1 − Σp²",
        lambda classes: (0.0, 1 - 1 / classes),
        Formula(
            "1 − Σ_y p(y|x)^2",
            "1 − $squares",
            "The chance that a guess at the label is wrong. ⊥ plays no part. The largest is asked.",
            "Nguyen et al. (2019), ALg",
        ),
    ),
    indifference: CriterionText(
        formula=Formula(
            r"P(x) = \frac{1}{n}",
            words="Luck alone: each unasked item is as likely as any other.",
            source="Nguyen et al. (2019), PL",
        ),
        note="any item, at random",
    ),
}
OURS = "Ours, not from a paper"
_ROBUST = Formula(
    "(1 − r_{low})(1 − Σ_y p(y|x) q(y|x))",
    "(1 − $low) × (1 − $agree)",
    "The chance of a label, times the chance that a guess by p misses it. q is a second "
    "opinion on the label. The largest is asked.",
    OURS,
)
_TESTING = Formula(
    "r̃(x^*) > ½, and yet a label",
    words="It got a label where it expected ⊥. To test for an epiphany, it asks again about the "
    "nearest item that got ⊥.",
    source=OURS,
)
_DIVERSE = Formula(
    "min Σ_z worth(z)^2 d(z)^2",
    words="It chose the whole batch before any reply, so that each item z that is worth asking "
    "has a chosen one nearby, at the distance d.",
    source=OURS,
)
_WITH_RATES = "refit p with (x^*, y^*), and r̃ with (x^*, 0)", "refit only r̃, with (x^*, 1)"
_WITHOUT_RATES = "refit p with (x^*, y^*)", "learn nothing"
_WITH_OPINION = "update p and q with (x^*, y^*), and r̃ with 0", "update only r̃, with (x^*, 1)"


@explainer.register
def pool_layers(learner: PoolLearner, points: Points, labeller: str) -> Layers:
    p, r = learner.p.probabilities(points), learner.rates(points, labeller)
    rates = learner.rate_model(labeller)
    draws = abstention = None
    model = learner.p.fitted if isinstance(learner.p, DeferredModel) else learner.p
    if isinstance(model, Laplace) and points.dimension <= 2 and not points.is_sparse:
        draws = np.array([as_scores(each) for each in model.draws(points)])
    if rates or learner.known_rates:
        deviations = rates.deviations(points) if isinstance(rates, Laplace) else None
        abstention = Abstention(r, RateSource.LEARNED if rates else RateSource.KNOWN, deviations)
    text = CRITERIA.get(learner.criterion, CriterionText(limits=lambda _: learner.score_range))
    score = Score(
        learner.criterion(p, r),
        text.symbol,
        *text.limits(p.shape[1]),
        text.note,
        text.formula,
        _chance(learner, labeller) if learner.criterion is indifference else (),
        None if text.note else learner.criterion,
        _pseudocode(text.note, *(_WITH_RATES if rates else _WITHOUT_RATES)),
    )
    return replace(probabilistic(p, score, draws), abstention=abstention)


@explainer.register
def robust_layers(learner: RobustLearner, points: Points, labeller: str) -> Layers:
    layers, q = pool_layers(learner, points, labeller), learner.second_opinion(points)
    low = learner.hopeful_rates(points, labeller)
    quantities = (
        Quantity("low", "r_{low}", low, "r̃, at its most hopeful"),
        Quantity("agree", "Σpq", (layers.belief.probabilities * q).sum(axis=1), "p and q agree"),
    )
    values, code = learner.scores(points, labeller), _pseudocode("", *_WITH_OPINION)
    score = Score(values, "(1−r)(1−Σpq)", 0.0, 1.0, "", _ROBUST, quantities)
    score = replace(score, pseudocode=code, is_crowded=False)
    return replace(layers, score=for_its_cost(score, learner, low))


def for_its_cost(score: Score, learner: PoolLearner, r_low: Floats) -> Score:
    """Show the division by the expected cost, if ⊥ has a price of its own."""
    if learner.abstention_cost == 1:
        return score
    cost = Quantity("cost", "cost", learner.expected_cost(r_low), "expected, with the price of ⊥")
    return with_factor(score, "/", cost)


def with_factor(score: Score, sign: str, factor: Quantity) -> Score:
    if (formula := score.formula) is None:
        return score
    written, worked = (
        f"({text}) {sign} {name}" if text[:1].isdigit() else f"{text} {sign} {name}"
        for text, name in ((formula[0], factor.symbol), (formula[1], f"${factor.name}"))
    )
    formula = Formula(written, formula[1] and worked, *formula[2:])
    return replace(score, formula=formula, quantities=(*score.quantities, factor), surface=None)


@explainer.register
def _batched(learner: Batched, points: Points, labeller: str) -> Layers:
    """It believes what it has learned so far, and asks by what it knew at the batch's start."""
    layers, own = explainer(learner.learner, points, labeller), pool_learner(learner.chooser)
    score = explainer(learner.chooser, points, labeller).score
    if own and own.is_diversifying:
        values = own.merit(points, labeller)
        limits = (0.0, 1.0) if own.batches_by_worth else (score.least_wanted, score.most_wanted)
        note = f"a batch of {learner.size}, spread over this"
        usual = _pseudocode(note, *_WITH_RATES)
        updates = (line for line in score.pseudocode or usual if line.phase is Phase.UPDATE)
        code = (*(line for line in usual if line.phase is not Phase.UPDATE), *updates)
        score = Score(values, "worth", *limits, note, _DIVERSE, pseudocode=code, is_crowded=False)
    return replace(layers, score=score)


@explainer.register
def _revisiting(learner: Revisiting, points: Points, labeller: str) -> Layers:
    layers = explainer(learner.learner, points, labeller)
    if learner.retest(labeller) is None:
        return layers
    note = "an old ⊥ again, as a test"
    return replace(layers, score=replace(layers.score, note=note, formula=_TESTING, surface=None))


@explainer.register
def _by_hand(learner: ByHandLearner, points: Points, labeller: str) -> Layers:
    layers, note = pool_layers(learner, points, labeller), "you choose"
    code = _pseudocode(note, *_WITH_RATES)
    return replace(layers, score=Score(layers.score.values, note=note, pseudocode=code))


def _chance(learner: PoolLearner, labeller: str) -> tuple[Quantity, ...]:
    unasked = len(np.setdiff1d(learner.unlabelled, learner.closed_to(labeller)))
    if not unasked:
        return ()
    return (
        Quantity("n", "n", unasked, "unasked items"),
        Quantity("chance", "P(x)", 1 / unasked, "chance of each", r"\frac{1}{$n}"),
    )


def _pseudocode(note: str, on_label: str, on_abstention: str) -> tuple[Instruction, ...]:
    return (
        Instruction(Phase.SCORE, "prefer no item" if note else "score each unasked item x"),
        Instruction(Phase.ASK, f"x^* ← {note or 'the best of them'}"),
        Instruction(Phase.REPLY, "y^* ← the oracle's reply to x^*"),
        Instruction(Phase.UPDATE, f"if a label: {on_label}", if_label=True),
        Instruction(Phase.UPDATE, f"if ⊥: {on_abstention}", if_label=False),
    )
