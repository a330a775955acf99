"""All that a class handed in: the marks of its homework, and its recordings replayed."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from time import monotonic
from typing import NamedTuple

from balaf_gui.core.errors import BalafError
from balaf_gui.core.files import protect, why
from balaf_gui.core.progress import Cancelled, Progress, silent
from balaf_gui.core.words import distinct
from balaf_gui.datasets.media import PICTURES, TEXTS
from balaf_gui.lessons.homework.folder import (
    A_RECORDING,
    MOODLE,
    NO_HOMEWORK,
    LeftOut,
    Submissions,
    canvas_id,
    read_folder,
)
from balaf_gui.lessons.homework.hand_in import is_hand_in
from balaf_gui.lessons.homework.mark_sheet import MarkSheet
from balaf_gui.lessons.homework.marking import MAX_SECONDS, MarkedStudent, marking_copy
from balaf_gui.lessons.lesson import Lesson
from balaf_gui.recordings import file
from balaf_gui.recordings.classroom import Cohorts, HandedRecording
from balaf_gui.recordings.cohort import Cohort


class StudentRow(NamedTuple):
    name: str
    marked: MarkedStudent | None
    number: int | None
    """Their place in the cohort, if they have a recording in it."""


class Classroom(NamedTuple):
    found: Submissions
    sheet: MarkSheet | None
    cohorts: list[Cohort]
    left_out: list[LeftOut]
    inputs: set[Path]
    """These are the files and folders that the recordings read."""

    def check_target(self, path: Path) -> None:
        if file.is_recording(path) or is_hand_in(path):
            raise BalafError("is somebody's work. Choose another name.", file=path)
        protect(self.inputs, path, PICTURES | TEXTS)

    def rows(self, cohort: Cohort | None) -> list[StudentRow]:
        """A recording shares a row with a hand-in only if it is surely that student's."""
        marked, latest = (self.sheet.students, self.sheet.latest) if self.sheet else ((), [])
        numbers, others = dict[Path, int](), []
        for number, student in enumerate(cohort.students if cohort else ()):
            owners = [each.path for each in latest if _has_sent(each, student.path)]
            if len(owners) != 1 or student.alias or numbers.setdefault(owners[0], number) != number:
                others.append(StudentRow(student.name, None, number))
        return [StudentRow(each.name, each, numbers.get(each.path)) for each in marked] + others


def read_class(
    folder: Path, recent: Iterable[Path] = (), own: Path | None = None, progress: Progress = silent
) -> Classroom:
    """A lesson in the folder is never used unasked, since a student may have sent it."""
    found = read_folder(folder, progress)
    lesson = Lesson.open(own) if own else marking_copy(found, recent) if found.hand_ins else None
    sheet = MarkSheet(lesson, found, progress) if lesson else None
    unshown = (
        (A_RECORDING,) if found.hand_ins or not found.recordings else (A_RECORDING, NO_HOMEWORK)
    )
    left_out = [e for e in (sheet or found).left_out if e.reason not in unshown]

    @contextmanager
    def leaving_out(path: Path, exercise: str = "") -> Iterator[None]:
        try:
            yield
        except Cancelled:
            raise
        except Exception as error:  # Whatever is wrong with one file, the rest are shown.
            part = f", the recording in “{exercise}”" * bool(exercise)
            left_out.append(LeftOut(found.shown(path) + part, _reason(error, path)))

    handed = []
    for path, name in _names(found).items():
        progress("Reading the recordings", None)
        with leaving_out(path):
            raw = found.recordings[path]()
            handed.append(HandedRecording(name, path, file.read(path, raw)[0], raw))
    if sheet:
        names = distinct([each.name for each in sheet.latest])
        for student, name in zip(sheet.latest, names, strict=True):
            progress("Reading the recordings", None)
            for index, work in student.pairing.work.items():
                with leaving_out(student.path, title := sheet.titles[index]):
                    if work.recording and (kept := sheet.stage_work(student, index).recording):
                        lines = repr(work.recording)
                        handed.append(HandedRecording(name, student.path, kept, lines, title))
    cohorts, inputs = Cohorts(handed), {folder} if folder.is_file() else set()
    for count, each in enumerate(handed):
        began = monotonic()

        def report(*_: object, count: int = count, began: float = began) -> None:
            progress(f"Replaying recording {count + 1:,} of {len(handed):,}", count / len(handed))
            if sheet and monotonic() > began + MAX_SECONDS:  # It must not hold up the marking.
                raise BalafError(f"takes over {MAX_SECONDS} seconds to replay.")

        with leaving_out(each.path, each.exercise):
            report()
            inputs.update(each.recording.document.inputs)
            cohorts.add(each, found.shown(each.path), report)
    sheet = sheet if sheet and sheet.students else None
    return Classroom(found, sheet, cohorts.largest_first(), sorted(left_out), inputs)


def _has_sent(student: MarkedStudent, path: Path) -> bool:
    return (
        path.with_suffix("") == student.path.with_suffix("")
        or path.stem.casefold() == student.name.casefold()
        or (MOODLE in path.parent.name and path.parent == student.path.parent)
        or "" != canvas_id(path) == student.canvas_id
    )


def _names(found: Submissions) -> dict[Path, str]:
    """Name the recordings in the shortest form that tells them all apart. 2 comes before 10."""

    def natural(path: Path) -> list[str | int]:
        parts = re.split(r"(\d+)", path.with_suffix("").as_posix().casefold())
        return [int(part) if index % 2 else part for index, part in enumerate(parts)]

    paths = sorted(found.recordings, key=natural)
    whole = [*map(found.shown, paths)]
    forms = [path.stem for path in paths], [name.rpartition(".")[0] for name in whole], whole
    names = next(form for form in forms if len(set(form)) == len(form))
    return dict(zip(paths, names, strict=True))


def _reason(error: Exception, path: Path) -> str:
    if not isinstance(error, BalafError):
        return f"could not be replayed ({type(error).__name__}: {why(error)})."
    if error.file is None:
        return error.cause
    line = f" (line {error.line})" if error.line else ""
    if error.file.absolute() == path.absolute():
        return f"{error.cause.removesuffix('.')}{line}."
    return f"needs {error.file.name}{line}: {error.cause}"
