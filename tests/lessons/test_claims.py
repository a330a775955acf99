"""What each scene of the shipped lessons says, over many seeds where it speaks in general."""

import re

import numpy as np
import pytest
from scipy import stats

from balaf_gui.core.events import ABSTAIN
from balaf_gui.engine import room
from balaf_gui.engine.run import Run
from balaf_gui.explain.debrief import debrief
from balaf_gui.explain.learners import layers_of
from balaf_gui.learners.balaf_average import expected_gain
from balaf_gui.learners.balaf_worst import likeliest_reply
from balaf_gui.learners.pool import pool_learner
from balaf_gui.lessons.lesson import Lesson, lesson_spec, lessons
from balaf_gui.models.policies import Objective, greedy, optimal, ratio
from balaf_gui.sweeps.bound import bounds
from balaf_gui.sweeps.plan import Plan
from tests.helpers import built, from_gallery, trials_of, wasted
from tests.person import Person

approx = pytest.approx


def name_of(scene):
    return "_".join(re.findall(r"[a-z]+", scene.title.lower()))


pytestmark = pytest.mark.xdist_group("claims")
SCENES = [
    (scene, document)
    for lesson in map(Lesson.open, lessons())
    for scene, document in zip(lesson.scenes, lesson.documents, strict=True)
    if not (scene.is_slide or any(each.exercise for each in lesson.scenes))
]


@pytest.mark.parametrize(("scene", "document"), SCENES, ids=[name_of(scene) for scene, _ in SCENES])
@pytest.mark.quick_cases(
    "one_wrong_label",
    "the_stall",
    "can_you_do_better",
    "what_it_thinks_of_you",
    "greedy_against_the_best",
)
def test_the_scene_is_right(scene, document):
    def many(seeds, *settings):
        """The runs up to the scene's step. The first seed is the one on stage."""
        own = document.with_settings(settings).scenario
        budget = min(scene.step or own.budget, own.budget)
        return trials_of(own.model_copy(update={"budget": budget}), seeds)

    many.scenario = document.scenario
    assert scene.text and scene.notes  # noqa: PT018
    assert len(scene.plots) in (1, 2) or scene.page == "trees"
    globals()[name_of(scene)](many)


@pytest.mark.parametrize("path", lessons()[:-1], ids=lambda path: path.stem)
def test_a_lesson_opens_with_its_question_and_closes_with_what_to_remember(path):
    first, *_, last = lesson_spec(path.read_text(encoding="utf-8")).scenes
    assert (first.kind, first.text[-1], last.kind) == ("title", "?", "summary")
    assert len(last.points) >= 3


def masses(run):
    """Of D before each query, from the labels alone."""
    low, high, found = 0.0, 1.0, []
    for query in run.queries:
        x = run.data.position(query.item)[0]
        found.append((high - low, low < x < high))
        if query.reply is not ABSTAIN:
            low, high = (low, min(high, x)) if query.reply else (max(low, x), high)
    return found


def better(a, b, measure):
    values = ([measure(run) for run in each.runs] for each in (a, b))
    return stats.ttest_rel(*values, alternative="greater").pvalue < 0.01


def last_accuracy(run):
    return run.accuracies[-1]


def rates(run):
    return layers_of(run.learner, run.data.pool.points).abstention.rate


def labels_cost_money(many):
    assert 0.05 < many(1)[1].runs[0].learner.mass < 1


def asking_about_everything(many):
    passive = many(400)[1]
    assert passive.queries == approx(40, abs=3)
    assert passive.mean(lambda run: np.mean([inside for _, inside in masses(run)])) < 0.4


def asking_only_inside_d(many):
    cal = many(400)[0]
    assert 7 < cal.queries < 8
    assert all(inside for run in cal.runs for _, inside in masses(run))


def one_query_slowly(many):
    assert many(1)[0].runs[0].learner.mass > 0.05


def ten_times_as_exact(many):
    cal, passive = many(300)
    assert (cal.queries, passive.queries) == (approx(12.2, abs=0.6), approx(400, abs=40))


def in_the_plane(many):
    cal, passive = many(20)
    assert cal.queries / passive.queries == approx(0.2, abs=0.05)


def ask_where_you_are_least_sure(many):
    _, gibbs, passive = many(30)
    assert better(gibbs, passive, last_accuracy)


def half_the_pool_is_something_else(many):
    gibbs = many(100)[1]
    assert (gibbs.wasted, wasted(gibbs.runs[0])) == (approx(55, abs=2), approx(55, abs=5))


def learn_the_labeller_too(many):
    for run in many(20)[0].runs:
        is_stray = run.data.pool.labels < 0
        assert rates(run)[is_stray].mean() > rates(run)[~is_stray].mean() + 0.4


def which_item_next(many):
    r = np.linspace(0, 1, 301)
    scores = expected_gain(np.full((301, 2), 0.5), r)
    assert (r[scores.argmax()], scores.max(), scores[0]) == approx((1 / 3, 2 / 3, 1 / 2))


def side_by_side(many):
    balaf, gibbs = many(100)
    assert (balaf.wasted, balaf.accuracy) == (approx(14, abs=1.5), approx(0.973, abs=0.005))
    assert gibbs.accuracy == approx(0.7, abs=0.05)


def was_that_luck(many):
    balaf, gibbs = many(100)
    pairs = list(zip(balaf.runs, gibbs.runs, strict=True))
    assert last_accuracy(gibbs.runs[0]) == approx(gibbs.accuracy, abs=0.05)
    assert np.mean([a.auac > b.auac for a, b in pairs]) > 0.9
    assert np.mean([last_accuracy(a) > last_accuracy(b) for a, b in pairs]) > 0.9


def where_will_it_ask_next(many):
    wastes = [run.queries[59].reply is ABSTAIN for run in many(100)[1].runs]
    assert wastes[0]
    assert np.mean(wastes) > 0.85


def can_you_do_better(many):
    (balaf,), _ = (each.runs for each in many(1))
    own = many(1, f"learners.1.items={[query.item for query in balaf.queries]}")[1].runs[0]
    assert own.accuracies == approx(balaf.accuracies)


def three_kinds_of_labeller(many):
    balaf, gibbs, _ = many(30)
    assert (gibbs.wasted > 60, balaf.wasted / gibbs.wasted) == (True, approx(0.5, abs=0.07))


def skipping_the_easy_ones(many):
    balaf, gibbs, passive = many(30)
    assert balaf.wasted + 10 < passive.wasted < 55 < gibbs.wasted


def skipping_the_hard_ones(many):
    average, gibbs, passive, worst = many(30)
    assert (average.accuracy, gibbs.accuracy) == approx((passive.accuracy,) * 2, abs=0.01)
    assert passive.wasted + 5 < min(average.wasted, worst.wasted)
    assert (gibbs.wasted > 45, average.wasted / gibbs.wasted) == (True, approx(0.5, abs=0.07))


def average_case_worst_case(many):
    p, r = (axis.ravel() for axis in np.meshgrid(*[np.linspace(0, 1, 61)] * 2))
    best = likeliest_reply(np.column_stack([p, 1 - p]), r).argmin()
    assert (p[best], r[best]) == approx((1 / 2, 1 / 3))
    average, *_, worst = many(20)
    assert average.wasted == approx(worst.wasted, rel=0.15)


def when_balaf_loses(many):
    balaf, passive = many(30)
    assert balaf.accuracy < passive.accuracy - 0.1
    assert balaf.mean(lambda run: len({q.reply for q in run.queries} - {ABSTAIN}) == 1) > 0.3
    assert last_accuracy(balaf.runs[0]) < last_accuracy(passive.runs[0])


def one_label_of_each_class(many):
    shown, shown_cold = (many(1, f"given_labels={n}")[0].runs[0] for n in (1, 0))
    (cold, _), (balaf, passive) = many(30, "seed=3", "given_labels=0"), many(30, "seed=3")
    assert (cold.accuracy, balaf.accuracy, passive.accuracy) == approx((0.67, 0.86, 0.93), abs=0.02)
    assert last_accuracy(shown) > last_accuracy(shown_cold) + 0.2
    assert balaf.mean(lambda run: run.accuracies[0]) == approx(0.75, abs=0.02)


def if_it_knew_the_labeller(many):
    learned, known = many(20)
    assert known.accuracy > learned.accuracy + 0.1


def a_labeller_who_can_change(many):
    run = many(1)[0].runs[0]
    assert many.scenario.oracle.beta == 1 / 16
    assert wasted(run) > 0 == sum(query.epiphany == 0 for query in run.queries)


def the_stall(many):
    for run in many(200)[0].runs:
        star = next(n for n, query in enumerate(run.queries) if query.epiphany == 0)
        assert masses(run)[star][0] > 0.2


def the_price_of_waiting(many):
    ordinary = many(1000, "oracle.beta=1")[0].queries
    for inverse in (16, 32):
        (epical,) = many(1000, f"oracle.beta={1 / inverse}")
        assert epical.wasted == approx(inverse - 1, rel=0.1)
        assert epical.queries - ordinary == approx(inverse, rel=0.25)


def what_if_it_came_now(many):
    parent, fork = many(300)
    after = [len(run.queries) - 10 for run in fork.runs if run.relabels]
    assert np.mean(after) == approx(8, abs=1)
    assert len(fork.runs[0].queries) < len(parent.runs[0].queries)


def going_around_it(many):
    epical = many(400)[0]
    assert epical.queries == approx(8, abs=0.5)


def several_regions(many):
    epical, _ = many(30)
    assert epical.unlocks(2) < 0.2 < 0.75 < min(epical.unlocks(0), epical.unlocks(1))


def one_wrong_label(many):
    epical = many(300)[0]

    def lost_it(run):
        return not run.learner.classifier.low < 0.6 <= run.learner.classifier.high

    assert epical.mean(lambda run: run.stop.kind == "converged") == 1
    assert epical.mean(lost_it) > 0.6
    assert last_accuracy(epical.runs[0]) < 0.9


def keep_the_nearly_best(many):
    assert many(20)[0].mean(lambda run: run.learner.V[50]) == 1


def labelling_for_itself(many):
    (learner,) = many(12)
    first, second, later = (
        learner.mean(lambda run, at=at: sum(at <= query.item < at + 200 for query in run.queries))
        for at in (0, 200, 1000)
    )
    assert first > 2 * second > 2 * later


def the_fine_print(many):
    ours, papers = many(5)
    assert {run.seen for run in papers.runs} == {600}
    assert all(run.seen > 2 * len(run.queries) for run in ours.runs)


def why_counts_the(many):
    epical, cal = many(16)
    assert epical.mean(lambda run: run.learner.V[30] and last_accuracy(run) > 0.78) > 0.8
    assert cal.mean(lambda run: last_accuracy(run) < 0.55 and not run.learner.V[30]) > 0.5
    assert last_accuracy(cal.runs[0]) < 0.55 < 0.78 < last_accuracy(epical.runs[0])


def on_images(many):
    active, passive = many(20)
    assert active.queries < 0.5 * passive.queries
    assert active.accuracy == approx(passive.accuracy, abs=0.005)


def people(many, answers, seeds=8):
    """Who label what has a class, and skip the rest and the ambiguous."""
    for seed in range(seeds):
        person = Person(built(many.scenario.model_copy(update={"seed": seed})))
        for _ in range(answers):
            group = person.data.groups[person.data.pool.groups[person.labelling.question.item]]
            person.answer(None if group == "ambiguous" else person.truth())
        yield person


def your_turn(many):
    assert all(
        person.labelling.tray and person.labelling.question for person in people(many, 20, 3)
    )
    assert Run.of(built(many.scenario), 0).data.classes == ("yes", "no")


def what_you_could_not_label(many):
    for person in people(many, 20):
        rate, pool = rates(person.session.histories[0].run), person.data.pool
        assert np.mean(pool.labels[np.argsort(-rate)[:10]] < 0) >= 0.8


def have_an_epiphany(many):
    for person in people(many, 20, 4):
        group, before = list(person.labelling.tray[0]), rates(person.session.histories[0].run)
        person.relabel("ruling", dict.fromkeys(group, 0))
        assert len(person.look().frames[0].queries) == 20
        assert np.all(rates(person.session.histories[0].run)[group] < before[group] - 0.2)


def what_it_thinks_of_you(many):
    (person,) = people(many, 20, 1)
    person.relabel("ruling", dict.fromkeys(person.labelling.tray[0], 0))
    found = debrief(person.session, 0)
    assert found.beta.value == 1 / found.abstentions
    assert found.beta.high - found.beta.low > 0.3


def a_hidden_rule(many):
    before, after = [], []
    for person in people(many, 30, 6):
        before.append(person.look().frames[0].accuracies[-1])
        person.relabel("curved", {item: 0 for group in person.labelling.tray for item in group})
        after.append(person.look().frames[0].accuracies[-1])
    assert (np.mean(before), np.mean(after)) == (approx(0.8, abs=0.02), approx(1, abs=0.02))


def greedy_against_the_best(many):
    problem = many.scenario.dataset.exact_prior, many.scenario.budget, Objective.AVERAGE
    assert greedy(*problem).item != optimal(*problem).item
    assert ratio(*problem) == approx(0.89, abs=0.005)


def how_loose_is_the_bound(many):
    assert many(300)[0].queries == approx(18, abs=1)
    found = bounds(Plan.full(from_gallery("21")), 0.05)
    assert sum(found[3].terms) == approx(190, abs=2)
    assert found[0].terms[2] > 0.9 * sum(found[0].terms)


def really_bayesian(many):
    for run in many(5)[0].runs:
        draws = layers_of(run.learner, run.data.pool.points).belief.draws.argmax(axis=2)
        spread, is_stray = draws.std(axis=0), run.data.pool.labels < 0
        assert spread[~is_stray].mean() < 0.6 * spread[is_stray].mean()


def no_collapse(many):
    balaf, robust = many(30)
    assert np.median([last_accuracy(run) for run in balaf.runs]) < 0.6 < 0.9 < robust.accuracy
    plain = many(30, "learners.0.kind=passive", "learners.1.kind=gibbs")
    assert min(each.accuracy for each in plain) > 0.9
    assert np.median([last_accuracy(run) for run in many(30, "given_labels=1")[0].runs]) < 0.6


def noticing_an_epiphany(many):
    plain, noticing = many(30)
    assert abs(noticing.runs[0].auac - plain.runs[0].auac) < 0.5
    assert better(plain, noticing, lambda run: rates(run).mean())
    assert abs(noticing.mean(lambda run: run.auac) - plain.mean(lambda run: run.auac)) < 1


def show_it_a_screenful(many):
    asking, showing = many(300)
    assert 1 - showing.queries / asking.queries == approx(0.4, abs=0.06)
    asking, showing = many(300, "oracle.glance=0.02")
    assert better(showing, asking, lambda run: len(run.queries))


def everyone_has_a_blind_spot(many):
    for run in many(8)[1].runs:
        pool = run.data.pool
        rate, knows = (
            pool_learner(run.learner).rates(pool.points, "Ada"),
            pool.positions[:, 0] < -0.1,
        )
        assert rate[knows].mean() < rate[~knows].mean() - 0.3


def ask_the_right_person(many):
    learned, turns = many(12)
    assert better(turns, learned, wasted)


def one_model_for_all(many):
    shared, _, apart = many(10)
    assert shared.accuracy < 0.6 < 0.9 < apart.accuracy


def the_one_who_always_answers(many):
    (trusting,) = many(12)
    assert trusting.mean(lambda run: np.mean([q.labeller == "Dee" for q in run.queries])) > 0.5


def who_is_right(many):
    weighing = many(12)[0]
    assert weighing.mean(lambda run: pool_learner(run.learner).judgement.is_doubted("Dee")) >= 0.75


def you_are_the_crowd(many):
    assert many.scenario.oracle.is_human
    assert room.room_learner(built(many.scenario), 0)
