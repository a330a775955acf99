from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from time import monotonic

import numpy as np

from balaf_gui.core.cache import Cache
from balaf_gui.core.errors import BalafError, MissingDataError
from balaf_gui.core.progress import Progress, listening, silent
from balaf_gui.recordings.as_crowd import read_recordings
from balaf_gui.scenario.build import build, build_data, data_key
from balaf_gui.sweeps.curves import units_with_curves
from balaf_gui.sweeps.driver import Trials, require_unchanged
from balaf_gui.sweeps.exploration import coarse_to_fine, is_heat_map
from balaf_gui.sweeps.folder import SweepFolder, open_folder
from balaf_gui.sweeps.plan import Plan
from balaf_gui.sweeps.results import Results
from balaf_gui.sweeps.trials import Batch, WorkerCache
from balaf_gui.sweeps.workers import workers_for

Watcher = Callable[[Results, float | None], None]
"""It is told the seconds left at the start and after each batch, and may raise `Cancelled`."""

_DIFFERS = "is from another release of BALAF, whose results differ."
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
) -> Results:
    """Run what the folder lacks. However it ends, the tables hold all that has finished.

    `progress` follows the reading of the data. During the trials it is only a chance to cancel.
    """
    cache = WorkerCache()
    require_unchanged(plan)
    plan.require_current_code()
    notices = _require_runnable(plan, progress, cache)
    with open_folder(path, plan) as folder:
        try:
            if folder.is_of_this_release or _has_same_results(folder, progress, cache):
                folder.add(Batch([], 0.0, notices=notices))
            elif folder.results.pending:
                raise BalafError(f"{_DIFFERS} Choose another folder.", file=path)
            else:
                folder.results.notices += (f"This folder {_DIFFERS} Sweep into a new one.",)
            watch(folder.results, None)
            if folder.results.pending:
                trials = _FolderTrials(folder, watch, cache)
                with closing(workers_for(jobs, scheduler)) as workers:
                    trials.run(lambda *_: progress("", None), workers)
        finally:
            folder.write_tables()
    return folder.results


def _has_same_results(folder: SweepFolder, progress: Progress, cache: WorkerCache) -> bool:
    """A release may correct a result, so repeat a finished trial of each dataset to see."""
    kept, plan = folder.results, folder.results.plan
    scenarios = [setting.scenario for setting in plan.settings]
    count = len(scenarios)
    done = sorted({*range(plan.units)} - {*kept.pending})
    units = [*{data_key(scenarios[unit % count]): unit for unit in done}.values()]
    trials = Trials(plan, units)
    trials.cache = cache
    again = trials.run(progress)
    places = np.divmod(np.array(units, int), count)
    return np.allclose(again.table[places], kept.table[places], equal_nan=True)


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


class _FolderTrials(Trials):
    batch_seconds = 0.4

    def __init__(self, folder: SweepFolder, watch: Watcher, cache: WorkerCache) -> None:
        plan, pending = folder.results.plan, folder.results.pending
        if is_heat_map(plan.document.scenario.sweep, plan.axes):
            lacking = set(pending)
            pending = [unit for unit in coarse_to_fine(plan) if unit in lacking]
        super().__init__(plan, pending)
        self.results, self.cache, self.curved = folder.results, cache, units_with_curves(plan)
        self._folder, self._watch = folder, watch
        self._tables_due = monotonic() + _TABLE_SECONDS
        self._first: tuple[float, int] | None = None

    def add(self, batch: Batch) -> None:
        self._folder.add(batch)
        if (now := monotonic()) > self._tables_due:
            with suppress(BalafError):  # A table that is open may be closed by the end.
                self._folder.write_tables()
            self._tables_due = now + max(_TABLE_SECONDS, 30 * (monotonic() - now))
        # Starting the workers says nothing about the pace.
        since, before = self._first = self._first or (now, self.done)
        pace = (now - since) / (self.done - before) if now > since + 1 else None
        self._watch(self.results, pace and pace * (len(self.waiting) + self.running))
