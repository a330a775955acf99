"""A folder of students' recordings, read together. The files are only ever read."""

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import numpy as np

from balaf_gui.core.cache import Cache
from balaf_gui.core.errors import BalafError
from balaf_gui.core.events import ABSTAIN, Stop
from balaf_gui.core.files import beside, protect, why
from balaf_gui.core.progress import Cancelled, Progress, silent
from balaf_gui.datasets.media import PICTURES, TEXTS
from balaf_gui.engine.replay import ReplayLog
from balaf_gui.engine.run import Run
from balaf_gui.explain.canvas import Canvas
from balaf_gui.recordings import file
from balaf_gui.recordings.cohort import Cohort, Student
from balaf_gui.recordings.entries import Entry, RelabelEntry
from balaf_gui.recordings.fingerprint import fingerprint
from balaf_gui.recordings.recording import Recording, recorded_data
from balaf_gui.recordings.room_students import room_students
from balaf_gui.scenario.build import build
from balaf_gui.scenario.schema import ScenarioSpec


class LeftOut(NamedTuple):
    name: str
    reason: str


class Classroom(NamedTuple):
    cohorts: tuple[Cohort, ...]
    """The largest cohort comes first."""
    left_out: tuple[LeftOut, ...]
    inputs: frozenset[Path]
    """These are the recordings, and the files and folders that they read."""

    def check_target(self, path: Path) -> None:
        if file.is_recording(path):
            raise BalafError("is a recording. Choose another name.", file=path)
        protect(self.inputs, path, PICTURES | TEXTS)


def read_class(folder: Path, progress: Progress = silent) -> Classroom:
    """Read a folder of recordings, or the one recording of a room."""
    if os.path.isfile(folder):  # noqa: PTH113 (never raises)
        paths, left_out, folder = [folder], list[LeftOut](), folder.parent
    else:
        paths, left_out = _find(folder, progress)
    datasets, inputs = _SharedDatasets(paths), set(paths)
    cohorts: dict[object, tuple[Canvas, list[Student]]] = {}
    originals: dict[bytes | Path, str] = {}
    for index, (path, name) in enumerate(zip(paths, _names(paths, folder), strict=True)):
        shown = path.relative_to(folder).as_posix()

        def report(*_: object, index: int = index) -> None:
            progress(f"Reading recording {index + 1:,} of {len(paths):,}", index / len(paths))

        report()
        try:
            recording = _answered(path)
            inputs.update(recording.document.inputs)
            if (original := originals.get(content := _content(path))) is not None:
                raise BalafError(f"is an exact copy of {original}.")
            canvas = datasets.canvas(recording, report)
            students = _replay(name, path, recording, canvas, report)
        except Cancelled:
            raise
        except Exception as error:  # Whatever is wrong with one file, the rest are shown.
            left_out.append(LeftOut(shown, _reason(error, path)))
            continue
        originals[content] = shown
        key = fingerprint(canvas.data), canvas.data.classes
        cohorts.setdefault(key, (canvas, []))[1].extend(students)
    found = [Cohort(canvas, tuple(students)) for canvas, students in cohorts.values()]
    found.sort(key=lambda cohort: -len(cohort.students))
    return Classroom(tuple(found), tuple(left_out), frozenset(inputs))


class _SharedDatasets:
    """It builds each dataset once, even if each student has a copy of its file."""

    def __init__(self, paths: list[Path]) -> None:
        self._paths = paths
        self.contents: dict[Path, bytes | Path] = {}
        self._cache = Cache()
        self._canvases: dict[object, Canvas] = {}

    def canvas(self, recording: Recording, progress: Progress) -> Canvas:
        document = recording.document
        scenario, spec = document.scenario, document.scenario.dataset
        files = {key: beside(document.folder, name) for key, name in spec.data_files.items()}
        for path in files.values():
            if path not in self.contents:
                self.contents[path] = _content(path)
        contents = tuple((key, self.contents[path]) for key, path in files.items())
        key: tuple[object, ...]
        key = spec.kind, spec.model_dump_json(exclude=set(files)), scenario.seed, contents
        key += scenario.model.vectors
        if key not in self._canvases:
            others = self._fitting(scenario) if spec.is_own else ()
            data = recorded_data(
                recording, scenario, document.folder, progress, self._cache, others
            )
            self._canvases[key] = Canvas.of(data)
        return self._canvases[key]

    def _fitting(self, scenario: ScenarioSpec) -> Iterator[Recording]:
        for path in self._paths:
            with suppress(BalafError):
                if (recording := _answered(path)).fits(scenario):
                    yield recording


def _content(path: Path) -> bytes | Path:
    """Return a digest of a readable file, and the real path of anything else."""
    if os.path.isfile(path) and os.access(path, os.R_OK):  # noqa: PTH113 (never raises)
        with path.open("rb") as opened:
            return hashlib.file_digest(opened, "sha256").digest()
    return Path(os.path.realpath(path))


def _find(folder: Path, progress: Progress) -> tuple[list[Path], list[LeftOut]]:
    paths: list[Path] = []
    faults: list[OSError] = []
    for parent, _, names in os.walk(folder, onerror=faults.append):
        progress("Looking for recordings", None)
        # Archives that were made on macOS have a "._" file beside each real one.
        real = (name for name in names if not name.startswith("._"))
        paths += [Path(parent, name) for name in real if name.lower().endswith(file.SUFFIX)]
    paths.sort(key=lambda path: (_natural(path.with_suffix("").as_posix()), path))
    return paths, [LeftOut(Path(f.filename).name, f"cannot be read: {why(f)}.") for f in faults]


def _natural(name: str) -> list[str | int]:
    """Return a sort key by which 2 comes before 10."""
    parts = re.split(r"(\d+)", name.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]


def _names(paths: list[Path], folder: Path) -> list[str]:
    """Name the recordings in the shortest form that tells them all apart."""
    inside = [path.relative_to(folder) for path in paths]
    for names in ([p.stem for p in inside], [p.with_suffix("").as_posix() for p in inside]):
        if len(set(names)) == len(names):
            return names
    return [path.as_posix() for path in inside]


def _answered(path: Path) -> Recording:
    if path.exists() and not path.is_file():
        raise BalafError("is not an ordinary file.")
    recording = file.read(path)[0]
    if not recording.document.scenario.oracle.is_human:
        raise BalafError("is a run with a simulated oracle, and not a person's answers.")
    if not recording.answers:
        raise BalafError("has no answers.")
    return recording


def _replay(
    name: str, path: Path, recording: Recording, canvas: Canvas, progress: Progress
) -> list[Student]:
    document, replay = recording.document, recording.replay(canvas.data)
    experiment = build(document.scenario, canvas.data, document.folder)
    if replay.is_room or replay.voters:
        return room_students(path, experiment, replay, recording.labellers, progress)
    run = Run.of(experiment, 0, replay)
    while not isinstance(run.step(), Stop):
        progress("Replaying", None)
    counts = accumulate((query.reply is ABSTAIN for query in run.queries), initial=0)
    student = Student(
        name,
        path,
        document.scenario,
        replay,
        _relabelled(recording.standing(canvas.data), replay),
        np.array(run.accuracies),
        np.array(list(counts), dtype=float),
        tuple(index + 1 for index, relabel in run.relabels if not relabel.is_addition),
    )
    return [student]


def _relabelled(standing: list[Entry], replay: ReplayLog) -> dict[int, str]:
    """Name the epiphany that labelled each item. A removed learner's are only in the entries."""
    entries = (entry for entry in standing if isinstance(entry, RelabelEntry))
    names = {item: entry.name for entry in entries for item, _ in entry.answers}
    relabels = (relabel for log in replay.logs for step in log for relabel in step.relabels)
    names |= {item: replay.epiphanies[each.number] for each in relabels for item, _ in each.labels}
    names |= {item: group.name for group in replay.groups for item in group.labels}
    now, first = replay.answers, replay.first_replies
    return {item: name for item, name in names.items() if now.get(item) != first.get(item)}


def _reason(error: Exception, path: Path) -> str:
    if not isinstance(error, BalafError):
        return f"could not be replayed ({type(error).__name__}: {why(error)})."
    if error.file is None:
        return error.cause
    line = f" (line {error.line})" if error.line else ""
    if error.file.absolute() == path.absolute():
        return f"{error.cause.removesuffix('.')}{line}."
    return f"needs {error.file.name}{line}: {error.cause}"
