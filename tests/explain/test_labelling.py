"""A person as the oracle, with no window."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from balaf_gui.core.events import ABSTAIN
from balaf_gui.engine.run import Run
from balaf_gui.explain.debrief import debrief, epiphany_chance
from balaf_gui.explain.story import story
from tests.helpers import LINE, MOONS, experiment, reference_probabilities
from tests.person import Person

MODEL = {"kernel": "rbf", "gamma": 1.5, "prior_variance": 4.0}


def assert_learned_from(person, answers):
    """Both models against scikit-learn's, fitted to these answers."""
    x = person.data.pool.points.matrix
    layers = person.look().frames[0].picture.at_items
    labelled = {item: label for item, label in answers.items() if label is not None}
    belief = reference_probabilities(x[list(labelled)], list(labelled.values()), 2, x, 4.0, 1.5)
    unknown = [int(label is None) for label in answers.values()]
    rate = reference_probabilities(x[list(answers)], unknown, 2, x, 4.0, 1.5)[:, 1]
    assert layers.belief.probabilities == pytest.approx(belief, abs=1e-5)
    assert layers.abstention.rate == pytest.approx(rate, abs=1e-5)


def test_it_relearns_from_the_answers_that_stand_and_loses_none():
    person = Person(experiment(MOONS, "human", model=MODEL))
    answers = {person.answer(label): label for label in (0, None, 1, None, None, 0, 1)}
    items = list(answers)
    for item, label in ((items[0], None), (items[1], 1), (items[2], 0)):
        person.change(item, label)
        answers[item] = label
        assert_learned_from(person, answers)
    person.relabel("strays", {items[3]: 0, items[4]: 1})
    assert_learned_from(person, answers | {items[3]: 0, items[4]: 1})
    assert [query.item for query in person.look().frames[0].queries] == items
    assert person.labelling.tray == ((items[0],),)
    person.change(items[3], None)
    assert_learned_from(person, answers | {items[4]: 1})
    person.turn("undo")
    person.turn("undo")
    assert_learned_from(person, answers)
    person.turn("redo")
    assert person.look().region_names == ("strays",)


def test_an_epiphany_after_the_last_query_spends_no_budget():
    person = Person(experiment(MOONS, "human", budget=2))
    first, second = person.answer(None), person.answer(None)
    labels = person.data.pool.labels.clip(0)
    person.relabel("both", {first: labels[first], second: 1 - labels[first]})
    (frame,) = person.look().frames
    assert (len(frame.queries), frame.stop.kind, frame.wasted[-1]) == (2, "budget", 0)
    assert frame.accuracies[-1] != frame.accuracies[-2]


def test_nobody_is_asked_twice_and_the_learners_take_turns():
    person = Person(experiment(MOONS, "human", ["gibbs", "passive", "epical"], budget=6))
    items = []
    while person.labelling.question:
        counts = [len(frame.queries) for frame in person.look().frames if not frame.stop]
        assert len(person.look().frames[person.labelling.question.learner].queries) == min(counts)
        items.append(person.answer(person.truth()))
    assert len(set(items)) == len(items) < 18


@pytest.mark.parametrize("learner", ["epical", "oracular-epical", "oracular-epical-online"])
def test_a_truthful_person_gives_the_run_of_a_perfect_oracle(learner):
    table = {"kind": learner} | ({"slack": 0.003} if learner == "oracular-epical" else {})
    person = Person(experiment(LINE, "human", [table], budget=15))
    while person.labelling.question:
        person.answer(person.truth())
    perfect = Run.of(experiment(LINE, "perfect", [table], budget=15), 0)
    perfect.finish()
    replayed = Run.of(person.session.experiment, 0, person.session.replay)
    replayed.finish()
    assert person.session.histories[0].run.log == replayed.log == perfect.log
    assert replayed.accuracies == perfect.accuracies


@pytest.mark.parametrize("seed", range(4))
def test_a_pair_in_the_wrong_order_stops_the_learner_and_a_change_mends_it(seed):
    table = {"kind": "passive-version-space", "epsilon": 1e-6}
    person = Person(experiment(LINE, "human", [table], seed=seed))
    items = [person.answer(person.truth()) for _ in range(12)]
    x = person.data.pool.positions[:, 0]
    lowest = min(items, key=x.__getitem__)
    person.change(lowest, 1)
    assert "not realizable" in person.look().frames[0].stop.reason
    assert person.labelling.question is None
    person.change(lowest, None)
    assert person.labelling.question is not None
    assert len(person.look().frames[0].queries) == 12


@settings(max_examples=20)
@given(st.lists(st.tuples(st.sampled_from("aaacrud"), st.integers(0, 99)), max_size=14))
def test_any_acts_leave_the_runs_that_a_fresh_replay_gives(actions):
    made = experiment(LINE, "human", ["balaf-worst", "epical", "oracular-epical-online"], budget=5)
    person = Person(made)
    for action, number in actions:
        labelling, label = person.labelling, (0, 1, None)[number % 3]
        answered = list(labelling.replay.answers)
        if action == "a" and labelling.question:
            person.answer(label)
        elif action == "c" and answered:
            person.change(answered[number % len(answered)], label)
        elif action == "r" and labelling.tray:
            person.relabel("some", dict.fromkeys(labelling.tray[0], number % 2))
        elif action in "ud":
            person.turn("undo" if action == "u" else "redo")
    for learner, live in enumerate(person.session.finish()):
        fresh = Run.of(made, learner, person.recording.replay(person.data))
        fresh.finish()
        assert (fresh.log, fresh.accuracies, fresh.stop) == (live.log, live.accuracies, live.stop)
        assert all(person.labelling.replay.answers[q.item] == q.reply for q in live.standing())


@pytest.mark.parametrize("beta", [0.05, 0.15, 0.3])
def test_the_interval_for_beta_covers_it(beta):
    counts = np.random.default_rng(0).binomial(25, beta, 2000)
    intervals = [epiphany_chance(int(count), 25) for count in counts]
    assert 0.92 < np.mean([each.low <= beta <= each.high for each in intervals]) < 0.995


def test_more_epiphanies_than_abstentions_leave_beta_a_chance():
    person = Person(experiment(MOONS, "human"))
    skipped = person.answer(None)
    fetched = person.fetch([skipped])
    person.relabel("one", {skipped: 1})
    person.relabel("another", {fetched[0]: 0})
    beta = debrief(person.session, 0).beta
    assert 0 < beta.low < beta.value == beta.high == 1


@pytest.mark.slow
def test_the_debrief_finds_the_words_and_the_times():
    person = Person(experiment("deck", "human", ["passive"], budget=80))
    while question := person.labelling.question:
        is_jersey = person.data.groups[person.data.pool.groups[question.item]] == "jerseys"
        person.answer(None if is_jersey else person.truth() or 0, 5.0 if is_jersey else 2.0)
    found = debrief(person.session, 0)
    words = [person.data.feature_names[index] for index in np.argsort(-found.weights)[:3]]
    assert any(word.startswith("jersey") for word in words)
    assert found.seconds == (2.0, 5.0)
    assert found.abstentions == sum(r is ABSTAIN for r in person.labelling.replay.answers.values())


def test_the_debrief_covers_every_query_when_abstentions_are_cheap():
    person = Person(experiment(MOONS, "human", budget=4, abstention_cost=0.25))
    skipped = [person.answer(None) for _ in range(7)]
    person.relabel("strays", dict.fromkeys(skipped, 1))
    found = debrief(person.session, 0)
    assert len(found.frame.queries) == 7
    assert story(found)[1].startswith("The wait cost 7 of 7 queries. ")
