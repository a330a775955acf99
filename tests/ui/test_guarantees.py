import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, Qt

from balaf_gui.app.view import Page
from balaf_gui.models.policies import Objective, share
from balaf_gui.scenario.document import Document
from balaf_gui.sweeps.plan import Plan
from balaf_gui.sweeps.results import Results
from balaf_gui.sweeps.summary import Summary
from balaf_gui.ui.charts.export import save_picture, start_unseen
from balaf_gui.ui.exploring.policies import page as explorer
from balaf_gui.ui.exploring.sweep.export import drawing_of
from balaf_gui.ui.exploring.sweep.figure import SweepFigure
from tests.helpers import from_gallery

Key, LEFT = Qt.Key, Qt.MouseButton.LeftButton


@pytest.fixture
def opened(show):
    app = show("20")
    app.window.view.change(page=Page.TREES)
    app.settle()
    return app, app.window.findChild(explorer.PolicyPage)


def enter(qtbot, number, text):
    number.setFocus()
    number.selectAll()
    qtbot.keyClicks(number, text + "\r")


def click(qtbot, table, line, place):
    middle = table.visualItemRect(table.item(line, place)).center()
    qtbot.mouseClick(table.viewport(), LEFT, pos=middle)


def type_in(qtbot, table, line, place, text):
    click(qtbot, table, line, place)
    qtbot.keyClicks(table.focusWidget(), text)
    qtbot.keyClick(table.focusWidget(), Key.Key_Return)
    qtbot.wait(1)


def test_edits_reach_the_trees_the_file_and_undo(opened, qtbot, tmp_path):
    app, page = opened
    before, labels, rates = page.gauge.utilities, *page.tables.values()
    click(qtbot, labels, 0, 1)
    type_in(qtbot, rates, 0, 0, "0,25")
    assert '    { labels = "AAABA", weight = 12 },\n' in app.editor.document.text
    click(qtbot, labels, 4, 6)
    qtbot.mouseClick(rates.add, LEFT)
    enter(qtbot, page.items, "3")
    assert page.gauge.utilities != before
    app.editor.save_as(tmp_path / "mine.toml")
    saved = Document.open(tmp_path / "mine.toml").scenario.dataset
    assert [row.labels for row in saved.labellings] == ["ABA", "AAA", "AAB", "BBB"]
    assert [row.rates for row in saved.abstention] == [(0.25, 0, 0), (0, 0.2, 0), (0, 0.2, 0)]
    for _ in range(5):
        app.editor.undo()
    assert (page.gauge.utilities, labels.item(0, 1).text()) == (before, "A")
    type_in(qtbot, rates, 0, 5, "0")
    type_in(qtbot, rates, 1, 5, "0")
    assert "above 0" in page.alert.text.text()
    assert rates.item(1, 5).text() == "7"
    kept = app.scenario
    for typed in ("often", "2"):
        type_in(qtbot, rates, 0, 0, typed)
        assert (page.alert.isVisible(), rates.item(0, 0).text()) == (True, "0.7")
    assert app.scenario == kept


def test_a_node_tells_its_scores_and_posterior(opened, qtbot):
    app, page = opened
    page.greedy.repaint()
    page.greedy.setFocus()
    app.press(Key.Key_Down)
    assert page.status.text().startswith("After x₁ = A (chance 0.625) it asks x₂")
    shown = [page.tables["labellings"].item(line, 6).text() for line in range(5)]
    assert shown == ["38%", "46%", "15%", "0%", "0%"]
    _, x, y = page.optimal.places[()]
    qtbot.mouseMove(page.optimal, QPoint(round(x), round(y)))
    qtbot.waitUntil(lambda: page.status.text().startswith("At the start it asks x₄"))


@pytest.mark.slow
def test_a_search_is_one_step_of_undo_and_yields_to_an_edit(opened, qtbot, monkeypatch):
    app, page = opened
    monkeypatch.setattr("balaf_gui.app.policies.TRIES", 400)
    qtbot.mouseClick(page.tabs[Objective.WORST], LEFT)
    qtbot.mouseClick(page.random, LEFT)
    start, easy = app.scenario, share(*page.gauge.utilities[Objective.WORST])
    assert app.scenario != app.editor.saved.scenario
    qtbot.mouseClick(page.search, LEFT)
    qtbot.waitUntil(lambda: not app.window.app.policies.is_searching, timeout=60_000)
    assert share(*page.gauge.utilities[Objective.WORST]) < easy
    app.editor.undo()
    assert app.scenario == start
    qtbot.mouseClick(page.search, LEFT)
    page.budget.setValue(5)
    assert not app.window.app.policies.is_searching
    qtbot.mouseClick(page.search, LEFT)
    assert "always optimal" in page.status.text()


def summary(*settings, stop="converged"):
    document = from_gallery("21").with_settings(["sweep.axes.oracle.beta=[0, 0.1, 1]", *settings])
    results = Results(Plan.full(document))
    results.add([(unit, [(unit // 3 + 1, 0, 1.0, 1.0, stop)]) for unit in range(300)])
    return Summary.of(results, document.scenario.sweep)


def test_the_figure_stacks_the_bound_where_it_applies_and_says_where_not(show, tmp_path):
    show("21")
    overlay = SweepFigure(summary()).overlay
    assert overlay.measured.tolist()[1:] == [95, 95]
    assert not np.isfinite(SweepFigure(summary(stop="budget")).overlay.measured).any()
    assert np.isnan(overlay.tops).any(axis=1).tolist() == [True, False, False]
    assert overlay.key[-1].words == "No bound at some settings: it is infinite at β = 0."
    for setting in ("sweep.measure=accuracy", "sweep.baseline=1"):
        (note,) = SweepFigure(summary(setting)).overlay.key
        assert "needs queries" in note.words
    for is_on in (True, False):
        start_unseen()
        save_picture(
            drawing_of(summary(f"sweep.bound={is_on}".lower())),
            (1520, 920),
            tmp_path / "figure.png",
        )
        red, _, blue = np.array(Image.open(tmp_path / "figure.png").convert("RGB"), dtype=int).T
        assert (np.mean(red - blue > 40) > 0.01) == is_on


def test_a_row_may_go_while_a_number_is_half_typed_in_it(show, qtbot):
    app = show("20")
    table = app.window.centre.trees.tables["labellings"]
    before = app.scenario
    table.add.click()
    app.window.view.change(page=Page.TREES)
    app.settle()
    click(qtbot, table, table.rowCount() - 1, 5)
    qtbot.keyClicks(table.focusWidget(), "7")
    app.editor.undo()
    assert app.scenario == before
