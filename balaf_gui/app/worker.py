"""The jobs that build and advance the runs, so that the window never waits.

Only the newest request counts. It cancels the one before, after a moment's grace so that a dragged
slider still gets pictures. With nothing to do, the worker runs ahead of what is shown.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from time import monotonic

from balaf_gui.app.jobs import JobRunner
from balaf_gui.app.layouts import LayoutKeeper
from balaf_gui.app.signals import EventLoop, Signal
from balaf_gui.core.cache import Cache
from balaf_gui.core.errors import BalafError
from balaf_gui.core.progress import Cancelled, Progress, listening
from balaf_gui.explain.canvas import Canvas
from balaf_gui.explain.layout import Layout
from balaf_gui.explain.session import Session, Snapshot, View
from balaf_gui.recordings.as_crowd import read_recordings
from balaf_gui.recordings.fingerprint import fingerprint
from balaf_gui.recordings.opening import replay_in
from balaf_gui.recordings.recording import Recording, recorded_data
from balaf_gui.scenario.build import build, data_key, save_times
from balaf_gui.scenario.downloads import download_named
from balaf_gui.scenario.schema import ScenarioSpec

_GRACE = 0.25
_LOOK_AHEAD = 4.0
_QUIET = 0.35
"""Work that takes less than this reports no progress. All three are in seconds."""


@dataclass(frozen=True, eq=False)
class RunRequest:
    opening: int
    """A count of the files opened. When it changes, the data is read again."""
    scenario: ScenarioSpec
    folder: Path
    view: View
    recording: Recording | None
    download: str | None
    layout: Layout
    names: bool
    """If false, the people of a room or a recorded crowd are shown as numbers."""


class Worker:
    def __init__(self, loop: EventLoop) -> None:
        self.finished: Signal[[RunRequest, Snapshot | Exception]] = Signal()
        self.horizon_found: Signal[[RunRequest, int]] = Signal()
        self.laid_out: Signal[[]] = Signal()
        """A slow layout is ready, so the same request would now draw another map."""
        self._jobs = JobRunner(loop, "worker")
        self.progressed = self._jobs.progressed
        self._layouts = LayoutKeeper(partial(loop.call_soon_threadsafe, self.laid_out.emit))
        self.newest: RunRequest | None = None
        self._needed: set[RunRequest | None] = set()
        """Tasks that are still waiting depend on these requests."""
        self._recording: Recording | None = None
        self._has_names = False
        self._cache = Cache()
        self._saved: tuple[float, ...] = ()
        self._data: tuple[object, Canvas] | None = None
        self._session: Session | None = None

    def submit(self, job: RunRequest) -> None:
        self.newest = job
        self._jobs.submit(partial(self._serve, job))

    def send(
        self, task: Callable[[Session, Progress], object], then: Callable[[object], object]
    ) -> None:
        """Do other work, such as an export, on the runs of the latest request so far."""
        self._needed.add(request := self.newest)

        def work(progress: Progress) -> object:
            self._needed.discard(request)
            if self._session is None:
                raise BalafError("the scenario is not running.")
            return task(self._session, progress)

        self._jobs.submit(work, then)

    def cancel(self) -> None:
        self._jobs.cancel()
        self._needed.clear()

    def close(self) -> None:
        """A stalled download cannot be interrupted, and ends with the process."""
        self._jobs.close(2.0)
        self._layouts.close()

    def _is_outdated(self, job: RunRequest) -> bool:
        return job is not self.newest and job not in self._needed

    def _serve(self, job: RunRequest, progress: Progress) -> None:
        if self._is_outdated(job):
            return
        try:
            outcome: Snapshot | Exception = self._work(job, progress)
        except Cancelled:
            return
        except Exception as error:
            self._session, outcome = None, error
        self._jobs.tell(self.finished.emit, job, outcome)
        self._look_ahead(job, progress)

    def _work(self, job: RunRequest, report: Progress) -> Snapshot:
        started, loading = monotonic(), True

        def progress(words: str, share: float | None) -> None:
            seconds, newest = monotonic() - started, self.newest or job
            # A download or a first read of the data would only have to be done again.
            is_reusable = loading and _reading(newest.scenario) == _reading(job.scenario)
            if self._is_outdated(job) and not is_reusable and seconds > _GRACE:
                raise Cancelled
            report(words if seconds > _QUIET or (share is None and loading) else "", share)

        if job.download:
            download_named(job.download).fetch(progress)
        scenario = job.scenario
        is_edited = self._session is None or self._session.experiment.scenario != scenario
        if is_edited and not (job.recording or scenario.oracle.is_human):
            # The band and the explorations of a new scenario read the files as they are now.
            self._saved = save_times(job.folder, scenario.dataset.data_files.values())
        key = (job.opening, data_key(scenario), job.folder, self._saved)
        if self._data is None or self._data[0] != key:
            self._data = self._session = None
            with listening(progress):
                data = recorded_data(job.recording, scenario, job.folder, progress, self._cache)
                self._data = key, Canvas.of(data)
        with listening(progress):
            canvas = self._layouts.canvas(self._data[1], job.layout)
        loading = False
        session, recording, hides = self._session, job.recording, not job.names
        is_new = job.names != self._has_names or (recording is None and self._recording is not None)
        if session is None or is_new or is_edited:
            with listening(progress):
                made = build(scenario, canvas.data, job.folder, read_recordings, hides_names=hides)
            session = Session(made, canvas, replay_in(made, recording, hides_names=hides))
        elif recording is not self._recording:
            session.follow(replay_in(session.experiment, recording, hides_names=hides))
        self._session, self._recording, self._has_names = session, recording, job.names
        if session.canvas is not canvas:
            session.move_to(canvas)
        snapshot = session.snapshot(job.view, progress)
        if snapshot.labelling:  # It is cached, so that the first answer does not wait for it.
            fingerprint(canvas.data)
        return snapshot

    def _look_ahead(self, job: RunRequest, progress: Progress) -> None:
        deadline = monotonic() + _LOOK_AHEAD
        while self._session and monotonic() < deadline and not self._jobs.has_waiting:
            progress("", None)
            try:
                more = self._session.look_ahead()
            except Exception:  # It is reported when the user gets to that query.
                self._session = None
                return
            if not more:
                self._jobs.tell(self.horizon_found.emit, job, self._session.horizon)
                return


def _reading(scenario: ScenarioSpec) -> object:
    """Scenarios for which this is the same need the same files read and encoded."""
    return scenario.dataset.kind, scenario.model.vectors
