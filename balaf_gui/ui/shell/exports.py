"""Saving what a run has made: its recording, its labels and its abstention model."""

from collections.abc import Callable
from pathlib import Path

from balaf_gui.core.errors import BalafError
from balaf_gui.core.files import beside
from balaf_gui.core.progress import Progress
from balaf_gui.explain.debrief import standing_replies
from balaf_gui.explain.session import Session
from balaf_gui.recordings.journal import save
from balaf_gui.recordings.predictions import save_predictions
from balaf_gui.recordings.recording import Recording
from balaf_gui.recordings.tables import save_labels
from balaf_gui.scenario.prior_file import save_prior
from balaf_gui.ui.shell.parts import WindowParts

Writer = Callable[[Session, Progress, Path], list[str] | None]
"""It writes a file, and may return remarks for the user."""


class Exports:
    def __init__(self, parts: WindowParts) -> None:
        self._editor, self._player = parts.app.editor, parts.app.player
        self._files, self._saved = parts.files, parts.centre.saved

    def save(self) -> None:
        """What a person most wants kept is their answers. Their recording holds the set-up too."""
        file = self._editor.recording_file
        if not (self._editor.is_labelling and self._editor.recording):
            self._files.save()
        elif file and file.journal and file.kept_in == file.journal.path:
            self._editor.recorder.save_as(self._editor.document, file.journal.path)
            self._editor.recorded.emit()
            self._saved(file.warning or f"Your answers are in {file.kept_in}.")
        else:
            self.recording()

    def recording(self) -> None:
        """A simulated run is taken to its end first."""
        document = self._editor.document
        if not self._editor.is_labelling:

            def write(session: Session, progress: Progress, path: Path) -> None:
                data, aliases = session.experiment.data, session.experiment.aliases
                save(Recording.of(document, data, session.finish(progress), aliases), path)

            self._export("Save the recording", ".balaf", write)
        elif self._editor.recording_file is None:
            self._files.failed.emit(BalafError("there is no answer to save yet."))
        elif path := self._files.save_answers(self._editor.recording_file):
            self._saved(f"Saved as {path}. From now on your answers go to that file.")

    def labels(self) -> None:
        learner, query = self._player.focus, self._player.query
        self._export(
            "Export the labels as a table, with predictions for the other items",
            "-labels.csv",
            lambda session, _, path: save_labels(session, learner, query, path),
        )

    def predictions(self) -> None:
        """The followed learner predicts, as it is at the shown query."""
        learner, query, document = self._player.focus, self._player.query, self._editor.document
        own = beside(document.folder, document.scenario.files.get(("dataset", "path"), ""))
        new = self._files.pick("Choose the new data", is_folder=own.is_dir())

        def write(session: Session, progress: Progress, path: Path) -> list[str]:
            assert new is not None
            made, events = session.experiment, session.histories[learner].events_to(query)
            return save_predictions(document, made, learner, events, new, path, progress)

        if new:
            self._export("Export the predictions as a table", "-predictions.csv", write, new.stem)

    def abstention_model(self) -> None:
        learner, query = self._player.focus, self._player.query

        def write(session: Session, progress: Progress, path: Path) -> list[str]:
            save_prior(standing_replies(session, learner, query), session.experiment.data, path)
            return ["To use it, choose it as a BALAF learner's “Prior of r̃”, under More."]

        self._export("Export the abstention model", "-abstention.json", write)

    def _export(self, title: str, ending: str, write: Writer, stem: str = "") -> None:
        if path := self._files.choose(title, ending, "", stem):
            self._player.send(
                lambda session, progress: write(session, progress, path) or [],
                lambda remarks: self._saved(" ".join([f"Saved as {path}.", *remarks])),
            )
