import numpy as np
import pytest
from scipy import stats

from balaf_gui.core.errors import BalafError
from balaf_gui.core.events import ABSTAIN, Query
from balaf_gui.engine.run import Run
from tests.helpers import LINE, built, epiphany, experiment, finished, scenario, wasted

BOTH = ["epical", "passive-version-space"]
REALIZABLE = {
    "thresholds": LINE,
    "intervals": LINE | {"threshold": 0.3, "width": 0.25},
    "rectangles": {"kind": "plane", "shape": "rectangle"},
    "half-planes": {"kind": "plane", "shape": "half-plane"},
}


def trials(count, *args, **top):
    base = scenario(*args, budget=100_000, **top)
    return [finished(built(base.model_copy(update={"seed": seed}))) for seed in range(count)]


def assert_mean(values, expected, rounding=0.0):
    assert abs(np.mean(values) - expected) <= 3.5 * stats.sem(values) + rounding


@pytest.mark.parametrize(
    ("beta", "epical", "passive"), [(1, 7.60, 39.9), (1 / 4, 12.36, 55.2), (1 / 16, 26.67, 115.1)]
)
@pytest.mark.slow
def test_on_the_boundary_it_wastes_one_over_beta_minus_one(beta, epical, passive):
    runs = trials(1200, LINE, epiphany(beta), BOTH)
    for learner, queries in enumerate((epical, passive)):
        assert_mean([wasted(pair[learner]) for pair in runs], 1 / beta - 1)
        assert_mean([len(pair[learner].queries) for pair in runs], queries, 0.05)


def test_off_the_boundary_beta_hardly_matters():
    runs = trials(1200, LINE, epiphany(1 / 64, 0.7, 0.9), BOTH)
    assert_mean([len(pair[0].queries) for pair in runs], 8.08, 0.01)
    assert_mean([len(pair[1].queries) for pair in runs], 39.9, 0.05)


@pytest.mark.parametrize("hypotheses", REALIZABLE)
def test_epical_asks_only_in_d_and_ends_within_epsilon(hypotheses):
    for seed in range(5):
        learner = {"kind": "epical", "hypotheses": hypotheses}
        made = experiment(REALIZABLE[hypotheses], epiphany(0.3), [learner], seed=seed, budget=5000)
        assert made.notices() == []
        run, sample = Run.of(made, 0), made.data.test.points.matrix
        while not run.stop:
            space, mass = run.learner.classifier, run.learner.mass
            if isinstance(event := run.step(), Query):
                assert space.disagreement(made.data.features.point(event.item)[None])[0] > 0
                assert mass == pytest.approx(np.mean(space.disagreement(sample) > 0), abs=0.045)
                assert event.reply is not ABSTAIN or run.learner.classifier is space
        assert run.stop.kind == "converged"
        assert run.accuracies[-1] >= 0.95


def test_accuracy_on_the_line_is_exact():
    (run,) = finished(experiment(LINE, "perfect", ["epical"]))
    ones = [run.data.position(query.item)[0] for query in run.queries if query.reply == 1]
    assert run.accuracies[0] == 0.5
    assert run.accuracies[-1] == pytest.approx(1 - (min(ones) - 0.5))


def test_intervals_stay_unsure_until_a_positive_appears():
    made = experiment(
        LINE | {"width": 0.02},
        "perfect",
        [{"kind": "epical", "hypotheses": "intervals"}],
        budget=5000,
    )
    run = Run.of(made, 0)
    while run.step().reply == 0:
        assert run.learner.mass == 1
    assert len(run.queries) > 10
    assert run.finish().kind == "converged"


@pytest.mark.parametrize(
    ("dataset", "oracle"),
    [
        ("plane", "perfect"),
        (LINE | {"width": 0.2}, "perfect"),
        (LINE, {"kind": "perfect", "noise": 0.3}),
    ],
)
def test_unrealizable_data_is_said_to_be(dataset, oracle):
    learners = [{"kind": kind, "epsilon": 0.001} for kind in BOTH]
    made = experiment(dataset, oracle, learners, budget=5000)
    assert "not realizable" in made.notices()[0]
    assert "not realizable" in finished(made)[1].stop.reason


@pytest.mark.parametrize(
    ("dataset", "hypotheses"), [("wine", "auto"), (LINE, "rectangles"), ("plane", "thresholds")]
)
def test_a_class_that_cannot_fit_is_refused_with_a_way_out(dataset, hypotheses):
    with pytest.raises(BalafError) as raised:
        experiment(dataset, "perfect", ["gibbs", {"kind": "epical", "hypotheses": hypotheses}])
    assert raised.value.place[:2] == raised.value.fix.place[:2] == ("learners", 1)
