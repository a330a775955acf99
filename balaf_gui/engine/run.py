"""The one loop: the learner asks, a labeller replies, and the reply is an event.

Every event goes through `Run.apply`, whether it comes from a simulated oracle, a person, a
recording or a fork's parent. Several questions may be open at once. A run does no I/O and never
blocks. It keeps three clocks: items seen, queries and labels.
"""

from collections import deque
from collections.abc import Collection, Sequence
from itertools import accumulate, takewhile
from math import ceil
from typing import TypeVar

from balaf_gui.core.answers import Answers
from balaf_gui.core.data import Dataset
from balaf_gui.core.errors import BalafError
from balaf_gui.core.events import (
    ABSTAIN,
    DONE,
    SOLE_LABELLER,
    WAITING,
    Ask,
    Event,
    Given,
    Move,
    Pass,
    Query,
    Relabel,
    Step,
    Stop,
    Stopped,
)
from balaf_gui.core.measures import AREAS, Metric, auac
from balaf_gui.core.progress import Progress, silent
from balaf_gui.core.protocols import Learner, Oracle
from balaf_gui.engine.confusion import ConfusionTracker
from balaf_gui.engine.metrics import AccuracyTracker
from balaf_gui.engine.replay import NO_REPLAY, ReplayLog
from balaf_gui.engine.turning_points import known_regions, turning_points
from balaf_gui.learners.base import ForkSpec
from balaf_gui.models.base import Model
from balaf_gui.oracles.base import SimulatedOracle
from balaf_gui.oracles.crowd import SimulatedCrowd
from balaf_gui.oracles.epiphany import EpiphanyOracle
from balaf_gui.oracles.human import HumanOracle
from balaf_gui.scenario.build import Experiment
from balaf_gui.scenario.schema import Target

E = TypeVar("E", bound=Event)
_ROUNDING = 1e-6
_ONLY_WITHHELD = Stop(Stopped.EXHAUSTED, "only the items of the spot check are left")


def teach(learner: Learner, event: Event) -> None:
    """Tell a learner an event, less what only the oracle knows. Nothing else reaches a learner."""
    if isinstance(event, Query):
        has_secret = event.epiphany is not None or event.doubt is not None
        learner.learn(event._replace(epiphany=None, doubt=None) if has_secret else event)
    elif isinstance(event, Pass):
        learner.let_pass(event.items)
    else:
        learner.add_labels(event)


class Run:
    is_room = False

    def __init__(
        self,
        learner: Learner,
        oracle: Oracle,
        data: Dataset,
        budget: int,
        target: Target | None = None,
        metric: Metric = "accuracy",
        abstention_cost: float = 1.0,
    ) -> None:
        self.learner = learner
        self.oracle = oracle
        self.data = data
        self.budget = budget
        self.abstention_cost = abstention_cost
        self.cost = 0.0
        self.target = target
        self.metric = metric
        self.events: list[Event] = []
        self.queries: list[Query] = []
        self.relabels: list[tuple[int, Relabel]] = []
        """Each comes with the index of the query that it followed."""
        self.questions: list[Ask] = []
        """These have been asked and not yet answered."""
        self.stop: Stop | None = None
        """This says why it ended. Waiting for a reply is not an end."""
        self._withheld: Collection[int] = ()
        """A pool learner is kept from asking about these items of a spot check."""
        self._passed = 0
        self._recorded: deque[Step] | None = None
        tracker = AccuracyTracker if metric == "accuracy" else ConfusionTracker
        self._tracker = tracker(data, learner.classifier)

    @classmethod
    def of(cls, experiment: Experiment, learner: int, replay: ReplayLog = NO_REPLAY) -> "Run":
        own, oracle = experiment.learners[learner].copy(), experiment.oracle.copy()
        scenario = experiment.scenario
        fork = scenario.learners[learner].fork
        rules = scenario.budget, scenario.target, scenario.metric, scenario.abstention_cost
        run = (Fork if fork else Run)(own, oracle, experiment.data, *rules)
        given = dict(experiment.given.labels) | dict(replay.unasked.labels)
        if replay.inherited is not None:
            asked = {step.query.item for step in replay.log(learner)}
            given = {
                i: y for i, y in (given | dict(replay.inherited[learner])).items() if i not in asked
            }
        if given:
            run.apply(Given(tuple(given.items())))
        if fork and isinstance(run, Fork):
            run.spec, run.parent = fork, Run.of(experiment, fork.of, replay)
        if replay is not NO_REPLAY:
            run.follow(replay.log(learner), replay)
        return run

    def ask(self, labeller: str = SOLE_LABELLER) -> Move:
        """Open one more question, or let items pass, or say why there is nothing to ask.

        If no labeller of a crowd is named, the learner chooses one.
        """
        if self.stop is not None:
            return self.stop
        move = self.learner.propose(labeller, self.questions)
        if self._withheld and isinstance(move, Ask) and move.item in self._withheld:
            move = self.learner.propose(labeller, [*self.questions, *map(Ask, self._withheld)])
            move = _ONLY_WITHHELD if move is WAITING else move
        if not self.affords(self.cost, self.budget, len(self.questions) + 1):
            return WAITING if self.questions else self._end(move)
        if isinstance(move, Ask):
            if move.after:
                self.apply(Pass(move.after))
                move.after = 0
            self.questions.append(move)
            return move
        if isinstance(move, Pass):
            return self.apply(move)
        return move if self.questions or labeller else self._end(move)  # Others may go on.

    def apply(self, event: E) -> E:
        """Let an event happen. A reply closes its question, and need not have had one."""
        teach(self.learner, event)
        self.events.append(event)
        if isinstance(event, Pass):
            self._passed += event.items
            return event
        if isinstance(event, Query):
            self.queries.append(event)
            self.cost += self.price(event)
            for question in self.questions:
                if question.item == event.item and question.labeller == event.labeller:
                    self.questions.remove(question)
                    break
        elif isinstance(event, Relabel):
            self.relabels.append((len(self.queries) - 1, event))
        self._tracker.hear(len(self.queries), event)
        self.stop = None
        self._note(event)
        return event

    def step(self) -> Event | Stop:
        """Make one move with the scenario's oracle, and return its event or why there was none."""
        if self._recorded:
            return self._replay(self._recorded.popleft())
        question = self.questions[0] if self.questions else self.ask()
        if not isinstance(question, Ask):
            return question
        query = self.oracle.answer(question)
        return WAITING if query is None else self.apply(query)

    def finish(self, progress: Progress = silent) -> Stop:
        while not isinstance(outcome := self.step(), Stop):
            if progress is not silent:
                progress("Running", self.cost / self.budget)
        return outcome

    def follow(self, log: Sequence[Step], replay: ReplayLog) -> None:
        """Take the rest of a log that begins with this run's steps, before asking anything new."""
        if replay.inherited is not None:  # A lower budget loses no answer.
            last = sum(self.price(step.query) for step in log[:-1]) + max(self.abstention_cost, 1)
            self.budget = max(self.budget, ceil(last - _ROUNDING) if log else 0)
        spent = accumulate((self.price(step.query) for step in log), initial=0.0)
        paid = (s for s, cost in zip(log, spent, strict=False) if self.affords(cost, self.budget))
        self._recorded = deque([*paid][len(self.queries) :])
        if self._recorded:
            self.questions.clear()
        if isinstance(self.oracle, HumanOracle):
            self._withheld = replay.unasked.checks if self.learner.has_pool else ()
            own = replay.people.get(SOLE_LABELLER, Answers())
            free = {**replay.unasked.labels, **replay.replies}
            own = Answers(Answers.of(free).queries | own.queries, free)
            self.oracle = HumanOracle({**replay.people, SOLE_LABELLER: own})

    def rewind(self, queries: int, events: int, learner: Learner) -> None:
        """Forget all but the first queries and events. `learner` is as those left it."""
        self.learner, self.stop, self.questions = learner, None, []
        self.queries, self.events = self.queries[:queries], self.events[:events]
        self.relabels = [(index, each) for index, each in self.relabels if index < queries]
        self.cost = self.costs[-1]
        self._tracker.rewind(queries)

    def price(self, query: Query) -> float:
        return self.abstention_cost if query.reply is ABSTAIN else 1.0

    def affords(self, spent: float, budget: int, questions: int = 1) -> bool:
        """Say whether the rest of a budget pays for the dearer reply to so many questions."""
        dearer = self.abstention_cost if self.abstention_cost > 1 else 1.0
        return spent + questions * dearer <= budget + _ROUNDING

    @property
    def costs(self) -> list[float]:
        """Entry q is what the first q queries cost."""
        return [*accumulate(map(self.price, self.queries), initial=0.0)]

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
            elif isinstance(event, Relabel):
                steps[-1] = steps[-1]._replace(relabels=(*steps[-1].relabels, event))
        return tuple(steps)

    @property
    def passed_since(self) -> int:
        """This many items have gone by since the last query."""
        passes = takewhile(lambda event: isinstance(event, Pass), reversed(self.events))
        return sum(event.items for event in passes if isinstance(event, Pass))

    def standing(self, count: int | None = None) -> list[Query]:
        """Return the first queries, or all, with the labels that relabels had given by then."""
        queries = self.queries[:count]
        late = {
            (item, relabel.labeller): label
            for index, relabel in self.relabels
            if index < len(queries)
            for item, label in relabel.labels
        }
        if not late:
            return queries
        return [q._replace(reply=late.get((q.item, q.labeller), q.reply)) for q in queries]

    @property
    def seen(self) -> int:
        return self._passed + len(self.queries)

    @property
    def labels(self) -> int:
        return len([query for query in self.queries if query.reply is not ABSTAIN])

    @property
    def curves(self) -> dict[Metric, list[float]]:
        """Entry q of each is the value after q queries, or as last measured under a target."""
        return self._tracker.curves(len(self.queries))

    @property
    def accuracies(self) -> list[float]:
        return self.curves["accuracy"]

    @property
    def auac(self) -> float:
        """It covers what was spent, or the whole budget if the learner reached its goal."""
        return self.area(self.accuracies)

    @property
    def curve(self) -> list[float]:
        return self.curves[self.metric]

    @property
    def other_metrics(self) -> dict[str, float]:
        """Give the last value and the area of each metric beside accuracy, if it follows them."""
        found: dict[str, float] = {}
        for metric, curve in self.curves.items():
            if metric != "accuracy":
                found |= {metric: curve[-1], AREAS[metric]: self.area(curve)}
        return found

    def classifier_at(self, query: int) -> Model | None:
        """Return the classifier that was measured by this query, if the run keeps those."""
        return None

    def area(self, curve: list[float]) -> float:
        until = self.budget if self.stop and self.stop.kind in DONE else 0
        return auac(curve, until, None if self.abstention_cost == 1 else self.costs)

    def _replay(self, step: Step) -> Query:
        query, after = step.query, step.after - self.passed_since
        question = Ask(query.item, query.labeller, after, query.shown)
        if after < 0 or not self.learner.may_ask(question):
            who = "this fork" if self._recorded is None else "the recording is damaged: its learner"
            at = len(self.queries) + 1
            raise BalafError(f"{who} cannot have asked about item {query.item} in query {at:,}.")
        self.oracle.answer(question)  # A simulated oracle counts its chances of an epiphany.
        if after:
            self.apply(Pass(after))
        self.apply(query)
        for relabel in step.relabels:
            self.apply(relabel)
        if self._recorded:  # With other answers it may have met its target sooner.
            self.stop = None
        return query

    def _note(self, event: Event) -> None:
        """Measure the classifier, if that is due, and stop if it meets the target."""
        count, target = len(self.queries), self.target
        if target is None or not count:
            self._tracker.note(count, self.learner.classifier)
        elif (count - target.first) % target.every == 0:
            self._tracker.note(count, self.learner.classifier)
            error = self._tracker.error_if_within(target.error) if count >= target.first else None
            if error is not None:
                self.stop = Stop(Stopped.TARGET, f"the test error of {error:.2%} meets the target")

    def _end(self, move: Move) -> Stop:
        self._tracker.note(len(self.queries), self.learner.classifier)
        if isinstance(move, Stop) and (move.kind in DONE or self.affords(self.cost, self.budget)):
            self.stop = move
        else:
            self.stop = Stop(Stopped.BUDGET, f"the budget of {self.budget:,} is spent")
        return self.stop


class Fork(Run):
    """A fork replays its parent's first queries, and then something differs."""

    spec: ForkSpec
    parent: Run | None
    """The fork has its own run of the parent, until the two part or the parent ends."""

    def step(self) -> Event | Stop:
        parent, count = self.parent, len(self.queries)
        if parent is None or self._recorded or count >= self.spec.at:
            return super().step()
        if not self.affords(self.cost, self.budget):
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
            reply = classes.index(spec.reply) if spec.reply in classes else ABSTAIN
            query = query._replace(reply=reply)
        had = known_regions(turning_points([*self.queries, query], self.relabels))
        forced = [Relabel(k, ()) for k in dict.fromkeys(spec.epiphanies) if k not in had]
        unknown = {q.item for q in (*self.standing(), query) if q.reply is ABSTAIN}
        kept = [
            relabel._replace(labels=tuple(pair for pair in relabel.labels if pair[0] in unknown))
            for relabel in step.relabels
        ]
        super()._replay(Step(step.after, query, (*kept, *forced)))
        if isinstance(oracle, SimulatedOracle | SimulatedCrowd):
            oracle.lift(spec.epiphanies)
        if isinstance(oracle, EpiphanyOracle | SimulatedCrowd) and spec.beta is not None:
            oracle.change_beta(spec.beta)
        return query
