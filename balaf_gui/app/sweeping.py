"""The sweep of the open scenario: running it, opening one of its trials, and saving it.

Results are kept in the cache folder, so the same sweep resumes after a cancel, a quit or a crash.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import monotonic

from balaf_gui.app.editor import Editor
from balaf_gui.app.jobs import JobRunner
from balaf_gui.app.live_sweeps import scheduler
from balaf_gui.app.signals import EventLoop, Signal
from balaf_gui.core.errors import BalafError
from balaf_gui.core.files import cache_folder
from balaf_gui.core.progress import Cancelled, Progress
from balaf_gui.scenario.document import Document
from balaf_gui.sweeps.labels import duration
from balaf_gui.sweeps.plan import Plan
from balaf_gui.sweeps.results import Results
from balaf_gui.sweeps.summary import Summary
from balaf_gui.sweeps.workers import cores

_REPORT_SECONDS = 0.3


class SweepSession:
    def __init__(self, editor: Editor, loop: EventLoop) -> None:
        self.changed: Signal[[]] = Signal()
        self.failed: Signal[[Exception]] = Signal()
        self.results: Results | None = None
        """A copy, which the running sweep does not change."""
        self.summary: Summary | None = None
        self.on_stage: tuple[int, int] | None = None
        self._editor, self._jobs = editor, JobRunner(loop, "sweep")
        self._seconds_left: float | None = None
        self._opened: tuple[int, int] | None = None
        self._is_stopping = False
        editor.opened.connect(self._clear)
        editor.changed.connect(self._summarise)

    @property
    def is_running(self) -> bool:
        return self._jobs.is_busy

    @property
    def status(self) -> str:
        if self.results is None:
            return "Starting…" if self.is_running else ""
        plan, finished = self.results.plan, self.results.finished
        words = [f"{finished:,} of {plan.units:,} trials."]
        if self.is_running and self._seconds_left:
            words.append(f"About {duration(self._seconds_left)} left.")
        elif not self.is_running and finished < plan.units:
            words.append("Stopped. The same sweep resumes from here.")
        if self.on_stage is None and not plan.is_about(self._editor.document):
            words.append("The scenario has changed since.")
        return " ".join(words)

    def start(self, planned: Callable[[Document], Plan]) -> None:
        opened, self._opened = self._opened, None
        if self.results and opened and opened == self.on_stage:
            # An opened trial has changed the seed, from which the same sweep would begin anew.
            shown = self.results.plan
            if [*shown.axes] == [*planned(self._editor.document).axes]:
                self._editor.edit((("seed",), shown.document.scenario.seed))
        self.results, self._is_stopping = None, False
        self._jobs.start(partial(self._run, planned(self._editor.document)), self._finish)
        self._summarise()

    def stop(self) -> None:
        """Unlike a cancelled job, a stopped sweep still shows its last results."""
        self._is_stopping = True

    def close(self) -> None:
        self._jobs.cancel(10)

    def open_trial(self, setting: int, trial: int) -> None:
        assert self.results is not None
        plan = self.results.plan
        self._editor.adopt(plan.document.edited(plan.changes(setting, trial)))
        self._opened = setting, trial

    def save(self, path: Path, draw: Callable[[Summary, Results, Path], object]) -> list[str]:
        """Write a folder as `balaf sweep` would, and return notes on files that were in use."""
        from balaf_gui.sweeps.folder import open_folder, out_of_date

        assert self.results is not None
        assert self.summary is not None
        with open_folder(path, self.results.plan) as folder:
            folder.add(self.results.lacking_in(folder.results))
            folder.write_tables(self.summary.spec)
            draw(self.summary, folder.results, path)
        return out_of_date(path)

    def _run(self, plan: Plan, progress: Progress) -> None:
        from balaf_gui.sweeps.execute import sweep
        from balaf_gui.sweeps.folder import release

        latest: Results | None = None
        due = 0.0

        def check(*_: object) -> None:
            progress("", None)
            if self._is_stopping:
                raise Cancelled

        def watch(results: Results, seconds_left: float | None) -> None:
            nonlocal latest, due
            latest = results
            if monotonic() > due:
                due = monotonic() + _REPORT_SECONDS + plan.units * plan.learners * 3e-6
                self._jobs.tell(self._hear, results.copy(), seconds_left)

        # Each release has its own folder, as it may correct a result.
        folder = cache_folder() / "sweeps" / f"{release()}-{plan.fingerprint[:20]}"
        jobs = max(cores(), 2)  # A single job would run in this process, and hold up the window.
        try:
            sweep(
                plan,
                folder,
                watch,
                jobs=jobs,
                scheduler=scheduler(),
                progress=check,
                pulse=check,
                may_shrink=True,
            )
        except Cancelled:
            pass
        finally:
            self._jobs.tell(self._hear, latest, None)

    def _hear(self, results: Results | None, seconds_left: float | None) -> None:
        self.results, self._seconds_left = results, seconds_left
        self._summarise()

    def _finish(self, error: Exception | None) -> None:
        if not error and self.results and self.results.failures:
            error = BalafError(self.results.describe_failures())
        if error:
            self.failed.emit(error)
        self.changed.emit()

    def _clear(self) -> None:
        self._jobs.cancel()
        self._hear(None, None)

    def _summarise(self) -> None:
        results, document = self.results, self._editor.document
        self.summary = Summary.of(results, document.scenario.sweep) if results else None
        self.on_stage = results.plan.find(document) if results else None
        self.changed.emit()
