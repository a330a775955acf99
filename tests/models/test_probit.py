import numpy as np
import pytest
from scipy import sparse
from scipy.special import ndtr
from sklearn.decomposition import PCA
from sklearn.preprocessing import normalize

from balaf_gui.core.arrays import Points
from balaf_gui.models.kernels import Kernel
from balaf_gui.models.likeness import ComponentKernel, DistanceKernel, KernelWeights
from balaf_gui.models.probit import Probit

RANDOM = np.random.default_rng(0)
COUNTS = RANDOM.poisson(RANDOM.gamma(0.3, size=(60, 6)) @ RANDOM.gamma(0.3, size=(6, 90)))


def taught(model, answers):
    for item, yes in answers:
        model = model.given(item, yes)
    return model


def test_it_is_near_numerical_integration():
    pool = Points(np.array([[0.0], [0.6], [1.5]]))
    covariance = DistanceKernel(pool, Kernel(4.0, 1.0))
    gram = covariance.between(np.arange(3), pool)
    grid = np.array(np.meshgrid(*[np.linspace(-9, 9, 61)] * 3)).reshape(3, -1)
    weights = np.exp(-(grid * np.linalg.solve(gram, grid)).sum(axis=0) / 2)
    model = Probit.prior(covariance, pool)
    for item, yes, tolerance in ((0, True, 0.005), (2, False, 0.01), (1, True, 0.015)):
        model, weights = model.given(item, yes), weights * ndtr(grid[item] * (1 if yes else -1))
        exact = ndtr(grid) @ weights / weights.sum()
        assert model.chances(pool) == pytest.approx(exact, abs=tolerance)


@pytest.mark.parametrize("form", [sparse.csr_array, np.array])
def test_other_points_second_futures_and_revisions_agree_with_a_fresh_fit(form):
    pool = Points(form(COUNTS.astype(float)))
    prior = Probit.prior(ComponentKernel(pool, KernelWeights(8, 2, 1, 1)), pool)
    answers = [(item, item % 3 == 0) for item in range(25)]
    early = taught(prior, answers[:10])
    late, other = taught(early, answers[10:]), early.given(40, True)
    for model in (late, other, early):
        copy = pool.take(np.arange(60))
        assert model.chances(copy, -1) == pytest.approx(model.chances(pool, -1))
    revised = late.without(np.arange(10, 25))
    assert revised.chances(pool) == pytest.approx(early.chances(pool))


def test_the_parts_are_scikit_learns():
    pool, items = Points(sparse.csr_array(COUNTS.astype(float))), np.arange(60)
    found = (COUNTS > 0).sum(axis=0)
    unit = normalize(np.log1p(COUNTS) * np.log(61 / (1 + found)) * (found > 1))
    centred, pca = unit - unit.mean(axis=0), PCA(20).fit(unit)
    direction, topic = (
        ComponentKernel(pool, KernelWeights(1, 0, 0, 0)),
        ComponentKernel(pool, KernelWeights(0, 1, 0, 0)),
    )
    assert direction.between(items, pool) == pytest.approx(centred @ centred.T)
    topics = normalize(pca.transform(unit))
    assert np.abs(topic.between(items, pool) - topics @ topics.T).mean() < 0.02  # Few rounds.
    assert topic.compactness == pytest.approx(pca.explained_variance_ratio_.sum(), abs=0.01)
    assert topic.own(pool) == pytest.approx(topic.between(items, pool).diagonal())
