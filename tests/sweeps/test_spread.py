"""The band over seeds and the explorations, against runs made one by one."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from balaf_gui.core.cache import Cache
from balaf_gui.core.errors import BalafError
from balaf_gui.core.events import ABSTAIN
from balaf_gui.core.measures import auac
from balaf_gui.explain.canvas import Canvas
from balaf_gui.scenario.build import build_data
from balaf_gui.scenario.gallery import gallery
from balaf_gui.sweeps.exploration import (
    Exploration,
    coarse_to_fine,
    explorable,
    position,
)
from balaf_gui.sweeps.plan import Plan
from balaf_gui.sweeps.results import Results
from balaf_gui.sweeps.spread import DEAR_SECONDS, SeedTrials, measure_spread
from balaf_gui.sweeps.summary import TIE, Summary
from balaf_gui.sweeps.trials import run_batch
from tests.helpers import from_gallery, trials_of


def test_the_band_and_the_lead_are_those_of_seeds_from_0_up_to_the_shown_query():
    document = from_gallery("01").with_settings(["budget=15", "dataset.pool_size=120"])
    spread = measure_spread(document.with_settings(["seed=77"]), 12)
    balaf, gibbs = (each.runs for each in trials_of(document.scenario, 12))
    queries, low, high = spread.band("accuracy", 1, 9)
    assert queries.tolist() == list(range(10))
    expected = np.percentile([run.accuracies[:10] for run in gibbs], [10, 90], axis=0)
    assert np.array([low, high]) == pytest.approx(expected)
    wasted = [sum(query.reply is ABSTAIN for query in run.queries[:9]) for run in gibbs]
    assert spread.mean("wasted", 1, 9) == pytest.approx(np.mean(wasted))
    ours, theirs = (np.array([auac(r.accuracies[:10]) for r in runs]) for runs in (balaf, gibbs))
    counts = [sum(ours > theirs + 1e-9), sum(theirs > ours + 1e-9)]
    assert spread.wins("auac", 9) == counts
    assert spread.lead([0, 1], 9) == (np.argmax(counts), max(counts), "auac")
    assert spread.wins("auac", 0) == [0, 0]


def test_runs_with_a_goal_are_compared_by_queries_and_a_typical_seed_lies_in_the_middle():
    document = from_gallery("05")
    spread = measure_spread(document, 40)
    runs = trials_of(document.scenario, 40)
    epical, passive = (np.array([len(run.queries) for run in each.runs]) for each in runs)
    assert spread.lead([0, 1], 30, is_over=True) == (0, sum(epical < passive), "queries")
    for queries in (epical, passive):
        assert 20 < stats.percentileofscore(queries, queries[spread.typical_seed]) < 80


def test_there_is_no_band_for_a_person_or_for_dear_seeds():
    with pytest.raises(BalafError, match="a person answers"):
        measure_spread(from_gallery("16"))
    live = SeedTrials(from_gallery("05"), is_live=True)
    batch = run_batch([0], 1, {0: live.plan.settings[0].scenario}, None, Cache(), 1)
    live.done, slow = 1, batch._replace(cpu_seconds=1.1 * DEAR_SECONDS)
    live.add(slow)  # The first seed may only have been reading the data.
    live.done = 2
    with pytest.raises(BalafError, match="each seed takes over 2 s"):
        live.add(slow)


def offered(prefix):
    document = from_gallery(prefix)
    canvas = Canvas.of(build_data(document.scenario, document.folder))
    return document, {each.title: each for each in explorable(document.scenario, canvas)}


@pytest.mark.quick_cases("01", "05")
@pytest.mark.parametrize(
    "prefix", [p.name[:2] for p in gallery()[:15] if p.name[:2] not in ("10", "15")]
)
def test_a_range_is_valid_and_a_slider_s_is_whole(prefix):
    document, found = offered(prefix)
    for each in found.values():
        path, values = each.axis(document)
        assert len(Plan(document, 1, {path: values}).settings) > 1
        if path in ("oracle.beta", "oracle.fraction"):
            assert values[0] == 0
            assert values[-1] >= 0.9


def test_no_parameter_is_offered_that_the_scenario_ignores():
    def names(prefix):
        return {each.path.rpartition(".")[2] for each in offered(prefix)[1].values()}

    assert not {"kernel", "gamma", "posterior", "glance", "routing", "representation"} & names("05")
    assert {"kernel", "gamma", "abstention_kernel"} <= names("01")
    assert {"representation", "gamma"} & names("09") == {"representation"}
    assert "glance" in names("25")


def test_a_region_is_moved_at_one_width_and_widened_at_one_place():
    document, found = offered("05")
    places, widths = (
        np.array([(v["low"], v["high"]) for v in found[f"Region 1: its {name}"].axis(document)[1]])
        for name in ("place", "width")
    )
    assert np.diff(places).ravel() == pytest.approx([0.2] * 9)
    assert (places.min(), places.max()) == (0, 1)
    assert widths.mean(axis=1) == pytest.approx([0.5] * 9)
    assert len({*np.diff(widths).ravel()}) == 9


def test_the_current_value_is_placed_at_the_nearest_one_in_any_order():
    assert [position((0, 0.1, 1.0), now) for now in (0.1, 0.6, 2, None)] == [1, 2, 2, 0]
    assert position((0, 5, 9, 1), 0.6) == 3


def grid(trials):
    axes = {"budget": tuple(range(1, 10)), "dataset.pool_size": (50, 60, 70, 80, 90)}
    return Plan(from_gallery("02"), trials, axes)


def test_a_map_fills_in_from_coarse_to_fine():
    order = coarse_to_fine(plan := grid(8))
    assert sorted(order) == list(range(plan.units))
    first = {plan.settings[unit % 45].values for unit in order[:45]}
    assert first == {(budget, size) for budget in (1, 5, 9) for size in (50, 70, 90)}


@pytest.mark.parametrize("measure", ["auac", "abstentions"])
def test_a_cell_is_won_only_beyond_the_paired_error(measure):
    plan, random = grid(12), np.random.default_rng(0)
    luck = 30 * random.normal(size=(12, 45, 1))  # It is shared, so only pairing sees through it.
    values = luck + random.normal(size=(45, 3)) + random.normal(size=(12, 45, 3))
    results = Results(plan)
    units = enumerate(values.reshape(-1, 3).tolist())
    results.add([(u, [(1, v, 0.5, v, "budget") for v in own]) for u, own in units if u % 45 != 7])
    spec = replace(Exploration(tuple(plan.axes.items())), measure=measure).spec(plan.fullest)
    summary = Summary.of(results, spec)
    winners, leads = summary.winners()
    assert np.flatnonzero(~summary.is_known[:, 0]).tolist() == [7]
    assert {TIE, 0, 1, 2} == set(winners)
    for setting in set(range(45)) - {7}:
        own = values[:, setting] * (1 if measure == "auac" else -1)
        *others, best = own.mean(axis=0).argsort()
        is_clear = all(stats.ttest_rel(own[:, best], own[:, k]).pvalue < 0.05 for k in others)
        assert winners[setting] == (best if is_clear else TIE)
        assert leads[setting] == pytest.approx((own[:, best] - own[:, others[-1]]).mean())
