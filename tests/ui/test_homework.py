"""A student does the homework in the window, and a lecturer marks the folder."""

import csv
import json
import shutil
import threading

import pytest
from PIL import Image
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from balaf_gui.core.files import answers_folder
from balaf_gui.lessons.homework.folder import read_folder
from balaf_gui.lessons.homework.hand_in import read_hand_in
from balaf_gui.lessons.homework.mark_sheet import MarkSheet
from balaf_gui.lessons.lesson import Lesson, lessons
from balaf_gui.recordings import unfinished
from balaf_gui.ui.teaching.classroom.dialog import ClassDialog
from tests.helpers import FORMATS
from tests.ui.test_lessons import clipped, nameless

Key, LEFT = Qt.Key, Qt.MouseButton.LeftButton
SAMPLE = FORMATS / "homework-1"


@pytest.fixture
def lesson(tmp_path):
    return shutil.copy(SAMPLE / "lesson.toml", tmp_path / "week-3.toml")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "class" / "Ada_123_assignsubmission_file").mkdir(parents=True)
    shutil.copy(SAMPLE / "ada.homework", tmp_path / "class" / "Ada_123_assignsubmission_file")
    return tmp_path / "class"


def opened(show, path, scene=None):
    app = show()
    assert app.window.files.open(path)
    app.settle()
    if scene is not None:
        turn(app, scene)
    return app


def turn(app, scene):
    app.window.app.lessons.go_to(scene)
    app.settle()
    app.settle()
    return app.window.homework.panel.answer


def type_into(app, widget, text):
    app.qtbot.mouseClick(getattr(widget, "viewport", lambda: widget)(), LEFT)
    for sign in text:
        app.qtbot.keyClick(app.window.focusWidget(), sign)


def verdict(app):
    check = app.window.homework.panel.answer
    app.qtbot.waitUntil(lambda: check.verdict.text() != "Checking…", timeout=60_000)
    return check.verdict.text(), check.lines.text()


def choose(monkeypatch, path):
    monkeypatch.setattr(QFileDialog, "exec", lambda dialog: 1)
    monkeypatch.setattr(QFileDialog, "selectedFiles", lambda dialog: [str(path)])


def hand_in(app, monkeypatch, path, name):
    def sign():
        dialog = QApplication.activeModalWidget()
        dialog.name.selectAll()
        app.qtbot.keyClicks(dialog.name, name)
        dialog.student_id.clear()
        assert not dialog.save.isEnabled()
        app.qtbot.keyClicks(dialog.student_id, "s42")
        app.qtbot.keyClick(dialog.name, Key.Key_Return)

    choose(monkeypatch, path)
    QTimer.singleShot(0, sign)
    app.qtbot.mouseClick(app.window.homework.panel.hand_in, LEFT)
    app.window.activateWindow()
    app.qtbot.waitUntil(app.window.isActiveWindow)


def do_everything(app):
    type_into(app, turn(app, 0).input, "1/4")
    choice = turn(app, 1)
    app.qtbot.mouseClick(choice, LEFT, pos=choice.words[0].geometry().center())
    app.press(Key.Key_T)
    type_into(app, turn(app, 2).input, "It asks there for ever.")
    turn(app, 3)
    app.editor.edit((("oracle", "regions", 0, "low"), 0.55))
    turn(app, 4)
    for key in (Key.Key_1, Key.Key_0, Key.Key_2):
        app.press(key)


def marked(app):
    dialog = app.window.findChildren(ClassDialog)[-1]
    app.qtbot.waitUntil(lambda: not dialog._jobs.is_busy, timeout=60_000)
    return dialog


def test_work_survives_a_crash_and_goes_on_from_the_file(show, lesson, tmp_path, monkeypatch):
    first = opened(show, lesson)
    do_everything(first)
    session = first.window.homework.session
    first.qtbot.waitUntil(
        lambda: session.path.exists() and read_hand_in(session.path).work == session.draft.work
    )
    first.editor.recorder.close()  # Its lock would end with the process.
    assert unfinished.latest() is None

    app = opened(show, lesson)  # The first window was never closed.
    assert app.window.homework.panel.answer.input.text() == "1/4"
    turn(app, 3)
    assert app.scenario.oracle.regions[0].low == 0.55
    assert verdict(app)[0] == "Goal reached"
    hand_in(app, monkeypatch, path := tmp_path / "ada.homework", "Ada")
    assert "up to date" in app.window.homework.panel.status.text()
    assert (read_hand_in(path).student, read_hand_in(path).saw_truth) == ("Ada", ("A choice",))
    assert "SECRET" not in path.read_text()

    lesson.unlink()
    monkeypatch.setenv("BALAF_ANSWERS_DIR", str(tmp_path / "another computer"))
    before, app = path.read_bytes(), opened(show, path)
    assert turn(app, 1).buttons[0].isChecked()
    turn(app, 4)
    assert app.editor.recording.answers == 3
    assert app.window.homework.session.save()
    assert path.read_bytes() == before
    app.press(Key.Key_1)
    assert app.window.close()
    assert [line["event"] for line in read_hand_in(path).work[-1].recording].count("query") == 4


@pytest.mark.parametrize("scene", [0, 2])
def test_typing_leaves_the_stage_alone(show, lesson, scene):
    app = opened(show, lesson, scene)
    before, typed = app.window.view.state, "the quick s. b, z + w - n?"
    type_into(app, app.window.homework.panel.answer.input, typed)
    app.press(Key.Key_Left, Key.Key_Home, Key.Key_End)
    assert app.window.view.state == before
    assert app.window.homework.session.work.answer == typed
    assert app.window.homework.panel.answer.error.isVisible() == (scene == 0)


def test_a_goal_says_what_is_missing_and_quitting_asks_nothing(show, lesson, monkeypatch):
    app = opened(show, lesson, 3)
    assert verdict(app) == ("Not there yet", "✗ Converged\n✓ Epiphany chance β = 0")
    app.editor.edit((("seed",), 4))
    assert verdict(app) == ("Not there yet", "✗ Changed, though not allowed: Seed")
    app.qtbot.mouseClick(app.window.homework.panel.answer.reset, LEFT)
    app.editor.edit((("oracle", "beta"), 1))
    assert verdict(app)[1] == "✓ Converged\n✗ Epiphany chance β = 0 (now 1)"
    monkeypatch.setattr(QMessageBox, "exec", lambda box: pytest.fail(box.text()))
    assert app.window.close()
    assert "beta = 1" in read_hand_in(app.window.homework.session.path).work[0].scenario


def test_the_truth_is_noted_after_leaving_too_but_not_in_another_file(show, lesson):
    app = opened(show, lesson, 1)
    app.window.app.lessons.leave()
    app.press(Key.Key_T, Key.Key_T)
    app.window.files.open(lesson)
    app.settle()
    app.window.files.new()
    app.press(Key.Key_T)
    assert read_hand_in(app.window.homework.session.path).saw_truth == ("A choice",)


def test_choices_made_by_hand_come_back_and_are_added_to(show):
    path = next(each for each in lessons() if each.stem == "9-homework")
    app = opened(show, path, 3)
    app.editor.edit((("learners", 1, "items"), [5, 6, 7]))
    assert app.window.close()
    app = opened(show, path, 3)
    assert (app.scenario.learners[1].items, app.player.query) == ((5, 6, 7), 3)
    assert (clipped(app.window), nameless(app.window)) == ([], [])


def test_another_lesson_of_the_same_title_has_work_of_its_own(show, lesson):
    app = opened(show, lesson)
    type_into(app, app.window.homework.panel.answer.input, "3")
    other = lesson.with_name("week-4.toml")
    other.write_text(lesson.read_text("utf-8").replace("of a half", "of ten"), "utf-8")
    for path, answer in ((other, ""), (lesson, "3")):
        app.window.files.open(path)
        assert app.window.homework.panel.answer.input.text() == answer


def edit(path, *changes):
    text = path.read_text("utf-8")
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    path.write_text(text, "utf-8")


def test_saved_work_follows_its_exercises_into_an_edited_lesson(show, lesson, tmp_path):
    do_everything(app := opened(show, lesson))
    assert app.window.close()
    titles = ('"A number"', '"One"'), ('"A choice"', '"A number"'), ("Week 3", "Week three")
    edit(lesson, *titles, ("Why?", "Why not?"), ("budget = 100", "budget = 120"))

    app = opened(show, lesson)
    panel, session = app.window.homework.panel, app.window.homework.session
    assert (panel.answer.input.text(), session.draft.saw_truth) == ("1/4", ("A number",))
    assert "Check your work" in panel.earlier.text()
    assert (turn(app, 2).input.toPlainText(), session.untouched) == ("", [2])
    assert "Your earlier answer: It asks there for ever." in panel.earlier.text()
    turn(app, 3)
    assert (app.scenario.budget, app.scenario.oracle.regions[0].low) == (120, 0.55)
    assert verdict(app)[0] == "Goal reached"

    def marked_now():
        (tmp_path / "class").mkdir(exist_ok=True)
        session.hand_in(tmp_path / "class" / "ada.homework")
        return MarkSheet(Lesson.open(lesson), read_folder(tmp_path / "class")).students[0]

    assert [mark.marks for mark in marked_now().marks.values()] == [1, 1, None, 2, 1]
    assert "For “A text”, their copy has the task “Why?”." in marked_now().remarks
    type_into(app, turn(app, 2).input, "So.")
    assert panel.earlier.isHidden()
    assert marked_now().marks[2] == (None, "So.")
    assert [work.task for work in marked_now().hand_in.set_aside] == ["Why?"]


def test_work_that_an_edited_lesson_cannot_take_comes_back_with_its_exercise(show, lesson):
    do_everything(app := opened(show, lesson))
    assert app.window.close()
    before = lesson.read_bytes()
    number = 'exercise = { kind = "number"'
    edit(lesson, ("budget = 5", "budget = 5\nseed = 9"), (number, f"# {number}"))
    app = opened(show, lesson, 4)
    assert "no longer asks what you answered in “A number”" in app.window.centre.alert.text.text()
    app.press(Key.Key_1)
    assert app.editor.recording.answers == 1
    assert app.window.close()

    lesson.write_bytes(before)
    app = opened(show, lesson)
    assert app.window.homework.panel.answer.input.text() == "1/4"
    turn(app, 4)
    assert app.editor.recording.answers == 3


def test_work_that_the_release_saved_opens_whole_and_keeps_its_given_marks(show, tmp_path):
    sample = FORMATS / "release-2" / "homework"
    (kept := answers_folder() / "homework").mkdir(parents=True)
    shutil.copy(sample / "class" / "ada.homework", kept / "Week 4-b87e9ada-1.homework")
    shutil.copy(sample / "given.marks.json", kept / "Week 4-b87e9ada.marks.json")
    app = opened(show, shutil.copy(sample / "lesson.toml", tmp_path / "week-4.toml"))
    session = app.window.homework.session
    assert (session.untouched, session.earlier, session.draft.saw_truth) == ([], {}, ("A choice",))
    turn(app, 4)
    assert app.editor.recording.answers == 3
    (folder := tmp_path / "class").mkdir()
    session.hand_in(folder / "ada.homework")
    sheet = MarkSheet(session.lesson, read_folder(folder))
    (ada,) = sheet.students
    assert [sheet.marks(ada, index) for index in range(6)] == [1, 1, 2.5, 2, 1, 1]
    assert (ada.hand_in.format, ada.remarks) == (2, ())


def test_the_lecturer_reads_an_answer_under_the_task_that_was_shown(show, lesson, folder):
    edit(lesson, ("Why?", "Why not?"))
    app = opened(show, lesson)
    app.window.homework.open_class(folder)
    page = marked(app).page.answer
    assert (page.task.text(), page.answer.toPlainText()) == ("Why?", "It asks there for ever.")


def test_next_weeks_lesson_with_the_same_tasks_begins_blank(show, lesson):
    app = opened(show, lesson)
    type_into(app, app.window.homework.panel.answer.input, "3")
    other = shutil.copy(lesson, lesson.with_name("week-4.toml"))
    edit(other, ("Week 3", "Week 4"), ("low = 0.4", "low = 0.3"))
    app.window.files.open(other)
    assert app.window.homework.panel.answer.input.text() == ""


@pytest.mark.parametrize(("scene", "noted"), [(1, ("A choice",)), (3, ())])
def test_the_tool_that_a_goal_needs_is_no_look_at_the_truth(show, lesson, scene, noted):
    app = opened(show, lesson, scene)
    app.press(Key.Key_R)
    assert app.window.view.state.truth
    assert app.window.homework.session.draft.saw_truth == noted


def test_work_that_cannot_be_saved_is_not_lost_in_silence(show, lesson, tmp_path, monkeypatch):
    answers_folder().write_text("A file is in the folder's way.")
    app, asked = opened(show, lesson), []
    type_into(app, app.window.homework.panel.answer.input, "3")
    monkeypatch.setattr(QMessageBox, "exec", lambda box: asked.append(box.text()))
    assert not app.window.close()
    assert "could not be saved" in asked[0]
    assert "hand it in" in app.window.centre.alert.text.text()
    hand_in(app, monkeypatch, path := tmp_path / "ada.homework", "Ada")
    assert app.window.close()
    assert read_hand_in(path).work[0].answer == "3"


def test_handing_in_replaces_no_lesson_and_nobody_elses_work(show, lesson, folder, monkeypatch):
    app = opened(show, lesson)
    for path, cause in ((lesson, "inputs"), (next(folder.rglob("*.homework")), "work of “Ada")):
        before = path.read_bytes()
        hand_in(app, monkeypatch, path, "Ben")
        assert cause in app.window.centre.alert.text.text()
        assert path.read_bytes() == before


def test_the_students_copy_is_saved_from_the_first_scene(show, lesson, tmp_path, monkeypatch):
    app = opened(show, lesson)
    choose(monkeypatch, path := tmp_path / "out.toml")
    app.qtbot.mouseClick(app.window.homework.panel.copy, LEFT)
    assert Lesson.open(path).scenes[0].exercise.answer is None
    app.window.files.open(path)
    assert app.window.homework.panel.copy.isHidden()


def test_a_lecturer_marks_a_folder(show, lesson, folder, tmp_path, monkeypatch):
    (folder / "cut.homework").write_text('{"balaf": "homework", "for')
    before = {path: path.read_bytes() for path in folder.rglob("*.homework")}
    app = opened(show, lesson)
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(folder))
    app.window.commands["room.class"].trigger()
    dialog = marked(app)
    page, table = dialog.page.answer, dialog.page.table
    assert [table.item(0, k).text() for k in range(7)] == ["Ada *", "5 +", *"11?21"]
    assert "A choice" in table.item(0, table.keys.index("Remarks")).text()
    assert table.item(0, table.keys.index("Answers")).text() == "3"
    assert "cut.homework: is damaged" in dialog.reasons.toPlainText()
    assert page.answer.toPlainText() == "It asks there for ever."
    for typed in ("4", "2,5"):
        page.mark.selectAll()
        app.qtbot.keyClicks(page.mark, typed)
        app.qtbot.keyClick(page.mark, Key.Key_Return)
        assert page.error.isVisible() == (typed == "4")
    dialog.save.menu().actions()[0].trigger()
    chooser = dialog.findChild(QFileDialog)
    chooser.fileSelected.emit(str(tmp_path / "marks.csv"))
    chooser.reject()
    with (tmp_path / "marks.csv").open(encoding="utf-8-sig") as file:
        assert next(csv.DictReader(file))["total"] == "7.5"

    table.setCurrentCell(0, 5)
    app.qtbot.mouseClick(dialog.page.open, LEFT)
    assert (dialog.isVisible(), app.scenario.oracle.regions[0].low) == (False, 0.55)
    app.qtbot.mouseClick(app.window.centre.news.action, LEFT)
    table.setCurrentCell(0, table.keys.index("Answers"))
    assert dialog.page.side.currentWidget() is dialog.page.lists[0]
    app.qtbot.mouseClick(dialog.page.open, LEFT)
    assert (dialog.isVisible(), app.editor.recording.answers) == (False, 3)
    assert {path: path.read_bytes() for path in before} == before


def test_homework_with_no_recording_has_marks_and_no_charts(show, lesson, folder, monkeypatch):
    path = next(folder.rglob("*.homework"))
    keys = json.loads(path.read_text())
    path.write_text(json.dumps(keys | {"work": keys["work"][:-1], "student_id": "7"}))
    app = opened(show, lesson)
    app.window.files.open(folder)
    dialog = marked(app)
    assert dialog.page.table.keys == ["Student", "Total", *range(5), "Remarks"]
    assert [tab.text() for tab in dialog.page.side.tabs] == ["Answer"]
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(folder.parent))
    dialog.hand_back.click()
    assert "Ada is in no gradebook yet" in dialog.news.text.text()
    assert (folder.parent / "moodle.csv").exists()


def test_a_lesson_that_came_with_the_homework_is_not_trusted(show, lesson, folder, monkeypatch):
    path = next(folder.rglob("*.homework"))
    forged = shutil.copy(lesson, folder / "week-3.toml")
    keys = {"lesson_file": str(forged), "lesson_text": lesson.read_text("utf-8")}
    path.write_text(json.dumps(json.loads(path.read_text()) | keys))
    app = opened(show, path)
    app.window.files.open(folder)
    dialog = marked(app)
    assert dialog.page is None
    assert "Choose your lesson" in dialog.news.text.text()
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(lesson), ""))
    app.qtbot.mouseClick(dialog.lesson, LEFT)
    assert marked(app).classroom.sheet.lesson.path == lesson


def test_marking_shows_progress_and_can_be_cancelled(show, lesson, folder, monkeypatch):
    def endless(exercise, written, work, progress, cache):
        while not threading.Event().wait(0.01):
            progress("Running", None)

    monkeypatch.setattr("balaf_gui.lessons.homework.marking.check_goal", endless)
    app = opened(show, lesson)
    app.window.files.open(folder)
    dialog = app.window.findChildren(ClassDialog)[-1]
    app.qtbot.waitUntil(lambda: "1 of 1" in dialog.summary.text(), timeout=60_000)
    app.qtbot.mouseClick(dialog.cancel, LEFT)
    app.qtbot.waitUntil(lambda: all(t.name != "balaf-background" for t in threading.enumerate()))
    assert dialog.page is None
    assert not any(each.isVisible() for each in app.window.findChildren(ClassDialog))


def test_an_older_draft_is_not_handed_in_over_later_work(show, lesson, tmp_path, monkeypatch):
    first = opened(show, lesson)
    type_into(first, turn(first, 0).input, "1/4")
    hand_in(first, monkeypatch, path := tmp_path / "ben.homework", "Ben")
    first.window.close()
    second = opened(show, path)
    type_into(second, turn(second, 2).input, "It asks there for ever.")
    second.window.close()
    later = path.read_bytes()
    hand_in(third := opened(show, lesson), monkeypatch, path, "Ben")
    assert "more answers" in third.window.centre.alert.text.text()
    assert path.read_bytes() == later


def test_a_hand_in_names_no_folder_and_still_finds_the_lessons_picture(show, tmp_path):
    (home := tmp_path / "private").mkdir()
    Image.new("RGB", (6, 4)).save(home / "photo.png")
    text = (SAMPLE / "lesson.toml").read_text("utf-8")
    lesson, path = home / "week-3.toml", tmp_path / "ada.homework"
    lesson.write_text(f'{text}\n[[scenes]]\nkind = "title"\npicture = "photo.png"\n', "utf-8")
    app = opened(show, lesson)
    type_into(app, app.window.homework.panel.answer.input, "3")
    app.window.homework.session.hand_in(path)
    assert "private" not in path.read_text()
    assert app.window.close()

    app = opened(show, path, 0)
    type_into(app, app.window.homework.panel.answer.input, "4")
    assert app.window.close()
    assert read_hand_in(path).work[0].answer == "34"
    assert "private" not in path.read_text()
