from math import asinh, log, sqrt

import numpy as np
import pytest

from balaf_gui.models.hypotheses.coefficient import estimated, on_a_line
from balaf_gui.sweeps.bound import bounds
from balaf_gui.sweeps.plan import Plan
from tests.helpers import from_gallery, trials_of

DISC = '{kind="disc", x=0, y=0, radius=0.4}'
HALF_PLANE = ('dataset={kind="plane", shape="half-plane"}', "learners.0.hypotheses=auto")
RECTANGLE = ('dataset={kind="plane", shape="rectangle"}', "learners.0.hypotheses=rectangles")
INTERVAL = ("dataset.threshold=0.3", "dataset.width=0.2", "learners.0.hypotheses=intervals")


def planned(*settings):
    return Plan.repeats(from_gallery("21").with_settings(settings), 1)


def bound(*settings):
    return bounds(planned(*settings), 0.05)[0]


def test_the_terms_are_the_papers_formulas():
    cal = 2 * (log(2) + log(80 * log(20))) * log(20)
    induced = 2 * (log(2) + log(80 * log(40))) * log(40)
    assert bound().terms == pytest.approx((cal, induced, 24 * log(80)))
    assert bound("oracle.kind=perfect").terms == pytest.approx((cal, 0, 0))
    blind = bound("oracle.regions.0.low=-1", "oracle.regions.0.high=2")
    assert blind.terms == pytest.approx((cal, 0, 24 * log(80)))


def test_the_known_part_has_its_own_coefficient():
    assert bound("oracle.regions.0.high=1").coefficients == (1, 2, 1, True)
    assert bound(*INTERVAL).coefficients == pytest.approx((2, 1 / 0.2, 0.8 / 0.1, True))


@pytest.mark.parametrize(
    ("name", "low", "high"),
    [
        ("thresholds", 0.3, 1),
        ("thresholds", 0, 1),
        ("intervals", 0.3, 0.7),
        ("intervals", 0.4, 0.5),
        ("intervals", 0, 0.6),
        ("intervals", 0, 1),
    ],
)
def test_on_the_line_the_estimate_is_the_closed_form(name, low, high):
    x = np.random.default_rng(0).random((10_000, 1))
    found = estimated(name, x, (low <= x[:, 0]) & (x[:, 0] <= high))
    assert found == pytest.approx(on_a_line(name, low, high - low, 1 - high), rel=0.05)


@pytest.mark.parametrize(
    ("name", "rule", "theta"),
    [
        # The cheapest line through (x, y) is wrong on |y| (√(1 + x²) − |x|) / 2 of the square.
        ("half-planes", lambda x: x[:, 1] > 0, 1 + sqrt(2) + asinh(1)),
        # Four sides move either way, or the whole box vanishes.
        ("rectangles", lambda x: (abs(x) < 0.6).all(axis=1), 8),
        ("rectangles", lambda x: (abs(x) < 0.3).all(axis=1), 1 / 0.09),
    ],
)
def test_in_the_square_the_estimate_is_the_closed_form(name, rule, theta):
    x = np.random.default_rng(0).uniform(-1, 1, (10_000, 2))
    assert estimated(name, x, rule(x)) == pytest.approx(theta, rel=0.05)


@pytest.mark.parametrize(
    "settings",
    [INTERVAL, (*HALF_PLANE, f"oracle.regions=[{DISC}]"), (*RECTANGLE, f"oracle.regions=[{DISC}]")],
)
@pytest.mark.slow
def test_the_bound_holds_for_the_other_classes(settings):
    plan = planned(*settings)
    (found,), (epical,) = bounds(plan, 0.05), trials_of(plan.document.scenario, 10)
    assert found.coefficients.is_exact == (settings == INTERVAL)
    assert max(len(run.queries) for run in epical.runs) < min(sum(found.terms), 1000)


@pytest.mark.parametrize(
    ("settings", "why"),
    [
        (["oracle.beta=0"], "infinite at β = 0"),
        (["oracle.noise=0.1"], "noisy"),
        (["oracle.kind=regions"], "an oracle that has epiphanies"),
        (['oracle.regions.1={kind="interval", low=0, high=0.1}'], "several"),
        (["learners.0.kind=passive-version-space"], "about EPICAL"),
        (["dataset.width=0.2"], "every true label"),
        (['dataset={kind="wine"}'], "not a fixed pool"),
        ([*INTERVAL, "oracle.regions.0.low=0.3"], "no known point is positive"),
        ([*HALF_PLANE, "dataset.shape=moons"], "every true label"),
        ([*HALF_PLANE, "dataset.unrelated_fraction=0.2"], "unrelated"),
        ([*HALF_PLANE, "learners.0.hypotheses=intervals"], "does not fit"),
        ([*RECTANGLE, 'oracle.regions=[{kind="group", groups=["B"]}]'], "too few"),
    ],
)
def test_it_says_why_it_does_not_apply(settings, why):
    assert why in bound(*settings)


def test_the_option_leaves_a_sweeps_folder_valid():
    assert planned("sweep.bound=false", "sweep.delta=0.2").fingerprint == planned().fingerprint
