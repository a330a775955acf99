"""Whom to ask, among several labellers. The BALAF paper proposes an r̃ for each; the rest is ours.

`turns` takes the next labeller, and lets the learner choose an item for them. The other routings
give each item x to one labeller l(x), among those who can still be asked about it, and then choose
the best item:

    random     l(x) is drawn uniformly       by the learner's score with that labeller's r̃
    best-pair  l(x) has the best score       the same
    learned    l(x) has the lowest r̃         by (1 − r_low(x)) × the worth of a label at x

r_low is that labeller's r̃ at its most hopeful: its logit is lowered by two posterior deviations.
Without hope, a few early ⊥ write off a part of the pool for good, which is how `best-pair` fails.
A learner that weighs its labellers takes four rounds in turn, and then multiplies both 1 − r̃ and
the score by their `trust`.
A tie between labellers goes to the next in turn.
"""

from collections.abc import Sequence

import numpy as np

from balaf_gui.core.arrays import Floats, Ints, Points
from balaf_gui.core.errors import BalafError, Fix
from balaf_gui.core.events import SOLE_LABELLER, Ask, Move, Query, Stop
from balaf_gui.core.protocols import Learner
from balaf_gui.core.randomness import KeyedRandom
from balaf_gui.learners.balaf_average import expected_gain
from balaf_gui.learners.balaf_worst import likeliest_reply
from balaf_gui.learners.base import LearnerContext, LearnerSpec, Routing, WrappingLearner
from balaf_gui.learners.pool import PoolLearner, pool_learner
from balaf_gui.learners.second_opinions import SUSPECT, check_of_suspects, second_opinion

NOBODY = -1
_ROUNDS = 4
_TIE = 1e-12


class Router(WrappingLearner):
    """It chooses the labeller for any learner. A question for a named person passes through."""

    def __init__(self, learner: Learner, routing: Routing, context: LearnerContext) -> None:
        super().__init__(learner)
        self.routing, self.labellers = routing, tuple(context.labellers)
        self.turn = self.queries = 0
        self._weighs = context.weighs_labellers
        self._random = KeyedRandom(context.seed, "routing")
        self.replies: dict[str, tuple[int, ...]] = dict.fromkeys(self.labellers, ())
        """These are the items that each labeller has had."""

    @property
    def ranks_pairs(self) -> bool:
        return self.routing in ("learned", "best-pair") and self.chooses_whom

    def propose(self, labeller: str = SOLE_LABELLER, pending: Sequence[Ask] = ()) -> Move:
        if labeller:
            return self.learner.propose(labeller, pending)
        move = self._first_opinion(pending)
        return (isinstance(move, Ask) and self.check(move.labeller, pending)) or move

    def check(self, labeller: str, pending: Sequence[Ask] = ()) -> Ask | None:
        """Return the second opinion that takes the place of a question to this person, if any."""
        if (learner := pool_learner(self)) is None or self._retest(pending):
            return None
        avoids = self.routing == "learned" and self.chooses_whom
        suspect = avoids and check_of_suspects(learner, self.replies, pending)
        return suspect or second_opinion(learner, labeller, self.replies[labeller], pending)

    def _first_opinion(self, pending: Sequence[Ask]) -> Move:
        if not self.chooses_whom or (learner := pool_learner(self)) is None:
            for index in self._queue(pending):
                move = self.learner.propose(self.labellers[index], pending)
                if not isinstance(move, Stop):  # Otherwise this one has no item left.
                    break
            return move
        if retest := self._retest(pending):
            return retest
        whom = self._whom(learner, pending)
        merit = np.full(len(whom), -np.inf)
        for index in np.unique(whom[whom != NOBODY]):
            own = whom == index
            merit[own] = self.merit(learner, learner.pool, self.labellers[index])[own]
        item = learner.choose(merit, pending)
        return item if isinstance(item, Stop) else Ask(item, self.labellers[whom[item]])

    def _whom(self, learner: PoolLearner, pending: Sequence[Ask]) -> Ints:
        """Return l(x) for each item of the pool, as an index of the names."""
        whom, best = np.full(len(learner.pool), NOBODY), np.full(len(learner.pool), -np.inf)
        for index in self._queue(pending):
            claim = self.claim(learner, learner.pool, self.labellers[index])
            wins = claim > best + _TIE
            wins[learner.closed_to(self.labellers[index])] = False
            whom[wins], best[wins] = index, claim[wins]
        return whom

    def claim(self, learner: PoolLearner, points: Points, labeller: str) -> Floats:
        """Return a number for each point. The labeller with the largest gets it."""
        if self.routing == "learned":
            weight = self.trust(learner, labeller) * self._freshness(labeller)
            return (1 - learner.rates(points, labeller)) * weight - 1
        if self.routing == "best-pair":
            return learner.merit(points, labeller)
        return np.zeros(len(points))

    def merit(self, learner: PoolLearner, points: Points, labeller: str) -> Floats:
        """A label is worth BALAF's criterion at r̃ = 0. Any other learner keeps its own score."""
        if self.routing == "learned" and learner.criterion in (expected_gain, likeliest_reply):
            r_low = learner.hopeful_rates(points, labeller)
            score = learner.criterion(learner.p.probabilities(points), np.zeros(len(points)))
            worth = 1 - score if learner.minimises else score
            merit = (1 - r_low) * worth / learner.expected_cost(r_low)
        else:
            merit = learner.merit(points, labeller)
        return merit * self.trust(learner, labeller)

    def trust(self, learner: PoolLearner, labeller: str) -> float:
        """Say how far this person is trusted, from 0 to 1. Only a suspect loses any trust."""
        if self.routing != "learned" or (judged := learner.judgement) is None:
            return 1.0
        return min(max((1 - judged.doubt(labeller)) / (1 - SUSPECT), 0.01), 1.0)

    @property
    def chooses_whom(self) -> bool:
        """Under `learned`, a learner that weighs its labellers first hears them all in turn."""
        is_early = self._weighs and self.queries < _ROUNDS * len(self.labellers)
        return self.routing != "turns" and not (self.routing == "learned" and is_early)

    def _freshness(self, labeller: str) -> float:
        """Share the questions among those who know, so that nobody's labels go unchallenged."""
        share = len(self.replies[labeller]) * len(self.labellers) / max(self.queries, 1)
        return 1 / min(max(share, 1), 2) if self._weighs else 1.0

    def _queue(self, pending: Sequence[Ask]) -> list[int]:
        """Return the labellers in the order in which they come up for the next question."""
        count = len(self.labellers)
        if self.routing == "random":
            draws = self._random.uniforms(count, (self.queries + len(pending)) * count)
            return list(np.argsort(draws).tolist())
        return [(self.turn + len(pending) + offset) % count for offset in range(count)]

    def learn(self, query: Query) -> None:
        self.learner.learn(query)
        self.replies = self.replies | {query.labeller: (*self.replies[query.labeller], query.item)}
        self.turn, self.queries = self.labellers.index(query.labeller) + 1, self.queries + 1

    # The algorithm ends here.

    def _retest(self, pending: Sequence[Ask]) -> Ask | None:
        """A learner that tests for an epiphany has its own item and person in mind."""
        for name in () if pending else self.labellers:
            if (item := self.learner.retest(name)) is not None:
                return Ask(item, name)
        return None

    def may_ask(self, question: Ask) -> bool:
        item, labeller, learner = question.item, question.labeller, pool_learner(self)
        if labeller not in self.labellers:
            return False
        if learner and learner.weighs_labellers and item in learner.p.items:
            is_new = item not in (*self.replies[labeller], *learner.closed_to(labeller))
            return is_new or self.learner.may_ask(question)
        return self.learner.may_ask(question)


def routed(spec: LearnerSpec, context: LearnerContext) -> Learner:
    """Build the learner. In a crowd, it also chooses whom to ask."""
    learner = spec.build(context)
    if not context.labellers:
        return learner
    router = Router(learner, spec.routing, context)
    if not learner.has_pool:
        if any(items is not None for items in context.labellers.values()):
            raise BalafError(
                "this learner takes the items as a stream brings them, and a recorded labeller "
                "can be asked about only some. Use a pool learner.",
                place=("kind",),
                fix=Fix("Use BALAF instead", ("kind",), "balaf-average"),
            )
        if spec.routing in ("learned", "best-pair"):
            raise BalafError(
                'a stream learner keeps no r̃ to choose a labeller by. Use "turns" or "random".',
                place=("routing",),
                fix=Fix("Take turns", ("routing",), None),
            )
    return router
