"""The commands for homework."""

import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFileDialog

from balaf_gui.core.errors import BalafError, listed
from balaf_gui.core.words import isolated
from balaf_gui.learners.by_hand import ByHand
from balaf_gui.lessons.homework.hand_in import SUFFIX
from balaf_gui.lessons.homework.mark_sheet import MarkSheet, file_stem
from balaf_gui.lessons.homework.marking import MarkedStudent, check_marking_copy
from balaf_gui.lessons.homework.students_copy import save_students_copy
from balaf_gui.recordings.recorder import Recorder, RecordingFile
from balaf_gui.ui.shell.parts import WindowParts
from balaf_gui.ui.teaching.homework.hand_in_dialog import HandInDialog
from balaf_gui.ui.teaching.homework.panel import ExercisePanel

if TYPE_CHECKING:
    from balaf_gui.ui.teaching.homework.marks_dialog import MarksDialog


class Homework:
    def __init__(self, parts: WindowParts) -> None:
        self._parts = parts
        self.session = parts.app.homework
        self.panel = ExercisePanel(parts.app, parts.centre.setFocus)
        self.marks: MarksDialog | None = None
        self.commands: dict[str, Callable[[], object]] = {
            "homework.hand-in": self.hand_in,
            "homework.mark": self.browse,
        }
        parts.lesson_panel.extras.addWidget(self.panel)
        parts.files.marking_chosen.connect(self.mark)
        self.session.failed.connect(parts.files.failed.emit)
        self.panel.copy.clicked.connect(lambda: self.save_students_copy())

    def hand_in(self) -> None:
        session, files = self.session, self._parts.files
        dialog = HandInDialog(session, self._parts.window)
        name = dialog.name.text() if dialog.exec() else ""
        dialog.deleteLater()
        if not name:
            return
        session.sign(name, dialog.student_id.text())
        stem = file_stem(f"{name} - {session.draft.lesson}")
        with files.reporting():
            if path := files.choose("Save the file to hand in", SUFFIX, "", stem, session.path):
                session.hand_in(path)
                self._parts.centre.alert.hide()
                self._parts.centre.news.say(f"Saved {path}. Send that file to your lecturer.")

    def save_students_copy(self) -> None:
        lesson, files = self.session.lesson, self._parts.files
        assert lesson is not None
        stem = f"{lesson.path.stem}-for-students"
        with files.reporting():
            check_marking_copy(lesson)
            if path := files.choose("Save a copy without answers", ".toml", stem=stem):
                save_students_copy(lesson, path)
                self._parts.centre.news.say(f"Saved {path}. Hand that out, and keep your own.")

    def browse(self) -> None:
        window, start = self._parts.window, str(self._parts.files.folder)
        if name := QFileDialog.getExistingDirectory(window, "Choose a folder of homework", start):
            self.mark(Path(name))

    def mark(self, folder: Path) -> None:
        from balaf_gui.ui.teaching.homework.marks_dialog import MarksDialog

        self._parts.centre.news.hide()  # It may lead back to earlier marks.
        if self.marks:
            self.marks.close()
            self.marks.deleteLater()
        self.marks = MarksDialog(folder, self._parts.files.recent, self._parts.window)
        self.marks.stage_wanted.connect(self._put_on_stage)
        self.marks.class_wanted.connect(self._open_class)
        self.marks.addAction(self._dark_theme)
        self.marks.show()

    @property
    def _dark_theme(self) -> QAction:
        actions = self._parts.window.actions()
        return next(each for each in actions if each.shortcut().toString() == "Ctrl+D")

    def _put_on_stage(self, sheet: MarkSheet, student: MarkedStudent, index: int) -> None:
        """Their file is not changed: further answers go to a recording of the lecturer's own."""
        app, news, marks = self._parts.app, self._parts.centre.news, self.marks
        assert marks is not None
        try:
            document, recording = sheet.stage_work(student, index)
        except BalafError as error:
            marks.alert.display(error)
            return
        if not self._parts.files.may_discard():
            return
        kept = RecordingFile(recording, None, kept_in=student.path) if recording else None
        app.editor.open(document, Recorder(kept))
        scenario = document.scenario
        chosen = [len(each.items) for each in scenario.learners if isinstance(each, ByHand)]
        if not recording:
            app.player.seek(max(chosen, default=scenario.budget), beyond_the_end=True)

        def come_back() -> None:
            news.hide()
            marks.show()

        marks.hide()
        words = f"This is the work of {isolated(student.name)} on “{sheet.titles[index]}”."
        news.say(words, "Back to the marks", come_back)

    def _open_class(self, sheet: MarkSheet, index: int) -> None:
        """The class view reads files, so the recordings are unpacked until the window closes."""
        from balaf_gui.ui.teaching.classroom.dialog import ClassDialog

        assert self.marks is not None
        unpacked = tempfile.mkdtemp(prefix="balaf-")
        self._parts.window.destroyed.connect(lambda: shutil.rmtree(unpacked, ignore_errors=True))
        folder = Path(unpacked, file_stem(sheet.titles[index]) or "Recordings")
        folder.mkdir()
        if faults := sheet.save_recordings(index, folder):
            self.marks.alert.display(BalafError(f"left out of the class view: {listed(faults)}"))
        window, marks = self._parts.window, self.marks
        self._parts.dialogs.open_class(folder, self._dark_theme)
        dialog = window.findChildren(ClassDialog)[-1]
        dialog.export_folder = sheet.marked.submissions.folder.parent
        dialog.picked.connect(marks.hide)
        dialog.finished.connect(
            lambda: QTimer.singleShot(0, marks, lambda: marks.setVisible(window.isVisible()))
        )
