"""Making a handout or a take-home page from the window, with progress and Cancel."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QDialog, QProgressBar

from balaf_gui.app.page_runs import as_lesson
from balaf_gui.core.words import counted, isolated
from balaf_gui.ui.shell.parts import WindowParts
from balaf_gui.ui.teaching.presenting.handout import Handout
from balaf_gui.ui.widgets.controls import (
    button,
    capitalised,
    column,
    combo,
    label,
    row,
    show_share,
    sized,
    tick_box,
)
from balaf_gui.ui.widgets.loop import jobs_of


class HandoutDialog(QDialog):
    def __init__(self, parts: WindowParts) -> None:
        super().__init__(parts.window)
        self.setWindowTitle("Make a handout")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        lesson = parts.app.view.state.lesson or as_lesson(parts.app.editor.document)
        self._lesson, self._parts = lesson, parts
        about, self.kind = label(f"“{isolated(lesson.title)}” as", wrap=True), combo()
        self.kind.setAccessibleName("Kind of file")
        if parts.app.view.state.lesson:
            self.kind.addItem(f"a PDF of {counted(len(lesson.scenes), 'page')}", ".pdf")
        self.kind.addItem("a web page with sliders, for any phone or laptop", ".html")
        self.answers = tick_box("With the answers and the speaker's notes")
        self.status = label(role="quiet")
        self.bar = QProgressBar(textVisible=False)
        self.cancel, self.save = (
            button("Cancel", self.reject),
            button("Save…", self._start, "primary"),
        )
        self.save.setDefault(True)
        buttons = row(None, self.cancel, self.save)
        box = column(
            about, self.kind, self.answers, self.status, self.bar, buttons, on=self, gap=12
        )
        box.setContentsMargins(16, 14, 16, 14)
        sized(self, least=420)
        self.bar.hide()
        self._jobs = jobs_of(self)
        self._jobs.progressed.connect(self._show_progress)
        self.kind.currentIndexChanged.connect(self._show_kind)
        self._show_kind()

    def done(self, result: int) -> None:
        self._jobs.cancel(1.0)
        super().done(result)

    def _show_kind(self) -> None:
        self._is_page = self.kind.currentData() == ".html"
        self.answers.setChecked(False)
        self.answers.setHidden(self._is_page)
        page = "One file that works offline. It holds no notes or solutions."
        self.status.setText(page if self._is_page else "Without them, each question is left open.")

    def _start(self) -> None:
        lesson, files, with_answers = self._lesson, self._parts.files, self.answers.isChecked()
        ending = ".html" if self._is_page else "-handout.pdf" if with_answers else "-questions.pdf"
        path = files.choose("Save the handout", ending, stem=lesson.path.stem)
        if path is None:
            return
        with files.reporting():
            handout = Handout(lesson, path, with_answers)
            self._jobs.start(handout.run, partial(self._draw, path, handout.draw()))
            for part in (self.kind, self.answers, self.save):
                part.setEnabled(False)
            self.bar.show()
            self.resize(self.width(), self.heightForWidth(self.width()))

    def _show_progress(self, task: str, share: float | None) -> None:
        self.status.setText(f"{task}…")
        show_share(self.bar, share)

    def _draw(self, path: Path, frames: Iterator[float], notes: list[str] | Exception) -> None:
        """Qt draws on this thread, so Cancel is heard between two frames."""
        if isinstance(notes, Exception):
            self._parts.centre.alert.display(notes)
        elif self.isVisible():
            with self._parts.files.reporting():
                if (share := next(frames, None)) is not None:
                    self._show_progress("Drawing the frames", share)
                    QTimer.singleShot(1, self, partial(self._draw, path, frames, notes))
                    return
                words = f"Saved as {path}.", *map(capitalised, notes[:2])
                self._parts.centre.saved(" ".join(words))
        self.accept()
