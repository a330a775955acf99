import json
import threading

import pytest
from PySide6.QtCore import QPoint, Qt

from balaf_gui.app.view import Page
from balaf_gui.cli import main
from balaf_gui.engine.report import event
from balaf_gui.engine.run import Run
from balaf_gui.scenario.document import Document
from balaf_gui.scenario.gallery import gallery
from tests.helpers import from_gallery
from tests.ui.plotted import plot

Key, LEFT = Qt.Key, Qt.MouseButton.LeftButton


@pytest.mark.parametrize("path", gallery(), ids=lambda path: path.stem)
@pytest.mark.quick_cases("01-unrelated", "05-region-on-boundary", "16-you-basketball")
def test_the_window_and_balaf_run_give_the_same_events(show, path, capsys, needs_download):
    document = Document.open(path)
    if document.scenario.dataset.kind == "newsgroups":
        needs_download("newsgroups")
    app = show(document)
    if document.scenario.oracle.is_human:
        for key in (Key.Key_1, Key.Key_0, Key.Key_2):
            snapshot = app.press(key)
        main(["run", str(app.editor.recording_file.kept_in), "--json"])
        (run,) = json.loads(capsys.readouterr().out)["runs"]
        assert [event(q, snapshot.canvas.data) for q in snapshot.frames[0].queries] == run["events"]
        assert (run["queries"], run["stopped"]) == (3, "waiting")
        return
    app.window.centre.tabs[Page.STAGE].click()
    app.press(Key.Key_Right, Key.Key_T, Key.Key_PageDown, Key.Key_Left)
    snapshot = app.press(Key.Key_End)
    assert snapshot.is_over
    assert "Stopped" in app.window.transport.sentence.text()
    main(["run", str(path), "--json"])
    for frame, run in zip(
        snapshot.frames, json.loads(capsys.readouterr().out)["runs"], strict=True
    ):
        assert [event(query, snapshot.canvas.data) for query in frame.queries] == run["events"]
        assert frame.accuracies[-1] == run["accuracy"]
        assert (
            run["stopped"] != "budget" or snapshot.auac(snapshot.frames.index(frame)) == run["auac"]
        )


@pytest.mark.parametrize("prefix", ["01", "05", "09"])
def test_stepping_back_and_forward_draws_the_same_pixels(show, prefix):
    app = show(prefix)
    app.press(Key.Key_End, Key.Key_Home, *[Key.Key_Right] * 7)
    before = app.stage.grab().toImage()
    assert app.press(Key.Key_Left, Key.Key_PageUp).query == 5
    assert app.stage.grab().toImage() != before
    assert app.press(Key.Key_Right, Key.Key_PageDown).query == 7
    assert app.stage.grab().toImage() == before


def test_space_plays_pauses_and_stops_at_the_end(show, qtbot):
    app = show()
    app.press(Key.Key_Space)
    qtbot.waitUntil(lambda: app.player.snapshot.query >= 2)
    paused = app.press(Key.Key_Space).query
    qtbot.wait(300)
    assert app.player.snapshot.query == paused
    app.window.transport.speed.setCurrentText("1000 / s")
    qtbot.mouseClick(app.window.transport.play, LEFT)
    qtbot.waitUntil(lambda: not app.player.is_playing, timeout=30_000)
    assert app.window.transport.counter.text() == "Query 60 of 60"


def test_the_timeline_finds_its_length_and_scrubs(show, qtbot):
    app = show("05")
    qtbot.waitUntil(lambda: app.player.horizon < 1000)
    timeline = app.window.transport.timeline
    qtbot.mouseClick(timeline, LEFT, pos=QPoint(round(timeline.x_of(31)), 20))
    assert app.settle().query == 31


def test_pointing_shows_the_item_and_every_learners_numbers(show, qtbot):
    app = show("09")
    snapshot = app.press(*[Key.Key_Right] * 3)
    shown = plot(app, "abstention.1")
    item = snapshot.frames[1].queries[-1].item
    qtbot.mouseMove(app.stage.viewport(), shown.pixel(*snapshot.canvas.pool[item]).toPoint())
    inspector = app.window.inspector
    qtbot.waitUntil(lambda: inspector.heading.text() == "Under the pointer")
    assert inspector.title.text() == snapshot.canvas.data.card(item).title
    assert inspector.picture.isVisible()
    assert {name for name, value in inspector.figures.lines if value is None} == set(
        snapshot.scenario.captions
    )
    assert all(each.map_view.ring.isVisible() for each in app.stage.board.plots if each.map_view)


def test_a_fifth_learner_runs_and_can_take_a_seat(show):
    more = [(("learners", 4), {"kind": "epical"})]
    app = show(from_gallery("03").edited(more))
    assert [*app.stage.board.rows] == [0, 1, 2, 3]
    snapshot = app.press(Key.Key_Right, *[Key.Key_L] * 4)
    assert [*app.stage.board.rows] == [0, 1, 2, 4]
    assert [len(frame.queries) for frame in snapshot.frames] == [1] * 5


def test_the_window_answers_and_cancels_while_the_engine_is_stuck(show, qtbot, monkeypatch):
    app, gate, step = show(), threading.Event(), Run.step
    monkeypatch.setattr(Run, "step", lambda run: gate.wait(30) and step(run))
    app.editor.edit((("seed",), 5))
    busy = app.window.centre.busy
    qtbot.waitUntil(busy.isVisible)
    qtbot.mouseClick(busy.cancel, LEFT)
    gate.set()
    assert "Cancelled" in app.window.centre.problem.text.text()
    qtbot.mouseClick(app.window.centre.problem.way_out, LEFT)
    assert app.settle().scenario.seed == 5


def test_an_unexpected_error_is_shown_in_words(show, monkeypatch):
    app = show()
    monkeypatch.setattr(Run, "step", lambda run: 1 / 0)
    app.editor.edit((("seed",), 5))
    assert app.settle() is None
    assert "Something went wrong" in app.window.centre.problem.text.text()


@pytest.mark.parametrize("size", [(1024, 700), (1920, 1080)])
@pytest.mark.parametrize("prefix", ["03", "05"])
@pytest.mark.quick_cases("03-size0")
def test_everything_on_stage_fits_in_both_themes(show, prefix, size):
    app = show(prefix, size)
    app.press(Key.Key_Right)
    light = app.stage.grab().toImage().pixelColor(2, 2)
    app.press(Key.Key_D, modifier=Qt.KeyboardModifier.ControlModifier)
    assert app.stage.grab().toImage().pixelColor(2, 2).lightness() < 60 < light.lightness()
    assert (
        app.window.centre.title.font().family() == app.window.centre.home.font().family() == "Inter"
    )
    assert app.window.size().toTuple() == size
    boxes = [each.figure.geometry() for each in app.stage.board.plots]
    assert all(app.stage.rect().contains(box.toRect()) for box in boxes)
    assert not any(a.intersects(b) for index, a in enumerate(boxes) for b in boxes[:index])
    app.window.view.change(dark=False)


def test_an_errand_is_done_on_the_scenario_that_was_open_when_it_was_sent(show):
    app, gate, seen = show("05"), threading.Event(), []
    app.player.send(lambda *_: gate.wait(30), lambda _: None)
    for seed in (1, 2):
        app.editor.edit((("seed",), seed))
        app.player.send(lambda session, _: session.experiment.scenario.seed, seen.append)
    app.editor.edit((("seed",), 3))
    gate.set()
    assert (app.settle().scenario.seed, seen) == (3, [1, 2])


def test_no_errand_is_done_on_an_earlier_scenario_after_a_cancel(show):
    app, gate, seen = show("05"), threading.Event(), []
    app.player.send(lambda *_: gate.wait(30), lambda _: None)
    app.editor.edit((("seed",), 1))
    app.player.cancel()
    gate.set()
    app.player.send(lambda *_: "done", seen.append)
    app.settle()
    assert not seen
    assert "not running" in app.window.centre.alert.text.text()


def test_a_request_made_while_a_scenario_opens_seats_none_of_the_old_learners(show, monkeypatch):
    app, jobs = show("03"), []
    app.player.put_on_stage(3)
    app.press(Key.Key_T)
    submit = app.player.worker.submit
    monkeypatch.setattr(app.player.worker, "submit", lambda job: (jobs.append(job), submit(job)))
    app.editor.open(from_gallery("16"))
    assert {job.view.on_stage for job in jobs} == {(0,)}
