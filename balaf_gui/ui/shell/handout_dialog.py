"""Making a handout or a take-home page from the window, with progress and Cancel."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QDialog, QProgressBar

from balaf_gui.app.page_runs import PageScene, as_lesson, run_page
from balaf_gui.app.scene_runs import SceneRun
from balaf_gui.core.words import counted, isolated
from balaf_gui.ui.shell.parts import WindowParts
from balaf_gui.ui.teaching.presenting.handout import (
    check_handout,
    missing_pictures,
    run_scenes,
    save_handout,
)
from balaf_gui.ui.teaching.presenting.page import draw_page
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
        self._lesson, self._parts, self._path = lesson, parts, Path()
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
        self.answers.setEnabled(not self._is_page)
        page = "One file that works offline. It holds no notes or solutions."
        self.status.setText(page if self._is_page else "Without them, each question is left open.")

    def _start(self) -> None:
        lesson, files, with_answers = self._lesson, self._parts.files, self.answers.isChecked()
        ending = "-handout.pdf" if with_answers else "-questions.pdf"
        path = files.choose(
            "Save the handout", ".html" if self._is_page else ending, stem=lesson.path.stem
        )
        if path is None:
            return
        with files.reporting():
            check_handout(lesson, path)
            self._path = path
            if path.suffix.lower() == ".html":
                self._jobs.start(partial(run_page, lesson), self._draw)
            else:
                self._jobs.start(partial(run_scenes, lesson, with_answers), self._save)
            for part in (self.kind, self.answers, self.save):
                part.setEnabled(False)
            self.bar.show()
            self.resize(self.width(), self.heightForWidth(self.width()))

    def _show_progress(self, task: str, share: float | None) -> None:
        self.status.setText(f"{task}…")
        show_share(self.bar, share)

    def _draw(self, outcome: list[PageScene] | Exception) -> None:
        if isinstance(outcome, Exception):
            self._save(outcome)
        else:
            notes = missing_pictures([each.takes[0].timeline[0] for each in outcome], "scene")
            self._draw_next(draw_page(self._lesson, outcome, self._path), notes)

    def _draw_next(self, frames: Iterator[float], notes: list[str]) -> None:
        """Qt draws on this thread, so Cancel is heard between two frames."""
        if not self.isVisible():
            return
        with self._parts.files.reporting():
            if (share := next(frames, None)) is not None:
                self._show_progress("Drawing the frames", share)
                QTimer.singleShot(1, self, lambda: self._draw_next(frames, notes))
                return
            self._say_saved(notes)
        self.accept()

    def _say_saved(self, notes: list[str]) -> None:
        words = f"Saved as {self._path}.", *map(capitalised, notes[:2])
        self._parts.centre.saved(" ".join(words))

    def _save(self, outcome: list[SceneRun] | Exception) -> None:
        parts = self._parts
        self.accept()
        if isinstance(outcome, Exception):
            parts.centre.alert.display(outcome)
        else:
            with parts.files.reporting():
                with_answers = self.answers.isChecked()
                self._say_saved(save_handout(self._lesson, outcome, with_answers, self._path))
