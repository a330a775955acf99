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
    assert full.trials == {"balaf-": 10, "epiphany-1": 10_000, "epiphany-2": 100}[path.stem[:-1]]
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
