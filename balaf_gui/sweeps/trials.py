"""Running a batch of units. This is all that a worker process does."""

from collections.abc import Callable, Mapping, Sequence
from multiprocessing import current_process
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

from balaf_gui.core.cache import Cache
from balaf_gui.core.data import Dataset
from balaf_gui.core.errors import BalafError
from balaf_gui.core.progress import Cancelled, Progress, silent
from balaf_gui.engine.curve import Curve
from balaf_gui.engine.run import Run
from balaf_gui.recordings.as_crowd import read_recordings
from balaf_gui.scenario.build import Experiment, build, build_data, data_key
from balaf_gui.scenario.schema import ScenarioSpec
from balaf_gui.sweeps.regret import regrets

Outcome = tuple[int, int, float, float, str] | tuple[int, int, float, float, str, dict[str, Any]]
"""One learner's outcome is its queries, abstentions, accuracy, AUAC, and why it stopped.

Any further measures follow by name.
"""


class Batch(NamedTuple):
    results: list[tuple[int, list[Outcome] | str]]
    """Each unit comes with its learners' outcomes, or with why it failed."""
    seconds: float
    curves: Mapping[int, list[Curve]] = {}
    """If they were asked for, each unit that succeeded has its learners' curves."""
    notices: Sequence[str] = ()
    """They come from the first trial of each setting."""
    cpu_seconds: float = 0.0
    """Unlike `seconds`, CPU time does not grow when the machine is busy."""


class WorkerCache(Cache):
    """A sweep's cache of data. Sent to a worker process, it arrives as that process's own."""

    def __reduce__(self) -> tuple[Callable[[], Cache], tuple[()]]:
        return _cache_of_process, ()


def _cache_of_process() -> Cache:
    cache: Cache = vars(current_process()).setdefault("balaf_data", WorkerCache())
    return cache


def run_batch(
    units: Sequence[int],
    settings: int,
    scenarios: dict[int, ScenarioSpec],
    folder: Path,
    cache: Cache,
    with_curves: bool = False,
    progress: Progress = silent,
) -> Batch:
    started = perf_counter()
    results: list[tuple[int, list[Outcome] | str]] = []
    curves: dict[int, list[Curve]] = {}
    notices: list[str] = []
    data: tuple[ScenarioSpec, Dataset] | None = None
    for unit in units:
        trial, setting = divmod(unit, settings)
        scenario = scenarios[setting]
        scenario = scenario.model_copy(update={"seed": scenario.seed + trial})
        try:
            if data is None or data_key(data[0]) != data_key(scenario):
                data = scenario, build_data(scenario, folder, cache=cache)
            experiment = build(scenario, data[1], folder, read_recordings)
            notices += () if trial else experiment.notices()
            outcomes, drawn = _trial(experiment, with_curves, progress)
            results.append((unit, outcomes))
            if with_curves:
                curves[unit] = drawn
        except Cancelled:
            raise
        except BalafError as error:
            results.append((unit, str(error)))
        except Exception as error:  # One trial's fault must not cost the others.
            results.append((unit, f"{type(error).__name__}: {error}"))
    return Batch(results, perf_counter() - started, curves, notices)


def _trial(
    experiment: Experiment, with_curves: bool, progress: Progress
) -> tuple[list[Outcome], list[Curve]]:
    outcomes: list[Outcome] = []
    curves = []
    for learner in range(len(experiment.learners)):
        run = Run.of(experiment, learner)
        stop, queries = run.finish(progress).kind.value, len(run.queries)
        outcome = queries, queries - run.labels, run.accuracies[-1], run.auac, stop
        more = run.other_metrics | regrets(run, experiment.scenario)
        outcomes.append((*outcome, more) if more else outcome)
        if with_curves:
            curves.append(Curve.of(run))
    return outcomes, curves
