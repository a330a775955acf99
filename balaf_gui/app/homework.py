"""A student's work on the open lesson, which is saved as they go.

Work that began with the lesson is kept in the answers folder, and handing in copies it. Work that
was opened from a file goes on in that file.
"""

import os
from contextlib import suppress
from datetime import datetime
from itertools import count
from pathlib import Path

from balaf_gui.app.editor import Editor
from balaf_gui.app.lessons import LessonPlayer
from balaf_gui.app.player import Player
from balaf_gui.app.signals import EventLoop, Signal, Ticker
from balaf_gui.app.view import ViewStore
from balaf_gui.core.errors import BalafError, listed
from balaf_gui.core.files import same_file, write_file
from balaf_gui.learners.by_hand import ByHand
from balaf_gui.lessons.homework.goals import check_paths
from balaf_gui.lessons.homework.hand_in import (
    FORMAT,
    MAX_ANSWER,
    MAX_NAME,
    SUFFIX,
    HandIn,
    SceneWork,
    encoded,
    read_hand_in,
    scene_names,
)
from balaf_gui.lessons.homework.identity import Exercises, Fit
from balaf_gui.lessons.homework.mark_sheet import kept_for, write_with_folder
from balaf_gui.lessons.homework.stage_work import StageWork
from balaf_gui.lessons.homework.students_copy import students_copy
from balaf_gui.lessons.lesson import Lesson
from balaf_gui.recordings import unfinished
from balaf_gui.recordings.recorder import RecordingFile

_PAUSE = 0.4
"""Typing or dragging is saved this many seconds after it begins, and so on while it lasts."""


class HomeworkSession:
    def __init__(
        self,
        editor: Editor,
        player: Player,
        lessons: LessonPlayer,
        view: ViewStore,
        loop: EventLoop,
    ) -> None:
        self.changed: Signal[[]] = Signal()
        self.failed: Signal[[Exception]] = Signal()
        self.lesson: Lesson | None = None
        self.draft = HandIn(lesson="")
        self.path = Path()
        self.fault: BalafError | None = None
        """Why the latest work is not on disk."""
        self.handed_in: tuple[Path, HandIn] | None = None
        self._editor, self._player, self._lessons = editor, player, lessons
        self._view, self._loop = view, loop
        self._saved = self.draft
        self._on_disk: HandIn | None = None
        self._lesson_text = ""
        self._work: dict[int, SceneWork] = {}
        self.earlier: dict[int, tuple[Fit, SceneWork]] = {}
        """The work in these scenes was done before their exercise was edited.

        It is saved as it was, with the exercise that was shown, until the student changes it.
        """
        self._index: int | None = None
        """The scene whose scenario is on stage. None while the scene is changing."""
        self._saver = Ticker(loop, self.save)
        view.watch(self._depart, "lesson", "scene_index")
        view.watch(self._turn, "lesson")  # An author's edit changes it without a turn of the page.
        view.watch(self._note_truth, "truth")
        editor.opened.connect(self._forget_scene)
        lessons.turned.connect(self._turn)
        editor.changed.connect(self._keep_stage)
        editor.recorded.connect(self._keep_stage)

    @property
    def is_open(self) -> bool:
        return self.lesson is not None and self.lesson == self._view.state.lesson

    @property
    def work(self) -> SceneWork:
        return self._work[self._view.state.scene_index]

    @property
    def keeps_the_stage(self) -> bool:
        scene = self._view.state.scene
        return bool(self.is_open and self._index is not None and scene and scene.exercise)

    @property
    def untouched(self) -> list[int]:
        assert self.lesson is not None
        goals = [index for index, exercise in self.lesson.exercises.items() if exercise.goal]
        return [
            index
            for index, work in self._work.items()
            if (work.is_blank if index in goals else not work.answer.strip())
        ]

    def resume(self, lesson: Lesson, hand_in: HandIn, path: Path) -> None:
        self._take(Exercises(lesson), hand_in, path.absolute(), on_disk=hand_in)
        self._lessons.begin(lesson, next(iter(self.untouched), 0))

    def answer(self, typed: str) -> None:
        self._change_work(answer=typed[:MAX_ANSWER])

    def sign(self, name: str, student_id: str) -> None:
        typed = {"student": name, "student_id": student_id}
        keys = {key: " ".join(words.split())[:MAX_NAME] for key, words in typed.items()}
        self._change(self.draft.model_copy(update=keys))

    def hand_in(self, path: Path) -> None:
        assert self.lesson is not None
        self.lesson.documents[0].check_output(path, saved_in=self.path)
        if not (same_file(path, self.path) and self.save()):
            if os.path.isfile(path) and path.stat().st_size:  # noqa: PTH113 (never raises)
                self._check_replaceable(path)
            write_file(path, encoded(self._stamped(path)))
            if not self.save():  # The usual file failed, so the work is kept in this one.
                self.path, self._on_disk, self.fault = path, read_hand_in(path), None
                self._saved = self.draft
        self.handed_in = path, self.draft
        self.changed.emit()

    def save(self) -> bool:
        """Return whether all the work is on disk now."""
        self._saver.stop()
        if self.draft == self._saved:
            return True
        had_fault, stamped = self.fault is not None, self._stamped(self.path)
        try:
            if os.path.isfile(self.path) and read_hand_in(self.path) != self._on_disk:  # noqa: PTH113
                raise BalafError("was changed by another window or program.", file=self.path)
            write_with_folder(self.path, encoded(stamped))
        except BalafError as error:
            error.cause += " Your latest work is not saved: hand it in to keep it."
            self.fault = error
            if not had_fault:
                self.failed.emit(error)
        else:
            self._saved, self._on_disk, self.fault = self.draft, stamped, None
            self._withdraw_recording()
        self.changed.emit()
        return self.fault is None

    def _check_replaceable(self, path: Path) -> None:
        try:
            theirs = read_hand_in(path)
        except BalafError:
            cause = "exists, and is no homework that could be replaced. Choose another name."
            raise BalafError(cause, file=path) from None
        if (theirs.student, theirs.lesson) != (self.draft.student, self.draft.lesson):
            cause = f"holds the work of “{theirs.student}” on “{theirs.lesson}”."
            raise BalafError(f"{cause} Choose another name.", file=path)
        if len(theirs.work) > len(self.draft.work) + len(self.draft.set_aside):
            cause = "has more answers than you have here, and they would be lost."
            raise BalafError(f"{cause} Open it to go on, or choose another name.", file=path)

    def _stamped(self, path: Path) -> HandIn:
        assert self.lesson is not None
        stays_here = path.parent == kept_for(self.lesson.title, SUFFIX).parent
        self._lesson_text = self._lesson_text or students_copy(self.lesson)
        stamp = {
            "format": FORMAT,
            "saved": datetime.now().astimezone().isoformat(timespec="seconds"),
            "lesson_file": self.lesson.path.as_posix() if stays_here else self.lesson.path.name,
            "lesson_text": self._lesson_text,
        }
        return self.draft.model_copy(update=stamp)

    def _take(self, exercises: Exercises, kept: HandIn, path: Path, on_disk: HandIn | None) -> None:
        self.save()
        lesson, pairing = exercises.lesson, exercises.pair(kept)
        self._work, self.earlier = dict(exercises.blank), {}
        for index, work in pairing.work.items():
            if work.is_blank:
                continue
            fit, blank, written = pairing.fits[index], self._work[index], lesson.documents[index]
            done = work.model_dump(include={"answer", "scenario", "recording"})
            if fit is Fit.SAME:
                done["given"] = work.given or blank.given  # A given mark is tied to this text.
            elif fit is Fit.CHANGED:
                fit = Fit.REWORDED  # It must be done again, unless it can be carried over whole.
                with suppress(BalafError):
                    stage = StageWork.of(work, written)
                    if stage.recording or not work.recording:
                        fit, done = Fit.CHANGED, done | stage.stored(written)
            if fit is not Fit.REWORDED:
                self._work[index] = blank.model_copy(update=done)
            if fit is not Fit.SAME:
                self.earlier[index] = fit, work.model_copy(update={"scene": blank.scene})
        keys = {"lesson": lesson.title, "saw_truth": pairing.saw_truth, "set_aside": pairing.strays}
        self.draft = self._saved = self._with_work(kept.model_copy(update=keys))
        self.lesson, self.path = lesson, path
        self._on_disk, self._lesson_text, self.fault, self.handed_in = on_disk, "", None, None
        if gone := [f"“{work.scene}”" for work in pairing.strays if work not in kept.set_aside]:
            self._saved = kept
            cause = f"the lesson no longer asks what you answered in {listed(gone)}."
            self.failed.emit(BalafError(f"{cause} Those answers stay in your file."))

    def _open(self, lesson: Lesson) -> None:
        """Load the saved work for this lesson, and not that for another with the same title."""
        self.save()
        exercises, damage = Exercises(lesson), None
        for number in count(1):
            path, kept = kept_for(lesson.title, f"-{number}{SUFFIX}"), None
            if not os.path.isfile(path):  # noqa: PTH113 (never raises)
                break
            try:
                if exercises.share_of(kept := read_hand_in(path)):
                    break
            except BalafError as error:
                damage = error
        if damage and not kept:
            damage.cause += " It stays as it is, and you begin afresh."
            self.failed.emit(damage)
        self._take(exercises, kept or _under_another_title(exercises, path.parent), path, kept)
        try:
            check_paths(lesson)
        except BalafError as error:
            self.failed.emit(error)

    def _depart(self) -> None:
        """The scenario stays open when a lesson is left, so showing its truth still counts."""
        if self._view.state.lesson:
            self._index = None

    def _forget_scene(self) -> None:
        self._index = None

    def _turn(self) -> None:
        lesson = self._view.state.lesson
        if lesson is None or not lesson.exercises:
            self.save()
        else:
            if lesson is not self.lesson:
                self._open(lesson)
            self._index = None
            self._loop.call_later(0, self._arrive)  # An edit during the turn would not be kept.
        self.changed.emit()

    def _arrive(self) -> None:
        state, editor = self._view.state, self._editor
        if not self.is_open or self._index is not None or not (state.lesson and state.scene):
            return
        written = state.lesson.documents[state.scene_index]
        try:
            work = self.work if state.scene.exercise else SceneWork(scene="")
            document, recording = StageWork.of(work, written)
        except BalafError as error:
            self.failed.emit(BalafError(f"your work in this scene is not shown: {error.cause}"))
            document, recording = written, None
        if state.scene.exercise and document.scenario != written.scenario:
            editor.adopt(document)
            chosen = (len(e.items) for e in document.scenario.learners if isinstance(e, ByHand))
            if last := max(chosen, default=0):  # A choice at an earlier query replaces the rest.
                self._player.seek(last, beyond_the_end=True)
        if recording and editor.recording_file is None:
            editor.recorder.recording_files.append(kept := RecordingFile(recording, None))
            kept.write()
            editor.recorded.emit()
            self._withdraw_recording()
        self._index = state.scene_index
        if editor.recording and not recording:  # An earlier scene has the same cards.
            self._keep_stage()
        self._note_truth()

    def _withdraw_recording(self) -> None:
        """The next start must not offer to continue this recording outside the homework."""
        kept = self._editor.recording_file
        work = self._work.get(self._view.state.scene_index)
        if self.is_open and work and work.recording and kept and kept.kept_in:
            unfinished.forget(kept.kept_in)

    def _keep_stage(self) -> None:
        if self.keeps_the_stage and self.lesson and self._index is not None:
            work = StageWork(self._editor.document, self._editor.recording)
            self._change_work(**work.stored(self.lesson.documents[self._index]))

    def _note_truth(self) -> None:
        lesson, index, seen = self.lesson, self._index, self.draft.saw_truth
        if lesson is None or index is None or not self._view.state.truth:
            return
        scene = lesson.scenes[index]
        is_drawing = self._view.state.tool and scene.exercise and scene.exercise.allows_drawing
        if not (scene.truth or is_drawing) and (name := scene_names(lesson)[index]) not in seen:
            self._change(self.draft.model_copy(update={"saw_truth": (*seen, name)}))
            self.save()

    def _change_work(self, **keys: object) -> None:
        index, draft = self._view.state.scene_index, self.draft
        if (work := self.work.model_copy(update=keys)) == self.work:
            return
        if (earlier := self.earlier.pop(index, None)) and earlier[0] is Fit.REWORDED:
            draft = draft.model_copy(update={"set_aside": (*draft.set_aside, earlier[1])})
        self._work[index] = work
        self._change(self._with_work(draft))

    def _with_work(self, draft: HandIn) -> HandIn:
        work = self._work | {index: each for index, (_, each) in self.earlier.items()}
        return draft.model_copy(update={"work": tuple(w for w in work.values() if not w.is_blank)})

    def _change(self, draft: HandIn) -> None:
        self.draft = draft
        if not self._saver.is_active:
            self._saver.start(_PAUSE)
        self.changed.emit()


def _under_another_title(exercises: Exercises, folder: Path) -> HandIn:
    """Return the latest work on this lesson from before it was retitled, or else none.

    The same tasks do not suffice, since next week's lesson may set them on other scenarios.
    """
    found = [HandIn(lesson="")]
    for path in folder.glob(f"*{SUFFIX}"):
        with suppress(BalafError):
            if exercises.share_of(kept := read_hand_in(path)) > 0.5:
                fits = [*exercises.pair(kept).fits.values()]
                is_same_file = kept.lesson_file == exercises.lesson.path.as_posix()
                found += [kept] * (is_same_file or 2 * fits.count(Fit.SAME) > len(fits))
    return max(found, key=lambda each: each.time)
