import pytest

from balaf_gui.api import load, sweep
from balaf_gui.core.errors import BalafError
from balaf_gui.scenario.document import Document
from balaf_gui.sweeps.plan import Plan
from tests.helpers import experiment, finished

TEXT = """
format = 1
budget = 5
dataset = { kind = "plane", pool_size = 80 }
oracle = { kind = "perfect" }
learners = [{ kind = "gibbs" }]

[sweep]
trials = 1
axes = { labeller = ["stray", "hard"], data = ["rings"] }

[sweep.presets.labeller]
stray = { oracle.kind = "unrelated", dataset.unrelated_fraction = 0.6 }
hard = { "oracle.kind" = "hard", "oracle.fraction" = 0.4 }

[sweep.presets.data]
rings = { dataset = { kind = "plane", shape = "circles", pool_size = 90 } }
own = { dataset = { kind = "table", path = "own.csv" } }
"""


def test_a_preset_gives_the_run_of_the_scenario_that_spells_it_out(tmp_path):
    (tmp_path / "s.toml").write_text(TEXT)
    stray, hard = sweep(load(tmp_path / "s.toml"), tmp_path / "out", jobs=1)
    rings = {"kind": "plane", "shape": "circles", "pool_size": 90}
    for trial, name, dataset, oracle in (
        (stray, "stray", rings | {"unrelated_fraction": 0.6}, "unrelated"),
        (hard, "hard", rings, {"kind": "hard", "fraction": 0.4}),
    ):
        (run,) = finished(experiment(dataset, oracle, ["gibbs"], budget=5))
        assert (trial["labeller"], trial["auac"]) == (name, pytest.approx(run.auac))


def test_a_trial_opens_as_a_scenario_and_is_found_again():
    plan = Plan.full(document := Document.parse(TEXT))
    assert [plan.find(document.edited(plan.changes(k, 0))) for k in (0, 1)] == [(0, 0), (1, 0)]


def test_a_changed_preset_is_another_sweep():
    before, after = (Plan.full(Document.parse(TEXT.replace("0.4", s))) for s in ("0.4", "0.5"))
    assert before.fingerprint != after.fingerprint


@pytest.mark.parametrize("name", ['"ring"', "[1]"])
def test_an_unknown_preset_is_refused_with_the_known_ones(name):
    with pytest.raises(BalafError, match=r"data has no preset .*rings"):
        _ = Plan.full(Document.parse(TEXT.replace('["rings"]', f"[{name}]"))).settings


def test_saved_elsewhere_a_sweep_still_reaches_its_files(tmp_path):
    text = TEXT.replace('data = ["rings"]', '"dataset.test_path" = ["a.csv", "b.csv"]')
    text = text.replace("oracle.kind =", 'oracle.path = "c.csv", oracle.kind =')
    document = Document.parse(text.replace("labeller", "scenario"), tmp_path / "s.toml")
    moved = document.moved_to(tmp_path / "other" / "s.toml")
    names = ["a.csv", "b.csv", "c.csv", "own.csv"]
    assert [file.resolve() for file in moved.inputs[1:]] == [tmp_path / name for name in names]


def test_a_file_that_a_preset_names_is_not_written_over():
    assert "own.csv" in [path.name for path in Document.parse(TEXT).inputs]


def test_presets_cannot_put_two_metrics_into_one_column():
    document = Document.parse(TEXT).with_settings(["sweep.presets.labeller.hard.metric=f1"])
    with pytest.raises(BalafError, match="cannot vary the metric"):
        _ = Plan.full(document).settings
