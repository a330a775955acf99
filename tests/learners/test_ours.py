"""The learners and options that go beyond the papers."""

from collections import Counter

import numpy as np
import pytest

from balaf_gui import api
from balaf_gui.core.arrays import Points
from balaf_gui.core.errors import BalafError
from balaf_gui.core.events import ABSTAIN, Pass
from balaf_gui.engine.history import History
from balaf_gui.engine.run import Run
from balaf_gui.explain.canvas import Canvas
from balaf_gui.explain.narration import sentence
from balaf_gui.explain.session import Session, View
from balaf_gui.learners import balaf_robust
from balaf_gui.models.likeness import ComponentKernel
from balaf_gui.models.probit import Probit
from balaf_gui.recordings.journal import save
from balaf_gui.recordings.opening import finish, load
from balaf_gui.recordings.recording import Recording
from tests.helpers import (
    LINE,
    built,
    epiphany,
    experiment,
    finished,
    from_gallery,
    reference_probabilities,
    scenario,
    trials_of,
)


def test_robust_predicts_with_the_papers_classifier():
    (run,) = finished(
        experiment({"kind": "digits", "classes": ["3", "8"]}, "hard", ["balaf-robust"])
    )
    items, labels = np.array([q[:2] for q in run.queries if q.reply is not ABSTAIN]).T
    x = run.data.pool.points.matrix
    expected = reference_probabilities(x[items], labels, 2, x, 0.5)
    assert run.learner.classifier.probabilities(run.data.pool.points) == pytest.approx(
        expected, abs=1e-4
    )


@pytest.mark.parametrize(
    "kind", ["balaf-average", "gibbs", "passive", "balaf-robust", "balaf-lookahead"]
)
@pytest.mark.quick_cases("balaf-average")
def test_only_an_item_that_got_no_label_is_asked_again_and_only_once(kind):
    document = from_gallery("24").edited([(("learners",), [{"kind": kind, "revisits": True}])])
    again = 0
    for run in trials_of(document.scenario, 6)[0].runs:
        first = {query.item: query.reply for query in reversed(run.queries)}
        counts = Counter(query.item for query in run.queries)
        assert all(n == 1 or (n == 2 and first[item] is ABSTAIN) for item, n in counts.items())
        again += len(run.queries) - len(counts)
    assert again


@pytest.mark.slow
def test_without_an_epiphany_no_abstention_is_discounted():
    for run in trials_of(from_gallery("24").with_settings(["oracle.beta=0"]).scenario, 5)[1].runs:
        rates = run.learner.learner.rate_model()
        refused = {query.item for query in run.queries if query.reply is ABSTAIN}
        assert sorted(rates.items[rates.labels == 1]) == sorted(refused)


@pytest.mark.parametrize("learner", [{"kind": "gibbs", "revisits": True}, "epical-showing"])
def test_a_person_is_refused_with_a_way_out(learner):
    with pytest.raises(BalafError) as refusal:
        experiment(LINE, "human", [learner])
    assert refusal.value.fix


@pytest.mark.slow
def test_a_screenful_has_the_stated_chance_of_an_epiphany():
    """Everything is unknown, so the first ⊥ is followed by a screenful of unknown items."""
    oracle = epiphany(0.1, 0, 1) | {"glance": 0.25}
    runs = trials_of(scenario(LINE, oracle, ["epical-showing"], budget=2), 1500)[0].runs
    screenfuls = [run.queries[1] for run in runs if run.queries[0].reply is ABSTAIN]
    assert {len(set(each.shown)) for each in screenfuls} == {20}
    share = np.mean([each.epiphany is not None for each in screenfuls])
    assert share == pytest.approx(1 - 0.9 ** (20 * 0.25), abs=0.035)


def test_a_screenful_is_told_apart_from_a_question():
    made = built(from_gallery("25").scenario)
    session = Session(made, Canvas.of(made.data))
    count = next(n for n, q in enumerate(session.finish()[1].queries, 1) if q.shown)
    snapshot = session.snapshot(View(count, (1,)))
    assert "showed a screenful of 20 items" in sentence(snapshot, 1)
    assert count - 1 not in snapshot.frames[1].by_reply[ABSTAIN]
    low, high = snapshot.frames[1].picture.funnel[-1][0]
    assert all(low < x < high for x in snapshot.frames[1].shown[count - 1][:, 0])


@pytest.mark.parametrize("prefix", ["22", "23", "24", "25", "36"])
@pytest.mark.slow
def test_they_rewind_and_replay_from_a_recording(prefix, tmp_path):
    document = from_gallery(prefix)
    made = built(document.scenario)
    runs, path = finished(made), tmp_path / "run.balaf"
    save(Recording.of(document, made.data, runs), path)
    assert [run.log for run in finish(load(path), path)[0]] == [run.log for run in runs]
    ours = 0 if prefix == "36" else len(runs) - 1
    history = History(Run.of(made, ours), memory=1)
    history.extend(document.scenario.budget)
    for count in reversed(range(0, len(history), 3)):
        learner = history.learner_at(count).copy()
        while isinstance(move := learner.propose(), Pass):
            learner.let_pass(move.items)
        assert move.item == runs[ours].queries[count].item


def test_side_models_that_track_a_sample_agree_with_those_that_track_the_pool():
    pool = Points(np.random.default_rng(0).normal(size=(60, 5)))
    kernel = ComponentKernel(pool, balaf_robust.RATE_WEIGHTS)
    whole, sampled = Probit.prior(kernel, pool), Probit.prior(kernel, pool, pool.take(np.arange(9)))
    for item in range(3, 40, 3):
        whole, sampled = (each.given(item, item % 2 == 0) for each in (whole, sampled))
    assert sampled.chances(pool, -1) == pytest.approx(whole.chances(pool, -1))


def test_robust_goes_on_past_each_of_its_limits(monkeypatch):
    for name, value in (("SAMPLE", 50), ("OPINION_LABELS", 10), ("RATE_REPLIES", 20)):
        monkeypatch.setattr(balaf_robust, name, value)
    (run,) = finished(experiment(learners=["balaf-robust"], budget=120))
    assert len({query.item for query in run.queries}) == 120
    assert {query.item for query in run.queries[:30]} <= {*run.learner.sample}
    assert run.accuracies[40] > 0.8
    assert not run.learner.q
    assert len(run.learner.rate_model().items) <= 20


def test_robust_uses_the_users_classifier_for_abstention():
    from sklearn.neighbors import KNeighborsClassifier

    x = np.random.default_rng(0).normal(size=(50, 3))
    learner = api.ActiveLearner(x, [0, 1], abstention_estimator=KNeighborsClassifier(1))
    for item in range(20):
        learner.tell(item, None if x[item, 0] > 0 else item % 2)
    expected = KNeighborsClassifier(1).fit(x[:20], 1 * (x[:20, 0] > 0)).predict(x)
    assert learner.predict_abstention(x) == pytest.approx(expected)
