"""Running a plan into a folder."""

from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import suppress
from pathlib import Path
from time import monotonic
from typing import Any

import joblib

from balaf_gui.core.cache import Cache
from balaf_gui.core.errors import BalafError, MissingDataError
from balaf_gui.core.files import InUseError
from balaf_gui.core.progress import Progress, listening, silent
from balaf_gui.recordings.as_crowd import read_recordings
from balaf_gui.scenario.build import build, build_data
from balaf_gui.sweeps.curves import units_with_curves
from balaf_gui.sweeps.exploration import coarse_to_fine, is_heat_map
from balaf_gui.sweeps.folder import SweepFolder, open_folder
from balaf_gui.sweeps.plan import Plan
from balaf_gui.sweeps.results import Results
from balaf_gui.sweeps.trials import WorkerCache, run_batch
from balaf_gui.sweeps.workers import outcomes

Watcher = Callable[[Results, float | None], None]
"""It is told the seconds left at the start and after each batch, and may raise `Cancelled`."""

_BATCH_SECONDS = 0.4
_TABLE_SECONDS = 3.0
"""The tables are rewritten this often, or less if that takes over a thirtieth of the time."""


def sweep(
    plan: Plan,
    path: Path,
    watch: Watcher,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
    may_shrink: bool = False,
) -> Results:
    """Run what the folder lacks. However it ends, the tables hold all that has finished."""
    cache = WorkerCache()
    _require_runnable(plan, progress, cache)
    with open_folder(path, plan, may_shrink=may_shrink) as folder:
        try:
            watch(folder.results, None)
            if pending := folder.results.pending:
                _run(pending, folder, watch, jobs, scheduler, cache)
        except BrokenExecutor as error:
            cause = "a worker died, perhaps for want of memory. Resume with fewer jobs."
            raise BalafError(cause) from error
        finally:
            folder.write_tables()
    return folder.results


def _require_runnable(plan: Plan, progress: Progress, cache: Cache) -> None:
    """Raise if no setting can be built, since that is bad input. This fills the data's cache."""
    first = None
    for setting in plan.settings:
        try:
            scenario, folder = setting.scenario, plan.document.folder
            with listening(progress):
                build(
                    scenario, build_data(scenario, folder, progress, cache), folder, read_recordings
                )
        except MissingDataError:
            raise
        except BalafError as error:
            first = first or error
        else:
            return
    assert first is not None
    raise first


def _run(
    pending: list[int],
    folder: SweepFolder,
    watch: Watcher,
    jobs: int | None,
    scheduler: str | None,
    cache: Cache,
) -> None:
    plan = folder.results.plan
    count, data_folder = len(plan.settings), plan.document.folder.absolute()
    curved = units_with_curves(plan)
    size, done, worked = 1, 0, 0.0
    if is_heat_map(plan.document.scenario.sweep, plan.axes):
        lacking = set(pending)
        pending = [unit for unit in coarse_to_fine(plan) if unit in lacking]

    def tasks() -> Iterator[Any]:
        start = 0
        while units := pending[start : start + size]:
            start += len(units)
            scenarios = {s: plan.settings[s].scenario for s in {unit % count for unit in units}}
            yield joblib.delayed(run_batch)(
                units, count, scenarios, data_folder, cache, units[0] < curved
            )

    tables_due = monotonic() + _TABLE_SECONDS
    first: tuple[float, int] | None = None
    with outcomes(tasks(), jobs, scheduler) as batches:
        watch(folder.results, None)  # A cancel just before this had no workers to end.
        for batch in batches:
            folder.add(batch)
            done, worked = done + len(batch.results), worked + batch.seconds
            in_time = int(_BATCH_SECONDS * done / max(worked, 1e-9))
            size = max(1, min(in_time, 8 * len(batch.results)))
            if (now := monotonic()) > tables_due:
                with suppress(InUseError):  # It may be closed by the end.
                    folder.write_tables()
                tables_due = now + max(_TABLE_SECONDS, 30 * (monotonic() - now))
            first = first or (now, done)  # Starting the workers says nothing about the pace.
            pace = (now - first[0]) / (done - first[1]) if now > first[0] + 1 else None
            watch(folder.results, pace and pace * (len(pending) - done))
