"""Marking a folder of homework against the lecturer's own lesson. The files are only ever read."""

import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from time import monotonic
from typing import Final, NamedTuple

from balaf_gui.core.cache import Cache
from balaf_gui.core.errors import BalafError, listed
from balaf_gui.core.files import same_file, why
from balaf_gui.core.progress import Cancelled, Progress, step_of
from balaf_gui.core.spec import number_in
from balaf_gui.lessons.exercise import Exercise
from balaf_gui.lessons.homework.folder import LeftOut, Submissions, canvas_id
from balaf_gui.lessons.homework.goals import check_goal, check_paths
from balaf_gui.lessons.homework.hand_in import HandIn, SceneWork, encoded, is_hand_in
from balaf_gui.lessons.homework.identity import Exercises, Fit, Pairing
from balaf_gui.lessons.homework.stage_work import StageWork, given_in
from balaf_gui.lessons.lesson import Lesson, is_lesson, lessons
from balaf_gui.lessons.markup import plain
from balaf_gui.scenario.differences import differences, settings_of

MAX_SECONDS: Final = 60
"""A goal that runs for longer is left for the lecturer to mark, so that it holds up nobody else."""


class Mark(NamedTuple):
    marks: float | None
    """None if the lecturer has to give the marks."""
    answer: str


class MarkedStudent(NamedTuple):
    path: Path
    hand_in: HandIn
    pairing: Pairing
    marks: dict[int, Mark]
    remarks: tuple[str, ...]
    canvas_id: str = ""

    @property
    def name(self) -> str:
        return " ".join(self.hand_in.student.split()) or self.path.stem

    @property
    def student_id(self) -> str:
        return self.hand_in.student_id.strip()

    @property
    def person(self) -> tuple[str, ...]:
        """An ID alone does not suffice, or a mistyped one would replace somebody else's work."""
        name = unicodedata.normalize("NFKD", self.name).casefold()
        return name, self.student_id.casefold(), self.canvas_id


def check_marking_copy(lesson: Lesson) -> None:
    if not lesson.exercises:
        raise BalafError("has no exercises.", file=lesson.path)
    lacking = (each for each in lesson.scenes if each.exercise and each.exercise.lacks_its_answer)
    if scene := next(lacking, None):
        cause = f"has no answer for “{scene.title}”. Mark against your own copy, not the students'."
        raise BalafError(cause, file=lesson.path)
    check_paths(lesson)


def marking_copy(found: Submissions, own: Iterable[Path]) -> Lesson | None:
    """Find the homework's lesson, with its answers, among the lecturer's files or ours."""
    title, fitting = found.lesson_title, []
    for path in (*own, *lessons()):
        with suppress(BalafError):
            if not is_hand_in(path) and is_lesson(path):
                check_marking_copy(lesson := Lesson.open(path))
                fitting += [Exercises(lesson)] * (lesson.title == title)
    best = max(fitting, key=lambda e: sum(map(e.share_of, found.hand_ins.values())), default=None)
    return best.lesson if best else None


def mark_folder(
    lesson: Lesson, submissions: Submissions, progress: Progress
) -> tuple[list[MarkedStudent], list[LeftOut]]:
    check_marking_copy(lesson)
    exercises = Exercises(lesson)
    folder, marker, students = submissions.folder, _Marker(exercises), []
    left_out = [e for e in submissions.left_out if not same_file(folder / e.name, lesson.path)]
    total = len(submissions.hand_ins)
    for count, (path, hand_in) in enumerate(submissions.hand_ins.items()):
        report = step_of(progress, count, total, f"Marking homework {count + 1:,} of {total:,}")
        if hand_in.lesson != lesson.title and exercises.share_of(hand_in) <= 0.5:
            cause = f"is homework for another lesson, “{hand_in.lesson}”."
            left_out.append(LeftOut(submissions.shown(path), cause))
            continue
        pairing = exercises.pair(hand_in)
        marks = {index: marker.mark(index, pairing, report) for index in pairing.work}
        students.append(MarkedStudent(path, hand_in, pairing, marks, (), canvas_id(path)))
    students.sort(key=lambda student: (student.person, student.hand_in.time))
    remarked = [
        each._replace(remarks=tuple(_remarks(each, students, exercises, submissions)))
        for each in students
    ]
    return remarked, sorted(left_out)


def _remarks(
    student: MarkedStudent, everyone: list[MarkedStudent], exercises: Exercises, found: Submissions
) -> Iterator[str]:
    hand_in, person = student.hand_in, student.person
    if not hand_in.student.strip():
        yield "It has no name."
    if len(twins := [each for each in everyone if each.person == person]) > 1:
        others = listed(found.shown(each.path) for each in twins if each is not student)
        which = "the latest" if student is twins[-1] else "an earlier one"
        yield f"The same name is on {others}. This is {which}."
    own = student.student_id.casefold()
    if rivals := [e.name for e in everyone if own and e.person[1] == own and e.person != person]:
        yield f"The same ID was given by {listed(rivals)}."
    if hand_in.lesson != exercises.lesson.title:
        yield f"Their lesson is called “{hand_in.lesson}”."
    if hand_in.work and not exercises.share_of(hand_in):
        yield "None of its tasks is in your lesson. Is this the right one?"
    yield from _differences(student.pairing, exercises)


def _differences(pairing: Pairing, exercises: Exercises) -> Iterator[str]:
    titles: dict[str, list[str]] = {}
    for index, work in pairing.work.items():
        own, fit, words = exercises.blank[index], pairing.fits[index], []
        if fit is Fit.NOT_GIVEN:
            words = ["no such exercise"]
        elif fit is Fit.REWORDED and not work.is_blank:
            words = [f"the task “{task_shown(work)[:200]}”"]
        elif fit is Fit.CHANGED and not work.is_blank:
            written = exercises.lesson.documents[index]
            with suppress(BalafError):
                words = differences(settings_of(given_in(work, written).scenario), written.scenario)
            if work.details != own.details or not words:
                words.append("another version of the scene")
        if words:
            titles.setdefault(listed(words, 4), []).append(f"“{own.scene}”")
    for difference, where in titles.items():
        yield f"For {listed(where)}, their copy has {difference}."
    for work in pairing.strays:
        answer = f": {work.answer.strip()[:200]}" if work.answer.strip() else ""
        task = task_shown(work)[:200]
        yield f"Your lesson does not ask “{task}”, which they answered{answer.rstrip('.')}."


def task_shown(work: SceneWork) -> str:
    """A handed-in file may hold markup that no lesson would accept."""
    with suppress(ValueError):
        return " ".join(plain(work.task).split())
    return work.task


class _Marker:
    def __init__(self, exercises: Exercises) -> None:
        self._lesson, self._blank, self._cache = exercises.lesson, exercises.blank, Cache()
        self._goals: dict[tuple[int, bytes], Mark] = {}

    def mark(self, index: int, pairing: Pairing, progress: Progress) -> Mark:
        """Work that may be right for what the student was shown is left to mark, never failed."""
        exercise, work = self._lesson.exercises[index], pairing.work[index]
        if exercise.kind == "goal":
            if (key := (index, encoded(work))) not in self._goals:
                self._goals[key] = self._goal(exercise, index, work, progress)
            mark, has_changed = self._goals[key], work.details != self._blank[index].details
        else:
            mark, has_changed = _typed_mark(exercise, work), True
        is_in_doubt = {
            Fit.SAME: False,
            Fit.CHANGED: has_changed and not (work.is_blank or mark.marks),
            Fit.REWORDED: not work.is_blank,
            Fit.NOT_GIVEN: bool(pairing.strays),
        }[pairing.fits[index]]
        return mark._replace(marks=None) if is_in_doubt and exercise.marks else mark

    def _goal(self, exercise: Exercise, index: int, work: SceneWork, progress: Progress) -> Mark:
        """Only the lecturer's scenario earns marks, since the given one could be forged."""
        written, deadline = self._lesson.documents[index], monotonic() + MAX_SECONDS

        def watch(task: str, share: float | None) -> None:
            progress(task, share)
            if monotonic() > deadline:
                raise BalafError(f"it takes over {MAX_SECONDS} seconds.")

        try:
            lines = check_goal(exercise, written, StageWork.of(work, written), watch, self._cache)
            marks: int | None = exercise.marks * all(line.is_met for line in lines)
            if not (marks or work.is_blank) and (given := given_in(work, written)) is not written:
                theirs = StageWork.of(work, written, as_given=True)
                if theirs.foreign_file(written) or all(
                    line.is_met for line in check_goal(exercise, given, theirs, watch, self._cache)
                ):
                    marks = None
        except Cancelled:
            raise
        except Exception as error:  # Whatever is wrong with one run, the rest are marked.
            cause = str(error) if isinstance(error, BalafError) else repr(why(error))
            return Mark(None, f"Not run: {cause}")
        return Mark(marks, "\n".join(map(str, lines)))


def _typed_mark(exercise: Exercise, work: SceneWork) -> Mark:
    typed = work.answer.strip()
    if exercise.kind == "text":
        return Mark(None if typed and exercise.marks else 0, typed)
    if isinstance(right := exercise.answer, str):
        if typed and work.answer not in exercise.choices:
            return Mark(None, typed)
        return Mark(exercise.marks * (work.answer == right), typed)
    assert right is not None
    if (number := number_in(typed)) is None:
        return Mark(None if typed else 0, typed)
    is_near = abs(number - right) <= exercise.tolerance + 1e-9 * abs(right)
    return Mark(exercise.marks * is_near, typed)
