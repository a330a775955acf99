"""`balaf sweep` as a real command, with real workers."""

import json
import os
import signal
import subprocess
import sys
import threading
import time

import joblib
import psutil
import pytest
from joblib.externals.loky import get_reusable_executor
from PySide6.QtGui import QImage

from balaf_gui.sweeps.workers import end_local_workers, outcomes
from tests.helpers import FORMATS, from_gallery

ROOT = FORMATS.parent.parent


def command(path, out, *more):
    return [sys.executable, "-m", "balaf_gui", "sweep", str(path), "--out", str(out), *more]


def finish(*parts):
    bare = {
        name: value
        for name, value in os.environ.items()
        if name not in ("DISPLAY", "QT_QPA_PLATFORM")
    }
    done = subprocess.run(
        command(*parts), cwd=ROOT, env=bare, capture_output=True, text=True, timeout=200
    )
    assert done.returncode == 0, done.stderr
    return (parts[1] / "trials.csv").read_text()


def wait_until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.slow
def test_results_depend_on_neither_the_jobs_nor_the_backend(tmp_path):
    from distributed import LocalCluster

    sample, more = FORMATS / "scenario-1.toml", "--set=sweep.trials=12"
    alone = finish(sample, tmp_path / "1", more, "--jobs=1")
    assert alone.count("\n") == 1 + 48
    assert finish(sample, tmp_path / "2", more, "--jobs=2") == alone
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
    }
    with LocalCluster(**options) as cluster:
        assert (
            finish(sample, tmp_path / "dask", more, "--scheduler", cluster.scheduler_address)
            == alone
        )
        assert cluster.scheduler.n_tasks > 0
    figure = QImage(str(tmp_path / "1" / "figure.png"))
    assert len({figure.pixel(x, figure.height() // 2) for x in range(figure.width())}) > 5


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
@pytest.mark.parametrize("name", ["SIGKILL", "SIGTERM"])
@pytest.mark.slow
def test_a_killed_sweep_leaves_no_worker_and_resumes(tmp_path, name):
    path, journal = from_gallery("05").path, tmp_path / "a" / "journal.jsonl"
    with subprocess.Popen(
        command(path, tmp_path / "a", "--jobs=2", "--set=sweep.trials=3000"),
        cwd=ROOT,
        stderr=subprocess.PIPE,
    ) as process:
        try:
            wait_until(lambda: journal.exists() and journal.read_bytes().count(b"\n") > 4)
            children = psutil.Process(process.pid).children(recursive=True)
        finally:
            process.send_signal(getattr(signal, name))
        errors = process.communicate(timeout=90)[1].decode()
    assert len(children) >= 2
    wait_until(lambda: all(map(is_gone, children)))
    if name == "SIGTERM":
        assert (process.returncode, errors) == (
            130,
            "balaf: cancelled. The same command resumes.\n",
        )
    before = journal.read_bytes()
    table = finish(path, tmp_path / "a", "--set=sweep.trials=3000")
    assert len(set(table.splitlines())) == table.count("\n") == 1 + 2 * 3000
    units = [
        unit
        for line in journal.read_bytes().splitlines()[1:]
        if line.endswith(b"]]]]")
        for unit, _ in json.loads(line)
    ]
    assert sorted(units) == list(range(3000)), "each ran once"
    assert len(before) < journal.stat().st_size
    assert journal.read_bytes().startswith(before)


@pytest.mark.slow
def test_a_cancel_just_after_a_task_was_submitted_leaves_no_thread():
    before = set(threading.enumerate())
    for _ in range(3):
        executor = get_reusable_executor(1)
        executor.submit(abs, 1).result()
        executor.submit(abs, 1)
        end_local_workers()
    for thread in set(threading.enumerate()) - before:
        thread.join(10)
        assert not thread.is_alive()


def test_a_cancel_just_as_a_batch_ends_logs_no_traceback(caplog):
    asked = threading.Event()

    def tasks():
        """joblib asks for more from the thread that hears of a finished batch."""
        while threading.current_thread() is caller:
            yield joblib.delayed(time.sleep)(0.1)
        asked.set()
        time.sleep(0.5)
        while True:
            yield joblib.delayed(time.sleep)(0.1)

    caller = threading.current_thread()
    with outcomes(tasks(), 2, None):
        assert asked.wait(60)
    assert not caplog.records
