"""One contract for every dataset, oracle and learner."""

from functools import partial

import numpy as np
import pytest

from balaf_gui.core.errors import BalafError
from balaf_gui.core.progress import Cancelled, listening
from balaf_gui.core.spec import Slider, parameters
from balaf_gui.datasets import DATASETS, DOWNLOADS
from balaf_gui.explain.canvas import Canvas
from balaf_gui.explain.debrief import debrief
from balaf_gui.explain.session import Session, View
from balaf_gui.learners import LEARNERS
from balaf_gui.models import MODELS
from balaf_gui.oracles import ORACLES
from balaf_gui.oracles.shapes import REGIONS, suggested_region
from balaf_gui.scenario.build import build, build_data
from tests.helpers import LINE, built, finished, pictures, scenario
from tests.person import Person

KINDS = [
    kind
    for catalogue in (DATASETS, ORACLES, LEARNERS, MODELS, REGIONS)
    for kind in catalogue.values()
]


@pytest.fixture
def dataset_table(tmp_path, needs_download):
    def table(kind):
        if kind in DOWNLOADS:
            needs_download(kind)
            return {"kind": kind, "pool_size": 150}
        if kind == "folder":
            return {"kind": kind, "path": str(pictures(tmp_path))}
        rows = np.random.default_rng(0).normal(size=(40, 2))
        if kind == "arrays":
            np.savez(tmp_path / "t.npz", X=rows, y=rows[:, 0] > 0)
            return {"kind": kind, "path": str(tmp_path / "t.npz")}
        if kind != "table":
            return {"kind": kind}
        (tmp_path / "t.csv").write_text("a,b,c\n" + "".join(f"{a},{b},{a > b}\n" for a, b in rows))
        return {"kind": kind, "path": str(tmp_path / "t.csv")}

    return table


def oracle_table(kind, data):
    if kind == "crowd":
        return {"kind": kind, "labellers": [oracle_table(k, data) for k in ("epiphany", "perfect")]}
    regions = (
        {"regions": [suggested_region(data)]} if "regions" in parameters(ORACLES[kind]) else {}
    )
    return {"kind": kind} | regions


def assert_ends_cleanly(run):
    items = [(query.item, query.labeller) for query in run.queries]
    assert len(items) == len(set(items)) <= run.budget
    assert run.stop.reason
    assert all(0 <= accuracy <= 1 for accuracy in run.accuracies)


def assert_takes_answers_and_an_epiphany(made, canvas):
    person = Person(made, canvas)
    first, second = person.answer(None), person.answer(None)
    person.answer(0)
    person.relabel("both", {first: 0, second: 1})
    (frame,) = person.look().frames
    assert [query.reply for query in frame.standing] == [0, 1, 0]
    assert (frame.wasted.tolist(), frame.epiphanies) == ([0, 1, 2, 0], {0: 2})
    assert debrief(person.session, 0).beta.value == 0.5


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.kind)
def test_every_kind_and_parameter_is_explained(kind):
    assert kind.title
    assert kind.__doc__
    assert all(each.help and each.title != each.name for each in parameters(kind).values())


@pytest.mark.parametrize("dataset", DATASETS)
@pytest.mark.quick_cases("uniform-line", "folder")
def test_every_pairing_runs_or_offers_a_way_out(dataset, dataset_table, tmp_path):
    table = dataset_table(dataset)
    data = build_data(scenario(table), tmp_path)
    canvas, ran = Canvas.of(data), set()
    for oracle in ORACLES:
        for learner in LEARNERS:
            refusal = None
            own = {"kind": learner} | ({"items": [4, 2, 7, 1]} if learner == "by-hand" else {})
            try:
                made = build(scenario(table, oracle_table(oracle, data), [own], budget=6), data)
            except BalafError as error:
                refusal = error
            if refusal:
                assert refusal.fix
                continue
            ran.add(learner)
            if oracle == "human":
                assert_takes_answers_and_an_epiphany(made, canvas)
                continue
            session = Session(made, canvas)
            (frame,) = session.snapshot(View(6, truth=True)).frames
            assert_ends_cleanly(session.histories[0].run)
            assert session.histories[0].run.events == finished(made)[0].events
            layers = frame.picture.at_items
            assert np.allclose(layers.belief.probabilities.sum(axis=1), 1)
            low, high = sorted((layers.score.least_wanted, layers.score.most_wanted))
            assert (
                low - 1e-9 <= layers.score.values.min() <= layers.score.values.max() <= high + 1e-9
            )
            assert any(data.card(frame.queries[-1].item)[:2])
    assert ran >= {"passive", "gibbs", "balaf-average", "balaf-worst"}
    assert ("epical" in ran) == ("oracular-epical" in ran) == bool(data.axes)
    assert ("oracular-epical-online" in ran) == (len(data.classes) == 2)


@pytest.mark.parametrize("limit", ["ge", "le"])
@pytest.mark.parametrize(
    ("kind", "name"),
    [
        (kind, each.name)
        for kind in KINDS
        for each in parameters(kind).values()
        if each.marker(Slider)
    ],
    ids=lambda value: getattr(value, "kind", value),
)
def test_every_slider_at_either_limit_ends_cleanly(kind, name, limit, dataset_table):
    value = {name: parameters(kind)[name].bound(limit)}
    if kind in DATASETS.values():
        few = {"classes": ["1", "2"]} if kind.kind in ("digits", "mnist") else {}
        made = scenario(dataset_table(kind.kind) | few | value, "unrelated", ["balaf-average"])
    elif kind in ORACLES.values():
        oracle = oracle_table(kind.kind, None) | value
        data, learners = LINE, LEARNERS
        if kind.kind == "column":  # It needs data that has one.
            data, learners = "tiny", ["balaf-average"]
        for learner in learners:
            assert_ends_cleanly(finished(built(scenario(data, oracle, [learner])))[0])
        return
    else:
        made = scenario(LINE, oracle_table("epiphany", None), [{"kind": kind.kind} | value])
    for run in finished(built(made)):
        assert_ends_cleanly(run)


def test_fitting_an_oracle_and_laying_out_the_pool_can_be_cancelled():
    def cancel(task, share):
        raise Cancelled

    with listening(cancel), pytest.raises(Cancelled):
        built(scenario("digits", "hard"))
    data = built(scenario("digits", "perfect")).data
    with listening(cancel), pytest.raises(Cancelled):
        Canvas.of(data)


def test_a_budget_past_the_limit_is_refused_with_the_limit_as_its_way_out():
    plane = {"kind": "plane", "pool_size": 20_000}
    for kinds, most in ((["gibbs"], 5000), (["balaf-robust"], 5000), (["balaf-worst"] * 8, 710)):
        made = partial(scenario, plane, "perfect", kinds, model={"gamma": 500})  # Of a high rank.
        with pytest.raises(BalafError, match=f"at most {most:,} queries") as refusal:
            built(made(budget=most + 1))
        assert built(made(budget=refusal.value.fix.value)).learners


def test_the_limit_counts_the_skips_that_a_low_price_affords():
    plane = {"kind": "plane", "pool_size": 20_000}
    made = partial(scenario, plane, "hard", abstention_cost=0.01)
    with pytest.raises(BalafError, match="at most 5,000 queries") as refusal:
        built(made(["balaf-lookahead"], budget=60))
    assert built(made(["balaf-lookahead"], budget=refusal.value.fix.value)).learners
    assert built(made(["gibbs", "balaf-robust"], budget=60, model={"gamma": 500})).learners
