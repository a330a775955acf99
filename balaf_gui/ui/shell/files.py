"""New, open, save and the recent files. Nothing replaces unsaved work without a question."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from balaf_gui.app.editor import Editor
from balaf_gui.app.homework import HomeworkSession
from balaf_gui.app.room.host import RoomHost
from balaf_gui.core.errors import BalafError, Place
from balaf_gui.core.files import answers_folder, beside
from balaf_gui.core.words import counted, isolated
from balaf_gui.datasets.tables.keys import TABLE_FILTER, is_table
from balaf_gui.lessons.homework import hand_in
from balaf_gui.lessons.homework.students_copy import lesson_in
from balaf_gui.lessons.lesson import Lesson, is_lesson
from balaf_gui.recordings import unfinished
from balaf_gui.recordings.file import SUFFIX, is_recording
from balaf_gui.recordings.recorder import RecordingFile, open_file
from balaf_gui.scenario.gallery import blank, is_shipped
from balaf_gui.scenario.starters import with_folder
from balaf_gui.ui.data.changes import has_table
from balaf_gui.ui.data.dialog import ImportDialog
from balaf_gui.ui.widgets.focus import finish_typing
from balaf_gui.ui.widgets.messages import ask

_OURS = "*.toml *.balaf *.homework"
_FILTER = f"All that BALAF opens ({_OURS} *.zip {TABLE_FILTER.partition('(')[2]};;All files (*)"
_MAX_RECENT = 12
Button = QMessageBox.StandardButton


class Files(QObject):
    failed = Signal(object)
    saved = Signal()
    class_chosen = Signal(Path)
    """The signal carries a folder or ZIP file of homework or recordings."""
    imported = Signal()
    lesson_chosen = Signal(Lesson)

    def __init__(
        self, editor: Editor, homework: HomeworkSession, settings: QSettings, window: QWidget
    ) -> None:
        super().__init__(window)
        self._editor, self._settings, self._window = editor, settings, window
        self._homework, self._ask = homework, partial(ask, window)
        self._written_to: dict[Path, Path] = {}
        """From each folder in which a dialog would start, the user last went to another."""
        self.remember()

    @property
    def recent(self) -> list[Path]:
        stored = self._settings.value("recent", [], list)
        return [Path(name) for name in stored] if isinstance(stored, list) else []

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """A `BalafError` ends this block, and is shown to the user."""
        try:
            yield
        except BalafError as error:
            self.failed.emit(error)

    def new(self) -> None:
        if self.may_discard():
            self._editor.open(blank())

    def browse(self, folder: Path | None = None) -> None:
        start = str(folder or self.folder)
        if name := QFileDialog.getOpenFileName(self._window, "Open", start, _FILTER)[0]:
            self.open(Path(name))

    def browse_folder(self) -> None:
        if path := self.pick("Choose a folder of data, recordings or homework", is_folder=True):
            self.open(path)

    def pick(self, title: str, *, is_folder: bool) -> Path | None:
        """Ask for a folder or a table to read."""
        start, kinds = str(self.folder), f"{TABLE_FILTER};;All files (*)"
        if is_folder:
            name = QFileDialog.getExistingDirectory(self._window, title, start)
        else:
            name = QFileDialog.getOpenFileName(self._window, title, start, kinds)[0]
        return Path(name) if name else None

    def open(self, path: Path) -> bool:
        """The file takes this scenario's place. So does a scenario for new data."""
        with self.reporting():
            if os.path.isdir(path):  # noqa: PTH112 (never raises)
                return self._open_folder(path)
            if path.suffix.lower() == ".zip":
                self.class_chosen.emit(path)
                return True
            if hand_in.is_hand_in(path):
                return self._resume(path)
            if is_table(path):
                return self._import(path)
            lesson = Lesson.open(path) if is_lesson(path) else None
            if lesson is None:
                open_file(path)  # A bad file is reported before any question about unsaved work.
            if self.may_discard():
                if lesson:
                    self.lesson_chosen.emit(lesson)
                else:
                    self._editor.open(*open_file(path))  # It may be saved anew.
                if is_recording(path) and self._editor.document.scenario.dataset.is_own:
                    self.imported.emit()
                self.remember(path.absolute())
                return True
        return False

    def reimport(self) -> None:
        document = self._editor.document
        if name := document.scenario.files.get(("dataset", "path")):
            self._import(beside(document.folder, name))

    def save(self) -> bool:
        finish_typing(self._window)
        path = self._own_path
        if path and self._editor.saved.differs_on_disk():
            words = f"{path.name} was changed by another program. Save over those changes?"
            answer = self._ask(words, Cancel="Cancel", Save="Save as…", Discard="Save over them")
            if answer != Button.Discard:
                return answer == Button.Save and self.save_as()
        return self._write(path) if path else self.save_as()

    def save_as(self) -> bool:
        finish_typing(self._window)
        path = self.choose("Save the scenario", ".toml", "", "", self._own_path)
        return path is not None and self._write(path)

    def save_answers(self, recording_file: RecordingFile) -> Path | None:
        """A class's view knows a student by the file's name alone."""
        named = recording_file.journal and recording_file.journal.path
        stem = named.stem if named and named.parent != answers_folder() else "your-name"
        path = self.choose("Save the recording", SUFFIX, "", stem, recording_file.kept_in)
        editor = self._editor
        with self.reporting():
            if path:
                is_current = recording_file is editor.recording_file
                document = editor.document if is_current else recording_file.recording.document
                editor.recorder.save_as(document, path)
                editor.recorded.emit()
            return path
        return None

    def choose(
        self, title: str, ending: str, kinds: str = "", stem: str = "", saved_in: Path | None = None
    ) -> Path | None:
        """Ask for a file to write that is no input. Each of the kinds reads as "PNG (*.png)"."""
        document, suffix = self._editor.document, ending.rpartition(".")[2]
        path = document.path or Path(document.scenario.files.get(("dataset", "path"), "scenario"))
        start = self._written_to.get(folder := self.folder, folder)
        dialog = QFileDialog(self._window, title, str(start), kinds or f"*.{suffix}")
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(suffix)
        dialog.filterSelected.connect(
            lambda kind: dialog.setDefaultSuffix(Path(kind.strip(")")).suffix)
        )
        dialog.selectFile((stem or path.stem) + ending)
        chosen = dialog.selectedFiles() if dialog.exec() else []
        dialog.deleteLater()
        with self.reporting():
            for name in chosen:
                self._editor.document.check_output(Path(name), saved_in)
                self._written_to[folder] = Path(name).parent
            return Path(chosen[0]) if chosen else None
        return None

    def may_discard(self) -> bool:
        finish_typing(self._window)
        for recording_file in self._editor.recorder.only_in_memory:
            words = "Your answers could not be written to disk. Save them somewhere else?"
            answer = self._ask(words, Save="Save as…", Discard="Lose them", Cancel="Cancel")
            is_saved = answer == Button.Save and self.save_answers(recording_file)
            if not is_saved and answer != Button.Discard:
                return False
        if not self._homework.save():
            words = "Your homework could not be saved. To keep it, cancel and hand it in."
            if self._ask(words, Cancel="Cancel", Discard="Lose it") != Button.Discard:
                return False
        if not self._editor.is_modified or self._homework.keeps_the_stage:
            return True
        words = f"Save the changes to “{isolated(self._editor.document.scenario.title)}”?"
        kept = self._editor.recording_file
        if kept and kept.kept_in and kept.recording.answers:
            words += "\nThis is about its set-up. Your answers are saved either way."
        answer = self._ask(words, Save="Save", Discard="Don't save", Cancel="Cancel")
        return self.save() if answer == Button.Save else answer == Button.Discard

    def may_end(self, room: RoomHost) -> bool:
        try:
            room.end()
        except BalafError as error:
            words = (
                f"The class's votes are not in a table yet: {error}\nBALAF keeps them, and tries "
                "again with the next room. To save them elsewhere now, cancel and open the room."
            )
            return self._ask(words, Cancel="Cancel", Discard="Quit") == Button.Discard
        return True

    def _open_folder(self, path: Path) -> bool:
        if not any(any(path.rglob(f"*{suffix}")) for suffix in (hand_in.SUFFIX, SUFFIX)):
            opened = self._offer_earlier(path, "folder")
            return self._start_with(with_folder(blank(), path)) if opened is None else opened
        self.class_chosen.emit(path)
        return True

    def _resume(self, path: Path) -> bool:
        lesson = lesson_in(hand_in.read_hand_in(path), path)
        if not self.may_discard():
            return False
        self._homework.resume(lesson, hand_in.read_hand_in(path), path)  # It may be saved anew.
        self.remember(path.absolute())
        return True

    def _offer_earlier(self, path: Path, noun: str) -> bool | None:
        """Say whether earlier answers were opened. None means that the data starts afresh."""
        if earlier := unfinished.latest(path):
            words = f"You gave {counted(earlier[1].answers, 'answer')} about this {noun} before."
            answer = self._ask(words, Yes="Continue", No="Start again", Cancel="Cancel")
            if answer != Button.No:
                return answer == Button.Yes and self.open(earlier[0])
        return None

    def _import(self, path: Path) -> bool:
        is_own = has_table(self._editor.document, path)
        if not is_own and (opened := self._offer_earlier(path, "table")) is not None:
            return opened
        dialog = ImportDialog(self._editor.document if is_own else blank(), path, self._window)
        changes = dialog.preview.changes if dialog.exec() else []
        dialog.deleteLater()
        if is_own:
            self._editor.edit(*changes)
        return bool(changes) and (is_own or self._start_with(changes))

    def _start_with(self, changes: list[tuple[Place, object]]) -> bool:
        """New data is a new scenario, so that Save cannot put it over the one that was open."""
        if not self.may_discard():
            return False
        self._editor.open(blank().edited(changes), saved=blank())
        self.imported.emit()
        return True

    @property
    def _own_path(self) -> Path | None:
        """A shipped scenario, a lesson or a recording is never saved over."""
        path = self._editor.document.path
        is_other = path is None or is_shipped(path) or is_recording(path) or is_lesson(path)
        return None if is_other else path

    @property
    def folder(self) -> Path:
        """Dialogs start beside the user's own scenario or data, or else their latest file."""
        document = self._editor.document
        data = document.scenario.files.get(("dataset", "path"))
        path = document.path or (beside(document.folder, data) if data else None)
        known = [path] if path and not is_shipped(path) else self.recent
        known = [each for each in known if each.parent != answers_folder()]
        return known[0].parent if known else Path.home()

    def _write(self, path: Path) -> bool:
        with self.reporting():
            self._editor.save_as(path)
            self.remember()
            self.saved.emit()
            return True
        return False

    def remember(self, path: Path | None = None) -> None:
        path = path or self._editor.document.path
        if path and not is_shipped(path):
            paths = [path, *(other for other in self.recent if other != path)]
            self._settings.setValue("recent", [str(each) for each in paths[:_MAX_RECENT]])
