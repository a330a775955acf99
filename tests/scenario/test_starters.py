import pytest

from balaf_gui.scenario.starters import switch_kind
from tests.helpers import from_gallery


@pytest.mark.parametrize(
    ("prefix", "kind", "name", "value"),
    [
        ("12", "oracular-epical", "hypotheses", "auto"),
        ("07", "oracular-epical", "hypotheses", "half-planes"),
        ("07", "passive-version-space", "epsilon", 0.02),
        ("13", "oracular-epical-online", "slack", None),
        ("13", "oracular-cal", "slack", 0.003),
    ],
)
def test_a_new_learner_keeps_only_the_values_that_mean_the_same(prefix, kind, name, value):
    document = from_gallery(prefix)
    switched = document.edited(switch_kind(document, ("learners", 0), kind, None))
    assert getattr(switched.scenario.learners[0], name) == value
