"""Running a batch of units. This is all that a worker process does."""

from collections.abc import Callable, Sequence
from functools import lru_cache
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

Outcome = tuple[int, int, float, float, str, dict[str, Any]]
"""One learner's queries, abstentions, accuracy, AUAC, why it stopped, and further measures by name.

A learning curve that is to be kept is the further measure "curve".
"""


class Batch(NamedTuple):
    results: list[tuple[int, list[Outcome] | str]]
    """Each unit comes with its learners' outcomes, or with why it failed."""
    seconds: float
    notices: Sequence[str] = ()
    """They come from the first trial of each setting."""
    cpu_seconds: float = 0.0
    """Unlike `seconds`, CPU time does not grow when the machine is busy."""


class WorkerCache(Cache):
    """A sweep's cache of data. Sent to a worker process, it arrives as that process's own."""

    def __reduce__(self) -> tuple[Callable[[], Cache], tuple[()]]:
        return _cache_of_process, ()


@lru_cache
def _cache_of_process() -> Cache:
    return WorkerCache()


def run_batch(
    units: Sequence[int],
    settings: int,
    scenarios: dict[int, ScenarioSpec],
    folder: Path,
    cache: Cache,
    curved: int = 0,
    progress: Progress = silent,
) -> Batch:
    """The units below `curved` keep their learning curves."""
    started = perf_counter()
    results: list[tuple[int, list[Outcome] | str]] = []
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
            results.append((unit, _trial(experiment, unit < curved, progress)))
        except Cancelled:
            raise
        except BalafError as error:
            results.append((unit, str(error)))
        except Exception as error:  # One trial's fault must not cost the others.
            results.append((unit, f"{type(error).__name__}: {error}"))
    return Batch(results, perf_counter() - started, notices)


def _trial(experiment: Experiment, with_curves: bool, progress: Progress) -> list[Outcome]:
    outcomes = []
    for learner in range(len(experiment.learners)):
        run = Run.of(experiment, learner)
        stop, queries = run.finish(progress).kind.value, len(run.queries)
        more: dict[str, Any] = run.other_metrics | regrets(run, experiment.scenario)
        if with_curves:
            more["curve"] = Curve.of(run)
        outcomes.append((queries, queries - run.labels, run.accuracies[-1], run.auac, stop, more))
    return outcomes
