import numpy as np
import pytest

from balaf_gui.core.events import ABSTAIN, Query
from balaf_gui.engine.curve import Curve
from balaf_gui.engine.replay import ReplayLog
from balaf_gui.engine.room import RoomRun
from balaf_gui.engine.run import Run
from balaf_gui.explain.canvas import Canvas
from balaf_gui.explain.session import Session, View
from tests.helpers import experiment, finished, wasted


@pytest.mark.parametrize("price", [0.1, 0.5, 1, 2.5])
@pytest.mark.parametrize("kind", ["passive", "balaf-robust"])
def test_a_run_spends_its_budget_and_its_auac_runs_over_cost(price, kind):
    made = experiment(learners=[kind], abstention_cost=price)
    (run,) = finished(made)
    prices = np.array([price if query.reply is ABSTAIN else 1 for query in run.queries])
    assert 20 - max(price, 1) < prices.sum() <= 20 + 1e-9
    assert run.cost == pytest.approx(prices.sum())
    assert run.auac == pytest.approx(100 * np.average(run.accuracies[1:], weights=prices))
    assert Curve.of(run).at("auac", [20]) == pytest.approx(run.auac)
    shown = Session(made, Canvas.of(made.data)).snapshot(View(1000))
    assert shown.auac(0) == pytest.approx(run.auac)
    assert shown.frames[0].costs[1:] == pytest.approx(prices.cumsum())
    replayed = Run.of(made, 0, ReplayLog((run.log,)))
    replayed.finish()
    assert replayed.queries == run.queries


def test_our_learner_risks_fewer_abstentions_when_they_are_dear():
    def share(price):
        made = (
            experiment(learners=["balaf-robust"], abstention_cost=price, budget=200, seed=seed)
            for seed in range(8)
        )
        runs = [Run.of(each, 0) for each in made]
        return np.mean([[run.step().reply is ABSTAIN for _ in range(20)] for run in runs])

    assert share(0.05) > share(1) > share(5)


def test_the_papers_learner_asks_the_same_whatever_the_price():
    cheap, usual = (finished(experiment(abstention_cost=price))[0] for price in (0.25, 1))
    assert cheap.queries[:20] == usual.queries
    assert len(cheap.queries) > 20
    assert wasted(cheap) >= wasted(usual) > 0


def test_each_person_in_a_room_pays_the_price():
    room = RoomRun(experiment(oracle="human", abstention_cost=0.5, budget=3), 0)
    cards = 0
    while hasattr(card := room.ask("Ada"), "item"):
        room.apply(Query(card.item, ABSTAIN, "Ada"))
        cards += 1
    assert cards == 5
