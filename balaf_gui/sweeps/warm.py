"""Workers that stay for as long as a window does, at low priority, and can drop their batches."""

import os
import sys
from concurrent.futures import Future
from multiprocessing import current_process
from time import monotonic, thread_time
from typing import Any, NamedTuple

from joblib.externals.loky import ProcessPoolExecutor
from joblib.externals.loky.backend import get_context

from balaf_gui.core.progress import Cancelled, listening
from balaf_gui.sweeps.plan import Plan
from balaf_gui.sweeps.trials import Batch, WorkerCache, run_batch
from balaf_gui.sweeps.workers import cores, dask_client, follow_parent, kill_workers

_MAX_WORKERS = 4
"""Each holds its own copy of the data."""
_NICENESS = 10
_BELOW_NORMAL = 0x4000
_CHECK_SECONDS = 0.01
_BLAS = ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


class Attempt(NamedTuple):
    batch: Batch | None
    """It is None if the batch was dropped, or went over its limit."""
    seconds: float
    """This is CPU time, so a busy machine makes no trial look dear."""


class WarmWorkers:
    """These are local processes, on all cores but one, or else a Dask cluster's."""

    def __init__(self, scheduler: str | None = None) -> None:
        self._client = dask_client(scheduler) if scheduler else None
        self._dropped = get_context("loky").Event()
        if self._client:
            self.count = max(sum(self._client.nthreads().values()), 1)
            self._executor = self._client.get_executor(pure=False)
        else:
            self.count = min(max(cores() - 1, 1), _MAX_WORKERS)
            self._executor = ProcessPoolExecutor(
                self.count,
                initializer=_settle_in,
                initargs=(os.getpid(), self._dropped),
                env=dict.fromkeys(_BLAS, "1"),
            )

    def submit(
        self, plan: Plan, units: list[int], with_curves: bool, limit: float
    ) -> "Future[Attempt]":
        """Run these units, for at most `limit` seconds of CPU."""
        count = len(plan.settings)
        scenarios = {unit % count: plan.settings[unit % count].scenario for unit in units}
        batch = (units, count, scenarios, plan.document.folder.absolute(), WorkerCache())
        future: Future[Attempt] = self._executor.submit(_attempt, batch, with_curves, limit)
        return future

    def drop(self) -> None:
        """Make each local batch return at its next query, until `resume`."""
        self._dropped.set()

    def resume(self) -> None:
        self._dropped.clear()

    def close(self) -> None:
        if self._client:
            self._client.close()
        else:
            kill_workers(self._executor)


def _settle_in(parent: int, dropped: object) -> None:
    follow_parent(parent)
    vars(current_process())["balaf_dropped"] = dropped
    if sys.platform == "win32":
        import ctypes

        this_process = ctypes.c_void_p(-1)
        ctypes.windll.kernel32.SetPriorityClass(this_process, _BELOW_NORMAL)
    else:
        os.nice(_NICENESS)


def _attempt(batch: tuple[Any, Any, Any, Any, Any], with_curves: bool, limit: float) -> Attempt:
    dropped, started, due = vars(current_process()).get("balaf_dropped"), thread_time(), 0.0

    def check(*_: object) -> None:
        nonlocal due
        if (now := monotonic()) > due:
            due = now + _CHECK_SECONDS
            if (dropped and dropped.is_set()) or thread_time() - started > limit:
                raise Cancelled

    try:
        with listening(check):
            done = run_batch(*batch, with_curves=with_curves, progress=check)
    except Cancelled:
        done = None
    return Attempt(done, thread_time() - started)
