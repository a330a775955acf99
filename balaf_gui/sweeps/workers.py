"""Where batches run: in this process, in local worker processes, or on a Dask cluster."""

import logging
import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from queue import Empty
from typing import Any

import joblib
from joblib.externals.loky import reusable_executor
from joblib.externals.loky.process_executor import ShutdownExecutorError

from balaf_gui.core.errors import BalafError


@contextmanager
def outcomes(tasks: Iterator[Any], jobs: int | None, scheduler: str | None) -> Iterator[Any]:
    """Yield the results of joblib's tasks as they come. No local worker outlives the block."""
    with ExitStack() as stack:
        if scheduler:
            stack.enter_context(dask_client(scheduler))
            stack.enter_context(joblib.parallel_config(backend="dask"))
        else:
            # One BLAS thread each, as in the parent, so that results do not depend on the jobs.
            own = {
                "inner_max_num_threads": 1,
                "initializer": follow_parent,
                "initargs": (os.getpid(),),
            }
            stack.enter_context(joblib.parallel_config("loky", **own))
        stack.enter_context(warnings.catch_warnings())
        warnings.filterwarnings("ignore", ".*tasks.*cancelled|.*tasks have been", UserWarning)
        log = logging.getLogger("concurrent.futures")
        log.addFilter(_is_news)
        stack.callback(log.removeFilter, _is_news)
        count = -1 if scheduler else jobs or -1
        parallel = joblib.Parallel(count, return_as="generator_unordered", batch_size=1)
        results = stack.enter_context(closing(parallel(tasks)))
        stack.callback(end_local_workers)  # Before closing would do so, less carefully.
        yield results


def cores() -> int:
    return int(joblib.cpu_count())


def end_local_workers() -> None:
    """End at once, from any thread, the workers that joblib keeps for reuse."""
    if executor := reusable_executor._executor:
        kill_workers(executor)


def kill_workers(executor: Any) -> None:
    """End one of loky's executors, whatever it is running."""
    # A kill leaves the ids of tasks that were just submitted, and loky's thread dies of them.
    executor._flags.flag_as_shutting_down()
    with suppress(Empty):
        while True:
            executor._work_ids.get_nowait()
    executor.shutdown(kill_workers=True)


def _is_news(record: logging.LogRecord) -> bool:
    """Filter out joblib's log of a batch that was refused because the sweep is being cancelled."""
    return not (record.exc_info and isinstance(record.exc_info[1], ShutdownExecutorError))


def dask_client(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError as error:
        cause = "--scheduler needs the Dask extra. In a clone: pip install '.[dask]'"
        raise BalafError(cause) from error
    try:
        return Client(address, timeout=10)
    except (OSError, ValueError) as error:
        raise BalafError(f"no Dask scheduler answers at {address}.") from error


def follow_parent(parent: int) -> None:
    """Make a worker exit with its parent, even a killed one, and leave Ctrl+C to the parent."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        if sys.platform == "win32":
            import _winapi

            handle = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, parent)
            _winapi.WaitForSingleObject(handle, _winapi.INFINITE)
        else:
            while os.getppid() == parent:
                time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
