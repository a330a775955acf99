"""Exact disagreement regions against brute force: enumeration, or a linear programme."""

from itertools import product

import numpy as np
import pytest
from scipy.optimize import linprog

from balaf_gui.models.hypotheses.boxes import Boxes
from balaf_gui.models.hypotheses.half_planes import HalfPlanes
from balaf_gui.models.hypotheses.thresholds import Thresholds

TICKS = np.arange(7.0)


def every_hypothesis(name):
    """Points on a lattice, so that ties and shared edges are common, and each labelling of them."""
    if name == "thresholds":
        return TICKS[:, None], np.array([a <= TICKS for a in range(8)])
    dimension = 1 if name == "intervals" else 2
    x = np.array(list(product(TICKS, repeat=dimension)))
    corners = list(product(TICKS, repeat=dimension))
    return x, np.unique(
        [((x >= low) & (x <= high)).all(axis=1) for low in corners for high in corners], axis=0
    )


@pytest.mark.parametrize("name", ["thresholds", "intervals", "rectangles"])
def test_disagreement_agrees_with_enumeration(name):
    x, everything = every_hypothesis(name)
    rng = np.random.default_rng(0)
    for _ in range(60):
        truth, alive = rng.choice(everything), everything
        space = Thresholds() if name == "thresholds" else Boxes(np.empty((0, x.shape[1])))
        for row in rng.permutation(len(x))[:15]:
            disputed = alive.any(axis=0) & ~alive.all(axis=0)
            assert np.array_equal(space.disagreement(x) > 0, disputed)
            assert ((space.margin(x) > 0) == alive).all(axis=1).any(), "it predicts with one of V"
            assert (space.given(x[row], int(not truth[row])) is not None) == disputed[row]
            space = space.given(x[row], int(truth[row]))
            alive = alive[alive[:, row] == truth[row]]
        if space.spans is not None:
            between = TICKS[:, None] + 0.5
            inside = [any(low < v < high for low, high in space.spans) for v in between[:, 0]]
            assert inside == list(space.disagreement(between) > 0)


def separable(x, labels):
    rows = np.column_stack([x, np.ones(len(x))]) * np.where(labels, -1, 1)[:, None]
    return linprog(np.zeros(3), rows, -np.ones(len(x)), bounds=(None, None)).status == 0


@pytest.mark.parametrize("on_lattice", [False, True])
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.slow
def test_half_planes_agree_with_linear_programming(seed, on_lattice):
    rng = np.random.default_rng(seed)
    x = rng.integers(0, 5, (24, 2)).astype(float) if on_lattice else rng.uniform(0, 4, (24, 2))
    labels = (x - 2.1) @ rng.normal(size=2) > 0
    space = HalfPlanes(x.mean(axis=0), x.std(axis=0))
    for known in range(14):
        if known in (0, 1, 2, 3, 6, 13):
            expected = [
                all(
                    separable(np.vstack([x[:known], point]), np.append(labels[:known], y))
                    for y in (0, 1)
                )
                for point in x
            ]
            assert list(space.disagreement(x) > 0) == expected
            assert np.array_equal(space.margin(x[:known]) > 0, labels[:known])
        space = space.given(x[known], int(labels[known]))


def test_realizability_agrees_with_linear_programming():
    rng = np.random.default_rng(1)
    outcomes = set()
    for _ in range(40):
        x = rng.normal(size=(25, 2))
        labels = (x[:, 0] + rng.normal(0, 0.2, 25) > 0).astype(int)
        outcomes.add(expected := separable(x, labels))
        assert HalfPlanes(np.zeros(2), np.ones(2)).can_fit(x, labels) == expected
    assert outcomes == {True, False}
