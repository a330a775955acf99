"""The maps of real data in the window: layouts and close-ups."""

import threading

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage

from balaf_gui.cli import main
from balaf_gui.explain import tsne
from balaf_gui.explain.layout import PCA, TSNE
from balaf_gui.explain.viewport import Viewport
from balaf_gui.scenario.document import Document
from balaf_gui.ui.charts import item_labels
from balaf_gui.ui.charts.map_view import MapView
from balaf_gui.ui.widgets import symbols
from tests.helpers import from_gallery

Key = Qt.Key
WINE = """format = 1
budget = 12
dataset = { kind = "wine" }
oracle = { kind = "perfect" }
learners = [{ kind = "balaf-average" }]
"""


@pytest.fixture
def wine(tmp_path, monkeypatch):
    monkeypatch.setenv("BALAF_CACHE_DIR", str(tmp_path / "cache"))
    (tmp_path / "wine.toml").write_text(WINE)
    return tmp_path / "wine.toml"


@pytest.fixture
def gate(monkeypatch):
    """t-SNE is stood in for by work that ends when the gate is set."""
    gate = threading.Event()

    def embed(vectors, check):
        while not gate.wait(0.01):
            check()
        return vectors[:, :2]

    monkeypatch.setattr(tsne, "embed", embed)
    return gate


def choose(app, *words):
    menu = app.window.centre.plots.menu()
    menu.aboutToShow.emit()
    for each in words:
        (action,) = (action for action in menu.actions() if each in action.text())
        menu = action.menu()
    action.trigger()
    return app.settle()


def is_laying_out():
    return any(thread.name == "balaf-layout" for thread in threading.enumerate())


def test_the_run_goes_on_under_a_marked_pca_until_the_layout_is_ready(show, wine, gate, qtbot):
    app = show(Document.open(wine))
    choose(app, "t-SNE")
    before = app.press(Key.Key_End)
    assert (before.query, before.canvas.layout) == (12, PCA)
    assert "until" in before.canvas.placing
    gate.set()
    qtbot.waitUntil(lambda: app.player.snapshot.canvas.layout == TSNE, timeout=30_000)
    after = app.settle()
    assert after.frames[0].queries == before.frames[0].queries
    assert not after.canvas.remark


def test_another_choice_cancels_the_layout(show, wine, gate):
    app = show(Document.open(wine))
    choose(app, "t-SNE")
    assert is_laying_out()
    assert choose(app, "PCA").canvas.layout == PCA
    assert not is_laying_out()


def test_a_failed_layout_says_so_and_keeps_the_pca(show, wine, qtbot, monkeypatch, tmp_path):
    (tmp_path / "broken.py").write_text("raise MemoryError('no room')")
    monkeypatch.setattr(tsne, "__file__", str(tmp_path / "broken.py"))
    app = show(Document.open(wine))
    choose(app, "t-SNE")
    qtbot.waitUntil(lambda: "no room" in app.player.snapshot.canvas.placing, timeout=30_000)
    assert app.settle().canvas.layout == PCA


def test_zooming_in_shows_items_at_their_own_places_in_place_of_names(show):
    canvas, area = show("19").player.snapshot.canvas, QRectF(0, 0, 600, 400)
    names = item_labels.labels(canvas, area, Viewport())
    assert {label.item for label in names} <= {each.item for each in canvas.landmarks}
    close = Viewport().zoomed(3)
    items = item_labels.labels(canvas, area, close)
    assert len(items) > len(names) > 0
    for place, _, item in items:
        share = (canvas.shares(canvas.pool[item]) - (close.left, close.top)) * 3
        assert np.allclose(share * (600, 400), place.center().toTuple())


@pytest.mark.parametrize("ending", ["png", "svg", "pdf"])
@pytest.mark.quick_cases("svg")
def test_render_waits_for_the_layout_and_draws_the_further_plots(qapp, wine, gate, ending):
    gate.set()
    out, plots = wine.with_suffix(f".{ending}"), "abstention,predictors,criterion"
    words = ["render", str(wine), "--out", str(out), "--layout", "tsne", "--plot", plots]
    assert main([*words, "--set", "oracle.kind=hard"]) == 0
    assert len([*(wine.parent / "cache" / "layouts").iterdir()]) == 1
    if ending == "svg":
        assert all(each in out.read_text("utf-8") for each in ("(t-SNE)", "goes with ⊥", "r̃(x)"))
    else:
        assert out.read_bytes().startswith(b"%PDF") or not QImage(str(out)).isNull()


def test_render_names_a_column_that_is_not_there(qapp, wine, capsys):
    out = str(wine.with_suffix(".png"))
    assert main(["render", str(wine), "--out", out, "--columns", "hue", "alcohl"]) == 2
    assert "alcohol" in capsys.readouterr().err


def test_no_picture_covers_the_mark_of_the_last_query(show):
    app = show(from_gallery("09"))
    choose(app, "PCA")
    covered = 0
    for _ in range(25):
        last = app.press(Key.Key_Right).frames[0]
        view = next(app.stage.figure.parts(MapView))
        at = QPointF(*view.map.pixels(last.positions[-1:])[0])
        pictures = item_labels.labels(view.map.canvas, view.rect(), Viewport())
        covered += any(each.place.contains(at) for each in pictures)
        seen = app.stage.viewport().grab().toImage().pixelColor(view.mapToScene(at).toPoint())
        wanted = QColor(symbols.colour_of(last.queries[-1].reply))
        assert np.abs(np.subtract(seen.getRgb(), wanted.getRgb())).max() < 90
    assert covered
