"""Where in the run the user is, and what is on stage. It asks the worker for what to draw."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QElapsedTimer, QObject, Qt, QTimer, Signal

from balaf_gui.core.data import Dataset
from balaf_gui.core.errors import BalafError, MissingDataError
from balaf_gui.core.progress import Progress
from balaf_gui.explain.session import Session, Snapshot, View
from balaf_gui.ui.editor import Editor
from balaf_gui.ui.worker import Job, Task, Worker

MAX_ON_STAGE = 4
SPEEDS = (1, 2, 4, 8, 15, 30, 60, 200, 1000)
"""Queries a second."""
_SHORTEST_TICK = 25
_LONGEST_REVEAL = 5
T = TypeVar("T")


class Player(QObject):
    drawn = Signal()
    """There is a new `snapshot`, or a new `problem`, or neither while a file opens."""
    moved = Signal()
    """The query, the horizon, the focus, the seats or the play state has changed."""
    failed = Signal(object)
    """An errand has."""

    def __init__(self, editor: Editor, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.snapshot: Snapshot | None = None
        self.problem: Exception | None = None
        self.query = 0
        self.horizon = 0
        self.focus = 0
        self.on_stage: tuple[int, ...] = ()
        self._is_exclusive = False
        self.truth = False
        self.speed = 8
        self.is_busy = False
        self.errands: list[Task] = []
        self._is_live = True
        """With a person as the oracle: at the latest question, wherever that is."""
        self._shown: Job | None = None
        self.worker = Worker(self)
        self.worker.finished.connect(self._receive, Qt.ConnectionType.QueuedConnection)
        self.worker.horizon_found.connect(self._set_horizon, Qt.ConnectionType.QueuedConnection)
        self.worker.returned.connect(self._return, Qt.ConnectionType.QueuedConnection)
        self._editor = editor
        self._serial = self._opening = self._learners = 0
        self._goal: tuple[int, int] | None = None
        self._clock = QElapsedTimer()
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._tick)
        editor.opened.connect(self._rewind)
        editor.changed.connect(self._rerun)
        editor.recorded.connect(self.go_live)
        self._rerun()

    @property
    def is_current(self) -> bool:
        """Whether the snapshot is of this scenario, these answers and this query."""
        shown, editor = self._shown, self._editor
        return (
            self.snapshot is not None
            and shown is not None
            and shown.scenario == editor.document.scenario
            and shown.recording is editor.recording
            and self.snapshot.query == min(self._wanted, self._end)
        )

    @property
    def _wanted(self) -> int:
        scenario = self._editor.document.scenario
        return scenario.budget if self._is_live and scenario.oracle.is_human else self.query

    @property
    def _end(self) -> int:
        labelling = self.snapshot and self.snapshot.labelling
        return labelling.edge if labelling else self.horizon

    @property
    def is_playing(self) -> bool:
        return self._timer.isActive()

    @property
    def data(self) -> Dataset | None:
        return self.snapshot.canvas.data if self.snapshot else None

    def toggle(self) -> None:
        if self.is_playing:
            self.pause()
        elif self.problem is None:
            at_end = self.snapshot is not None and self.query >= self._end
            self._goal = None
            self._clock.start()
            self._timer.start(max(1000 // self.speed, _SHORTEST_TICK))
            self._go(0 if at_end else self.query + 1)

    def pause(self) -> None:
        self._timer.stop()
        self.moved.emit()

    def play_to(self, start: int, goal: int) -> None:
        """In a few seconds at most, whatever the speed."""
        self.seek(start, beyond_the_end=True)
        if goal > start:
            self._goal = start, goal
            self._clock.start()
            self._timer.start(_SHORTEST_TICK)

    def seek(self, query: int, *, beyond_the_end: bool = False) -> None:
        """The end may be about to move, with an edit that has not been drawn yet."""
        self._timer.stop()
        if beyond_the_end:
            self.horizon = max(self.horizon, query)
        self._go(query)

    def step(self, queries: int) -> None:
        self.seek(min(self.query, self.horizon) + queries)

    def go_live(self) -> None:
        self._timer.stop()
        self._is_live = True
        self._submit()

    def send(self, task: Callable[[Session, Progress], T], then: Callable[[T], object]) -> None:
        """Do something with the runs on the worker, and then with its result here."""
        if self.problem and not self.is_busy:  # The worker may still hold an earlier scenario.
            self.failed.emit(BalafError("the scenario is not running."))
            return
        self.errands.append(Task(task, then))
        self.worker.send(self.errands[-1])
        self.moved.emit()

    def set_speed(self, speed: int) -> None:
        self.speed = speed
        self._timer.setInterval(max(1000 // speed, _SHORTEST_TICK))

    def show_truth(self, shown: bool) -> None:
        self.truth = shown
        self._submit()

    def set_focus(self, learner: int) -> None:
        """The sentence and the right-hand panel follow it. If off stage, it takes the last seat."""
        if learner < self._learners:
            self.focus = learner
            if learner not in self.on_stage:
                self.on_stage = tuple(sorted((*self.on_stage[:-1], learner)))
            self._submit()

    def put_on_stage(self, *learners: int, hide_others: bool = False) -> None:
        self._is_exclusive = hide_others
        self.on_stage = tuple(k for k in learners if k < self._learners)[:MAX_ON_STAGE] or (0,)
        self.set_focus(self.on_stage[-1])

    def follow_next(self) -> None:
        self.set_focus((self.focus + 1) % self._learners)

    def cancel(self) -> None:
        self.worker.cancel()
        self.errands.clear()
        self._serial += 1
        self.is_busy = False
        shown, editor = self._shown, self._editor
        now = (editor.document.scenario, editor.recording)
        if self.snapshot and shown and (shown.scenario, shown.recording) == now:
            self._is_live = not self.snapshot.labelling or self.snapshot.query >= self._end
            self.query = self.snapshot.query
        else:
            self.snapshot, self.problem = None, BalafError("cancelled before it was ready.")
        self.pause()
        self.drawn.emit()

    def retry(self) -> None:
        """Read the data again, after downloading it if that is what was missing."""
        self._opening += 1
        missing = self.problem.name if isinstance(self.problem, MissingDataError) else None
        self.problem = None
        self._submit(missing)
        self.drawn.emit()

    def close(self) -> None:
        self._timer.stop()
        self._opening += 1
        self.worker.close()

    def _go(self, query: int) -> None:
        self.query = max(0, min(query, self._end))
        self._is_live = not (self.snapshot and self.snapshot.labelling) or self.query >= self._end
        self._submit()

    def _tick(self) -> None:
        if self._goal and not self.is_busy:
            start, goal = self._goal[0], min(self._goal[1], self.horizon)
            pace = max(self.speed, (goal - start) / _LONGEST_REVEAL)
            if (query := min(start + int(pace * self._clock.elapsed() / 1000), goal)) >= goal:
                self._timer.stop()
            if query != self.query or query >= goal:
                self._go(query)
        elif not self.is_busy:  # A slow engine slows the play down. It does not build a queue.
            due = round(self.speed * min(self._clock.restart(), 200) / 1000)
            self._go(self.query + (max(due, 1) if self.speed > 15 else 1))

    def _rewind(self) -> None:
        self._timer.stop()
        self._opening += 1
        self.snapshot = self.problem = None
        self.query = self.focus = self._learners = 0
        self.on_stage, self._is_exclusive = (0,), False  # The new scenario may have no other.
        self._is_live = True
        self.drawn.emit()

    def _rerun(self) -> None:
        scenario = self._editor.document.scenario
        count = len(scenario.learners)
        if count != self._learners:
            self.on_stage = tuple(range(min(count, MAX_ON_STAGE)))
            self._learners, self._is_exclusive = count, False
        if self.snapshot is None:
            self.horizon = scenario.budget
        self._submit()

    def _submit(self, download: str | None = None) -> None:
        if self.focus not in self.on_stage:
            self.focus = self.on_stage[0]
        self._serial += 1
        self.is_busy = True
        document = self._editor.document
        view = View(self._wanted, self.on_stage, self.truth, self._is_exclusive)
        self.worker.submit(
            Job(
                self._serial,
                self._opening,
                document.scenario,
                document.folder,
                view,
                self._editor.recording,
                download,
            )
        )
        self.moved.emit()

    def _receive(self, job: Job, outcome: Snapshot | Exception) -> None:
        is_newest = job.serial == self._serial
        # While a slider is dragged, an older picture beats none. Other old ones are dropped.
        is_useful = self.is_busy and job.opening == self._opening and isinstance(outcome, Snapshot)
        if not (is_newest or is_useful) or (is_newest and job.opening != self._opening):
            return
        self.is_busy = not is_newest
        if isinstance(outcome, Snapshot):
            self.snapshot, self.problem, self.horizon = outcome, None, outcome.horizon
            self._shown = job
            if outcome.labelling and is_newest:
                self.query = outcome.query
                self._is_live = self.query >= outcome.labelling.edge
        else:
            self.snapshot, self.problem = None, outcome
        shown = self.snapshot
        if is_newest and (shown is None or shown.is_over or (shown.labelling and self._is_live)):
            self._timer.stop()
        self.drawn.emit()
        self.moved.emit()

    def _return(self, errand: Task, outcome: object) -> None:
        if errand in self.errands:
            self.errands.remove(errand)
            self.moved.emit()
            (self.failed.emit if isinstance(outcome, Exception) else errand.then)(outcome)

    def _set_horizon(self, job: Job, horizon: int) -> None:
        if job.serial == self._serial and horizon != self.horizon:
            self.horizon = horizon
            self.moved.emit()
