import pytest
from PIL import Image
from PySide6.QtCore import QModelIndex, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from balaf_gui.app.view import Page
from balaf_gui.explain.layout import Layout, usual_layout
from balaf_gui.explain.viewport import ChartView, Viewport
from balaf_gui.lessons.lesson import Lesson, lessons
from balaf_gui.scenario.document import Document
from balaf_gui.ui.charts.chart import Chart
from tests.helpers import from_gallery

Key, Left, Ctrl = Qt.Key, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ControlModifier
TEXT = 'format = 2\nlesson = "Mine"\n' + "".join(
    f'\n[[scenes]]\ntitle = "{title}"\nscenario = "05-region-on-boundary"\nstep = {step}\n'
    'learners = [0]\nplots = ["funnel"]\n'
    for step, title in enumerate("ABC", 4)
)


@pytest.fixture
def app(show, tmp_path):
    """The window, with the sorter open on a lesson of three scenes."""
    (path := tmp_path / "mine.toml").write_text(TEXT, encoding="utf-8")
    app = show()
    app.window.files.open(path)
    app.press(Key.Key_L, modifier=Ctrl | Qt.KeyboardModifier.ShiftModifier)
    app.path, app.work = path, app.window.authoring.workspace
    app.form, app.strip = app.work.form, app.work.sorter.strip
    yield app
    app.window.authoring.author.close()


def saved(app):
    return Lesson.open(app.path).scenes


def titles(app):
    return "".join(scene.title for scene in saved(app))


def click(app, widget):
    QTest.mouseClick(widget, Left)
    app.settle()


def type_in(app, box, *lines):
    box.setFocus()
    box.selectAll()
    for number, line in enumerate(lines):
        if number:
            QTest.keyClick(box, Key.Key_Return)
        QTest.keyClicks(box, line)
    app.press(Key.Key_Tab)


def choose(app, box, words):
    box.setCurrentIndex(box.findText(words))
    box.activated.emit(box.currentIndex())
    app.settle()


def test_a_view_becomes_a_scene_that_another_window_shows(show, tmp_path, monkeypatch):
    app, path = show("05"), tmp_path / "new.toml"
    app.press(*[Key.Key_Right] * 6, Key.Key_T, Key.Key_Z)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_, **__: (str(path), ""))
    app.press(Key.Key_K, modifier=Ctrl)
    form = app.window.authoring.workspace.form
    assert app.window.focusWidget() is form.words.inputs["title"]
    type_in(app, form.words.inputs["text"], "<b>Look</b>")
    click(app, form.tabs[1])
    form.stage.controls.boxes["oracle.beta"].click()
    assert path in app.window.files.recent
    other = show("01")
    other.window.files.open(path)
    snapshot, state = other.settle(), other.window.view.state
    assert (snapshot.scenario, snapshot.query, state.truth) == (app.scenario, 6, True)
    assert (state.enlarged, state.scene.text) == ("belief", "<b>Look</b>")
    other.window.lesson_panel.fields[0].slider.setValue(99)
    assert other.scenario.oracle.beta == 1
    before, other.window.files.choose = path.read_bytes(), lambda *_: tmp_path / "s.toml"
    assert other.window.files.save()
    assert path.read_bytes() == before


def test_scenes_are_sorted_by_keys_and_by_drag(app):
    app.press(Key.Key_Right, modifier=Ctrl)
    assert (titles(app), app.settle().query) == ("BAC", 4)
    assert app.press(Key.Key_Right).query == 6
    app.strip.model().moveRow(QModelIndex(), 2, QModelIndex(), 0)  # A drop does this.
    app.settle()
    assert titles(app) == "CBA"
    click(app, app.work.sorter.duplicate)
    app.press(Key.Key_End, Key.Key_Delete)
    assert titles(app) == "CCB"
    assert [app.strip.item(at).text()[-2:].strip("\u2069 ") for at in range(3)] == [*"CCB"]
    app.press(*[Key.Key_Z] * 4, modifier=Ctrl)
    assert app.path.read_text(encoding="utf-8") == TEXT
    app.press(Key.Key_Y, modifier=Ctrl)
    click(app, app.form.done)
    assert (app.form.isVisible(), app.window.view.state.lesson) == (False, Lesson.open(app.path))


def test_typed_words_reach_the_stage_and_bad_ones_wait(app, tmp_path, monkeypatch):
    boxes, panel = app.form.words.inputs, app.window.lesson_panel
    type_in(app, boxes["text"], "It took {querys}.")
    type_in(app, boxes["title"], "Q")
    assert (panel.title.text(), saved(app)[0].text) == ("Q", "")
    assert 'Did you mean "queries"' in app.form.problem.text()
    app.strip.setFocus()
    app.press(Key.Key_Right, modifier=Ctrl)
    app.press(Key.Key_Left)
    assert app.form.problem.text().startswith("Scene 2 is not saved yet: the text has no number")
    app.press(Key.Key_Right)
    assert (titles(app), boxes["text"].toPlainText()) == ("BQC", "It took {querys}.")
    type_in(app, boxes["text"], "It took {queries}.")
    assert "It took 4." in panel.text.text()
    assert not app.form.problem.isVisible()
    type_in(app, boxes["question"], "Many?")
    assert (panel.question.isVisible(), app.window.focusWidget()) == (True, boxes["choices"])
    type_in(app, boxes["choices"], "Yes", "No")
    choose(app, boxes["result"], "No")
    Image.new("RGB", (4, 3)).save(picture := tmp_path / "p.png")
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(picture), ""))
    click(app, app.form.words.picture)
    scene = saved(app)[1]
    assert (scene.choices, scene.result, scene.picture) == (("Yes", "No"), "No", "p.png")


def test_the_form_sets_the_stage_and_an_exercise(app):
    click(app, app.form.tabs[1])
    tab = app.form.stage
    tab.plots.boxes["belief"].click()
    choose(app, tab.inputs["figure"], "The queries so far")
    tab.build.boxes["region"].click()
    tab.layers.boxes["legend"].click()
    assert app.window.view.state.plots == ("belief", "funnel")
    app.editor.edit((("oracle", "beta"), 0.75))
    app.player.seek(2)
    app.settle()
    click(app, tab.use)
    click(app, app.form.tabs[3])
    boxes = app.form.exercise.inputs
    choose(app, boxes["kind"], "A number")
    for key, words in (("task", "How many?"), ("answer", "0,5"), ("tolerance", "0.1")):
        type_in(app, boxes[key], words)
    scene = saved(app)[0]
    beta = Lesson.open(app.path).documents[0].scenario.oracle.beta
    assert (scene.step, beta, scene.figure) == (2, 0.75, "queries")
    assert (scene.build, "legend" in scene.layers) == (("region",), False)
    assert (scene.exercise.answer, scene.exercise.tolerance) == (0.5, 0.1)
    choose(app, boxes["kind"], "A short text")
    assert (saved(app)[0].exercise.task, saved(app)[0].exercise.answer) == ("How many?", None)


def test_a_goal_is_picked_checked_and_tried_as_a_student(app):
    click(app, app.form.tabs[3])
    tab, author = app.form.exercise, app.window.authoring.author
    choose(app, tab.inputs["kind"], "A goal on the stage")
    type_in(app, tab.inputs["task"], "Converge")
    for key, value in (("goal", "converged.0 = true"), ("may_change", "oracle.beta")):
        choose(app, box := tab.pickers[key], box.itemText(box.findData(value)))
    exercise = saved(app)[0].exercise
    assert (exercise.goal, exercise.may_change) == (("converged.0 = true",), ("oracle.beta",))
    assert app.form.problem.text() == ""
    author.change({("exercise", "may_change"): ["Chance β"], ("exercise", "solution"): "Secret"})
    assert 'In scene 1, the scenario has no setting "Chance β"' in app.form.problem.text()
    tab.allowed.boxes["Chance β"].click()
    assert app.form.problem.text() == ""
    click(app, tab.try_out)
    assert (author.file, app.window.view.state.scene.exercise.solution) == (None, "")
    click(app, app.window.centre.news.action)
    assert (author.scene.exercise.solution, author.file.can_undo) == ("Secret", True)


def test_an_edited_exercise_is_the_one_that_is_shown_and_handed_out(app, tmp_path):
    click(app, app.form.tabs[3])
    boxes, panel = app.form.exercise.inputs, app.window.homework.panel
    choose(app, boxes["kind"], "A number")
    for key, words in (("task", "How mny?"), ("answer", "5")):
        type_in(app, boxes[key], words)
    assert (panel.isVisible(), panel.task.text()) == (True, "How mny?")
    app.player.seek(2)
    type_in(app, boxes["task"], "How many?")
    assert (panel.task.text(), app.settle().query) == ("How many?", 2)
    click(app, app.form.done)
    app.window.files.choose = lambda *_, **__: tmp_path / "copy.toml"
    click(app, panel.copy)
    assert Lesson.open(tmp_path / "copy.toml").scenes[0].exercise.task == "How many?"


def test_an_edited_goal_is_checked_at_once(app):
    author, panel = app.window.authoring.author, app.window.homework.panel
    for goal, verdict in (("seed < 0", "Not there yet"), ("seed >= 0", "Goal reached")):
        author.change({("exercise",): {"kind": "goal", "task": "Try", "goal": [goal]}})
        app.qtbot.waitUntil(lambda: panel.answer.verdict.text() != "Checking…")
        assert panel.answer.verdict.text() == verdict


def test_a_title_that_was_not_saved_does_not_stay_in_its_box(app):
    box, author = app.work.sorter.about["lesson"], app.window.authoring.author
    type_in(app, box, "Long" * 60)
    assert (box.text(), app.form.problem.isVisible()) == ("Long" * 60, True)
    click(app, app.form.done)
    app.window.authoring.edit()
    assert (box.text(), author.problem) == ("Mine", None)


def test_a_scene_becomes_a_slide_and_a_slide_a_stage(app):
    words, view = app.form.words, app.window.view
    choose(app, words.inputs["kind"], "A summary")
    type_in(app, words.inputs["points"], "One", "<b>Two</b>")
    app.window.authoring.author.change({("scenario",): None})
    assert (saved(app)[0].points, saved(app)[0].scenario) == (("One", "<b>Two</b>"), "")
    assert "<b>Two</b>" in app.window.centre.front.accessibleDescription()
    choose(app, words.inputs["kind"], "A run on the stage")
    assert (saved(app)[0].scenario, view.state.page) == ("05-region-on-boundary", Page.STAGE)


@pytest.mark.parametrize("why", [False, True])
def test_a_new_scene_keeps_the_view_on_stage(app, why):
    def shown():
        state, snapshot = app.window.view.state, app.settle()
        plots = [each.name for each in app.stage.board.plots]
        return plots, snapshot.listed, snapshot.query, state.viewport

    app.editor.open(from_gallery("01"))
    app.settle()
    app.player.put_on_stage(1)
    app.player.seek(5)
    app.window.view.change(why=why)
    app.window.app.zoom(2)
    app.settle()
    before = shown()
    click(app, app.form.add)
    assert (app.window.view.state.scene_index, shown()) == (1, before)


def test_a_new_scene_keeps_the_layout_and_a_charts_zoom(app, tmp_path):
    rows = (f"{k % 11},{k * k % 7},{k % 5},{'ab'[k % 2]}\n" for k in range(30))
    (tmp_path / "t.csv").write_text("u,v,w,y\n" + "".join(rows))
    text = 'format = 2\ndataset = { kind = "table", path = "t.csv" }\noracle.kind = "perfect"\n'
    app.editor.open(Document.parse(text + 'learners = [{ kind = "gibbs" }]', tmp_path / "s.toml"))
    app.settle()
    layout, zoomed = Layout("columns", ("w", "u")), ChartView(Viewport(0.1, 0.2, 2), frozenset("x"))
    app.window.view.change(layout=layout, charts={"accuracy/0": zoomed})
    assert app.settle().canvas.layout == layout
    click(app, app.form.add)
    app.window.authoring.author.select(0)
    assert (app.window.view.state.layout, app.window.view.state.charts) == (usual_layout(), {})
    app.window.app.lessons.begin(Lesson.open(app.path), 1)
    assert app.settle().canvas.layout == layout
    assert [chart.view for chart in app.stage.figure.parts(Chart)] == [zoomed]


def test_a_callout_is_placed_and_moved_by_clicks_and_deleted(app):
    click(app, app.form.tabs[2])
    click(app, app.form.callouts.add)
    stage, view = app.stage, app.stage.viewport()
    point = stage.board.plots[0].area.center().toPoint() - QPoint(60, 40)
    QTest.mouseClick(view, Left, pos=point)
    QTest.keyClicks(app.window.focusWidget(), "Still unsure")
    app.press(Key.Key_Tab)
    click(app, app.form.callouts.aim)
    QTest.mouseClick(view, Left, pos=(tip := point + QPoint(30, 10)))
    app.settle()
    (callout,) = saved(app)[0].callouts
    assert (callout.text, callout.plot) == ("Still unsure", "funnel.0")
    assert (stage.board.plots[0].pixel(*callout.at) - tip).manhattanLength() < 2
    choose(app, app.form.callouts.inputs["target"], "The last asked item")
    assert (saved(app)[0].callouts[0].target, saved(app)[0].callouts[0].at) == ("last", ())
    click(app, app.form.callouts.delete)
    assert saved(app)[0].callouts == ()
    app.press(Key.Key_Z, modifier=Ctrl)
    assert len(saved(app)[0].callouts) == 1


def test_another_scenario_is_added_without_leaving_the_sorter(app, tmp_path):
    app.window.commands["file.new"].trigger()
    scenario = app.settle().scenario
    click(app, app.form.add)
    QTest.keyClicks(app.window.focusWidget(), "N")
    app.press(Key.Key_Tab)
    assert (titles(app), Lesson.open(app.path).documents[1].scenario) == ("ANBC", scenario)


@pytest.mark.parametrize(("choice", "expected"), [("reload", "QBX"), ("save_over", "QBC")])
def test_the_author_chooses_when_another_program_has_saved(app, choice, expected):
    app.path.write_text(TEXT.replace('"C"', '"X"'), encoding="utf-8")
    type_in(app, app.form.words.inputs["title"], "Q")
    assert (titles(app), "another program" in app.form.problem.text()) == ("ABX", True)
    click(app, getattr(app.form, choice))
    assert titles(app) == expected


def test_a_shipped_lesson_is_edited_as_a_copy(show, tmp_path):
    app, shipped = show(), lessons()[0]
    before, app.window.files.choose = shipped.read_bytes(), lambda *_, **__: tmp_path / "copy.toml"
    app.window.files.open(shipped)
    app.window.commands["lesson.edit"].trigger()
    app.press(Key.Key_Delete)
    assert (
        Lesson.open(tmp_path / "copy.toml").scenes[0].title == Lesson.open(shipped).scenes[1].title
    )
    assert shipped.read_bytes() == before
    assert app.window.files.recent == [tmp_path / "copy.toml"]
