"""Where batches of trials run: in this process, in worker processes, or on a Dask cluster."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Collection
from concurrent.futures import Future, wait
from multiprocessing import current_process
from typing import Any

from balaf_gui.core.errors import BalafError
from balaf_gui.core.progress import Cancelled, Progress
from balaf_gui.sweeps.trials import Batch

_NICENESS, _BELOW_NORMAL = 10, 0x4000
_STUCK_SECONDS = 5.0
"""Workers that take longer than this to drop a batch are replaced."""
_ONE_BLAS_THREAD = dict.fromkeys(
    ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
"""The parent has one too, so results do not depend on the number of jobs."""


class Workers:
    """Batches run in the calling thread. Subclasses run them elsewhere."""

    count = 1

    def submit(self, work: Callable[..., Batch], progress: Progress) -> Future[Batch]:
        future: Future[Batch] = Future()
        future.set_result(work(progress=progress))
        return future

    def drop(self, futures: Collection[Future[Batch]]) -> None:
        """Stop work on these batches, which are all that are under way."""

    def close(self) -> None:
        """End the workers, whatever they are running."""


class LocalWorkers(Workers):
    """Processes that start with the first batch. Those behind the stage have low priority."""

    def __init__(self, count: int, *, in_background: bool = False) -> None:
        self.count, self._in_background = count, in_background
        self._executor: Any = None

    def submit(self, work: Callable[..., Batch], progress: Progress) -> Future[Batch]:
        if self._executor is None:
            from joblib.externals import loky  # It is slow to import.

            self._dropped = loky.backend.get_context("loky").Event()
            setup = os.getpid(), self._dropped, self._in_background
            self._executor = loky.ProcessPoolExecutor(
                self.count, initializer=_start_worker, initargs=setup, env=_ONE_BLAS_THREAD
            )
        return self._executor.submit(work, progress=_stop_if_dropped)

    def drop(self, futures: Collection[Future[Batch]]) -> None:
        self._dropped.set()
        # loky's own thread dies if workers are killed before it has taken up every batch.
        while not all(each.running() or each.done() for each in futures):
            time.sleep(0.001)
        is_kept = self._in_background and not wait(futures, _STUCK_SECONDS).not_done
        self._dropped.clear()
        if not is_kept:
            self.close()

    def close(self) -> None:
        executor, self._executor = self._executor, None
        if executor:
            executor.shutdown(kill_workers=True)


class DaskWorkers(Workers):
    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError as error:
            cause = "--scheduler needs the Dask extra. In a clone: pip install '.[dask]'"
            raise BalafError(cause) from error
        try:
            self._client = Client(address, timeout=10)
        except (OSError, ValueError) as error:
            raise BalafError(f"no Dask scheduler answers at {address}.") from error
        self._executor = self._client.get_executor(pure=False)
        self.count = max(sum(self._client.nthreads().values()), 1)

    def submit(self, work: Callable[..., Batch], progress: Progress) -> Future[Batch]:
        return self._executor.submit(work)

    def drop(self, futures: Collection[Future[Batch]]) -> None:
        for future in futures:
            future.cancel()

    def close(self) -> None:
        self._client.close()


def workers_for(jobs: int | None, scheduler: str | None, *, in_background: bool = False) -> Workers:
    """With no number of jobs, or −1, every core gets one."""
    if scheduler:
        return DaskWorkers(scheduler)
    count = cores() if jobs is None or jobs == -1 else jobs
    is_elsewhere = in_background or count > 1
    return LocalWorkers(count, in_background=in_background) if is_elsewhere else Workers()


def cores() -> int:
    import joblib

    return int(joblib.cpu_count())


def _stop_if_dropped(task: str, share: float | None) -> None:
    if vars(current_process())["balaf_dropped"].is_set():
        raise Cancelled


def _start_worker(parent: int, dropped: object, in_background: bool) -> None:
    """Make a worker exit with its parent, even a killed one, and leave Ctrl+C to the parent."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    vars(current_process())["balaf_dropped"] = dropped
    threading.Thread(target=_exit_with, args=(parent,), daemon=True).start()
    if sys.platform == "win32" and in_background:
        import ctypes

        this_process = ctypes.c_void_p(-1)
        ctypes.windll.kernel32.SetPriorityClass(this_process, _BELOW_NORMAL)
    elif sys.platform != "win32" and in_background:
        os.nice(_NICENESS)


def _exit_with(parent: int) -> None:
    if sys.platform == "win32":
        import _winapi

        handle = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, parent)
        _winapi.WaitForSingleObject(handle, _winapi.INFINITE)
    else:
        while os.getppid() == parent:
            time.sleep(0.2)
    os._exit(1)
