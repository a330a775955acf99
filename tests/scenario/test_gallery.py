"""What each shipped scenario tells its reader to watch, over many seeds."""

import re
from collections import Counter

import numpy as np
import pytest
from scipy import stats
from scipy.spatial.distance import pdist

from balaf_gui.core.events import ABSTAIN
from balaf_gui.core.measures import auac
from balaf_gui.explain.debrief import debrief
from balaf_gui.explain.learners import layers_of
from balaf_gui.models.policies import GUARANTEE, Objective, greedy, optimal, ratio
from balaf_gui.scenario.document import Document
from balaf_gui.scenario.gallery import gallery
from balaf_gui.sweeps.bound import bounds
from balaf_gui.sweeps.plan import Plan
from balaf_gui.sweeps.regret import TERMS, regrets
from tests.helpers import agreement, built, from_gallery, trials_of
from tests.person import Person

pytestmark = pytest.mark.xdist_group("claims")


def trials(prefix, seeds=30, *settings):
    return trials_of(from_gallery(prefix).with_settings(settings).scenario, seeds)


@pytest.mark.parametrize("path", gallery(), ids=lambda path: path.stem)
def test_each_has_two_sentences_and_a_test(path):
    assert len(re.findall(r"\.( |$)", Document.open(path).scenario.description)) == 2
    assert any(name.startswith(f"test_{path.name[:2]}_") for name in globals())


@pytest.mark.slow
def test_01_unrelated():
    balaf, gibbs = trials("01", 60)
    assert (balaf.wasted, gibbs.wasted) == pytest.approx((14, 55), abs=2)
    assert balaf.accuracy == pytest.approx(0.975, abs=0.005)
    assert gibbs.accuracy == pytest.approx(0.702, abs=0.08)


@pytest.mark.slow
def test_02_easy():
    balaf, gibbs, passive = trials("02")
    assert gibbs.wasted > 55
    assert balaf.wasted < passive.wasted - 10


@pytest.mark.slow
def test_03_hard():
    average, gibbs, passive, worst = trials("03")
    assert gibbs.wasted > 45
    assert (average.wasted / gibbs.wasted, worst.wasted / gibbs.wasted) == pytest.approx(
        (0.5, 0.5), abs=0.07
    )
    assert passive.wasted < min(average.wasted, worst.wasted) - 5


@pytest.mark.slow
def test_04_balaf_loses():
    balaf, passive = trials("04")
    assert balaf.accuracy < passive.accuracy - 0.1
    assert (
        balaf.mean(lambda run: len({query.reply for query in run.queries} - {ABSTAIN}) == 1) > 0.3
    )
    helped, other = trials("04", 30, "given_labels=1")
    left = (other.accuracy - helped.accuracy) / (passive.accuracy - balaf.accuracy)
    assert left == pytest.approx(0.25, abs=0.1)


@pytest.mark.slow
def test_05_on_the_boundary():
    epical, _ = trials("05", 400)
    assert epical.unlocks(0) == 1
    assert epical.wasted == pytest.approx(15, abs=2.5)


@pytest.mark.slow
def test_06_off_the_boundary():
    assert trials("06", 2000)[0].unlocks(0) < 0.1
    assert trials("06", 200, "oracle.beta=0")[0].queries == pytest.approx(8, abs=0.7)


@pytest.mark.slow
def test_07_three_regions():
    epical, _ = trials("07")
    assert min(epical.unlocks(0), epical.unlocks(1)) > 0.75
    assert epical.unlocks(2) < 0.2


@pytest.mark.slow
def test_08_balaf_and_an_epiphany():
    balaf, gibbs = trials("08", 120)
    final = ([run.accuracies[-1] for run in each.runs] for each in (gibbs, balaf))
    assert stats.ttest_rel(*final, alternative="greater").pvalue < 0.01

    def rate_at_old_abstentions(run):
        rate = layers_of(run.learner, run.data.pool.points).abstention.rate
        return rate[[query.item for query in run.queries if query.reply is ABSTAIN]]

    lifted = [run for run in balaf.runs if any(query.epiphany == 0 for query in run.queries)]
    assert np.concatenate([*map(rate_at_old_abstentions, lifted)]).mean() > 0.25  # It is really 0.


@pytest.mark.slow
def test_09_digits():
    balaf, gibbs, _ = trials("09")
    assert gibbs.wasted > 60
    assert balaf.wasted / gibbs.wasted == pytest.approx(0.5, abs=0.07)


def test_10_newsgroups(needs_download):
    needs_download("newsgroups")
    balaf, *others = trials("10", 10)
    for other in others:
        assert balaf.wasted < other.wasted
        assert (
            balaf.mean(lambda run: auac(run.accuracies))
            > other.mean(lambda run: auac(run.accuracies)) + 2
        )


@pytest.mark.slow
def test_11_three_classes():
    learned, gibbs, known = trials("11", 20)
    assert max(learned.wasted, known.wasted) < gibbs.wasted - 4


@pytest.mark.slow
def test_12_rectangle():
    cal, passive = trials("12")
    assert cal.queries / passive.queries == pytest.approx(0.2, abs=0.04)


@pytest.mark.slow
def test_13_noisy_line():
    (learner,) = trials("13")
    assert learner.mean(lambda run: run.learner.V[50]) == 1

    def asked_between(start, end):
        return learner.mean(lambda run: sum(start <= query.item < end for query in run.queries))

    assert asked_between(0, 200) > 2 * asked_between(200, 400) > 4 * asked_between(1000, 1200)


@pytest.mark.slow
def test_14_why_count_abstentions():
    epical, cal = trials("14", 16)
    assert epical.mean(lambda run: run.learner.V[30]) == 1
    assert epical.mean(lambda run: run.accuracies[-1] > 0.78) > 0.8
    assert cal.mean(lambda run: run.accuracies[-1] < 0.55 and not run.learner.V[30]) > 0.5


@pytest.mark.slow
def test_15_online_digits():
    active, passive = trials("15", 20)
    assert active.queries < 0.5 * passive.queries
    assert active.accuracy == pytest.approx(passive.accuracy, abs=0.005)


def played(prefix, seeds=12):
    """By a person who labels what has a class, and does not know the rest or the ambiguous."""
    document = from_gallery(prefix)
    for seed in range(seeds):
        person = Person(built(document.scenario.model_copy(update={"seed": seed})))
        data = person.data
        while question := person.labelling.question:
            group = data.groups[data.pool.groups[question.item]]
            person.answer(None if group == "ambiguous" else person.truth())
        yield person


def assert_the_tray_gathers_a_group(prefix):
    purities = []
    for person in played(prefix, 6):
        data, largest = person.data, person.labelling.tray[0]
        assert len(largest) >= 2
        purities.append(np.bincount(data.pool.groups[list(largest)]).max() / len(largest))
        assert set(data.test.groups).isdisjoint(data.pool.groups[data.pool.labels < 0])
    assert np.mean(purities) > 0.85


def assert_deciding_pays(prefix):
    """Either way, on every pile and its neighbours, and with no query left to recover in."""
    for person in played(prefix, 4):
        undecided, tray = person.session.finish()[0].accuracies[-1], person.labelling.tray
        piles = [(*pile, *person.fetch(pile)) for pile in tray if len(pile) > 1]
        for label in (0, 1):
            for pile in piles:
                person.relabel("ruling", dict.fromkeys(pile, label))
            assert person.session.finish()[0].accuracies[-1] > undecided + 0.02
            for _ in piles:
                person.turn("undo")


@pytest.mark.slow
def test_16_basketball():
    assert_the_tray_gathers_a_group("16")
    assert_deciding_pays("16")


@pytest.mark.slow
def test_17_sandwiches():
    assert_the_tray_gathers_a_group("17")
    assert_deciding_pays("17")


@pytest.mark.slow
def test_18_an_epiphany_on_the_open_family_mends_the_accuracy():
    gains = []
    for person in played("18", 6):
        before, labels = person.look().frames[0].accuracies[-1], person.data.pool.labels
        person.relabel("family", {i: labels[i] for group in person.labelling.tray for i in group})
        gains.append(person.look().frames[0].accuracies[-1] - before)
    assert min(gains) > 0.1


def test_19_the_debrief_has_a_weight_for_each_pixel():
    person = Person(built(from_gallery("19").scenario))
    for _ in range(30):
        ink = person.data.card(person.labelling.question.item).image
        person.answer(None if ink[3, 3] > 0.55 else person.truth())
    weights = debrief(person.session, 0).weights.reshape(8, 8)
    assert weights[3, 3] > np.quantile(weights, 0.9)


@pytest.mark.parametrize("case", Objective)
def test_20_tiny_pool(case):
    made = from_gallery("20").scenario
    problem = made.dataset.exact_prior, made.budget, case
    assert (greedy(*problem).item, optimal(*problem).item) == (0, 3)
    assert GUARANTEE + 0.2 < ratio(*problem) < 0.9


@pytest.mark.slow
def test_21_theorem_bound():
    plan = Plan.full(from_gallery("21"))
    for setting, bound in zip(plan.settings, bounds(plan, 0.05), strict=True):
        (epical,) = trials_of(setting.scenario, 200)
        measured = np.quantile([len(run.queries) for run in epical.runs], 0.95)
        assert 3 < sum(bound.terms) / measured < 9
        assert (bound.terms[2] > sum(bound.terms[:2])) == (setting.values[0] <= 1 / 8)


@pytest.mark.slow
def test_22_laplace():
    def spread(run):
        draws = layers_of(run.learner, run.data.test.points).belief.draws.argmax(axis=2)
        return draws.std(axis=0).mean()

    (early,), (late,) = trials("22", 10, "budget=10"), trials("22", 10)
    assert late.mean(spread) < 0.7 * early.mean(spread)
    assert late.accuracy == pytest.approx(trials("01", 10)[0].accuracy, abs=0.01)


@pytest.mark.slow
def test_23_robust():
    balaf, robust = trials("23")
    assert np.median([run.accuracies[-1] for run in balaf.runs]) < 0.6
    assert robust.accuracy > 0.9
    assert trials("23", 30, 'learners=[{ kind = "passive" }]')[0].accuracy > 0.9


@pytest.mark.slow
def test_24_noticing():
    def rate(run):
        return layers_of(run.learner, run.data.pool.points).abstention.rate.mean()

    plain, noticing = trials("24")
    assert noticing.mean(rate) < 0.9 * plain.mean(rate)
    assert 0 < noticing.mean(lambda run: run.auac) - plain.mean(lambda run: run.auac) < 1


@pytest.mark.slow
def test_25_showing():
    def saving(beta, glance):
        asking, showing = trials("25", 150, f"oracle.beta={beta}", f"oracle.glance={glance}")
        return 1 - showing.queries / asking.queries

    assert saving(1 / 64, 0.5) > saving(1 / 64, 0.1) > 0 > saving(1 / 64, 0.02)
    assert saving(1 / 2, 0.1) < 0


@pytest.mark.slow
def test_26_four_experts():
    learned, turns = trials("26", 24)
    assert learned.wasted / turns.wasted == pytest.approx(2 / 3, abs=0.06)
    assert learned.mean(lambda run: run.auac) >= turns.mean(lambda run: run.auac)
    assert learned.accuracy >= turns.accuracy
    assert (learned.wasted, turns.wasted) == pytest.approx((22, 33), abs=2)


@pytest.mark.slow
def test_27_one_model_for_all():
    shared, best_pair, turns = trials("27", 12)
    assert shared.accuracy < 0.6
    assert (
        shared.mean(lambda run: len({q.labeller for q in run.queries if q.reply is not ABSTAIN}))
        < 1.5
    )
    asked = (Counter(query.labeller for query in run.queries) for run in best_pair.runs)
    assert np.median([min(counts.values()) for counts in asked]) <= 3
    assert best_pair.accuracy < turns.accuracy - 0.05
    assert best_pair.mean(lambda run: run.auac) < turns.mean(lambda run: run.auac) - 5


def test_28_real_crowd(needs_download):
    needs_download("weather")
    trusts, weighs = trials("28", 5)
    assert trusts.wasted < 0.8 * weighs.wasted
    assert trusts.mean(lambda run: len({query.labeller for query in run.queries})) < 30
    assert trusts.mean(agreement) < weighs.mean(agreement) - 0.1
    assert trusts.accuracy < weighs.accuracy - 0.04


def test_29_the_debrief_has_the_crowds_answers(needs_download):
    needs_download("weather")
    (person,) = played("29", 1)
    rows = debrief(person.session, 0).crowd
    assert [row.votes.total() for row in rows] == [20] * 30
    skipped = [row.own is ABSTAIN for row in rows]
    assert skipped == [row.share(ABSTAIN) > 0.5 for row in rows] == sorted(skipped, reverse=True)
    assert sum(skipped) >= 3


@pytest.mark.slow
def test_30_lost_labels():
    balaf, gibbs = trials("30")
    assert gibbs.wasted > 48 > 30 > balaf.wasted
    assert balaf.mean(lambda run: run.auac) > gibbs.mean(lambda run: run.auac) + 20
    balaf, gibbs = trials("30", 30, "oracle.attack=none")
    assert (balaf.wasted, gibbs.wasted) == pytest.approx((24, 24), abs=2)
    assert gibbs.mean(lambda run: run.auac) > balaf.mean(lambda run: run.auac) + 5


@pytest.mark.slow
def test_31_doubt():
    (doubting,), (sure,) = trials("31", 1000), trials("31", 1000, "oracle.doubt=0")
    doubts = doubting.mean(lambda run: sum(query.doubt is not None for query in run.queries))
    assert doubts > 2
    assert (doubting.wasted - sure.wasted) / doubts == pytest.approx(8, abs=0.5)
    assert min(run.accuracies[-1] for run in doubting.runs) >= 0.99


@pytest.mark.slow
def test_32_regret_bound():
    def regret_and_bound(items, seeds):
        scenario = from_gallery("32").with_settings([f"learners.0.stream_length={items}"]).scenario
        found = [regrets(run, scenario) for run in trials_of(scenario, seeds)[0].runs]
        return np.transpose([(each["worst_regret"], sum(map(each.get, TERMS))) for each in found])

    regret, bound = regret_and_bound(1000, 20)
    assert max(regret) < 1 < min(bound)
    (early,), (loose,) = regret_and_bound(30_000, 1)
    (late,), (tight,) = regret_and_bound(100_000, 1)
    assert late < early / 2
    assert loose > 1 > tight
    assert (loose / early, tight / late) == pytest.approx((5, 5), abs=1)


@pytest.mark.slow
def test_33_many_epiphanies():
    document = from_gallery("33").with_settings(['learners=[{kind="oracular-epical"}]'])
    regions = document.scenario.sweep.axes["oracle.regions"][1::2]
    plan = Plan(document, 80, {"oracle.regions": regions, "oracle.beta": (1.0, 0.125, 0.0625)})
    queries = np.reshape([trials_of(s.scenario, 80)[0].queries for s in plan.settings], (2, 3))
    assert [len(each) for each in regions] == [2, 8]
    assert queries[:, 1:] - queries[:, :1] == pytest.approx(np.outer([2, 8], [7, 15]), rel=0.35)


@pytest.mark.slow
def test_36_lookahead():
    curves = (np.mean([run.accuracies for run in each.runs], axis=0) for each in trials("36"))
    lookahead, gibbs = (np.flatnonzero(curve >= 0.9)[0] for curve in curves)
    assert lookahead < gibbs / 2


@pytest.mark.slow
def test_37_when_balaf_pays():
    def lead(share, budget):
        settings = f"dataset.unrelated_fraction={share}", f"budget={budget}"
        balaf, *others = ([run.auac for run in each.runs] for each in trials("37", 30, *settings))
        return stats.ttest_rel(balaf, max(others, key=np.mean)).confidence_interval()

    assert lead(0.75, 40).low > 10
    for tie in (lead(0.0, 40), lead(0.3, 5)):
        assert tie.low < 0 < tie.high


@pytest.mark.slow
def test_38_when_to_wait():
    assert trials("38", 400)[0].wasted == pytest.approx(49, rel=0.15)
    aside = "oracle.regions.0.high=0.76", "oracle.regions.0.low=0.56", "oracle.beta=0.01"
    assert trials("38", 100, *aside)[0].wasted < 5


@pytest.mark.slow
def test_34_batches():
    diverse, top = trials("34")
    assert diverse.accuracy > top.accuracy + 0.02

    def spread(run):
        return pdist(run.data.pool.points.matrix[[q.item for q in run.queries[20:30]]]).mean()

    assert diverse.mean(spread) > 1.5 * top.mean(spread)


@pytest.mark.slow
def test_35_the_price_of_abstention():
    def lead(share, price):
        settings = f"dataset.unrelated_fraction={share}", f"abstention_cost={price}"
        robust, gibbs = (each.mean(lambda run: run.auac) for each in trials("35", 12, *settings))
        return robust - gibbs

    assert lead(0, 1) < 0 < lead(0.4, 0.05) < 4 < lead(0.4, 0.25) < lead(0.4, 2)


@pytest.mark.slow
def test_39_who_is_right():
    weighs, trusts = trials("39", 12)

    def of_dee(run):
        return np.mean([query.labeller == "Dee" for query in run.queries[40:]])

    assert weighs.accuracy > 0.95 > 0.75 > trusts.accuracy
    assert trusts.mean(of_dee) > 0.6 > 2 * weighs.mean(of_dee)
    assert weighs.mean(lambda run: run.learner.innermost.judgement.is_doubted("Dee")) >= 0.75
