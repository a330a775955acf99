"""A sweep in full, on all cores, into a folder. The same folder resumes it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import monotonic

from balaf_gui.app.jobs import JobRunner
from balaf_gui.app.live_sweeps import scheduler
from balaf_gui.app.signals import EventLoop, Signal
from balaf_gui.core.progress import Progress
from balaf_gui.sweeps.plan import Plan
from balaf_gui.sweeps.results import Results
from balaf_gui.sweeps.workers import cores

_REPORT_SECONDS = 0.3


class SweepSession:
    def __init__(self, loop: EventLoop, tell: Callable[[], object]) -> None:
        self.ended: Signal[[Path, Results | Exception]] = Signal()
        self.results: Results | None = None
        """A copy, which the running sweep does not change."""
        self.seconds_left: float | None = None
        self._jobs, self._tell = JobRunner(loop, "sweep"), tell

    @property
    def is_running(self) -> bool:
        return self._jobs.is_busy

    def start(self, plan: Plan, folder: Path) -> None:
        self._jobs.start(partial(self._run, plan, folder), partial(self._finish, folder))
        self._hear(None, None)

    def stop(self) -> None:
        self._jobs.cancel()
        self._tell()

    def close(self) -> None:
        self._jobs.cancel(10)

    def _run(self, plan: Plan, folder: Path, progress: Progress) -> Results:
        from balaf_gui.sweeps.execute import sweep

        due = 0.0

        def watch(results: Results, seconds_left: float | None) -> None:
            nonlocal due
            if monotonic() > due:
                due = monotonic() + _REPORT_SECONDS + plan.units * plan.learners * 3e-6
                self._jobs.tell(self._hear, results.copy(), seconds_left)

        jobs = max(cores(), 2)  # A single job would run in this process, and hold up the window.
        return sweep(plan, folder, watch, jobs=jobs, scheduler=scheduler(), progress=progress)

    def _hear(self, results: Results | None, seconds_left: float | None) -> None:
        self.results, self.seconds_left = results, seconds_left
        self._tell()

    def _finish(self, folder: Path, outcome: Results | Exception) -> None:
        self._hear(self.results if isinstance(outcome, Exception) else outcome, None)
        self.ended.emit(folder, outcome)
