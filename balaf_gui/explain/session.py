"""All the runs of a scenario, as a window sees them. Used from one thread."""

from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from balaf_gui.core.data import NO_CLASS, Card
from balaf_gui.core.events import DONE, SOLE_LABELLER, Stopped
from balaf_gui.core.measures import auac
from balaf_gui.core.progress import Progress, part_of, silent
from balaf_gui.engine.history import History
from balaf_gui.engine.replay import NO_REPLAY, ReplayLog
from balaf_gui.engine.room import start_run
from balaf_gui.engine.run import Run
from balaf_gui.explain.canvas import Canvas, TrueRegion, Truth
from balaf_gui.explain.frames import Frame, FrameBuilder
from balaf_gui.explain.labelling import LabellingState
from balaf_gui.oracles.labellers import CrowdOracle
from balaf_gui.scenario.build import Experiment
from balaf_gui.scenario.schema import ScenarioSpec


class View(NamedTuple):
    query: int = 0
    on_stage: tuple[int, ...] = (0,)
    """These learners have their maps drawn."""
    truth: bool = False
    is_exclusive: bool = False
    """The other learners have no curves and no lanes either."""


@dataclass(frozen=True, eq=False)
class Snapshot:
    scenario: ScenarioSpec
    canvas: Canvas
    query: int
    frames: tuple[Frame, ...]
    horizon: int
    """This is the last query, as far as it is known. It is never more than the budget."""
    truth: Truth | None
    region_names: tuple[str, ...]
    notices: tuple[str, ...]
    labelling: LabellingState | None
    """This is None unless the oracle is a person."""
    listed: tuple[int, ...]
    """These are the learners that are shown at all."""
    regions: tuple[TrueRegion, ...] = ()
    """These are the oracle's blind regions, once it has had an epiphany."""
    has_crowd: bool = False
    """The labellers have names, in a simulated or recorded crowd or in a room."""
    region_owners: tuple[str, ...] = ()

    def owner_of(self, region: int) -> str:
        return self.region_owners[region] if self.region_owners else SOLE_LABELLER

    @property
    def has_epiphanies(self) -> bool:
        """Say whether the oracle, or that of a fork, can have an epiphany."""
        forks = (learner.fork for learner in self.scenario.learners)
        is_own = any(each.has_epiphanies for each in self.scenario.oracle.members)
        return is_own or any(f and f.epiphanies for f in forks)

    @cached_property
    def can_waste(self) -> bool:
        """A query can get ⊥, from the oracle or from a fork."""
        if not self.scenario.oracle.labels_all or any(frame.wasted.any() for frame in self.frames):
            return True
        return bool((self.canvas.data.pool.labels == NO_CLASS).any())

    def card(self, item: int) -> Card:
        """A person who answers is not shown the row or file, as data is often sorted by class."""
        card = self.canvas.data.card(item)
        return card._replace(title="") if self.labelling and not (self.truth or card.text) else card

    def auac(self, learner: int) -> float:
        """Return the AUAC that a report would give, were the run to end at this query."""
        frame = self.frames[learner]
        is_done = frame.stop and frame.stop.kind in DONE
        costs = None if self.scenario.abstention_cost == 1 else frame.costs.tolist()
        return auac(frame.accuracies.tolist(), self.scenario.budget if is_done else 0, costs)

    @property
    def spent(self) -> int:
        """The learner that is furthest on has spent this much, rounded down."""
        return int(max(self.frames[learner].costs[-1] for learner in self.listed) + 1e-6)

    @property
    def is_over(self) -> bool:
        return all(self.frames[learner].stop for learner in self.listed)


class Session:
    def __init__(
        self, experiment: Experiment, canvas: Canvas, replay: ReplayLog = NO_REPLAY
    ) -> None:
        self.experiment = experiment
        self.canvas = canvas
        self.replay = replay
        self._rate_kernel = experiment.scenario.model.rate_kernel(experiment.data.pool.points)
        self._builders = [self._start(learner) for learner in range(len(experiment.learners))]
        oracle = experiment.oracle
        self._labellers = tuple(oracle.askable) if isinstance(oracle, CrowdOracle) else ()
        self._owners = tuple(oracle.spot_owners) if isinstance(oracle, CrowdOracle) else ()
        self._notices = tuple(experiment.notices())
        self._labelling: LabellingState | None = None
        self._listed = tuple(range(len(self._builders)))

    @property
    def histories(self) -> list[History]:
        return [builder.history for builder in self._builders]

    def follow(self, replay: ReplayLog) -> None:
        """After one more answer the runs go on. After a change they learn again from there."""
        starts_alike = replay.unasked.labels == self.replay.unasked.labels
        starts_alike &= [*filter(None, replay.inherited or ())] == [
            *filter(None, self.replay.inherited or ())
        ]
        self.replay, self._labelling = replay, None
        for learner, history in enumerate(self.histories):
            log = replay.log(learner)
            has_passed_it = any(s.after < history.run.passed_since for s in log[len(history) :][:1])
            is_alike = starts_alike and replay.is_room == history.run.is_room
            if is_alike and log[: len(history)] == history.run.log and not has_passed_it:
                history.run.follow(log, replay)
            elif is_alike and self._can_rewind(learner):
                pairs = zip(log, history.run.log, strict=False)
                history.rewind(len([*takewhile(lambda pair: pair[0] == pair[1], pairs)]))
                history.run.follow(log, replay)
                self._builders[learner] = FrameBuilder(history, self.canvas, self._rate_kernel)
            else:
                self._builders[learner] = self._start(learner)

    def move_to(self, canvas: Canvas) -> None:
        """Draw the same runs on another layout of their data."""
        self.canvas = canvas
        self._builders = [FrameBuilder(each, canvas, self._rate_kernel) for each in self.histories]

    def finish(self, progress: Progress = silent) -> list[Run]:
        """Take every run to its end, or as far as a person's answers go."""
        for history in self.histories:
            history.extend(self.experiment.scenario.most_queries + history.run.budget, progress)
        return [history.run for history in self.histories]

    def _can_rewind(self, learner: int) -> bool:
        """Its learner and its curve are all that its answers have changed."""
        scenario, run = self.experiment.scenario, self.histories[learner].run
        is_plain = not (run.is_room or run.target or run.data.borderline)
        is_plain &= scenario.oracle.is_human and not scenario.learners[learner].fork
        given = dict(self.experiment.given.labels) | dict(self.replay.unasked.labels)
        is_plain &= not any(query.item in given for query in run.queries)
        return is_plain and run.learner.has_pool and run.budget == scenario.budget

    def _start(self, learner: int) -> FrameBuilder:
        history = History(start_run(self.experiment, learner, self.replay))
        return FrameBuilder(history, self.canvas, self._rate_kernel)

    @property
    def horizon(self) -> int:
        experiment = self.experiment
        if self.replay.is_room:
            return max(map(len, self.histories))
        most = experiment.scenario.queries_afforded
        if not experiment.data.is_generated:
            most = min(most, len(experiment.data.pool) * max(len(self._labellers), 1))
        stops = [(h.run.stop, len(h)) for k, h in enumerate(self.histories) if k in self._listed]
        return max(
            n if stop and stop.kind is not Stopped.WAITING else max(most, n) for stop, n in stops
        )

    def snapshot(self, view: View, progress: Progress = silent) -> Snapshot:
        count = len(self._builders)
        if self.experiment.scenario.oracle.is_human and self._labelling is None:
            self._labelling = LabellingState.of(self.experiment, self.finish(progress), self.replay)
        for builder in self._builders:
            builder.withheld = self.replay.unasked.checks
        frames = tuple(
            builder.frame(view.query, part_of(progress, k, count), with_picture=k in view.on_stage)
            for k, builder in enumerate(self._builders)
        )
        self._listed = view.on_stage if view.is_exclusive else tuple(range(count))
        return Snapshot(
            self.experiment.scenario,
            self.canvas,
            max(len(frames[learner].queries) for learner in self._listed),
            frames,
            self.horizon,
            self._truth if view.truth and self.canvas.data.has_labels else None,
            tuple(spot.name for spot in self.experiment.oracle.blind_spots)
            or self.replay.epiphanies,
            (*self._notices, *self.replay.notices),
            self._labelling,
            self._listed,
            self._truth.spots if any(frame.epiphanies for frame in frames) else (),
            has_crowd=bool(self._labellers) or any(self.replay.people),
            region_owners=self._owners,
        )

    def look_ahead(self) -> bool:
        """Make one move of the run that is furthest behind. Return False once all stop or wait."""
        running = [h for h in self.histories if not h.run.stop and not h.run.questions]
        if running:
            min(running, key=len).step()
        return bool(running)

    @cached_property
    def _truth(self) -> Truth:
        return Truth.of(self.canvas, self.experiment.oracle)
