import numpy as np
import pytest
from scipy.special import expit

from balaf_gui.core.arrays import Points
from balaf_gui.models.kernels import Kernel
from balaf_gui.models.laplace import Laplace
from balaf_gui.models.logistic import MapLogistic

X = np.linspace(-2, 2, 41)[:, None]


def taught(kind, kernel, x, items, labels, classes=2):
    model = kind.prior(kernel, Points(x), classes)
    for item, label in zip(items, labels, strict=True):
        model = model.given(item, label)
    return model


def test_the_means_and_deviations_are_near_those_of_numerical_integration():
    items, labels = [3, 9, 14, 18, 22, 25, 31, 38], [0, 0, 1, 0, 1, 0, 1, 1]
    slope, intercept = (each.ravel() for each in np.meshgrid(*[np.linspace(-7, 7, 281)] * 2))
    p = expit(X * slope + intercept)
    weights = np.exp(-(slope**2 + intercept**2) / 4)
    weights *= np.where(np.array(labels)[:, None], p[items], 1 - p[items]).prod(axis=0)
    mean = p @ weights / weights.sum()
    deviation = np.sqrt(p**2 @ weights / weights.sum() - mean**2)
    laplace, point = (
        taught(kind, Kernel(2.0), X, items, labels) for kind in (Laplace, MapLogistic)
    )
    assert laplace.probabilities(laplace.pool)[:, 1] == pytest.approx(
        mean, abs=0.045
    )  # Laplace's method leaves out the skew.
    assert laplace.deviations(laplace.pool) == pytest.approx(deviation, abs=0.04)
    assert np.array_equal(laplace.logits(laplace.pool), point.logits(point.pool))


def test_an_rbf_posterior_is_nearer_to_integration_than_the_point_estimate():
    kernel, items, labels = Kernel(1.5, 1.0), [12, 20, 30], [1, 1, 0]
    gram = kernel.between(Points(X[items]), Points(X[items]))
    grid = np.array(np.meshgrid(*[np.linspace(-8, 8, 49)] * 3)).reshape(3, -1)
    weights = np.exp(-(grid * np.linalg.solve(gram, grid)).sum(axis=0) / 2)
    weights *= expit((2 * np.array(labels)[:, None] - 1) * grid).prod(axis=0)
    exact = expit(grid) @ weights / weights.sum()
    laplace, point = (taught(kind, kernel, X, items, labels) for kind in (Laplace, MapLogistic))
    errors = [np.abs(m.probabilities(m.pool)[items, 1] - exact).max() for m in (laplace, point)]
    assert errors[0] < min(0.03, errors[1])


@pytest.mark.parametrize("width", [3, 200], ids=["primal", "dual"])
def test_the_variances_are_those_of_the_inverse_hessian(width):
    x = np.random.default_rng(0).normal(size=(30, width))
    model = taught(Laplace, Kernel(0.5), x, range(12), (x[:12, 0] > 0).astype(int))
    design, p = np.hstack([x, np.ones((30, 1))]), expit(model.logits(model.pool)[:12])
    hessian = design[:12].T @ (p * (1 - p) * design[:12]) + np.eye(width + 1) / 0.5
    assert model.is_primal == (width == 3)
    expected = np.diag(design @ np.linalg.solve(hessian, design.T))
    assert model.variances(model.pool)[:, 0] == pytest.approx(expected)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("kernel", [Kernel(2.0), Kernel(2.0, 1.0)], ids=["linear", "rbf"])
def test_the_draws_have_the_posteriors_mean_and_variance(kernel, classes, monkeypatch):
    monkeypatch.setattr("balaf_gui.models.laplace.DRAWS", 3000)
    model = taught(Laplace, kernel, X, [3, 15, 24, 38], [0, 1, 0, classes - 1], classes)
    draws = model.draws(model.pool)
    assert draws.mean(axis=0) == pytest.approx(model.logits(model.pool), abs=0.15)
    assert draws.var(axis=0) == pytest.approx(model.variances(model.pool), rel=0.2)
    assert model.probabilities(model.pool).sum(axis=1) == pytest.approx(1)
