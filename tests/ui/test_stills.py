import threading

import pytest
from PySide6.QtCore import QObject

from balaf_gui.app.scene_runs import SceneRunner
from balaf_gui.ui.teaching.presenting.stills import THUMBNAIL, SceneThumbnails
from balaf_gui.ui.widgets import theme
from tests.ui.lesson_samples import SAMPLE, sample_lesson


@pytest.fixture
def thumbnails(qtbot):
    theme.apply(theme.LIGHT)
    owner, made = QObject(), []

    def make():
        made.append(SceneThumbnails(owner))
        pictures = {}
        made[-1].ready.connect(pictures.__setitem__)
        return made[-1], pictures

    yield make
    for each in made:
        each.drop(10)
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("balaf")]


def test_each_sort_of_scene_has_a_picture_that_new_words_keep(qtbot, thumbnails, tmp_path):
    maker, pictures = thumbnails()
    maker.request(sample_lesson(tmp_path))
    qtbot.waitUntil(lambda: not maker.is_busy, timeout=60_000)
    assert {each.size().toTuple() for each in pictures.values()} == {THUMBNAIL}
    assert len({bytes(each.constBits()) for each in pictures.values()}) == 6

    before = dict(pictures)
    pictures.clear()
    maker.request(
        sample_lesson(tmp_path, SAMPLE.replace("Opening", "Dawn").replace("p = 5", "p = 3"))
    )
    assert pictures == {index: each for index, each in before.items() if index != 1}
    maker.drop(10)
    qtbot.wait(60)
    assert 1 not in pictures


def test_a_question_is_drawn_before_its_run(tmp_path):
    lesson, runner = sample_lesson(tmp_path), SceneRunner(is_rough=True)
    asked, answered = (runner.run(lesson, 1, is_revealed=each) for each in (False, True))
    assert (asked.snapshot.query, answered.snapshot.query) == (0, 5)
    assert runner.run(lesson, 0, is_revealed=False).snapshot.query == 2


def test_a_scene_without_its_data_says_so(tmp_path, monkeypatch):
    monkeypatch.setenv("BALAF_DATA_DIR", str(tmp_path / "empty"))
    lesson = sample_lesson(tmp_path, SAMPLE.replace('"shapes"', '"mnist"'))
    assert "balaf fetch mnist" in SceneRunner().run(lesson, 4, is_revealed=True).problem
