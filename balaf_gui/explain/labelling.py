"""What a person who labels needs to see: the question, the tray, and any conflict."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from balaf_gui.core.arrays import Floats, Points
from balaf_gui.core.data import Dataset
from balaf_gui.core.events import ABSTAIN, Step, Stopped
from balaf_gui.engine.replay import ReplayLog
from balaf_gui.engine.run import Run
from balaf_gui.explain.frames import points_of
from balaf_gui.models.hypotheses import whole_class
from balaf_gui.scenario.build import Experiment

_NEAR_TEXTS, _NEAR_POINTS, _NEAR_ROWS = 0.82, 0.5, 0.65
"""Items are together in the tray if they are within this share of the pool's usual distance."""
_SAMPLE = 300


class Question(NamedTuple):
    learner: int
    item: int
    after: int


class Conflict(NamedTuple):
    """No hypothesis gives all these labels, and without any one of them some does."""

    hypotheses: str
    items: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class LabellingState:
    replay: ReplayLog
    question: Question | None
    edge: int
    """The learner that is furthest on has made this many queries."""
    unrecorded: tuple[tuple[int, Step], ...]
    """These steps, given with their learners, asked about items that had been answered already."""
    tray: tuple[tuple[int, ...], ...]
    """The tray holds the items that stand as ⊥, in groups of similar ones."""
    conflict: Conflict | None

    @classmethod
    def of(cls, experiment: Experiment, runs: Sequence[Run], replay: ReplayLog) -> "LabellingState":
        """The runs have gone as far as the answers take them. The one furthest behind asks next."""
        waiting = [
            Question(learner, run.questions[0].item, run.passed_since)
            for learner, run in enumerate(runs)
            if run.questions
        ]
        conflicts = (_conflict(experiment, learner, run) for learner, run in enumerate(runs))
        unknown = [item for item, reply in replay.answers.items() if reply is ABSTAIN]
        question = min(waiting, key=lambda each: len(runs[each.learner].queries), default=None)
        edge = max(len(run.queries) for run in runs)
        steps = [(k, step) for k, run in enumerate(runs) for step in run.log[len(replay.log(k)) :]]
        tray, conflict = alike(experiment.data, unknown), next(filter(None, conflicts), None)
        return cls(replay, question, edge, tuple(steps), tray, conflict)


def alike(data: Dataset, items: Sequence[int]) -> tuple[tuple[int, ...], ...]:
    """Group the items by average linkage, the largest group first."""
    if len(items) < 2:
        return tuple((item,) for item in items)
    from scipy.cluster import hierarchy

    near = data.cache.get("near in the tray", lambda: _near(data))
    tree = hierarchy.linkage(_distances(points_of(data, items)), "average")
    groups: dict[int, list[int]] = {}
    for item, group in zip(items, hierarchy.fcluster(tree, near, "distance"), strict=True):
        groups.setdefault(group, []).append(item)
    return tuple(sorted(map(tuple, groups.values()), key=len, reverse=True))


def _near(data: Dataset) -> float:
    sample = np.unique(np.linspace(0, len(data.pool) - 1, _SAMPLE).astype(np.intp))
    usual = _distances(data.pool.points.take(sample))
    share = _NEAR_TEXTS if data.pool.points.is_sparse else _NEAR_POINTS if data.axes else _NEAR_ROWS
    return share * float(np.median(usual)) if len(usual) else 0.0


def _distances(points: Points) -> Floats:
    """Measure all pairs, by angle past two features, since a text's length should not count."""
    dots, squares = points.dots(points), points.squared_norms
    if points.dimension > 2:
        lengths = np.sqrt(np.maximum(squares, 1e-300))
        apart = 1 - dots / lengths / lengths[:, None]
    else:
        apart = np.sqrt(np.maximum(squares + squares[:, None] - 2 * dots, 0))
    return np.maximum(apart[np.triu_indices(len(points), 1)], 0)


def _conflict(experiment: Experiment, learner: int, run: Run) -> Conflict | None:
    data = experiment.data
    name = experiment.scenario.learners[learner].hypothesis_class(data.features)
    if not (name and run.stop and run.stop.kind in (Stopped.EXHAUSTED, Stopped.BUDGET)):
        return None
    labels = {query.item: query.reply for query in run.standing() if query.reply is not ABSTAIN}
    whole = whole_class(name, data.features)

    def fits(items: list[int]) -> bool:
        return whole.can_fit(points_of(data, items).dense(), np.array([labels[i] for i in items]))

    kept = list(labels)
    if fits(kept):
        return None
    for item in labels:
        if not fits(without := [other for other in kept if other != item]):
            kept = without
    return Conflict(name, tuple(kept))
