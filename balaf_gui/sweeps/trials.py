"""Running a batch of units. This is all that a worker process does."""

from collections.abc import Callable, Sequence
from multiprocessing import current_process
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

from balaf_gui.core.cache import Cache
from balaf_gui.core.data import Dataset
from balaf_gui.core.errors import BalafError
from balaf_gui.engine.run import Run
from balaf_gui.scenario.build import Experiment, build, build_data
from balaf_gui.scenario.schema import ScenarioSpec

Outcome = tuple[int, int, float, float, str]
"""One learner's outcome is its queries, abstentions, accuracy, AUAC, and why it stopped."""


class Batch(NamedTuple):
    results: list[tuple[int, list[Outcome] | str]]
    """Each unit comes with its learners' outcomes, or with why it failed."""
    seconds: float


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
) -> Batch:
    started = perf_counter()
    results: list[tuple[int, list[Outcome] | str]] = []
    data: tuple[ScenarioSpec, Dataset] | None = None
    for unit in units:
        trial, setting = divmod(unit, settings)
        scenario = scenarios[setting]
        scenario = scenario.model_copy(update={"seed": scenario.seed + trial})
        try:
            if data is None or not _same_data(data[0], scenario):
                data = scenario, build_data(scenario, folder, cache=cache)
            results.append((unit, _outcomes(build(scenario, data[1], folder))))
        except BalafError as error:
            results.append((unit, str(error)))
        except Exception as error:  # One trial's fault must not cost the others.
            results.append((unit, f"{type(error).__name__}: {error}"))
    return Batch(results, perf_counter() - started)


def _same_data(a: ScenarioSpec, b: ScenarioSpec) -> bool:
    return a.seed == b.seed and a.dataset == b.dataset


def _outcomes(experiment: Experiment) -> list[Outcome]:
    outcomes = []
    for learner in range(len(experiment.learners)):
        run = Run.of(experiment, learner)
        stop, queries = run.finish(), len(run.queries)
        outcomes.append(
            (queries, queries - run.labels, run.accuracies[-1], run.auac, stop.kind.value)
        )
    return outcomes
