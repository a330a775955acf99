"""Playback: it moves the view through the run, and asks the worker for what to draw."""

from collections.abc import Callable
from time import monotonic
from typing import Any, TypeVar

from balaf_gui.app.editor import Editor
from balaf_gui.app.signals import EventLoop, Signal, Ticker
from balaf_gui.app.view import ViewStore
from balaf_gui.app.worker import RunRequest, Worker
from balaf_gui.core.data import Dataset
from balaf_gui.core.errors import BalafError, MissingDataError
from balaf_gui.core.progress import Progress
from balaf_gui.explain.session import Session, Snapshot
from balaf_gui.recordings.recording import Recording

MAX_ON_STAGE = 4
SPEEDS = (1, 2, 4, 8, 15, 30, 60, 200, 1000)
"""In queries per second."""
_FRAME_RATE = 60
"""Up to this speed every query is drawn. A higher one skips some."""
_SHORTEST_TICK = 1 / _FRAME_RATE
_LONGEST_REVEAL = 5
_REQUESTED = "query", "is_live", "on_stage", "focus", "hides_others", "truth", "names", "layout"
"""A change in these fields of the view needs a new snapshot."""
T = TypeVar("T")


def _heard(recording: Recording | None) -> object:
    return recording.last_heard if recording else None


class Player:
    def __init__(self, editor: Editor, view: ViewStore, loop: EventLoop) -> None:
        self.drawn: Signal[[]] = Signal()
        """There is a new `snapshot`, or a new `problem`, or neither while a file opens."""
        self.moved: Signal[[]] = Signal()
        """The query, the horizon, the learners on stage or the play state has changed."""
        self.failed: Signal[[Exception]] = Signal()
        self.snapshot: Snapshot | None = None
        self.problem: Exception | None = None
        self.horizon = 0
        self.is_busy = False
        self.tasks = 0
        self._editor, self._view = editor, view
        self._shown: RunRequest | None = None
        self._opening = self._learners = 0
        self._goal: tuple[int, int] | None = None
        self._is_changing = False
        self._since = self._due = 0.0
        self._is_late = False
        self._ticker = Ticker(loop, self._tick)
        self.worker = Worker(loop)
        self.worker.finished.connect(self._receive)
        self.worker.horizon_found.connect(self._set_horizon)
        self.worker.laid_out.connect(lambda: None if self.problem else self._submit())
        editor.opened.connect(self._rewind)
        editor.changed.connect(self._rerun)
        editor.recorded.connect(self.go_live)
        view.watch(lambda: None if self._is_changing else self._submit(), *_REQUESTED)
        self._rerun()

    @property
    def query(self) -> int:
        return self._view.state.query

    @property
    def focus(self) -> int:
        return self._view.state.focus

    @property
    def is_current(self) -> bool:
        """The snapshot is of this scenario, these answers and this query."""
        shown, editor = self._shown, self._editor
        return (
            self.snapshot is not None
            and shown is not None
            and shown.scenario == editor.document.scenario
            and _heard(shown.recording) is _heard(editor.recording)
            and self.snapshot.query == min(self._wanted, self._end)
        )

    @property
    def _wanted(self) -> int:
        is_live = self._view.state.is_live and self._editor.is_labelling
        return self._editor.document.scenario.most_queries if is_live else self.query

    @property
    def _end(self) -> int:
        labelling = self.snapshot and self.snapshot.labelling
        return labelling.edge if labelling else self.horizon

    @property
    def follows_a_room(self) -> bool:
        labelling = self.snapshot and self.snapshot.labelling
        return bool(labelling and labelling.replay.is_room) and self._view.state.is_live

    @property
    def is_playing(self) -> bool:
        return self._ticker.is_active

    @property
    def data(self) -> Dataset | None:
        return self.snapshot.canvas.data if self.snapshot else None

    def toggle(self) -> None:
        if self.is_playing:
            self.pause()
        elif self.problem is None:
            at_end = self.snapshot is not None and self.query >= self._end
            self._goal, self._is_late = None, False
            self._since = self._due = monotonic()
            self._schedule()
            self._go(0 if at_end else self.query + 1)

    def pause(self) -> None:
        self._ticker.stop()
        self.moved.emit()

    def play_to(self, start: int, goal: int) -> None:
        """Play this stretch in a few seconds at most, whatever the speed."""
        self.seek(start, beyond_the_end=True)
        if goal > start:
            self._goal = start, goal
            self._since = monotonic()
            self._ticker.start(_SHORTEST_TICK)

    def seek(self, query: int, *, beyond_the_end: bool = False) -> None:
        """Go to a query. It may be beyond the end, if an edit is about to move the end."""
        self._ticker.stop()
        if beyond_the_end:
            self.horizon = max(self.horizon, query)
        self._go(query)

    def step(self, queries: int) -> None:
        self.seek(min(self.query, self.horizon) + queries)

    def go_live(self) -> None:
        self._ticker.stop()
        self._change(is_live=True)
        self._submit()

    def send(self, work: Callable[[Session, Progress], T], then: Callable[[T], object]) -> None:
        if self.problem and not self.is_busy:  # The worker may still hold an earlier scenario.
            self.failed.emit(BalafError("the scenario is not running."))
            return

        def finish(outcome: Any) -> None:
            self.tasks -= 1
            self.moved.emit()
            if isinstance(outcome, Exception):
                self.failed.emit(outcome)
            else:
                then(outcome)

        self.tasks += 1
        self.worker.send(work, finish)
        self.moved.emit()

    def set_focus(self, learner: int) -> None:
        """Follow a learner. If it is off stage, it takes the last place there."""
        on_stage = self._view.state.on_stage
        if learner < self._learners:
            if learner not in on_stage:
                on_stage = tuple(sorted((*on_stage[:-1], learner)))
            self._view.change(focus=learner, on_stage=on_stage)

    def put_on_stage(self, *learners: int, hide_others: bool = False) -> None:
        on_stage = tuple(k for k in learners if k < self._learners)[:MAX_ON_STAGE] or (0,)
        self._view.change(on_stage=on_stage, focus=on_stage[-1], hides_others=hide_others)

    def follow_next(self) -> None:
        self.set_focus((self.focus + 1) % self._learners)

    def cancel(self) -> None:
        self.worker.cancel()
        self.tasks = 0
        self.is_busy = False
        shown, editor = self._shown, self._editor
        now = (editor.document.scenario, editor.recording)
        if self.snapshot and shown and (shown.scenario, shown.recording) == now:
            query = self.snapshot.query
            self._change(query=query, is_live=not self.snapshot.labelling or query >= self._end)
        else:
            self.snapshot, self.problem = None, BalafError("cancelled before it was ready.")
        self.pause()
        self.drawn.emit()

    def retry(self) -> None:
        self._opening += 1
        missing = self.problem.name if isinstance(self.problem, MissingDataError) else None
        self.problem = None
        self._submit(missing)
        self.drawn.emit()

    def close(self) -> None:
        self._ticker.stop()
        self.worker.close()

    def _change(self, **values: object) -> None:
        """Change the view, and leave it to the caller to ask for a new snapshot."""
        was_changing, self._is_changing = self._is_changing, True
        try:
            self._view.change(**values)
        finally:
            self._is_changing = was_changing

    def _go(self, query: int) -> None:
        query = max(0, min(query, self._end))
        is_labelling = bool(self.snapshot and self.snapshot.labelling)
        self._change(query=query, is_live=not is_labelling or query >= self._end)
        self._submit()

    def _tick(self) -> None:
        speed, elapsed = self._view.state.speed, monotonic() - self._since
        self._is_late = self.is_busy
        if self.is_busy:  # A slow engine slows the play down. It does not build a queue.
            return
        if self._goal:
            start, goal = self._goal[0], min(self._goal[1], self.horizon)
            pace = max(speed, (goal - start) / _LONGEST_REVEAL)
            if (query := min(start + int(pace * elapsed), goal)) >= goal:
                self._ticker.stop()
            if query != self.query or query >= goal:
                self._go(query)
        else:
            self._since = monotonic()
            self._schedule()
            queries = max(round(speed * min(elapsed, 0.2)), 1) if speed > _FRAME_RATE else 1
            self._go(self.query + queries)

    def _schedule(self) -> None:
        """Count from when this step was due, so that late timers do not add up."""
        now = monotonic()
        self._due = max(self._due, now - _SHORTEST_TICK) + self._interval
        self._ticker.start(self._interval, first=max(self._due - now, 0))

    @property
    def _interval(self) -> float:
        return _SHORTEST_TICK if self._goal else max(1 / self._view.state.speed, _SHORTEST_TICK)

    def _rewind(self) -> None:
        self._ticker.stop()
        self._opening += 1
        self.snapshot = self.problem = None
        self._learners = 0
        self._change(query=0, is_live=True, focus=0, on_stage=(0,), hides_others=False)
        self.drawn.emit()

    def _rerun(self) -> None:
        scenario = self._editor.document.scenario
        if (count := len(scenario.learners)) != self._learners:
            self._learners, on_stage = count, tuple(range(min(count, MAX_ON_STAGE)))
            focus = self.focus if self.focus in on_stage else 0
            self._change(on_stage=on_stage, focus=focus, hides_others=False)
        if self.snapshot is None:
            self.horizon = scenario.budget
        self._submit()

    def _submit(self, download: str | None = None) -> None:
        self.is_busy = True
        editor, state, recording = self._editor, self._view.state, self._editor.recording
        view = state.wanted_at(self._wanted)
        scenario, folder = editor.document.scenario, editor.document.folder
        job = RunRequest(
            self._opening, scenario, folder, view, recording, download, state.layout, state.names
        )
        self.worker.submit(job)
        self.moved.emit()

    def _receive(self, job: RunRequest, outcome: Snapshot | Exception) -> None:
        is_newest = job is self.worker.newest
        # While a slider is dragged, an older picture of the same learners beats none.
        is_alike = (job.opening, len(job.scenario.learners)) == (self._opening, self._learners)
        is_useful = self.is_busy and is_alike and isinstance(outcome, Snapshot)
        if not (is_newest or is_useful):
            return
        self.is_busy = not is_newest
        if isinstance(outcome, Snapshot):
            self.snapshot, self.problem, self.horizon = outcome, None, outcome.horizon
            self._shown = job
            if outcome.labelling and is_newest:
                self._change(query=outcome.query, is_live=outcome.query >= outcome.labelling.edge)
        else:
            self.snapshot, self.problem = None, outcome
        shown, is_live = self.snapshot, self._view.state.is_live
        if is_newest and (shown is None or shown.is_over or (shown.labelling and is_live)):
            self._ticker.stop()
        self.drawn.emit()
        self.moved.emit()
        if self._is_late and self.is_playing:  # A timer lets this step be painted first.
            self._is_late = False
            self._ticker.start(self._interval, first=0.001)

    def _set_horizon(self, job: RunRequest, horizon: int) -> None:
        if job is self.worker.newest and horizon != self.horizon:
            self.horizon = horizon
            self.moved.emit()
