import pytest

from balaf_gui.scenario.document import Document
from balaf_gui.scenario.gallery import gallery
from balaf_gui.scenario.starters import possible_axes, switch_kind
from balaf_gui.sweeps.plan import Plan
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


@pytest.mark.parametrize("path", gallery(), ids=lambda path: path.stem)
def test_every_offered_axis_is_valid(path):
    document = Document.open(path)
    if document.scenario.oracle.is_human:
        document = document.with_settings(["oracle.kind=perfect"])
    for axis, _, values in possible_axes(document.scenario):
        assert len(Plan(document, 1, {axis: tuple(values)}).settings) == len(values) > 1
