"""Making a handout or a take-home page from the window, with progress and Cancel."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QInputDialog, QProgressBar, QProgressDialog

from balaf_gui.app.page_runs import as_lesson
from balaf_gui.ui.shell.parts import WindowParts
from balaf_gui.ui.teaching.presenting.handout import Handout, run_handout
from balaf_gui.ui.widgets.controls import capitalised, show_share
from balaf_gui.ui.widgets.loop import jobs_of


def make_a_handout(parts: WindowParts) -> None:
    lesson, title = parts.app.view.state.lesson, "Make a handout"
    own, noun = lesson or as_lesson(parts.app.editor.document), "lesson" if lesson else "scenario"
    pdfs = {
        "This lesson as a PDF, with each question left open": (own, "-questions.pdf"),
        "This lesson as a PDF, with the answers and your notes": (own, "-handout.pdf"),
    }
    kinds = (pdfs if lesson else {}) | {
        f"This {noun} as a web page, with sliders": (own, ".html"),
        "The tour as a web page": (None, ".html"),
    }
    words = "A web page is one file that works offline.\nIt holds no notes or solutions."
    kind, is_chosen = QInputDialog.getItem(parts.window, title, words, [*kinds], editable=False)
    if is_chosen:
        source, ending = kinds[kind]
        if path := parts.files.choose(title, ending, stem=source.path.stem if source else "tour"):
            dialog = HandoutDialog(parts, path)
            dialog.jobs.start(
                partial(run_handout, source, path, ending == "-handout.pdf"), dialog.draw
            )
            dialog.open()


class HandoutDialog(QProgressDialog):
    def __init__(self, parts: WindowParts, path: Path) -> None:
        super().__init__(parts.window, labelText="Running…")
        self.setMinimumWidth(360)
        self.setWindowTitle("Make a handout")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._parts, self._path, self._bar, self.jobs = parts, path, QProgressBar(), jobs_of(self)
        self.setBar(self._bar)
        self.jobs.progressed.connect(self._show_progress)
        self.canceled.connect(self.reject)
        self.finished.connect(lambda: self.jobs.cancel(1.0))

    def draw(self, handout: Handout | Exception) -> None:
        """Qt draws on this thread, so Cancel is heard between two frames."""
        if isinstance(handout, Exception):
            self._parts.centre.alert.display(handout)
        elif self.isVisible():
            with self._parts.files.reporting():
                if (share := next(handout.frames, None)) is not None:
                    self._show_progress("Drawing the frames", share)
                    QTimer.singleShot(1, self, partial(self.draw, handout))
                    return
                words = f"Saved as {self._path}.", *map(capitalised, handout.notes[:2])
                self._parts.centre.saved(" ".join(words))
        self.accept()

    def _show_progress(self, task: str, share: float | None) -> None:
        self.setLabelText(f"{task}…")
        show_share(self._bar, share)
