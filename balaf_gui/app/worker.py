"""The one thread that builds and advances the runs, so that the window never waits.

Only the newest job counts. It cancels the one before, after a moment's grace so that a dragged
slider still gets pictures. With nothing to do, the worker runs ahead of what is shown.
"""

import threading
from collections import deque
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import monotonic
from typing import Any, NamedTuple

from balaf_gui.app.layouts import LayoutKeeper
from balaf_gui.app.signals import EventLoop, Signal
from balaf_gui.core.cache import Cache
from balaf_gui.core.errors import BalafError
from balaf_gui.core.progress import Cancelled, Progress, listening
from balaf_gui.engine.replay import NO_REPLAY
from balaf_gui.explain.canvas import Canvas
from balaf_gui.explain.layout import PCA, Layout
from balaf_gui.explain.session import Session, Snapshot, View
from balaf_gui.recordings.as_crowd import read_recordings
from balaf_gui.recordings.fingerprint import fingerprint
from balaf_gui.recordings.recording import Recording, recorded_data
from balaf_gui.scenario.build import build, data_key
from balaf_gui.scenario.downloads import download_named
from balaf_gui.scenario.schema import ScenarioSpec

_GRACE = 0.25
_LOOK_AHEAD = 4.0
_QUIET = 0.35
"""Work that takes less than this reports no progress. All three are in seconds."""


class Job(NamedTuple):
    serial: int
    opening: int
    """It counts the files opened. A new opening reads its data afresh."""
    scenario: ScenarioSpec
    folder: Path
    view: View
    recording: Recording | None
    download: str | None = None
    layout: Layout = PCA
    names: bool = False
    """Otherwise the people of a room or a recorded crowd are called by numbers."""


class Task(NamedTuple):
    """A task is other work on the runs, such as an export. No job cancels it."""

    work: Callable[[Session, Progress], Any]
    then: Callable[[Any], object]


class Worker:
    def __init__(self, loop: EventLoop) -> None:
        """The worker's signals are emitted in this loop."""
        self._loop = loop
        self.finished: Signal[[Job, Snapshot | Exception]] = Signal()
        self.returned: Signal[[Task, object]] = Signal()
        """It carries the task's result, or an exception."""
        self.progressed: Signal[[str, float | None]] = Signal()
        self.horizon_found: Signal[[Job, int]] = Signal()
        self.laid_out: Signal[[]] = Signal()
        """A layout that was being made is ready, so the same job would now draw another map."""
        self._layouts = LayoutKeeper(partial(self._post, self.laid_out))
        self._changed = threading.Condition()
        self._pending: Job | None = None
        self._tasks: deque[Job | Task] = deque()
        """They stand in order, with the jobs that they depend on."""
        self._recording: Recording | None = None
        self._has_names = False
        self._cancelled = False
        self._closing = False
        self._cache = Cache()
        self._data: tuple[object, Canvas] | None = None
        self._session: Session | None = None
        self._thread = threading.Thread(target=self._serve, name="balaf-worker", daemon=True)
        self._thread.start()

    def submit(self, job: Job) -> None:
        with self._changed:
            self._pending = job
            self._changed.notify()

    def send(self, task: Task) -> None:
        """The task gets the runs of the latest job so far, whatever is submitted after it."""
        with self._changed:
            self._tasks.extend([self._pending, task] if self._pending else [task])
            self._pending = None
            self._changed.notify()

    def cancel(self) -> None:
        with self._changed:
            self._tasks.clear()
            self._pending, self._cancelled = None, True

    def close(self) -> None:
        with self._changed:
            self._closing = self._cancelled = True
            self._changed.notify()
        # A stalled download cannot be interrupted. It ends with the process.
        self._thread.join(2.0)
        self._layouts.close()

    def _post(self, signal: Signal[...], *values: object) -> None:
        if not self._closing:
            self._loop.call_soon_threadsafe(partial(signal.emit, *values))

    def _serve(self) -> None:
        while job := self._next():
            if isinstance(job, Task):
                self._run(job)
                continue
            try:
                outcome: Snapshot | Exception = self._work(job)
            except Cancelled:
                continue
            except Exception as error:
                self._session, outcome = None, error
            self._post(self.finished, job, outcome)
            self._look_ahead(job)

    def _next(self) -> Job | Task | None:
        with self._changed:
            self._changed.wait_for(lambda: self._pending or self._tasks or self._closing)
            self._cancelled = self._closing
            if self._closing or self._tasks:
                return None if self._closing else self._tasks.popleft()
            job, self._pending = self._pending, None
            return job

    def _run(self, task: Task) -> None:
        reported = monotonic()

        def progress(words: str, share: float | None) -> None:
            nonlocal reported
            if self._cancelled:
                raise Cancelled
            if monotonic() - reported > 0.05:
                reported = monotonic()
                self._post(self.progressed, words, share)

        try:
            if self._session is None:
                raise BalafError("the scenario is not running.")
            outcome = task.work(self._session, progress)
        except Cancelled:
            return
        except Exception as error:
            outcome = error
        self._post(self.returned, task, outcome)

    def _work(self, job: Job) -> Snapshot:
        started = reported = monotonic()
        loading = True

        def progress(words: str, share: float | None) -> None:
            nonlocal reported
            now, newer = monotonic(), self._pending
            # A download or a first read of the data would only have to be done again.
            is_alike = newer and _reading(newer.scenario) == _reading(job.scenario)
            still_needed = self._tasks or (loading and is_alike)
            if self._cancelled or (newer and not still_needed and now - started > _GRACE):
                raise Cancelled
            if (share is None and loading) or (now - started > _QUIET and now - reported > 0.05):
                reported = now
                self._post(self.progressed, words, share)

        if job.download:
            download_named(job.download).fetch(progress)
        scenario = job.scenario
        key = (job.opening, data_key(scenario), job.folder)
        if self._data is None or self._data[0] != key:
            self._data = self._session = None
            with listening(progress):
                data = recorded_data(job.recording, scenario, job.folder, progress, self._cache)
                self._data = key, Canvas.of(data)
        with listening(progress):
            canvas = self._layouts.canvas(self._data[1], job.layout)
        loading = False
        is_new = self._session is None or self._session.experiment.scenario != scenario
        is_new |= job.names != self._has_names
        if is_new or job.recording is not self._recording:
            replay = job.recording.replay(canvas.data) if job.recording else NO_REPLAY
            session = None if is_new or replay is NO_REPLAY else self._session
            with listening(progress):
                experiment = (
                    session.experiment
                    if session
                    else build(
                        scenario,
                        canvas.data,
                        job.folder,
                        read_recordings,
                        hides_names=not job.names,
                    )
                )
            replay = (
                replay if job.names or not job.recording else replay.anonymous(experiment.aliases)
            )
            if session:
                session.follow(replay)
            else:
                self._session = Session(experiment, canvas, replay)
            self._recording, self._has_names = job.recording, job.names
        assert self._session is not None
        if self._session.canvas is not canvas:
            self._session.move_to(canvas)
        snapshot = self._session.snapshot(job.view, progress)
        if snapshot.labelling:  # It is kept, so that the first answer does not wait for it.
            fingerprint(canvas.data)
        return snapshot

    def _look_ahead(self, job: Job) -> None:
        """Find where the runs end, so that the timeline has its true length."""
        deadline = monotonic() + _LOOK_AHEAD
        while self._session and monotonic() < deadline:
            if self._pending or self._tasks or self._cancelled:
                return
            try:
                more = self._session.look_ahead()
            except Exception:  # It is reported when the user gets to that query.
                self._session = None
                return
            if not more:
                self._post(self.horizon_found, job, self._session.horizon)
                return


def _reading(scenario: ScenarioSpec) -> object:
    """Scenarios for which this is the same need the same files read and encoded."""
    return scenario.dataset.kind, scenario.model.vectors
