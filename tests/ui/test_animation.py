import numpy as np
import pytest
from PySide6.QtCore import Qt

from balaf_gui.explain.animation import BURST, LANDING, STILL, Animation
from balaf_gui.ui.charts import export
from balaf_gui.ui.charts.map_base import Map
from balaf_gui.ui.stage import stage
from balaf_gui.ui.stage.slides.offscreen import Choice, stage_drawing
from tests.ui.plotted import plot
from tests.ui.test_stage import pixels

Key = Qt.Key


@pytest.fixture
def wait(monkeypatch):
    """Turns animation on, with a clock that moves only when the test says so."""
    now = [100.0]
    monkeypatch.setenv("BALAF_ANIMATE", "1")
    monkeypatch.setattr(stage, "monotonic", lambda: now[0])

    def waited(app, seconds):
        now[0] += seconds
        app.stage.refresh()
        return pixels(app.stage)

    return waited


def gold(picture):
    red, green, blue = ((picture >> shift & 255).astype(int) for shift in (16, 8, 0))
    return np.count_nonzero((red > 200) & (green > 185) & (blue < 130))


@pytest.mark.parametrize("prefix", ["01", "05", "09"])
@pytest.mark.quick_cases("01")
def test_a_reply_lands_on_the_still_picture_and_no_export_shows_the_way(show, wait, prefix):
    app = show(prefix)
    app.press(Key.Key_Right, Key.Key_Right)
    wait(app, 5)
    snapshot = app.press(Key.Key_Right)
    midway = wait(app, LANDING / 3)
    exported = export.image(stage_drawing(app.window.view.state, snapshot, Choice()), (700, 480))
    settled = wait(app, BURST)
    assert (midway != settled).any()
    app.qtbot.waitUntil(lambda: not app.stage._frames.isActive())
    app.window.commands["view.animate"].trigger()
    assert (pixels(app.stage) == settled).all()
    assert (
        export.image(stage_drawing(app.window.view.state, snapshot, Choice()), (700, 480))
        == exported
    )


def test_only_a_step_forward_has_its_reply_land(show):
    app, animation = show(), Animation()
    first, second = (app.press(Key.Key_Right) for _ in range(2))
    animation.show(first, 0)
    animation.show(second, 10)
    assert animation.motion(0, 10 + LANDING / 2).landed == pytest.approx(0.75)
    assert animation.motion(0, 11) == STILL
    animation.show(first, 20)
    assert animation.motion(0, 20) == STILL


def test_an_epiphany_floods_its_region_which_then_stays_outlined_without_the_truth(show, wait):
    app = show("08")
    app.window.view.change(plots=("belief",))
    learner = max(app.press(Key.Key_End).frames, key=lambda frame: len(frame.epiphanies))
    app.player.seek(min(learner.epiphanies.values()))
    app.settle()
    before = gold(wait(app, 5))
    app.press(Key.Key_Right)
    flooded, after = gold(wait(app, BURST / 2)), gold(wait(app, BURST))
    assert flooded > 3 * after
    assert after > before + 400


def test_without_animation_play_draws_each_step_exactly_once(show, monkeypatch, qtbot):
    app, painted, paint = show(), [], Map.paint
    monkeypatch.setattr(
        Map, "paint", lambda self, p: (painted.append(len(self.frame.queries)), paint(self, p))
    )
    app.editor.edit((("budget",), 12))
    app.window.view.change(speed=60)
    app.settle()
    qtbot.wait(30)
    painted.clear()
    app.press(Key.Key_Space)
    qtbot.waitUntil(lambda: painted.count(12) == 6)
    assert painted == [query for query in range(1, 13) for _ in range(6)]


def test_old_markers_fade(show):
    app = show()
    app.window.view.change(enlarged="abstention.0")
    frame = app.press(Key.Key_End).frames[0]
    (shown,), places = (
        app.stage.maps_shown(),
        plot(app, "abstention.0").map_view.map.pixels(frame.positions),
    )
    xs, ys = (places + shown.area.topLeft().toTuple()).round().astype(int).T
    seen = pixels(app.stage)[ys, xs]
    first, last = frame.by_reply[0][[0, -1]]
    assert seen[last] == 0xFF1878C4
    assert seen[first] & 0xFF0000 > 0x600000
