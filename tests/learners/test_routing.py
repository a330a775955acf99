"""Whom a learner asks, among several labellers."""

from collections import Counter

import numpy as np
import pytest
from scipy.special import expit, logit

from balaf_gui.core.errors import BalafError
from balaf_gui.core.events import ABSTAIN, Ask, Query
from balaf_gui.engine.history import History
from balaf_gui.engine.run import Run
from balaf_gui.learners.pool import pool_learner
from tests.helpers import (
    LINE,
    epiphany,
    experiment,
    finished,
    from_gallery,
    reference_probabilities,
    wasted,
)

PLANE = {"kind": "plane", "pool_size": 60}
LINEAR = {"kernel": "linear", "prior_variance": 2.0}
ROUTINGS = ["turns", "learned", "random", "best-pair"]


def blind(name, low, high):
    regions = [{"kind": "interval", "low": low, "high": high}]
    return {"kind": "regions", "name": name, "regions": regions}


def crowd(*labellers):
    return {"kind": "crowd", "labellers": list(labellers)}


HALVES = crowd(blind("left", 0.5, 9), blind("right", -9, 0.5))
THREE = crowd(*HALVES["labellers"], blind("nobody", -9, 9))


def balaf(routing, **keys):
    return {"kind": "balaf-average", "routing": routing, **keys}


def cards(run):
    return [(query.item, query.labeller) for query in run.queries]


@pytest.mark.parametrize("routing", ROUTINGS)
@pytest.mark.parametrize(
    "kind", ["balaf-worst", "balaf-robust", "balaf-lookahead", "gibbs", "passive"]
)
def test_nobody_is_asked_twice_and_every_item_finds_its_labeller(kind, routing):
    learner = {"kind": kind, "routing": routing}
    (run,) = finished(experiment(PLANE | {"pool_size": 12}, THREE, [learner], budget=99))
    assert run.stop.kind == "exhausted"
    assert len(set(cards(run))) == len(run.queries) > 12
    labelled = [query.item for query in run.queries if query.reply is not ABSTAIN]
    assert sorted(labelled) == list(range(12))
    last_about = {query.item: query.reply for query in run.queries}
    assert ABSTAIN not in last_about.values()


def test_turns_go_round_and_random_is_uniform():
    kinds = ["balaf-average", {"kind": "passive", "routing": "random"}]
    turns, drawn = finished(experiment({"kind": "plane"}, THREE, kinds, budget=120, model=LINEAR))
    assert [name for _, name in cards(turns)] == ["left", "right", "nobody"] * 40
    assert all(25 < count < 55 for count in Counter(name for _, name in cards(drawn)).values())
    assert len({item for item, _ in cards(drawn)}) == 120


def test_learned_agrees_with_an_independent_fit_and_quadrature():
    history = History(Run.of(experiment(PLANE, THREE, [balaf("learned")], model=LINEAR), 0))
    history.extend(16)
    *past, asked = history.run.queries
    x = history.run.data.pool.points.matrix
    design = np.column_stack([x, np.ones(len(x))])
    labelled = [query for query in past if query.reply is not ABSTAIN]
    items, labels = [q.item for q in labelled], [q.reply for q in labelled]
    p = reference_probabilities(x[items], labels, 2, x, 2.0)
    offers = {item: [] for item in set(range(60)) - set(items)}
    nodes, weights = np.polynomial.hermite_e.hermegauss(40)
    for name in ("left", "right", "nobody"):
        own = [query.item for query in past if query.labeller == name]
        skips = [int(query.reply is ABSTAIN) for query in past if query.labeller == name]
        r = reference_probabilities(x[own], skips, 2, x, 2.0)[:, 1]
        precision = design[own].T @ (design[own] * (r * (1 - r))[own, None]) + np.eye(3) / 2
        deviations = np.sqrt(((design @ np.linalg.inv(precision)) * design).sum(axis=1))
        mean = expit(logit(r)[:, None] + deviations[:, None] * nodes) @ weights / weights.sum()
        merit = (1 - expit(logit(r) - 2 * deviations)) * (1 - (p**2).sum(axis=1))
        for item in offers.keys() - set(own):
            offers[item].append((mean[item], merit[item], item, name))
    best = max(min(own)[1:] for own in offers.values())
    assert best[1:] == (asked.item, asked.labeller)


@pytest.mark.parametrize("gamma", [None, 1.5])
def test_one_shared_rate_is_fitted_to_the_replies_of_all(gamma):
    model = LINEAR | ({"kernel": "rbf", "gamma": gamma} if gamma else {})
    learner = balaf("turns", shared_abstention=True)
    (run,) = finished(experiment(PLANE, THREE, [learner], model=model))
    pool = run.data.pool.points
    items, skips = zip(*((q.item, int(q.reply is ABSTAIN)) for q in run.queries), strict=True)
    assert len(set(items)) < len(items)
    x = pool.matrix
    expected = reference_probabilities(x[list(items)], skips, 2, x, 2.0, gamma)[:, 1]
    for name in ("left", "right"):
        assert pool_learner(run.learner).rates(pool, name) == pytest.approx(expected, abs=1e-5)


def test_known_rates_are_each_labellers_own():
    made = experiment(PLANE, HALVES, [balaf("learned", known_abstention=True)], model=LINEAR)
    (run,) = finished(made)
    pool = run.data.pool.points
    skips = (pool.matrix[:, 0] >= 0.5).astype(int)
    for name, own in (("left", skips), ("right", 1 - skips)):
        expected = reference_probabilities(pool.matrix, own, 2, pool.matrix, 2.0)[:, 1]
        assert pool_learner(run.learner).rates(pool, name) == pytest.approx(expected, abs=1e-5)
    assert wasted(run) <= 2


def test_a_named_person_gets_the_question_and_open_questions_go_round():
    run = Run.of(experiment(PLANE, THREE), 0)
    questions = [run.ask(), run.ask(), run.ask("left")]
    assert [question.labeller for question in questions] == ["left", "right", "left"]
    assert len({question.item for question in questions}) == 3
    assert not run.learner.may_ask(Ask(0, "a stranger"))


@pytest.mark.parametrize("routing", ROUTINGS)
def test_going_back_and_forking_change_no_choice(routing):
    learners = [balaf(routing), balaf(routing, fork={"of": 0, "at": 7})]
    made = experiment(PLANE, THREE, learners, given_labels=1)
    run, fork = finished(made)
    assert fork.queries == run.queries
    history = History(Run.of(made, 0), memory=1)
    history.extend(20)
    for count in (13, 2, 0):
        assert history.learner_at(count).propose() == Ask(*cards(run)[count])


def test_each_labeller_is_tested_for_their_own_epiphany():
    oracle = crowd(epiphany(0.15, -9, 9) | {"name": "a"}, blind("b", -9, 9))
    again = Counter()
    for seed in range(4):
        learners = [balaf(routing, revisits=True) for routing in ("turns", "learned")]
        for run in finished(experiment(PLANE, oracle, learners, budget=40, seed=seed)):
            counts = Counter(cards(run))
            assert max(counts.values()) <= 2
            again.update((run.learner.routing, name) for (_, name), n in counts.items() if n > 1)
    assert set(again) == {("turns", "a"), ("learned", "a")}


def test_a_stream_learner_takes_turns():
    (run,) = finished(experiment(LINE, HALVES, ["epical"], budget=60))
    assert [name for _, name in cards(run)][:4] == ["left", "right"] * 2
    assert run.stop.kind == "converged"


def test_a_choice_by_hand_is_one_query():
    learner = {"kind": "by-hand", "items": [4, 2, 7, 1], "routing": "learned"}
    (run,) = finished(experiment(PLANE, THREE, [learner]))
    assert [item for item, _ in cards(run)] == [4, 2, 7, 1]


@pytest.mark.parametrize(
    ("learner", "words"),
    [
        ({"kind": "epical", "routing": "learned"}, "keeps no r̃"),
        (balaf("turns", known_abstention=True, shared_abstention=True), "cannot be shared"),
    ],
)
def test_what_has_no_meaning_is_refused_with_a_way_out(learner, words):
    with pytest.raises(BalafError, match=words) as refusal:
        experiment(LINE, HALVES, [learner])
    assert refusal.value.fix


def test_routing_changes_nothing_for_a_sole_labeller():
    runs = finished(experiment(learners=[balaf(routing) for routing in ROUTINGS]))
    assert all(run.queries == runs[0].queries for run in runs)


def test_a_room_can_share_one_rate():
    run = Run.of(experiment(PLANE, "human", [balaf("turns", shared_abstention=True)]), 0)
    run.apply(Query(item := run.ask("a").item, ABSTAIN, "a"))
    assert run.learner.rates(run.data.pool.points, "b")[item] > 0.5
    assert run.learner.may_ask(Ask(item, "b"))


def test_the_limit_on_the_budget_counts_an_item_once_for_each_labeller():
    document = from_gallery("26").with_settings(["dataset.pool_size=2000", "budget=8000"])
    with pytest.raises(BalafError, match="at most 5,000 queries"):
        experiment(
            document.scenario.dataset, document.scenario.oracle, [balaf("learned")], budget=8000
        )


def test_a_run_replays_in_which_a_skip_is_tested_again_after_another_has_labelled_the_item():
    people = crowd(epiphany(0.3, -9, 9) | {"name": "slow"}, {"kind": "perfect", "name": "sure"})
    learner = {"kind": "gibbs", "revisits": True, "weigh_labellers": True}
    twin = learner | {"fork": {"of": 0, "at": 30}}
    for seed in range(8):
        first, second = finished(experiment(PLANE, people, [learner, twin], seed=seed, budget=30))
        assert first.queries == second.queries
