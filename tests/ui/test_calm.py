"""Home, the usual stage, and what a colour-blind eye sees of it."""

import json

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from balaf_gui.cli import main
from balaf_gui.explain.plots import COLUMNS, KINDS
from balaf_gui.lessons.lesson import lessons
from balaf_gui.scenario.gallery import gallery, papers
from balaf_gui.sweeps.spread import measure_spread
from balaf_gui.ui.widgets import theme
from tests.helpers import from_gallery

Key, CTRL = Qt.Key, Qt.KeyboardModifier.ControlModifier


def maps(app):
    return [each.name for each in app.stage.board.plots if each.kind in COLUMNS]


def test_home_has_twelve_scenarios_and_the_lessons_and_then_all_the_rest(show, qtbot):
    app = show()
    app.window.centre.home.click()
    home = app.window.help.page
    assert len(home.gallery.cards) == 12 + len(lessons())
    home.more.click()
    assert len(home.gallery.cards) == len(gallery()) + len(lessons()) + len(papers())
    app.press(Key.Key_Home, Key.Key_Right, Key.Key_T, Key.Key_Return)
    assert (app.scenario.title, app.window.view.state.truth) == ("When BALAF loses", False)
    qtbot.waitUntil(lambda: app.player.query > 1, timeout=30_000)
    app.press(Key.Key_L, modifier=CTRL)
    app.press(Key.Key_Return)
    assert app.window.view.state.lesson.path == lessons()[0]
    app.press(Key.Key_G, modifier=CTRL)
    app.press(Key.Key_Escape)
    assert app.window.centre.slide.isVisible()


@pytest.mark.parametrize(
    ("prefix", "settings", "expected"),
    [
        ("01", [], "belief.0 abstention.0 belief.1"),
        ("01", ["oracle.kind=perfect", "dataset.unrelated_fraction=0"], "belief.0 belief.1"),
        ("05", [], "belief.0 funnel.0 belief.1 funnel.1"),
        ("09", [], "belief.0 abstention.0"),
    ],
)
def test_the_usual_stage_has_only_maps_in_use_and_they_stay_put(show, prefix, settings, expected):
    app = show(from_gallery(prefix).with_settings(settings), why=False)
    app.settle()  # The timeline has only now been given its height.
    before = [each.area for each in app.stage.board.plots if each.kind == "belief"]
    app.press(Key.Key_Right)
    assert maps(app) == expected.split()
    assert [each.area for each in app.stage.board.plots if each.kind == "belief"] == before
    assert KINDS["belief"].about in app.stage.accessibleDescription()


def test_the_followed_learner_always_has_its_maps(show):
    app = show("09", why=False)
    app.press(Key.Key_L)
    assert maps(app) == ["belief.1", "belief.2"]


def test_render_draws_the_window_s_plots(qapp, tmp_path):
    out = tmp_path / "a.svg"
    assert main(["render", str(from_gallery("01").path), "--step", "3", "--out", str(out)]) == 0
    words = out.read_text("utf-8")
    assert [words.count(each) for each in ("it believes", "it expects", "wants to")] == [2, 1, 0]


def test_auac_is_the_same_on_stage_in_the_band_and_in_a_report(show, capsys):
    document = from_gallery("05")
    snapshot, spread = show(document).press(Key.Key_End), measure_spread(document, 2)
    main(["run", str(document.path), "--json"])
    stored = [run["auac"] for run in json.loads(capsys.readouterr().out)["runs"]]
    assert [snapshot.auac(0), snapshot.auac(1)] == pytest.approx(stored)
    assert spread.at("auac")[0] == pytest.approx(stored)


@pytest.mark.parametrize("colours", theme.THEMES.values(), ids=theme.THEMES)
def test_the_maps_of_abstention_and_score_differ_on_the_blue_yellow_axis(colours):
    """That axis is the one left to people who cannot tell red from green."""

    def yellowness(name):
        red, green, blue = np.array(QColor(name).getRgbF()[:3]) ** 2.2
        return (0.3 * red + 0.7 * green - blue) / (0.3 * red + 0.7 * green + blue)

    assert yellowness(colours.score) - yellowness(colours.abstain) > 0.7
