import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage

from balaf_gui.explain.plots import Plot
from balaf_gui.ui import theme
from balaf_gui.ui.plots.colouring import ABSTENTION


def pixels(stage):
    picture = stage.viewport().grab().toImage().convertToFormat(QImage.Format.Format_RGB32)
    return np.frombuffer(bytes(picture.constBits()), np.uint32).reshape(picture.height(), -1)


def double_click(app, point):
    app.qtbot.mouseDClick(app.stage.viewport(), Qt.MouseButton.LeftButton, pos=point.toPoint())
    app.settle()


@pytest.fixture
def zoom():
    yield theme.set_zoom
    theme.set_zoom(1.0)


def test_a_double_click_enlarges_a_map_and_another_restores_the_stage(show):
    app = show()
    before = app.stage.maps_shown()
    double_click(app, before[4].area.center())
    (alone,) = app.stage.maps_shown()
    assert (alone.learner, alone.colouring, app.window.view.state.enlarged) == (
        1,
        ABSTENTION,
        "abstention.1",
    )
    assert alone.area.height() > 2 * before[4].area.height()
    assert not any(chart.isVisible() for chart in app.stage.curves)
    double_click(app, alone.area.center())
    assert (app.stage.maps_shown(), app.window.view.state.enlarged) == (before, None)


@pytest.mark.parametrize(("prefix", "funnel"), [("01", []), ("05", ["funnel"])])
def test_each_plot_that_applies_is_enlarged_in_turn(show, prefix, funnel):
    app, seen = show(prefix), {}
    stage = app.stage
    for _ in range(6 + len(funnel)):
        app.window.app.enlarge_next()
        seen[app.window.view.state.enlarged] = pixels(stage).tobytes()
    assert [*seen] == ["belief", "abstention", "score", *funnel, "accuracy", "wasted", None]
    assert len(set(seen.values())) == len(seen)
    for absent in ("belief.7", "nothing", "accuracy.0"):
        app.window.view.change(enlarged=absent)
        assert pixels(stage).tobytes() == seen[None]


def test_names_of_plots():
    assert Plot.named("score.2") == Plot("score", 2)
    assert [Plot.named(name) for name in (None, "", "score.", "score.-1", "wasted.0")] == [None] * 5


def test_zoom_magnifies_the_stage_and_the_pointer_still_finds_items(show, zoom):
    app = show(size=(1600, 1000))
    stage, canvas = app.stage, app.player.snapshot.canvas
    item = int(canvas.pool[:, 0].argmax())
    (left, right), (bottom, top), (x, y) = canvas.x_range, canvas.y_range, canvas.position(item)
    for factor in (1.0, 1.8):
        zoom(factor)
        stage.restyle()
        assert stage.board.scale() == factor
        for shown in stage.maps_shown():
            area = shown.area
            assert QRectF(stage.rect()).contains(area)
            across, down = (x - left) / (right - left), (top - y) / (top - bottom)
            point = area.topLeft() + QPointF(across * area.width(), down * area.height())
            assert stage.item_at(point) == item


def test_a_fork_is_marked_at_its_query(show):
    app = show()
    app.editor.edit((("learners", 1), {"kind": "balaf-average", "fork": {"of": 0, "at": 30}}))
    app.window.view.change(enlarged="wasted")
    app.settle()
    overlay = app.stage.curves[1].overlay
    inside = overlay.mapRectToScene(overlay.rect()).toRect().adjusted(8, 30, -8, -30)
    region = pixels(app.stage)[inside.top() : inside.bottom(), inside.left() : inside.right()]
    inked = np.flatnonzero((region != region[0, 0]).mean(axis=0) > 0.4) + 8
    assert inked.size
    assert inked / overlay.rect().width() == pytest.approx(0.5, abs=0.015)
