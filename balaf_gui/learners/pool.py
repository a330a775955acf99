"""Pool-based learning with abstention feedbacks: Algorithm 1 of Nguyen et al. (2019).

There are two independent models: p(y|x) for the label and r̃(x) for the chance of ⊥. A label updates
both, and ⊥ updates only r̃. The learners differ only in their score. Each labeller has an r̃ of
their own, and is asked about an item once.

Attributes are replaced and never changed in place, so a shallow copy is a checkpoint.
"""

from collections.abc import Callable, Sequence
from typing import Self

import numpy as np

from balaf_gui.core.arrays import Floats, Ints, Points
from balaf_gui.core.events import ABSTAIN, SOLE_LABELLER, WAITING, Ask, Move, Reply, Stop, Stopped
from balaf_gui.core.protocols import shallow_copy
from balaf_gui.core.randomness import KeyedRandom
from balaf_gui.learners.base import LearnerContext
from balaf_gui.models.base import Model

Criterion = Callable[[Floats, Floats], Floats]
"""The score of each point, from p (points, classes) and r̃ (points)."""
_TIE = 1e-12
_NO_ITEMS = np.empty(0, dtype=np.intp)


class PoolLearner:
    def __init__(
        self,
        context: LearnerContext,
        criterion: Criterion,
        *,
        minimises: bool = False,
        learns_rates: bool = True,
    ) -> None:
        self.criterion, self.minimises = criterion, minimises
        self.pool = pool = context.features.pool()
        self.p = context.model.label_model(pool, context.features.classes, context.seed)
        self.r: dict[str, Model] = {}
        self.known_rates = context.known_abstention
        self.rate_prior: Model | None = None
        if learns_rates and self.known_rates is None:
            self.rate_prior = context.model.rate_model(pool, context.earlier, context.seed)
        self.unlabelled = KeyedRandom(context.seed, "order").shuffled(np.arange(len(pool)))
        """Ties go to the first in this order, which comes from the seed and not from the file."""
        self.skipped: dict[str, Ints] = {}

    def scores(self, points: Points, labeller: str = SOLE_LABELLER) -> Floats:
        return self.criterion(self.p.probabilities(points), self.rates(points, labeller))

    def propose(self, labeller: str = SOLE_LABELLER, pending: Sequence[Ask] = ()) -> Move:
        """Ask about the item with the best score."""
        merit = self.scores(self.pool, labeller) * (-1.0 if self.minimises else 1.0)
        merit[self.skipped.get(labeller, _NO_ITEMS)] = -np.inf
        for question in pending:
            merit[question.item] = -np.inf
        merit = merit[self.unlabelled]
        if (best := merit.max(initial=-np.inf)) == -np.inf:
            exhausted = Stop(Stopped.EXHAUSTED, "every item of the pool has been asked")
            return WAITING if pending else exhausted
        return Ask(int(self.unlabelled[np.argmax(merit >= best - _TIE)]), labeller)

    def learn(self, item: int, reply: Reply, labeller: str = SOLE_LABELLER) -> None:
        """Update p with a label, and r̃ with whether there was one."""
        if reply is ABSTAIN:
            skipped = np.append(self.skipped.get(labeller, _NO_ITEMS), item)
            self.skipped = self.skipped | {labeller: skipped}
        else:
            self.p = self.p.given(item, reply)
            self.unlabelled = self.unlabelled[self.unlabelled != item]
        if r := self.rate_model(labeller):
            self.r = self.r | {labeller: r.given(item, int(reply is ABSTAIN))}

    # The paper's algorithm ends here.

    @property
    def classifier(self) -> Model:
        return self.p

    @property
    def has_rates(self) -> bool:
        return (self.known_rates or self.rate_prior) is not None

    def rate_model(self, labeller: str = SOLE_LABELLER) -> Model | None:
        """Return this labeller's r̃, if it is learned."""
        return self.r.get(labeller, self.rate_prior)

    def rates(self, points: Points, labeller: str = SOLE_LABELLER) -> Floats:
        """Return r̃ at these points. It is 0 for a learner that takes no notice of ⊥."""
        r = self.known_rates or self.rate_model(labeller)
        return r.probabilities(points)[:, 1] if r else np.zeros(len(points))

    def add_label(self, item: int, label: int, abstainer: str | None) -> None:
        if abstainer is None:
            self.learn(item, label)
            return
        self.p = self.p.given(item, label)
        self.unlabelled = self.unlabelled[self.unlabelled != item]
        if r := self.rate_model(abstainer):
            self.r = self.r | {abstainer: r.refitted(r.items, r.labels * (r.items != item))}

    def reopen(self, items: Ints, labeller: str) -> None:
        """Take back this labeller's ⊥ on these items. They come last in a tie."""
        self.skipped = self.skipped | {labeller: np.setdiff1d(self.skipped[labeller], items)}
        is_reopened = np.isin(self.unlabelled, items)
        items_left = items[np.isin(items, self.unlabelled)]
        self.unlabelled = np.append(self.unlabelled[~is_reopened], items_left)
        if r := self.rate_model(labeller):
            self.r = self.r | {labeller: r.without(items)}

    def may_ask(self, question: Ask) -> bool:
        is_new = question.item not in self.skipped.get(question.labeller, _NO_ITEMS)
        return is_new and not question.after and question.item in self.unlabelled

    def let_pass(self, items: int) -> None:
        """A pool does not go by."""

    def copy(self) -> Self:
        return shallow_copy(self)
