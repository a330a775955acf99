"""What keeps long runs and large pools quick gives nearly what the exact fit gives."""

import numpy as np
import pytest

from balaf_gui.core.arrays import Points
from balaf_gui.models import lattice, logistic, newton
from balaf_gui.models.kernels import Kernel
from balaf_gui.models.logistic import MapLogistic
from tests.helpers import experiment, reference_probabilities

RBF = Kernel(10.0, 1.5)


def noisy(count, width, classes=2):
    luck = np.random.default_rng(0)
    x = luck.normal(0, 0.8, (count, width))
    return x, (
        classes * (0.5 + 0.4 * np.sin(2 * x[:, 0]) + luck.normal(0, 0.1, count)).clip(0, 0.99)
    ).astype(int)


def taught(kernel, x, labels, count, classes=2):
    model = MapLogistic.prior(kernel, Points(x), classes)
    for item in range(count):
        model = model.given(item, labels[item])
    return model


@pytest.mark.parametrize("width", [1, 2])
@pytest.mark.parametrize("max_points", [10**6, 100])
def test_the_low_rank_model_and_the_lattice_agree_with_scikit_learn(width, max_points, monkeypatch):
    monkeypatch.setattr(logistic, "EXACT_UPDATES", 30)
    monkeypatch.setattr(lattice, "MAX_EXACT_POINTS", max_points)
    x, labels = noisy(200, width)
    early, late = (taught(RBF, x, labels, count) for count in (30, 120))
    assert (early.basis, late.is_primal) == (None, True)
    for model in (early, late, late.without(np.arange(10, 50))):
        expected = reference_probabilities(x[model.items], model.labels, 2, x, 10.0, 1.5)
        assert model.probabilities(model.pool) == pytest.approx(expected, abs=1e-3)


def test_a_sharp_kernel_stays_exact(monkeypatch):
    monkeypatch.setattr(logistic, "EXACT_UPDATES", 5)
    model = taught(Kernel(10.0, 500.0), *noisy(700, 2), 10)
    assert (model.basis, model.approximations(10)) == (None, [])


@pytest.mark.parametrize("scale", [1, 30, 3000])
def test_steps_with_an_older_factor_reach_the_optimum(scale):
    x, labels = noisy(90, 200)
    model = taught(Kernel(0.5), scale * x, labels, 70)
    assert scale > 1 or model.curvature is not None
    expected = reference_probabilities(scale * x[:70], labels[:70], 2, scale * x, 0.5)
    assert model.probabilities(model.pool) == pytest.approx(expected, abs=1e-5)


def test_conjugate_gradients_take_the_same_steps_for_many_classes(monkeypatch):
    x, labels = noisy(80, 2, classes=6)
    direct = taught(RBF, x, labels, 70, 6)
    monkeypatch.setattr(newton, "_MAX_DIRECT_WORK", 0)
    iterative = taught(RBF, x, labels, 70, 6)
    assert not np.array_equal(iterative.unknowns, direct.unknowns)
    assert iterative.logits(direct.pool) == pytest.approx(direct.logits(direct.pool), abs=1e-8)


@pytest.mark.parametrize(
    ("pool", "budget", "words"), [(400, 300, None), (400, 301, "low-rank"), (300_000, 5, "grid")]
)
def test_anything_approximate_says_so(pool, budget, words):
    notices = experiment({"kind": "plane", "pool_size": pool}, "perfect", budget=budget).notices()
    assert [words in notice for notice in notices] == [True] * bool(words)
