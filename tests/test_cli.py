import itertools
import json
import subprocess
import sys

import pytest

from balaf_gui.cli import main
from tests.helpers import FORMATS, from_gallery

SAMPLE = str(FORMATS / "scenario-1.toml")


def test_json_is_one_object_with_the_promised_fields(capsys):
    assert main(["run", SAMPLE, "--json", "--set", "budget=9"]) == 0
    runs = json.loads(capsys.readouterr().out)["runs"]
    assert [run["learner"] for run in runs] == ["known", "epical"]
    for run in runs:
        assert run["queries"] == len(run["events"]) == 9
        assert run["abstentions"] == sum(event["answer"] is None for event in run["events"])
        assert run["epiphanies"] == sum("epiphany" in event for event in run["events"])
        assert {event["answer"] for event in run["events"]} <= {"A", "B", None}
        assert run["stopped"] == "budget"
        assert 0 <= run["accuracy"] <= 1 < run["auac"] <= 100


def test_the_plain_output_gives_the_reason_for_stopping(capsys):
    assert main(["run", SAMPLE, "--set", "budget=3"]) == 0
    assert capsys.readouterr().out.count("the budget of 3 is spent") == 2


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["run", "gone.toml"], "gone.toml: cannot be read"),
        (["gone.toml"], "gone.toml: cannot be read"),
        (["rnu", SAMPLE], 'Did you mean "run"'),
        (
            ["run", SAMPLE, "--json", "--set", "oracle.beta=7"],
            "scenario-1.toml, oracle.beta: must be",
        ),
        (
            ["run", SAMPLE, "--set", "dataset={kind='uniform-line'}", "--set", "oracle.kind=easy"],
            "line 41, learners.1.hypotheses",
        ),
    ],
)
def test_bad_input_exits_with_2_and_says_why(capsys, arguments, words):
    assert main(arguments) == 2
    output = capsys.readouterr()
    assert not output.out
    assert words in output.err


def test_running_loads_neither_qt_nor_scikit_learn():
    script = (
        f"import sys; from balaf_gui.cli import main; main(['run', {SAMPLE!r}]);"
        "sys.exit('PySide6' in sys.modules or 'sklearn' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0


def test_numpy_is_not_loaded_before_its_threads_are_limited():
    script = "import sys, balaf_gui.cli; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_the_window_keeps_no_source_of_the_modules_that_it_imports():
    script = (
        "import linecache, sys; from balaf_gui.ui.shell.first_frame import show_first_frame;"
        "show_first_frame(); import wave; sys.exit(wave.__file__ in linecache.cache)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0


def test_two_unnamed_learners_of_one_kind_are_told_apart(qapp, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("signal.signal", lambda *_: None)
    words = [SAMPLE, '--set=learners=[{kind="gibbs"}, {kind="gibbs"}]', "--set=budget=2"]
    assert main(["run", *words, "--json"]) == 0
    runs = json.loads(capsys.readouterr().out)["runs"]
    assert [each["learner"] for each in runs] == ["gibbs 1", "gibbs 2"]
    assert main(["sweep", *words, "--out", str(tmp_path), "--set=sweep.trials=1", "--jobs=1"]) == 0
    assert ",gibbs 1,gibbs 2," in (tmp_path / "paired.csv").read_text("utf-8-sig")


def test_a_sweep_gives_each_notice_of_run_once(qapp, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("signal.signal", lambda *_: None)
    main(["run", SAMPLE, "--set=budget=2"])
    notes = capsys.readouterr().err.splitlines()
    assert notes
    for _ in ("new", "resumed"):
        main(["sweep", SAMPLE, "--set=budget=2", "--out", str(tmp_path), "--jobs=1"])
        told = capsys.readouterr().err.splitlines()
        assert [told.count(note) for note in notes] == [1] * len(notes)


def test_a_long_run_shows_progress_on_a_terminal_and_clears_it(capsys, monkeypatch):
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    monkeypatch.setattr("balaf_gui.cli.terminal.monotonic", itertools.count(0, 2).__next__)
    assert main(["run", str(from_gallery("01").path)]) == 0
    *shares, blank, _ = capsys.readouterr().err.split("\r")[1:]
    percentages = [int(line.strip().removeprefix("Running: ")[:-1]) for line in shares]
    assert percentages == sorted(percentages)
    assert (percentages[-1], len(percentages) > 50, blank.strip()) == (100, True, "")
