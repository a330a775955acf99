import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from balaf_gui.sweeps.plan import Plan
from balaf_gui.ui.exploring.sweep.form import SweepForm
from balaf_gui.ui.exploring.sweep.results import ResultsView
from tests.helpers import from_gallery
from tests.ui.plotted import hits

Key, LEFT, CTRL = Qt.Key, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ControlModifier


def explored(app):
    explorer, view = app.window.app.explorer, app.window.centre.sweep.view
    app.qtbot.waitUntil(lambda: explorer.live_exploration.is_over, timeout=120_000)
    explorer.changed.emit()  # The trials end a moment before the page hears of it.
    return view.summary


def form_for(app, folder, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_, **__: (str(folder), ""))
    app.window.centre.sweep.more.click()
    return app.window.findChildren(SweepForm)[-1]


def test_more_trials_become_the_scenario_s_sweep_and_a_folder(show, qtbot, tmp_path, monkeypatch):
    app = show(from_gallery("05").with_settings(["budget=400"]))
    app.window.setup.oracle.form.parts["beta"].explore.click()
    form = form_for(app, tmp_path / "out", monkeypatch)
    form.trials.setValue(10)
    form.values["oracle.beta"].setText("0.2 1.5")
    qtbot.mouseClick(form.run, LEFT)
    assert "at most 1" in form.alert.text.text()
    assert app.scenario == app.editor.saved.scenario
    form.values["oracle.beta"].setText("0, 0.05, 1")
    qtbot.mouseClick(form.run, LEFT)
    qtbot.waitUntil(lambda: "Saved in" in app.window.centre.news.text.text(), timeout=120_000)
    summary = app.window.centre.sweep.view.summary
    assert summary.plan.axes == app.scenario.sweep.axes == {"oracle.beta": (0, 0.05, 1)}
    assert summary.capped.sum(axis=0)[[0, 2]].tolist() == [[10, 10], [0, 0]]
    assert (tmp_path / "out" / "trials.csv").read_text().count("\n") == 61
    assert (tmp_path / "out" / "figure.png").exists()


@pytest.mark.slow
def test_repeating_places_the_run_on_stage_among_the_others(show):
    app = show("06")
    snapshot = app.press(Key.Key_End)
    app.press(Key.Key_R, modifier=CTRL)
    summary = explored(app)
    assert (summary.trials_done, app.window.centre.sweep.view.on_stage) == (100, (0, 0))
    assert summary.values[0, 0].tolist() == [len(frame.queries) for frame in snapshot.frames]
    assert summary.wins[0, 0] > 0.9


@pytest.mark.slow
def test_the_plot_fills_in_and_a_stopped_sweep_resumes(show, qtbot, tmp_path, monkeypatch):
    app = show(from_gallery("05").with_settings(["sweep.trials=200000"]))
    app.window.app.next_page()
    page, sweep = app.window.centre.sweep, app.window.app.explorer.sweep
    form_for(app, tmp_path / "out", monkeypatch).run.click()
    qtbot.waitUntil(lambda: "left" in page.status.text(), timeout=60_000)
    qtbot.mouseClick(page.stop, LEFT)
    done = page.view.summary.trials_done
    assert 0 < done < 200_000
    form_for(app, tmp_path / "out", monkeypatch).run.click()
    qtbot.waitUntil(lambda: sweep.results is not None, timeout=60_000)
    assert page.view.summary.trials_done >= done
    assert app.window.centre.alert.isHidden()


@pytest.mark.slow
def test_a_papers_figure_opens_from_home(show):
    app = show()
    app.window.commands["file.home"].trigger()
    app.window.help.page.more.click()
    next(each for each in app.window.help.page.gallery.cards if "1(c)" in each.entry.title).click()
    assert explored(app).values.shape == (300, 7, 1)


def test_a_bad_axis_is_explained(show):
    app = show(from_gallery("05").with_settings(['sweep.axes={"oracle.bta" = [1]}']))
    app.press(Key.Key_E, modifier=CTRL)
    assert explored(app) is None
    assert 'Did you mean "beta"' in app.window.centre.sweep.view.waiting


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
    explored(app)
    page.view.setFocus()
    app.press(Qt.Key.Key_Left, Qt.Key.Key_End)
    longest = page.view.summary.values[:, 2, 0].max()
    app.player.seek(1000, beyond_the_end=True)
    assert (app.settle().query, app.scenario.oracle.beta) == (longest, 0.0625)
