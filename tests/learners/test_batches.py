import numpy as np
import pytest
from scipy.spatial.distance import pdist

from balaf_gui import api
from balaf_gui.core.arrays import Points
from balaf_gui.core.events import ABSTAIN, Query
from balaf_gui.engine.history import History
from balaf_gui.engine.room import RoomRun
from balaf_gui.engine.run import Run
from balaf_gui.explain.canvas import Canvas
from balaf_gui.explain.session import Session, View
from balaf_gui.models.diversity import unlike
from tests.helpers import MOONS, experiment, finished
from tests.person import Person


def items(run):
    return [query.item for query in run.queries]


def test_the_choice_is_the_greedy_step_of_weighted_k_medoids():
    luck = np.random.default_rng(0)
    x, merit, pending = luck.normal(size=(40, 2)), luck.random(37), [37, 38]

    def cost(chosen):
        return sum(
            m**2 * min(np.sum((x[z] - x[c]) ** 2) for c in chosen) for z, m in enumerate(merit)
        )

    best = min(range(37), key=lambda item: cost([item, *pending]))
    assert unlike(Points(x), np.arange(37), merit, pending) == best


@pytest.mark.parametrize("kind", ["balaf-robust", "balaf-worst", "gibbs", "balaf-lookahead"])
def test_a_batch_is_chosen_before_any_of_its_replies(kind):
    rules = {"batch_size": 6, "budget": 12, "given_labels": 1, "format": 2}
    honest, noisy = (
        experiment(MOONS, {"kind": "unrelated", "noise": noise}, [kind], **rules)
        for noise in (0, 0.5)
    )
    one, other = Run.of(honest, 0), Run.of(honest, 0)
    other.oracle = noisy.oracle
    one.finish(), other.finish()
    assert items(one)[:6] == items(other)[:6]
    assert items(one)[6:] != items(other)[6:]
    assert len(set(items(one))) == 12


def test_passive_stays_random_and_top_scores_are_the_top_scores():
    learners = "passive", {"kind": "balaf-average", "diverse_batches": False}
    made = experiment(learners=learners, batch_size=5, given_labels=2)
    passive, top = finished(made)
    assert items(passive) == items(finished(experiment(learners=["passive"], given_labels=2))[0])
    start = Run.of(made, 1).learner.innermost
    scores = start.scores(start.pool)[start.unlabelled]
    assert items(top)[:5] == start.unlabelled[np.argsort(-scores)[:5]].tolist()


def test_a_person_and_a_replay_get_the_same_batches():
    (simulated,) = finished(experiment(learners=["balaf-robust"], batch_size=4, budget=12))
    made = experiment(oracle="human", learners=["balaf-robust"], batch_size=4, budget=12)
    person, asked = Person(made), []
    while person.labelling.question:
        asked.append(person.answer(person.truth()))
        person.session = Session(made, person.session.canvas, person.session.replay)
    assert asked == items(simulated)


def test_the_stage_shows_the_rest_of_the_batch():
    made = experiment(learners=["balaf-robust"], batch_size=5)
    session = Session(made, Canvas.of(made.data))
    run = session.finish()[0]
    picture = session.snapshot(View(7)).frames[0].picture
    assert np.allclose(picture.batch, session.canvas.pool[items(run)[7:10]])


def test_a_crowd_shares_a_batch_and_going_back_changes_nothing():
    crowd = {"kind": "crowd", "labellers": [{"kind": "unrelated"}] * 3}
    learner = {"kind": "balaf-robust", "routing": "learned"}
    made = experiment(MOONS, crowd, [learner], batch_size=6, budget=30, format=2)
    history = History(Run.of(made, 0))
    history.extend(31)
    queries = history.run.queries
    assert len({query.labeller for query in queries[:6]}) == 3
    assert [each.item for each in history.learner_at(20).waiting] == items(history.run)[20:24]


def test_ask_batch_and_the_rooms_cards_differ_more_than_the_top_scores():
    made = experiment({"kind": "plane"}, "human", ["balaf-robust"], given_labels=3, format=2)
    x, room = made.data.pool.points.matrix, RoomRun(made, 0)
    cards = [room.ask(name).item for name in "abcdefgh"]
    batches = []
    for is_diverse in (True, False):
        learner = api.ActiveLearner(x, [0, 1], diverse_batches=is_diverse)
        for item, label in made.given.labels:
            learner.tell(item, label)
        batches.append(learner.ask_batch(8))
    diverse, top, dealt = (np.sort(pdist(x[each]))[:5].mean() for each in (*batches, cards))
    assert min(diverse, dealt) > 3 * top
    room.apply(Query(cards[0], ABSTAIN, "a"))
    assert room.learner.rates(room.learner.pool, "a")[cards[0]] > 0.6
    assert room.learner.rates(room.learner.pool, "b")[cards[0]] < 0.5 + 1e-9


def test_badge_is_asked_for_whole_batches(monkeypatch):
    from skactiveml.pool import Badge

    sizes, query = [], Badge.query

    def counted(self, *data, batch_size, **options):
        sizes.append(batch_size)
        return query(self, *data, batch_size=batch_size, **options)

    monkeypatch.setattr(Badge, "query", counted)
    (run,) = finished(
        experiment(learners=[{"kind": "activeml", "strategy": "badge"}], batch_size=5)
    )
    assert sizes[:4] == [5] * 4
    assert len(sizes) <= 5
    assert len(set(items(run))) == 20
