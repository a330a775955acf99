"""What Windows does differently. Where a test can run on any system, it simulates the rest."""

import codecs
import contextlib
import csv
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from balaf_gui import api
from balaf_gui.cli import main
from balaf_gui.core.errors import BalafError
from balaf_gui.core.files import write_csv
from balaf_gui.core.progress import Cancelled
from balaf_gui.sweeps import execute
from balaf_gui.sweeps.plan import Plan
from tests.helpers import FORMATS, from_gallery

SAMPLE = str(FORMATS / "scenario-1.toml")
only_on_windows = pytest.mark.skipif(sys.platform != "win32", reason="it is about Windows itself")


@pytest.fixture
def open_in_excel(monkeypatch):
    held, replace = set(), Path.replace

    def as_on_windows(source, target):
        if target in held:
            error = PermissionError(13, "Access is denied")
            error.winerror = 5
            raise error
        return replace(source, target)

    @contextlib.contextmanager
    def hold(path):
        held.add(path.resolve())
        with path.open("rb"):
            yield
        held.remove(path.resolve())

    if sys.platform != "win32":
        monkeypatch.setattr(Path, "replace", as_on_windows)
    return hold


def plan(trials, *settings):
    changes = ["sweep.axes={}", f"sweep.trials={trials}", *settings]
    return Plan.full(from_gallery("05").with_settings(changes))


def sweep(made, folder, watch=lambda *_: None, jobs=1):
    return execute.sweep(made, folder, watch, jobs=jobs)


def first_row(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return next(csv.DictReader(file))


def balaf(*arguments, **variables):
    command = [sys.executable, "-m", "balaf_gui", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, env=os.environ | variables, check=False)


def test_a_sweep_finishes_while_its_table_and_figure_are_open(
    tmp_path, open_in_excel, capsys, monkeypatch, qapp
):
    def with_trials(count):
        settings = ["--set", "sweep.axes={}", "--set", f"sweep.trials={count}", "--set", "budget=5"]
        return main(["sweep", SAMPLE, "--out", str(tmp_path), "--jobs", "1", *settings])

    monkeypatch.setattr(execute, "_TABLE_SECONDS", -1)
    summary, spare = tmp_path / "summary.csv", tmp_path / "summary (newer).csv"
    assert with_trials(2) == 0
    with open_in_excel(summary), open_in_excel(tmp_path / "figure.pdf"):
        assert with_trials(5) == 0
    assert [first_row(each)["trials"] for each in (summary, spare)] == ["2", "5"]
    assert first_row(tmp_path / "paired.csv")["trials"] == "5"
    notes = capsys.readouterr().err
    assert "summary.csv is open in another program" in notes
    assert "“figure (newer).pdf”" in notes

    newest = spare.read_bytes()
    assert with_trials(5) == 0
    assert summary.read_bytes() == newest
    assert not [*tmp_path.glob("*newer*"), *tmp_path.glob("*.tmp")]
    assert "another program" not in capsys.readouterr().err


def test_a_script_is_warned_of_a_table_that_is_out_of_date(tmp_path, open_in_excel):
    scenario = api.load(SAMPLE).changed({"sweep.axes": {}, "sweep.trials": 2})
    rows = api.sweep(scenario, tmp_path, jobs=1)
    with open_in_excel(tmp_path / "trials.csv"), pytest.warns(match=r"trials \(newer\)"):
        assert api.sweep(scenario, tmp_path, jobs=1) == rows


def test_with_the_spare_open_too_every_trial_still_runs(tmp_path, open_in_excel, monkeypatch):
    monkeypatch.setattr(execute, "_TABLE_SECONDS", -1)
    sweep(plan(1), tmp_path)
    with open_in_excel(tmp_path / "summary.csv"):
        sweep(plan(2), tmp_path)
        with (
            open_in_excel(tmp_path / "summary (newer).csv"),
            pytest.raises(BalafError, match=r"\(newer\).csv is open in another program"),
        ):
            sweep(plan(9), tmp_path)
    pending = []
    sweep(plan(9), tmp_path, lambda results, _: pending.extend(results.pending))
    assert (pending, first_row(tmp_path / "summary.csv")["trials"]) == ([], "9")


def test_an_export_that_is_open_is_kept_and_the_cause_is_named(tmp_path, open_in_excel):
    write_csv(out := tmp_path / "out.csv", ["old"], [])
    with open_in_excel(out), pytest.raises(BalafError, match="open in another program"):
        write_csv(out, ["new"], [])
    assert [file.read_text("utf-8-sig") for file in tmp_path.iterdir()] == ["old\n"]


@pytest.mark.parametrize("name", ["trials.csv", "summary.csv", "paired.csv"])
def test_a_sweeps_table_is_marked_for_excel(tmp_path, name):
    sweep(plan(2, 'learners.0.name="β ≤ ½"'), tmp_path / "greek")
    assert (tmp_path / "greek" / name).read_bytes().startswith(codecs.BOM_UTF8)
    assert first_row(tmp_path / "greek" / name)["learner"] == "β ≤ ½"
    sweep(plan(2), tmp_path / "plain")
    assert (tmp_path / "plain" / name).read_bytes().startswith(codecs.BOM_UTF8 + b"learner,")


def test_piped_output_is_utf_8_whatever_the_code_page(tmp_path):
    shutil.copy(SAMPLE, scenario := tmp_path / "a.toml")
    settings = ("--set", "budget=3", "--set", 'learners.0.name="β ≤ ½"')
    assert "β ≤ ½" in balaf("run", scenario, *settings, PYTHONIOENCODING="cp1252").stdout.decode()
    assert "⊥.toml" in balaf("run", "⊥.toml", PYTHONIOENCODING="cp1252").stderr.decode()


@only_on_windows
def test_an_export_with_no_window_has_the_systems_fonts(tmp_path):
    def families(start, *arguments):
        script = f"import sys; from PySide6 import QtGui; {start}\n"
        script += "print(*QtGui.QFontDatabase.families(), sep='\\n')"
        return {*subprocess.check_output([sys.executable, "-c", script, *arguments]).splitlines()}

    installed = families("app = QtGui.QGuiApplication(sys.argv)", "-platform", "windows")
    render = ["render", SAMPLE, "--set", "budget=3", "--out", tmp_path / "a.png"]
    exported = families("from balaf_gui.cli import main; main(sys.argv[1:])", *render)
    assert installed - {b"", b"Inter"}
    assert installed | {b"Inter"} <= exported
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


@only_on_windows
def test_a_cancelled_sweep_leaves_no_worker_and_no_open_file(tmp_path):
    import psutil

    workers = []

    def cancel(results, _):
        if results.finished:
            workers.extend(each for each in psutil.Process().children() if is_worker(each))
            raise Cancelled

    def is_worker(process):
        return "popen_loky" in " ".join(process.cmdline())

    with pytest.raises(Cancelled):
        sweep(plan(40), tmp_path / "begun", cancel, jobs=2)
    assert len(workers) == 2
    assert not psutil.wait_procs(workers, 30)[1]
    moved = (tmp_path / "begun").rename(tmp_path / "moved")
    assert 0 < int(first_row(moved / "summary.csv")["trials"]) < 40
    sweep(plan(40), moved)
    sweep(plan(40), tmp_path / "whole")
    assert (moved / "trials.csv").read_bytes() == (tmp_path / "whole/trials.csv").read_bytes()
