"""Whether a scenario and its run reach a goal. The student's check and the marking are the same."""

import re
from functools import cached_property
from typing import Any, NamedTuple

from balaf_gui.core.cache import Cache
from balaf_gui.core.errors import BalafError, listed, nearest
from balaf_gui.core.events import DONE, Stopped
from balaf_gui.core.measures import MEASURES
from balaf_gui.core.progress import Progress, listening
from balaf_gui.engine.replay import NO_REPLAY, ReplayLog
from balaf_gui.engine.report import report
from balaf_gui.engine.room import start_run
from balaf_gui.lessons.exercise import RESULTS, SIGNS, Condition, Exercise, RunResult
from balaf_gui.lessons.homework.stage_work import StageWork
from balaf_gui.lessons.lesson import Lesson
from balaf_gui.models.policies import Objective, ratio
from balaf_gui.recordings.as_crowd import read_recordings
from balaf_gui.recordings.recording import recorded_data
from balaf_gui.scenario.build import Experiment, build
from balaf_gui.scenario.differences import Leaf, leaves
from balaf_gui.scenario.document import Document
from balaf_gui.scenario.schema import ScenarioSpec

_SHOWN_SIGNS = {"<=": "≤", ">=": "≥", "!=": "≠"}


class GoalLine(NamedTuple):
    words: str
    is_met: bool

    def __str__(self) -> str:
        return f"{'✓' if self.is_met else '✗'} {self.words}"


def check_goal(
    exercise: Exercise, written: Document, work: StageWork, progress: Progress, cache: Cache
) -> list[GoalLine]:
    """Work that changes what it may not, or that names a file of its own, is never run."""
    if name := work.foreign_file(written):
        return [GoalLine(f"It reads {name}, which is no file of this exercise", False)]
    if changed := _forbidden(exercise, written.scenario, work.document.scenario):
        return [GoalLine(f"Changed, though not allowed: {listed(changed, 4)}", False)]
    with listening(progress):
        outcome = _GoalRuns(work, progress, cache)
        return [outcome.line(condition) for condition in exercise.conditions]


def changeable(exercise: Exercise, scenario: ScenarioSpec) -> list[str]:
    settings = _settings(scenario)
    found = (
        next((_label(leaf) for at, leaf in settings.items() if _is_under(at, path)), path)
        for path in exercise.may_change
    )
    return list(dict.fromkeys(found))


def check_paths(lesson: Lesson) -> None:
    """Refuse a goal that names what its scenario lacks, since nobody could reach it."""
    for index, exercise in lesson.exercises.items():
        if cause := _unknown_path(exercise, lesson.documents[index].scenario):
            raise BalafError(cause, file=lesson.path, place=("scenes", index, "exercise"))


def _unknown_path(exercise: Exercise, scenario: ScenarioSpec) -> str | None:
    settings = _settings(scenario)
    for path in exercise.may_change:
        is_new_learner = re.fullmatch(r"learners\.\d", path)
        if not (is_new_learner or any(_is_under(at, path) for at in settings)):
            return f'the scenario has no setting "{path}". {nearest(path, settings)}'
    for subject, _, target in exercise.conditions:
        results = [each for each in (subject, target) if isinstance(each, RunResult)]
        if any(each.name == "greedy" for each in results) and not scenario.dataset.exact_prior:
            return 'greedy needs a dataset with exact priors, such as "tiny".'
        paths = [f"learners.{each.learner}" for each in results]
        for path in [*paths, subject] if isinstance(subject, str) else paths:
            if path not in settings and not any(_is_under(path, p) for p in exercise.may_change):
                return f'the scenario has no setting "{path}". {nearest(path, settings)}'
    return None


def _settings(scenario: ScenarioSpec) -> dict[str, Leaf]:
    found = {leaf.path: leaf for leaf in leaves(scenario)}
    kinds = (leaf for leaf in found.values() if leaf.is_table and isinstance(leaf.value, str))
    return found | {f"{leaf.path}.kind": leaf for leaf in kinds}


def _is_under(path: str, allowed: str) -> bool:
    pattern = re.escape(allowed).replace(r"\*", r"\d+")
    return bool(re.fullmatch(rf"{pattern}(\..+)?", path))


def _forbidden(exercise: Exercise, written: ScenarioSpec, theirs: ScenarioSpec) -> list[str]:
    before, after = ({leaf.path: leaf for leaf in leaves(each)} for each in (written, theirs))
    found: dict[str, str] = {}
    for path, leaf in (before | after).items():
        is_length = leaf.is_table and type(leaf.value) is int  # The entries show the change.
        is_same = path in before and path in after and before[path].value == after[path].value
        is_free = any(_is_under(path, each) for each in (*exercise.may_change, *found))
        if not (is_length or is_same or is_free):
            found[path] = _label(leaf)
    return list(dict.fromkeys(found.values()))


def _label(leaf: Leaf) -> str:
    return leaf.parameter.label[:1].upper() + leaf.parameter.label[1:]


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return f"{value:,.4g}" if abs(value) < 1000 else f"{value:,.0f}"
    return "none" if value is None else str(value)[:40]


class _GoalRuns:
    def __init__(self, work: StageWork, progress: Progress, cache: Cache) -> None:
        self._work, self._progress, self._cache = work, progress, cache
        self._scenario = work.document.scenario
        self._reports: dict[int, dict[str, Any]] = {}

    def line(self, condition: Condition) -> GoalLine:
        subject, sign, target = condition
        if isinstance(subject, RunResult):
            name, value = self._name(subject), self._result(subject)
        else:
            leaf = _settings(self._scenario).get(subject)
            name, value = (_label(leaf), leaf.value) if leaf else (subject, None)
        wanted = self._result(target) if isinstance(target, RunResult) else target
        are_numbers = isinstance(value, int | float) and isinstance(wanted, int | float)
        are_words = isinstance(value, str) and isinstance(wanted, str) and sign in ("=", "!=")
        is_met = (are_numbers or are_words) and SIGNS[sign](value, wanted)
        if wanted is True and sign == "=":
            return GoalLine(name, is_met)
        other = f"{self._name(target)}, " if isinstance(target, RunResult) else ""
        now = "" if is_met and sign == "=" else f" (now {_shown(value)})"
        words = f"{name} {_SHOWN_SIGNS.get(sign, sign)} {other}{_shown(wanted)}{now}"
        return GoalLine(words, is_met)

    def _name(self, result: RunResult) -> str:
        captions, words = self._scenario.captions, RESULTS[result.name]
        if result.name == "greedy" or len(captions) == 1:
            return words[:1].upper() + words[1:]
        who = dict(enumerate(captions)).get(result.learner, f"Learner {result.learner + 1}")
        return f"{who}: {words}"

    def _result(self, result: RunResult) -> object:
        scenario, index = self._scenario, result.learner
        if result.name == "greedy":
            prior = scenario.dataset.exact_prior
            return ratio(prior, scenario.budget, Objective.AVERAGE) if prior else None
        if index >= len(scenario.learners):
            return None
        if index not in self._reports:
            run = start_run(self._experiment, index, self._replay)
            found = report(scenario.names[index], run, run.finish(self._progress), scenario.model)
            self._reports[index] = found | {
                "labels": run.labels,
                "converged": Stopped(found["stopped"]) in DONE,
            }
        measure = MEASURES.get(result.name)
        return self._reports[index][measure.name if measure else result.name]

    @cached_property
    def _experiment(self) -> Experiment:
        scenario, folder = self._scenario, self._work.document.folder
        data = recorded_data(self._work.recording, scenario, folder, self._progress, self._cache)
        return build(scenario, data, folder, read_recordings)

    @cached_property
    def _replay(self) -> ReplayLog:
        document, recording = self._work
        return recording.under(document).replay(self._experiment.data) if recording else NO_REPLAY
