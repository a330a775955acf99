"""Each fast learner asks what the literal one above it in its file asks."""

import pytest

from balaf_gui.engine.run import Run
from balaf_gui.learners.epical import EpicalLearner
from balaf_gui.learners.online import OracularOnlineLearner
from balaf_gui.learners.oracular_epical import OracularLearner
from tests.helpers import LINE, epiphany, experiment

PLANE = {"kind": "plane", "shape": "half-plane"}
ORACULAR = {"kind": "oracular-epical", "slack": 0.002, "grid": 9, "stream_length": 400}
CASES = {
    "thresholds": (EpicalLearner, LINE, {"kind": "epical", "epsilon": 0.005}),
    "intervals": (
        EpicalLearner,
        LINE | {"width": 0.3},
        {"kind": "epical", "hypotheses": "intervals"},
    ),
    "half-planes": (EpicalLearner, PLANE, {"kind": "epical"}),
    "oracular on the line": (OracularLearner, LINE, ORACULAR),
    "oracular in the plane": (OracularLearner, PLANE, ORACULAR),
    "online": (
        OracularOnlineLearner,
        PLANE,
        {"kind": "oracular-epical-online", "slack": 2, "stream_length": 400},
    ),
}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("case", CASES)
def test_the_fast_path_equals_the_literal_one(case, seed):
    literal, data, learner = CASES[case]
    made = experiment(data, epiphany(0.2), [learner], budget=400, seed=seed)
    fast, slow = Run.of(made, 0), Run.of(made, 0)
    assert type(fast.learner).__bases__ == (literal,)
    slow.learner.__class__ = literal
    assert fast.finish() == slow.finish()
    assert (fast.log, fast.accuracies) == (slow.log, slow.accuracies)
    assert fast.seen == slow.seen > len(fast.queries) > 3
