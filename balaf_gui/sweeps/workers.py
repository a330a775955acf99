"""Where batches run: in this process, in local worker processes, or on a Dask cluster."""

import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import joblib

from balaf_gui.core.errors import BalafError


@contextmanager
def workers(jobs: int | None, scheduler: str | None) -> Iterator[Any]:
    """A `joblib.Parallel` that yields results as they come. No local worker outlives the block."""
    options = {"return_as": "generator_unordered", "batch_size": 1}
    if scheduler:
        with _client(scheduler), joblib.parallel_config(backend="dask"):
            yield joblib.Parallel(n_jobs=-1, **options)
        return
    # One BLAS thread each, as in the parent, so that results do not depend on the number of jobs.
    with joblib.parallel_config(
        "loky", inner_max_num_threads=1, initializer=_follow, initargs=(os.getpid(),)
    ):
        try:
            yield joblib.Parallel(n_jobs=jobs or -1, **options)
        finally:
            end_local_workers()


def cores() -> int:
    return int(joblib.cpu_count())


def end_local_workers() -> None:
    """joblib keeps its workers for reuse. This ends them at once, from any thread."""
    from joblib.externals.loky import reusable_executor

    if executor := reusable_executor._executor:
        executor.shutdown(kill_workers=True)


def _client(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError as error:
        raise BalafError(
            "--scheduler needs the Dask extra. In a clone: pip install '.[dask]'"
        ) from error
    try:
        client = Client(address, timeout=10)
    except (OSError, ValueError) as error:
        raise BalafError(f"no Dask scheduler answers at {address}.") from error
    return client


def _follow(parent: int) -> None:
    """In a worker: leave when the parent does, even if it is killed. Ctrl+C is for the parent."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        if sys.platform == "win32":
            import _winapi

            _winapi.WaitForSingleObject(
                _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, parent), _winapi.INFINITE
            )
        else:
            while os.getppid() == parent:
                time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
