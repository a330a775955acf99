import numpy as np
import pytest
from scipy.stats import binom, binomtest

from balaf_gui.explain.spot_check import ROUND, SpotCheck, next_to_check
from balaf_gui.scenario.build import build_data
from tests.helpers import from_gallery


@pytest.mark.parametrize(("right", "judged"), [(0, 1), (0, 20), (17, 20), (20, 20), (31, 60)])
def test_the_interval_is_wilsons(right, judged):
    expected = binomtest(right, judged).proportion_ci(method="wilson")
    assert SpotCheck(right, judged).interval == pytest.approx(tuple(expected), abs=1e-6)


@pytest.mark.parametrize("judged", [ROUND, 2 * ROUND])
def test_it_covers_about_as_often_as_it_says_at_any_accuracy(judged):
    counts, truths = np.arange(judged + 1), np.linspace(0.25, 0.98, 74)[:, None]
    low, high = np.array([SpotCheck(right, judged).interval for right in counts]).T
    coverage = (binom.pmf(counts, judged, truths) * ((low <= truths) & (truths <= high))).sum(1)
    assert coverage.mean() == pytest.approx(0.95, abs=0.01)
    assert coverage.min() > 0.92


def test_the_draws_cover_the_accuracy_on_the_rest_when_the_errors_lie_together():
    document = from_gallery("01")
    data = build_data(document.scenario, document.folder)
    size, covered = len(data.pool), []
    is_right = np.arange(size) > 0.3 * size
    for seed in range(400):
        taken = set(range(40))
        for _ in range(ROUND):
            taken.add(next_to_check(data, seed, taken))
        low, high = SpotCheck(is_right[sorted(taken)[40:]].sum(), ROUND).interval
        covered.append(low <= is_right[40:].mean() <= high)
    assert np.mean(covered) == pytest.approx(0.95, abs=0.03)
