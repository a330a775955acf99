import psutil
import pytest
from PySide6.QtCore import Qt

from balaf_gui.sweeps.plan import Plan
from balaf_gui.ui.exploring.sweep.page import ResultsView
from tests.helpers import from_gallery
from tests.ui.plotted import hits

Key, LEFT, CTRL = Qt.Key, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ControlModifier


@pytest.fixture(autouse=True)
def _own_results(tmp_path, monkeypatch):
    monkeypatch.setenv("BALAF_CACHE_DIR", str(tmp_path))


def finished(app):
    page = app.window.centre.sweep
    app.qtbot.waitUntil(lambda: not page.sweeps.is_running, timeout=120_000)
    return page.view.summary


def click(app, hit):
    view = app.window.centre.sweep.view
    app.qtbot.mouseClick(view.viewport(), LEFT, pos=hits(view)[hit])


def workers():
    return [
        child for child in psutil.Process().children() if "LokyProcess" in " ".join(child.cmdline())
    ]


def test_an_axis_is_added_swept_and_a_clicked_trial_opens_on_stage(show, qtbot, tmp_path):
    app = show("05")
    app.editor.edit((("budget",), 400))
    app.press(Key.Key_E, modifier=CTRL)
    form, page = app.window.sweep_form, app.window.centre.sweep
    form.menu.aboutToShow.emit()
    next(action for action in form.menu.actions() if "β" in action.text()).trigger()
    line = form.axes["oracle.beta"].line
    line.setFocus()
    line.selectAll()
    qtbot.keyClicks(line, "0.2 1.5\r")
    assert form.axes["oracle.beta"].error.text().startswith("Epiphany chance β must be at most 1")
    line.selectAll()
    qtbot.keyClicks(line, "0, 0.05, 1")
    qtbot.mouseClick(page.run, LEFT)
    summary = finished(app)
    assert summary.plan.axes == {"oracle.beta": (0, 0.05, 1)}
    assert summary.capped.sum(axis=0)[[0, 2]].tolist() == [[10, 10], [0, 0]]
    assert not workers()

    page.save_to(tmp_path / "out")
    assert (tmp_path / "out" / "trials.csv").read_text().count("\n") == 61
    assert (tmp_path / "out" / "figure.png").exists()

    click(app, (1, 1, None))
    places = hits(page.view)
    trial = max((hit for hit in places if hit.trial is not None), key=lambda hit: places[hit].x())
    click(app, trial)
    app.settle()
    assert app.stage.isVisible()
    snapshot = app.press(Key.Key_End)
    assert (snapshot.scenario.oracle.beta, snapshot.scenario.seed) == (0.05, trial.trial)
    assert [len(frame.queries) for frame in snapshot.frames] == summary.values[
        trial.trial, 1
    ].tolist()
    assert page.view.on_stage == (1, trial.trial)
    assert f"trial {trial.trial} " in app.window.centre.news.text.text()

    assert trial.trial > 0
    page.start(Plan.full)
    assert finished(app).plan.fingerprint == summary.plan.fingerprint


@pytest.mark.slow
def test_repeating_places_the_run_on_stage_among_the_others(show):
    app = show("06")
    snapshot = app.press(Key.Key_End)
    app.press(Key.Key_R, modifier=CTRL)
    summary = finished(app)
    assert (summary.trials_done, app.window.centre.sweep.view.on_stage) == (100, (0, 0))
    assert summary.values[0, 0].tolist() == [len(frame.queries) for frame in snapshot.frames]
    assert summary.wins[0, 0] > 0.9


@pytest.mark.slow
def test_the_plot_fills_in_and_a_cancelled_sweep_resumes(show, qtbot):
    app = show(from_gallery("05").with_settings(["sweep.trials=200000"]))
    app.window.app.next_page()
    page = app.window.centre.sweep
    qtbot.mouseClick(page.run, LEFT)
    qtbot.waitUntil(lambda: "left" in page.status.text(), timeout=60_000)
    qtbot.mouseClick(page.cancel, LEFT)
    done = finished(app).trials_done
    assert 0 < done < 200_000
    assert page.alert.isHidden()
    assert not workers()
    qtbot.mouseClick(page.run, LEFT)
    qtbot.waitUntil(lambda: page.view.summary is not None, timeout=60_000)
    assert page.view.summary.trials_done >= done
    app.window.files.may_discard = lambda: True
    app.window.close()
    assert not workers()


@pytest.mark.slow
def test_a_papers_figure_is_one_click(show):
    app = show()
    app.window.menu_bar.menus["papers"].aboutToShow.emit()
    figure = next(
        each for each in app.window.menu_bar.menus["papers"].actions() if "1(c)" in each.text()
    )
    figure.menu().actions()[0].trigger()
    assert finished(app).values.shape == (300, 7, 1)


def test_a_bad_axis_is_explained(show):
    app = show(from_gallery("05").with_settings(['sweep.axes={"oracle.bta" = [1]}']))
    app.window.centre.sweep.start(Plan.full)
    assert finished(app) is None
    assert 'Did you mean "beta"' in app.window.centre.sweep.alert.text.text()


@pytest.mark.parametrize(
    "settings",
    [
        ['sweep.axes={"oracle.beta" = [0.5]}', "sweep.trials=1"],
        [
            'sweep.axes={"oracle.beta" = [0, 1]}',
            "sweep.y_scale=log",
            "sweep.x_scale=reciprocal",
            "sweep.measure=abstentions",
        ],
        [
            'sweep.axes={"learners.0.kind" = ["gibbs", "epical"], budget = [3, 4]}',
            "sweep.x_scale=log",
        ],
        [
            'sweep.axes={learners = [[{kind="epical"}], [{kind="epical"}, {kind="passive"}]]}',
            "sweep.baseline=1",
        ],
    ],
)
def test_awkward_figures_are_drawn_at_every_stage(qtbot, tmp_path, settings):
    from balaf_gui.sweeps.execute import sweep
    from balaf_gui.sweeps.summary import Summary

    document = from_gallery("05").with_settings(["budget=20", "sweep.trials=3", *settings])
    qtbot.addWidget(view := ResultsView())
    view.resize(800, 500)
    view.show()

    def draw(results, seconds_left):
        view.display(Summary.of(results, document.scenario.sweep), None)
        view.grab()

    sweep(Plan.full(document), tmp_path / "out", draw, jobs=1)
    assert {hit.setting for hit in hits(view)} == set(range(len(view.summary.plan.settings)))


@pytest.mark.slow
def test_a_trial_is_opened_by_keyboard(show, qtbot):
    app = show(from_gallery("21").with_settings(["sweep.trials=9"]))
    page = app.window.centre.sweep
    app.window.commands["view.next-page"].trigger()
    page.run.click()
    qtbot.waitUntil(lambda: not page.sweeps.is_running, timeout=90_000)
    page.view.setFocus()
    app.press(Qt.Key.Key_Left, Qt.Key.Key_End)
    longest = page.view.summary.values[:, 2, 0].max()
    app.player.seek(1000, beyond_the_end=True)
    assert (app.settle().query, app.scenario.oracle.beta) == (longest, 0.0625)
