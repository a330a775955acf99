from pathlib import Path

import numpy as np
import pytest

from balaf_gui.core.cache import Cache
from balaf_gui.core.measures import auac
from balaf_gui.engine.curve import MAX_POINTS, Curve
from balaf_gui.sweeps.trials import run_batch
from tests.helpers import LINE, built, epiphany, experiment, finished, scenario, wasted


def test_a_batch_returns_the_curves_of_its_runs_only_if_asked():
    made = scenario(learners=("balaf-average", "gibbs"))
    (_, kept), (_, other) = run_batch([3, 4], 1, {0: made}, Path(), Cache(), curved=4).results
    assert not any("curve" in more for *_, more in other)
    curves = [more["curve"] for *_, more in kept]
    for curve, run in zip(
        curves, finished(built(made.model_copy(update={"seed": 3}))), strict=True
    ):
        assert curve.accuracy.tolist() == run.accuracies
        assert curve.wasted[-1] == wasted(run)
        at = np.array([0.0, 7.0, 20.0, 50.0])
        expected = [auac(run.accuracies[: int(query) + 1]) for query in at]
        assert curve.at("auac", at) == pytest.approx(expected)
        assert curve.at("queries", at).tolist() == [0, 7, 20, 20]


def test_a_long_run_is_thinned_and_keeps_its_end():
    learner = {"kind": "epical", "hypotheses": "thresholds", "epsilon": 0.05}
    (run,) = finished(experiment(LINE, epiphany(0.0), [learner], budget=1500))
    curve = Curve.of(run)
    assert len(curve.queries) <= MAX_POINTS
    assert curve.queries[:20].tolist() == list(range(20))
    assert (curve.queries[-1], curve.wasted[-1]) == (1500, wasted(run))
    assert curve.auac[-1] == pytest.approx(run.auac)
