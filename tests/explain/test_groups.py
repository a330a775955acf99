"""The tray, a person's groups and their debrief, with no window."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import accuracy_score, balanced_accuracy_score
from sklearn.metrics.pairwise import cosine_distances

from balaf_gui.core.errors import BalafError
from balaf_gui.engine.run import Run
from balaf_gui.explain.debrief import debrief
from balaf_gui.explain.story import headline, story
from balaf_gui.explain.tray import piles, worth_a_look
from balaf_gui.recordings.entries import FetchEntry, GroupEntry, RelabelEntry
from tests.explain.test_labelling import MODEL, assert_learned_from
from tests.helpers import LINE, MOONS, experiment
from tests.person import Person

RULED = {"kind": "deck", "name": "sandwich", "borderline": "ruled"}


def until_suggested(person):
    while not (pile := worth_a_look(person.labelling.tray, person.labelling.replay.tray)):
        person.answer(person.truth())
    return pile


def groups(person):
    return {group.name: dict(group.labels) for group in person.labelling.replay.groups}


@pytest.mark.parametrize("dataset", ["deck", "shapes", MOONS])
def test_a_pile_keeps_its_members_when_an_item_arrives(dataset):
    data, before = experiment(dataset).data, ()
    for count in range(1, 50):
        now = piles(data, dict.fromkeys(range(count)))
        assert all(any({*old} <= {*new} for new in now) for old in before)
        before = now
    assert 1 < len(before) < 49


def test_fetching_is_free_and_brings_the_nearest_into_the_same_pile():
    person = Person(experiment(RULED, "human", budget=40))
    pile, taken, run = until_suggested(person), person.labelling.taken, person.session.finish()[0]
    events, question, x = (
        list(run.events),
        person.labelling.question,
        person.data.pool.points.matrix,
    )
    found = person.fetch(pile)
    order = np.argsort(cosine_distances(x, x[list(pile)]).mean(axis=1))
    assert list(found) == [item for item in order if item not in taken][:4]
    assert (person.session.finish()[0].events, person.labelling.question) == (events, question)
    assert person.labelling.tray[0] == (*pile, *found)
    assert not worth_a_look(person.labelling.tray[:1], person.labelling.replay.tray)


def test_a_group_is_added_to_flipped_split_and_renamed_and_each_is_undone():
    person = Person(experiment(MOONS, "human", model=MODEL))
    answers = {person.answer(label): label for label in (0, None, 1, None, None)}
    a, b, c = (item for item, label in answers.items() if label is None)
    d, *_ = person.fetch([a])
    states = [{}]

    def check(expected):
        assert groups(person) == expected
        assert_learned_from(
            person, answers | {i: y for own in expected.values() for i, y in own.items()}
        )
        states.append(expected)

    person.relabel("one", {a: 0, b: 0, d: 0})
    check({"one": {a: 0, b: 0, d: 0}})
    answers[person.answer(1)] = 1
    person.edit_group(0, "one", {c: 0})
    check({"one": {a: 0, b: 0, d: 0, c: 0}})
    person.edit_group(0, "one", dict.fromkeys((a, b, c, d), 1))
    check({"one": {a: 1, b: 1, d: 1, c: 1}})
    person.edit_group(0, "two", {b: 0, d: 0}, splits=True)
    check({"one": {a: 1, c: 1}, "two": {b: 0, d: 0}})
    person.edit_group(0, "first", {a: None})
    check({"first": {c: 1}, "two": {b: 0, d: 0}})
    (frame,) = person.look().frames
    assert (frame.epiphanies, frame.wasted[-1], len(frame.queries)) == ({0: 4}, 1, 6)
    assert (person.look().region_names, a in person.labelling.replay.tray) == (("first",), True)
    for expected in reversed(states[1:-1]):
        person.turn("undo")
        assert groups(person) == expected


@settings(max_examples=25)
@given(st.lists(st.tuples(st.sampled_from("aaaffrrgscu"), st.integers(0, 99)), max_size=16))
def test_any_acts_on_groups_leave_the_runs_that_a_fresh_replay_gives(actions):
    made = experiment(LINE, "human", ["balaf-worst", "passive", "oracular-epical-online"], budget=5)
    person = Person(made)
    person.answer(None)
    for action, number in actions:
        labelling, label = person.labelling, (0, 1, None)[number % 3]
        replay = labelling.replay
        if action == "a" and labelling.question:
            person.answer(label)
        elif action == "c" and replay.answers:
            person.change([*replay.answers][number % len(replay.answers)], label)
        elif action == "f" and labelling.tray:
            person.fetch(labelling.tray[0])
        elif action == "r" and labelling.tray:
            person.relabel("some", dict.fromkeys(labelling.tray[0][number % 2 :], number % 2))
        elif action in "gs" and replay.groups:
            group = replay.groups[number % len(replay.groups)]
            items = [*group.labels, *replay.tray][::2]
            person.edit_group(group.number, "other", dict.fromkeys(items, label), action == "s")
        elif action == "u":
            person.turn("undo")
    for learner, live in enumerate(person.session.finish()):
        fresh = Run.of(made, learner, person.recording.replay(person.data))
        fresh.finish()
        assert (fresh.log, fresh.accuracies) == (live.log, live.accuracies)
        assert all(person.labelling.replay.replies[q.item] == q.reply for q in live.standing())


def test_groups_and_fetched_items_follow_their_rows_into_changed_data(tmp_path):
    def table(rows):
        (tmp_path / f"{len(rows)}.csv").write_text(
            "x,y\n" + "".join(f"{n}.5,{n * n}.5\n" for n in rows)
        )
        keys = {"path": f"{len(rows)}.csv", "unlabelled": True, "classes": ["a", "b"]}
        return experiment({"kind": "table", **keys}, "human", folder=tmp_path)

    def cells(data, items):
        return {data.card(item).cells for item in items}

    person = Person(table(range(30)))
    first = person.answer(None)
    gone, kept, *waiting = person.fetch([first])
    person.relabel("some", {first: 0, gone: 0})
    person.edit_group(0, "renamed", {kept: 1})
    recording = person.recording
    data = table([n for n in reversed(range(35)) if n != int(person.data.position(gone)[0])]).data
    replay = recording.replay(data)
    assert [group.name for group in replay.groups] == ["renamed"]
    assert cells(data, replay.groups[0].labels) == cells(person.data, (first, kept))
    assert cells(data, replay.tray) == cells(person.data, waiting)
    assert "1 item" in replay.notices[0]


@pytest.mark.parametrize(
    "entry",
    [
        FetchEntry(like=0, fetched=(10**6,)),
        GroupEntry(group=0, name="none"),
        RelabelEntry(name="never seen", answers=((3, "yes"),)),
    ],
)
def test_an_entry_that_cannot_have_happened_is_refused(entry):
    person = Person(experiment(RULED, "human"))
    with pytest.raises(BalafError, match="damaged"):
        person.recording.plus(entry).replay(person.data)


@pytest.mark.parametrize(
    ("metric", "score"),
    [("accuracy", accuracy_score), ("balanced_accuracy", balanced_accuracy_score)],
)
def test_borderline_items_are_scored_by_the_rulings_and_until_then_as_a_coin_toss(metric, score):
    person = Person(experiment(RULED, "human", budget=40, metric=metric))
    data, pile = person.data, until_suggested(person)
    person.relabel("ruled", dict.fromkeys(pile, 1))
    (run,) = person.session.finish()
    is_ruled = data.borderline.groups == data.pool.groups[pile[0]]
    points = data.test.points.followed_by(data.borderline.points)
    said = run.learner.classifier.scores(points).argmax(axis=1)
    both_ways = [[*data.test.labels, *np.where(is_ruled, 1, toss)] for toss in (0, 1)]
    assert run.curve[-1] == pytest.approx(score(np.concatenate(both_ways), np.tile(said, 2)))
    assert (len(data.pool), len(data.test), len(data.borderline)) == (168, 54, 18)


def test_the_debrief_tells_the_story():
    person = Person(experiment(RULED, "human", budget=40))
    pile = until_suggested(person)
    (frame,), found = person.look().frames, person.fetch(pile)
    assert "coin toss" in story(debrief(person.session, 0))[0]
    person.relabel("mine", dict.fromkeys((*pile, *found), 0))
    person.answer(person.truth())
    told = debrief(person.session, 0)
    queries = len(frame.queries)
    change, wait, _times = story(told)
    assert f"know {told.abstentions} of {queries + 1} items" in headline(told)
    assert f"after query {queries} (“mine”)" in change
    assert "scored by your rulings" in change
    assert f"cost 3 of {queries + 1} queries" in wait
    assert f"1/β is {told.abstentions}.0" in wait


def test_the_hidden_rule_is_kept_until_there_is_an_epiphany():
    person = Person(experiment("shapes", "human"))
    item = person.answer(None)
    assert "curved" not in headline(debrief(person.session, 0))
    person.relabel("guess", {item: 0})
    assert "curved edge" in headline(debrief(person.session, 0))


def test_the_debrief_gives_a_persons_own_price_of_abstention():
    person = Person(experiment(oracle="human"))
    for label, seconds in ((0, 4.0), (None, 1.0), (1, 6.0), (None, 1.5), (0, 5.0), (None, 9.0)):
        person.answer(label, seconds)
    assert "your price of ⊥ is 0.3," in " ".join(story(debrief(person.session, 0)))
