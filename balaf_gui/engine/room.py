"""A run in which a roomful of people each answer cards of their own, up to the budget.

An answer costs no fit: the classifier and each r̃ are deferred until somebody looks at them. The
accuracy is measured at each of the first labels, then whenever they have grown by a tenth, and
after the last.
"""

from bisect import bisect
from collections import deque
from collections.abc import Iterable, Sequence

import numpy as np

from balaf_gui.core.errors import BalafError, Fix
from balaf_gui.core.events import (
    SOLE_LABELLER,
    WAITING,
    Ask,
    Event,
    Move,
    Query,
    Step,
    Stop,
    Stopped,
)
from balaf_gui.core.measures import Metric
from balaf_gui.engine.replay import NO_REPLAY, ReplayLog
from balaf_gui.engine.run import Run
from balaf_gui.learners.pool import PoolLearner, pool_learner
from balaf_gui.learners.second_opinions import second_opinion
from balaf_gui.models.base import Model
from balaf_gui.models.deferred import DeferredModel
from balaf_gui.models.probit import Probit
from balaf_gui.scenario.build import Experiment

_EACH_LABEL, _GROWTH = 50, 1.1


def start_run(experiment: Experiment, learner: int, replay: ReplayLog = NO_REPLAY) -> Run:
    """Make the kind of run that these answers call for."""
    if replay.is_room:
        return RoomRun(experiment, learner, replay)
    return Run.of(experiment, learner, replay)


def room_learner(experiment: Experiment, index: int) -> PoolLearner:
    learner, spec = experiment.learners[index], experiment.scenario.learners[index]
    if spec.reads_a_stream:
        why = "reads a stream, and needs each reply before it can choose again"
    elif learner.serves_a_room and (own := pool_learner(learner)):
        return own.copy()
    else:
        why = "chooses in a way of its own that cannot keep up with many people at once"
    place = ("learners", index)
    raise BalafError(
        f"{spec.title} {why}, so it cannot give each person their own cards. Use balaf-robust, "
        "a learner of the BALAF paper, or let everyone answer one card.",
        place=(*place, "kind"),
        fix=Fix("Use BALAF robust", place, {"kind": "balaf-robust"}),
    )


class RoomRun(Run):
    is_room = True
    learner: PoolLearner

    def __init__(self, experiment: Experiment, index: int, replay: ReplayLog = NO_REPLAY) -> None:
        learner, data = room_learner(experiment, index), experiment.data
        learner.p = learner.deferred()
        if learner.rate_prior and not isinstance(learner.rate_prior, Probit):  # That needs no fit.
            learner.rate_prior = DeferredModel.of(learner.rate_prior, learner.pool)
        rules = None, experiment.scenario.metric, experiment.scenario.abstention_cost
        super().__init__(learner, experiment.oracle, data, 0, *rules)
        self.allowance = experiment.scenario.budget
        """This is each person's budget. `budget` is the sum over those who have answered."""
        self.answered: dict[str, list[Query]] = {}
        self._coverage = np.zeros(len(data.pool), dtype=np.intp)
        """It counts each item's answers."""
        self._milestones: list[tuple[int, Model]] = [(0, learner.p)]
        self._measured = 0
        if experiment.given.labels:
            self.apply(experiment.given)
            self._milestones = [(0, learner.p)]
        self._order = learner.unlabelled
        self.follow(replay.log(index), replay)

    def ask(self, labeller: str = SOLE_LABELLER, classifier: Model | None = None) -> Move:
        """Choose by this person's r̃, and by the latest classifier or the one that is given.

        A card differs from those that others hold, as the items of a batch do.

        When every item has a label or is on somebody's card, it asks for a second opinion, among
        the items with the fewest answers that this person has not had.
        """
        own = [query.item for query in self.answered.get(labeller, ())]
        if self.has_spent(self.answered.get(labeller, ())):
            return Stop(Stopped.BUDGET, f"the budget of {self.allowance:,} each is spent")
        asker = self.learner.copy()
        asker.p, asker.batch_size = classifier or asker.p, len(self.questions) + 1
        if check := second_opinion(asker, labeller, own, self.questions):
            self.questions.append(check)
            return check
        held = np.array([question.item for question in self.questions], dtype=np.intp)
        holders = np.bincount(held, minlength=len(self._coverage))
        is_new = np.ones(len(holders), dtype=bool)
        is_new[own] = False
        items = asker.unlabelled[(is_new & (holders == 0))[asker.unlabelled]]
        pending = self.questions if len(items) else []
        if not len(items):
            items = self._order[is_new[self._order]]
            if not len(items):
                return Stop(Stopped.EXHAUSTED, "every item of the pool has been asked")
            coverage = (self._coverage + holders)[items]
            items = items[coverage == coverage.min()]
        asker.unlabelled = items
        if isinstance(move := asker.propose(labeller, pending), Ask):
            self.questions.append(move)
        return move

    def step(self) -> Event | Stop:
        """Replay one answer. New ones come from people, through `apply`."""
        if self._recorded:
            return self._replay(self._recorded.popleft())
        fewest = min(map(len, self.answered.values()), default=0)
        if self.answered and all(map(self.has_spent, self.answered.values())):
            self.stop = Stop(Stopped.BUDGET, f"the budget of {self.allowance:,} each is spent")
        elif fewest >= len(self._order):
            self.stop = Stop(Stopped.EXHAUSTED, "everyone has been asked every item of the pool")
        else:
            self.stop = WAITING._replace(reason="it is waiting for the room")
        return self.stop

    def follow(self, log: Sequence[Step], replay: ReplayLog) -> None:
        spent: dict[str, float] = {}
        kept = []
        for step in log:
            name = step.query.labeller
            if self.affords(spent.setdefault(name, 0.0), self.allowance):
                spent[name] += self.price(step.query)
                kept.append(step)
        self._recorded, self.stop = deque(kept[len(self.queries) :]), None
        self.budget = self.allowance * len(spent)

    def has_spent(self, answers: Iterable[Query]) -> bool:
        """Say whether these answers of one person leave too little of their budget for another."""
        return not self.affords(sum(map(self.price, answers)), self.allowance)

    def classifier_at(self, query: int) -> Model:
        """Return the latest classifier that was measured by this query."""
        return self._milestones[bisect(self._milestones, query, key=lambda m: m[0]) - 1][1]

    @property
    def curves(self) -> dict[Metric, list[float]]:
        """Measuring is put off until a curve is read."""
        for query, model in self._milestones[self._measured :]:
            self._tracker.note(query, model)
        self._measured = len(self._milestones)
        if not self._recorded:
            self._tracker.note(len(self.queries), self.learner.p)
        return super().curves

    def _note(self, event: Event) -> None:
        if isinstance(event, Query):
            self.answered.setdefault(event.labeller, []).append(event)
            self._coverage[event.item] += 1
            labels, before = len(self.learner.p.items), len(self._milestones[-1][1].items)
            if labels > before and (labels <= _EACH_LABEL or labels >= _GROWTH * before):
                self._milestones.append((len(self.queries), self.learner.p))

    def _replay(self, step: Step) -> Query:
        return self.apply(step.query)
