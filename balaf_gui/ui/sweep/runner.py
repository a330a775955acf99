"""A sweep in the background. The trials run in processes, and a thread gathers their results.

Results are kept in the cache folder, so the same sweep resumes after a cancel, a quit or a crash.
"""

import threading
from pathlib import Path
from time import monotonic
from typing import NamedTuple

from PySide6.QtCore import QObject, Qt, Signal

from balaf_gui.app.exploring import scheduler
from balaf_gui.core.files import cache_folder
from balaf_gui.core.progress import Cancelled
from balaf_gui.sweeps.plan import Plan
from balaf_gui.sweeps.results import Results

_REPORT_SECONDS = 0.3


class SweepProgress(NamedTuple):
    results: Results
    """This is a copy, which the sweep no longer touches."""
    seconds_left: float | None


class SweepRunner(QObject):
    changed = Signal()
    _heard = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.report: SweepProgress | None = None
        self.error: Exception | None = None
        self.is_running = False
        self._plan: Plan | None = None
        self._thread: threading.Thread | None = None
        self._cancel = threading.Event()
        self._heard.connect(self._hear, Qt.ConnectionType.QueuedConnection)

    def start(self, plan: Plan) -> None:
        self.clear()
        self._plan, self.is_running, self._cancel = plan, True, threading.Event()
        arguments = (plan, self._cancel, self._thread)
        self._thread = threading.Thread(
            target=self._run, args=arguments, name="balaf-sweep", daemon=True
        )
        self._thread.start()
        self.changed.emit()

    def cancel(self) -> None:
        if self.is_running and not self._cancel.is_set():
            from balaf_gui.sweeps.workers import end_local_workers

            self._cancel.set()
            end_local_workers()  # The thread may be waiting for a long batch.

    def clear(self) -> None:
        self.cancel()
        self.report = self.error = self._plan = None
        self.is_running = False
        self.changed.emit()

    def close(self) -> None:
        self.clear()
        if self._thread:
            self._thread.join(10)

    def _run(self, plan: Plan, cancel: threading.Event, earlier: threading.Thread | None) -> None:
        from balaf_gui.sweeps.execute import sweep  # joblib is slow to import.
        from balaf_gui.sweeps.workers import cores

        if earlier:
            earlier.join()
        latest: Results | None = None
        due = 0.0

        def check(*_: object) -> None:
            if cancel.is_set():
                raise Cancelled

        def watch(results: Results, seconds_left: float | None) -> None:
            nonlocal latest, due
            latest = results
            check()
            if monotonic() > due:
                due = monotonic() + _REPORT_SECONDS + plan.units * plan.learners * 3e-6
                self._heard.emit(plan, SweepProgress(results.copy(), seconds_left))

        error = None
        try:
            # At least two jobs, because one would run in this process and hold up the window.
            jobs = max(cores(), 2)
            sweep(
                plan,
                folder_of(plan),
                watch,
                jobs=jobs,
                scheduler=scheduler(),
                progress=check,
                may_shrink=True,
            )
        except Exception as failure:
            error = None if cancel.is_set() else failure
        if latest is not None:
            self._heard.emit(plan, SweepProgress(latest, None))
        self._heard.emit(plan, error)

    def _hear(self, plan: Plan, news: SweepProgress | Exception | None) -> None:
        if plan is not self._plan:
            return
        if isinstance(news, SweepProgress):
            self.report = news
        else:
            self.error, self.is_running = news, False
        self.changed.emit()


def folder_of(plan: Plan) -> Path:
    """Return a plan's cache folder. Each release has its own, as it may correct a result."""
    from balaf_gui.sweeps.folder import release

    return cache_folder() / "sweeps" / f"{release()}-{plan.fingerprint[:20]}"
