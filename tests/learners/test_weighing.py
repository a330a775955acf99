from itertools import product

import numpy as np
import pytest

from balaf_gui import api
from balaf_gui.core.arrays import Points
from balaf_gui.core.events import ABSTAIN, Query
from balaf_gui.engine.replay import ReplayLog
from balaf_gui.engine.report import report
from balaf_gui.engine.room import RoomRun
from balaf_gui.engine.rulings import Rulings
from balaf_gui.engine.run import Run
from balaf_gui.models.kernels import Kernel
from balaf_gui.models.reliability import PRIOR, RELIABILITIES, _leaving_out, judge
from tests.helpers import experiment, finished, scenario

PLANE = {"kind": "plane", "pool_size": 300}


def crowd(*noises):
    return {"kind": "crowd", "labellers": [{"kind": "perfect", "noise": each} for each in noises]}


def test_leaving_out_equals_a_refit_without_the_point():
    from sklearn.kernel_ridge import KernelRidge

    x, y = np.split(np.random.default_rng(0).normal(size=(12, 3)), [2], axis=1)
    gram = Kernel(1, 0.5).between(Points(x), Points(x)) / 2
    refit = KernelRidge(alpha=0.3, kernel="precomputed").fit(gram[1:, 1:], y[1:])
    assert _leaving_out(Kernel(1, 0.5), Points(x))[0][0] @ y == pytest.approx(
        refit.predict(gram[:1, 1:])[0]
    )


def test_against_trusted_labels_the_belief_is_the_binomial_posterior():
    truth = np.arange(12) % 3
    said = np.where(np.arange(12) < 8, truth, (truth + 1) % 3)
    votes = np.tile(np.arange(12), 4), np.concatenate([truth] * 3 + [said])
    judged = judge(Kernel(1), Points(np.eye(12)), 3, *votes, [""] * 36 + ["Ada"] * 12)
    exact = PRIOR * RELIABILITIES**8 * (1 - RELIABILITIES) ** 4
    assert judged.belief("Ada") == pytest.approx(exact / exact.sum(), abs=0.005)


def test_careful_people_who_split_evenly_leave_an_item_in_doubt():
    items, people = np.divmod(np.arange(20 * 12), 12)
    said = np.where(items == 0, people < 7, items % 2).astype(int)
    judged = judge(Kernel(1), Points(np.eye(20)), 2, items, said, [f"p{k}" for k in people])
    assert judged.consensus[0, 1] > 0.99  # As if their errors were independent.
    assert 0.5 < judged.chances_of(0)[1] < 0.8
    assert judged.chances_of(1)[1] > 0.999


@pytest.mark.parametrize("kind", ["balaf-robust", "balaf-average"])
@pytest.mark.parametrize("shape", ["moons", "three-classes"])
def test_a_contrary_labeller_is_doubted_and_the_run_replays(kind, shape):
    made = experiment(PLANE | {"shape": shape}, crowd(0, 0, 0.95, 0), [kind], budget=48, format=2)
    (run,) = finished(made)
    people = report("", run, run.stop, made.scenario.model)["labellers"]
    assert [each["doubted"] for each in people] == [False, False, True, False]
    assert [each["answers"] for each in people] == [12] * 4
    assert len({query[::2] for query in run.queries}) == 48 > len({q.item for q in run.queries})
    assert run.accuracies[-1] > 0.9
    again = Run.of(made, 0, ReplayLog((run.log,)))
    again.finish()
    assert again.accuracies == run.accuracies


def test_in_a_room_skipping_and_one_slip_raise_no_doubt_but_tossing_a_coin_does():
    doubted = []
    for seed in range(4):
        made = experiment(PLANE, "human", ["balaf-robust"], budget=15, format=2, seed=seed)
        room, luck = RoomRun(made, 0), np.random.default_rng(seed)
        names = "sure", "also sure", "shy", "slips", "coin"
        for turn, name in product(range(15), names):
            truth = int(made.data.pool.labels[item := room.ask(name).item])
            replies = {"shy": truth if turn % 4 == 0 else ABSTAIN, "coin": int(luck.integers(2))}
            replies["slips"] = truth ^ (turn == 2)
            room.apply(Query(item, replies.get(name, truth), name))
        doubted.append([*map(room.learner.judgement.is_doubted, names)])
    assert np.sum(doubted, axis=0)[:4].tolist() == [0] * 4
    assert np.sum(doubted, axis=0)[4] >= 3


def test_the_library_weighs_named_labellers_and_trusts_a_sole_one():
    x = np.random.default_rng(0).normal(size=(200, 4))
    y, ends = (x[:, 0] > 0).astype(int), []
    for weighs in (True, False):
        learner = api.ActiveLearner(x, [0, 1], weigh_labellers=weighs)
        for item in range(100):
            name = ("Ada", "Ben", "Eve")[item % 3]
            learner.tell(item, y[item] ^ (name == "Eve"), labeller=name)
        ends.append(np.mean(learner.predict(x[100:]) == y[100:]))
    assert ends[0] > max(0.9, ends[1] + 0.05)
    named, unnamed = api.ActiveLearner(x, [0, 1]), api.ActiveLearner(x, [0, 1])
    for item in range(30):
        named.tell(item, item % 2, labeller="me"), unnamed.tell(item, item % 2)
    assert named.predict_proba(x) == pytest.approx(unnamed.predict_proba(x), abs=1e-4)


def test_format_1_does_not_weigh_unless_it_says_so():
    learners = "gibbs", {"kind": "gibbs", "weigh_labellers": True}
    old, new = (scenario(PLANE, crowd(0, 0), learners, format=each) for each in (1, 2))
    assert [each.weigh_labellers for each in (*old.learners, *new.learners)] == [False, *[True] * 3]


def test_a_split_room_earns_only_its_share_on_borderline_cards():
    made = experiment({"kind": "deck", "borderline": "ruled"}, "human", format=2)
    rulings, pool = Rulings(made.data, made.data.borderline), made.data.pool
    classifier = made.learners[0].classifier.refitted(np.arange(len(pool)), 0 * pool.labels)
    for group in set(made.data.borderline.groups):
        for turn, item in enumerate(np.flatnonzero(pool.groups == group)[:5]):
            rulings.hear(0, Query(int(item), turn % 2, f"tosser {turn}"))
    right = rulings.confusion(0, classifier).trace() / len(made.data.borderline)
    assert right == pytest.approx(3 / 5)
