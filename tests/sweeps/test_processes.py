"""`balaf sweep` as a real command, with real workers."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import closing

import numpy as np
import psutil
import pytest
from PySide6.QtGui import QImage

from balaf_gui.core.progress import Cancelled
from balaf_gui.sweeps.driver import Trials
from balaf_gui.sweeps.plan import Plan
from balaf_gui.sweeps.workers import LocalWorkers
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
def test_cancelled_trials_leave_no_thread_and_go_on_to_the_same_results(caplog):
    before, plan = set(threading.enumerate()), Plan.repeats(from_gallery("05"), 600)
    trials = Trials(plan)
    for done in (0, 1, 20):

        def cancel(*_, done=done):
            if trials.running and trials.done >= done:
                raise Cancelled

        with closing(LocalWorkers(2)) as workers, pytest.raises(Cancelled):
            trials.run(cancel, workers)
    for thread in set(threading.enumerate()) - before:
        thread.join(10)
        assert not thread.is_alive()
    assert not caplog.records
    assert np.array_equal(trials.run().table, Trials(plan).run().table)
    assert trials.done == 600
