"""A new field of a reply must reach the learner, through play, recordings and crowds alike."""

from types import SimpleNamespace

from balaf_gui.core.answers import Answers
from balaf_gui.core.events import Ask, Query
from balaf_gui.engine.run import teach
from balaf_gui.recordings.entries import QueryEntry

WHOLE = Query(item=3, reply=1, labeller="Ann", epiphany=2, shown=(1, 3), doubt=0)


def test_the_sample_sets_every_field():
    assert all(getattr(WHOLE, name) != usual for name, usual in Query._field_defaults.items())


def test_a_learner_hears_all_but_the_oracle_s_secrets():
    heard = []
    teach(SimpleNamespace(learn=heard.append), WHOLE)
    assert heard == [WHOLE._replace(epiphany=None, doubt=None)]


def test_a_recording_and_a_crowd_give_back_the_whole_query():
    line = QueryEntry.of(WHOLE, "pear", learner=0).model_dump_json()
    assert QueryEntry.model_validate_json(line).query(1) == WHOLE
    assert Answers({3: WHOLE}).to(Ask(3, "Ann")) == WHOLE
