import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtWidgets import QApplication

from balaf_gui.core.events import ABSTAIN
from balaf_gui.scenario.document import Document

Key, Left = Qt.Key, Qt.MouseButton.LeftButton
Ctrl, Shift = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier


def pixel(app, x, y=None):
    area, canvas = app.stage.maps_shown()[0].area, app.player.snapshot.canvas
    (left, right), (bottom, top) = canvas.x_range, canvas.y_range
    down = 0.5 if y is None else (top - y) / (top - bottom)
    across = (x - left) / (right - left)
    return QPoint(
        round(area.left() + across * area.width()), round(area.top() + down * area.height())
    )


def drag(app, *places):
    points, viewport = [pixel(app, *place) for place in places], app.stage.viewport()
    app.qtbot.mousePress(viewport, Left, pos=points[0])
    for point in points[1:]:
        app.qtbot.mouseMove(viewport, point)
    app.qtbot.mouseRelease(viewport, Left, pos=points[-1])
    return app.settle()


@pytest.mark.slow
def test_a_region_on_the_line_is_moved_and_resized_and_each_drag_is_one_undo(show):
    app = show("05")
    before = app.press(Key.Key_End, Key.Key_R)
    after = drag(app, (0.5,), (0.6,), (0.8,))
    (region,) = app.scenario.oracle.regions
    assert (region.low, region.high) == pytest.approx((0.7, 0.9), abs=0.015)
    assert len(after.frames[0].queries) < len(before.frames[0].queries)
    drag(app, (region.low,), (0.6,))
    (wider,) = app.scenario.oracle.regions
    assert (wider.low, wider.high) == (pytest.approx(0.6, abs=0.015), region.high)
    assert app.press(Key.Key_Z, Key.Key_Z, modifier=Ctrl).scenario == before.scenario


@pytest.mark.slow
def test_a_disc_is_moved_and_resized(show):
    app = show("08")
    app.press(Key.Key_R)
    drag(app, (0.0, 0.3), (1.0, 0.0))
    drag(app, (1.55, 0.0), (1.8, 0.0))
    (disc,) = app.scenario.oracle.regions
    assert (disc.x, disc.y, disc.radius) == pytest.approx((1, 0, 0.8), abs=0.05)


def test_paint_is_saved_with_the_scenario_and_can_be_erased(show, tmp_path):
    app = show("01")
    app.press(Key.Key_P)
    tools = app.window.transport.tools
    stroke = (-0.6, 0.6), (0.0, 1.0), (0.6, 0.8)
    drag(app, *stroke)
    tools.paints.setCurrentIndex(1)
    tools.paints.activated.emit(1)
    pool = drag(app, (1.9, -1.2), (1.5, -1.2)).canvas.data.pool
    assert (pool.labels[np.hypot(*(pool.positions - (1.7, -1.2)).T) < 0.35] == 0).sum() > 3
    assert [each.kind for each in app.scenario.oracle.regions] == ["painted"]
    app.editor.save_as(tmp_path / "painted.toml")
    assert Document.open(tmp_path / "painted.toml").scenario == app.scenario
    app.window.view.change(paint="eraser")
    drag(app, *stroke)
    assert not app.scenario.oracle.regions


def test_own_choices_race_the_algorithms_by_mouse_and_by_keys(show):
    app = show("01")
    canvas = app.press(Key.Key_Q).canvas
    item = int(canvas.pool[:, 0].argmax())
    snapshot = drag(app, canvas.pool[item])
    assert snapshot.frames[2].queries[0][:2] == (item, ABSTAIN)
    app.window.overlay._point = None
    snapshot = app.press(Key.Key_Right, Key.Key_Return, modifier=Shift)
    assert [len(frame.queries) for frame in snapshot.frames] == [2, 2, 2]
    app.press(Key.Key_Escape)
    assert app.window.view.state.tool is None


@pytest.mark.parametrize("change", ["epiphany", "reply", "kind", "beta"])
@pytest.mark.quick_cases("reply")
def test_a_fork_shares_the_past_and_shows_both_futures(show, change):
    app = show("05")
    app.press(*[Key.Key_Right] * 10)

    def choose():
        dialog = QApplication.activeModalWidget()
        if change == "beta":
            dialog.beta.setValue(1)
        else:
            getattr(dialog, change).setCurrentIndex(1)
        dialog.fork.click()

    QTimer.singleShot(0, choose)
    app.window.commands["tool.what-if"].trigger()
    app.settle()
    app.player.seek(app.scenario.budget, beyond_the_end=True)
    parent, _, fork = app.settle().frames
    assert [*app.stage.board.rows] == [0, 2]
    assert fork.queries[:9] == parent.queries[:9]
    assert fork.queries != parent.queries
    app.editor.undo()
    assert len(app.settle().frames) == 2
