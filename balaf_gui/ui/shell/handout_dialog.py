"""Making a handout from the window, with progress and Cancel."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QProgressBar

from balaf_gui.app.scene_runs import SceneRun
from balaf_gui.core.words import counted, isolated
from balaf_gui.lessons.lesson import Lesson
from balaf_gui.ui.shell.parts import WindowParts
from balaf_gui.ui.teaching.presenting.handout import check_handout, run_scenes, save_handout
from balaf_gui.ui.widgets.controls import (
    button,
    capitalised,
    column,
    label,
    row,
    show_share,
    sized,
    tick_box,
)
from balaf_gui.ui.widgets.loop import jobs_of


class HandoutDialog(QDialog):
    def __init__(self, lesson: Lesson, parts: WindowParts) -> None:
        super().__init__(parts.window)
        self.setWindowTitle("Make a handout")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._lesson, self._parts, self._path = lesson, parts, Path()
        pages = counted(len(lesson.scenes), "page")
        about = label(
            f"“{isolated(lesson.title)}” as a PDF of {pages}, one for each scene.", wrap=True
        )
        self.answers = tick_box("With the answers and the speaker's notes")
        self.status = label("Without them, each question is left open.", "quiet")
        self.bar = QProgressBar(textVisible=False)
        self.cancel, self.save = (
            button("Cancel", self.reject),
            button("Save…", self._start, "primary"),
        )
        self.save.setDefault(True)
        buttons = row(None, self.cancel, self.save)
        box = column(about, self.answers, self.status, self.bar, buttons, on=self, gap=12)
        box.setContentsMargins(16, 14, 16, 14)
        sized(self, least=420)
        self.bar.hide()
        self._jobs = jobs_of(self)
        self._jobs.progressed.connect(self._show_progress)

    def done(self, result: int) -> None:
        self._jobs.cancel(1.0)
        super().done(result)

    def _start(self) -> None:
        lesson, files, with_answers = self._lesson, self._parts.files, self.answers.isChecked()
        ending = "-handout.pdf" if with_answers else "-questions.pdf"
        path = files.choose("Save the handout", ending, stem=lesson.path.stem)
        if path is None:
            return
        with files.reporting():
            check_handout(lesson, path)
            self._path = path
            self._jobs.start(partial(run_scenes, lesson, with_answers), self._save)
            for part in (self.answers, self.save):
                part.setEnabled(False)
            self.bar.show()
            self.resize(self.width(), self.heightForWidth(self.width()))

    def _show_progress(self, task: str, share: float | None) -> None:
        self.status.setText(f"{task}…")
        show_share(self.bar, share)

    def _save(self, outcome: list[SceneRun] | Exception) -> None:
        parts = self._parts
        self.accept()
        if isinstance(outcome, Exception):
            parts.centre.alert.display(outcome)
        else:
            with parts.files.reporting():
                with_answers = self.answers.isChecked()
                notes = save_handout(self._lesson, outcome, with_answers, self._path)
                words = f"Saved as {self._path}.", *map(capitalised, notes[:2])
                parts.centre.saved(" ".join(words))
