import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QLabel,
    QWidget,
)

from balaf_gui.app.view import Page
from balaf_gui.explain.layers import Phase
from balaf_gui.lessons.lesson import Lesson, lessons
from balaf_gui.ui.widgets import theme
from tests.helpers import has_final_spread, trials_of

Key, Ctrl = Qt.Key, Qt.KeyboardModifier.ControlModifier


def present(app, size):
    app.window.setWindowState = lambda _: app.window.resize(*size)  # The off-screen one is small.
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


def words_of(label):
    return " ".join(QTextDocumentFragment.fromHtml(label.text()).toPlainText().split())


TAUGHT = [path for path in lessons() if "homework" not in path.stem]


@pytest.mark.parametrize("path", TAUGHT, ids=lambda path: path.stem)
@pytest.mark.quick_cases("4-epiphany")
def test_a_clicker_plays_every_scene_with_nothing_clipped(show, path, monkeypatch):
    monkeypatch.setattr("balaf_gui.app.player._LONGEST_REVEAL", 0.05)
    monkeypatch.setattr("balaf_gui.sweeps.spread.REPEATS", 10)
    app = show(size=(1024, 768))
    window, view, panel = app.window, app.window.view, app.window.lesson_panel
    present(app, (1024, 768))
    view.change(speed=1000)
    window.files.open(path)
    for index, scene in enumerate(Lesson.open(path).scenes):
        app.settle()
        assert (view.state.scene_index, view.state.is_revealed) == (index, not scene.question)
        if scene.is_slide:
            assert (window.centre.front, panel.isVisible()) == (window.centre.slide, False)
            assert scene.title in window.centre.slide.accessibleDescription()
            assert (clipped(window), nameless(window)) == ([], [])
            app.press(*[Key.Key_PageDown] * (5 if scene.is_slow else 1))
            continue
        if scene.question:
            assert (panel.text.isHidden(), panel.question.isVisible()) == (True, True)
            app.press(Key.Key_PageDown)
        app.qtbot.waitUntil(lambda: view.state.has_played, timeout=60_000)
        snapshot = app.press(*[Key.Key_PageDown] * len(scene.build))
        assert snapshot.query == min(scene.step, snapshot.horizon)
        assert panel.text.isVisible()
        assert window.transport.timeline.isVisible() == (
            "timeline" in scene.controls and scene.page == "stage"
        )
        assert snapshot.listed == (scene.learners or tuple(range(len(snapshot.frames))))
        if scene.needs_spread:
            app.qtbot.waitUntil(lambda: has_final_spread(window.app.explorer), timeout=60_000)
        assert "…" not in words_of(panel.text)
        if view.state.page is Page.SWEEP:
            assert window.centre.sweep.view.summary is not None
        elif not snapshot.labelling:  # Every callout finds what it points at.
            assert [each.callout for each in app.stage.board.callouts] == [*view.state.callouts]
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
    app.press(Key.Key_G, modifier=Ctrl)
    assert (clipped(app.window), nameless(app.window)) == ([], [])


def test_a_persons_answers_last_through_the_lesson(show):
    app = show()
    app.window.files.open(lessons()[5])
    app.settle()
    assert app.press(Key.Key_1, Key.Key_PageDown).query == 0  # The title takes no answer.
    for key in (Key.Key_1, Key.Key_0, Key.Key_2):
        app.press(key)
    for key in (*[Key.Key_PageDown] * 7, Key.Key_PageUp):
        app.press(key)
    assert (app.window.view.state.scene_index, app.settle().query) == (4, 3)


def test_an_algorithms_lines_light_up_in_turn(show):
    app = show()
    app.window.app.lessons.begin(Lesson.open(lessons()[3]), 2)
    slide, pictures = app.window.centre.slide, []
    for phase in Phase:
        app.settle()
        slide.steps.forward.click()
        app.settle()
        assert app.window.app.slow.phase is phase
        pictures.append(slide.grab().toImage())
        assert pictures[-1] not in pictures[:-1]
    assert "draw x from the data in D" in slide.accessibleDescription()
    app.window.app.lessons.leave()
    assert app.window.view.state.page is Page.STAGE


def test_a_scenes_words_give_no_number_until_its_run_has_played(show):
    driver, lesson = show(), Lesson.open(lessons()[3])
    index = next(k for k, each in enumerate(lesson.scenes) if "and not {queries.0}" in each.text)
    window, midway = driver.window, []

    def read():
        if not window.view.state.has_played:
            midway.append(window.lesson_panel.text.text())

    window.player.drawn.connect(read)
    window.app.lessons.begin(lesson, index)
    driver.qtbot.waitUntil(lambda: window.view.state.has_played, timeout=60_000)
    assert "and not …" in midway[-1]
    assert f"and not {len(driver.settle().frames[0].queries)}." in window.lesson_panel.text.text()


def test_a_scenes_control_is_off_while_its_parameter_is_anothers(show):
    app = show()
    app.window.app.lessons.begin(Lesson.open(lessons()[4]), 5)
    app.settle()
    (slack,), editor = app.window.lesson_panel.fields, app.window.editor
    editor.edit((("learners", 1), {"kind": "oracular-epical-online"}))
    assert not slack.isEnabled()
    editor.undo()
    assert (slack.isEnabled(), slack.value) == (True, 1)


OWN = """format = 2
lesson = "Mine"

[[scenes]]
scenario = "06-region-off-boundary"
learners = [0]
step = 200
plots = ["funnel"]
layers = ["marks"]
build = ["region"]
figure = "queries"
controls = ["oracle.beta"]
question = "How <b>many</b>?"
text = "*{queries}* queries, $1/β$, and {mean.queries} in {seeds} runs"
callouts = [
  { target = "last", text = "End after {queries}" },
  { at = [2, 0.25], text = "Later", layer = "region" },
]

[[scenes]]
scenario = "01-unrelated"
step = 3
slow = true
"""


@pytest.fixture
def own(show, tmp_path, monkeypatch):
    monkeypatch.setattr("balaf_gui.sweeps.spread.REPEATS", 12)
    (tmp_path / "mine.toml").write_text(OWN, encoding="utf-8")
    app = show()
    app.window.files.open(tmp_path / "mine.toml")
    app.settle()
    return app


def test_the_answer_waits_for_the_run_and_its_numbers_are_the_runs(own):
    view, panel, board = own.window.view, own.window.lesson_panel, own.stage.board
    queries = [len(run.queries) for run in trials_of(own.scenario, 12)[0].runs]
    assert words_of(panel.question) == "How <b>many</b>?"
    assert board.plots[0].panel.viewRange()[0][1] >= 50 > queries[0]
    view.change(speed=1)
    own.press(Key.Key_PageDown)
    assert (panel.text.isHidden(), board.callouts) == (True, [])
    own.press(Key.Key_PageDown)
    own.qtbot.waitUntil(lambda: has_final_spread(own.window.app.explorer), timeout=60_000)
    words = words_of(panel.text)
    assert words.startswith(f"{queries[0]} queries")
    assert words.endswith(f"and {sum(queries) / 12:.0f} in 12 runs")
    (end,), (axes,) = board.callouts, board.plots
    x = own.player.snapshot.frames[0].positions[-1, 0]
    assert end.words == f"End after {queries[0]}"
    assert axes.place(end.point) == pytest.approx((queries[0], x))
    bare = own.stage.grab().toImage()
    own.press(Key.Key_PageDown)
    assert (view.state.scene_index, len(board.callouts)) == (0, 2)
    own.press(Key.Key_PageUp)
    assert own.stage.grab().toImage() == bare


def test_a_scenes_edits_survive_turning_the_page_until_it_is_reset(own):
    own.window.lesson_panel.fields[0].slider.setValue(99)
    own.window.app.lessons.go_to(1)
    assert own.settle().scenario.oracle.kind == "unrelated"
    own.press(Key.Key_PageUp)
    assert own.scenario.oracle.beta == 1
    own.window.commands["lesson.reset"].trigger()
    assert own.settle().scenario.oracle.beta == 0.0625


def test_slow_mode_rings_only_the_item_in_question(own, monkeypatch):
    rings = []
    monkeypatch.setattr("balaf_gui.ui.widgets.symbols.ring", lambda *_, **how: rings.append(how))
    own.window.app.lessons.go_to(1)
    own.settle()
    for presses, is_asking in ((1, False), (1, True), (2, False)):
        own.press(*[Key.Key_PageDown] * presses)
        rings.clear()
        own.stage.grab()
        assert ({} in rings) != is_asking
