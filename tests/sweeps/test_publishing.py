import shutil
import subprocess
from math import log, sqrt
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy import stats

from balaf_gui import api
from balaf_gui.cli import main
from balaf_gui.core.errors import BalafError
from balaf_gui.sweeps.labels import cautions
from balaf_gui.sweeps.latex import escaped, latex_table
from balaf_gui.sweeps.plan import Plan
from balaf_gui.sweeps.regret import TERMS, guaranteed_learner, regrets
from balaf_gui.sweeps.results import Results
from balaf_gui.sweeps.summary import Summary
from tests.helpers import built, finished, from_gallery
from tests.sweeps.test_paired import moons
from tests.sweeps.test_sweep import contents, plan, rows, run

ODD = r'[x]* 50% a_b & #1 $ {\input{x}} ~^ <β|Σ> ⊥ -- "é"'
FURTHER = ["balanced_accuracy", "balanced_auac", "f1", "f1_auc"]


@pytest.mark.parametrize("metric", ["accuracy", "f1"])
def test_mean_curves_are_the_means_of_the_runs(tmp_path, metric):
    scenario = moons(["gibbs", "passive"], trials=5, curve_trials=4).changed({"metric": metric})
    api.sweep(scenario, tmp_path, jobs=1)
    runs = [api.run(scenario.changed({"seed": seed}))[1] for seed in range(4)]
    table = [row for row in rows(tmp_path / "curves.csv") if row["learner"] == "passive"]
    assert [(row["query"], row["trials"]) for row in table] == [(str(q), "4") for q in range(7)]
    curves = np.array([each.get("curve", each["accuracies"]) for each in runs])
    assert [float(r[f"{metric}_mean"]) for r in table] == pytest.approx(curves.mean(0), abs=1e-6)
    interval = stats.ttest_1samp(curves[:, -1], 0).confidence_interval()
    found = [float(table[-1][f"{metric}_{end}"]) for end in ("low", "high")]
    assert found == pytest.approx(interval, abs=1e-5)
    assert float(table[-1]["abstentions_mean"]) == np.mean([each["abstentions"] for each in runs])


def test_runs_to_a_goal_have_curves_only_on_request_and_keep_their_last_value(tmp_path):
    run(plan("sweep.axes={}"), tmp_path / "a")
    assert not (tmp_path / "a" / "curves.csv").exists()
    results = run(plan("sweep.axes={}", "sweep.curve_trials=12"), tmp_path / "b")
    last = rows(tmp_path / "b" / "curves.csv")[-1]
    assert int(last["query"]) == results.measure("queries")[0].max()
    assert float(last["accuracy_mean"]) == pytest.approx(
        results.measure("accuracy")[0][:, 0, 1].mean(), abs=1e-6
    )


def test_other_metrics_follow_the_usual_columns_and_survive_resuming_and_copying(tmp_path):
    usual = run(plan("sweep.trials=3"), tmp_path / "usual")
    more = ("metric=f1", "sweep.curve_trials=3", "sweep.measure=auac")
    run(plan(*more, "sweep.trials=2"), tmp_path / "a")
    results = run(made := plan(*more, "sweep.trials=3"), tmp_path / "a")
    for name in ("trials.csv", "summary.csv"):
        for old, new in zip(*(rows(tmp_path / f / name) for f in ("usual", "a")), strict=True):
            assert [*new.items()][: len(old)] == [*old.items()]
    assert [*rows(tmp_path / "a" / "trials.csv")[0]][-4:] == FURTHER
    assert [row["measure"] for row in rows(tmp_path / "a" / "paired.csv")[4:8]] == FURTHER
    spec = made.document.scenario.sweep
    assert (Summary.of(usual, spec).measure, Summary.of(results, spec).measure) == (
        "auac",
        "f1_auc",
    )
    with pytest.raises(BalafError, match="cannot vary the metric"):
        plan('sweep.axes.metric=["f1"]')


def test_trials_that_are_all_one_trial_say_so_until_the_pool_is_resampled(tmp_path):
    x = np.random.default_rng(0).normal(size=(80, 3))
    y, learner = x[:, 0] > 0, {"kind": "balaf-average", "known_abstention": True}
    keys = {"oracle": "easy", "learners": [learner, "passive"], "budget": 6, "sweep": {"trials": 3}}
    fixed = api.Scenario.from_arrays(x[:50], y[:50], x[50:], y[50:], **keys)
    with pytest.warns(UserWarning, match="same result for BALAF average.*pool_share") as said:
        api.sweep(fixed, tmp_path / "a", jobs=1)
    assert "Passive" not in str(said[0].message)
    assert r"\dagger" in (tmp_path / "a" / "table.tex").read_text()
    fresh = api.sweep(fixed.changed({"dataset.pool_share": 0.8}), tmp_path / "b", jobs=1)
    assert len({row["auac"] for row in fresh[:3]}) > 1
    assert r"\dagger" not in (tmp_path / "b" / "table.tex").read_text()


def test_bold_is_decided_by_the_paired_interval():
    document = from_gallery("02").with_settings(["sweep.trials=4"])
    results = Results(Plan.full(document))
    auacs = [(60, 59, 62), (70, 69, 66), (80, 79.1, 81), (90, 88.9, 87)]
    results.add([(k, [(9, 0, 1, a, "budget") for a in own]) for k, own in enumerate(auacs)])
    table = latex_table(Summary.of(results, document.scenario.sweep))
    assert r"BALAF average & $\mathbf{75.0} \pm 20.5$ \\" in table
    assert r"Gibbs & $74.0 \pm 20.5$ \\" in table
    assert r"Passive & $\mathbf{74.0}" in table


def test_names_are_escaped():
    assert escaped("a_b & 5%\n\\x β\0") == r"a\_b \& 5\% \textbackslash{}x $\beta$"


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdfLaTeX")
@pytest.mark.parametrize("settings", [(), ("sweep.axes={}", "sweep.summary=median", "budget=9")])
def test_the_table_compiles_whatever_the_names(tmp_path, settings):
    run(plan(f"learners.0.name='{ODD}'", f"title='{ODD}'", *settings), tmp_path)
    page = r"\documentclass{article}\begin{document}\input{table}\end{document}"
    (tmp_path / "page.tex").write_text(page)
    command = ["pdflatex", "-halt-on-error", "-interaction=batchmode", "page"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True, check=False).returncode == 0


def test_the_command_writes_both_figures_in_each_format(tmp_path):
    settings = ["budget=4", "sweep.trials=2", "learners.0.name=<b>&mine"]
    words = [str(from_gallery("30").path), *(f"--set={each}" for each in settings)]
    assert main(["sweep", *words, "--jobs=1", "--out", str(tmp_path)]) == 0
    for stem, title in (
        ("figure", "Test accuracy over the run (AUAC)"),
        ("curves", "Test accuracy"),
    ):
        texts = {*map(str.strip, ElementTree.parse(tmp_path / f"{stem}.svg").getroot().itertext())}
        assert {"<b>&mine", title} <= texts
        assert (tmp_path / f"{stem}.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.slow
def test_the_api_draws_on_request(tmp_path):
    api.sweep(moons(["passive"], trials=2), tmp_path, jobs=1, figures=True)
    assert {"figure.svg", "curves.pdf", "table.tex"} <= contents(tmp_path).keys()


def test_regret_and_its_bound_agree_with_the_papers_formulas():
    settings = ["learners.0.stream_length=400", "learners.0.slack=0.01", "dataset.threshold=0.503"]
    scenario = from_gallery("32").with_settings(settings).scenario
    (done,) = finished(built(scenario))
    errors = 0.1 + 0.8 * abs(np.linspace(0, 1, 101) - 0.503)
    best, eta = errors[50], 12 / 400 * log(32 * 400 * 101 * log(400) / 0.05)
    b = (len(done.queries) - done.labels) / 400
    found = regrets(done, scenario)
    assert found["regret"] == pytest.approx(errors[done.learner.classifier.index] - best)
    assert found["worst_regret"] == pytest.approx(errors[done.learner.V].max() - best)
    expected = 4 * (4 * sqrt(eta * best) + (2 * sqrt(6) + 9) * (eta + b))
    assert sum(map(found.get, TERMS)) == pytest.approx(expected)
    assert "slack of 1" in guaranteed_learner(scenario)


def test_the_overlays_draw_theorem_5_and_corollary_7_or_say_why_not(tmp_path):
    from balaf_gui.ui.charts.export import save_picture, start_unseen
    from balaf_gui.ui.exploring.sweep.export import drawing_of
    from balaf_gui.ui.exploring.sweep.figure import SweepFigure

    def overlay(prefix, *settings):
        document = from_gallery(prefix).with_settings(["sweep.trials=2", "budget=30", *settings])
        results = run(Plan.full(document), folder := tmp_path / str(len([*tmp_path.iterdir()])))
        summary = Summary.of(results, document.scenario.sweep)
        start_unseen()
        save_picture(drawing_of(summary), (1520, 920), folder / "figure.svg")
        found = SweepFigure(summary).overlay
        return found.tops, " ".join([*(entry.words for entry in found.key), *cautions(summary)])

    tops, words = overlay("32", 'sweep.axes={"learners.0.slack"=[1, 0.5]}')
    assert np.isfinite(tops).all(axis=1).tolist() == [True, False]
    assert "held in 2 of 2 trials" in words
    assert "slack of 1" in words
    assert "only for the Oracular learners" in overlay("21", "sweep.measure=regret")[1]
    tops, _ = overlay("33", "sweep.trials=1")
    assert tops.ravel().tolist() == np.outer([31, 15, 7, 3, 0], [1, 2, 4, 8]).ravel().tolist()


def test_a_cheap_skip_does_not_let_a_capped_learner_win_on_queries():
    settings = ["sweep.trials=5", "target.error=0.01", "abstention_cost=0.1", "budget=10"]
    results = Results(Plan.full(from_gallery("02").with_settings([*settings, "sweep.axes={}"])))
    outcomes = [(12, 2, 0.7, 60, "budget"), (30, 25, 1, 90, "target"), (40, 33, 0.7, 60, "budget")]
    results.add([(trial, outcomes) for trial in range(5)])
    winners, leads = Summary.of(results).winners()
    assert (winners.tolist(), leads.tolist()) == ([1], [10])


def test_the_estimate_of_the_rates_is_written_as_pdflatex_can_set_it():
    assert escaped("BALAF, one r̃") == r"BALAF, one $\tilde r$"


@pytest.mark.parametrize("plot", ["curves", "heat-map"])
def test_a_learner_whose_kind_varies_is_not_drawn_under_the_first_kinds_name(tmp_path, plot):
    from balaf_gui.ui.exploring.sweep.export import save_figures

    axes = {"budget": [3, 4], "learners.0.kind": ["gibbs", "balaf-worst"]}
    scenario = moons(["gibbs", "balaf-average"], trials=1, axes=axes, plot=plot)
    save_figures(run(Plan.full(scenario._document), tmp_path), tmp_path)
    for name in ("figure.svg", "curves.svg"):
        words = " ".join(ElementTree.parse(tmp_path / name).getroot().itertext())
        assert "Gibbs" not in words
        assert "Learner 0" in words
        assert "BALAF average" in words
