"""Which frames a take-home page holds, and their runs. None of it needs Qt."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from balaf_gui.app.scene_runs import SceneRun, SceneRunner
from balaf_gui.app.view import Page
from balaf_gui.core.cache import Cache
from balaf_gui.core.errors import BalafError
from balaf_gui.core.progress import Progress, step_of
from balaf_gui.core.spec import Parameter, Slider
from balaf_gui.lessons.homework.goals import GoalLine, check_goal
from balaf_gui.lessons.homework.stage_work import StageWork
from balaf_gui.lessons.lesson import Lesson, control_of
from balaf_gui.lessons.markup import escaped
from balaf_gui.lessons.offers import sliders
from balaf_gui.lessons.schema import Scene
from balaf_gui.scenario.document import Document
from balaf_gui.sweeps.exploration import value_at

_FRAMES, _FEWEST_STOPS, _MOST_STOPS = 100, 3, 16
"""The timelines of a page share this many frames, as far as its size allows."""


class Take(NamedTuple):
    """A scene as it is written, or with one of its sliders moved."""

    document: Document
    control: str = ""
    value: Any = None
    timeline: tuple[SceneRun, ...] = ()
    goal: tuple[GoalLine, ...] = ()


class PageScene(NamedTuple):
    question: SceneRun
    layers: list[SceneRun]
    """The scene's end, before each layer that it builds."""
    takes: list[Take]


def as_lesson(document: Document) -> Lesson:
    """Make one scene of a scenario, with the first two sliders of its oracle and its data."""
    scenario = document.scenario
    marked = [path for part in ("oracle.", "dataset.") for path in sliders(scenario, part)]
    scene = Scene(
        scenario="scenario",
        title=scenario.title[:200],
        text=escaped(scenario.description[:2000]),
        step=min(scenario.most_queries, 1_000_000),
        controls=("timeline", *marked[:2]),
    )
    return Lesson.of(scene, document)


def run_page(lesson: Lesson, progress: Progress) -> list[PageScene]:
    """The slow part, which may run on any thread."""
    plans = [[*_takes(*each)] for each in zip(lesson.scenes, lesson.documents, strict=True)]
    runner, cache, total, scenes = SceneRunner(), Cache(4), sum(map(len, plans)), []
    stops = min(max(_FRAMES // total, _FEWEST_STOPS), _MOST_STOPS)
    for index, (scene, plan) in enumerate(zip(lesson.scenes, plans, strict=True)):
        takes: list[Take] = []
        done, task = sum(map(len, plans[:index])), f"Running scene {index + 1} of {len(plans)}"
        for count, take in enumerate(plan, done):
            report = step_of(progress, count, total, task)
            moved = replace(lesson, documents=(take.document,) * len(plans))
            end = runner.run(moved, index, is_revealed=True, progress=report)
            take = take._replace(timeline=_timeline(runner, end, stops, report))
            if not takes:
                built = range(len(scene.build))
                layers = [end._replace(view=replace(end.view, built=k)) for k in built]
            if scene.exercise and scene.exercise.goal and not end.problem:
                work = StageWork(take.document)
                lines = check_goal(scene.exercise, plan[0].document, work, report, cache)
                take = take._replace(goal=tuple(lines))
            takes += [take] * (not (takes and end.problem))
        question = takes[0].timeline[0]
        if scene.question:
            question = runner.run(lesson, index, is_revealed=False, progress=report)
        scenes.append(PageScene(question, layers, takes))
    return scenes


def _timeline(
    runner: SceneRunner, end: SceneRun, stops: int, progress: Progress
) -> tuple[SceneRun, ...]:
    """Take even steps, and stop at the first epiphany and at the scene's own step."""
    scene, snapshot = end.view.scene, end.snapshot
    assert scene is not None
    plays = scene.first_query < scene.step
    if scene.is_slide or not snapshot or snapshot.labelling or end.view.page is not Page.STAGE:
        return (end,)
    if not plays and "timeline" not in scene.controls:
        return (end,)
    last = end if scene.step else runner.at(end, snapshot.scenario.most_queries, progress)
    first = min(scene.first_query, last.view.query) if plays else 0
    epiphanies = sorted(k + 1 for k in snapshot.frames[end.view.focus].epiphanies.values())
    queries = {*np.linspace(first, last.view.query, stops).round().astype(int).tolist()}
    return tuple(runner.at(end, query, progress) for query in sorted({*queries, *epiphanies[:1]}))


def _takes(scene: Scene, document: Document) -> Iterator[Take]:
    yield Take(document)
    if document.scenario.oracle.is_human or scene.is_slide or scene.page != "stage":
        return
    conditions = scene.exercise.conditions if scene.exercise else []
    for name in scene.controls:
        control = control_of(document, name)
        if control and (now := value_at(document.scenario, name)) is not None:
            named = (each.target for each in conditions if each.subject == name)
            wanted = [each for each in named if not isinstance(each, tuple)]
            for value in dict.fromkeys([*_values(control[1], now), *wanted]):
                if value != now:
                    with suppress(BalafError):  # Another setting may rule this value out.
                        yield Take(document.edited([(control[0], value)]), name, value)


def _values(parameter: Parameter, now: Any) -> list[Any]:
    if parameter.is_list or parameter.type not in (int, float):
        return [False, True] if parameter.type is bool else [*parameter.options[:5]]
    slider, low, high = parameter.marker(Slider), parameter.bound("ge"), parameter.bound("le")
    if parameter.type is int:
        is_small = now < 8 or parameter.name == "seed"
        return [now + k for k in range(1, 5)] if is_small else [now // 4, now // 2, 2 * now]
    if high is None or not slider:
        return [now / 4, now / 2, 2 * now, 4 * now] if now else [0.01, 0.1, 1.0]
    if slider.log_from:
        return [low or 0, *((now / 4, 4 * now) if now else (high / 16, high / 4)), high]
    return np.linspace(low or 0, high, 5).round(6).tolist()
