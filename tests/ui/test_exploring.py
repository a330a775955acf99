"""The band, the pins and the exploration of a parameter, as a person reaches them."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest
from PySide6.QtCore import Qt

from balaf_gui.cli import main
from balaf_gui.scenario.document import Document
from balaf_gui.sweeps.plan import Plan
from balaf_gui.sweeps.spread import measure_spread
from tests.helpers import from_gallery, has_final_spread
from tests.ui.plotted import hits, plot

Key, Left = Qt.Key, Qt.MouseButton.LeftButton
LONG = 120_000


def beta_field(driver):
    return driver.window.setup.oracle.form.parts["beta"]


def behind(driver, name, words):
    return [each for each in plot(driver, name).chart.shown.series if words in each.name]


def labels(driver):
    return [pin.label for pin in driver.window.view.state.backdrop.pins]


def test_the_band_fills_in_follows_an_edit_and_gives_a_typical_seed(show, qtbot):
    driver = show("05")
    explorer = driver.window.app.explorer
    assert explorer.live_spread is None, "tests have no band unless they ask"
    driver.press(Key.Key_B, modifier=Qt.KeyboardModifier.ShiftModifier)
    driver.press(Key.Key_End)
    qtbot.waitUntil(lambda: has_final_spread(explorer), timeout=LONG)
    first, expected = explorer.spread, measure_spread(driver.editor.document)
    assert (first.values["wasted"] == expected.values["wasted"]).all()
    driver.player.seek(7)
    driver.settle()
    assert [band.xs[-1] for band in behind(driver, "accuracy", "other seeds")] == [7, 7]
    driver.press(Key.Key_Y)
    assert (driver.scenario.seed, explorer.spread) == (expected.typical_seed, first)

    driver.editor.edit((("oracle", "beta"), 1.0))
    assert explorer.spread is None
    qtbot.waitUntil(lambda: explorer.spread is not None, timeout=LONG)
    assert explorer.spread.mean("wasted", 0) == 0
    driver.editor.undo()
    driver.settle()
    assert explorer.spread is first
    driver.press(Key.Key_B, modifier=Qt.KeyboardModifier.ShiftModifier)
    assert not behind(driver, "accuracy", "other seeds")


def test_the_band_stands_down_for_a_person(show):
    view = show("16").window.view
    view.change(spread=True)
    assert view.state.backdrop.note == ""


@pytest.mark.slow
def test_a_long_trial_is_dropped_and_its_worker_kept(show, qtbot):
    endless = ["oracle.beta=0", "budget=1000000", "learners.1.kind=epical"]
    driver = show(from_gallery("05").with_settings(endless))
    explorer = driver.window.app.explorer
    driver.press(Key.Key_B, modifier=Qt.KeyboardModifier.ShiftModifier)
    qtbot.waitUntil(lambda: bool(explorer.live_spread.problem), timeout=LONG)
    qtbot.waitUntil(lambda: "takes over 2 s" in driver.window.view.state.backdrop.note)
    workers = {child.pid for child in psutil.Process().children()}
    driver.editor.edit((("budget",), 999_999))
    qtbot.waitUntil(lambda: bool((t := explorer.live_spread.trials) and t.running), timeout=LONG)
    dropped = explorer.live_spread
    driver.editor.edit((("oracle", "beta"), 0.5))
    qtbot.waitUntil(lambda: explorer.spread is not None, timeout=LONG)
    assert dropped.trials.done == 0
    assert {child.pid for child in psutil.Process().children()} == workers


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_the_workers_have_low_priority_and_end_with_a_killed_window(tmp_path):
    def alive(pid):
        try:
            with open(f"/proc/{pid}/stat") as file:  # noqa: PTH123
                fields = file.read().rpartition(")")[2].split()
        except OSError:
            return None
        return None if fields[0] == "Z" else (int(fields[1]), int(fields[16]))

    def soon(found):
        deadline = time.monotonic() + LONG / 1000
        while not (result := found()):
            assert time.monotonic() < deadline
            time.sleep(0.1)
        return result

    script = (
        "from balaf_gui.ui.shell.start import show; "
        "from balaf_gui.recordings.recorder import Recorder; "
        "from tests.helpers import from_gallery; show(from_gallery('05'), Recorder())"
    )
    own = {"BALAF_SPREAD": "1", "XDG_CONFIG_HOME": str(tmp_path)}
    with subprocess.Popen([sys.executable, "-c", script], env=os.environ | own) as window:
        try:
            wanted = window.pid, min(os.nice(0) + 10, 19)
            pids = lambda: filter(str.isdigit, os.listdir("/proc"))  # noqa: E731, PTH208
            workers = soon(lambda: [pid for pid in pids() if alive(pid) == wanted])
        finally:
            window.send_signal(signal.SIGKILL)
    soon(lambda: not any(map(alive, workers)))


def test_a_pin_stays_says_what_differs_is_saved_and_changes_no_run(show, qtbot, tmp_path):
    driver = show("05")
    before, editor = driver.editor.document, driver.editor
    ended = driver.press(Key.Key_End)
    driver.press(Key.Key_K, Key.Key_K)
    (pin,) = editor.document.pins
    assert pin.curves[0].wasted == tuple(ended.frames[0].wasted)
    assert editor.is_modified
    assert driver.scenario == before.scenario
    assert Plan.full(editor.document).fingerprint == Plan.full(before).fingerprint

    editor.edit((("oracle", "beta"), 0.5))
    driver.press(Key.Key_K)
    editor.edit((("learners", 0, "epsilon"), 0.1), (("seed",), 4))
    driver.settle()
    assert labels(driver) == ["seed = 0, β = 0.0625, ε = 0.05", "seed = 0, ε = 0.05"]
    assert len(behind(driver, "wasted", "pinned")) == 4
    editor.save_as(path := tmp_path / "pinned.toml")
    assert Document.open(path).pins == editor.document.pins

    remove = driver.window.setup.pins.lines[0].layout().itemAt(1).widget()
    qtbot.mouseClick(remove, Left)
    assert labels(driver) == ["seed = 0, ε = 0.05"]
    driver.window.app.pinning.remove(0)
    assert "pins" not in editor.document.text
    editor.undo()
    assert len(labels(driver)) == 1


def test_a_pin_names_a_changed_kind_and_not_its_keys(show):
    driver = show("05")
    driver.press(Key.Key_K)
    driver.editor.edit((("oracle",), {"kind": "perfect"}), (("learners", 1), None))
    assert labels(driver) == ["oracle = epiphany, learners = 2"]


def test_one_view_has_none_one_or_two_parameters(show, qtbot):
    driver = show(from_gallery("05").with_settings(["budget=40"]))
    explorer, view = driver.window.app.explorer, driver.window.view
    qtbot.mouseClick(beta_field(driver).explore, Left)
    live, page = explorer.live_exploration, driver.window.centre.sweep
    qtbot.waitUntil(lambda: live.is_over and page.view.summary is not None, timeout=LONG)
    ((_, betas),) = view.state.exploration.axes
    assert (betas[0], betas[page.view.setting], betas[-1]) == (0, 0.05, 1)
    assert "1 is the ordinary oracle" in page.about.text()
    beta_field(driver).submit(1.0)
    assert (explorer.live_exploration, page.view.setting) == (live, len(betas) - 1)

    page.axes[1].activated.emit(page.axes[1].findText("Region 1: its width"))
    assert page.axes[1].currentText() == "Region 1: its width"
    qtbot.waitUntil(lambda: (0, 0, None) in hits(page.view), timeout=LONG)
    qtbot.mouseClick(page.view.viewport(), Left, pos=hits(page.view)[0, 0, None])
    qtbot.mouseClick(page.view.viewport(), Left, pos=hits(page.view)[0, 1, 3])
    oracle = driver.scenario.oracle
    assert (oracle.beta, oracle.regions[0].low, driver.scenario.seed) == (0, 0.45, 3)
    assert driver.settle().is_over
    assert driver.stage.isVisible()

    driver.press(Key.Key_R, modifier=Qt.KeyboardModifier.ControlModifier)
    assert (page.axes[0].currentText(), view.state.exploration.trials) == ("Only the seed", 100)
    driver.press(Key.Key_Escape)
    assert driver.stage.isVisible()


def test_a_shipped_heat_map_opens_at_once_and_an_axis_goes_with_its_parameter(show):
    assert show("38").window.centre.sweep.isVisible()
    driver = show("05")
    assert driver.window.setup.model.parts["kernel"].explore.isHidden()
    beta_field(driver).explore.click()
    driver.editor.edit((("oracle",), {"kind": "perfect"}))
    assert not driver.window.view.state.exploration.axes


def test_an_exported_exploration_has_the_title_as_it_is_now(show, qtbot, tmp_path):
    driver, path = show(from_gallery("05").with_settings(["budget=5"])), tmp_path / "a.svg"
    driver.window.app.explorer.explore()
    qtbot.waitUntil(lambda: driver.window.centre.sweep.view.summary is not None, timeout=LONG)
    driver.editor.edit((("title",), "Renamed"))
    driver.window.files.choose = lambda *_: path
    driver.window.slides.save_picture()
    assert "Renamed" in path.read_text("utf-8")


def test_render_draws_the_band_if_asked(qapp, tmp_path, capsys):
    def render(prefix, *words):
        path, out = str(from_gallery(prefix).path), str(tmp_path / "a.svg")
        return main(["render", path, "--plot", "wasted", "--out", out, *words])

    assert render("05", "--spread", "12") == 0
    assert "of 12 seeds" in (tmp_path / "a.svg").read_text("utf-8")
    assert (render("05", "--spread", "3"), render("16", "--spread")) == (2, 2)
    assert "a person answers" in capsys.readouterr().err


@pytest.mark.slow
def test_the_window_s_trials_can_run_on_dask(show, qtbot, monkeypatch):
    distributed = pytest.importorskip("distributed")
    own = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with distributed.LocalCluster(n_workers=1, **own) as cluster:
        monkeypatch.setenv("BALAF_SCHEDULER", cluster.scheduler_address)
        driver = show("05")
        explorer = driver.window.app.explorer
        driver.press(Key.Key_B, modifier=Qt.KeyboardModifier.ShiftModifier)
        qtbot.waitUntil(lambda: explorer.live_spread.is_over, timeout=LONG)
        assert explorer.live_spread.problem is None
        assert cluster.scheduler.n_tasks > 0
        expected = measure_spread(driver.editor.document).wins("queries")
        assert explorer.live_spread.latest.wins("queries") == expected
        explorer.close()


def test_another_file_opens_while_another_metric_is_explored(show, qtbot):
    driver = show(from_gallery("01").with_settings(["metric=f1", "budget=5"]))
    driver.window.app.explorer.explore()
    qtbot.waitUntil(lambda: driver.window.centre.sweep.view.summary is not None, timeout=LONG)
    driver.editor.open(from_gallery("05"))
    driver.settle()
    assert driver.player.snapshot.scenario == from_gallery("05").scenario
