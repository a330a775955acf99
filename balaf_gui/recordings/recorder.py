"""The recordings of one opened file, each kept on disk as it grows.

There is one for each set of items that the scenario's edits have led to, so undoing a change of
data brings its answers back. If a file cannot be written, the answers stay in memory and go to a
file in the answers folder as well.
"""

import contextlib
import os
import re
import uuid
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path

from balaf_gui.core.data import Dataset
from balaf_gui.core.errors import BalafError
from balaf_gui.core.files import answers_folder, why
from balaf_gui.recordings import file, unfinished
from balaf_gui.recordings.entries import Action, ScenarioEntry
from balaf_gui.recordings.journal import Journal, TakenError, save
from balaf_gui.recordings.recording import Recording
from balaf_gui.scenario.document import Document


@dataclass
class RecordingFile:
    recording: Recording
    journal: Journal | None
    """This is the file that the user named or opened."""
    kept_in: Path | None = None
    """The file that is up to date, or None if the latest answers are only in memory."""
    warning: str = ""
    is_finished: bool = False
    is_written_to: bool = False
    """This is true once it has been added to. Looking at a recording changes nothing."""

    def write(self) -> None:
        faults, before, self.kept_in = [], self.kept_in, None
        self.is_written_to = True
        for journal in self._journals:
            try:
                if journal is not self.journal:
                    journal.path.parent.mkdir(parents=True, exist_ok=True)
                journal.write(self.recording)
                self.kept_in = journal.path
                break
            except TakenError as error:
                faults.append(f"{journal.path} {error.cause}")
            except OSError as error:
                faults.append(f"{journal.path} cannot be written: {why(error)}.")
        if self.kept_in is None:
            self.warning = f"{faults[0]} Your answers are only in memory: save the recording."
            return
        self.warning = f"{faults[0]} Your answers are kept in {self.kept_in}." if faults else ""
        if before and before != self.kept_in:
            unfinished.forget(before)
        unfinished.mark(self.kept_in)

    def remove(self, labeller: str) -> None:
        """Take a person's name and answers out of the recording, and out of its files."""
        rest = self.recording.without(labeller)
        for journal in self._journals:
            if journal.path.is_file():
                try:
                    journal.rewrite(rest)
                except OSError as error:
                    cause = f"cannot be written: {why(error)}."
                    raise BalafError(cause, file=journal.path) from error
        self.recording = rest

    def close(self) -> None:
        if self.is_finished and self.kept_in:
            unfinished.forget(self.kept_in)
        for journal in self._journals:
            journal.close()

    @cached_property
    def _journals(self) -> list[Journal]:
        """The last is a spare in the answers folder, whose file is made only if it is needed."""
        title = "-".join(re.findall(r"\w+", self.recording.document.scenario.title))[:40]
        name = f"{datetime.now():%Y-%m-%d-%H%M}-{title}-{uuid.uuid4().hex[:4]}{file.SUFFIX}"
        return [*filter(None, [self.journal]), Journal(answers_folder() / name)]


class Recorder:
    def __init__(
        self, recording_file: RecordingFile | None = None, destination: Journal | None = None
    ) -> None:
        self.recording_files = [recording_file] if recording_file else []
        self._destination = destination
        """This file takes the first answers, whatever the scenario is by then."""
        self._latest: tuple[object, Recording] | None = None

    def recording_file(self, document: Document) -> RecordingFile | None:
        fitting = (each for each in self.recording_files if each.recording.fits(document.scenario))
        return next(fitting, None)

    def recording(self, document: Document) -> Recording | None:
        """The result is cached. An edit of the scenario is written with the next action."""
        if (kept := self.recording_file(document)) is None:
            return None
        key = kept.recording, document.scenario
        if self._latest is None or self._latest[0] != key:
            self._latest = key, kept.recording.under(document)
        return self._latest[1]

    @property
    def only_in_memory(self) -> list[RecordingFile]:
        unsaved = (each for each in self.recording_files if each.kept_in is None)
        return [each for each in unsaved if each.recording.answers]

    def begin(self, document: Document, data: Dataset) -> None:
        """A file that was named for the answers is made at once, so that a fault shows early."""
        if self._destination:
            self.add(document, data)

    def add(self, document: Document, data: Dataset, *actions: Action) -> RecordingFile:
        blank = next((each for each in self.recording_files if each.recording.is_blank), None)
        if (kept := self.recording_file(document) or blank) is None:
            kept = RecordingFile(Recording.of(document, data), self._destination)
            self.recording_files.append(kept)
            self._destination = None
        kept.recording = kept.recording.added(document, data, actions)
        kept.write()
        return kept

    def save_as(self, document: Document, path: Path) -> None:
        """Save the recording, and write later answers to the new file."""
        recording_file = self.recording_file(document)
        assert recording_file is not None
        recording, kept_in = recording_file.recording.under(document), recording_file.kept_in
        if kept_in and os.path.realpath(kept_in) == os.path.realpath(path):
            if recording is not recording_file.recording:  # The set-up was edited since.
                recording_file.recording = recording
                recording_file.write()
            return
        size = save(recording, path)
        is_finished, recording_file.is_finished = recording_file.is_finished, True
        recording_file.close()
        journal = Journal(path, len(recording.entries), size)
        moved = RecordingFile(recording, journal, kept_in=journal.path, is_finished=is_finished)
        self.recording_files[self.recording_files.index(recording_file)] = moved
        unfinished.mark(journal.path)

    def set_aside(self, document: Document) -> None:
        """Begin a new recording, and leave the old file as it is."""
        if recording_file := self.recording_file(document):
            recording_file.close()
            self.recording_files.remove(recording_file)

    def close(self) -> None:
        for recording_file in self.recording_files:
            recording_file.close()
        if self._destination:
            self._destination.close()


def open_file(path: Path) -> tuple[Document, Recorder]:
    """Open a scenario or a recording. Further answers go to a recording's own file."""
    if not file.is_recording(path):
        return Document.open(path), Recorder()
    recording, size = file.read(path)
    journal = Journal(path, len(recording.entries), size)
    return recording.document, Recorder(RecordingFile(recording, journal, kept_in=path.absolute()))


def recording_to(path: Path, source: Path | None, default: Path) -> tuple[Document, Recorder]:
    """Open the file that `--record` names. One that exists is continued."""
    if os.path.isdir(path):  # noqa: PTH112 (never raises)
        raise BalafError("is a folder. Name a file for the answers.", file=path)
    if not (os.path.isfile(path) and path.stat().st_size):  # noqa: PTH113
        document, opened = open_file(source or default)
        document.check_output(path)
        journal = Journal(path)
        recorder = Recorder(destination=journal)
        if opened.recording_files:
            recorder = Recorder(RecordingFile(opened.recording_files[0].recording, journal))
            recorder.recording_files[0].write()
    else:
        recording, size = file.read(path)
        document, first = open_file(source or path)[0], recording.entries[0]
        assert isinstance(first, ScenarioEntry)
        if document.moved_to(path).scenario == first.document.scenario:
            document = recording.document
        if not (recording.fits(document.scenario) or recording.is_blank):
            cause = "was recorded with other data or another seed. Choose another name."
            raise BalafError(cause, file=path)
        journal = Journal(path, len(recording.entries), size)
        recorder = Recorder(RecordingFile(recording, journal, kept_in=journal.path))
    with contextlib.suppress(OSError):  # The window warns of that.
        journal.claim()
    return document, recorder
