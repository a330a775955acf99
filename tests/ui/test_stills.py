from balaf_gui.app.scene_runs import SceneRunner
from tests.ui.lesson_samples import SAMPLE, sample_lesson


def test_a_question_is_drawn_before_its_run(tmp_path):
    lesson, runner = sample_lesson(tmp_path), SceneRunner()
    asked, answered = (runner.run(lesson, 1, is_revealed=each) for each in (False, True))
    assert (asked.snapshot.query, answered.snapshot.query) == (0, 5)
    assert runner.run(lesson, 0, is_revealed=False).snapshot.query == 2


def test_a_scene_without_its_data_says_so(tmp_path, monkeypatch):
    monkeypatch.setenv("BALAF_DATA_DIR", str(tmp_path / "empty"))
    lesson = sample_lesson(tmp_path, SAMPLE.replace('"shapes"', '"mnist"'))
    assert "balaf fetch mnist" in SceneRunner().run(lesson, 4, is_revealed=True).problem
