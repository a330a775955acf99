from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage

from balaf_gui.cli import main
from balaf_gui.explain.plots import KINDS, PLOTS, Plot
from balaf_gui.scenario.gallery import gallery
from balaf_gui.ui.charts.colouring import ABSTENTION
from balaf_gui.ui.stage import layout
from balaf_gui.ui.widgets import theme
from tests.ui.plotted import charts, plot

Key = Qt.Key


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
    assert not charts(app.stage)
    double_click(app, alone.area.center())
    assert (app.stage.maps_shown(), app.window.view.state.enlarged) == (before, None)


@pytest.mark.parametrize(
    ("prefix", "maps"), [("01", ["abstention", "score"]), ("05", ["score", "funnel"])]
)
def test_each_plot_that_applies_is_enlarged_in_turn(show, prefix, maps):
    app, seen = show(prefix), {}
    stage = app.stage
    for _ in range(6):
        app.window.app.enlarge_next()
        seen[app.window.view.state.enlarged] = pixels(stage).tobytes()
    assert [*seen] == ["belief", *maps, "accuracy", "wasted", None]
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
        stage.refresh()
        assert stage.figure.scale() == factor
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
    overlay = plot(app, "wasted").chart.plot
    inside = overlay.mapRectToScene(overlay.rect()).toRect().adjusted(8, 30, -8, -30)
    region = pixels(app.stage)[inside.top() : inside.bottom(), inside.left() : inside.right()]
    inked = np.flatnonzero((region != np.median(region)).mean(axis=0) > 0.4) + 8
    assert inked.size
    assert inked / overlay.rect().width() == pytest.approx(0.5, abs=0.015)


def charts_shown(app):
    return [plot(app, name) is not None for name in ("accuracy", "wasted")]


def test_no_room_goes_to_wasted_queries_where_there_can_be_none(show):
    app = show("05")
    app.editor.edit((("oracle",), {"kind": "perfect"}))
    app.press(Key.Key_Right)
    assert charts_shown(app) == [True, False]


def test_the_chooser_takes_plots_off_the_stage_and_the_rest_grow(show):
    app = show()
    app.press(Key.Key_Right)
    before, menu = app.stage.maps_shown(), app.window.centre.plots.menu()

    def click(caption):
        menu.aboutToShow.emit()
        next(action for action in menu.actions() if action.text() == caption).trigger()

    for caption in ("What it believes", "What it wants to ask", "Test accuracy"):
        click(caption)
    first, second = app.stage.maps_shown()
    assert (first.colouring, second.colouring, charts_shown(app)) == (
        ABSTENTION,
        ABSTENTION,
        [False, True],
    )
    assert first.area.width() > 1.4 * before[0].area.width()
    click("The usual plots")
    assert app.stage.maps_shown() == before


@pytest.mark.parametrize("size", [(700, 480), (1400, 900)])
@pytest.mark.parametrize("rows", [1, 2, 4])
def test_any_choice_of_plots_is_laid_out_inside_the_room_with_no_overlap(size, rows):
    room = QRectF(0, 0, *size)
    for plots in (each for count in range(1, 7) for each in combinations(PLOTS[:6], count)):
        places = layout.arrange(room, plots, rows, rows, ribbon=False)
        boxes = [*places.charts.values(), *(b for row in places.rows for b in row.plots.values())]
        assert len(boxes) >= len(plots) - 2 * (rows == 4), plots
        boxes = [box.adjusted(0.1, 0.1, -0.1, -0.1) for box in (*boxes, *places.titles.values())]
        assert all(room.contains(box) for box in boxes), plots
        assert not any(a.intersects(b) for a, b in combinations(boxes, 2)), plots


def test_render_takes_several_plots(qapp, tmp_path):
    out = tmp_path / "two.svg"
    options = ["render", str(gallery()[0]), "--out", str(out), "--step", "3", "--plot"]
    assert main([*options, "abstention,wasted"]) == 0
    titles = [kind.name for kind in KINDS.values() if f">{kind.caption}" in out.read_text("utf-8")]
    assert titles == ["abstention", "wasted"]
    assert main([*options, "abstention,waste"]) == 2
