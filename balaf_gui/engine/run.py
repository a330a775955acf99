"""The one loop: the learner proposes, the oracle replies, the learner learns, an event is logged.

It does no I/O and never blocks. It keeps three clocks: items seen, queries and labels.
"""

from balaf_gui.core.data import Dataset
from balaf_gui.core.events import ABSTAIN, DONE, Event, Move, Pass, Query, Stop, Stopped
from balaf_gui.core.protocols import Learner, Oracle
from balaf_gui.engine.metrics import Meter, auac
from balaf_gui.scenario.build import Experiment
from balaf_gui.scenario.schema import Target

WAITING = Stop(Stopped.WAITING, "it is waiting for the oracle")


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
        self.seen = 0
        self.labels = 0
        self.stop: Stop | None = None
        """Why it ended. Waiting is not an end."""
        self._meter = Meter(data, learner.classifier)

    @classmethod
    def of(cls, experiment: Experiment, learner: int) -> "Run":
        copies = experiment.learners[learner].copy(), experiment.oracle.copy()
        scenario = experiment.scenario
        return cls(*copies, experiment.data, scenario.budget, scenario.target)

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
        learner = self.learner
        move = learner.propose()
        if isinstance(move, Stop) or len(self.queries) >= self.budget:
            return self._end(move)
        if isinstance(move, Pass):
            return self._let_pass(move)
        item, after = move
        if after:
            self._let_pass(Pass(after))
        query = self.oracle.answer(item)
        if query is None:
            return WAITING
        before = learner.classifier
        learner.learn(item, query.reply)
        self.events.append(query)
        self.queries.append(query)
        self.seen += 1
        self.labels += query.reply is not ABSTAIN
        if self.target is not None:
            self._check(self.target)
        elif learner.classifier is not before:
            self._meter.note(len(self.queries), learner.classifier)
        return query

    def finish(self) -> Stop:
        """Step until it ends or waits."""
        step = self.step
        while not isinstance(outcome := step(), Stop):
            pass
        return outcome

    def _let_pass(self, passed: Pass) -> Pass:
        self.learner.let_pass(passed.items)
        self.events.append(passed)
        self.seen += passed.items
        return passed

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
