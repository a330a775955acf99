import pytest

from balaf_gui.core.errors import BalafError
from balaf_gui.scenario.drawing import chosen
from balaf_gui.scenario.starters import switch_kind
from tests.helpers import from_gallery, scenario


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


def test_a_person_may_choose_as_many_items_as_a_cheap_skip_affords():
    by_hand = {"kind": "by-hand", "items": [0, 1]}
    assert chosen(scenario(learners=[by_hand], budget=2, abstention_cost=0.5), 7, 2)[2] == 3
    with pytest.raises(BalafError, match="is spent"):
        chosen(scenario(learners=[by_hand], budget=2), 7, 2)
