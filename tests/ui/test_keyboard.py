"""Working the window with no pointer."""

from itertools import pairwise

import pytest
from PySide6.QtCore import QPoint, Qt

from balaf_gui.lessons.lesson import Lesson, lessons

Key, SHIFT = Qt.Key, Qt.KeyboardModifier.ShiftModifier


def tabbed(app, count, key=Key.Key_Tab):
    return [app.press(key) and app.window.focusWidget() for _ in range(count)]


def scene(show, lesson, index):
    app = show()
    app.window.app.lessons.begin(Lesson.open(lessons()[lesson - 1]), index - 1)
    app.settle()
    return app


@pytest.mark.slow
def test_tab_goes_down_the_set_up_after_it_was_rebuilt_and_comes_round(show):
    app = show("05")
    app.window.files.open(show("03").editor.document.path)
    app.window.activateWindow()
    app.qtbot.waitUntil(app.window.isActiveWindow)
    setup, stops = app.window.setup, tabbed(app, 80)
    stops = stops[: stops.index(stops[0], 1)]
    own = [each for each in stops if setup.isAncestorOf(each)]
    middles = [each.mapTo(setup, QPoint(0, each.height() // 2)).y() for each in own]
    assert len(own) > 15
    assert all(later > earlier - 8 for earlier, later in pairwise(middles))
    later = (app.stage, app.window.inspector.scroller, app.window.transport.play, own[0])
    assert [each for each in stops if each in later] == list(later)
    stops[3].setFocus()
    assert tabbed(app, 2, Key.Key_Backtab) == [stops[2], stops[1]]


@pytest.mark.slow
def test_a_scenes_input_is_one_tab_away_and_enter_presses_a_button(show):
    app = scene(show, 2, 7)
    panel, height = app.window.lesson_panel, app.stage.height()
    assert panel.fields[0].isAncestorOf(tabbed(app, 1)[0])
    panel.steps.forward.setFocus()
    app.press(Key.Key_Return)
    assert app.window.view.state.is_revealed
    assert app.stage.height() == height


def test_saving_leaves_the_keys_where_they_were(show, tmp_path, monkeypatch):
    app = show()
    app.window.give_keys_back()
    monkeypatch.setattr(app.window.files, "choose", lambda *_: tmp_path / "s.toml")
    assert app.window.files.save()
    assert app.window.centre.hasFocus()


def test_a_region_is_moved_in_a_scene_that_showed_no_map(show):
    app = scene(show, 4, 7)
    before = app.scenario.oracle.regions
    app.press(Key.Key_R)
    app.press(Key.Key_Left, Key.Key_Return, *[Key.Key_Left] * 5, Key.Key_Return, modifier=SHIFT)
    assert app.scenario.oracle.regions != before


def test_the_panel_that_holds_an_answer_waits_for_the_reveal(show, tmp_path):
    (tmp_path / "own.toml").write_text(
        'format = 2\nlesson = "Own"\n[[scenes]]\nscenario = "05-region-on-boundary"\n'
        'question = "Which item is next?"\nstep = 3\ncontrols = ["why"]\n'
    )
    app, lesson = show(), Lesson.open(tmp_path / "own.toml")
    app.window.app.lessons.begin(lesson)
    app.settle()
    assert not app.window.inspector.isVisible()
    app.press(Key.Key_PageDown)
    assert app.window.inspector.isVisible()
