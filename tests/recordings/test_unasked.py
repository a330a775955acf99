import pytest

from balaf_gui.core.errors import BalafError
from balaf_gui.core.events import Given
from balaf_gui.recordings.entries import UnaskedEntry
from balaf_gui.scenario.build import build, build_data
from tests.helpers import from_gallery
from tests.person import Person


def seated(kind):
    document = from_gallery("01").with_settings(["oracle.kind=human"])
    document = document.edited([(("learners",), [{"kind": kind}])])
    data = build_data(document.scenario, document.folder)
    return Person(build(document.scenario, data, document.folder), document=document)


def say(person, event, answers):
    named = tuple((item, person.data.classes[y]) for item, y in answers.items())
    person.recording = person.recording.plus(UnaskedEntry(event=event, answers=named))
    person.session.follow(replay := person.recording.replay(person.data))
    return replay.unasked


@pytest.mark.parametrize("kind", ["balaf-average", "gibbs", "oracular-epical"])
def test_a_picked_label_is_given_and_the_queries_stand(kind):
    person = seated(kind)
    asked = [person.answer(person.truth()) for _ in range(3)]
    item = next(item for item in range(50, 60) if item not in asked)
    say(person, "label", {item: 1})
    run = person.session.finish()[0]
    assert (run.events[0], [query.item for query in run.queries]) == (Given(((item, 1),)), asked)


def test_an_item_that_a_stream_asks_about_leaves_the_spot_check():
    first, person = seated("oracular-epical"), seated("oracular-epical")
    asked = [first.answer(first.truth()) for _ in range(2)]
    person.answer(person.truth())
    say(person, "check", {asked[1]: 0, 99: 0})
    assert person.answer(person.truth()) == asked[1]
    assert person.labelling.replay.unasked.checks == {99: 0}


def test_an_acceptance_replaces_the_last_and_gives_way_to_a_label():
    person = seated("gibbs")
    say(person, "accept", {1: 0, 2: 0})
    say(person, "accept", {2: 1, 3: 1})
    assert say(person, "label", {3: 0}).accepted == {2: 1}
    with pytest.raises(BalafError, match="the pool has no item"):
        say(person, "check", {10**6: 0})
