"""What a person who labels needs to see: the question and the tray."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from balaf_gui.core.data import Card
from balaf_gui.core.events import Step
from balaf_gui.engine.replay import ReplayLog
from balaf_gui.engine.run import Run
from balaf_gui.explain.predictions import Predictions
from balaf_gui.explain.spot_check import SpotCheck
from balaf_gui.explain.tray import piles
from balaf_gui.scenario.build import Experiment


class Question(NamedTuple):
    learner: int
    item: int
    after: int


@dataclass(frozen=True, eq=False)
class LabellingState:
    replay: ReplayLog
    question: Question | None
    edge: int
    """The learner that is furthest on has made this many queries."""
    unrecorded: tuple[tuple[int, Step], ...]
    """These steps, given with their learners, asked about items that had been answered already."""
    tray: tuple[tuple[int, ...], ...]
    """The tray holds the items that stand as ⊥ or were fetched, in piles of similar ones."""
    taken: frozenset[int]
    """These items are answered, given, in the tray or being asked, and cannot be fetched."""
    evidence: tuple[tuple[int, Card], ...]
    """The items that were met have brought these further examples."""
    spot_checks: tuple[SpotCheck, ...]
    """There is one for each learner, as it is now."""

    @classmethod
    def of(cls, experiment: Experiment, runs: Sequence[Run], replay: ReplayLog) -> "LabellingState":
        """The runs have gone as far as the answers take them. The one furthest behind asks next."""
        waiting = [
            Question(learner, run.questions[0].item, run.passed_since)
            for learner, run in enumerate(runs)
            if run.questions
        ]
        edge = max(len(run.queries) for run in runs)
        if replay.inherited is not None:  # Learners that share their answers take turns to ask.
            waiting.sort(key=lambda each: (each.learner - edge) % len(runs))
        question = min(waiting, key=lambda each: len(runs[each.learner].queries), default=None)
        steps = [(k, step) for k, run in enumerate(runs) for step in run.log[len(replay.log(k)) :]]
        taken = frozenset((*replay.replies, *replay.tray, *dict(experiment.given.labels)))
        taken |= {*replay.unasked.checks, *replay.unasked.labels, *(each.item for each in waiting)}
        checks = tuple(_spot_check(experiment, k, run, replay) for k, run in enumerate(runs))
        tray = piles(experiment.data, replay.tray)
        evidence = experiment.data.raw.evidence({*replay.replies, *replay.tray})
        return cls(replay, question, edge, tuple(steps), tray, taken, evidence, checks)


def _spot_check(experiment: Experiment, learner: int, run: Run, replay: ReplayLog) -> SpotCheck:
    if not (checks := replay.unasked.checks):
        return SpotCheck()
    points = experiment.data.points_of([*checks])
    made = Predictions.of(experiment, learner, run.learner, run.events, points)
    return SpotCheck.of(made.labels, [*checks.values()], ~made.is_unknown)
