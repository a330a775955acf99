"""A pool learner that notices an epiphany from the replies alone. This is ours, not a paper's.

A label where ⊥ was expected is a hint, and one query tests it: the nearest item that got ⊥ is asked
again. A labeller who has not changed says ⊥ again. A label proves a change, and then the ⊥ nearby
are taken back, and their items are open to the criterion again. No item is asked three times.
In a crowd, all this holds for each labeller apart.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from balaf_gui.core.arrays import Ints
from balaf_gui.core.events import ABSTAIN, SOLE_LABELLER, Ask, Move, Query
from balaf_gui.learners.base import LearnerContext, WrappingLearner
from balaf_gui.learners.pool import PoolLearner
from balaf_gui.models.logistic import MapLogistic

SURPRISE = 0.5
"""A label is a hint where r̃ was above this."""
NEARBY = 0.2
"""The share of the pool that counts as near an item."""


class Doubts(NamedTuple):
    """This is what the learner keeps about one labeller's ⊥."""

    expectation: MapLogistic
    """It keeps an r̃ of its own, because not every learner has one."""
    refused: frozenset[int] = frozenset()
    """These items have ever got ⊥."""
    doubtful: Ints = np.empty(0, dtype=np.intp)
    """These items got ⊥ once, and have not been asked again."""
    test: int | None = None


class Revisiting(WrappingLearner):
    learner: PoolLearner

    def __init__(self, learner: PoolLearner, context: LearnerContext) -> None:
        super().__init__(learner)
        pool = learner.pool
        self.first_expectation = MapLogistic.prior(context.model.rate_kernel(pool), pool, 2)
        self.doubts: dict[str, Doubts] = {}

    def retest(self, labeller: str) -> int | None:
        return self._doubts_of(labeller).test

    def propose(self, labeller: str = SOLE_LABELLER, pending: Sequence[Ask] = ()) -> Move:
        if (item := self.retest(labeller)) is None or pending:
            return self.learner.propose(labeller, pending)
        return Ask(item, labeller)

    def learn(self, query: Query) -> None:
        item, labeller = query.item, query.labeller
        own = self._doubts_of(labeller)
        is_again, is_label = item in own.refused, query.reply is not ABSTAIN
        expected = own.expectation.probabilities(self.learner.pool)[item, 1]
        if item in own.doubtful:
            own = self._take_back(own, np.array([item]), labeller)
        self.learner.learn(query)
        own = own._replace(expectation=own.expectation.given(item, int(not is_label)), test=None)
        if not (is_label or is_again):
            own = own._replace(refused=own.refused | {item}, doubtful=np.append(own.doubtful, item))
        elif is_label and (is_again or expected > SURPRISE) and len(near := self._near(own, item)):
            if is_again:
                own = self._take_back(own, near, labeller)
            else:
                own = own._replace(test=int(near[0]))
        self.doubts = self.doubts | {labeller: own}

    def _doubts_of(self, labeller: str) -> Doubts:
        return self.doubts.get(labeller) or Doubts(self.first_expectation)

    def _near(self, own: Doubts, item: int) -> Ints:
        """Return the doubtful items nearby, the nearest first. Texts are compared by direction."""
        pool = self.learner.pool
        dots = pool.row_dots(item, pool)
        apart = pool.squared_norms - 2 * dots
        if pool.is_sparse:
            apart = -dots / np.sqrt(pool.squared_norms + 1e-300)
        near = own.doubtful[apart[own.doubtful] <= np.quantile(apart, NEARBY)]
        return near[np.argsort(apart[near], kind="stable")]

    def _take_back(self, own: Doubts, items: Ints, labeller: str) -> Doubts:
        self.learner.reopen(items, labeller)
        doubtful = own.doubtful[~np.isin(own.doubtful, items)]
        return own._replace(doubtful=doubtful, expectation=own.expectation.without(items))

    def may_ask(self, question: Ask) -> bool:
        is_doubtful = question.item in self._doubts_of(question.labeller).doubtful
        return (is_doubtful and not question.after) or self.learner.may_ask(question)
