"""The open scenario and a person's answers, with their undo. Every change goes through here."""

from collections.abc import Hashable
from dataclasses import replace
from pathlib import Path
from typing import Literal

from balaf_gui.app.signals import Signal
from balaf_gui.core.data import Dataset
from balaf_gui.core.errors import Place
from balaf_gui.recordings.entries import Action, UndoEntry
from balaf_gui.recordings.recorder import Recorder, RecordingFile
from balaf_gui.recordings.recording import Recording
from balaf_gui.scenario.document import Document
from balaf_gui.scenario.gallery import is_shipped


class Editor:
    def __init__(self, document: Document, recorder: Recorder) -> None:
        self.opened: Signal[[]] = Signal()
        self.changed: Signal[[]] = Signal()
        """Emitted after any change of the scenario, including the opening of a file."""
        self.recorded: Signal[[]] = Signal()
        self.recorder = Recorder()
        self.openings = 0
        self.open(document, recorder)

    @property
    def document(self) -> Document:
        return self._versions[self._at]

    @property
    def is_labelling(self) -> bool:
        return self.document.scenario.oracle.is_human

    @property
    def is_modified(self) -> bool:
        """An imported table has no scenario file, and its set-up is saved with the answers."""
        now, saved = self.document, self.saved
        if now.path and is_shipped(now.path) and now.pins == saved.pins:
            # Moving an example's sliders is play. Drawing on it or adding to it is work.
            return _outline(now.scenario.model_dump()) != _outline(saved.scenario.model_dump())
        kept = self.recording_file
        is_its_file = kept and kept.kept_in and now.path in (None, kept.kept_in)
        is_recorded = kept and is_its_file and _is_same(kept.recording.document, now)
        return not (is_recorded or _is_same(now, saved))

    @property
    def can_undo(self) -> bool:
        return self._at > 0 or self._turns_answers("undo")

    @property
    def can_redo(self) -> bool:
        return self._at + 1 < len(self._versions) or self._turns_answers("redo")

    @property
    def recording(self) -> Recording | None:
        """A file that was only just made for the answers has nothing to replay."""
        recording = self.recorder.recording(self.document)
        return None if recording is None or recording.is_blank else recording

    @property
    def recording_file(self) -> RecordingFile | None:
        return self.recorder.recording_file(self.document)

    def record(self, data: Dataset, *actions: Action) -> None:
        """The actions are on disk, or their file has a warning, before any listener is told."""
        self.recorder.add(self.document, data, *actions)
        self.recorded.emit()

    def start_afresh(self) -> None:
        self.recorder.set_aside(self.document)
        self.recorded.emit()

    def open(
        self, document: Document, recorder: Recorder | None = None, saved: Document | None = None
    ) -> None:
        """A document that is not on disk yet counts as a change of `saved`."""
        self.recorder.close()
        self.recorder = recorder or Recorder()
        if document.path:
            document = replace(document, path=document.path.absolute())
        self._versions = [document]
        self._at = 0
        self._gesture: Hashable = None
        self.saved = saved or document
        self.openings += 1
        self.opened.emit()
        self.changed.emit()

    def edit(self, *changes: tuple[Place, object], gesture: Hashable = None) -> None:
        """After a `BalafError` nothing has changed. One gesture is one step of undo."""
        self.adopt(self.document.edited(changes), gesture)

    def adopt(self, edited: Document, gesture: Hashable = None) -> None:
        if self.document.path and edited.path != self.document.path:
            edited = edited.moved_to(self.document.path)
        if _is_same(edited, self.document):
            return
        if gesture is None or gesture != self._gesture:
            self._at += 1
        self._versions[self._at :] = [edited]
        self._gesture = gesture
        self.changed.emit()

    def undo(self) -> None:
        self._turn("undo", -(self._at > 0))

    def redo(self) -> None:
        self._turn("redo", self._at + 1 < len(self._versions))

    def save_as(self, path: Path) -> None:
        self.saved = self.document.saved_as(path)
        self._versions = [version.moved_to(path) for version in self._versions]
        for file in self.recorder.recording_files:  # Undo would take the new paths for an edit.
            file.recording = file.recording.under(file.recording.document.moved_to(path))
        self.changed.emit()

    def _turns_answers(self, way: Literal["undo", "redo"]) -> bool:
        """An edit that was made since the last answer is undone first."""
        recording = file.recording if (file := self.recording_file) else None
        if recording is None or recording.document.scenario != self.document.scenario:
            return False
        if recording.is_room:  # Its answers are the students' own to take back.
            return False
        return recording.can_undo if way == "undo" else recording.can_redo

    def _turn(self, way: Literal["undo", "redo"], steps: int) -> None:
        if self._turns_answers(way) and (file := self.recording_file):
            file.recording = file.recording.plus(UndoEntry(event=way))
            file.write()
            self.recorded.emit()
            return
        self._at += steps
        self._gesture = None
        self.changed.emit()


def _is_same(one: Document, other: Document) -> bool:
    return one.scenario == other.scenario and one.pins == other.pins


def _outline(value: object) -> object:
    """Keep the parts of a scenario and their names, and leave out what sliders and ticks set."""
    if isinstance(value, dict):
        return {key: _outline(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [*map(_outline, value)]
    return None if isinstance(value, int | float) else value
