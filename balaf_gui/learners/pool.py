"""Pool-based learning with abstention feedbacks: Algorithm 1 of Nguyen et al. (2019).

There are two independent models: p(y|x) for the label and r̃(x) for the chance of ⊥. A label updates
both, and ⊥ updates only r̃. The learners differ only in their score. Each labeller has an r̃ of
their own, and is asked about an item once.
"""

from collections.abc import Callable, Sequence
from typing import cast

import numpy as np
from scipy.special import expit

from balaf_gui.core.arrays import Floats, Ints, Points, even_sample
from balaf_gui.core.cache import Cache
from balaf_gui.core.events import (
    ABSTAIN,
    SOLE_LABELLER,
    WAITING,
    Ask,
    Given,
    Move,
    Query,
    Relabel,
    Stop,
    Stopped,
)
from balaf_gui.core.protocols import Learner
from balaf_gui.core.randomness import KeyedRandom
from balaf_gui.learners.base import LearnerContext
from balaf_gui.models.base import NO_ITEMS, Model
from balaf_gui.models.deferred import DeferredModel
from balaf_gui.models.diversity import unlike
from balaf_gui.models.laplace import Laplace
from balaf_gui.models.probit import Probit
from balaf_gui.models.reliability import Judgement

Criterion = Callable[[Floats, Floats], Floats]
"""The score of each point, from p (points, classes) and r̃ (points)."""
HOPE = 2.0
"""A hopeful r̃ is lower by this many standard deviations."""
_EXHAUSTED = Stop(Stopped.EXHAUSTED, "every item of the pool has been asked")
_TIE = 1e-12
MANY_LABELS = 200


class PoolLearner(Learner):
    has_pool = ranks_items = serves_a_room = True
    keeps_more = False
    """It learns more than p and r̃ from a label, so it must hear each one singly."""
    is_limited = False
    """Its models stop growing in a long run or a large pool."""
    diversifies = True
    """The items of its batches differ from each other."""
    batch_size = 1
    """This is set on a copy that is choosing a batch."""
    score_range = (0.0, 1.0)
    """A plug-in's criterion gives scores between these."""

    def __init__(
        self,
        context: LearnerContext,
        criterion: Criterion,
        *,
        minimises: bool = False,
        learns_rates: bool = True,
        batches_by_worth: bool = False,
    ) -> None:
        self.criterion, self.minimises = criterion, minimises
        self.batches_by_worth, self.abstention_cost = batches_by_worth, context.abstention_cost
        self.pool = pool = context.features.pool()
        self.p = context.model.label_model(pool, context.features.classes, context.seed)
        judge = context.model.label_kernel(pool) if context.weighs_labellers else None
        self._deferred = DeferredModel.of(self.p, pool, judge)
        self.weighs_labellers = context.weighs_labellers
        self.r: dict[str, Model] = {}
        self.known_rates = context.known_abstention
        self.rate_prior: Model | None = None
        if (learns_rates or context.routes_by_rates) and not self.known_rates:
            hopeful = {"posterior": "laplace"} if context.routes_by_rates else {}
            self.rate_prior = context.model.model_copy(update=hopeful).rate_model(
                pool, context.earlier, context.seed
            )
        self.unlabelled = KeyedRandom(context.seed, "order").shuffled(np.arange(len(pool)))
        """Ties go to the first in this order, which comes from the seed and not from the file."""
        self.skipped: dict[str, Ints] = {}
        self.askable, self.shares_rates = context.labellers, context.shares_rates
        self._latest = Cache(3 * len(self.askable) + 16)
        """Routing looks at every labeller's r̃ for each query, and only one has changed. A
        `Probit` is slow on a map's grid."""

    def scores(self, points: Points, labeller: str = SOLE_LABELLER) -> Floats:
        return self.criterion(self.p.probabilities(points), self.rates(points, labeller))

    def propose(self, labeller: str = SOLE_LABELLER, pending: Sequence[Ask] = ()) -> Move:
        merit = self.merit(self.pool, labeller)
        merit[self.closed_to(labeller)] = -np.inf
        item = self.choose(merit, pending)
        return item if isinstance(item, Stop) else Ask(item, labeller)

    def choose(self, merit: Floats, pending: Sequence[Ask]) -> int | Stop:
        """Return the best unlabelled item that is not being asked. A merit of −∞ bars an item."""
        for question in pending:
            merit[question.item] = -np.inf
        merit = merit[self.unlabelled]
        if (best := merit.max(initial=-np.inf)) == -np.inf:
            return WAITING if pending else _EXHAUSTED
        if self.is_diversifying:
            had = [*self.p.items[-MANY_LABELS:], *(question.item for question in pending)]
            return unlike(self.pool, self.unlabelled, merit, had)
        return int(self.unlabelled[np.argmax(merit >= best - _TIE)])

    def learn(self, query: Query) -> None:
        """Update p with a label, and r̃ with whether there was one."""
        item, reply, labeller = query.item, query.reply, query.labeller
        if reply is ABSTAIN:
            skipped = np.append(self.skipped.get(labeller, NO_ITEMS), item)
            self.skipped = self.skipped | {labeller: skipped}
            if self.askable:  # Somebody else may get the item, but no sooner than any other.
                self._put_last(np.array([item]))
        else:
            self.take_label(item, reply, labeller)
        if r := self.rate_model(labeller):
            self.set_rate_model(labeller, r.given(item, int(reply is ABSTAIN)))

    def take_label(self, item: int, label: int, labeller: str) -> None:
        if labeller and self.weighs_labellers:
            self.p = self.deferred().given(item, label, labeller)
        else:
            self.p = self.p.given(item, label)
        self.unlabelled = self.unlabelled[self.unlabelled != item]

    # The paper's algorithm ends here.

    @property
    def classifier(self) -> Model:
        return self.p

    @property
    def has_rates(self) -> bool:
        return bool(self.known_rates) or self.rate_prior is not None

    @property
    def is_diversifying(self) -> bool:
        return self.diversifies and self.batch_size > 1

    @property
    def judgement(self) -> Judgement | None:
        """This is its belief about who is right, once two labellers have given labels."""
        return self.p.judgement if isinstance(self.p, DeferredModel) else None

    def deferred(self) -> DeferredModel:
        """Return p in the form that is fitted only when it has to predict."""
        if isinstance(self.p, DeferredModel):
            return self.p
        return self._deferred.refitted(self.p.items, self.p.labels)

    def expected_cost(self, rates: Floats) -> Floats:
        return 1 + (self.abstention_cost - 1) * rates

    def merit(self, points: Points, labeller: str) -> Floats:
        """Return the scores, with the sign that makes the largest the best.

        In a batch, BALAF's criteria give way to the chance of a label times its worth.
        """
        if self.is_diversifying and self.batches_by_worth:
            worth = 1 - (self.p.probabilities(points) ** 2).sum(axis=1)
            r = self.rates(points, labeller)
            return (1 - r) * worth / self.expected_cost(r)
        return self.scores(points, labeller) * (-1.0 if self.minimises else 1.0)

    def closed_to(self, labeller: str) -> Ints:
        """Return the items that this labeller has skipped, or cannot be asked about."""
        skipped = self.skipped.get(labeller, NO_ITEMS)
        if (askable := self.askable.get(labeller)) is None:
            return skipped
        is_closed = np.ones(len(self.pool), dtype=bool)
        is_closed[askable], is_closed[skipped] = False, True
        return np.flatnonzero(is_closed)

    def rate_model(self, labeller: str = SOLE_LABELLER) -> Model | None:
        return self.r.get(SOLE_LABELLER if self.shares_rates else labeller, self.rate_prior)

    def set_rate_model(self, labeller: str, r: Model) -> None:
        self.r = self.r | {SOLE_LABELLER if self.shares_rates else labeller: r}

    def rates(self, points: Points, labeller: str = SOLE_LABELLER) -> Floats:
        """Return r̃ at these points. It is 0 for a learner that takes no notice of ⊥."""
        r = self.known_rates.get(labeller) or self.rate_model(labeller)
        if r and (self.askable or isinstance(r, Probit)):
            return self._latest.get(("rates", r, points), lambda: r.probabilities(points)[:, 1])
        return r.probabilities(points)[:, 1] if r else np.zeros(len(points))

    def hopeful_rates(self, points: Points, labeller: str) -> Floats:
        """Return r̃ with its logit lowered by `HOPE` posterior deviations, if it has a posterior."""
        if not isinstance(r := self.rate_model(labeller), Laplace):
            return self.rates(points, labeller)

        def lowered() -> Floats:
            return expit(r.logits(points) - HOPE * np.sqrt(r.variances(points)))[:, 0]

        return self._latest.get(("hopes", r, points), lowered)

    def _put_last(self, items: Ints) -> None:
        others = self.unlabelled[~np.isin(self.unlabelled, items)]
        self.unlabelled = np.append(others, items[np.isin(items, self.unlabelled)])

    def add_label(self, item: int, label: int, abstainer: str | None) -> None:
        if abstainer is None:
            self.learn(Query(item, label))
            return
        self.take_label(item, label, abstainer)
        if r := self.rate_model(abstainer):
            self.set_rate_model(abstainer, r.refitted(r.items, r.labels * (r.items != item)))

    def add_labels(self, event: Relabel | Given) -> None:
        """Many given labels get one fit for them all, with the same result."""
        if self.keeps_more or isinstance(event, Relabel) or len(event.labels) <= MANY_LABELS:
            super().add_labels(event)
            return
        self.add_many(*np.array(event.labels, dtype=np.intp).T)

    def add_many(self, items: Ints, labels: Ints) -> None:
        self.p = self.p.refitted(np.append(self.p.items, items), np.append(self.p.labels, labels))
        self.unlabelled = self.unlabelled[~np.isin(self.unlabelled, items)]
        if r := self.rate_model():
            if isinstance(r, Probit):  # It takes them in one by one, so a sample must do.
                items = items[even_sample(len(items), MANY_LABELS)]
            answered = r.refitted(np.append(r.items, items), np.append(r.labels, 0 * items))
            self.set_rate_model(SOLE_LABELLER, answered)

    def reopen(self, items: Ints, labeller: str) -> None:
        """Take back this labeller's ⊥ on these items. They come last in a tie."""
        self.skipped = self.skipped | {labeller: np.setdiff1d(self.skipped[labeller], items)}
        self._put_last(items)
        if r := self.rate_model(labeller):
            self.set_rate_model(labeller, r.without(items))

    def may_ask(self, question: Ask) -> bool:
        is_new = question.item not in self.closed_to(question.labeller)
        return is_new and not question.after and question.item in self.unlabelled


def pool_learner(learner: Learner) -> PoolLearner | None:
    """Return the learner that keeps p and r̃, from inside any that wrap it."""
    return cast(PoolLearner, learner.innermost) if learner.has_pool else None
