"""A person sorts a folder with no labels, checks the result and keeps it."""

import csv

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QInputDialog, QPushButton

from balaf_gui.app.view import Page
from balaf_gui.core.events import ABSTAIN
from balaf_gui.explain.outlook import Outlook
from balaf_gui.explain.plots import chosen_plots
from balaf_gui.recordings.opening import finish, load
from balaf_gui.recordings.recorder import open_file
from balaf_gui.recordings.tables import save_labels
from balaf_gui.scenario.gallery import blank
from balaf_gui.scenario.starters import with_folder
from balaf_gui.ui.charts.map_view import MapView

Key, LEFT, CTRL = Qt.Key, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ControlModifier
WORDS = (
    ["ripe", "sweet", "juicy", "fresh", "crisp", "tender"],
    ["mouldy", "sour", "stale", "soggy", "bitter", "wilted"],
)


def sorting(folder, count=70, learner="balaf-average"):
    random = np.random.default_rng(0)
    folder.mkdir()
    for n in range(count):
        (folder / f"{n}.txt").write_text(f"crate{n} {' '.join(random.choice(WORDS[n % 2], 4))}")
    kind = (("learners",), [{"kind": learner}])
    return blank().edited(with_folder(blank(), folder)).edited([kind])


@pytest.fixture
def app(show, tmp_path):
    return show(sorting(tmp_path / "notes"))


def truth(app, item):
    return int(app.player.data.card(item).text.split()[-1] in WORDS[1])


def reply(app, count, wrong=0):
    for n in range(count):
        card = app.window.app.labelling.shown
        app.press("12"[truth(app, card.item) ^ (n < wrong)])


def unasked(app):
    return app.settle().labelling.replay.unasked


def click(app, button):
    app.qtbot.mouseClick(button, LEFT)
    app.settle()
    return app.settle()


def open_page(app):
    click(app, app.window.centre.tabs[Page.OUTLOOK])
    return app.window.centre.outlook


def on_worker(app, work):
    results = []
    app.player.send(lambda session, _: work(session), results.append)
    app.settle()
    return results[0]


def test_a_spot_check_gives_the_accuracy_and_teaches_nothing(app):
    reply(app, 12)
    assert "accuracy" not in chosen_plots(app.player.snapshot, None)
    events, page = on_worker(app, lambda s: list(s.histories[0].run.events)), open_page(app)
    assert page.verdict.text() == "Its accuracy is not known yet"
    click(app, page.check)
    app.press("0")
    reply(app, 19, wrong=3)
    app.settle()
    assert app.window.view.state.page is Page.OUTLOOK
    assert page.verdict.text() == "About 80% right, likely 58% to 92%"
    assert "16 of 20" in page.basis.text()
    assert on_worker(app, lambda s: s.histories[0].run.events) == events
    assert (page.outlook.labelled.sum(), len(page.outlook.items)) == (31, 38)
    app.press(Key.Key_Z, modifier=CTRL)
    app.settle()
    assert "15 of 19" in page.basis.text()


def test_a_spot_checks_time_is_not_counted_as_the_next_questions(app, monkeypatch):
    session = app.window.app.labelling
    session.begin_check()
    app.settle()
    monkeypatch.setattr("balaf_gui.app.labelling.monotonic", lambda: 1e8)
    app.press(Key.Key_Escape)
    reply(app, 1)
    assert [*app.settle().labelling.replay.seconds.values()] == [0]


def test_the_headline_follows_the_slider_and_says_when_other_predictions_were_accepted(app):
    reply(app, 6)
    click(app, open_page(app).check)
    reply(app, 20)
    page = open_page(app)
    assert "20 of 20" in page.basis.text()
    page.how_many.setValue(20)
    check = page.outlook.spot_check(20)
    assert 0 < check.judged == 20 - check.left_out < 20
    assert (page.verdict.text(), page.basis.text()) == (check.verdict, check.basis)
    click(app, page.accept)
    assert page.accepted.text() == "20 predictions accepted. Exports mark them as predicted."
    app.window.app.labelling.pick(item := int(page.outlook.items[0]))
    app.settle()
    app.press("21"[truth(app, item)])
    assert "Accept again" in open_page(app).accepted.text()


@pytest.mark.parametrize(
    "learner", ["balaf-average", pytest.param("passive", marks=pytest.mark.slow)]
)
def test_no_item_of_a_spot_check_is_ever_asked(show, tmp_path, learner):
    app = show(sorting(tmp_path / "notes", 12, learner))
    app.window.commands["edit.spot-check"].trigger()
    app.settle()
    reply(app, 5)
    app.press(Key.Key_Escape)
    reply(app, 7)
    state = app.settle().labelling
    assert len(state.replay.unasked.checks) == 5
    assert sorted([*state.replay.answers, *state.replay.unasked.checks]) == list(range(12))
    assert "only the items of the spot check" in app.window.centre.labelling_panel.ending.text()


def test_a_picked_item_is_labelled_for_free_and_can_be_changed(app):
    data = app.player.data
    [item] = (k for k in range(len(data.pool)) if "crate41" in data.card(k).text)
    for key, labels in (("2", {item: 1}), ("1", {item: 0}), ("0", {})):
        app.window.app.labelling.pick(item)
        app.settle()
        assert "crate41" in app.window.centre.labelling_panel.card.text.toPlainText()
        app.press(key)
        assert unasked(app).labels == labels
        frame = app.player.snapshot.frames[0]
        assert (frame.queries, list(frame.given)) == ((), list(labels.values()))


@pytest.mark.slow
def test_a_shift_click_on_the_map_picks_an_item_and_an_asked_one_is_reviewed(app):
    reply(app, 2)
    app.press("m")
    stage, answers = app.stage, app.player.snapshot.labelling.replay.answers
    places = (QPoint(x, y) for x in range(0, stage.width(), 6) for y in range(0, 400, 6))
    place = next(p for p in places if stage.item_at(p.toPointF()) not in (None, *answers))
    item = stage.item_at(place.toPointF())
    app.qtbot.mouseClick(stage.viewport(), LEFT, pos=place)
    assert app.window.app.labelling.shown.event == "query"
    app.qtbot.mouseClick(stage.viewport(), LEFT, Qt.KeyboardModifier.ShiftModifier, place)
    app.settle()
    ring = next(stage.figure.parts(MapView)).ring
    assert ring.isVisible()
    assert stage.item_at(ring.sceneBoundingRect().center()) == item
    app.press("1")
    assert (unasked(app).labels, ring.isVisible()) == ({item: 0}, False)
    app.window.app.labelling.pick(asked := next(iter(answers)))
    app.press("0")
    assert app.player.snapshot.labelling.replay.answers[asked] is ABSTAIN


@pytest.mark.slow
def test_it_says_when_answers_have_stopped_helping(app):
    advice = []
    for count in (4, 6, 12):
        reply(app, count)
        advice.append(on_worker(app, lambda session: Outlook.of(session, 0)).advice[0])
    assert advice == [
        "Too early to tell if answers help",
        "More answers may still help",
        "More answers have stopped helping",
    ]


def test_all_is_marked_in_the_export_and_follows_its_item(app, show, tmp_path):
    reply(app, 6)
    page = open_page(app)
    assert np.all(np.diff(page.outlook.pool.chances[page.outlook.items]) <= 0)
    click(app, page.check)
    reply(app, 3)
    page = open_page(app)
    line = page.least_sure.visualItemRect(page.least_sure.item(1)).center()
    app.qtbot.mouseClick(page.least_sure.viewport(), LEFT, pos=line)
    app.settle()
    reply(app, 1)
    open_page(app).how_many.setValue(25)
    click(app, page.accept)
    assert set(unasked(app).accepted) == set(page.outlook.items[:25])

    def exported(app):
        on_worker(app, lambda session: save_labels(session, 0, 99, tmp_path / "out.csv"))
        with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
            rows = [row for row in csv.DictReader(file) if row["label"]]
        return {row["source"]: (row["status"], row["label"]) for row in rows}

    before, path = exported(app), app.editor.recording_file.kept_in
    statuses = [status for status, _ in before.values()]
    assert [*map(statuses.count, ("labelled", "spot check", "predicted"))] == [7, 3, 25]
    assert all(y == ("yes", "no")[int(name[:-4]) % 2] for name, (_, y) in before.items())
    assert len(finish(load(path), path)[0][0].learner.unlabelled) == 70 - 7
    (tmp_path / "notes" / "0a.txt").write_text("A new crate of ripe fruit")
    document, recorder = open_file(path)
    assert exported(show(document, recorder=recorder)) == before


def test_a_class_that_is_added_half_way_keeps_the_answers_and_gets_a_key(app, monkeypatch):
    reply(app, 3)
    before = dict(app.player.snapshot.labelling.replay.answers)
    monkeypatch.setattr(QInputDialog, "getText", lambda *_: (" spam ", True))
    buttons = app.window.centre.labelling_panel.findChildren(QPushButton)
    next(each for each in buttons if "class" in each.text()).click()
    assert app.settle().canvas.data.classes[2:] == ("spam",)
    item = app.window.app.labelling.shown.item
    assert app.press("3").labelling.replay.answers == before | {item: 2}
