"""The room's rules, with no server."""

from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest

from balaf_gui.app.room.cards import PhoneCards
from balaf_gui.app.room.dealer import HOLD, Dealer
from balaf_gui.app.room.poll import majority
from balaf_gui.app.room.prediction import Prediction, votes_on
from balaf_gui.app.room.roster import RefusedError, Roster
from balaf_gui.core.errors import BalafError
from balaf_gui.core.events import ABSTAIN, Query
from balaf_gui.engine.replay import NO_REPLAY
from balaf_gui.engine.room import start_run
from balaf_gui.engine.run import Run
from balaf_gui.explain.canvas import Canvas
from balaf_gui.explain.session import Session, View
from balaf_gui.lessons.homework.whole_class import read_class
from balaf_gui.lessons.lesson import Lesson
from balaf_gui.lessons.schema import Scene
from balaf_gui.models import deferred
from balaf_gui.recordings.journal import save
from balaf_gui.recordings.opening import load
from balaf_gui.recordings.recording import Recording
from balaf_gui.recordings.tables import save_labels
from tests.helpers import experiment, reference_probabilities
from tests.phones import fruit


class Table:
    """People around a dealer. Each knows the items on one side of x = 0.5, or all."""

    def __init__(self, made, names):
        self.made, self.now, self.entries = made, SimpleNamespace(seconds=0.0), []
        roster = Roster()
        self.people = {name: roster.find(roster.join(name)) for name in names}
        cards = PhoneCards(made.data)
        self.dealer = Dealer(made, NO_REPLAY, cards, roster, lambda: self.now.seconds)

    def item(self, name):
        self.dealer.screen(self.people[name])
        return self.people[name].item

    def answer(self, name):
        screen, data = self.dealer.screen(member := self.people[name]), self.made.data
        if member.item is None:
            return False
        is_left = data.position(member.item)[0] < 0.5
        knows = {"left": is_left, "right": not is_left}.get(name, True)
        said = data.classes[data.pool.labels[member.item]] if knows else None
        self.entries += self.dealer.answer(member, screen["card"], said)
        return True

    def finish(self):
        while sum(map(self.answer, self.people)):
            pass
        self.dealer.stop()
        return self.dealer.run


@pytest.mark.parametrize(
    ("votes", "reply"),
    [
        ([0, 0, 1], 0),
        ([0, 1], ABSTAIN),
        ([0, 0, 1, ABSTAIN], ABSTAIN),
        ([ABSTAIN, ABSTAIN, 1], ABSTAIN),
        ([2, 2, 2, ABSTAIN, 0], 2),
        ([], ABSTAIN),
    ],
)
def test_the_majority_is_the_reply_and_a_split_is_no_reply(votes, reply):
    assert majority(votes) == reply


def test_names_stay_text_and_are_made_unique():
    roster = Roster()
    for name in ("a", " a ", "a 2", "<b>=1</b>", "Zoe\u0308", "x\x1b[2J\u202e\ny"):
        roster.join(name, taken=["a 3"])
    roster.join("a", taken=["a 3"])
    names = [member.name for member in roster.members.values()]
    assert names == ["a", "a 2", "a 2 2", "<b>=1</b>", "Zoë", "x[2J y", "a 4"]


def test_one_person_alone_is_asked_what_the_plain_learner_asks():
    made = experiment(oracle="human", budget=15)
    heard = Table(made, ["left"]).finish()
    plain = Run.of(made, 0)
    for query in heard.queries:
        assert plain.ask().item == query.item
        plain.apply(Query(query.item, query.reply))
    assert heard.accuracies == pytest.approx(plain.accuracies)


def test_each_has_their_own_rates_and_all_share_the_classifier():
    made = experiment(oracle="human", budget=25)
    table = Table(made, ["left", "right"])
    run, pool = table.finish(), made.data.pool
    is_left = pool.positions[:, 0] < 0.5
    for name, knows in (("left", is_left), ("right", ~is_left)):
        assert np.mean((run.learner.rates(pool.points, name) < 0.5) == knows) > 0.85
        screen = table.dealer.screen(table.people[name])
        assert (screen["kind"], len(screen["map"]["marks"])) == ("verdict", 25)
    assert run.accuracies[-1] > 0.85


def test_a_small_pool_goes_round_evenly_and_every_label_counts(tmp_path):
    made = load(fruit(tmp_path, budget=8, items=10)).experiment
    run = Table(made, "abcde").finish()
    assert len({(query.labeller, query.item) for query in run.queries}) == 40
    counts = Counter(query.item for query in run.queries).values()
    assert (len(counts), max(counts) - min(counts) <= 2) == (10, True)
    x, kernel = made.data.pool.points.matrix, run.learner.p.prior.kernel
    items, labels = np.array([query[:2] for query in run.queries]).T
    expected = reference_probabilities(x[items], labels, 2, x, kernel.variance, kernel.gamma)
    assert run.learner.p.probabilities(made.data.pool.points) == pytest.approx(expected, abs=1e-3)
    tiny = load(fruit(tmp_path, budget=8, items=4)).experiment
    assert Table(tiny, "ab").finish().finish().kind == "exhausted"


def test_a_card_that_is_never_answered_holds_its_item_for_a_while_only():
    table = Table(experiment(oracle="human", budget=5), ["asleep", "early", "late"])
    item = table.item("asleep")
    assert table.item("early") != item
    table.now.seconds = HOLD + 1
    assert table.item("late") == item
    assert [table.answer("late"), table.answer("asleep")] == [True, True]
    assert [query.item for query in table.dealer.run.queries] == [item, item]


@pytest.mark.slow
def test_a_rooms_recording_scrubs_and_has_a_student_for_each_person(tmp_path, monkeypatch):
    loaded = load(fruit(tmp_path, budget=20, items=200))
    made, table = loaded.experiment, Table(loaded.experiment, [f"name {n}" for n in range(30)])
    live = table.finish()
    recording = Recording.of(loaded.document, made.data).plus(*table.entries)
    assert not recording.can_undo
    expected = live.accuracies
    fits, fit = [], deferred.fit_all
    monkeypatch.setattr(deferred, "fit_all", lambda *a: fits.append(1) or fit(*a))
    replay = recording.replay(made.data)
    run = start_run(made, 0, replay)
    assert run.finish().kind == "budget"
    assert (run.queries, run.accuracies) == (live.queries, expected)
    assert len(fits) < 2 * 90 < len(run.queries) == 600

    session = Session(made, Canvas.of(made.data), recording.replay(made.data, hides_names=True))
    for query in (made.scenario.most_queries, 301, 0):
        snapshot = session.snapshot(View(query))
        assert (snapshot.query, snapshot.horizon) == (min(query, 600), 600)
        assert all(each.labeller.startswith("Person ") for each in snapshot.frames[0].queries)

    save_labels(session, 0, 600, tmp_path / "labels.csv")
    assert "did not know" not in (tmp_path / "labels.csv").read_text("utf-8")
    save(recording, tmp_path / "room.balaf")
    for place in (tmp_path, tmp_path / "room.balaf"):
        (cohort,) = read_class(place).cohorts
        assert [student.name for student in cohort.students] == list(table.people)
        assert {len(student.accuracies) for student in cohort.students} == {21}
    assert cohort.anonymous().students[2].name == "Person 3"


@pytest.mark.parametrize(
    ("keys", "good", "bad"),
    [
        ({"choices": ("Yes", "No")}, "No", [None, "Maybe", 0, ["No"]]),
        ({"number": (0, 10)}, 2.5, [None, "2", True, -1, 11, float("nan"), 10**400]),
    ],
)
def test_a_guess_is_checked_and_can_change_until_the_reveal(keys, good, bad):
    scene, roster = Scene(scenario="01", question="Well?", **keys), Roster()
    member, asked = roster.find(roster.join("a")), Prediction(scene, roster, "Well?")
    card = asked.screen(member)["card"]
    for guess in bad:
        with pytest.raises(RefusedError):
            asked.answer(member, card, guess)
    for _ in range(2):
        asked.answer(member, card, good)
    restored = Roster.model_validate_json(roster.model_dump_json())
    revealed = Prediction(scene, restored, "Well?", is_revealed=True)
    assert votes_on(scene, restored) == [[good], []]
    with pytest.raises(RefusedError):
        revealed.answer(member, card, good)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ('choices = ["a", "b"]\ntap = true', "only one"),
        ('choices = ["a", "a"]', "different"),
        ("number = [5, 1]", "least and greatest"),
        ("number = [0, 5]\nresult = 6", "result"),
        ('choices = ["a", "b"]\nresult = "c"', "result"),
        ("tap = true", "step"),
    ],
)
def test_a_scene_that_cannot_be_guessed_says_why(tmp_path, keys, cause):
    text = f'format = 1\nlesson = "L"\n[[scenes]]\nscenario = "02-easy"\nquestion = "Q"\n{keys}'
    with pytest.raises(BalafError, match=cause):
        Lesson.parse(text, tmp_path / "lesson.toml")


@pytest.mark.parametrize("keys", [{"step": 6}, {"start": 2}, {"follow": 1}])
def test_a_question_that_is_asked_again_at_another_moment_has_votes_of_its_own(keys):
    first, roster = Scene(scenario="01", question="Wasted?", number=(0, 9), step=3), Roster()
    member, asked = roster.find(roster.join("a")), Prediction(first, roster, "Wasted?")
    asked.answer(member, asked.open_card, 2)
    later = Prediction(first.model_copy(update=keys), roster, "Wasted?")
    assert "chosen" not in later.screen(member)
    assert (votes_on(first, roster), votes_on(later.scene, roster)) == ([[2], []], [[], []])
