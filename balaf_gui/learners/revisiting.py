"""A pool learner that notices an epiphany from the replies alone. This is ours, not a paper's.

A label where ⊥ was expected is a hint, and one query tests it: the nearest item that got ⊥ is asked
again. A labeller who has not changed says ⊥ again. A label proves a change, and then the ⊥ nearby
are taken back, and their items are open to the criterion again. No item is asked three times.
"""

from dataclasses import replace
from typing import Self

import numpy as np

from balaf_gui.core.arrays import Ints, Points
from balaf_gui.core.events import ABSTAIN, Ask, Move, Reply
from balaf_gui.core.layers import Formula, Layers
from balaf_gui.core.protocols import Classifier, shallow_copy
from balaf_gui.learners.base import LearnerContext
from balaf_gui.learners.pool import PoolLearner
from balaf_gui.models.logistic import MapLogistic

SURPRISE = 0.5
"""A label is a hint where r̃ was above this."""
NEARBY = 0.2
"""The share of the pool that counts as near an item."""
_TESTING = Formula(
    "r̃(x^*) > ½, and yet a label",
    words="It got a label where it expected ⊥. To test for an epiphany, it asks again about the "
    "nearest item that got ⊥.",
    source="Ours, not from a paper",
)


class Revisiting:
    def __init__(self, learner: PoolLearner, context: LearnerContext) -> None:
        self.learner, pool = learner, learner.pool
        self.expectation = MapLogistic.prior(context.model.rate_kernel(pool), pool, 2)
        """An r̃ of its own, because not every learner has one."""
        self.refused: frozenset[int] = frozenset()
        """The items that have ever got ⊥."""
        self.doubtful: Ints = np.empty(0, dtype=np.intp)
        """Those that got it once, and whose ⊥ stands."""
        self.test: int | None = None

    def propose(self) -> Move:
        return self.learner.propose() if self.test is None else Ask(self.test)

    def learn(self, item: int, reply: Reply) -> None:
        is_again, is_label = item in self.refused, reply is not ABSTAIN
        expected = self.expectation.probabilities(self.learner.pool)[item, 1]
        if item in self.doubtful:
            self._take_back(np.array([item]))
        self.learner.learn(item, reply)
        self.expectation, self.test = self.expectation.given(item, int(not is_label)), None
        if not (is_label or is_again):
            self.refused, self.doubtful = self.refused | {item}, np.append(self.doubtful, item)
        elif is_label and (is_again or expected > SURPRISE) and len(near := self._near(item)):
            if is_again:
                self._take_back(near)
            else:
                self.test = int(near[0])

    def _near(self, item: int) -> Ints:
        """Of the doubtful items, the nearest first. Texts are compared by direction alone."""
        pool = self.learner.pool
        dots = pool.row_dots(item, pool)
        apart = pool.squared_norms - 2 * dots
        if pool.is_sparse:
            apart = -dots / np.sqrt(pool.squared_norms + 1e-300)
        near = self.doubtful[apart[self.doubtful] <= np.quantile(apart, NEARBY)]
        return near[np.argsort(apart[near], kind="stable")]

    def _take_back(self, items: Ints) -> None:
        self.doubtful = self.doubtful[~np.isin(self.doubtful, items)]
        self.expectation = self.expectation.without(items)
        self.learner.reopen(items)

    def may_ask(self, move: Ask) -> bool:
        return self.learner.may_ask(move) or (not move.after and move.item in self.doubtful)

    def layers(self, points: Points) -> Layers:
        layers = self.learner.layers(points)
        if self.test is None:
            return layers
        note = "an old ⊥ again, as a test"
        score = replace(layers.score, note=note, formula=_TESTING, surface=None, runner_up=None)
        return replace(layers, score=score)

    @property
    def classifier(self) -> Classifier:
        return self.learner.classifier

    @property
    def nbytes(self) -> int:
        return self.learner.nbytes + self.expectation.nbytes + 64 * len(self.refused)

    def let_pass(self, items: int) -> None:
        """A pool does not go by."""

    def learn_late(self, item: int, label: int) -> None:
        self.learner.learn_late(item, label)

    def diagnostics(self) -> None:
        return None

    def copy(self) -> Self:
        twin = shallow_copy(self)
        twin.learner = self.learner.copy()
        return twin
