"""Students' recordings, replayed and grouped by their items. The files are only ever read."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from balaf_gui.core.answers import Answers
from balaf_gui.core.arrays import Floats
from balaf_gui.core.cache import Cache
from balaf_gui.core.errors import BalafError
from balaf_gui.core.events import ABSTAIN, SOLE_LABELLER, Reply, Stop
from balaf_gui.core.files import beside
from balaf_gui.core.own_modules import file_digest
from balaf_gui.core.progress import Progress
from balaf_gui.core.words import pseudonym
from balaf_gui.engine.metrics import accuracy
from balaf_gui.engine.replay import ReplayLog
from balaf_gui.engine.run import Run
from balaf_gui.explain.canvas import Canvas
from balaf_gui.recordings.cohort import Cohort, Student
from balaf_gui.recordings.fingerprint import fingerprint
from balaf_gui.recordings.recording import Recording, recorded_data
from balaf_gui.scenario.build import Experiment, build


class HandedRecording(NamedTuple):
    name: str
    path: Path
    recording: Recording
    content: bytes | str
    """It is the same for an exact copy."""
    exercise: str = ""


class Cohorts:
    """It builds each dataset once, even if each student has a copy of its file."""

    def __init__(self, everyone: Sequence[HandedRecording]) -> None:
        self._everyone = [each.recording for each in everyone if each.recording.answers]
        self._cache = Cache()
        self._content = cache(_content)
        self._canvases: dict[object, Canvas] = {}
        self._originals: dict[object, str] = {}
        self._found: dict[object, Cohort] = {}

    def largest_first(self) -> list[Cohort]:
        return sorted(self._found.values(), key=lambda cohort: -len(cohort.students))

    def add(self, handed: HandedRecording, shown: str, progress: Progress) -> None:
        if not handed.recording.document.scenario.oracle.is_human:
            raise BalafError("is a run with a simulated oracle, and not a person's answers.")
        if not handed.recording.answers:
            raise BalafError("has no answers.")
        if original := self._originals.get((handed.content, handed.exercise)):
            raise BalafError(f"is an exact copy of {original}.")
        canvas = self._canvas(handed.recording, progress)
        students = _replay(handed, canvas, progress)
        self._originals[handed.content, handed.exercise] = shown
        key = fingerprint(canvas.data), canvas.data.classes, handed.exercise
        before = self._found.get(key, Cohort(canvas, ()))
        self._found[key] = Cohort(before.canvas, (*before.students, *students), handed.exercise)

    def _canvas(self, recording: Recording, progress: Progress) -> Canvas:
        folder, scenario = recording.document.folder, recording.document.scenario
        spec = scenario.dataset
        files = {key: beside(folder, name) for key, name in spec.data_files.items()}
        contents = tuple((key, self._content(path)) for key, path in files.items())
        settings = spec.kind, spec.model_dump_json(exclude=set(files)), scenario.seed
        if (key := (*settings, contents, *scenario.model.vectors)) not in self._canvases:
            others = (each for each in self._everyone if spec.is_own and each.fits(scenario))
            data = recorded_data(recording, scenario, folder, progress, self._cache, others)
            self._canvases[key] = Canvas.of(data)
        return self._canvases[key]


def _content(path: Path) -> str:
    """Return a digest of a file, and the real path of anything else."""
    return file_digest(path) if os.path.isfile(path) else os.path.realpath(path)  # noqa: PTH113


def _replay(handed: HandedRecording, canvas: Canvas, progress: Progress) -> list[Student]:
    name, path, recording = handed[:3]
    document, replay = recording.document, recording.replay(canvas.data)
    experiment = build(document.scenario, canvas.data, document.folder)
    if replay.is_room or replay.voters:
        return list(_people(handed, experiment, replay, progress))
    if not replay.answers:
        raise BalafError("has no answer to a query, or only answers that are set aside.")
    run = Run.of(experiment, 0, replay)
    while not isinstance(run.step(), Stop):
        progress("Replaying", None)
    ruled = {item: group.name for group in replay.groups for item in group.labels}
    now, first = replay.answers, replay.first_replies
    relabelled = {item: name for item, name in ruled.items() if now.get(item) != first.get(item)}
    curves = np.array(run.accuracies), _wasted(query.reply for query in run.queries)
    stars = tuple(index + 1 for index, relabel in run.relabels if not relabel.is_addition)
    return [Student(name, path, recording, replay, relabelled, *curves, stars)]


def _people(
    handed: HandedRecording, experiment: Experiment, replay: ReplayLog, progress: Progress
) -> Iterator[Student]:
    """Each person of a room who had cards of their own, or else who voted, is a student."""
    budget = experiment.scenario.budget if replay.is_room else None
    path, recording, numbers = handed.path, handed.recording, handed.recording.labellers
    relabels = (relabel for step in replay.log(0) for relabel in step.relabels)
    groups = {item: replay.epiphanies[each.number] for each in relabels for item, _ in each.labels}
    for name, all_ in (replay.people if replay.is_room else replay.voters).items():
        progress("Replaying", None)
        queries = dict(islice(all_.queries.items(), budget))
        own = Answers(queries, all_.later, {item: all_.seconds[item] for item in queries})
        learned = (i for i, reply in own.standing.items() if own.first[i] is ABSTAIN is not reply)
        relabelled = {item: groups.get(item, "a second vote") for item in learned}
        log = ReplayLog((), {SOLE_LABELLER: own}, tuple(dict.fromkeys(relabelled.values())))
        curves = np.array(_alone(experiment, own)), _wasted(own.first.values())
        alias = pseudonym(numbers[name] - 1)
        yield Student(name, path, recording, log, relabelled, *curves, (), alias)


def _wasted(replies: Iterable[Reply]) -> Floats:
    return np.cumsum([0, *(reply is ABSTAIN for reply in replies)], dtype=float)


def _alone(experiment: Experiment, own: Answers) -> list[float]:
    """Return the accuracy after each answer of a classifier that has had only this person's."""
    scenario, data = experiment.scenario, experiment.data
    if not data.has_labels or max(own.standing) >= len(data.pool):  # A stream goes past its pool.
        return [np.nan] * (len(own.standing) + 1)
    spec = scenario.learners[0].own_model or scenario.model
    model = spec.label_model(data.pool.points, len(data.classes), scenario.seed)
    for item, label in experiment.given.labels:
        model = model.given(item, label)
    curve = [accuracy(model, data)]
    for item, reply in own.standing.items():
        if reply is not ABSTAIN and item not in model.items:
            model = model.given(item, reply)
        curve.append(curve[-1] if reply is ABSTAIN else accuracy(model, data))
    return curve
