"""The one loop: the learner proposes, the oracle replies, the learner learns, an event is logged.

It does no I/O and never blocks. It keeps three clocks: items seen, queries and labels.
"""

from functools import cache

from balaf_gui.core.data import Dataset
from balaf_gui.core.events import ABSTAIN, DONE, Ask, Event, Move, Pass, Query, Stop, Stopped
from balaf_gui.core.protocols import Learner, Oracle
from balaf_gui.engine.metrics import Meter, auac
from balaf_gui.scenario.build import Experiment
from balaf_gui.scenario.schema import Target

WAITING = Stop(Stopped.WAITING, "it is waiting for the oracle")
_pass = cache(Pass)


class Run:
    def __init__(
        self,
        learner: Learner,
        oracle: Oracle,
        data: Dataset,
        budget: int,
        target: Target | None = None,
    ) -> None:
        self.learner = learner
        self.oracle = oracle
        self.data = data
        self.budget = budget
        self.target = target
        self.events: list[Event] = []
        self.queries: list[Query] = []
        self._passed = 0
        self.stop: Stop | None = None
        """Why it ended. Waiting is not an end."""
        self._meter = Meter(data, learner.classifier)

    @classmethod
    def of(cls, experiment: Experiment, learner: int) -> "Run":
        copies = experiment.learners[learner].copy(), experiment.oracle.copy()
        scenario = experiment.scenario
        return cls(*copies, experiment.data, scenario.budget, scenario.target)

    @property
    def seen(self) -> int:
        return self._passed + len(self.queries)

    @property
    def labels(self) -> int:
        return len([query for query in self.queries if query.reply is not ABSTAIN])

    @property
    def accuracies(self) -> list[float]:
        """Entry q is the test accuracy after q queries, or as last measured under a target."""
        return self._meter.curve(len(self.queries))

    @property
    def auac(self) -> float:
        """Over the queries made, or over the whole budget if it stopped because it was done."""
        return auac(self.accuracies, self.budget if self.stop and self.stop.kind in DONE else 0)

    def step(self) -> Event | Stop:
        """Make one move, and return what was logged, or why nothing was."""
        if self.stop is not None:
            return self.stop
        learner, queries = self.learner, self.queries
        move = learner.propose()
        if len(queries) >= self.budget:
            return self._end(move)
        if not isinstance(move, Ask):
            return self._end(move) if isinstance(move, Stop) else self._let_pass(move.items)
        if move.after:
            self._let_pass(move.after)
        query = self.oracle.answer(move.item)
        if query is None:
            return WAITING
        before = learner.classifier
        learner.learn(move.item, query.reply)
        self.events.append(query)
        queries.append(query)
        if self.target is not None:
            self._check(self.target)
        elif learner.classifier is not before:
            self._meter.note(len(queries), learner.classifier)
        return query

    def finish(self) -> Stop:
        """Step until it ends or waits."""
        while self.stop is None and self.step() is not WAITING:
            pass
        return self.stop or WAITING

    def _let_pass(self, items: int) -> Pass:
        self.learner.let_pass(items)
        self.events.append(event := _pass(items))
        self._passed += items
        return event

    def _check(self, target: Target) -> None:
        since_first = len(self.queries) - target.first
        if since_first % target.every == 0:
            self._meter.note(len(self.queries), self.learner.classifier)
            if (
                since_first >= 0
                and (error := self._meter.error_if_within(target.error)) is not None
            ):
                self.stop = Stop(Stopped.TARGET, f"the test error of {error:.2%} meets the target")

    def _end(self, move: Move) -> Stop:
        self._meter.note(len(self.queries), self.learner.classifier)
        if isinstance(move, Stop) and (move.kind in DONE or len(self.queries) < self.budget):
            self.stop = move
        else:
            self.stop = Stop(Stopped.BUDGET, f"the budget of {self.budget:,} is spent")
        return self.stop
