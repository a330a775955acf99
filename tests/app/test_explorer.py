"""What is explored must be of the scenario and the data on stage."""

import numpy as np

from balaf_gui.app.commands import COMMANDS
from balaf_gui.app.view import Page
from balaf_gui.lessons.lesson import Lesson, lessons
from balaf_gui.scenario.document import Document

KINDS = """
format = 2
budget = 10
dataset = { kind = "plane", pool_size = 60 }
oracle = { kind = "easy", fraction = 0.0 }
learners = [{ kind = "passive" }]
sweep = { trials = 2, axes = { "oracle.kind" = ["perfect", "easy"] } }
"""


def explored(app):
    app.view.change(page=Page.SWEEP)
    app.until(lambda: app.explorer.live_exploration.is_over)
    return app.explorer.results


def test_a_key_of_a_varied_kind_is_followed_and_an_opened_trial_runs_nothing_again(start):
    app = start(Document.parse(KINDS))
    assert not explored(app).measure("abstentions")[0].any()
    app.editor.edit((("oracle", "fraction"), 0.8))
    results = explored(app)
    assert results.measure("abstentions")[0][:, 1].all()
    app.explorer.open_trial(0, 1, 0)
    assert app.editor.document.scenario.oracle.kind == "perfect"
    assert explored(app) is results


def test_after_an_edit_the_stage_has_the_saved_table_as_the_trials_do(start, tmp_path):
    def save(count):
        rows = (f"{x:.3f},{y:.3f},{'ab'[int(x > 0.5)]}\n" for x, y in points[:count])
        (tmp_path / "t.csv").write_text("x,y,label\n" + "".join(rows))

    points = np.random.default_rng(0).random((200, 2))
    save(100)
    text = KINDS.replace('"plane", pool_size = 60', '"table", path = "t.csv", label = "label"')
    app = start(Document.parse(text, tmp_path / "s.toml"))
    before = len(app.player.data.pool)
    save(200)
    app.player.seek(3)
    app.settle()
    assert len(app.player.data.pool) == before, "a run keeps its data while it plays"
    app.editor.edit((("oracle", "fraction"), 0.2))
    app.settle()
    assert len(app.player.data.pool) == 2 * before


def test_a_slide_has_nothing_to_explore(start):
    app, lesson = start(Document.parse(KINDS)), Lesson.open(lessons()[0])
    app.lessons.begin(lesson, [scene.is_slide for scene in lesson.scenes].index(True))
    for command in ("run.repeat", "view.next-page"):
        COMMANDS[command].run(app)
        assert app.view.state.page is Page.SLIDE


def test_a_trial_opens_at_its_end_when_a_cheap_skip_takes_it_past_the_budget(start):
    app = start(Document.parse(KINDS).with_settings(["abstention_cost=0.1", "oracle.fraction=0.6"]))
    queries = explored(app).measure("queries")[0][0, 1, 0]
    app.explorer.open_trial(1, 0, 0)
    app.settle()
    assert app.player.snapshot.query == queries > 10
