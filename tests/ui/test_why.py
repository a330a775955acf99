import re
from base64 import b64decode

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage

from balaf_gui.app import slow
from balaf_gui.explain.layers import Phase
from balaf_gui.explain.learners.pool import CRITERIA
from balaf_gui.learners import balaf_average, balaf_worst
from balaf_gui.ui.stage.plots.criterion import criterion_grid
from balaf_gui.ui.widgets import theme
from balaf_gui.ui.widgets.formulas import formula_image, formula_text, latex
from tests.helpers import from_gallery

Key = Qt.Key


def lit(app):
    rows = app.window.inspector.pseudocode.text().split("<tr ")
    return re.sub("(^|<)[^>]*>", "", "".join(row for row in rows if theme.current().accent in row))


def drawn(markup):
    return QImage.fromData(b64decode(re.search('base64,([^"]*)', formula_image(markup, 20))[1]))


def test_slow_mode_walks_a_query_forwards_and_back(show):
    app = show("01")
    inspector, mode = app.window.inspector, app.window.app.slow
    app.press(Key.Key_Right)
    assert not inspector.pseudocode.isVisible()
    app.press(Key.Key_S)
    walk = [(Phase.SCORE, 1), (Phase.ASK, 1), (Phase.REPLY, 1), (Phase.UPDATE, 2)]
    for key, stops in ((Key.Key_Right, walk), (Key.Key_Left, walk[-2::-1])):
        for phase, query in stops:
            assert (app.press(key).query, mode.phase) == (query, phase)
            assert lit(app).startswith(phase.name.lower())
            assert mode.sentence.startswith(f"Query 2, {phase.name.lower()}:")
            assert inspector.heading.text() == "Why query 2?"
            assert inspector.outcome.lines[0][1].startswith("reply") == (phase >= Phase.REPLY)
    app.player.seek(9)
    assert (app.settle().query, mode.phase) == (9, Phase.UPDATE)
    app.press(Key.Key_S)
    assert not inspector.pseudocode.isVisible()
    assert app.press(Key.Key_Right).query == 10


def test_slow_mode_plays_every_phase_and_stops_at_the_end(show, qtbot, monkeypatch):
    monkeypatch.setattr(slow, "PHASE_SECONDS", 0.005)
    app = show(from_gallery("01").with_settings(["budget=2"]))
    mode, seen = app.window.app.slow, []
    mode.changed.connect(lambda: seen.append((app.player.snapshot.query, mode.phase)))
    app.press(Key.Key_S, Key.Key_Space)
    qtbot.waitUntil(lambda: not mode.is_playing, timeout=20_000)
    app.settle()
    expected = [(query + (phase is Phase.UPDATE), phase) for query in (0, 1) for phase in Phase]
    assert list(dict.fromkeys(seen)) == [(0, Phase.UPDATE), *expected]


def test_the_panel_catches_up_with_fast_play(show, qtbot):
    app = show("01")
    app.window.view.change(speed=30)
    app.player.toggle()
    qtbot.waitUntil(lambda: app.player.query > 6, timeout=20_000)
    app.player.pause()
    query = app.settle().query
    qtbot.waitUntil(lambda: app.window.inspector.heading.text() == f"Why query {query}?")


def test_steps_that_outrun_the_worker_are_not_lost(show):
    app = show("01")
    app.press(Key.Key_S)
    for _ in range(10):
        app.window.app.slow.step(+1)
    assert (app.settle().query, app.window.app.slow.phase) == (2, Phase.ASK)


@pytest.mark.parametrize(("prefix", "query"), [("01", 12), ("13", 120)])
@pytest.mark.slow
def test_nothing_is_clipped_when_narrow_or_zoomed(show, qtbot, prefix, query):
    app = show(prefix)
    app.player.seek(query)
    app.press(Key.Key_S)
    inspector, heights = app.window.inspector, []
    try:
        for zoom in (1.0, 1.5):
            theme.set_zoom(zoom)
            theme.style_widgets(app.window)
            inspector.setFixedWidth(theme.zoomed(240))
            qtbot.wait(30)
            for sheet in (inspector.pseudocode, inspector.formula, inspector.numbers):
                assert sheet.geometry().right() < inspector.scroller.viewport().width()
                assert sheet.minimumSizeHint().width() <= sheet.width() + 1
                assert sheet.heightForWidth(sheet.width()) <= sheet.height() + 1
            heights.append(inspector.numbers.height())
    finally:
        theme.set_zoom(1.0)
        theme.style_widgets(app.window)
    assert heights[1] > 1.3 * heights[0]


def test_a_person_who_answers_is_not_told_the_label(show):
    app = show("19")
    snapshot = app.press(Key.Key_0)
    inspector, data = app.window.inspector, snapshot.canvas.data
    for item in (None, int(snapshot.frames[0].picture.items[5])):
        inspector.display(snapshot, 0, item)
        lines = inspector.outcome.lines + inspector.figures.lines + inspector.truth.lines
        assert "The truth" not in [name for name, _ in lines]
        assert not inspector.title.text()
        heads = re.findall("[○◆] (.*)", inspector.numbers.words)
        assert heads
        assert all(each.endswith(" a picture") for each in heads)  # A row or a file may tell.
    assert data.has_labels


@pytest.mark.parametrize("classes", [2, 3, 10])
@pytest.mark.parametrize("criterion", [balaf_average.expected_gain, balaf_worst.likeliest_reply])
def test_the_shading_peaks_where_every_reply_is_as_likely(qapp, criterion, classes):
    ground = criterion_grid(criterion, classes, *CRITERIA[criterion].limits(classes))
    r, p = np.divmod(ground.shares.argmax(), len(ground.shares))
    peak = np.array([p, r]) / (len(ground.shares) - 1)
    assert peak == pytest.approx((0.5 if classes == 2 else 0, 1 / (classes + 1)), abs=1 / 120)
    assert np.max(ground.shares) == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize(
    ("command", "as_it_reads"),
    [
        (r"\beta", "β"),
        (r"\tilde{r}(x)", "r̃(x)"),
        (r"\sqrt{a}", "√{a}"),
        (r"x^{12}", "x^12"),
        (r"\mathrm{log} \frac{1}{\varepsilon}", r"log \frac{1}{ε}"),
    ],
)
def test_latex_and_a_stored_lesson_s_markup_draw_the_same(qapp, command, as_it_reads):
    assert drawn(command) == drawn(as_it_reads)


def test_a_sum_is_one_sign_and_a_fraction_is_stacked(qapp):
    assert drawn(r"\sum").width() < drawn("sum").width()
    assert drawn(r"\frac{77}{99}").width() < 0.6 * drawn("77/99").width()
    assert latex(r"\text{for all} x") == r"\text{for all} x"


def test_a_worked_sum_keeps_its_brackets():
    worked = formula_text(r"√{2 × \frac{1 − 3}{4}} + 0.5^2 < c_1 + h^*")
    assert worked == "&radic;(2 × (1 − 3)/4) + 0.5<sup>2</sup> &lt; c<sub>1</sub> + h*"


@pytest.mark.parametrize("markup", ["x^", r"\frac{", "<b>x^", "{" * 3000])
def test_faulty_markup_is_shown_as_typed(qapp, markup):
    assert formula_image(markup, 12) == markup.replace("<b>", "&lt;b&gt;")


def test_the_sheets_keep_their_width_whether_or_not_the_panel_scrolls(show):
    """Else they could be set afresh for ever, at a height where the bar just comes and goes."""
    app, found = show("03"), set()
    inspector = app.window.inspector
    app.press(Key.Key_End)
    for height in (520, 1400):
        app.window.resize(1280, height)
        app.settle()
        found.add((inspector.numbers.width(), inspector.scroller.verticalScrollBar().isEnabled()))
    assert found == {(inspector.numbers.width(), True), (inspector.numbers.width(), False)}


def test_the_truth_about_the_item_is_told_only_with_the_truth(show):
    app = show("01")
    item = app.press(Key.Key_Right).frames[0].queries[0].item
    assert not app.window.inspector.truth.lines
    data = app.press(Key.Key_T).canvas.data
    label = data.pool.labels[item]
    assert (
        "Class",
        data.classes[label] if label >= 0 else "none",
    ) in app.window.inspector.truth.lines


def test_a_first_start_has_no_formula_until_it_is_asked_for(show):
    app = show(why=False)
    app.press(Qt.Key.Key_Right)
    assert (len(app.stage.maps_shown()), app.window.side.isVisible()) == (3, False)
    app.qtbot.mouseClick(app.window.centre.why, Qt.MouseButton.LeftButton, pos=QPoint(8, 8))
    app.settle()
    assert len(app.stage.maps_shown()) == 6
    assert app.window.inspector.formula.isVisible()
    assert show(why=False).window.inspector.formula.isVisible()


def test_without_the_formula_real_data_still_shows_the_item(show):
    app = show("09", why=False)
    app.press(Qt.Key.Key_Right)
    panel = app.window.inspector
    assert (panel.picture.isVisible(), panel.formula.isVisible()) == (True, False)
    app.press(Qt.Key.Key_S)
    assert panel.formula.isVisible()
