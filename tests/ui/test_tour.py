"""The tour, from the offer at the first start to the Home page."""

import gc
import sys

import pytest
from PySide6.QtCore import QPoint, QSettings, Qt

from balaf_gui import cli
from balaf_gui.app.tasting import BANANAS, TASTES, Taster
from balaf_gui.app.tour import STEPS, Tour
from balaf_gui.core.events import ABSTAIN
from balaf_gui.scenario.gallery import gallery
from balaf_gui.ui.shell import start as starting
from balaf_gui.ui.shell.help import note_first_start

Key = Qt.Key
LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def start(show, tmp_path):
    """Each call is one more start with no file, on the same settings."""

    def started():
        note_first_start(QSettings(str(tmp_path / "settings.ini"), QSettings.Format.IniFormat))
        app = show()
        app.window.help.offer_tour()
        app.settle()
        return app

    return started


def touring(show, size=(1280, 720), *, animates=False):
    app = show(size=size)
    app.window.view.change(animates=animates)
    app.window.commands["help.tour"].trigger()
    app.settle()
    return app, app.window.help.page


def test_halving_finds_every_threshold_in_five_tastes():
    for first_ready in range(BANANAS + 1):
        tastes = Taster(first_ready).tastes({"kind": "gibbs"}, seed=first_ready)
        assert [len(taste.doubt) for taste in tastes] == [15, 7, 3, 1, 0]
        assert tastes[-1].doubt.start == first_ready


def test_what_the_words_claim_is_true_of_the_runs():
    tour = Tour()

    def played(index):
        tour.go_to(index)
        assert tour.moral == ""
        tour.play(tour.length)
        return tour.lanes

    chance, choice = played(1)
    assert chance.mean > 3 * choice.mean
    assert f"took {TASTES} queries, and chance took {len(chance.tastes)}." in tour.moral
    gibbs, balaf = played(3)
    assert balaf.mean < 0.7 * gibbs.mean
    assert balaf.wasted < gibbs.wasted / 3
    assert balaf.tastes[-1].rates.argmax() in tour.taster.unsure
    for item, reply, *_ in (taste.query for taste in gibbs.tastes):
        assert (reply is ABSTAIN) == (item in tour.taster.unsure)
    played(len(STEPS) - 1)
    ours, theirs = tour.run.snapshot.frames
    assert ours.accuracies[-1] > 0.95
    assert ours.wasted[-1] < theirs.wasted[-1] / 2


@pytest.mark.parametrize("has_file", [False, True])
def test_only_a_start_with_no_file_offers_it(monkeypatch, has_file):
    offers = []
    monkeypatch.setattr(cli, "_first_frame", lambda: None)
    monkeypatch.setattr(gc, "disable", lambda: None)
    monkeypatch.setattr(sys, "stdout", sys.__stdout__)
    monkeypatch.setattr(starting, "show", lambda *_, offers_tour, **__: offers.append(offers_tour))
    cli.main([str(gallery()[0])] * has_file)
    assert offers == [not has_file]


@pytest.mark.parametrize("key", [Key.Key_Return, Key.Key_Escape])
def test_it_is_offered_until_taken_or_dismissed(start, key):
    app = start()
    assert app.press(Key.Key_Right).query == 1
    app.press(Key.Key_Space)
    assert app.window.app.slow.is_playing
    app.press(Key.Key_Space)
    app = start()
    assert app.window.help.offer.isVisible()
    app.press(key)
    assert (app.window.help.page is not None) == (key == Key.Key_Return)
    assert app.window.help.offer is None
    assert start().window.help.offer is None


def test_it_is_not_offered_to_someone_who_has_settings(show, start):
    show().window.commands["view.dark"].trigger()
    assert start().window.help.offer is None


def test_clicks_taste_and_the_doubt_shrinks(show, qtbot):
    _, page = touring(show, animates=True)

    def taste(banana):
        place = QPoint(12 + round(976 * (banana + 0.5) / BANANAS), 120)
        qtbot.mouseClick(page.picture, LEFT, pos=page.picture._scaling().map(place))
        return len(page.tour.lanes[0].doubt)

    assert [taste(0), taste(0)] == [30, 30]
    assert "You have tasted that one" in page.moral.text()
    assert [taste(banana) for banana in (1, 30, 2, 3, 4)] == [29, 28, 27, 26, 26]
    assert "26 bananas in doubt" in page.moral.text()
    qtbot.mouseClick(page.again, LEFT)
    for _ in range(TASTES):
        doubt = page.tour.lanes[0].doubt
        taste(doubt[len(doubt) // 2])
    assert "Found it!" in page.moral.text()
    qtbot.mouseClick(page.next, LEFT)
    qtbot.waitUntil(lambda: page.tour.played > 0, timeout=30_000)


@pytest.mark.parametrize(("size", "is_dark"), [((800, 520), False), ((1920, 1080), True)])
def test_the_keys_alone_go_through_it_and_leave_the_stage_as_it_was(show, size, is_dark):
    app, page = touring(show, size)
    app.window.view.change(dark=is_dark)
    picked = page.picture.banana
    app.press(Key.Key_Right, Key.Key_Space, Key.Key_T, Key.Key_End)
    assert [taste.query.item for taste in page.tour.lanes[0].tastes] == [picked + 1]
    app.press(Key.Key_PageDown)
    for step in STEPS[1:]:
        assert page.heading.text() == step.heading
        assert page.moral.text()
        assert page.moral.heightForWidth(page.moral.width()) <= page.moral.height()
        assert page.minimumSizeHint().width() <= page.width() == size[0]
        assert not page.grab().isNull()
        app.press(Key.Key_Right)
    app.press(Key.Key_Escape)
    assert app.stage.isVisible()
    assert not app.window.view.state.truth
    assert app.press(Key.Key_Right).query == 1


def test_it_ends_on_the_home_page(show, qtbot):
    app, page = touring(show)
    page.tour.go_to(len(STEPS) - 1)
    qtbot.mouseClick(page.next, LEFT)
    assert app.window.help.page.gallery.isVisible()
