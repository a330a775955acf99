"""What is said and shown about a run with several labellers."""

import numpy as np
import pytest

from balaf_gui.core.events import ABSTAIN, Query, Step
from balaf_gui.engine.replay import Answers, ReplayLog
from balaf_gui.explain.canvas import Canvas
from balaf_gui.explain.layers import Phase, RateSource
from balaf_gui.explain.narration import sentence
from balaf_gui.explain.session import Session, View
from balaf_gui.explain.who_knows import MAX_SHOWN
from balaf_gui.explain.why import explain, phase_sentence
from balaf_gui.learners.pool import pool_learner
from balaf_gui.learners.routing import NOBODY
from tests.helpers import built, experiment, from_gallery

NAMES = ["Ada", "Ben", "Cy", "Dee"]


def experts(*settings):
    made = built(from_gallery("26").with_settings(settings).scenario)
    return Session(made, Canvas.of(made.data))


def test_each_item_ends_up_with_its_expert():
    session = experts()
    assert set(session.snapshot(View(0)).frames[0].picture.who_knows.whom) == {NOBODY}
    who = session.snapshot(View(80)).frames[0].picture.who_knows
    assert [each.name for each in who.shown] == NAMES
    canvas = session.canvas
    cells = ((canvas.pool[:, None] - canvas.grid.positions) ** 2).sum(axis=2).argmin(axis=1)
    strips = np.digitize(canvas.pool[:, 0], [-0.1, 0.5, 1.1])
    assert np.mean(who.whom[cells] == strips) > 0.75
    for index, each in enumerate(who.shown):
        rates = each.abstention.rate[cells]
        assert rates[strips == index].mean() < 0.35 < 0.6 < rates[strips != index].mean()


@pytest.mark.parametrize("routing", ["learned", "turns", "best-pair"])
@pytest.mark.parametrize("kind", ["balaf-worst", "balaf-robust"])
def test_a_query_is_explained_with_its_labellers_numbers(kind, routing):
    session = experts(f"learners=[{{kind='{kind}', routing='{routing}', weigh_labellers=false}}]")
    for count in (6, 9):
        snapshot = session.snapshot(View(count))
        item, _, name, *_ = snapshot.frames[0].queries[-1]
        history, pool = session.histories[0], session.canvas.data.pool.points
        before, after = (
            pool_learner(history.learner_at(at)).rates(pool, name)[item]
            for at in (count - 1, count)
        )
        chosen, runner_up = explain(snapshot, 0).cases
        assert chosen.name.startswith(f"for {name}: ")
        assert chosen.reading.layers.abstention.rate[chosen.reading.row] == pytest.approx(before)
        assert runner_up.item != item
        assert "alone" not in explain(snapshot, 0).verdict
        assert f"asked {name} about" in sentence(snapshot, 0)
        assert f"{name}'s r̃ there" in phase_sentence(snapshot, 0, Phase.UPDATE)
        assert snapshot.frames[0].picture.rate_since == pytest.approx(after)
        upcoming = snapshot.frames[0].upcoming.labeller
        assert f"asks {upcoming} about" in phase_sentence(snapshot, 0, Phase.ASK)


def test_an_epiphany_and_the_truth_name_their_labeller():
    session = experts("oracle.labellers.1.kind=epiphany", "oracle.labellers.1.beta=1")
    queries = session.finish()[0].queries
    count = next(n for n, query in enumerate(queries, 1) if query.epiphany is not None)
    snapshot = session.snapshot(View(count, truth=True))
    assert "Epiphany: Ben now knows [" in sentence(snapshot, 0)
    for name in NAMES:
        blind = np.any([spot.members for spot in snapshot.truth.spots if spot.labeller == name], 0)
        assert blind.mean() == pytest.approx(0.75, abs=0.06)


@pytest.mark.parametrize("kind", ["balaf-average", "gibbs"])
def test_of_a_roomful_the_busiest_few_are_shown(kind):
    made = experiment("plane", "human", [kind], budget=60)
    names = [f"Person {n}" for n in (*range(1, 31), 29, 30)]
    queries = [Query(item, ABSTAIN, name) for item, name in enumerate(names)]
    people = {}
    for item, reply, name, *_ in queries:
        people.setdefault(name, Answers({}, {}, {})).standing[item] = reply
    replay = ReplayLog((tuple(Step(0, query) for query in queries),), people)
    snapshot = Session(made, Canvas.of(made.data), replay).snapshot(View(32))
    who = snapshot.frames[0].picture.who_knows
    assert (snapshot.has_crowd, who.labellers, len(who.shown)) == (True, 30, MAX_SHOWN)
    assert [each.asked.tolist() for each in who.shown[-2:]] == [[28, 30], [29, 31]]
    assert (who.shown[0].abstention.source is RateSource.DISPLAY_ONLY) == (kind == "gibbs")
    assert "Person 30 didn't know" in sentence(snapshot, 0)


def test_a_second_opinion_is_called_one_and_reliabilities_are_the_learners_own():
    session = experts(
        "oracle={kind='crowd', labellers=[{kind='perfect'}, {kind='perfect', noise=0.5}]}",
        "learners=[{kind='balaf-average'}]",
    )
    asked = [query.item for query in session.finish()[0].queries]
    repeat = next(count for count, item in enumerate(asked, 1) if item in asked[: count - 1])
    assert "others have settled" in explain(session.snapshot(View(repeat)), 0).formula.words
    judged = pool_learner(session.histories[0].learner_at(30)).judgement
    for each in session.snapshot(View(30)).frames[0].picture.who_knows.reliabilities:
        assert each.interval[0] <= each.mean == judged.reliability(each.name) <= each.interval[1]
