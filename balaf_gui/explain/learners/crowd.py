"""What is shown of a learner that has several labellers: its numbers for one of them at a time."""

from dataclasses import replace
from functools import partial

from balaf_gui.core.arrays import Points
from balaf_gui.explain.layers import Formula, Instruction, Layers, Phase, Quantity, Score
from balaf_gui.explain.learners.base import explainer
from balaf_gui.explain.learners.pool import OURS, for_its_cost, with_factor
from balaf_gui.learners.balaf_average import expected_gain
from balaf_gui.learners.balaf_worst import likeliest_reply
from balaf_gui.learners.pool import Criterion, pool_learner
from balaf_gui.learners.routing import Router

_WORDS = (
    "Each item goes to whoever is likeliest to know it. Their hopeful chance of an answer, times "
    "the worth of a label, is the score. The largest is asked."
)
_LEARNED: dict[Criterion, tuple[str, Formula]] = {
    expected_gain: (
        "(1−r)(1−Σp²)",
        Formula("(1 − r_{low})(1 − Σ_y p(y|x)^2)", "(1 − $low) × (1 − $squares)", _WORDS, OURS),
    ),
    likeliest_reply: (
        "(1−r)(1−max p)",
        Formula("(1 − r_{low})(1 − max_y p(y|x))", "(1 − $low) × (1 − $top)", _WORDS, OURS),
    ),
}
_CHECKING = Formula(
    "",
    words="It is unsure whether this labeller is right, so it asks them about an item that others "
    "have settled.",
    source=OURS,
)
_WHOM = {
    "turns": "take the next labeller in turn",
    "random": "draw a labeller at random",
    "learned": "give each item to whoever has the lowest r̃ there",
    "best-pair": "give each item to whoever has the best score there",
}


@explainer.register
def _router(router: Router, points: Points, labeller: str) -> Layers:
    router = router.copy()  # The layers keep it, so it must be one that no longer learns.
    layers, learner = explainer(router.learner, points, labeller), pool_learner(router)
    score = layers.score
    is_learned = router.routing == "learned" and router.chooses_whom and not score.note
    if learner and is_learned and learner.criterion in _LEARNED:
        symbol, formula = _LEARNED[learner.criterion]
        rates = learner.hopeful_rates(points, labeller)
        low = Quantity("low", "r_{low}", rates, "their most hopeful r̃")
        values = router.merit(learner, points, labeller) / router.trust(learner, labeller)
        most = 1 - 1 / layers.belief.scores.shape[1]
        score = Score(
            values, symbol, 0.0, most, "", formula, (low,), None, score.pseudocode, is_crowded=False
        )
        score = for_its_cost(score, learner, rates)
    if learner and is_learned and learner.judgement:
        trust = router.trust(learner, labeller)
        factor = Quantity("trust", "w", trust, "how far they are trusted")
        least, most = score.least_wanted * trust, score.most_wanted * trust
        score = replace(score, values=score.values * trust, least_wanted=least, most_wanted=most)
        score = with_factor(score, "×", factor)
    if labeller and (check := router.check(labeller)) and check.labeller == labeller:
        score = replace(score, note="a second opinion", formula=_CHECKING, surface=None)
    if score.pseudocode:
        whom = Instruction(Phase.SCORE, _WHOM[router.routing if router.chooses_whom else "turns"])
        score = replace(score, pseudocode=(whom, *score.pseudocode))
    claim = partial(router.claim, learner, points) if learner and router.ranks_pairs else None
    return replace(layers, score=score, claim=claim)
