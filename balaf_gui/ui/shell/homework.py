"""The commands for homework and the class view."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QDialog

from balaf_gui.learners.by_hand import ByHand
from balaf_gui.lessons.homework.hand_in import SUFFIX
from balaf_gui.lessons.homework.mark_sheet import file_stem
from balaf_gui.lessons.homework.marking import check_marking_copy
from balaf_gui.lessons.homework.stage_work import StageWork
from balaf_gui.lessons.homework.students_copy import save_students_copy
from balaf_gui.recordings.recorder import Recorder, RecordingFile
from balaf_gui.ui.shell.parts import WindowParts
from balaf_gui.ui.teaching.homework.hand_in_dialog import HandInDialog
from balaf_gui.ui.teaching.homework.panel import ExercisePanel


class Homework:
    def __init__(self, parts: WindowParts) -> None:
        self._parts = parts
        self.session = parts.app.homework
        self.panel = ExercisePanel(parts.app, parts.centre.setFocus)
        parts.lesson_panel.extras.addWidget(self.panel)
        parts.files.class_chosen.connect(self.open_class)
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
        """Show the class whose answers are on stage, or else ask for a folder."""
        kept, files = self._parts.app.editor.recording_file, self._parts.files
        if kept and kept.kept_in and (kept.recording.is_room or kept.recording.labellers):
            self.open_class(kept.kept_in)
        elif folder := files.pick("Choose a folder of homework or recordings", is_folder=True):
            self.open_class(folder)

    def open_class(self, folder: Path) -> None:
        from balaf_gui.ui.teaching.classroom.dialog import ClassDialog

        window = self._parts.window
        self._parts.centre.news.hide()  # It may lead back to an earlier class.
        for earlier in window.findChildren(ClassDialog):
            earlier.close()
        dialog = ClassDialog(folder, self._parts.files.recent, window)
        dialog.names.setChecked(self._parts.app.view.state.names)
        dialog.stage_wanted.connect(partial(self._put_on_stage, dialog))
        dialog.addActions([a for a in window.actions() if a.objectName() == "view.dark"])
        dialog.show()

    def _put_on_stage(self, dialog: QDialog, work: StageWork, path: Path, words: str) -> None:
        """Their file is not changed: further answers go to a recording of the lecturer's own."""
        app, news, (document, recording) = self._parts.app, self._parts.centre.news, work
        if not self._parts.files.may_discard():
            return
        kept = RecordingFile(recording, None, kept_in=path) if recording else None
        app.editor.open(document, Recorder(kept))
        scenario = document.scenario
        chosen = [len(each.items) for each in scenario.learners if isinstance(each, ByHand)]
        if not recording:
            app.player.seek(max(chosen, default=scenario.budget), beyond_the_end=True)

        def come_back() -> None:
            news.hide()
            dialog.show()

        dialog.hide()  # It always lies over the main window, so it has to make way.
        news.say(words, "Back to the class", come_back)
