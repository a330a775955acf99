"""Long work, with no Qt: the runner, the sweep, the policy search and homework."""

import asyncio
import threading

from balaf_gui.app.jobs import JobRunner
from balaf_gui.lessons.homework.hand_in import read_hand_in
from balaf_gui.lessons.lesson import Lesson
from balaf_gui.models.policies import Objective, ratio
from tests.helpers import from_gallery


def test_jobs_report_in_order_in_the_loop_and_a_cancelled_one_is_not_heard():
    async def main():
        jobs, heard, begun = JobRunner(asyncio.get_running_loop()), [], threading.Event()
        jobs.progressed.connect(lambda *news: heard.append(news))

        def endless(progress):
            begun.set()
            while True:
                progress("Stale", None)

        jobs.submit(endless, heard.append)
        begun.wait()
        jobs.start(lambda progress: progress("Half", 0.5) or "first", heard.append)
        jobs.submit(lambda _: 1 / 0, lambda error: heard.append(type(error)))
        jobs.submit(lambda _: None, lambda _: heard.append(threading.current_thread()))
        while jobs.is_busy:
            await asyncio.sleep(0.001)
        jobs.cancel(5)
        return heard

    assert asyncio.run(main()) == [
        ("Half", 0.5),
        "first",
        ZeroDivisionError,
        threading.main_thread(),
    ]


def test_an_explored_trial_runs_on_stage_as_it_did_and_a_sweep_has_the_same(start, tmp_path):
    app = start(from_gallery("05").with_settings(["sweep.axes.oracle.beta=[0.05, 1]"]))
    explorer = app.explorer
    app.next_page()
    app.until(lambda: explorer.live_exploration.is_over)
    first = explorer.summary
    explorer.open_trial(0, 7, 0)
    app.settle()
    assert [len(each.queries) for each in app.player.snapshot.frames] == [*first.values[7, 0]]
    app.next_page()
    assert explorer.summary.plan is first.plan
    explorer.sweep_into(tmp_path / "out", 10, first.plan.axes)
    app.settle()
    assert explorer.summary.plan is not first.plan
    assert (explorer.summary.values == first.values).all()
    assert (tmp_path / "out" / "trials.csv").read_text().count("\n") == 41


def test_a_search_finds_a_harder_prior_as_one_step_of_undo(start, monkeypatch):
    monkeypatch.setattr("balaf_gui.app.policies.TRIES", 200)
    app = start(from_gallery("20"))
    app.policies.randomise()
    before, budget = app.editor.document.scenario, app.editor.document.scenario.budget
    app.policies.toggle(Objective.WORST)
    app.settle()
    easy, hard = (
        ratio(p, budget, Objective.WORST) for p in (before.dataset.exact_prior, app.policies.prior)
    )
    assert hard < easy
    app.editor.undo()
    assert app.editor.document.scenario == before


def test_a_goal_is_checked_after_each_edit_and_the_work_is_kept(start, tmp_path):
    (path := tmp_path / "lesson.toml").write_text(
        f"""format = 2
lesson = "Luck"
[[scenes]]
title = "No waste"
scenario = '{from_gallery("05").path}'
[scenes.exercise]
kind = "goal"
task = "Waste no query."
goal = ["wasted.0 = 0"]
may_change = ["oracle.beta"]
"""
    )
    app = start(from_gallery("01"))
    app.lessons.begin(Lesson.open(path))
    app.until(lambda: app.goal.outcome and app.homework.keeps_the_stage)
    assert [line.is_met for line in app.goal.outcome] == [False]
    app.editor.edit((("oracle", "beta"), 1.0))
    assert app.goal.outcome is None
    app.until(lambda: app.goal.outcome)
    assert [line.is_met for line in app.goal.outcome] == [True]
    assert app.homework.save()
    assert "beta = 1" in read_hand_in(app.homework.path).work[0].scenario
