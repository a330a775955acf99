"""The one loop: the learner proposes, the oracle replies, the learner learns, an event is logged.

It does no I/O and never blocks. It keeps three clocks: items seen, queries and labels.
"""

from balaf_gui.core.data import Dataset
from balaf_gui.core.events import ABSTAIN, Ask, Event, Pass, Query, Stop, Stopped
from balaf_gui.core.protocols import Learner, Oracle
from balaf_gui.engine.metrics import accuracy, auac
from balaf_gui.scenario.build import Experiment

WAITING = Stop(Stopped.WAITING, "it is waiting for the oracle")


class Run:
    def __init__(self, learner: Learner, oracle: Oracle, data: Dataset, budget: int) -> None:
        self.learner = learner
        self.oracle = oracle
        self.data = data
        self.budget = budget
        self.events: list[Event] = []
        self.queries: list[Query] = []
        self.seen = 0
        self.labels = 0
        self.stop: Stop | None = None
        """Why it ended. Waiting is not an end."""
        self._measured = learner.classifier
        self.accuracies = [accuracy(self._measured, data)]
        """Entry q is the test accuracy after q queries."""

    @classmethod
    def of(cls, experiment: Experiment, learner: int) -> "Run":
        copies = experiment.learners[learner].copy(), experiment.oracle.copy()
        return cls(*copies, experiment.data, experiment.scenario.budget)

    @property
    def auac(self) -> float:
        """Over the queries made, or over the whole budget if the learner chose to stop."""
        converged = self.stop is not None and self.stop.kind is Stopped.CONVERGED
        return auac(self.accuracies, self.budget if converged else 0)

    def step(self) -> Event | Stop:
        """Make one move, and return what was logged, or why nothing was."""
        if self.stop is not None:
            return self.stop
        move = self.learner.propose()
        converged = isinstance(move, Stop) and move.kind is Stopped.CONVERGED
        if len(self.queries) >= self.budget and not converged:
            move = Stop(Stopped.BUDGET, f"the budget of {self.budget:,} is spent")
        if isinstance(move, Stop):
            self.stop = move
            return move
        event = self.oracle.answer(move.item) if isinstance(move, Ask) else move
        if event is None:
            return WAITING
        apply(event, self.learner)
        self._log(event)
        return event

    def finish(self) -> Stop:
        """Step until it ends or waits."""
        while not isinstance(outcome := self.step(), Stop):
            pass
        return outcome

    def _log(self, event: Event) -> None:
        self.events.append(event)
        if isinstance(event, Pass):
            self.seen += event.items
            return
        self.seen += 1
        self.labels += event.reply is not ABSTAIN
        self.queries.append(event)
        if self.learner.classifier is self._measured:
            self.accuracies.append(self.accuracies[-1])
        else:
            self._measured = self.learner.classifier
            self.accuracies.append(accuracy(self._measured, self.data))


def apply(event: Event, learner: Learner) -> None:
    """Tell the learner its part of an event: the reply, and nothing about epiphanies."""
    if isinstance(event, Pass):
        learner.let_pass(event.items)
    else:
        learner.learn(event.item, event.reply)
