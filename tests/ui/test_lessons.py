import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QApplication,
    QLabel,
    QWidget,
)

from balaf_gui.app.view import Page
from balaf_gui.lessons.lesson import Lesson, lessons
from balaf_gui.ui import theme

Key, Ctrl = Qt.Key, Qt.KeyboardModifier.ControlModifier


def present(app, size):
    app.window.showFullScreen = lambda: app.window.resize(*size)  # The off-screen one is small.
    app.press(Key.Key_F5)
    app.qtbot.waitUntil(lambda: theme.zoom() > 1)
    app.settle()


def clipped(window):
    """The labels and buttons that cannot show their words. A panel may scroll up and down."""
    found = []
    for each in (*window.findChildren(QLabel), *window.findChildren(QAbstractButton)):
        if not (each.isVisible() and each.text().strip()):
            continue
        wraps = isinstance(each, QLabel) and each.wordWrap()
        if wraps:
            fits = each.heightForWidth(each.width()) <= each.height()
        else:
            fits = each.fontMetrics().horizontalAdvance(each.text()) <= each.width()
        box, owner = each.rect(), each
        while fits and owner is not window:
            box, owner = box.translated(owner.pos()), owner.parentWidget()
            if isinstance(owner.parentWidget(), QAbstractScrollArea):
                box.moveTop(0)
                box.setHeight(1)
            fits = owner.rect().contains(box)
        found += [] if fits else [each.text()]
    return found


def nameless(window):
    def name(widget):
        return widget.accessibleName() or (isinstance(widget, QAbstractButton) and widget.text())

    return [
        each
        for each in window.findChildren(QWidget)
        if each.isVisible()
        and each.focusPolicy() & Qt.FocusPolicy.TabFocus
        and not (each.focusProxy() or name(each))
    ]


@pytest.mark.parametrize("path", lessons(), ids=lambda path: path.stem)
@pytest.mark.quick_cases("4-epiphany")
def test_a_clicker_plays_every_scene_with_nothing_clipped(show, path, monkeypatch):
    monkeypatch.setattr("balaf_gui.app.player._LONGEST_REVEAL", 0.05)
    app = show(size=(1024, 768))
    window, view, sweep = app.window, app.window.view, app.window.centre.sweep
    present(app, (1024, 768))
    window.files.open(path)
    for index, scene in enumerate(Lesson.open(path).scenes):
        app.settle()
        assert (view.state.scene_index, view.state.is_revealed) == (index, not scene.question)
        if scene.question:
            assert window.lesson_panel.text.isHidden()
            assert window.lesson_panel.question.text() == scene.question.strip()
            app.press(Key.Key_PageDown)
        app.qtbot.waitUntil(lambda: not app.player.is_playing, timeout=60_000)
        snapshot = app.settle()
        assert snapshot.query == min(scene.step, snapshot.horizon)
        assert window.lesson_panel.text.text() == scene.text.strip()
        assert window.lesson_panel.notes.isHidden()
        assert window.transport.timeline.isVisible() == (
            "timeline" in scene.controls and scene.page == "stage"
        )
        assert snapshot.listed == (scene.learners or tuple(range(len(snapshot.frames))))
        if window.view.state.page is Page.SWEEP:
            app.qtbot.waitUntil(lambda: sweep.view.summary is not None, timeout=60_000)
        app.settle()
        window.grab()
        assert (clipped(window), nameless(window)) == ([], [])
        assert window.centre.alert.isHidden()
        app.press(*[Key.Key_PageDown] * (5 if scene.slow else 1))
    assert view.state.lesson.path == (*lessons(), path)[lessons().index(path) + 1]


@pytest.mark.parametrize("size", [(1024, 768), (1280, 720), (1920, 1080), (3840, 2160)])
@pytest.mark.quick_cases("size0")
def test_presenter_mode_is_large_and_plain_until_escape(show, size):
    app = show()
    window, usual = app.window, app.window.transport.sentence.fontMetrics().height()
    present(app, size)
    assert app.press(Key.Key_PageDown, Key.Key_PageDown, Key.Key_PageUp).query == 1
    assert (window.setup.isVisible(), window.menuBar().isVisible()) == (False, False)
    assert window.transport.sentence.fontMetrics().height() >= usual * size[0] / 1050
    assert clipped(window) == []
    app.press(Key.Key_Escape)
    assert (theme.zoom(), window.setup.isVisible(), app.player.query) == (1, True, 1)


@pytest.mark.parametrize("prefix", ["01", "13", "16", "20"])
def test_every_control_has_a_name_and_its_words_fit(show, prefix):
    app = show(prefix, size=(1024, 768))
    for _ in range(3):
        assert (clipped(app.window), nameless(app.window)) == ([], [])
        app.press(Key.Key_E, modifier=Ctrl)


def test_a_view_becomes_a_scene_and_the_lesson_is_never_saved_over(show, tmp_path):
    app = show("05")
    window, path = app.window, tmp_path / "mine.toml"
    app.press(*[Key.Key_Right] * 6, Key.Key_T, Key.Key_Z)

    def fill():
        dialog = QApplication.activeModalWidget()
        dialog.file.setText(str(path))
        app.qtbot.keyClicks(dialog.text, "<b>Look</b>")
        dialog.controls["oracle.beta"].setChecked(True)
        dialog.add.click()

    QTimer.singleShot(0, fill)
    window.commands["lesson.add-scene"].trigger()
    other = show("01")
    other.window.files.open(path)
    snapshot, panel = other.settle(), other.window.lesson_panel
    assert (snapshot.scenario, snapshot.query) == (app.scenario, 6)
    assert (other.window.view.state.enlarged, panel.text.text()) == ("belief", "<b>Look</b>")
    assert snapshot.truth
    panel.fields[0].slider.setValue(99)
    assert other.scenario.oracle.beta == 1
    before, other.window.files.choose = path.read_bytes(), lambda *_: tmp_path / "s.toml"
    assert other.window.files.save()
    assert path.read_bytes() == before


def test_a_persons_answers_last_through_the_lesson(show):
    app = show()
    app.window.files.open(lessons()[5])
    app.settle()
    for key in (Key.Key_1, Key.Key_0, Key.Key_2):
        app.press(key)
    for key in (*[Key.Key_PageDown] * 6, Key.Key_PageUp):
        app.press(key)
    assert (app.window.view.state.scene_index, app.settle().query) == (3, 3)


def test_a_scenes_control_is_off_while_its_parameter_is_anothers(show):
    app = show()
    app.window.app.lessons.begin(Lesson.open(lessons()[4]), 3)
    app.settle()
    (slack,), editor = app.window.lesson_panel.fields, app.window.editor
    editor.edit((("learners", 0), {"kind": "oracular-epical-online"}))
    assert not slack.isEnabled()
    editor.undo()
    assert (slack.isEnabled(), slack.value) == (True, 1)
