import numpy as np
import pytest

from balaf_gui.core.events import Query
from balaf_gui.core.measures import auac
from balaf_gui.engine.history import History
from balaf_gui.engine.run import WAITING, Run
from balaf_gui.explain.learners import layers_of
from balaf_gui.learners import LEARNERS
from tests.helpers import LINE, MOONS, epiphany, experiment, finished, wasted


@pytest.mark.parametrize("kind", LEARNERS)
@pytest.mark.parametrize("oracle", [{"kind": "easy", "fraction": 1}, epiphany(0, 0, 1)])
def test_an_oracle_that_always_abstains_spends_the_budget(kind, oracle):
    learner = {"kind": kind} | ({"items": list(range(40))} if kind == "by-hand" else {})
    (run,) = finished(experiment(LINE, oracle, [learner], budget=30))
    assert (wasted(run), run.labels, run.stop.kind) == (30, 0, "budget")
    assert auac(run.accuracies) == 50


@pytest.mark.parametrize("kind", ["passive", "gibbs", "balaf-average", "balaf-worst"])
def test_a_budget_larger_than_the_pool_asks_each_item_once(kind):
    (run,) = finished(experiment(MOONS | {"pool_size": 35}, "unrelated", [kind], budget=1000))
    assert sorted(query.item for query in run.queries) == list(range(35))
    assert run.stop.kind == "exhausted"


def test_a_budget_equal_to_the_pool_is_spent():
    assert finished(experiment(MOONS | {"pool_size": 20}, budget=20))[0].stop.kind == "budget"


def test_other_learners_and_the_budget_change_nothing():
    oracle = epiphany(0.2, -0.5, 1) | {"noise": 0.1}
    (alone,) = finished(experiment(MOONS, oracle, ["balaf-average"], budget=15))
    _, first, _, second = finished(
        experiment(MOONS, oracle, ["epical", "balaf-average", "gibbs", "balaf-average"], budget=30)
    )
    assert first.events == second.events
    assert first.events[:15] == alone.events
    assert first.accuracies[:16] == alone.accuracies


def test_the_three_clocks():
    (run,) = finished(experiment(LINE, epiphany(0.1), ["epical"], budget=500))
    assert run.seen == run.queries[-1].item + 1 > len(run.queries) > run.labels
    assert run.labels == len(run.queries) - wasted(run)


def test_auac_is_the_mean_after_each_query():
    assert auac([0.0, 0.5, 1.0]) == 75
    assert auac([0.5]) == 50


def test_converging_early_does_not_count_against_a_learner():
    active, passive = finished(
        experiment(LINE, epiphany(0.1), ["epical", "passive-version-space"], budget=1000)
    )
    held = active.accuracies[1:] + active.accuracies[-1:] * (1000 - len(active.queries))
    assert active.auac == pytest.approx(100 * np.mean(held))
    assert active.auac > passive.auac


def test_an_oracle_that_has_not_answered_makes_the_step_wait():
    run, answers = Run.of(experiment(), 0), {}

    class Person:
        def answer(self, question):
            return answers.get(question.item)

    run.oracle = Person()
    assert run.finish() == run.step() == WAITING
    assert (run.events, run.stop) == ([], None)
    item = run.learner.propose().item
    answers[item] = Query(item, 1)
    assert run.step() == answers[item]


def test_checkpoints_keep_to_their_memory_with_the_factors_of_a_linear_model():
    made = experiment({"kind": "deck"}, {"kind": "perfect"}, ["balaf-average"], budget=200)
    history = History(Run.of(made, 0), memory=1 << 20)
    history.extend(200)
    factors = {id(f): f for c in history._checkpoints if (f := c.p.curvature)}
    assert 0 < sum(each.lower.nbytes for each in factors.values()) < 1 << 20


@pytest.mark.parametrize("kind", ["balaf-average", "epical"])
def test_a_thinned_history_gives_back_every_past_exactly(kind):
    made = experiment(MOONS | {"shape": "half-plane"}, epiphany(0.05), [kind], budget=45)
    full, thin = History(Run.of(made, 0)), History(Run.of(made, 0), memory=8000)
    points = made.data.pool.points
    for history in (full, thin):
        history.extend(45)
    assert len(thin._checkpoints) < len(full._checkpoints) / 4
    for query in np.random.default_rng(0).permutation(len(full) + 1):
        expected, found = (layers_of(history.learner_at(query), points) for history in (full, thin))
        assert np.array_equal(found.belief.scores, expected.belief.scores)
        assert np.array_equal(found.score.values, expected.score.values)
    assert thin.run.events == full.run.events
