import numpy as np
import pytest
from scipy import sparse

from balaf_gui.core.arrays import Points
from balaf_gui.models.kernels import Kernel
from balaf_gui.models.logistic import MapLogistic, fit_all
from tests.helpers import reference_probabilities

CASES = {
    "primal": (3, Kernel(1.0), False),
    "dual, then primal": (45, Kernel(0.5), False),
    "dual": (300, Kernel(2.0), False),
    "sparse counts": (2000, Kernel(0.5), True),
    "rbf": (2, Kernel(10.0, 1.5), False),
}


def problem(count, dimension, classes, is_sparse):
    rng = np.random.default_rng(dimension)
    x = (
        rng.poisson(0.02, (count, dimension)) * 3.0
        if is_sparse
        else rng.normal(1, 1, (count, dimension))
    )
    scores = (x - x.mean(axis=0)) @ rng.normal(size=(dimension, classes))
    labels = (scores + rng.normal(size=scores.shape)).argmax(axis=1)
    return Points(sparse.csr_array(x) if is_sparse else x), labels


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("case", CASES)
def test_every_warm_started_fit_agrees_with_an_independent_primal_fit(case, classes):
    dimension, kernel, is_sparse = CASES[case]
    pool, labels = problem(90, dimension, classes, is_sparse)
    unseen = pool.take(np.arange(60, 90))
    posterior = MapLogistic.prior(kernel, pool, classes)
    assert np.allclose(posterior.probabilities(unseen), 1 / classes)
    for item in range(60):
        posterior = posterior.given(item, labels[item])
        if item in (0, 1, 5, 30, 44, 45, 46, 59):
            known = slice(item + 1)
            expected = reference_probabilities(
                pool.matrix[known],
                labels[known],
                classes,
                pool.matrix,
                kernel.variance,
                kernel.gamma,
            )
            assert np.abs(posterior.probabilities(pool) - expected).max() < 1e-5
            assert np.abs(posterior.probabilities(unseen) - expected[60:]).max() < 1e-5


@pytest.mark.parametrize("count", [80, 500])
@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("case", CASES)
@pytest.mark.slow
def test_a_whole_pool_fit_agrees_too(case, classes, count):
    dimension, kernel, is_sparse = CASES[case]
    points, labels = problem(count + 20, dimension, classes, is_sparse)
    known = points.take(np.arange(count))
    expected = reference_probabilities(
        known.matrix, labels[:count], classes, points.matrix, kernel.variance, kernel.gamma
    )
    model = fit_all(kernel, known, labels[:count], classes)
    assert np.abs(model.probabilities(points) - expected).max() < 1e-5


def test_only_the_rows_of_asked_items_are_computed(monkeypatch):
    pool, labels = problem(500, 2, 2, False)
    rows, original = [], Kernel.row
    monkeypatch.setattr(
        Kernel,
        "row",
        lambda self, left, row, right: rows.append(row) or original(self, left, row, right),
    )
    posterior = MapLogistic.prior(Kernel(10.0, 1.0), pool, 2)
    for item in (7, 300, 41):
        posterior = posterior.given(item, labels[item])
        posterior.probabilities(pool)
    assert rows == [7, 300, 41]


def test_two_futures_of_one_posterior_do_not_disturb_each_other():
    pool, labels = problem(40, 2, 2, False)
    kernel = Kernel(10.0, 1.0)
    replay = MapLogistic.prior(kernel, pool, 2).given(0, labels[0])
    replay.given(1, 0).given(2, 1).probabilities(pool)
    alone = MapLogistic.prior(kernel, pool, 2).given(0, labels[0]).given(2, 0)
    assert np.allclose(
        replay.given(2, 0).probabilities(pool), alone.probabilities(pool), atol=1e-12
    )


@pytest.mark.parametrize("scale", [1e-9, 1e4, 1e12])
def test_badly_scaled_features_give_finite_probabilities(scale):
    pool, labels = problem(40, 5, 3, False)
    pool = Points(pool.matrix * scale)
    posterior = MapLogistic.prior(Kernel(1.0), pool, 3)
    for item in range(40):
        posterior = posterior.given(item, labels[item])
    assert np.allclose(posterior.probabilities(pool).sum(axis=1), 1)
