"""The sweep page: its controls and its progress, above the results."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFileDialog, QProgressBar, QWidget

from balaf_gui.app.editor import Editor
from balaf_gui.app.live_numbers import SweepWords
from balaf_gui.core.errors import BalafError
from balaf_gui.scenario.document import Document
from balaf_gui.scenario.gallery import is_shipped
from balaf_gui.sweeps.bound import Theory, bounds, in_words, theory_of
from balaf_gui.sweeps.labels import cautions, duration
from balaf_gui.sweeps.plan import REPEATS, Plan
from balaf_gui.sweeps.summary import Summary
from balaf_gui.ui.focus import finish_typing
from balaf_gui.ui.panels.messages import Alert, Notices
from balaf_gui.ui.sweep.export import save_figures
from balaf_gui.ui.sweep.results import ResultsView
from balaf_gui.ui.sweep.runner import SweepRunner
from balaf_gui.ui.widgets import button, column, label, row


class SweepPage(QWidget):
    trial_opened = Signal(int, int)
    """The signal carries the trial's number, and the learner that was clicked."""

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self.runner = SweepRunner(self)
        self._opened: tuple[int, int] | None = None
        self.run = button("Run the sweep", lambda: self.start(Plan.full), "primary")
        self.preview = button("Preview", lambda: self.start(Plan.preview))
        self.repeat = button(f"Repeat {REPEATS} times", lambda: self.start(Plan.repeats))
        self.cancel = button("Cancel", self.runner.cancel)
        self.save = button("Save results…", self._save)
        self.bar = QProgressBar(textVisible=False)
        self.status = label(role="quiet", wrap=True)
        self.alert, self.notices = Alert(), Notices()
        self.view = ResultsView()
        self.view.opened.connect(self._open_trial)
        self.bound = label(role="quiet", wrap=True)
        self.view.chosen.connect(self._tell_bound)
        controls = row(self.run, self.preview, self.repeat, self.bar, self.cancel, None, self.save)
        controls.setStretch(3, 20)
        self.controls = QWidget()
        self.controls.setLayout(controls)
        messages = self.status, self.alert, self.notices
        box = column(self.controls, *messages, self.view, self.bound, on=self)
        box.setContentsMargins(14, 2, 14, 8)
        box.setStretch(4, 1)
        self.runner.changed.connect(self._refresh)
        editor.opened.connect(self.runner.clear)
        editor.changed.connect(self.alert.hide)
        editor.changed.connect(self._refresh)
        self._refresh()

    def start(self, planned: Callable[[Document], Plan]) -> None:
        finish_typing(self.window())
        self.alert.hide()
        self._leave_trial(planned(self._editor.document))
        self.runner.start(planned(self._editor.document))

    def show_words(self, words: SweepWords | None) -> None:
        """A scene's words take the place of the page's own."""
        if words != self.view.words:
            self.view.words = words
            self._refresh()

    def _leave_trial(self, wanted: Plan) -> None:
        """An opened trial has changed the seed, from which the same sweep would begin anew."""
        opened, self._opened = self._opened, None
        shown = self.view.summary and self.view.summary.plan
        if shown and opened and opened == self.view.on_stage and [*shown.axes] == [*wanted.axes]:
            self._editor.edit((("seed",), shown.document.scenario.seed))

    def _refresh(self) -> None:
        runner, view, document = self.runner, self.view, self._editor.document
        for idle in (self.run, self.preview, self.repeat):
            idle.setEnabled(not runner.is_running)
        self.cancel.setVisible(runner.is_running)
        self.bar.setVisible(runner.is_running)
        self.save.setEnabled(runner.report is not None and not runner.is_running)
        if runner.error:
            self.alert.display(runner.error)
            runner.error = None
        view.update()
        self.status.setVisible(runner.is_running or view.words is None)
        self.notices.display(
            runner.report.results.notices if runner.report and not view.words else ()
        )
        if runner.report is None:
            view.summary = None
            self._tell_bound()
            self.bar.setRange(0, 0)
            self.status.setText("Starting…" if runner.is_running else "")
            return
        results, seconds_left = runner.report
        plan, finished = results.plan, results.finished
        view.on_stage = plan.find(document)
        if view.summary is None or view.summary.plan is not plan:
            view.setting = view.on_stage[0] if view.on_stage else 0
        view.summary = Summary.of(results, document.scenario.sweep)
        self._tell_bound()
        self.bar.setRange(0, plan.units)
        self.bar.setValue(finished)
        words = [f"{finished:,} of {plan.units:,} trials."]
        if runner.is_running:
            words += [f"About {duration(seconds_left)} left."] if seconds_left else []
        elif finished < plan.units:
            words.append("Stopped. The same sweep resumes from here.")
        if view.on_stage is None and not plan.is_about(document):
            words.append("The scenario has changed since.")
        first = "a point for its trials, and " if plan.axes else ""
        words.append(f"Click {first}a trial to open it on the stage.")
        self.status.setText(" ".join(words))
        if results.failures and not runner.is_running:
            self.alert.display(BalafError(results.describe_failures()))

    def _tell_bound(self) -> None:
        summary = self.view.summary
        words = cautions(summary) if summary else []
        if summary and summary.spec.bound and theory_of(summary) is Theory.QUERIES:
            words.append(in_words(bounds(summary.plan, summary.spec.delta)[self.view.setting]))
        self.bound.setText(" ".join(words))
        self.bound.setVisible(bool(words) and self.view.words is None)

    def _open_trial(self, setting: int, trial: int, learner: int) -> None:
        assert self.view.summary is not None
        plan = self.view.summary.plan
        self._editor.adopt(plan.document.edited(plan.changes(setting, trial)))
        self._opened = setting, trial
        self.trial_opened.emit(trial, learner)

    def _save(self) -> None:
        path, keep = self._editor.document.path, QFileDialog.Option.DontConfirmOverwrite
        folder = path.parent if path and not is_shipped(path) else Path.home()
        offer = str(folder / f"{path.stem if path else 'sweep'}-results")
        if name := QFileDialog.getSaveFileName(self, "Name a folder", offer, options=keep)[0]:
            self.save_to(Path(name))

    def save_to(self, path: Path) -> None:
        """Write the results to a folder, as `balaf sweep` would have."""
        from balaf_gui.sweeps.folder import open_folder, out_of_date

        assert self.runner.report is not None
        assert self.view.summary is not None
        results = self.runner.report.results
        try:
            with open_folder(path, results.plan) as folder:
                folder.add(results.lacking_in(folder.results))
                folder.write_tables(self.view.summary.spec)
                save_figures(self.view.summary, folder.results, path)
        except BalafError as error:
            self.alert.display(error)
        else:
            self.status.setText(" · ".join([f"Saved in {path}", *out_of_date(path)]))
