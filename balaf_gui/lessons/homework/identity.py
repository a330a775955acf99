"""The identity of an exercise, and which of a student's work belongs to it.

An exercise is known by what the student was shown. That needs no key in the lesson's file, which
a copied scene would repeat and a rewritten task would keep. Titles only settle ties.
"""

import hashlib
import json
from collections import defaultdict
from contextlib import suppress
from enum import Enum, auto
from operator import attrgetter
from statistics import fmean
from typing import Any, NamedTuple

from balaf_gui.core.cache import Cache
from balaf_gui.core.errors import BalafError
from balaf_gui.lessons.homework.hand_in import HandIn, SceneWork, scene_names
from balaf_gui.lessons.homework.students_copy import WITHHELD, scenario_for_students
from balaf_gui.lessons.lesson import Lesson, lesson_spec, named_scenarios, scenario_of
from balaf_gui.lessons.schema import Scene
from balaf_gui.scenario.differences import settings_of
from balaf_gui.scenario.document import Document

_NOT_DETAILS: dict[str, Any] = WITHHELD | {
    **dict.fromkeys(("title", "scenario", "set"), True),
    "exercise": {*WITHHELD["exercise"], "task", "marks"},
}
_EXACT = ("task", "details", "settings", "title"), ("task", "details", "settings")
_SAME_TASK = ("task", "details"), ("task", "settings"), ("task",)
_GUESSES = ("details", "settings"), ("title",)
"""Work and exercises are paired by these parts of their keys, the best evidence first."""


class ExerciseKey(NamedTuple):
    task: str
    details: str
    settings: str
    title: str


class Fit(Enum):
    SAME = auto()
    CHANGED = auto()
    """The task is the same, but its scenario, choices or other details are not."""
    REWORDED = auto()
    """The work may be for another task."""
    NOT_GIVEN = auto()


class Pairing(NamedTuple):
    work: dict[int, SceneWork]
    """Each scene with an exercise has an entry, which is blank if there is no work."""
    fits: dict[int, Fit]
    strays: tuple[SceneWork, ...]
    saw_truth: tuple[str, ...]
    """The scenes have the titles that the lesson gives them now."""


class Exercises:
    def __init__(self, lesson: Lesson) -> None:
        self.lesson, self._cache = lesson, Cache(500)
        scenes = zip(scene_names(lesson), lesson.scenes, lesson.documents, strict=True)
        self.blank = {
            index: _blank(name, scene, scenario_for_students(document))
            for index, (name, scene, document) in enumerate(scenes)
            if scene.exercise
        }
        self._keys = {index: self._key(blank) for index, blank in self.blank.items()}

    def share_of(self, hand_in: HandIn) -> float:
        """Return the share of the tasks in a student's copy that this lesson sets too."""
        tasks, theirs = {key.task for key in self._keys.values()}, self._shown(hand_in)
        return fmean(_words(work.task) in tasks for work in theirs) if theirs else 0

    def pair(self, hand_in: HandIn) -> Pairing:
        shown = self._shown(hand_in)
        theirs = [*shown, *hand_in.set_aside]
        left, wanted = dict(enumerate(map(self._key, theirs))), dict(self._keys)
        work = dict(self.blank)
        fits = dict.fromkeys(work, Fit.NOT_GIVEN if self._copy(hand_in) else Fit.SAME)
        titles = {blank.scene: f"{blank.scene} (removed)" for blank in self.blank.values()}
        for parts in (*_EXACT, *_SAME_TASK, *_GUESSES):
            offered = {at: key for at, key in left.items() if at < len(shown) or parts in _EXACT}
            for index, at in self._sure_pairs(wanted, offered, parts):
                del wanted[index], left[at]
                work[index], fits[index] = theirs[at], Fit.SAME
                if at < len(shown):
                    titles[shown[at].scene] = self.blank[index].scene
                if parts in _GUESSES:
                    fits[index] = Fit.REWORDED
                elif parts in _SAME_TASK and theirs[at].details:
                    fits[index] = Fit.CHANGED
        strays = tuple(theirs[at] for at in left if not theirs[at].is_blank)
        return Pairing(work, fits, strays, tuple(titles.get(n, n) for n in hand_in.saw_truth))

    def _sure_pairs(
        self,
        wanted: dict[int, ExerciseKey],
        offered: dict[int, ExerciseKey],
        parts: tuple[str, ...],
    ) -> list[tuple[int, int]]:
        """Pair those that agree in these parts, if the match is unique. Duplicates count once."""
        groups: dict[object, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for side, keys in enumerate((wanted, offered)):
            for at, key in keys.items():
                groups[attrgetter(*parts)(key)][side].append(at)
        pairs, marking = [], attrgetter("exercise.answer", "exercise.tolerance", "exercise.marks")
        for own, theirs in groups.values():
            versions = {(marking(self.lesson.scenes[k]), wanted[k]._replace(title="")) for k in own}
            if len(versions) == len(theirs) == 1:
                pairs.append((own[0], theirs[0]))
        return pairs

    def _key(self, work: SceneWork) -> ExerciseKey:
        """Scenarios are compared by their settings, so neither layout nor format counts."""

        def settings() -> str:
            with suppress(BalafError):
                return repr(settings_of(Document.parse(work.given).scenario))
            return ""

        given = self._cache.get(("scenario", work.given), settings)
        return ExerciseKey(_words(work.task), work.details, given, work.scene)

    def _copy(self, hand_in: HandIn) -> dict[str, SceneWork]:
        """Return the exercises of the lesson in a hand-in. No file that it names is read."""

        def read() -> dict[str, SceneWork]:
            found, shipped = {}, named_scenarios()
            with suppress(BalafError):
                spec = lesson_spec(hand_in.lesson_text)
                for name, scene in zip(scene_names(spec), spec.scenes, strict=True):
                    if scene.exercise:
                        given = spec.scenarios.get(scene.scenario, "")
                        if not given and scene.scenario in shipped:
                            document = scenario_of(scene.scenario, {}, self.lesson.path)
                            given = document.with_settings(scene.set).text
                        found[name] = _blank(name, scene, given)
            return found

        return self._cache.get(("lesson", hand_in.lesson_text), read)

    def _shown(self, hand_in: HandIn) -> list[SceneWork]:
        """List a student's work, and a blank for each exercise that they have not tried.

        Work of format 1 does not say what was shown, so the lesson in the hand-in supplies that.
        """
        copy, found = self._copy(hand_in), []
        untried = dict(copy)
        for work in hand_in.work:
            retitled = (name for name, blank in untried.items() if blank.task == work.task)
            blank = untried.pop(work.scene if work.scene in copy else next(retitled, ""), None)
            keys = {}
            if copy and not work.details:
                keys = {"details": "unknown"}
                if blank and blank.task == work.task:
                    keys = {"details": blank.details, "given": blank.given}
            found.append(work.model_copy(update=keys))
        return [*found, *untried.values()]


def _words(task: str) -> str:
    return " ".join(task.split())


def _blank(title: str, scene: Scene, given: str) -> SceneWork:
    assert scene.exercise is not None
    details = scene.model_dump(mode="json", exclude_defaults=True, exclude=_NOT_DETAILS)
    for key in ("choices", "goal", "may_change"):
        details["exercise"].get(key, []).sort()
    digest = hashlib.sha256(json.dumps(details, sort_keys=True).encode()).hexdigest()[:16]
    return SceneWork(scene=title, task=scene.exercise.task, details=digest, given=given)
