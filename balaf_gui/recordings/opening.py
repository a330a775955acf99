"""From a file, whether a scenario or a recording, to what is ready to run."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from balaf_gui.core.cache import Cache
from balaf_gui.core.errors import BalafError
from balaf_gui.core.progress import Progress, part_of, silent
from balaf_gui.datasets.tables.keys import is_table
from balaf_gui.engine.replay import NO_REPLAY, ReplayLog
from balaf_gui.engine.report import report
from balaf_gui.engine.room import start_run
from balaf_gui.engine.run import Run
from balaf_gui.recordings import file
from balaf_gui.recordings.as_crowd import read_recordings
from balaf_gui.recordings.recording import Recording, recorded_data
from balaf_gui.scenario.build import Experiment, build
from balaf_gui.scenario.document import Document


class Loaded(NamedTuple):
    document: Document
    experiment: Experiment
    recording: Recording | None
    replay: ReplayLog


def load(
    path: Path,
    settings: Sequence[str] = (),
    progress: Progress = silent,
    cache: Cache | None = None,
    *,
    hides_names: bool = False,
) -> Loaded:
    refuse_table(path)
    recording = file.read(path)[0] if file.is_recording(path) else None
    original = recording.document if recording else Document.open(path)
    document = original.with_settings(settings)
    scenario, folder = document.scenario, document.folder
    try:
        if recording and not recording.fits(scenario):
            raise BalafError("a recording cannot be replayed with other data or another seed.")
        data = recorded_data(recording, scenario, folder, progress, cache)
        experiment = build(scenario, data, folder, read_recordings, hides_names=hides_names)
        recording = recording and recording.under(document)
        replay = replay_in(experiment, recording, hides_names=hides_names)
    except BalafError as error:
        if recording and error.file is None:  # The lines of its scenario are not the file's.
            error.file = path
        raise original.locate(error, settings) from None
    return Loaded(document, experiment, recording, replay)


def replay_in(
    experiment: Experiment, recording: Recording | None, *, hides_names: bool
) -> ReplayLog:
    if recording is None:
        return NO_REPLAY
    replay = recording.replay(experiment.data, hides_names=hides_names)
    return replay.anonymous(experiment.aliases) if hides_names and not replay.is_room else replay


def refuse_table(path: Path) -> None:
    if is_table(path):
        cause = "is a table, not a scenario. `balaf FILE` imports it, and saves one."
        raise BalafError(cause, file=path)


def finish(
    loaded: Loaded, path: Path, progress: Progress = silent
) -> tuple[list[Run], list[dict[str, Any]]]:
    names, runs, reports = loaded.document.scenario.names, [], []
    with explained(path):
        for index, name in enumerate(names):
            runs.append(run := start_run(loaded.experiment, index, loaded.replay))
            stop = run.finish(part_of(progress, index, len(names)))
            reports.append(report(name, run, stop, loaded.document.scenario.model))
    return runs, reports


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Name the file in the errors of a replay."""
    try:
        yield
    except BalafError as error:
        error.file = error.file or path
        raise
