import numpy as np
import pytest
from scipy.ndimage import gaussian_filter
from sklearn.datasets import load_digits, make_moons

from balaf_gui.core.errors import BalafError
from balaf_gui.core.randomness import KeyedRandom
from balaf_gui.datasets.corruptions import blurred, covered
from tests.helpers import MOONS, experiment


def test_moons_are_distributed_like_scikit_learns():
    pool = experiment({"kind": "plane", "pool_size": 20_000}).data.pool
    x, y = make_moons(20_000, noise=0.18, random_state=0)
    for label in (0, 1):
        ours, theirs = pool.positions[pool.labels == label], x[y == label]
        assert ours.mean(axis=0) == pytest.approx(theirs.mean(axis=0), abs=0.02)
        assert np.cov(ours.T) == pytest.approx(np.cov(theirs.T), abs=0.02)


@pytest.mark.parametrize(
    "shape", ["moons", "blobs", "circles", "three-classes", "half-plane", "rectangle"]
)
def test_the_true_boundary_fits_the_labels(shape):
    data = experiment(MOONS | {"shape": shape}).data
    assert data.test.labels.min() == 0
    assert np.mean(data.true_scores(data.test.positions).argmax(axis=1) == data.test.labels) > 0.96


def test_a_larger_pool_extends_a_smaller_one():
    small, large = (experiment(MOONS | {"pool_size": size}).data for size in (10, 2000))
    assert np.array_equal([small.position(item) for item in range(2000)], large.pool.positions)


def test_a_collection_keeps_its_share_and_its_test_set_apart():
    data = experiment(
        {"kind": "digits", "classes": ["3", "8"], "unrelated_fraction": 0.25, "pool_size": 200}
    ).data
    assert (len(data.pool), np.count_nonzero(data.pool.labels < 0)) == (200, 50)
    assert {data.groups[group] for group in data.test.groups} == {"3", "8"}
    assert not {row.tobytes() for row in data.pool.points.matrix} & {
        row.tobytes() for row in data.test.points.matrix
    }
    assert np.array_equal(data.card(7).image.ravel(), data.pool.points.matrix[7])


def test_a_pool_that_cannot_be_filled_says_so():
    made = experiment({"kind": "digits", "classes": ["3", "8"], "pool_size": 1000}, "perfect")
    assert f"The pool has {len(made.data.pool)} items, not 1,000" in made.notices()[0]


def test_positive_makes_two_classes():
    data = experiment({"kind": "digits", "positive": [5]}).data
    assert data.classes == ("not 5", "5")
    assert np.array_equal(data.pool.labels, data.pool.groups == 5)


def test_scaling_is_fitted_on_the_pool():
    pool = experiment("wine").data.pool.points.matrix
    assert np.allclose(pool.mean(axis=0), 0)
    assert np.allclose(pool.std(axis=0), 1)


def test_a_misspelt_class_gets_the_nearest():
    with pytest.raises(BalafError, match='Did you mean "benign"'):
        experiment({"kind": "breast-cancer", "classes": ["benin", "malignant"]})


@pytest.mark.parametrize(("kind", "first"), [("wine", "alcohol"), ("breast-cancer", "mean radius")])
def test_measurements_have_names(kind, first):
    data = experiment(kind).data
    assert (data.feature_names[0], len(data.feature_names)) == (first, data.features.dimension)


def test_digits_are_unspoiled_by_default():
    data = experiment("digits").data
    rows = np.vstack([data.pool.points.matrix, data.test.points.matrix])
    assert sorted(map(bytes, rows)) == sorted(map(bytes, load_digits().data / 16))


def test_the_learner_and_the_person_see_the_same_spoiled_digit():
    table = {"kind": "digits", "blur": 0.6, "cover": 0.2}
    data, again = experiment(table).data, experiment(table).data
    assert np.array_equal(data.pool.points.matrix, again.pool.points.matrix)
    assert np.array_equal(data.card(7).image.ravel(), data.pool.points.matrix[7])
    assert np.array_equal(data.pool.labels, experiment("digits").data.pool.labels)


def test_blur_is_gaussian_and_varies_by_image():
    images = load_digits().images[:20] / 16
    widths = 0.8 * (0.5 + KeyedRandom(3, "blur").uniforms(20))
    for image, width, ours in zip(images, widths, blurred(images, 0.8, 3), strict=True):
        theirs = gaussian_filter(image, width, mode="constant", radius=8)
        assert np.allclose(ours, theirs / theirs.max() * image.max())


def test_a_blot_covers_its_share_and_grows_in_place():
    small, large, elsewhere = (
        covered(np.zeros((200, 8, 8)), share, seed) > 0
        for share, seed in ((0.25, 0), (0.5, 0), (0.25, 1))
    )
    assert np.all(small.sum(axis=(1, 2)) == 16)
    assert np.all(large[small])
    assert small.any(axis=0).all()
    assert not np.array_equal(small, elsewhere)
