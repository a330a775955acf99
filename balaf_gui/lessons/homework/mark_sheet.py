"""The marks of a class, with those that the lecturer gives, and their table.

The lecturer's own marks are kept in their answers folder, where no handed-in file can land. Each is
tied to the student, to the exercise that they were shown, and to their very answer.
"""

import hashlib
import re
from operator import attrgetter
from pathlib import Path
from typing import Literal

from balaf_gui.core.errors import BalafError
from balaf_gui.core.files import answers_folder, protect, why, write_csv, write_file
from balaf_gui.core.progress import Progress, silent
from balaf_gui.lessons.homework.folder import Submissions
from balaf_gui.lessons.homework.hand_in import (
    StoredTable,
    encoded,
    is_hand_in,
    read_stored,
    scene_names,
)
from balaf_gui.lessons.homework.marking import MarkedStudent, mark_folder
from balaf_gui.lessons.homework.stage_work import StageWork
from balaf_gui.lessons.lesson import Lesson
from balaf_gui.recordings import file

_SUFFIX = ".marks.json"


class GivenMarks(StoredTable):
    balaf: Literal["marks"] = "marks"
    format: int = 2
    marks: dict[str, float] = {}  # noqa: RUF012 (pydantic copies it)


def file_stem(words: str) -> str:
    return " ".join(re.sub(r'[\x00-\x1f<>:"/\\|?*]', " ", words).split())[:50].strip(". ")


def kept_for(title: str, suffix: str) -> Path:
    """Return the user's own file for the lesson with this title, wherever the lesson is."""
    digest = hashlib.sha256(title.encode()).hexdigest()[:8]
    return answers_folder() / "homework" / f"{file_stem(title)}-{digest}{suffix}"


def write_with_folder(path: Path, content: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BalafError(f"could not be saved: {why(error)}.", file=path) from error
    write_file(path, content)


class MarkSheet:
    def __init__(self, lesson: Lesson, found: Submissions, progress: Progress = silent) -> None:
        self.lesson, self.submissions = lesson, found
        self.exercises, self.titles = lesson.exercises, scene_names(lesson)
        self.students, self.left_out = mark_folder(lesson, found, progress)
        self.out_of = sum(exercise.marks for exercise in self.exercises.values())
        lesson_titles = {self.lesson.title, *(each.hand_in.lesson for each in self.students)}
        self._given = {title: _read_marks(title) for title in lesson_titles}
        """Marks are filed under the title of the student's copy, which no later edit changes."""

    @property
    def latest(self) -> list[MarkedStudent]:
        """Return each person's latest hand-in."""
        return [*{each.person: each for each in self.students}.values()]

    def marks(self, student: MarkedStudent, index: int) -> float | None:
        if (worked_out := student.marks[index].marks) is not None:
            return worked_out
        files = self._given[student.hand_in.lesson], self._given[self.lesson.title]
        keys = self._keys(student, index)
        given = next((marks[key] for key in keys for marks in files if key in marks), None)
        return None if given is None else min(given, self.exercises[index].marks)

    def total(self, student: MarkedStudent) -> float:
        return sum(self.marks(student, index) or 0 for index in self.exercises)

    def unmarked(self, student: MarkedStudent) -> int:
        return sum(self.marks(student, index) is None for index in self.exercises)

    def give(self, student: MarkedStudent, index: int, marks: float) -> None:
        """The mark is on disk before it counts."""
        title = student.hand_in.lesson
        given = _read_marks(title) | {self._keys(student, index)[0]: marks}
        write_with_folder(kept_for(title, _SUFFIX), encoded(GivenMarks(marks=given)))
        self._given[title] = given

    def check_output(self, path: Path) -> None:
        found = self.submissions
        self.lesson.documents[0].check_output(path)
        marks = (kept_for(title, _SUFFIX) for title in self._given)
        protect([*(found.hand_ins if found.folder.is_dir() else [found.folder]), *marks], path, ())
        if is_hand_in(path) or file.is_recording(path):
            raise BalafError("is somebody's work. Choose another name.", file=path)

    def save_csv(self, path: Path) -> None:
        self.check_output(path)
        found, has_ids = self.submissions, any(each.student_id for each in self.students)
        titles = [self.titles[index] for index in self.exercises]
        header = [
            *("student", *["student ID"] * has_ids, "total", "out of", "left to mark"),
            *(f"{title}: marks" for title in titles),
            *(f"{title}: answer" for title in titles),
            *("looked at the truth in", "saved", "file", "remarks"),
        ]
        rows: list[list[object]] = [
            [
                *(each.name, *[each.student_id] * has_ids),
                *(f"{self.total(each):g}", self.out_of, self.unmarked(each)),
                *("" if (m := self.marks(each, k)) is None else f"{m:g}" for k in self.exercises),
                *(each.marks[index].answer for index in self.exercises),
                "; ".join(each.pairing.saw_truth),
                *(each.hand_in.saved, found.shown(each.path), " ".join(each.remarks)),
            ]
            for each in self.students
        ]
        blank = [""] * (len(header) - 2)
        rows += [[*blank, name, f"Not marked: it {why}"] for name, why in self.left_out]
        write_csv(path, header, rows)

    def stage_work(self, student: MarkedStudent, index: int) -> StageWork:
        """Return their scenario and recording, unless those would read a file of their choice."""
        written = self.lesson.documents[index]
        work = StageWork.of(student.pairing.work[index], written, as_given=True)
        if name := work.foreign_file(written):
            raise BalafError(f"it reads {name}, which is no file of this exercise.")
        return work

    def _keys(self, student: MarkedStudent, index: int) -> list[str]:
        """Return the key of a given mark, and then its key in format 1, which used the title."""
        work, others = student.pairing.work[index], student.pairing.work.values()
        stage = (work.scenario, work.recording) if self.exercises[index].kind == "goal" else ()
        answer, shown = (work.answer.strip(), *stage), attrgetter("task", "details", "given")
        has_twin = sum(shown(each) == shown(work) for each in others) > 1
        exercises = (*shown(work), work.scene * has_twin), work.scene
        keys = (ascii((student.name, each, *answer)) for each in exercises)
        return [hashlib.sha256(key.encode()).hexdigest()[:24] for key in keys]


def _read_marks(title: str) -> dict[str, float]:
    path = kept_for(title, _SUFFIX)
    return read_stored(GivenMarks, path).marks if path.exists() else {}
