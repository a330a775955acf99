import json
import shutil
import sys
import time

import pytest
from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QDialog, QInputDialog, QLabel, QMessageBox

from balaf_gui.app.view import Page
from balaf_gui.cli import main
from balaf_gui.core.events import ABSTAIN
from balaf_gui.recordings import file
from balaf_gui.recordings.recorder import open_file
from tests.helpers import FORMATS, from_gallery

Key, LEFT, CTRL = Qt.Key, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ControlModifier
MOONS = from_gallery("01").with_settings(["oracle.kind=human"]).edited([(("learners", 1), None)])


def answer(app, keys):
    for key in keys:
        app.press(key)
    return standing(app)


def standing(app):
    answers = app.settle().labelling.replay.answers.values()
    return "".join("0" if reply is ABSTAIN else str(reply + 1) for reply in answers)


def click_line(app, view, number):
    app.qtbot.mouseClick(view.viewport(), LEFT, pos=view.visualItemRect(view.item(number)).center())


def test_keys_and_clicks_answer_and_each_is_on_disk_before_the_next_card(show, qtbot):
    app, seen = show(MOONS), []
    app.player.drawn.connect(
        lambda: seen.append(file.read(app.editor.recording_file.kept_in)[0].answers)
    )
    assert answer(app, "1207") == "120"
    qtbot.mouseClick(app.window.centre.labelling_panel.buttons[1], LEFT)
    assert (standing(app), seen) == ("1202", [1, 2, 3, 4])


def test_keys_wait_for_their_cards(show, qtbot):
    app = show(MOONS)
    qtbot.keyClicks(app.window, "12021")
    qtbot.waitUntil(lambda: standing(app) == "12021")
    app.player.send(lambda *_: time.sleep(0.9), lambda _: None)
    qtbot.keyClicks(app.window, "12", delay=700)
    qtbot.waitUntil(lambda: standing(app) == "1202112")


@pytest.mark.skipif(sys.platform != "linux", reason="the codes are those of X11 and Wayland")
def test_the_number_row_answers_on_a_french_keyboard(show):
    app = show(MOONS)
    for key, code, text in ((Key.Key_Eacute, 11, "é"), (Key.Key_Agrave, 19, "à")):
        press = QKeyEvent(
            QEvent.Type.KeyPress, key, Qt.KeyboardModifier.NoModifier, code, 0, 0, text
        )
        QApplication.sendEvent(app.window.windowHandle(), press)
    assert standing(app) == "20"


def test_the_card_stands_alone_and_the_maps_reward_an_epiphany_and_the_end(show):
    app = show(MOONS.with_settings(["budget=5"]))
    answer(app, "010")
    assert not app.stage.isVisible()
    assert not app.window.transport.isVisible()
    assert app.window.centre.labelling_panel.progress.value() == 3
    app.window.app.labelling.relabel("mine", dict.fromkeys(app.settle().labelling.replay.tray, 0))
    app.settle()
    assert app.stage.isVisible()
    assert "2 of 3 were “I don't know” at first" in app.window.transport.sentence.text()
    app.press(Key.Key_E, modifier=CTRL)
    assert app.window.centre.debrief.headline.text().startswith("You didn't know 2 of 3 items")
    app.press(Key.Key_E, modifier=CTRL)
    answer(app, "1")
    assert not app.stage.isVisible()
    answer(app, "2")
    assert app.stage.isVisible()


def test_a_wrong_ruling_in_the_shapes_game_is_called_wrong(show):
    app = show("18")
    answer(app, "0")
    (item,) = app.settle().labelling.replay.tray
    truth, session = int(app.player.data.pool.labels[item]), app.window.app.labelling
    session.relabel("odd", {item: 1 - truth})
    app.settle()
    (like,) = session.fetch([item])[:1]
    app.settle()
    session.relabel("right", {like: int(app.player.data.pool.labels[like])})
    app.settle()
    assert app.window.transport.sentence.text().count("is wrong for 1 of 1") == 1
    assert "is wrong for 1 of 1" in app.window.centre.labelling_panel.epiphany.text()
    session.assign(session.labelling.replay.groups[0], {item: truth})
    app.settle()
    assert "wrong" not in app.window.transport.sentence.text()


def test_save_keeps_the_answers_though_the_set_up_was_changed(show, tmp_path, monkeypatch):
    app = show(MOONS)
    app.editor.edit((("budget",), 9))
    app.settle()
    answer(app, "12")
    monkeypatch.setattr(app.window.files, "choose", lambda _, ending, *_r: tmp_path / f"a{ending}")
    app.press(Key.Key_S, modifier=CTRL)
    saved = file.read(tmp_path / "a.balaf")[0]
    assert (saved.answers, saved.document.scenario.budget) == (2, 9)
    app.editor.edit((("budget",), 11))
    app.settle()
    app.press(Key.Key_S, modifier=CTRL)
    assert file.read(tmp_path / "a.balaf")[0].document.scenario.budget == 11


def test_undo_redo_and_two_ways_to_change_an_answer(show):
    app = show(MOONS)
    answer(app, "1201")
    items = list(app.settle().labelling.replay.answers)
    assert answer(app, [Key.Key_Backspace]) == "120"
    assert app.window.app.labelling.shown.item == items[3]
    app.press(Key.Key_Y, modifier=CTRL)
    assert answer(app, [Key.Key_Left, Key.Key_Left, "2"]) == "1221"
    app.window.tray.pages.turn(1)
    click_line(app, app.window.tray.answers, 3)
    assert answer(app, "01") == "02211"
    assert list(app.settle().labelling.replay.answers)[:4] == items


def test_an_epiphany_from_the_tray_is_announced_and_on_the_timeline(show, qtbot):
    app = show(MOONS)
    answer(app, "0010")
    tray, news = app.window.tray, app.window.centre.labelling_panel.epiphany
    assert not news.isVisible()
    click_line(app, tray.unknown, tray.unknown.count() - 1)
    dialog = tray.side_by_side
    first, *others = dialog.tiles.values()
    assert [each.tick.isChecked() for each in (first, *others)] == [True, False, False]
    for tile in others:
        qtbot.mouseClick(tile, LEFT)
    qtbot.keyClicks(dialog.name, "<b>top 10")
    dialog.label.setCurrentIndex(1)
    qtbot.keyClick(dialog.name, Key.Key_Return)
    assert standing(app) == "2212"
    assert app.settle().frames[0].epiphanies == {0: 3}
    assert "you now know “<b>top 10”" in app.window.transport.sentence.text()
    assert news.isVisible()
    assert news.text() == "★ You had an epiphany! You now know “<b>top 10”."
    app.window.activateWindow()
    qtbot.waitUntil(app.window.isActiveWindow)
    assert (len(answer(app, "1")), news.isVisible()) == (5, False)


def test_nothing_gives_the_label_away_until_asked(show):
    app = show(from_gallery("19"))
    app.press(Key.Key_T)
    app.window.files.open(from_gallery("19").path)
    app.settle()
    answer(app, "30")

    def words():
        return " ".join(each.text() for each in app.window.findChildren(QLabel) if each.isVisible())

    assert "Image" not in words()
    assert "Class:" not in words()
    assert not app.stage.isVisible()
    assert answer(app, "8") == "102"
    app.press(Key.Key_M, Key.Key_T)
    assert app.stage.isVisible()
    assert "Class:" in words()


def test_an_edit_keeps_the_answers_and_other_data_sets_them_aside(show):
    app = show(MOONS)
    answer(app, "120")
    app.editor.edit((("learners", 1), {"kind": "passive"}), (("model", "gamma"), 2.0))
    assert answer(app, "1") == "1201"
    assert len(file.read(app.editor.recording_file.kept_in)[0].document.scenario.learners) == 2
    app.editor.edit((("seed",), 3))
    assert standing(app) == ""
    app.press(Key.Key_Z, modifier=CTRL)
    assert standing(app) == "1201"


def test_the_debrief_and_its_exports(show, tmp_path, monkeypatch):
    app = show(MOONS)
    answer(app, "10201")
    app.press(Key.Key_E, modifier=CTRL)
    centre = app.window.centre
    assert (app.window.view.state.page, centre.debrief.debrief.abstentions) == (Page.DEBRIEF, 2)
    assert answer(app, "1") == "10201"
    assert centre.debrief.headline.text() == "You didn't know 2 of 5 items."
    centre.debrief.grab()
    monkeypatch.setattr(
        app.window.files, "choose", lambda _, ending, *_rest: tmp_path / f"a{ending}"
    )
    for name in ("export.abstention", "export.labels", "file.save-recording"):
        app.window.commands[name].trigger()
        app.settle()
    assert len(json.loads((tmp_path / "a-abstention.json").read_text())["replies"]) == 5
    assert (tmp_path / "a-labels.csv").read_text().count("did not know") == 2
    app.press(Key.Key_E, modifier=CTRL)
    answer(app, "2")
    assert file.read(tmp_path / "a.balaf")[0].answers == 6
    assert app.window.windowTitle().startswith("a.balaf")
    app.press(Key.Key_E, modifier=CTRL)
    app.window.commands["edit.afresh"].trigger()
    assert app.window.centre.labelling_panel.isVisible()
    assert not app.window.windowTitle().startswith("a.balaf")
    app.editor.edit((("learners", 0, "abstention_prior"), str(tmp_path / "a-abstention.json")))
    (frame,) = app.settle().frames
    assert (frame.queries, frame.picture.at_items.abstention.rate.std() > 0.02) == ((), True)


def test_a_simulated_run_is_saved_whole_and_scrubs_like_the_live_one(show, tmp_path, monkeypatch):
    app = show("05")
    app.press(Key.Key_End, Key.Key_Home, *[Key.Key_Right] * 9)
    live = app.stage.grab().toImage()
    monkeypatch.setattr(app.window.files, "choose", lambda *_: tmp_path / "r.balaf")
    app.window.commands["file.save-recording"].trigger()
    app.settle()
    app.window.files.open(tmp_path / "r.balaf")
    app.settle()
    app.press(Key.Key_End, Key.Key_Home, *[Key.Key_Right] * 9)
    assert app.stage.grab().toImage() == live
    assert len(app.editor.recording.entries) > 100


def test_answers_that_are_only_in_memory_warn_and_are_not_dropped_unasked(
    show, tmp_path, monkeypatch
):
    (tmp_path / "file").touch()
    monkeypatch.setenv("BALAF_ANSWERS_DIR", str(tmp_path / "file" / "answers"))
    app = show(MOONS)
    assert answer(app, "12") == "12"
    assert "only in memory" in app.window.centre.warning.text.text()
    monkeypatch.setattr(app.window.files, "choose", lambda *_: tmp_path / "r.balaf")
    save = QMessageBox.StandardButton.Save
    QTimer.singleShot(0, lambda: QApplication.activeModalWidget().button(save).click())
    assert app.window.close()
    assert file.read(tmp_path / "r.balaf")[0].answers == 2


def test_the_next_start_offers_to_continue(show, qtbot):
    first = show(MOONS)
    answer(first, "120")
    first.window.close()
    app = show()
    assert "after 3 answers" in app.window.centre.news.text.text()
    qtbot.mouseClick(app.window.centre.news.action, LEFT)
    assert standing(app) == "120"
    assert answer(app, "2") == "1202"


@pytest.mark.slow
def test_a_students_recording_opens_from_the_class_as_a_copy(show, qtbot):
    student = show(MOONS)
    answer(student, "120")
    path = student.editor.recording_file.kept_in
    student.window.close()
    app, before = show(), path.read_bytes()
    app.window.files.open(path.parent)
    dialog = app.window.findChild(QDialog)
    qtbot.waitUntil(lambda: dialog.page is not None, timeout=60_000)
    dialog.page.open.click()
    assert dialog.isHidden()
    app.window.centre.news.action.click()
    assert dialog.isVisible()
    assert app.window.centre.news.isHidden()
    dialog.page.open.click()
    app.window.activateWindow()
    qtbot.waitUntil(app.window.isActiveWindow)
    app.settle()
    assert (answer(app, "1"), path.read_bytes()) == ("1201", before)


def test_the_key_of_a_digit_answers_that_digit(show):
    app = show(from_gallery("19").with_settings(['dataset.classes=["3", "5", "8"]']))
    assert answer(app, "38524") == "1322"


def test_a_letter_that_no_button_shows_answers_nothing(show):
    app = show(from_gallery("19").with_settings([f"dataset.classes={[*'0123456789']}"]))
    app.press("a")
    assert app.player.snapshot.query == 0
    app.press("9")
    assert [*app.player.snapshot.labelling.replay.answers.values()] == [9]


def test_the_window_predicts_new_files_as_the_command_does(show, tmp_path, monkeypatch):
    own = shutil.copytree(FORMATS / "release-1/recordings", tmp_path / "own")
    document, recorder = open_file(own / "text-folder.balaf")
    app, words = show(document, recorder=recorder), [own / "text-folder.balaf", own / "notes/keep"]
    monkeypatch.setattr(app.window.files, "pick", lambda *_, **__: words[1])
    monkeypatch.setattr(app.window.files, "choose", lambda *_: tmp_path / "window.csv")
    app.window.commands["export.predictions"].trigger()
    app.settle()
    assert main(["predict", *map(str, words), "--out", str(tmp_path / "command.csv")]) == 0
    assert (tmp_path / "window.csv").read_bytes() == (tmp_path / "command.csv").read_bytes()


def test_a_class_is_renamed_from_the_menu_and_undo_restores_it(show, tmp_path, monkeypatch):
    own = shutil.copytree(FORMATS / "release-1/recordings", tmp_path / "own")
    document, recorder = open_file(own / "unlabelled-folder.balaf")
    app = show(document, recorder=recorder)
    before = standing(app)
    monkeypatch.setattr(QInputDialog, "getItem", lambda *_, **__: ("good", True))
    monkeypatch.setattr(QInputDialog, "getText", lambda *_, **__: (" <b>fine ", True))
    for command, first in (("edit.rename-class", "<b>fine"), ("edit.undo", "good")):
        app.window.commands[command].trigger()
        assert (standing(app), app.player.data.classes) == (before, (first, "bad"))
    monkeypatch.setattr(QInputDialog, "getText", lambda *_, **__: ("bad", True))
    app.window.commands["edit.rename-class"].trigger()
    assert app.window.centre.alert.text.text() == "At least two classes must remain."


def test_a_cards_text_shrinks_to_fit_beside_the_maps(show):
    app = show("16")
    card = app.window.centre.labelling_panel.card
    app.press(Key.Key_M)
    sizes = []
    for height in (400, 180):
        card.setFixedSize(380, height)
        app.qtbot.wait(50)
        assert card.text.verticalScrollBar().maximum() == 0
        sizes.append(card.text.font().pixelSize())
    assert sizes[0] == 26 > sizes[1]
