"""The agnostic learners against their definitions, written out item by item."""

from math import exp, log, sqrt

import numpy as np
import pytest

from balaf_gui.core.arrays import Points
from balaf_gui.core.events import ABSTAIN, Ask
from balaf_gui.core.progress import silent
from balaf_gui.engine.history import History
from balaf_gui.engine.run import Run
from balaf_gui.explain.canvas import Canvas
from balaf_gui.explain.frames import FrameBuilder
from balaf_gui.explain.learners import layers_of
from balaf_gui.models.kernels import Kernel
from tests.helpers import LINE, epiphany, experiment, finished

C1, C2 = 4, 2 * sqrt(6) + 9
TWO_REGIONS = {
    "kind": "epiphany",
    "beta": 0.05,
    "noise": 0.1,
    "regions": [{"kind": "interval", "low": low, "high": low + 0.15} for low in (0.2, 0.45)],
}
DATA = {
    "thresholds": LINE,
    "intervals": LINE | {"threshold": 0.3, "width": 0.4},
    "half-planes": {"kind": "plane", "shape": "half-plane"},
}


def algorithm_2(made, predict, size, slack, with_b, length):
    oracle, asked = made.oracle.copy(), []
    mistakes, alive, best, abstentions = np.zeros(size), np.ones(size, dtype=bool), 0, 0
    for t in range(1, length + 1):
        says = predict(made.data.position(t - 1))
        label = says[best]
        if len(set(says[alive])) > 1:
            asked.append(query := oracle.answer(Ask(t - 1)))
            label = query.reply
        if label is ABSTAIN:
            abstentions += 1
        else:
            mistakes += says != label
        err = mistakes / t
        best = best if err[best] == err.min() else err.argmin()
        eta = 12 / t * log(32 * t * size * max(log(t), 1) / 0.05)
        delta = C1 * sqrt(eta * err[best]) + C2 * (eta + with_b * abstentions / t)
        alive = err - err[best] <= slack * delta
    return asked, alive, best, slack * delta


@pytest.mark.parametrize("hypotheses", DATA)
@pytest.mark.parametrize("kind", ["oracular-epical", "oracular-cal"])
def test_it_is_algorithm_2(kind, hypotheses):
    learner = {
        "kind": kind,
        "hypotheses": hypotheses,
        "slack": 0.002,
        "grid": 11,
        "stream_length": 1500,
    }
    made = experiment(DATA[hypotheses], TWO_REGIONS, [learner], budget=10_000, seed=1)
    (run,) = finished(made)
    grid, own = np.linspace(0, 1, 11), run.learner.H
    predict = {
        "thresholds": lambda x: x[0] >= grid,
        "intervals": lambda x: np.array([a <= x[0] <= b for a in grid for b in grid if a <= b]),
        "half-planes": lambda x: own.margins(x[None], slice(None))[0] > 0,
    }[hypotheses]
    asked, alive, best, delta = algorithm_2(
        made, predict, own.size, 0.002, kind == "oracular-epical", 1500
    )
    assert run.queries == asked
    assert 20 < len(asked) < 1000
    assert (run.seen, run.stop.kind, run.learner.classifier.index) == (1500, "exhausted", best)
    assert np.array_equal(run.learner.V, alive)
    terms = layers_of(run.learner, run.data.pool.points).diagnostics.terms
    assert sum(term.value for term in terms) == pytest.approx(delta)
    assert run.accuracies[-1] > 0.85


@pytest.mark.parametrize("hypotheses", DATA)
def test_the_drawn_region_agrees_with_brute_force(hypotheses):
    made = experiment(
        DATA[hypotheses],
        "perfect",
        [{"kind": "oracular-epical", "hypotheses": hypotheses, "grid": 9}],
    )
    own, x, rng = (
        made.learners[0].H,
        made.data.pool.points.matrix,
        np.random.default_rng(0),
    )
    for count in (1, 2, 3, 8):
        alive = np.isin(np.arange(own.size), rng.choice(own.size, count))
        says = own.margins(x, slice(None))[:, alive] > 0
        assert np.array_equal(own.disagreement(x, alive) > 0, says.any(axis=1) & ~says.all(axis=1))


@pytest.mark.slow
def test_the_papers_constants_ask_about_the_first_17000_items():
    (run,) = finished(
        experiment(
            LINE,
            {"kind": "perfect", "noise": 0.1},
            [{"kind": "oracular-epical", "stream_length": 20_000}],
            budget=20_000,
        )
    )
    first_skipped = next(index for index, query in enumerate(run.queries) if query.item != index)
    assert first_skipped == pytest.approx(17_000, rel=0.1)


@pytest.mark.slow
def test_a_small_slack_asks_little_keeps_the_truth_and_says_that_it_has_no_guarantee():
    learner, counts = {"kind": "oracular-epical", "slack": 0.003, "stream_length": 1000}, []
    for seed in range(40):
        made = experiment(
            LINE, {"kind": "perfect", "noise": 0.1}, [learner], budget=1000, seed=seed
        )
        (run,) = finished(made)
        assert run.learner.V[50]
        counts.append(len(run.queries))
    # The cut-off is about 10.5 mistakes, and a threshold at distance d gains 0.8 d an item. So D
    # is min(1, 26/t) wide, less one step of the grid.
    expected = sum(min(1, 26 / t) - 0.01 for t in range(1, 1001))
    assert np.mean(counts) == pytest.approx(expected, rel=0.1)
    assert "guarantee does not apply" in made.notices()[0]


def online_by_hand(made, order, active, slack):
    oracle, pool = made.oracle.copy(), made.data.pool.points.dense()
    w, sums = np.zeros(pool.shape[1] + 1), np.full(pool.shape[1] + 1, 0.001)
    asked, wrong, abstentions = [], 0, 0
    for t, item in enumerate(order, 1):
        x = np.append(pool[item], 1)
        m = x @ w
        g = 1 / (1 + exp(-abs(m)))
        flipping = abs(m) / (0.2 * g * np.sum(x**2 / np.sqrt(sums + g**2 * x**2)))
        limit = slack * (0.005 * (C1 * sqrt(wrong * log(t)) + C2 * log(t)) + 0.02 * abstentions)
        if active and t > 3 and {0, 1} <= {query.reply for query in asked} and flipping > limit:
            continue
        asked.append(query := oracle.answer(Ask(item)))
        if query.reply is ABSTAIN:
            abstentions += 1
            continue
        wrong += (m > 0) != query.reply
        gradient = (1 / (1 + exp(-m)) - query.reply) * x
        sums += gradient**2
        w -= 0.2 * gradient / np.sqrt(sums)
    return asked, w


@pytest.mark.parametrize("dataset", ["digits", "mnist"])
def test_the_online_learners_follow_their_recipe(dataset, needs_download):
    if dataset == "mnist":
        needs_download("mnist")
    oracle = {"kind": "epiphany", "beta": 0.05, "regions": [{"kind": "group", "groups": ["3"]}]}
    table = {"kind": dataset, "positive": ["5"], "pool_size": 900}
    made = experiment(table, oracle, ["oracular-epical-online", "passive-online"], budget=2000)
    active, passive = finished(made)
    order = [query.item for query in passive.queries]
    assert sorted(order) == list(range(900))
    for run in (active, passive):
        asked, w = online_by_hand(made, order, run is active, 1 if dataset == "mnist" else 3.5)
        assert run.queries == asked
        assert run.learner.classifier.weights[:, 0] == pytest.approx(w)
        test = made.data.test
        assert run.accuracies[-1] == pytest.approx(
            np.mean((test.points.matrix @ w[:-1] + w[-1] > 0) == test.labels)
        )
    assert len(active.queries) < len(passive.queries)


@pytest.mark.parametrize(
    "learner", [{"kind": "oracular-epical", "slack": 0.002}, "oracular-epical-online"]
)
def test_what_is_shown_is_what_was_done(learner):
    history = History(
        Run.of(
            experiment({"kind": "plane", "shape": "blobs"}, epiphany(0.1), [learner], budget=200), 0
        )
    )
    history.extend(200)
    run = history.run
    for count, query in enumerate(run.queries, 1):
        point = Points(run.data.position(query.item)[None])
        if count % 10 == 0:
            assert layers_of(history.learner_asking(count), point).disagreement.depth[0] > 0
    builder = FrameBuilder(history, Canvas.of(run.data), Kernel(1.0))
    count = len(history) - 1
    recent = builder.frame(count, silent, with_picture=True).picture.diagnostics.recent
    replies = {query.item: query.reply for query in run.queries}
    assert [item for item, _, _ in recent] == list(
        range(recent[0][0], run.queries[count - 1].item + 1)
    )
    assert all(
        asked == (item in replies) and reply == replies.get(item, reply)
        for item, reply, asked in recent
    )
    assert {asked for _, _, asked in recent} == {True, False}
