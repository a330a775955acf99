"""The one way to run long work: a job has progress, a cancel and a result. Nothing polls it."""

import threading
from collections import deque
from collections.abc import Callable
from functools import partial
from time import monotonic
from typing import Any, TypeVar

from balaf_gui.app.signals import EventLoop, Signal
from balaf_gui.core.progress import Cancelled, Progress

T = TypeVar("T")
_REPORT_SECONDS = 0.05


class Job:
    def __init__(self, work: Callable[[Progress], Any]) -> None:
        self.work, self.cancelled = work, threading.Event()


class JobRunner:
    """Jobs run one at a time, in order, on a thread that lives only while there are any.

    Call its methods in the loop, where results and progress also arrive. A cancelled job stops at
    its next report of progress, and is never heard from again. A report with no task is only such
    a check. A job's `work` must hold no Qt object, since it is released on the other thread.
    """

    def __init__(self, loop: EventLoop | None, name: str = "job") -> None:
        """With no loop, results and progress are not reported."""
        self.progressed: Signal[[str, float | None]] = Signal()
        self._loop, self._name = loop, f"balaf-{name}"
        self._lock = threading.Lock()
        self._queue: deque[Job] = deque()
        self._listeners: dict[Job, Callable[[Any], object]] = {}
        self._thread: threading.Thread | None = None
        self._is_closed = False

    @property
    def is_busy(self) -> bool:
        return bool(self._listeners if self._loop else self._queue)

    @property
    def has_waiting(self) -> bool:
        return len(self._queue) > 1

    def submit(
        self, work: Callable[[Progress], T], then: Callable[[T | Exception], object] | None = None
    ) -> None:
        """Run it after the others, and then pass on its result or its error."""
        if self._is_closed:
            return
        job = Job(work)
        if self._loop:
            self._listeners[job] = then or (lambda _: None)
        with self._lock:
            self._queue.append(job)
            if len(self._queue) == 1:
                self._thread = threading.Thread(target=self._serve, name=self._name, daemon=True)
                self._thread.start()

    def start(
        self, work: Callable[[Progress], T], then: Callable[[T | Exception], object] | None = None
    ) -> None:
        self.cancel()
        self.submit(work, then)

    def cancel(self, patience: float = 0.0) -> None:
        """Wait up to `patience` seconds for the thread. If it ends later, its result is dropped."""
        self._listeners.clear()
        with self._lock:
            for job in self._queue:
                job.cancelled.set()
        if self._thread and patience:
            self._thread.join(patience)

    def close(self, patience: float) -> None:
        """Cancel, and take no more jobs. A timer may still submit one while the window closes."""
        self._is_closed = True
        self.cancel(patience)

    def tell(self, listener: Callable[..., object], *news: object) -> None:
        """From within a job, have a listener called in the loop, unless the job is cancelled."""
        with self._lock:
            job = self._queue[0]
            if self._loop and not job.cancelled.is_set():
                self._loop.call_soon_threadsafe(partial(self._hear, job, listener, *news))

    def rest(self, seconds: float) -> None:
        """From within a job, wait without holding up a cancel."""
        if self._queue[0].cancelled.wait(seconds):
            raise Cancelled

    def _serve(self) -> None:
        while True:
            job = self._queue[0]
            self.tell(self._finish, job, self._outcome(job))
            with self._lock:
                self._queue.popleft()
                if not self._queue:
                    return

    def _outcome(self, job: Job) -> object:
        due = 0.0

        def progress(task: str, share: float | None) -> None:
            nonlocal due
            if job.cancelled.is_set():
                raise Cancelled
            if task and (now := monotonic()) > due:
                due = now + _REPORT_SECONDS
                self.tell(self.progressed.emit, task, share)

        try:
            progress("", None)
            return job.work(progress)
        except Exception as error:
            return error

    def _hear(self, job: Job, listener: Callable[..., object], *news: object) -> None:
        if job in self._listeners:
            listener(*news)

    def _finish(self, job: Job, outcome: object) -> None:
        then = self._listeners.pop(job)
        if not isinstance(outcome, Cancelled):
            then(outcome)
