"""One sweep uses one version of its data and its code."""

import importlib
import json
import shutil
import sys
import warnings

import pytest

from balaf_gui import api
from balaf_gui.core.errors import BalafError
from balaf_gui.oracles import ORACLES
from balaf_gui.scenario.document import Document
from balaf_gui.sweeps.execute import sweep
from balaf_gui.sweeps.plan import Plan
from tests.helpers import FORMATS, from_gallery, pictures
from tests.sweeps.test_sweep import rows, run
from tests.test_api import python

SHY = """
from balaf_gui import api
{above}
class Shy(api.CustomOracle):
    def reply(self, x, label, history, random):
        {inside}
        return None if {call}(x) else label
"""


@pytest.fixture
def released(tmp_path):
    return shutil.copytree(FORMATS / "release-2" / "sweep", tmp_path / "released")


def plan(folder, *settings):
    return Plan.full(Document.open(folder / "scenario.toml").with_settings(settings))


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.quick_cases("1")
def test_a_table_that_is_saved_stops_the_sweep_and_nothing_is_lost(released, tmp_path, jobs):
    table, more = released / "plants.csv", "sweep.trials=20"
    before = table.read_bytes()
    whole = run(plan(released, more), tmp_path / "whole")

    def save(results, _):
        if results.finished:
            table.write_bytes(before.replace(b"fern", b"moss", 15))

    with pytest.raises(BalafError, match=r"plants\.csv: was changed during the sweep"):
        sweep(plan(released, more), tmp_path / "out", save, jobs=jobs)
    kept = rows(tmp_path / "out" / "trials.csv")
    assert kept
    assert all(row in rows(tmp_path / "whole" / "trials.csv") for row in kept)
    with pytest.raises(BalafError, match="other data"):
        run(plan(released, more), tmp_path / "out")
    table.write_bytes(before)
    assert (run(plan(released, more), tmp_path / "out").table == whole.table).all()


def test_a_picture_that_is_added_stops_the_sweep(tmp_path):
    (data := tmp_path / "data").mkdir()
    pictures(data)
    settings = [f"dataset={{kind='folder', path='{data}'}}", "budget=3", "sweep.axes={}"]
    made, first = Plan.full(from_gallery("01").with_settings(settings)), next(data.glob("left/*"))
    with pytest.raises(BalafError, match=r"new.*was changed"):
        run(made, tmp_path / "out", lambda *_: shutil.copy(first, first.with_stem("new")))


@pytest.fixture
def rules(tmp_path, monkeypatch):
    """The package `own` has a module `rules`, which imports its limit from another."""
    (tmp_path / "own").mkdir()
    (tmp_path / "own" / "__init__.py").touch()
    (tmp_path / "own" / "plots.py").touch()
    (tmp_path / "own" / "limits.py").write_text("LIMIT = 0.5\n")
    (tmp_path / "own" / "rules.py").write_text(
        "from . import limits\ndef skips(x):\n    return x[0] > limits.LIMIT\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(ORACLES, "registered", {})
    yield tmp_path / "own"
    for name in ("own", "own.rules", "own.limits"):
        sys.modules.pop(name, None)


@pytest.mark.parametrize(
    ("above", "inside", "call"),
    [
        ("from own.rules import skips", "", "skips"),
        ("import own.rules", "", "own.rules.skips"),
        ("", "from own import rules", "rules.skips"),
    ],
)
def test_an_edited_module_of_a_registered_kind_is_never_mixed_in(rules, above, inside, call):
    cell = {"__name__": "__main__"}
    exec(SHY.format(above=above, inside=inside, call=call), cell)
    api.register("shy", cell["Shy"])
    made = api.Scenario.from_tables(dataset="plane", oracle="shy", budget=8, sweep={"trials": 2})
    out = rules.parent / "out"
    before = api.sweep(made, out, jobs=1)
    (rules / "plots.py").write_text("# The plug-in does not import this.")
    assert api.sweep(made, out, jobs=1) == before

    def edit(*_):
        (rules / "limits.py").write_text("LIMIT = -99.0\n")

    with pytest.raises(BalafError, match=r"limits\.py: was changed during the sweep"):
        run(Plan.full(made._current()), rules.parent / "during", edit)
    with pytest.raises(BalafError, match=r"limits\.py: has changed since it was imported"):
        api.sweep(made, rules.parent / "new", jobs=1)
    importlib.reload(sys.modules["own.limits"])
    with pytest.raises(BalafError, match="another version"):
        api.sweep(made, out, jobs=1)
    with pytest.warns(match="the same result"):
        assert api.sweep(made, rules.parent / "new", jobs=1)[0]["abstentions"] == 8


@pytest.mark.slow
def test_an_installed_kind_does_not_resume_after_its_module_was_edited(rules, tmp_path):
    (tmp_path / "shy.py").write_text(
        SHY.format(above="import own.rules", inside="", call="own.rules.skips")
    )
    (record := tmp_path / "shy-1.0.dist-info").mkdir()
    (record / "METADATA").write_text("Name: shy\nVersion: 1.0\n")
    (record / "entry_points.txt").write_text("[balaf.oracles]\nshy = shy:Shy\n")
    script = "from balaf_gui import api\n"
    script += "s = api.Scenario.from_tables(dataset='plane', oracle='shy', sweep={'trials': 2})\n"
    script += "api.sweep(s, 'out', jobs=2)"
    for _ in ("new", "resumed"):
        python(tmp_path, "-c", script)
    (rules / "limits.py").write_text("LIMIT = -99.0\n")
    with pytest.raises(AssertionError, match="another version"):
        python(tmp_path, "-c", script)


def test_a_released_folder_opens_whole_and_is_extended(released, tmp_path):
    frozen = rows(released / "results" / "trials.csv")
    journal = (released / "results" / "journal.jsonl").read_bytes()
    opened = run(plan(released), released / "results")
    assert not opened.failures
    assert not opened.notices
    assert (released / "results" / "journal.jsonl").read_bytes() == journal
    assert rows(released / "results" / "trials.csv") == frozen
    longer = run(plan(released, "sweep.trials=4"), released / "results")
    assert longer.table == pytest.approx(
        run(plan(released, "sweep.trials=4"), tmp_path / "new").table
    )


def test_a_folder_of_raw_features_is_not_resumed_with_others(released):
    with pytest.raises(BalafError, match="another scenario"):
        run(plan(released, "model.representation=auto"), released / "results")


def test_a_release_that_gives_other_results_does_not_extend_a_folder(released):
    journal = released / "results" / "journal.jsonl"
    header, *batches = map(json.loads, journal.read_text().splitlines())
    for _, outcomes in (unit for batch in batches for unit in batch):
        outcomes[0][2] = 1.0
    journal.write_text(text := "".join(f"{json.dumps(line)}\n" for line in (header, *batches)))
    with pytest.raises(BalafError, match="another release of BALAF, whose results differ"):
        run(plan(released, "sweep.trials=4"), released / "results")
    assert "whose results differ" in run(plan(released), released / "results").notices[0]
    assert journal.read_text() == text
    assert len(rows(released / "results" / "trials.csv")) == 12


def test_the_library_warns_of_what_run_notes_in_any_setting(tmp_path):
    def warned(act, *arguments, **options):
        with warnings.catch_warnings(record=True, action="always") as caught:
            act(*arguments, **options)
        assert all(each.filename == __file__ for each in caught)
        return [str(each.message) for each in caught]

    grid = {"trials": 3, "axes": {"oracle.noise": [0.0, 0.2]}}
    clean = api.Scenario.from_tables(dataset="uniform-line", learners=["epical"], sweep=grid)
    assert warned(api.run, clean) == []
    (notice,) = warned(api.run, clean.changed({"oracle.noise": 0.2}))
    assert "labels are noisy" in notice
    for _ in ("new", "resumed"):
        assert warned(api.sweep, clean, tmp_path, jobs=1) == [notice]
