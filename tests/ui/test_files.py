import shutil

import pytest
from PySide6.QtCore import QMimeData, QPoint, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from balaf_gui.scenario.document import Document
from tests.helpers import FORMATS, from_gallery, pictures

Key, CTRL, Button = Qt.Key, Qt.KeyboardModifier.ControlModifier, QMessageBox.StandardButton


@pytest.fixture
def own(tmp_path):
    return shutil.copy(FORMATS / "scenario-1.toml", tmp_path / "own.toml")


def answer_next_question(button):
    QTimer.singleShot(0, lambda: QApplication.activeModalWidget().button(button).click())


def drop(app, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    for kind in (QDragEnterEvent, QDropEvent):
        details = (
            Qt.DropAction.CopyAction,
            data,
            Qt.MouseButton.LeftButton,
            Qt.KeyboardModifier.NoModifier,
        )
        QApplication.sendEvent(app.window, kind(QPoint(600, 300), *details))
    app.qtbot.wait(20)
    return app.settle()


def accept_imports(app):
    def accept():
        dialog = QApplication.activeModalWidget()
        if hasattr(dialog, "go") and dialog.go.isEnabled():
            dialog.go.click()

    timer = QTimer(app.window, interval=20)
    timer.timeout.connect(accept)
    timer.start()


def test_the_same_table_on_day_two_goes_on_where_the_budget_ended(show, tmp_path):
    rows = "".join(f"{n * 7 % 31},{n % 5},{'' if n > 5 else 'ab'[n % 2]}\n" for n in range(30))
    (table := tmp_path / "t.csv").write_text(f"x,y,label\n{rows}")
    accept_imports(first := show())
    drop(first, table)
    first.editor.edit((("budget",), 3))
    first.settle()
    with first.qtbot.waitActive(first.window):  # There is no window manager to do it.
        first.window.activateWindow()
    given = [first.press(key) for key in "120"][-1].labelling
    assert given.question is None
    first.window.files.may_discard = lambda: True
    first.window.close()
    second = show()
    answer_next_question(Button.Yes)
    second.window.files.open(table)
    assert second.settle().labelling.replay.answers == given.replay.answers
    second.qtbot.mouseClick(second.window.centre.labelling_panel.go_on, Qt.MouseButton.LeftButton)
    second.settle()
    with second.qtbot.waitActive(second.window):
        second.window.activateWindow()
    assert len(second.press("1").labelling.replay.answers) == len(given.replay.answers) + 1


def test_save_writes_the_edit_and_keeps_the_comments(show, own):
    before = own.read_text()
    app = show(Document.open(own))
    app.editor.edit((("seed",), 8))
    assert app.window.isWindowModified()
    app.press(Key.Key_S, modifier=CTRL)
    assert own.read_text() == before.replace("seed = 7", "seed = 8")
    assert not app.window.isWindowModified()
    app.press(Key.Key_Z, modifier=CTRL)
    assert app.window.isWindowModified()


def test_a_shipped_scenario_is_saved_under_a_new_name(show, tmp_path, monkeypatch):
    app = show()
    monkeypatch.setattr(QFileDialog, "exec", lambda dialog: 1)
    monkeypatch.setattr(QFileDialog, "selectedFiles", lambda dialog: [str(tmp_path / "mine.toml")])
    app.editor.edit((("budget",), 9))
    app.press(Key.Key_S, modifier=CTRL)
    assert (
        Document.open(tmp_path / "mine.toml").scenario.budget,
        from_gallery("01").scenario.budget,
    ) == (9, 60)
    assert app.window.files.recent == [tmp_path / "mine.toml"]


@pytest.mark.parametrize("action", ["file.new", "file.quit"])
@pytest.mark.parametrize("answer", [Button.Cancel, Button.Discard, Button.Save])
@pytest.mark.quick_cases("2048-file.quit")
def test_unsaved_work_gets_a_question(show, own, action, answer):
    app = show(Document.open(own))
    app.editor.edit((("seed",), 8))
    answer_next_question(answer)
    app.window.commands[action].trigger()
    assert (app.window.isVisible() and app.scenario.seed == 8) == (answer == Button.Cancel)
    assert Document.open(own).scenario.seed == (8 if answer == Button.Save else 7)


def test_the_question_says_when_answers_are_safe_already(show):
    app, asked = show(from_gallery("19")), []
    app.window.files._ask = lambda words, **_: asked.append(words)
    app.editor.edit((("title",), "Mine"))
    app.settle()
    app.window.files.may_discard()
    app.press(Qt.Key.Key_1)
    app.window.files.may_discard()
    assert ["saved either way" in words for words in asked] == [False, True]


def test_playing_with_a_shipped_example_gets_no_question_and_adding_to_it_does(show):
    app, asked = show("05"), []
    app.window.files._ask = lambda words, **_: asked.append(words)
    app.editor.edit((("oracle", "beta"), 0.42), (("seed",), 8))
    assert (app.window.files.may_discard(), asked) == (True, [])
    app.editor.edit((("learners", len(app.scenario.learners)), {"kind": "passive"}))
    assert (app.window.files.may_discard(), len(asked)) == (False, 1)


def test_a_dropped_crowd_plays_with_who_knows_what_enlarged(show, tmp_path):
    rows = (f"{n // 3},w{n % 3},{'ab'[n // 3 % 2]},{(n // 3) ** 2}\n" for n in range(60))
    (tmp_path / "t.csv").write_text("".join(["item,worker,answer,size\n", *rows]))
    accept_imports(app := show())
    app.window.files.open(tmp_path / "t.csv")
    app.qtbot.waitUntil(lambda: bool(app.player.snapshot and app.player.snapshot.query > 3))
    enlarged = app.window.view.state.enlarged_plot(app.player.snapshot)
    assert (enlarged, app.window.files.folder) == (("who-knows", 0), tmp_path)


def test_a_failed_save_keeps_the_window_and_the_work(show, tmp_path, own):
    app = show(Document.parse(own.read_text(), tmp_path / "gone" / "a.toml"))
    app.editor.edit((("seed",), 8))
    answer_next_question(Button.Save)
    assert not app.window.close()
    assert "could not be saved" in app.window.centre.alert.text.text()


def test_a_dropped_file_opens_and_is_remembered(show, own):
    assert drop(show(), own).scenario.title == "Format 1"
    later = show()
    later.window.commands["file.home"].trigger()
    later.window.help.page.gallery.cards[0].click()
    assert later.settle().scenario.title == "Format 1"


def test_a_bad_file_is_explained_and_changes_nothing(show, own):
    own.write_text(own.read_text().replace("beta =", "bta ="))
    app = show()
    assert drop(app, own).scenario == from_gallery("01").scenario
    assert app.window.centre.alert.isVisible()
    assert "line 18" in app.window.centre.alert.text.text()


def test_a_dropped_table_becomes_the_dataset(show, tmp_path):
    (tmp_path / "t.csv").write_text("a,kind\n1,cat\n2,cat\n4,cat\n8,dog\n9,dog\n7,dog\n")
    accept_imports(app := show())
    assert drop(app, tmp_path / "t.csv").canvas.data.classes == ("cat", "dog")
    assert (app.scenario.dataset.label, app.scenario.dataset.separator) == ("kind", None)
    assert (app.editor.document.path, app.editor.is_modified) == (None, True)


@pytest.mark.slow
def test_a_dropped_folder_is_sorted_by_its_subfolders_or_else_by_a_person(show, tmp_path):
    app = show()
    assert drop(app, pictures(tmp_path / "p")).canvas.data.classes == ("left", "right")
    app.window.files.may_discard = lambda: True
    assert not drop(app, tmp_path / "p" / "left").canvas.data.has_labels
    for key in (Key.Key_1, Key.Key_0, Key.Key_2):
        app.press(key)
    assert app.player.snapshot.frames[0].wasted.tolist() == [0, 0, 1, 1]
    app.window.files.choose = lambda _, ending, *_rest: tmp_path / f"mine{ending}"
    for _ in range(3):
        app.window.commands["file.save"].trigger()
    assert sorted(path.name for path in tmp_path.glob("mine*")) == ["mine.balaf"]
    app.window.commands["view.next-page"].trigger()
    app.settle()
    app.window.grab()
    assert app.window.centre.alert.isHidden()


@pytest.mark.parametrize("answer", [Button.Cancel, Button.Discard])
@pytest.mark.slow
def test_another_programs_changes_are_not_overwritten_unasked(show, own, answer):
    app = show(Document.open(own))
    app.editor.edit((("seed",), 8))
    own.write_text(own.read_text() + "# from an editor\n")
    answer_next_question(answer)
    app.window.commands["file.save"].trigger()
    assert ("from an editor" in own.read_text()) == (answer == Button.Cancel)


def test_a_dialog_refuses_to_write_over_the_open_scenario(show, own, monkeypatch):
    app, before = show(Document.open(own)), own.read_text()
    monkeypatch.setattr(QFileDialog, "exec", lambda _: 1)
    monkeypatch.setattr(QFileDialog, "selectedFiles", lambda _: [str(own)])
    with app.qtbot.waitSignal(app.window.files.failed) as failed:
        assert app.window.files.choose("Save the curves", "-curves.csv") is None
    assert "one of the inputs" in str(failed.args[0])
    assert own.read_text() == before
    assert app.window.files.save_as()


@pytest.mark.parametrize("command", ["file.save-as", "export.labels", "file.save-recording"])
def test_a_good_save_takes_away_the_banner_of_a_bad_one(show, tmp_path, monkeypatch, command):
    app = show()
    for folder in (tmp_path / "missing", tmp_path):
        monkeypatch.setattr(app.window.files, "choose", lambda *_, at=folder, **__: at / "out")
        app.window.commands[command].trigger()
        app.settle()
        assert app.window.centre.alert.isVisible() == (folder != tmp_path)


def test_a_folder_that_is_dropped_again_offers_its_answers(show, tmp_path):
    for number, picture in enumerate(pictures(tmp_path / "sorted").rglob("*.png")):
        (folder := tmp_path / "loose").mkdir(exist_ok=True)
        picture.rename(folder / f"{number}.png")
    first = show()
    assert first.window.files.open(folder)
    first.settle()
    first.window.app.labelling.answer(0)
    first.settle()
    first.window.close()
    second = show()
    answer_next_question(Button.Yes)
    assert second.window.files.open(folder)
    assert len(second.settle().labelling.replay.answers) == 1
