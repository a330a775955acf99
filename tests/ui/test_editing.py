import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QLabel, QToolButton

from balaf_gui.datasets import DATASETS
from balaf_gui.learners import LEARNERS
from balaf_gui.oracles import ORACLES
from tests.helpers import built, finished, from_gallery
from tests.newsgroups_mock import archive, served

Key, LEFT, CTRL = Qt.Key, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ControlModifier


def choose(form, kind):
    form.kinds.setCurrentIndex(form.kinds.findData(kind))


def type_into(app, field, text):
    field.line.setFocus()
    field.line.selectAll()
    app.qtbot.keyClicks(field.line, text)
    return app.press(Key.Key_Return)


@pytest.mark.slow
def test_a_dragged_slider_reruns_to_the_same_query_and_is_one_undo(show, qtbot):
    app = show("05")
    app.press(*[Key.Key_Right] * 12)
    slider = app.window.setup.oracle.form.parts["beta"].slider
    handle = QPoint(
        7 + round((slider.width() - 14) * slider.value() / slider.maximum()), slider.height() // 2
    )
    qtbot.mousePress(slider, LEFT, pos=handle)
    for x in (100, 50, -20):
        qtbot.mouseMove(slider, QPoint(x, handle.y()))
    qtbot.mouseRelease(slider, LEFT, pos=QPoint(-20, handle.y()))
    snapshot = app.settle()
    assert (snapshot.scenario.oracle.beta, snapshot.query) == (0, 12)
    assert list(snapshot.frames[0].queries) == finished(built(snapshot.scenario))[0].queries[:12]
    assert "budget of 10,000 is spent" in app.press(Key.Key_End).frames[0].stop.reason
    assert app.press(Key.Key_Z, modifier=CTRL).scenario.oracle.beta == 0.0625
    assert not app.editor.can_undo
    assert app.scenario == app.editor.saved.scenario
    assert app.press(Key.Key_Y, modifier=CTRL).scenario.oracle.beta == 0


def test_a_bad_value_is_explained_in_place_and_a_good_one_gives_the_keys_back(show):
    app = show("05")
    field = app.window.setup.oracle.form.parts["beta"]
    assert type_into(app, field, "7").scenario.oracle.beta == 0.0625
    assert field.error.isVisible()
    assert "must be at most 1" in field.error.text()
    assert type_into(app, field, "0.3").scenario.oracle.beta == 0.3
    assert not field.error.isVisible()
    assert app.press(Key.Key_Right).query == 1


@pytest.mark.parametrize(
    "dataset",
    [kind for kind in DATASETS if kind not in ("table", "folder", "arrays", "newsgroups", "mnist")],
)
@pytest.mark.slow
def test_every_kind_can_be_chosen_and_runs_after_the_offered_fixes(show, qtbot, dataset):
    app = show("07")
    setup = app.window.setup
    app.press(Key.Key_Right, Key.Key_Right, Key.Key_T)
    choices = [(setup.dataset, dataset), *((setup.oracle, kind) for kind in ORACLES)]
    for form, kind in [*choices, *((setup.learners.entries[0], kind) for kind in LEARNERS)]:
        choose(form, kind)
        for _ in range(6):
            if app.settle() is None:
                qtbot.mouseClick(app.window.centre.problem.way_out, LEFT)
        assert app.settle().scenario == app.scenario
    assert app.scenario.dataset.kind == dataset


def test_learners_and_regions_are_added_and_removed(show):
    app = show()
    setup = app.window.setup
    (passive,) = (each for each in setup.learners.menu.actions() if each.text() == "Passive")
    passive.trigger()
    choose(setup.oracle, "epiphany")
    app.settle()
    setup.oracle.form.parts["regions"].menu.actions()[2].trigger()
    setup.learners._cards[0][1].click()
    snapshot = app.settle()
    assert [learner.kind for learner in snapshot.scenario.learners] == ["gibbs", "passive"]
    assert [region.kind for region in snapshot.scenario.oracle.regions] == ["disc", "rectangle"]
    assert not any("No item" in notice for notice in snapshot.notices)


def test_unrealizable_data_is_announced(show):
    app = show(from_gallery("12").with_settings(["dataset.shape=moons"]))
    assert app.window.centre.notices.isVisible()
    assert "not realizable by rectangles" in app.window.centre.notices.text.text()


def test_markup_is_shown_as_typed(show):
    app = show(from_gallery("01").with_settings(["title=<b>x</b>", "learners.0.name=<i>y"]))
    app.press(Key.Key_Right)

    def as_shown(label):
        is_plain = label.textFormat() == Qt.TextFormat.PlainText
        return QLabel.text(label) if is_plain else label.findChild(QTextDocument).toPlainText()

    labels = app.window.findChildren(QLabel)
    showing = [label for label in labels if "<b>x" in label.text() or "<i>y" in label.text()]
    assert len(showing) == 2
    assert all(as_shown(label) == label.text() for label in showing)


def test_missing_posts_are_offered_downloaded_and_shown(show, qtbot, monkeypatch, tmp_path):
    monkeypatch.setenv("BALAF_DATA_DIR", str(tmp_path))
    with served(monkeypatch, archive()):
        app = show("10")
        problem = app.window.centre.problem
        assert str(tmp_path) in problem.text.text()
        assert problem.way_out.text() == "Download"
        qtbot.mouseClick(problem.way_out, LEFT)
        app.settle()
    app.press(Key.Key_Right)
    assert "[address]" in app.window.inspector.text.toPlainText()


@pytest.mark.slow
def test_a_missing_encoder_is_offered_downloaded_and_used(show, qtbot, needs_models, empty_hub):
    app = show("16")
    app.editor.edit((("model", "representation"), "pretrained"))
    problem = app.window.centre.problem
    qtbot.waitUntil(problem.isVisible, timeout=30_000)
    assert "24 MB" in problem.text.text()
    assert not empty_hub.exists()
    qtbot.mouseClick(problem.way_out, LEFT)
    qtbot.waitUntil(lambda: app.player.snapshot is not None, timeout=180_000)
    assert "MiniLM" in app.settle().canvas.data.preparation[-1]


def test_text_left_in_a_form_that_is_replaced_goes_nowhere(show, qtbot):
    app = show("01")
    line = app.window.setup.dataset.form.parts["unrelated_fraction"].line
    line.setFocus()
    line.selectAll()
    qtbot.keyClicks(line, "0.3")
    app.editor.open(from_gallery("09"))
    assert app.settle().scenario == from_gallery("09").scenario


def test_text_left_in_a_form_that_stays_is_not_for_the_next_scenario(show, qtbot):
    app = show("02")
    spin = app.window.setup.run.parts["seed"].input
    spin.setFocus()
    spin.selectAll()
    qtbot.keyClicks(spin, "77")
    app.editor.open(from_gallery("03"))
    assert app.settle().scenario == from_gallery("03").scenario
    assert spin.text() == str(app.scenario.seed)


def test_hidden_panels_stay_hidden_until_a_person_needs_the_tray(show):
    app = show("01")
    window = app.window
    app.press(Key.Key_1, Key.Key_2, modifier=Qt.KeyboardModifier.ControlModifier)
    for prefix, shown in (("05", (False, False)), ("16", (False, True)), ("01", (True, True))):
        app.editor.open(from_gallery(prefix))
        assert (window.setup.isVisible(), window.side.isVisible()) == shown


def test_the_only_learner_that_is_no_fork_cannot_be_removed(show):
    app = show("05")
    app.editor.edit((("learners", 1), {"kind": "epical", "fork": {"of": 0, "at": 3}}))
    crosses = [
        each
        for each in app.window.setup.learners.findChildren(QToolButton)
        if each.accessibleName() == "Remove this learner"
    ]
    assert [each.isHidden() for each in crosses] == [True, False]


def test_a_way_out_is_not_applied_to_a_later_scenario(show):
    app = show("09")
    app.editor.edit((("learners", 0), {"kind": "epical"}))
    app.settle()
    assert app.player.problem.fix
    app.editor.edit((("learners", 0), {"kind": "passive"}))
    app.window.centre.problem.way_out.click()
    assert app.settle().scenario.learners[0].kind == "passive"


def test_a_class_is_added_from_the_menu_of_names(show):
    app = show("09")
    menu = app.window.setup.dataset.form.parts["classes"].menu
    menu.aboutToShow.emit()
    assert [each.text() for each in menu.actions() if each.isChecked()] == ["3", "8"]
    next(each for each in menu.actions() if each.text() == "5").trigger()
    assert app.settle().canvas.data.classes == ("3", "8", "5")
