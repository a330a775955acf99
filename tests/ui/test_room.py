"""The projector's side of the room, with scripted phones on loopback."""

import csv
import os
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from PySide6.QtWidgets import QMessageBox

from balaf_gui.app.room.dealer import Dealer
from balaf_gui.app.room.roster import AskedQuestion, Roster, roster_beside
from balaf_gui.cli.room import listen
from balaf_gui.core.errors import BalafError
from balaf_gui.core.events import ABSTAIN
from balaf_gui.core.files import answers_folder
from balaf_gui.explain.narration import sentence
from balaf_gui.lessons.homework.whole_class import read_class
from balaf_gui.lessons.lesson import Lesson
from balaf_gui.recordings import journal
from balaf_gui.recordings.class_names import renaming
from balaf_gui.recordings.recorder import open_file, recording_to
from balaf_gui.scenario.document import Document
from balaf_gui.ui.teaching.classroom.dialog import ClassDialog
from balaf_gui.ui.teaching.room import lobby
from tests.helpers import pictures
from tests.phones import Phone, fruit, fruit_on

LESSON = """format = 1
lesson = "Guess"
[[scenes]]
scenario = "02-easy"
question = "Will it?"
choices = ["Yes", "No"]
result = "No"
[[scenes]]
scenario = "02-easy"
question = "How many?"
number = [0, 60]
result = "{wasted.0}"
step = 20
[[scenes]]
scenario = "02-easy"
question = "Where next?"
tap = true
start = 3
step = 4
"""


class Lecture:
    def __init__(self, driver):
        self.driver, self.window, self.host = driver, driver.window, driver.window.app.room
        self.host.serve = listen
        assert self.host.listener is None
        self.window.commands["room.open"].trigger()
        self.lobby, self.url = self.window.lobby, self.host.listener.addresses[0]

    def phones(self, act):
        """The window must go on while phones wait for it."""
        with ThreadPoolExecutor(1) as pool:
            done = pool.submit(act)
            self.driver.qtbot.waitUntil(done.done, timeout=60_000)
        return done.result()

    def join(self, *names):
        return self.phones(lambda: [Phone(self.url, name) for name in names])

    def answer(self, phones, *answers):
        pairs = zip(phones, answers, strict=True)
        assert {*self.phones(lambda: [phone.answer(answer) for phone, answer in pairs])} == {200}

    def until(self, condition):
        self.driver.qtbot.waitUntil(condition, timeout=60_000)


def test_the_room_votes_on_cards_and_then_on_a_group(show, tmp_path):
    lecture = Lecture(driver := show(Document.open(fruit(tmp_path))))
    phones, tally = lecture.join("Ann", "Bo", "Cy"), driver.window.centre.labelling_panel.tally
    lecture.lobby.begin.click()
    for votes, words in (
        (("pear", "pear", None), "Take it: pear"),
        (("pear", "apple", None), "Take it: a split, so I don't know"),
    ):
        lecture.answer(phones, *votes)
        lecture.until(lambda: "3 of 3" in tally.turnout.text())
        assert (tally.isVisible(), tally.take.text()) == (True, words)
        tally.take.click()
        driver.settle()
    assert [query.reply for query in driver.player.snapshot.frames[0].queries] == [1, ABSTAIN]

    driver.window.app.room.put_to_vote("ticked, and gone since", ())
    assert driver.window.app.room.poll.group is None
    tray = driver.window.tray
    tray.unknown.itemClicked.emit(tray.unknown.item(0))
    tray.side_by_side.name.setText("round ones")
    tray.side_by_side.vote.click()
    driver.settle()
    assert "round ones" in lecture.phones(phones[0].card)["question"]
    lecture.answer(phones, "apple", "apple", "apple")
    driver.window.commands["room.settle"].trigger()
    snapshot = driver.settle()
    assert (snapshot.region_names, len(snapshot.frames[0].turning_points)) == (("round ones",), 1)

    lecture.answer(phones[:1], "pear")
    driver.window.app.labelling.answer(0)  # The lecturer may overrule the room.
    assert driver.settle().frames[0].queries[-1].reply == 0
    (cohort,) = read_class(driver.editor.recording_file.kept_in).cohorts
    assert [student.name for student in cohort.students] == ["Ann", "Bo", "Cy"]
    assert cohort.students[2].replay.epiphanies == ("round ones",)


@pytest.mark.slow
def test_each_gets_cards_and_the_projector_shows_no_names(show, tmp_path, monkeypatch):
    lecture = Lecture(driver := show(Document.open(fruit(tmp_path, budget=3))))
    lecture.lobby.own_cards.click()
    ann, bo = lecture.join("<b>Ann</b>", "Bo")
    assert sentence(driver.settle(), 0) == "Nothing answered yet."
    for phone in (ann, bo) * 3:
        lecture.phones(lambda phone=phone: phone.answer(fruit_on(phone.card())))
    assert lecture.phones(bo.card)["alias"] == "Person 2"

    def labellers():
        return [query.labeller for query in driver.player.snapshot.frames[0].queries]

    lecture.until(lambda: labellers() == ["Person 1", "Person 2"] * 3)
    assert [lecture.lobby.people.item(n).text() for n in (0, 1)] == ["Person 1", "Person 2"]
    assert not driver.window.centre.labelling_panel.isVisible()
    assert not driver.editor.can_undo
    driver.player.seek(4)
    assert driver.settle().query == 4
    driver.window.centre.room_bar.classroom.click()
    dialog = driver.window.findChild(ClassDialog)
    lecture.until(lambda: dialog.page is not None)
    assert [student.name for student in dialog.page.cohort.students] == ["Person 1", "Person 2"]
    dialog.close()

    lecture.lobby.names.click()
    driver.settle()
    assert labellers()[0] == "<b>Ann</b>"
    assert "<b>Ann</b>" in lecture.lobby.people.item(0).text()
    lecture.lobby.people.setCurrentRow(0)
    monkeypatch.setattr(QMessageBox, "exec", lambda _: QMessageBox.StandardButton.Discard)
    lecture.lobby.remove.click()
    driver.settle()
    assert labellers() == ["Bo"] * 3
    path = driver.editor.recording_file.kept_in
    assert "Ann" not in path.read_text()

    driver.window.commands["room.close"].trigger()
    with pytest.raises(ConnectionError):
        bo.card()
    driver.editor.open(*open_file(path))
    assert driver.settle().query == 3
    again = Lecture(driver)
    bo.url = again.url
    assert again.url.rpartition("/")[2] == lecture.url.rpartition("/")[2]
    assert again.phones(bo.card)["kind"] == "verdict"


def test_a_stream_learner_keeps_to_one_card_and_advice_comes_unasked(show, tmp_path, monkeypatch):
    monkeypatch.setattr(lobby, "PATIENCE", 0)
    lecture = Lecture(show(Document.open(fruit(tmp_path, learner="oracular-epical"))))
    lecture.lobby.own_cards.click()
    assert lecture.lobby.one_card.isChecked()
    assert lecture.lobby.alert.isVisible()
    assert lecture.host.poll is not None
    lecture.until(lecture.lobby.advice.isVisible)
    assert "firewall" in lecture.lobby.advice.text()


def test_the_doubted_are_set_aside_with_no_name_and_switching_asks(show, tmp_path, monkeypatch):
    monkeypatch.setattr(Dealer, "doubted", property(lambda d: [*d.run.answered.keys() & {"Bo"}]))
    lecture = Lecture(driver := show(Document.open(fruit(tmp_path))))
    lecture.lobby.own_cards.click()
    lecture.answer(lecture.join("Ann", "Bo"), "pear", "apple")
    bar, people = driver.window.centre.room_bar, lecture.lobby.people
    lecture.until(bar.aside.isVisible)
    lecture.until(lambda: people.item(1).text() == "Person 2 · doubted")
    bar.aside.click()
    assert [query.labeller for query in driver.settle().frames[0].queries] == ["Person 1"]
    assert (people.item(1).text(), bar.aside.isVisible()) == ("Person 2 · set aside", False)
    people.setCurrentRow(1)
    lecture.lobby.aside.click()
    assert len(driver.settle().frames[0].queries) == 2

    for button, is_kept in (("Cancel", True), ("Discard", False)):
        monkeypatch.setattr(QMessageBox, "exec", lambda _, b=button: QMessageBox.StandardButton[b])
        lecture.lobby.one_card.click()
        assert len(driver.settle().frames[0].queries) == 2 * is_kept
        assert (lecture.lobby.own_cards.isChecked(), people.count()) == (is_kept, 2)


def test_a_class_votes_talks_and_votes_again_and_the_votes_are_saved(show, tmp_path, monkeypatch):
    driver = show()
    lessons, votes = driver.window.app.lessons, driver.window.lesson_panel.votes
    lessons.begin(Lesson.parse(LESSON, tmp_path / "lesson.toml"))
    assert [each.text() for each in votes.choices if each.isVisible()] == ["A   Yes", "B   No"]
    assert not votes.next.isVisible()
    lecture = Lecture(driver)
    phones, summaries, messages = lecture.join("a", "=b"), [], []
    for first, second in (
        (("Yes", "No"), ("No", "No")),
        ((10.0, 40.0), (12.0, 14.0)),
        (((0.1, 0.2), (0.9, 0.9)), ((0.5, 0.5), (0.9, 0.9))),
    ):
        driver.settle()
        width, card = driver.window.centre.stage.width(), lecture.phones(phones[0].card)
        lecture.answer(phones, *first)
        lecture.until(lambda: votes.summary.text() == "First vote: 2 of 2 have voted.")
        assert (votes.bars[0].isVisible(), votes.chart.isVisible()) == (False, False)
        votes.next.click()
        assert votes.bars[0].isVisible() != votes.chart.isVisible()
        assert lecture.phones(partial(phones[0].answer, second[0], card["card"])) == 409
        assert "result" not in lecture.phones(phones[0].card)["message"]
        lecture.host.close()
        lecture = Lecture(driver)
        for phone in phones:
            phone.url = lecture.url
        driver.window.commands["room.settle"].trigger()
        assert "chosen" not in lecture.phones(phones[0].card)
        lecture.answer(phones, *second)
        lessons.forward()
        lecture.until(lambda: driver.window.view.state.has_played)
        wasted = driver.settle().frames[0].wasted[-1]
        driver.window.grab()
        assert driver.window.centre.stage.width() == width
        summaries.append(votes.summary.text())
        messages.append((lecture.phones(phones[0].card)["message"], wasted))
        lessons.forward()
    assert summaries[:2] == ["Right: 50%, then 100%.", "The median vote: 25, then 13."]
    assert f"The result: {messages[1][1]}." in messages[1][0]
    assert len(card["map"]["marks"]) == 3

    lecture.lobby._choose_file = lambda *_: tmp_path / "votes.csv"
    lecture.lobby.save.click()
    rows = list(csv.reader((tmp_path / "votes.csv").read_text("utf-8-sig").splitlines()))
    assert rows[1:3] == [
        ["Will it?", "a", "Yes", "No", "No"],
        ["Will it?", "'=b", "No", "No", "No"],
    ]
    assert len(rows) == 7

    def on_a_full_disk(*_):
        raise BalafError("could not be saved")

    asked = []
    with monkeypatch.context() as patch:
        patch.setattr("balaf_gui.app.room.host.save_votes", on_a_full_disk)
        patch.setattr(QMessageBox, "exec", lambda box: asked.append(box.text()))
        assert not driver.window.close()
    assert "votes are not in a table yet: could not be saved" in asked[0]
    assert (answers_folder() / ".lecture.room").exists()
    assert driver.window.close()
    assert not (answers_folder() / ".lecture.room").exists()
    (kept,) = answers_folder().glob("votes-*.csv")
    assert kept.read_bytes() == (tmp_path / "votes.csv").read_bytes()


@pytest.mark.parametrize("has_own_people", [False, True])
def test_votes_that_were_left_behind_are_saved_before_another_room_takes_their_file(
    show, tmp_path, monkeypatch, has_own_people
):
    roster, left = Roster(), answers_folder() / ".lecture.room"
    roster.questions["q"] = AskedQuestion(words="Will it?")
    roster.find(roster.join("Ann")).guesses["q"] = "Yes"
    left.parent.mkdir(parents=True, exist_ok=True)
    roster.write(left)
    document, recorder = recording_to(tmp_path / "r.balaf", fruit(tmp_path), tmp_path)
    if has_own_people:
        Roster().write(roster_beside(tmp_path / "r.balaf"))
    else:
        os.utime(left, (0, 0))
    driver = show(document, recorder=recorder)
    driver.window.app.room.serve = listen
    with monkeypatch.context() as patch:
        patch.setattr("balaf_gui.app.room.host.strftime", lambda _: "missing/votes.csv")
        with pytest.raises(BalafError, match="could not be saved"):
            driver.window.app.room.open()
    assert Roster.read(left) == roster
    assert Lecture(driver).host.room.people == {}
    (table,) = answers_folder().glob("votes-*.csv")
    assert "Will it?,Ann,Yes" in table.read_text("utf-8-sig")
    assert table.name in driver.window.centre.news.text.text()


def test_imported_data_does_not_reach_an_open_room(show, tmp_path):
    lecture = Lecture(show())
    assert lecture.window.files.open(pictures(tmp_path / "private"))
    assert (lecture.host.room, lecture.host.listener) == (None, None)
    assert "The room is closed" in lecture.window.centre.news.text.text()


def test_nor_does_an_imported_table_that_was_answered_before(show, tmp_path, monkeypatch):
    first = show(Document.open(fruit(tmp_path)))
    first.window.app.labelling.answer(0)
    first.window.close()
    lecture = Lecture(second := show())
    monkeypatch.setattr(QMessageBox, "exec", lambda _: QMessageBox.StandardButton.Yes)
    assert lecture.window.files.open(tmp_path / "pool.csv")
    assert len(second.settle().labelling.replay.answers) == 1
    assert lecture.host.room is None


def test_votes_outlast_the_lecturers_undo(show, tmp_path):
    lecture = Lecture(driver := show(Document.open(fruit(tmp_path))))
    phones = lecture.join("Ann", "Bo")
    driver.window.app.labelling.answer(ABSTAIN)
    driver.settle()
    assert driver.window.app.labelling.fetch(driver.player.snapshot.labelling.tray[0])
    driver.settle()
    lecture.answer(phones, "pear", "apple")
    for turn in (driver.editor.undo, driver.editor.redo):
        turn()
        assert list(driver.settle().labelling.replay.voters) == ["Ann", "Bo"]
    assert len(driver.player.snapshot.labelling.replay.tray) > 1


def test_votes_follow_a_class_that_is_renamed(show, tmp_path):
    places = [("dataset", "label"), ("dataset", "test_path")]
    unlabelled = [*((place, None) for place in places), (("dataset", "unlabelled"), True)]
    lecture = Lecture(driver := show(Document.open(fruit(tmp_path)).edited(unlabelled)))
    lecture.answer(lecture.join("Ann", "Bo"), "pear", "apple")
    driver.editor.edit(*renaming(driver.scenario, ("apple", "pear"), "pear", "quince"))
    driver.settle()
    assert lecture.host.poll.votes == {"Ann": 1, "Bo": 0}


def test_the_votes_on_one_group_do_not_count_for_another(show, tmp_path):
    lecture = Lecture(driver := show(Document.open(fruit(tmp_path))))
    phones = lecture.join("Ann", "Bo")
    for _ in range(3):
        driver.window.app.labelling.answer(ABSTAIN)
        tray = driver.settle().labelling.replay.tray
    a, b, c = tray
    lecture.host.put_to_vote("these", (a, b))
    driver.settle()
    lecture.answer(phones, "pear", "apple")
    for items, votes in (((a, c), {}), ((a,), {}), ((b, a), {"Ann": 1, "Bo": 0})):
        lecture.host.put_to_vote("those", items)
        driver.settle()
        assert lecture.host.poll.votes == votes


def test_a_recording_of_private_data_closes_the_room(show, tmp_path):
    first = show(Document.open(fruit(tmp_path)))
    first.window.app.labelling.answer(0)
    first.window.close()
    lecture = Lecture(show())
    assert lecture.window.files.open(next(answers_folder().glob("*.balaf")))
    assert lecture.host.room is None


def test_a_recording_of_votes_alone_is_not_saved_over(show, tmp_path):
    lecture = Lecture(driver := show(Document.open(fruit(tmp_path))))
    lecture.answer(lecture.join("Ann", "Bo"), "pear", "apple")
    journal.save(votes := driver.editor.recording, path := tmp_path / "votes.balaf")
    assert not votes.answers
    with pytest.raises(BalafError, match="somebody's answers"):
        journal.save(votes, path)
