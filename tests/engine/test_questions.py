"""Several labellers, several open questions, and labels that are given."""

from collections import Counter

import numpy as np
import pytest

from balaf_gui.core.errors import BalafError
from balaf_gui.core.events import ABSTAIN, WAITING, Ask, Query
from balaf_gui.engine.history import History
from balaf_gui.engine.run import Run
from tests.helpers import LINE, MOONS, experiment, finished, reference_probabilities

LINEAR = {"kernel": "linear", "prior_variance": 2.0}


def test_open_questions_are_distinct_count_against_the_budget_and_close_in_any_order():
    run = Run.of(experiment(budget=3), 0)
    questions = [run.ask(name) for name in "aab"]
    assert len({question.item for question in questions}) == 3
    assert (run.ask("c"), run.stop) == (WAITING, None)
    for question in reversed(questions):
        run.apply(Query(question.item, 1, question.labeller))
        assert question not in run.questions
    assert [query.labeller for query in run.queries] == ["b", "a", "a"]
    assert run.ask().kind == "budget"


def test_each_labeller_has_an_abstention_model_and_all_labels_go_into_one_classifier():
    run = Run.of(experiment(model=LINEAR), 0)
    replies = {"a": {0: ABSTAIN, 1: 0, 2: ABSTAIN}, "b": {0: 1, 3: ABSTAIN, 4: 0}}
    for name, own in replies.items():
        for item, reply in own.items():
            run.apply(Query(item, reply, name))
    pool, learner = run.data.pool.points, run.learner
    x = pool.matrix
    for name, own in replies.items():
        skips = np.array([reply is ABSTAIN for reply in own.values()], dtype=int)
        expected = reference_probabilities(x[list(own)], skips, 2, x, 2.0)[:, 1]
        assert learner.rates(pool, name) == pytest.approx(expected, abs=1e-5)
    expected = reference_probabilities(x[[1, 0, 4]], np.array([0, 1, 0]), 2, x, 2.0)
    assert learner.p.probabilities(pool) == pytest.approx(expected, abs=1e-5)
    assert [learner.may_ask(Ask(2, name)) for name in "ab"] == [False, True]


def test_a_labeller_who_has_seen_everything_does_not_end_the_run():
    run = Run.of(experiment(MOONS | {"pool_size": 10}, budget=50), 0)
    for _ in range(10):
        run.apply(Query(run.ask("a").item, ABSTAIN, "a"))
    assert (run.ask("a").kind, run.stop) == ("exhausted", None)
    assert isinstance(run.ask("b"), Ask)


def test_a_stream_waits_for_its_one_question():
    run = Run.of(experiment(LINE, "perfect", ["epical"]), 0)
    assert isinstance(run.ask("a"), Ask)
    assert run.ask("b") == WAITING


@pytest.mark.parametrize("seed", range(3))
def test_given_labels_are_answered_items_that_every_learner_starts_from(seed):
    oracle, kinds = {"kind": "hard", "fraction": 0.7}, ["balaf-average", "passive", "balaf-robust"]
    made = experiment(MOONS, oracle, kinds, given_labels=2, model=LINEAR, seed=seed)
    items, labels = map(np.array, zip(*made.given.labels, strict=True))
    assert Counter(labels.tolist()) == {0: 2, 1: 2}
    assert not made.oracle.pattern()[items].any()
    assert np.array_equal(made.data.pool.labels[items], labels)
    pool, test = made.data.pool.points.matrix, made.data.test
    p = reference_probabilities(pool[items], labels, 2, test.points.matrix, 2.0)
    for run in finished(made):
        assert run.accuracies[0] == pytest.approx(np.mean(p.argmax(axis=1) == test.labels))
        assert len(run.queries) == 20
        assert not {query.item for query in run.queries} & set(items)
    history = History(Run.of(made, 0))
    history.extend(5)
    assert len(history.learner_asking(1).p.items) == 4


def test_given_labels_shrink_a_version_space():
    made = experiment(LINE, "perfect", ["epical"], given_labels=1)
    low, high = (made.data.position(item)[0] for item, _ in made.given.labels)
    assert Run.of(made, 0).learner.V.spans == ((low, high),)


def test_more_given_labels_than_the_oracle_answers_are_refused():
    with pytest.raises(BalafError, match="labels only 0 items") as refusal:
        experiment(MOONS, {"kind": "easy", "fraction": 1}, given_labels=1)
    assert refusal.value.fix.value == 0


@pytest.mark.parametrize(
    ("learner", "words"),
    [
        ({"kind": "oracular-epical", "delta": 0.4}, "not below 1/e"),
        ("oracular-cal", "no guarantee"),
    ],
)
def test_a_guarantee_that_does_not_apply_gets_a_notice(learner, words):
    assert words in " ".join(experiment(LINE, "perfect", [learner]).notices())
    assert not experiment(LINE, "perfect", [{"kind": "oracular-epical", "delta": 0.36}]).notices()
