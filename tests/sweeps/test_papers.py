"""Reduced, seeded versions of the papers' figures, against an independent implementation."""

import numpy as np
import pytest
from scipy import stats

from balaf_gui.core.files import shipped
from balaf_gui.scenario.document import Document
from balaf_gui.scenario.gallery import papers
from balaf_gui.sweeps.execute import sweep
from balaf_gui.sweeps.plan import Plan
from balaf_gui.sweeps.summary import Summary

# Mean AUAC of 20 trials on motorcycles against baseball: PL, ALg, ALa, ALw, then known.
AUAC = {
    ("unrelated", 0.2): [85.4, 88.4, 83.8, 83.7, 86.5, 87.4],
    ("unrelated", 0.8): [72.0, 72.7, 79.5, 78.9, 87.5, 88.0],
    ("easy", 0.7): [70.1, 76.8, 82.8, 82.1, 91.7, 91.5],
    ("hard", 0.7): [78.9, 70.7, 53.0, 52.0, 88.3, 88.8],
}
# Mean queries of 100,000 trials, for β from 1/64 to 1: EPICAL, then passive.
QUERIES = {
    "a": [
        [76.96, 43.95, 26.67, 17.48, 12.36, 9.40, 7.60],
        [354.8, 194.4, 115.1, 75.0, 55.2, 44.9, 39.9],
    ],
    "b": [[8.08, 8.07, 8.03, 7.99, 7.90, 7.77, 7.60], [39.9] * 7],
}
# Median queries of 31 trials: active, then passive.
MEDIANS = {("a", 1.0): [300, 930], ("a", 0.001): [3850, 4850], ("b", 0.0): [550, 1110]}


def reduced(name, folder, trials, axes=None, *settings):
    document = Document.open(shipped("scenarios") / "papers" / f"{name}.toml").with_settings(
        settings
    )
    spec = document.scenario.sweep
    results = sweep(
        Plan(document, trials, spec.axes if axes is None else axes), folder, lambda *_: None, jobs=1
    )
    return Summary.of(results, spec)


@pytest.mark.parametrize("path", papers(), ids=lambda path: path.stem)
def test_each_file_has_the_papers_protocol_and_a_smaller_preview(path):
    document = Document.open(path)
    full, preview = Plan.full(document), Plan.preview(document)
    trials = {"balaf-": 10, "epiphany-1": 10_000, "epiphany-2": 100, "cold-start": 30}
    assert [full.trials] == [n for name, n in trials.items() if path.stem.startswith(name)]
    assert preview.units <= full.units / 10


@pytest.mark.parametrize(("oracle", "share"), AUAC)
def test_balaf_figures_2_and_3(oracle, share, tmp_path, needs_download):
    needs_download("newsgroups")
    # At hard 70% BALAF stays at chance in most trials, and a few decide the mean.
    trials = 20 if oracle == "hard" else 6
    if oracle == "unrelated":
        summary = reduced("balaf-2", tmp_path, trials, {"dataset.unrelated_fraction": (share,)})
    else:
        summary = reduced(
            "balaf-3", tmp_path, trials, {"oracle.fraction": (share,), "oracle.kind": (oracle,)}
        )
    # Few trials estimate their spread poorly, so it is at least the reference's least.
    spread = np.maximum(summary.values[:, 0].std(axis=0, ddof=1), [1, 1, 1, 1, 0.5, 0.5])
    assert np.all(
        np.abs(summary.centre[0] - AUAC[oracle, share])
        < 3.5 * spread * np.sqrt(1 / trials + 1 / 20)
    )


def learners(*kinds):
    return "learners=[" + ", ".join(f'{{ kind = "{kind}" }}' for kind in kinds) + "]"


def test_given_labels_lift_balaf_from_chance_on_three_pairs_of_four(tmp_path, needs_download):
    needs_download("newsgroups")
    summary = reduced("cold-start", tmp_path, 5, None, learners("passive", "balaf-average"))
    # Each is (pair, learner). A few trials escape a cold start, so these are medians.
    cold, given = np.median(summary.values, axis=0).reshape(2, 4, 2)
    assert np.all(cold[:, 1] < 55)
    assert np.all(cold[:, 0] > 60)
    passive, balaf = np.delete(given, 2, axis=0).T
    assert balaf == pytest.approx(passive, abs=6)


def test_on_the_fourth_pair_it_often_stays_near_chance_all_the_same(tmp_path, needs_download):
    needs_download("newsgroups")
    given = "given_labels=1", 'dataset.classes=["sci.crypt", "sci.electronics"]'
    values = reduced("cold-start", tmp_path, 30, {}, learners("balaf-average"), *given).values
    assert values.mean() == pytest.approx(59.2, abs=1)
    assert np.mean(values < 55) == pytest.approx(0.4, abs=0.1)


def test_on_easy_posts_balaf_is_level_with_gibbs_at_60_and_ahead_at_80(tmp_path, needs_download):
    needs_download("newsgroups")
    axes = Document.open(shipped("scenarios") / "papers" / "balaf-3.toml").scenario.sweep.axes
    axes = {**axes, "oracle.fraction": (0.6, 0.8), "oracle.kind": ("easy",)}
    summary = reduced("balaf-3", tmp_path, 3, axes, learners("gibbs", "balaf-average"))
    at_60, at_80 = np.diff(summary.centre).reshape(2, 4).mean(axis=1)
    assert abs(at_60) < 2.5
    assert at_80 > 5


def test_on_a_fixed_pool_every_trial_of_balaf_robust_is_the_same(tmp_path, needs_download):
    """That is why the manual gives it no interval there."""
    needs_download("newsgroups")
    summary = reduced("cold-start", tmp_path, 3, {}, learners("passive", "balaf-robust"))
    passive, robust = np.ptp(summary.values[:, 0], axis=0)
    assert robust < 1e-9 < passive


@pytest.mark.parametrize("panel", QUERIES)
@pytest.mark.slow
def test_epiphany_figure_1(panel, tmp_path):
    summary = reduced(f"epiphany-1{panel}", tmp_path, 600)
    assert np.all(
        np.abs(summary.centre - np.transpose(QUERIES[panel])) < 3.5 * stats.sem(summary.values)
    )


@pytest.mark.slow
def test_epiphany_figure_1c_is_nearly_a_line(tmp_path):
    fit = stats.linregress(
        2.0 ** np.arange(6, -1, -1), reduced("epiphany-1c", tmp_path, 600).centre[:, 0]
    )
    assert fit.rvalue > 0.995
    assert fit.slope == pytest.approx(1.09, abs=0.15)


@pytest.mark.parametrize(("panel", "beta"), MEDIANS)
def test_epiphany_figure_2(panel, beta, tmp_path, needs_download):
    """A sign test: the reference's median must not lie beyond nearly all of our trials."""
    needs_download("mnist")
    values = reduced(f"epiphany-2{panel}", tmp_path, 15, {"oracle.beta": (beta,)}).values[:, 0]
    assert np.all((values <= MEDIANS[panel, beta]).sum(axis=0) >= 3)
    assert np.all((values >= MEDIANS[panel, beta]).sum(axis=0) >= 3)
