"""Sweeps that fill in while a person watches, and are dropped when the scenario changes."""

import os
from collections.abc import Callable
from functools import partial
from time import monotonic
from typing import Any, Generic, TypeVar

from balaf_gui.app.jobs import JobRunner
from balaf_gui.app.signals import EventLoop
from balaf_gui.core.errors import BalafError
from balaf_gui.core.progress import Cancelled, Progress
from balaf_gui.sweeps.driver import Trials, run_trials
from balaf_gui.sweeps.workers import Workers, cores, workers_for

T = TypeVar("T")
_REPORT_SECONDS = 0.4
_MAX_WORKERS = 4
"""Each worker holds its own copy of the data."""


def scheduler() -> str | None:
    return os.environ.get("BALAF_SCHEDULER") or None


class LiveSweep(Generic[T]):
    """Only the job changes it. Others read `latest`, which is replaced whole."""

    def __init__(self, begin: Callable[[], Trials], digest: Callable[[Any], T | None]) -> None:
        """`digest` makes what is shown from the trials, or None while they are too few."""
        self._begin, self._digest = begin, digest
        self.trials: Trials | None = None
        self.latest: T | None = None
        self.problem: str | None = None
        self.is_over = False
        self._digested, self._due = 0, 0.0

    def begin(self) -> None:
        try:
            self.trials = self.trials or self._begin()
        except BalafError as error:
            self.stand_down(error)

    def stand_down(self, error: Exception) -> None:
        cause = error.cause if isinstance(error, BalafError) else str(error)
        file = error.file if isinstance(error, BalafError) else None
        self.problem = f"{file.name} {cause}" if file else cause
        self.latest, self.is_over = None, True

    def catch_up(self) -> bool:
        """Read the trials' progress, and return whether there is something new to show."""
        if (trials := self.trials) is None or self.is_over:
            return False
        is_due = trials.done > self._digested and (self.latest is None or monotonic() > self._due)
        if trials.error:
            self.stand_down(trials.error)
        elif is_due or trials.is_over:
            self._digested, self._due = trials.done, monotonic() + _REPORT_SECONDS
            self.latest, self.is_over = self._digest(trials), trials.is_over
        return self.is_over or (is_due and self.latest is not None)


class LiveRunner:
    """The worker processes live as long as the window, on all cores but one."""

    def __init__(self, loop: EventLoop, tell: Callable[[], object]) -> None:
        self._jobs, self._tell = JobRunner(loop, "live"), tell
        self._wanted: tuple[LiveSweep[Any], ...] | None = ()
        self.workers: Workers | None = None

    def want(self, *sweeps: LiveSweep[Any]) -> None:
        """Run these sweeps, and drop any other at once. A dropped sweep can be resumed."""
        if self._wanted not in (None, sweeps):
            self._wanted = sweeps
            self._jobs.start(partial(self._run, sweeps), lambda _: self._tell())

    def close(self) -> None:
        self._wanted = None
        self._jobs.cancel(15)
        if self.workers:
            self.workers.close()

    def _run(self, sweeps: tuple[LiveSweep[Any], ...], progress: Progress) -> None:
        def report(*_: object) -> None:
            progress("", None)
            if sum(each.catch_up() for each in sweeps):
                self._jobs.tell(self._tell)

        for each in sweeps:
            each.begin()
        self._jobs.tell(self._tell)
        try:
            if running := [each.trials for each in sweeps if each.trials and not each.is_over]:
                count = min(max(cores() - 1, 1), _MAX_WORKERS)
                self.workers = self.workers or workers_for(count, scheduler(), in_background=True)
                run_trials(running, self.workers, report)
                report()
        except Cancelled:
            raise
        except Exception as error:
            for each in sweeps:
                if not each.is_over:
                    each.stand_down(error)
