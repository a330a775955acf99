"""The sweep page: its controls and its progress, above the results."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFileDialog, QProgressBar, QWidget

from balaf_gui.app.editor import Editor
from balaf_gui.app.live_numbers import SweepWords
from balaf_gui.app.sweeping import SweepSession
from balaf_gui.core.errors import BalafError
from balaf_gui.scenario.document import Document
from balaf_gui.scenario.gallery import is_shipped
from balaf_gui.sweeps.bound import Theory, bounds, in_words, theory_of
from balaf_gui.sweeps.labels import cautions
from balaf_gui.sweeps.plan import REPEATS, Plan
from balaf_gui.ui.exploring.sweep.export import save_figures
from balaf_gui.ui.exploring.sweep.results import ResultsView
from balaf_gui.ui.widgets.controls import button, column, label, row
from balaf_gui.ui.widgets.focus import finish_typing
from balaf_gui.ui.widgets.messages import Alert, Notices


class SweepPage(QWidget):
    trial_opened = Signal(int, int)
    """The arguments are the trial's number and the learner that was clicked."""

    def __init__(self, editor: Editor, sweeps: SweepSession) -> None:
        super().__init__()
        self._editor, self.sweeps = editor, sweeps
        self.run = button("Run the sweep", lambda: self.start(Plan.full), "primary")
        self.preview = button("Preview", lambda: self.start(Plan.preview))
        self.repeat = button(f"Repeat {REPEATS} times", lambda: self.start(Plan.repeats))
        self.cancel = button("Cancel", sweeps.stop)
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
        sweeps.changed.connect(self._refresh)
        sweeps.failed.connect(self.alert.display)
        editor.changed.connect(self.alert.hide)
        self._refresh()

    def start(self, planned: Callable[[Document], Plan]) -> None:
        finish_typing(self.window())
        self.sweeps.start(planned)

    def show_words(self, words: SweepWords | None) -> None:
        if words != self.view.words:
            self.view.words = words
            self._refresh()

    def _refresh(self) -> None:
        sweeps, view = self.sweeps, self.view
        results, is_running = sweeps.results, sweeps.is_running
        for idle in (self.run, self.preview, self.repeat):
            idle.setEnabled(not is_running)
        self.cancel.setVisible(is_running)
        self.bar.setVisible(is_running)
        self.alert.setVisible(self.alert.isVisibleTo(self) and not is_running)
        self.save.setEnabled(results is not None and not is_running)
        self.status.setVisible(is_running or view.words is None)
        self.notices.display(results.notices if results and not view.words else ())
        view.display(sweeps.summary, sweeps.on_stage)
        self._tell_bound()
        self.bar.setRange(0, results.plan.units if results else 0)
        self.bar.setValue(results.finished if results else 0)
        first = "a point for its trials, and " if results and results.plan.axes else ""
        hint = f" Click {first}a trial to open it on the stage." if results else ""
        self.status.setText(sweeps.status + hint)

    def _tell_bound(self) -> None:
        summary = self.view.summary
        words = cautions(summary) if summary else []
        if summary and summary.spec.bound and theory_of(summary) is Theory.QUERIES:
            words.append(in_words(bounds(summary.plan, summary.spec.delta)[self.view.setting]))
        self.bound.setText(" ".join(words))
        self.bound.setVisible(bool(words) and self.view.words is None)

    def _open_trial(self, setting: int, trial: int, learner: int) -> None:
        self.sweeps.open_trial(setting, trial)
        self.trial_opened.emit(trial, learner)

    def _save(self) -> None:
        path, keep = self._editor.document.path, QFileDialog.Option.DontConfirmOverwrite
        folder = path.parent if path and not is_shipped(path) else Path.home()
        offer = str(folder / f"{path.stem if path else 'sweep'}-results")
        if name := QFileDialog.getSaveFileName(self, "Name a folder", offer, options=keep)[0]:
            self.save_to(Path(name))

    def save_to(self, path: Path) -> None:
        try:
            notes = self.sweeps.save(path, save_figures)
        except BalafError as error:
            self.alert.display(error)
        else:
            self.status.setText(" · ".join([f"Saved in {path}", *notes]))
