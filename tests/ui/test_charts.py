"""Pictures by their values: series, ticks, the place of a mark, and the colour at a point."""

import csv
import re

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QContextMenuEvent
from PySide6.QtWidgets import QApplication

from balaf_gui.app.backdrop import Backdrop
from balaf_gui.core.events import ABSTAIN
from balaf_gui.sweeps.driver import Trials
from balaf_gui.sweeps.plan import Plan
from balaf_gui.sweeps.spread import measure_spread
from balaf_gui.sweeps.summary import Summary
from balaf_gui.ui.charts import export
from balaf_gui.ui.charts.chart_data import ChartData, Scale, Series
from balaf_gui.ui.charts.figure_view import FigureView
from balaf_gui.ui.exploring.sweep.results import ResultsView
from balaf_gui.ui.stage.slides.offscreen import Choice, stage_drawing
from balaf_gui.ui.widgets import painting, theme
from tests.helpers import built, finished, from_gallery
from tests.ui.plotted import at, charts, labels, plot, wheel

Key, LEFT = Qt.Key, Qt.MouseButton.LeftButton


def number(words):
    return float(words.replace(",", "").rstrip("%"))


def colour_at(view, point):
    return view.viewport().grab().toImage().pixelColor(QPoint(int(point.x()), int(point.y())))


def assert_ticks_stand_at_their_values(chart):
    """A label's number, put through pyqtgraph's own mapping, must land on the label."""
    for index, axis in enumerate((chart.across, chart.up)):
        found = labels(axis)
        assert len(found) >= 2
        for words, place in found.items():
            value = np.log10(number(words)) if chart.shown[index].log else number(words)
            expected = chart.plot.mapViewToScene(QPointF(value, value)).toTuple()[index]
            assert place.toTuple()[index] == pytest.approx(expected, abs=1.5), words


def choose(view, chart, words):
    next(each for each in view.chart_menu(chart).actions() if words in each.text()).trigger()


def test_the_curves_are_the_runs_and_their_ends_are_marked_where_the_axes_say(show):
    app = show("01", (1600, 900))
    app.player.seek(40)
    app.settle()
    runs = finished(built(app.scenario))
    accuracy, wasted = (plot(app, name).chart for name in ("accuracy", "wasted"))
    for learner, run in enumerate(runs):
        counts = np.cumsum([0, *(query.reply is ABSTAIN for query in run.queries[:40])])
        for chart, values in ((accuracy, 100 * np.array(run.accuracies[:41])), (wasted, counts)):
            xs, ys = chart.curves[learner].getData()
            assert (xs.tolist(), ys) == ([*range(41)], pytest.approx(values))
            end = chart.plot.mapViewToScene(QPointF(40, values[-1]))
            assert colour_at(app.stage, end) == chart.shown.series[learner].pen.color()
    for chart in (accuracy, wasted):
        assert_ticks_stand_at_their_values(chart)
    assert "100%" in labels(accuracy.up)


def test_a_map_has_the_colour_of_the_learner_s_own_rate_at_a_point(show):
    app = show("01", (1600, 900))
    app.window.view.change(enlarged="abstention.0")
    snapshot = app.press(Key.Key_End)
    canvas, shown = snapshot.canvas, plot(app, "abstention.0").map_view
    rates = snapshot.frames[0].picture.on_grid.abstention.rate.reshape(len(canvas.ys), -1)
    paper, full = (np.array(QColor(c).getRgb()[:3]) for c in ("white", theme.current().abstain))
    image, errors = app.stage.viewport().grab().toImage(), []
    for row in range(5, len(canvas.ys), 17):
        for column in range(5, len(canvas.xs), 17):
            point = shown.plot.mapViewToScene(QPointF(canvas.xs[column], canvas.ys[row]))
            expected = paper + 0.62 * rates[row, column] * (full - paper)
            errors.append(np.abs(image.pixelColor(point.toPoint()).getRgb()[:3] - expected).max())
    assert np.ptp(rates) > 0.6
    assert np.quantile(errors, 0.8) <= 3  # The others lie under dots and marks.


def test_the_funnel_marks_each_reply_at_its_query_and_place(show):
    app = show("05", (1600, 900))
    app.window.view.change(enlarged="funnel.0")
    app.player.seek(12)
    frame, chart = app.settle().frames[0], plot(app, "funnel.0").chart
    assert_ticks_stand_at_their_values(chart)
    for index, query in enumerate(frame.queries):
        colours = theme.current()
        expected = colours.abstain if query.reply is ABSTAIN else colours.of_class(query.reply)
        point = chart.plot.mapViewToScene(QPointF(index + 1, frame.positions[index, 0]))
        assert colour_at(app.stage, point).hue() == pytest.approx(QColor(expected).hue(), abs=6)


def test_a_chart_is_read_zoomed_panned_reset_and_saved_with_its_band(show, tmp_path, qtbot):
    app = show("05", (1600, 900))
    view, sheet = app.window.view, app.stage.viewport()
    snapshot, spread = app.press(Key.Key_End), measure_spread(app.editor.document, 10)
    qtbot.waitUntil(lambda: app.window.app.explorer._may_start)  # Its start resets the backdrop.
    view.change(enlarged="wasted", backdrop=Backdrop(spread))
    chart, wasted = plot(app, "wasted").chart, snapshot.frames[0].wasted
    point, whole = at(chart, 20, wasted[20]), chart.plot.viewRange()
    qtbot.mouseMove(sheet, point.toPoint())
    qtbot.waitUntil(app.stage.readout.isVisible)
    lines = app.stage.readout.text().splitlines()
    assert lines[0] == "Queries: 20"
    assert f"EPICAL: {wasted[20]}" in lines

    def ticks_in_an_export():
        drawing = stage_drawing(view.state, snapshot, Choice("wasted"))
        return re.findall(r">(\d+)</text>", export.svg(drawing, (1280, 720)).decode())

    before = ticks_in_an_export()
    wheel(sheet, point, 8)
    assert np.ptp(chart.plot.viewRange(), axis=1) == pytest.approx(np.ptp(whole, axis=1) / 4)
    assert (at(chart, 20, wasted[20]) - point).manhattanLength() < 1
    assert max(map(int, ticks_in_an_export())) < max(map(int, before)) / 2
    qtbot.mousePress(sheet, LEFT, pos=point.toPoint())
    qtbot.mouseMove(sheet, point.toPoint() - QPoint(50, 0))
    qtbot.mouseRelease(sheet, LEFT, pos=point.toPoint() - QPoint(50, 0))
    assert at(chart, 20, wasted[20]).x() == pytest.approx(point.x() - 50, abs=1)
    assert_ticks_stand_at_their_values(chart)
    qtbot.mouseClick(app.stage.reset, LEFT)
    assert (chart.plot.viewRange(), app.stage.reset.isVisible()) == (whole, False)

    choose(app.stage, chart, "Logarithmic x")
    assert_ticks_stand_at_their_values(chart)
    ticks = labels(chart.across)
    assert ticks["100"].x() - ticks["10"].x() == pytest.approx(ticks["10"].x() - ticks["1"].x())

    app.window.files.choose = lambda *_: tmp_path / "chart.csv"
    choose(app.stage, chart, "CSV")
    rows = list(csv.DictReader((tmp_path / "chart.csv").read_text("utf-8-sig").splitlines()))
    assert [float(r["Wasted queries (⊥)"]) for r in rows if r["series"] == "EPICAL"] == [*wasted]
    band = next(r for r in rows if r["series"] == "EPICAL, other seeds" and r["Queries"] == "20.0")
    edges = np.quantile(spread.at("wasted", 20)[:, 0], (0.1, 0.9))
    assert [float(band["low"]), float(band["high"])] == pytest.approx(edges)


def test_a_sweep_plots_its_means_on_logarithmic_axes(qtbot):
    settings = ["sweep.axes.oracle.beta=[0.01, 0.1, 1]", "sweep.trials=6", "sweep.y_scale=log"]
    document = from_gallery("05").with_settings(settings)
    results = Trials(Plan.full(document)).run()
    theme.apply(theme.LIGHT)
    qtbot.addWidget(view := ResultsView())
    view.resize(900, 700)
    view.show()
    view.display(Summary.of(results, document.scenario.sweep), None)
    curves, trials = charts(view)
    means = results.table[:, :, 0, 0].mean(axis=0)
    assert 10 ** np.array(curves.curves[0].getData()) == pytest.approx(
        np.array([[0.01, 0.1, 1], means])
    )
    assert_ticks_stand_at_their_values(curves)
    assert trials.shown.marks[0].xs.tolist() == results.table[:, 0, 0, 0].tolist()


@pytest.mark.parametrize(
    "values", [[0, 0], [0.501, 0.502], [-3e7, 4e9], [1e-9, 3e-9], [5, np.nan, 7], [-1, 1]]
)
def test_ticks_are_true_and_distinct_at_any_scale_and_names_stay_text(qtbot, values):
    class Bare(FigureView):
        def compose(self, figure, area):
            xs, ys = np.arange(len(values), dtype=float), np.array(values, dtype=float)
            series = Series("<b>x", xs, ys, painting.pen("red"))
            figure.chart(area, ChartData(Scale("x"), Scale("y"), [series]))

    theme.apply(theme.LIGHT)
    qtbot.addWidget(view := Bare("A chart"))
    view.resize(500, 300)
    view.show()
    (chart,) = charts(view)
    assert_ticks_stand_at_their_values(chart)
    assert "-0" not in labels(chart.up)
    assert view.read(at(chart, 0, values[0])).words.startswith("x: 0\n<b>x: ")
    assert view.readout.textFormat() is Qt.TextFormat.PlainText


def test_a_right_click_opens_the_menu_of_the_chart_under_it(show):
    app = show("01", (1600, 900))
    middle = plot(app, "wasted").chart.plot.sceneBoundingRect().center().toPoint()
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, middle, middle)
    QApplication.sendEvent(app.stage.viewport(), event)
    menu = QApplication.activePopupWidget()
    menu.actions()[0].trigger()
    menu.close()
    assert [plot(app, name).chart.view.viewport.zoom for name in ("accuracy", "wasted")] == [1, 2]


@pytest.mark.slow
def test_a_large_pool_is_darker_where_it_is_dense_and_any_item_can_be_pointed_at(show):
    app = show(from_gallery("01").with_settings(["dataset.pool_size=200000"]), (1600, 900))
    view, canvas = plot(app, "belief.0").map_view, app.player.snapshot.canvas
    pixels = view.map.pixels(canvas.pool)
    counts, *edges = np.histogram2d(*pixels.T, 40)
    dense = np.unravel_index(counts.argmax(), counts.shape)
    places = QPointF(*(edge[k] + 2 for edge, k in zip(edges, dense, strict=True))), QPointF(8, 8)
    darkest, empty = (colour_at(app.stage, view.mapToScene(each)).lightness() for each in places)
    assert darkest < empty - 40
    others = np.setdiff1d(np.flatnonzero(view.map.in_sight(pixels)), canvas.drawn)
    outlier = others[np.hypot(*(pixels[others] - pixels.mean(axis=0)).T).argmax()]
    assert app.stage.item_at(view.mapToScene(QPointF(*pixels[outlier]))) == outlier
