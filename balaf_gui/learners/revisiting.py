"""A pool learner that notices an epiphany from the replies alone. This is ours, not a paper's.

A label where ⊥ was expected is a hint, and one query tests it: the nearest item that got ⊥ is asked
again. A labeller who has not changed says ⊥ again. A label proves a change, and then the ⊥ nearby
are taken back, and their items are open to the criterion again. No item is asked three times.
"""

from collections.abc import Sequence
from typing import Self

import numpy as np

from balaf_gui.core.arrays import Ints
from balaf_gui.core.events import ABSTAIN, SOLE_LABELLER, Ask, Move, Reply
from balaf_gui.core.protocols import Classifier, shallow_copy
from balaf_gui.learners.base import LearnerContext
from balaf_gui.learners.pool import PoolLearner
from balaf_gui.models.logistic import MapLogistic

SURPRISE = 0.5
"""A label is a hint where r̃ was above this."""
NEARBY = 0.2
"""The share of the pool that counts as near an item."""


class Revisiting:
    def __init__(self, learner: PoolLearner, context: LearnerContext) -> None:
        self.learner, pool = learner, learner.pool
        self.expectation = MapLogistic.prior(context.model.rate_kernel(pool), pool, 2)
        """It keeps an r̃ of its own, because not every learner has one."""
        self.refused: frozenset[int] = frozenset()
        """The items that have ever got ⊥."""
        self.doubtful: Ints = np.empty(0, dtype=np.intp)
        """These are the items that got it once, and whose ⊥ stands."""
        self.test: int | None = None

    def propose(self, labeller: str = SOLE_LABELLER, pending: Sequence[Ask] = ()) -> Move:
        if self.test is None or pending:
            return self.learner.propose(labeller, pending)
        return Ask(self.test, labeller)

    def learn(self, item: int, reply: Reply, labeller: str) -> None:
        is_again, is_label = item in self.refused, reply is not ABSTAIN
        expected = self.expectation.probabilities(self.learner.pool)[item, 1]
        if item in self.doubtful:
            self._take_back(np.array([item]), labeller)
        self.learner.learn(item, reply, labeller)
        self.expectation, self.test = self.expectation.given(item, int(not is_label)), None
        if not (is_label or is_again):
            self.refused, self.doubtful = self.refused | {item}, np.append(self.doubtful, item)
        elif is_label and (is_again or expected > SURPRISE) and len(near := self._near(item)):
            if is_again:
                self._take_back(near, labeller)
            else:
                self.test = int(near[0])

    def _near(self, item: int) -> Ints:
        """Return the doubtful items nearby, the nearest first. Texts are compared by direction."""
        pool = self.learner.pool
        dots = pool.row_dots(item, pool)
        apart = pool.squared_norms - 2 * dots
        if pool.is_sparse:
            apart = -dots / np.sqrt(pool.squared_norms + 1e-300)
        near = self.doubtful[apart[self.doubtful] <= np.quantile(apart, NEARBY)]
        return near[np.argsort(apart[near], kind="stable")]

    def _take_back(self, items: Ints, labeller: str) -> None:
        self.doubtful = self.doubtful[~np.isin(self.doubtful, items)]
        self.expectation = self.expectation.without(items)
        self.learner.reopen(items, labeller)

    def may_ask(self, question: Ask) -> bool:
        is_again = not question.after and question.item in self.doubtful
        return is_again or self.learner.may_ask(question)

    @property
    def classifier(self) -> Classifier:
        return self.learner.classifier

    def let_pass(self, items: int) -> None:
        """A pool does not go by."""

    def add_label(self, item: int, label: int, abstainer: str | None) -> None:
        self.learner.add_label(item, label, abstainer)

    def copy(self) -> Self:
        twin = shallow_copy(self)
        twin.learner = self.learner.copy()
        return twin
