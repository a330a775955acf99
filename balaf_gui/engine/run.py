"""The one loop: the learner proposes, the oracle replies, the learner learns, an event is logged.

It does no I/O and never blocks. It keeps three clocks: items seen, queries and labels.
A recorded step takes the place of the proposal and the reply.
"""

from collections import deque
from collections.abc import Sequence
from functools import cache
from itertools import takewhile

from balaf_gui.core.data import Dataset
from balaf_gui.core.errors import BalafError
from balaf_gui.core.events import (
    ABSTAIN,
    DONE,
    Ask,
    Event,
    Move,
    Pass,
    Query,
    Relabel,
    Step,
    Stop,
    Stopped,
)
from balaf_gui.core.protocols import Learner, Oracle
from balaf_gui.engine.metrics import AccuracyTracker, auac
from balaf_gui.engine.replay import NO_REPLAY, ReplayLog
from balaf_gui.learners.base import ForkSpec
from balaf_gui.oracles.base import SimulatedOracle
from balaf_gui.oracles.epiphany import EpiphanyOracle
from balaf_gui.oracles.human import HumanOracle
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
        self.relabels: Sequence[tuple[int, Relabel]] = ()
        """Each with the index of the query that it followed."""
        self.waiting_for: int | None = None
        self._passed = 0
        self._recorded: deque[Step] | None = None
        self.stop: Stop | None = None
        """Why it ended. Waiting is not an end."""
        self._tracker = AccuracyTracker(data, learner.classifier)

    @classmethod
    def of(cls, experiment: Experiment, learner: int, replay: ReplayLog = NO_REPLAY) -> "Run":
        copies = experiment.learners[learner].copy(), experiment.oracle.copy()
        scenario = experiment.scenario
        fork = scenario.learners[learner].fork
        run = (Fork if fork else Run)(*copies, experiment.data, scenario.budget, scenario.target)
        if fork and isinstance(run, Fork):
            run.spec, run.parent = fork, Run.of(experiment, fork.of, replay)
        if replay is not NO_REPLAY:
            run.follow(replay.log(learner), replay)
        return run

    def follow(self, log: Sequence[Step], replay: ReplayLog) -> None:
        """Replay the rest of a log that begins with this run's steps, and then go on."""
        self._recorded = deque(log[len(self.queries) : self.budget])
        if isinstance(self.oracle, HumanOracle):
            self.oracle = HumanOracle(replay.answers)

    @property
    def log(self) -> tuple[Step, ...]:
        steps: list[Step] = []
        after = 0
        for event in self.events:
            if isinstance(event, Pass):
                after += event.items
            elif isinstance(event, Query):
                steps.append(Step(after, event))
                after = 0
            else:
                steps[-1] = steps[-1]._replace(relabels=(*steps[-1].relabels, event))
        return tuple(steps)

    @property
    def passed_since(self) -> int:
        """The items that have gone by since the last query."""
        passes = takewhile(lambda event: isinstance(event, Pass), reversed(self.events))
        return sum(event[0] for event in passes)

    def standing(self, count: int | None = None) -> list[Query]:
        """The first queries, or all, with the labels that insights had given them by then."""
        queries = self.queries[:count]
        late = {
            item: label
            for index, relabel in self.relabels
            if index < len(queries)
            for item, label in relabel.labels
        }
        return [q._replace(reply=late[q.item]) if q.item in late else q for q in queries]

    @property
    def seen(self) -> int:
        return self._passed + len(self.queries)

    @property
    def labels(self) -> int:
        return len([query for query in self.queries if query.reply is not ABSTAIN])

    @property
    def accuracies(self) -> list[float]:
        """Entry q is the test accuracy after q queries, or as last measured under a target."""
        return self._tracker.curve(len(self.queries))

    @property
    def auac(self) -> float:
        """Over the queries made, or over the whole budget if it stopped because it was done."""
        return auac(self.accuracies, self.budget if self.stop and self.stop.kind in DONE else 0)

    def step(self) -> Event | Stop:
        """Make one move, and return what was logged, or why nothing was."""
        if self._recorded:
            return self._replay(self._recorded.popleft())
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
        query = self.oracle.look_at(move.shown) if move.shown else self.oracle.answer(move.item)
        if query is None:
            self.waiting_for = move.item
            return WAITING
        self.waiting_for = None
        before = learner.classifier
        learner.learn(move.item, query.reply)
        self.events.append(query)
        queries.append(query)
        if self.target is not None:
            self._check(self.target)
        elif learner.classifier is not before:
            self._tracker.note(len(queries), learner.classifier)
        return query

    def finish(self) -> Stop:
        """Step until it ends or waits."""
        while self.stop is None and self.step() is not WAITING:
            pass
        return self.stop or WAITING

    def _replay(self, step: Step) -> Query:
        query, move = step.query, Ask(step.query.item, step.after - self.passed_since)
        if move.after < 0 or not self.learner.may_ask(move):
            raise BalafError(
                f"the recording is damaged: its learner cannot have asked about item {move.item} "
                f"in query {len(self.queries) + 1:,}."
            )
        if move.after:
            self._let_pass(move.after)
        if query.shown:  # A simulated oracle counts its chances of an epiphany.
            self.oracle.look_at(query.shown)
        else:
            self.oracle.answer(query.item)
        self.learner.learn(query.item, query.reply)
        self.events += [query, *step.relabels]
        for relabel in step.relabels:
            self.relabels = [*self.relabels, (len(self.queries), relabel)]
            for item, label in relabel.labels:
                self.learner.learn_late(item, label)
        self.queries.append(query)
        self.stop = self.waiting_for = None
        if self.target is not None:
            self._check(self.target)
        else:
            self._tracker.note(len(self.queries), self.learner.classifier)
        if self._recorded:  # With other answers it may have met its target sooner.
            self.stop = None
        return query

    def _let_pass(self, items: int) -> Pass:
        self.learner.let_pass(items)
        self.events.append(event := _pass(items))
        self._passed += items
        return event

    def _check(self, target: Target) -> None:
        since_first = len(self.queries) - target.first
        if since_first % target.every == 0:
            self._tracker.note(len(self.queries), self.learner.classifier)
            if (
                since_first >= 0
                and (error := self._tracker.error_if_within(target.error)) is not None
            ):
                self.stop = Stop(Stopped.TARGET, f"the test error of {error:.2%} meets the target")

    def _end(self, move: Move) -> Stop:
        self._tracker.note(len(self.queries), self.learner.classifier)
        if isinstance(move, Stop) and (move.kind in DONE or len(self.queries) < self.budget):
            self.stop = move
        else:
            self.stop = Stop(Stopped.BUDGET, f"the budget of {self.budget:,} is spent")
        return self.stop


class Fork(Run):
    """A second future: it replays its parent's first queries, and then something differs."""

    spec: ForkSpec
    parent: Run | None
    """A run of its own. None once they have parted, or it has ended sooner."""

    def step(self) -> Event | Stop:
        parent, count = self.parent, len(self.queries)
        if parent is None or self._recorded or count >= min(self.spec.at, self.budget):
            return super().step()
        while len(parent.queries) <= count:
            if isinstance(parent.step(), Stop):
                self.parent = None
                return super().step()
        relabels = tuple(relabel for index, relabel in parent.relabels if index == count)
        return self._replay(Step(parent.seen - self.seen - 1, parent.queries[count], relabels))

    def _replay(self, step: Step) -> Query:
        spec, oracle = self.spec, self.oracle
        if len(self.queries) + 1 != spec.at:
            return super()._replay(step)
        query = step.query
        if spec.reply:
            classes = self.data.classes
            query = query._replace(
                reply=classes.index(spec.reply) if spec.reply in classes else ABSTAIN
            )
        had = {each.epiphany for each in (*self.queries, query)} | {
            i.number for _, i in self.relabels
        }
        forced = [
            Relabel(region, ()) for region in dict.fromkeys(spec.epiphanies) if region not in had
        ]
        unknown = {q.item for q in (*self.standing(), query) if q.reply is ABSTAIN}
        kept = [
            i._replace(labels=tuple(p for p in i.labels if p[0] in unknown)) for i in step.relabels
        ]
        super()._replay(Step(step.after, query, (*kept, *forced)))
        if isinstance(oracle, SimulatedOracle):
            oracle.lift(spec.epiphanies)
        if isinstance(oracle, EpiphanyOracle) and spec.beta is not None:
            oracle.change_beta(spec.beta)
        return query
