"""Running a plan into a folder."""

from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import suppress
from pathlib import Path
from time import monotonic
from typing import Any

import joblib
import numpy as np

from balaf_gui.core.cache import Cache
from balaf_gui.core.errors import BalafError, MissingDataError
from balaf_gui.core.progress import Progress, listening, silent
from balaf_gui.recordings.as_crowd import read_recordings
from balaf_gui.scenario.build import build, build_data, data_key
from balaf_gui.sweeps.curves import units_with_curves
from balaf_gui.sweeps.exploration import coarse_to_fine, is_heat_map
from balaf_gui.sweeps.folder import SweepFolder, open_folder
from balaf_gui.sweeps.plan import Plan
from balaf_gui.sweeps.results import Results
from balaf_gui.sweeps.trials import Batch, WorkerCache, run_batch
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
    _require_unchanged(plan)
    plan.require_current_code()
    notices = _require_runnable(plan, progress, cache)
    with open_folder(path, plan, may_shrink=may_shrink) as folder:
        try:
            folder.add(Batch([], 0.0, notices=notices))
            watch(folder.results, None)
            if pending := folder.results.pending:
                if not folder.is_of_this_release:
                    _require_same_results(folder, progress, cache)
                _run(pending, folder, watch, jobs, scheduler, cache)
        except BrokenExecutor as error:
            cause = "a worker died, perhaps for want of memory. Resume with fewer jobs."
            raise BalafError(cause) from error
        finally:
            folder.write_tables()
    return folder.results


def _require_unchanged(plan: Plan) -> None:
    if changed := plan.changed_files():
        raise BalafError(
            "was changed during the sweep, so the sweep has stopped. The trials from before are "
            "kept. To resume, put the file back as it was. To use it as it is, start a new sweep.",
            file=changed[0],
        )


def _require_same_results(folder: SweepFolder, progress: Progress, cache: Cache) -> None:
    """A release may correct a result, so repeat a finished trial of each dataset to see."""
    kept, plan = folder.results, folder.results.plan
    scenarios = {index: setting.scenario for index, setting in enumerate(plan.settings)}
    count, again = len(scenarios), Results(plan)
    done = sorted({*range(plan.units)} - {*kept.pending})
    units = [*{data_key(scenarios[unit % count]): unit for unit in done}.values()]
    batch = run_batch(units, count, scenarios, plan.document.folder, cache, progress=progress)
    again.add(batch.results)
    places = np.divmod(np.array(units, int), count)
    if not np.allclose(again.table[places], kept.table[places], equal_nan=True):
        cause = "is from another release of BALAF, whose results differ. Choose another folder."
        raise BalafError(cause, file=folder.path)


def _require_runnable(plan: Plan, progress: Progress, cache: Cache) -> list[str]:
    """Return the notices of the first setting that can be built. If none can, that is bad input."""
    first = None
    for setting in plan.settings:
        try:
            scenario, folder = setting.scenario, plan.document.folder
            with listening(progress):
                data = build_data(scenario, folder, progress, cache)
                return build(scenario, data, folder, read_recordings).notices()
        except MissingDataError:
            raise
        except BalafError as error:
            first = first or error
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
            _require_unchanged(plan)
            folder.add(batch)
            done, worked = done + len(batch.results), worked + batch.seconds
            in_time = int(_BATCH_SECONDS * done / max(worked, 1e-9))
            size = max(1, min(in_time, 8 * len(batch.results)))
            if (now := monotonic()) > tables_due:
                with suppress(BalafError):  # A table that is open may be closed by the end.
                    folder.write_tables()
                tables_due = now + max(_TABLE_SECONDS, 30 * (monotonic() - now))
            first = first or (now, done)  # Starting the workers says nothing about the pace.
            pace = (now - first[0]) / (done - first[1]) if now > first[0] + 1 else None
            watch(folder.results, pace and pace * (len(pending) - done))
