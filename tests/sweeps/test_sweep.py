import csv
import json
import shutil
from collections import Counter

import numpy as np
import pytest
from scipy import stats

from balaf_gui.cli import main
from balaf_gui.core.errors import BalafError
from balaf_gui.core.progress import Cancelled
from balaf_gui.scenario.document import Document
from balaf_gui.sweeps import trials
from balaf_gui.sweeps.execute import sweep
from balaf_gui.sweeps.folder import open_folder
from balaf_gui.sweeps.plan import Plan
from balaf_gui.sweeps.summary import Summary, statistics, wins
from tests.helpers import FORMATS, from_gallery

SAMPLE = FORMATS / "scenario-1.toml"


def plan(*settings):
    axes = 'sweep.axes={"oracle.beta" = [0.1, 0.5, 1.0], "learners.*.epsilon" = [0.05, 0.2]}'
    return Plan.full(from_gallery("05").with_settings([axes, "sweep.trials=12", *settings]))


def run(made, folder, watch=lambda *_: None):
    return sweep(made, folder, watch, jobs=1)


def rows(path):
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir() if file.name != ".lock"}


def test_each_row_is_what_balaf_run_gives_for_that_trial(tmp_path, capsys):
    run(Plan.full(Document.open(SAMPLE)), tmp_path)
    table = rows(tmp_path / "trials.csv")
    assert list(table[0]) == [
        "oracle.beta",
        "learner",
        "trial",
        "queries",
        "abstentions",
        "accuracy",
        "auac",
        "stopped",
    ]
    assert len(table) == 2 * 2 * 3
    for row in table:
        main(
            [
                "run",
                str(SAMPLE),
                "--json",
                f"--set=oracle.beta={row['oracle.beta']}",
                f"--set=seed={7 + int(row['trial'])}",
            ]
        )
        (own,) = (
            each
            for each in json.loads(capsys.readouterr().out)["runs"]
            if each["learner"] == row["learner"]
        )
        assert all(str(own[name]) == row[name] for name in list(row)[3:])


def test_the_summary_agrees_with_scipy(tmp_path):
    run(plan(), tmp_path)
    table = rows(tmp_path / "trials.csv")
    for line in rows(tmp_path / "summary.csv"):
        own = [
            float(row["queries"])
            for row in table
            if list(row.values())[:3] == list(line.values())[:3]
        ]
        expected = [
            np.mean(own),
            *stats.ttest_1samp(own, 0).confidence_interval(),
            *np.quantile(own, [0.25, 0.5, 0.75]),
        ]
        assert [
            float(value) for name, value in line.items() if name.startswith("queries_")
        ] == pytest.approx(expected)
        assert int(line["trials"]) == len(own) == 12


def test_statistics_leave_out_what_has_not_run():
    found = statistics(np.array([[1.0, 5, np.nan], [3, np.nan, np.nan]]))
    assert np.array_equal(found.median, [2, 5, np.nan], equal_nan=True)
    assert list(np.isnan(found.low)) == [False, True, True]


def test_a_tie_or_a_capped_run_is_no_win():
    values = np.array([[[3.0, 5]], [[4, 4]], [[9, 9]], [[9, 8]]])
    capped = np.array([[[0, 0]], [[0, 0]], [[1, 0]], [[1, 1]]], dtype=bool)
    assert wins(values, capped, "queries").tolist() == [[0.25, 0.25]]


def test_a_run_that_misses_its_goal_is_capped_and_counts_as_the_budget(tmp_path):
    short = [
        'learners=[{kind="passive-online", stream_length=5}]',
        "target.error=0.001",
        "budget=40",
        "sweep.axes={}",
    ]
    summary = Summary.of(
        results := run(plan(*short), tmp_path), results.plan.document.scenario.sweep
    )
    assert (summary.measure, summary.by_median, summary.centre.item()) == ("queries", True, 40)
    assert rows(tmp_path / "summary.csv")[0]["capped"] == "12"
    assert {(row["queries"], row["stopped"]) for row in rows(tmp_path / "trials.csv")} == {
        ("5", "exhausted")
    }


def test_a_capped_run_counts_as_no_fewer_queries_than_a_cheap_abstention_let_it_make(tmp_path):
    cheap = plan("sweep.axes={}", "oracle.beta=0", "budget=20", "abstention_cost=0.1")
    results = run(cheap, tmp_path)
    (counted, capped), made = results.measure("queries"), results.table[..., 0]
    assert made[capped].max() > 20
    assert (counted >= made).all()


def test_a_cancelled_sweep_is_even_and_resumes_without_redoing_anything(tmp_path, monkeypatch):
    def cancel(results, seconds_left):
        if results.finished > 8:
            raise Cancelled

    with pytest.raises(Cancelled):
        run(plan(), tmp_path / "a", cancel)
    counts = Counter(tuple(row.values())[:3] for row in rows(tmp_path / "a" / "trials.csv"))
    assert len(counts) == 12
    assert max(counts.values()) - min(counts.values()) <= 1 <= min(counts.values()) < 12
    with (tmp_path / "a" / "journal.jsonl").open("ab") as journal:
        journal.write(b"[[70,[[3,1,0.9")
    ran, outcomes = [], trials._trial
    monkeypatch.setattr(trials, "_trial", lambda *parts: ran.append(1) or outcomes(*parts))
    run(plan("title=Renamed"), tmp_path / "a")
    run(plan(), tmp_path / "a")
    assert len(ran) == 72 - counts.total() / 2
    run(plan(), tmp_path / "b")
    assert rows(tmp_path / "a" / "trials.csv") == rows(tmp_path / "b" / "trials.csv")


def test_more_trials_extend_a_folder_and_fewer_do_not_shrink_it(tmp_path):
    run(plan("sweep.trials=3"), tmp_path)
    run(plan("sweep.trials=5"), tmp_path)
    with pytest.raises(BalafError, match="holds 5 trials"):
        run(plan("sweep.trials=2"), tmp_path)
    assert len(rows(tmp_path / "trials.csv")) == 5 * 12


@pytest.mark.parametrize(
    "change", ["seed=1", "budget=99", "dataset.threshold=0.45", 'sweep.axes={"oracle.beta"=[0.1]}']
)
def test_another_scenarios_folder_is_left_untouched(tmp_path, change):
    run(plan(), tmp_path)
    before = contents(tmp_path)
    with pytest.raises(BalafError, match="another scenario"):
        run(plan(change), tmp_path)
    assert contents(tmp_path) == before


def test_changed_data_is_another_scenario(tmp_path):
    table = tmp_path / "t.csv"
    settings = (f"dataset={{kind='table', path='{table}'}}", "sweep.trials=1")
    table.write_text("x,y\n0,a\n0.1,a\n0.9,b\n1,b\n")
    run(plan(*settings), tmp_path / "out")
    table.write_text("x,y\n0,a\n0.2,a\n0.9,b\n1,b\n")
    with pytest.raises(BalafError, match="other data"):
        run(plan(*settings), tmp_path / "out")


def test_saving_a_scenario_beside_its_data_leaves_it_the_same_sweep(tmp_path):
    (table := tmp_path / "t.csv").write_text("x,y\n0,a\n0.1,a\n0.9,b\n1,b\n")
    before = plan(f"dataset={{kind='table', path='{table}'}}")
    saved = before.document.saved_as(tmp_path / "s.toml")
    assert saved.scenario.dataset.path == "t.csv"
    assert Plan.full(saved).fingerprint == before.fingerprint
    assert before.find(saved.edited(before.changes(1, 2))) == (1, 2)


@pytest.mark.parametrize("name", ["trials.csv", "journal.jsonl"])
def test_a_strangers_file_is_not_overwritten(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(BalafError, match="Choose another folder"):
        run(plan(), tmp_path)
    assert contents(tmp_path) == {name: b"mine"}


def test_two_sweeps_cannot_write_one_folder(tmp_path):
    with open_folder(tmp_path, plan()), pytest.raises(BalafError, match="another sweep is writing"):
        run(plan(), tmp_path)


def test_a_failing_trial_is_reported_and_the_rest_run(tmp_path):
    results = run(
        plan('sweep.axes={"learners.0.hypotheses" = ["rectangles", "thresholds"]}'), tmp_path
    )
    assert "12 of 24 trials failed" in results.describe_failures()
    assert {row["learners.0.hypotheses"] for row in rows(tmp_path / "trials.csv")} == {"thresholds"}
    assert "do not fit" in rows(tmp_path / "failures.csv")[11]["error"]


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ('sweep.axes={"oracle.bta" = [0.1]}', 'Did you mean "beta"'),
        ("sweep.axes.oracle.beta=[0.1, 2]", "must be at most 1"),
        ('sweep.axes={"oracle.beta" = [1, 1.0]}', "same value twice"),
        ("sweep.trials=1000000", "limits"),
        ("dataset.kind=wine", "no meaning"),
    ],
)
def test_a_sweep_that_cannot_run_is_refused_before_any_file_is_made(tmp_path, setting, words):
    with pytest.raises(BalafError, match=words):
        run(plan(setting), tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_name_does_not_become_a_formula(tmp_path):
    run(plan("learners.0.name==1+1", "sweep.trials=1"), tmp_path)
    assert rows(tmp_path / "trials.csv")[0]["learner"] == "'=1+1"


def test_a_format_1_folder_opens_whole_and_agrees_with_a_new_run(tmp_path, monkeypatch):
    made = Plan.full(Document.open(SAMPLE))
    fresh = run(made, tmp_path / "new")
    monkeypatch.setattr(trials, "_trial", None)
    kept = run(made, shutil.copytree(FORMATS / "sweep-1", tmp_path / "old"))
    assert not kept.failures
    assert kept.table == pytest.approx(fresh.table)
