"""Choosing several items before any reply is heard. This is ours, not a paper's."""

from collections.abc import Sequence

from balaf_gui.core.cache import Cache
from balaf_gui.core.events import SOLE_LABELLER, Ask, Given, Move, Query, Relabel
from balaf_gui.core.progress import pulse
from balaf_gui.core.protocols import Learner
from balaf_gui.learners.base import WrappingLearner
from balaf_gui.learners.pool import pool_learner


def for_batch(learner: Learner, size: int) -> Learner:
    """Return a copy that chooses each item with the open questions in mind."""
    chooser = learner.copy()
    if own := pool_learner(chooser):
        own.batch_size = size
    return chooser


def choose_batch(
    chooser: Learner, count: int, pending: Sequence[Ask] = (), labeller: str = SOLE_LABELLER
) -> list[Ask]:
    """Return up to this many further questions."""
    batch: list[Ask] = []
    while len(batch) < count:
        pulse("Choosing a batch")
        if not isinstance(move := chooser.propose(labeller, [*pending, *batch]), Ask):
            break
        batch.append(move)
    return batch


class Batched(WrappingLearner):
    """It learns from each reply at once, but asks what it chose at the start of the batch."""

    heard: tuple[tuple[int, str], ...]

    def __init__(self, learner: Learner, size: int) -> None:
        super().__init__(learner)
        self.size, self.labellers = size, learner.labellers
        self.serves_a_room = learner.serves_a_room
        self._begin()

    @property
    def ranks_pairs(self) -> bool:
        return self.learner.ranks_pairs

    @property
    def waiting(self) -> list[Ask]:
        batch = self._chosen.get("batch", lambda: choose_batch(self.chooser, self.size))
        new = (each for each in batch if (each.item, each.labeller) not in self.heard)
        return [each for each in new if self.learner.may_ask(each)]

    def propose(self, labeller: str = SOLE_LABELLER, pending: Sequence[Ask] = ()) -> Move:
        for question in self.waiting:
            if question not in pending and labeller in (SOLE_LABELLER, question.labeller):
                return question
        return self.learner.propose(labeller, pending)

    def learn(self, query: Query) -> None:
        self.learner.learn(query)
        self.heard = (*self.heard, (query.item, query.labeller))
        if len(self.heard) == self.size:
            self._begin()

    def add_labels(self, event: Relabel | Given) -> None:
        super().add_labels(event)
        if not self.heard:
            self._begin()

    def may_ask(self, question: Ask) -> bool:
        return self.learner.may_ask(question)

    def _begin(self) -> None:
        self.chooser, self._chosen = for_batch(self.learner, self.size), Cache()
        self.heard = ()


def batched(learner: Learner, size: int) -> Learner:
    return Batched(learner, size) if size > 1 and learner.has_pool else learner
