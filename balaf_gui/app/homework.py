"""A student's work on the open lesson, which is saved as they go.

Work that began with the lesson is kept in the answers folder, and handing in copies it. Work that
was opened from a file goes on in that file.
"""

import os
from datetime import datetime
from itertools import count
from pathlib import Path

from balaf_gui.app.application import Application
from balaf_gui.app.signals import EventLoop, Signal, Ticker
from balaf_gui.core.errors import BalafError
from balaf_gui.core.files import same_file, write_file
from balaf_gui.learners.by_hand import ByHand
from balaf_gui.lessons.homework.goals import check_paths
from balaf_gui.lessons.homework.hand_in import (
    MAX_ANSWER,
    MAX_NAME,
    SUFFIX,
    HandIn,
    SceneWork,
    encoded,
    exercise_scenes,
    read_hand_in,
    scene_names,
)
from balaf_gui.lessons.homework.mark_sheet import kept_for, write_kept
from balaf_gui.lessons.homework.stage_work import StageWork
from balaf_gui.lessons.homework.students_copy import students_copy
from balaf_gui.lessons.lesson import Lesson
from balaf_gui.recordings import unfinished
from balaf_gui.recordings.recorder import RecordingFile

_PAUSE = 0.4
"""Typing or dragging is saved this many seconds after it begins, and so on while it lasts."""


class HomeworkSession:
    def __init__(self, app: Application, loop: EventLoop) -> None:
        self.changed: Signal[[]] = Signal()
        """It follows any change of the work, or of where that is kept."""
        self.failed: Signal[[Exception]] = Signal()
        self.lesson: Lesson | None = None
        self.draft = HandIn(lesson="")
        self.path = Path()
        self.fault: BalafError | None = None
        """This is why the latest work is not on disk."""
        self.handed_in: tuple[Path, HandIn] | None = None
        self._app, self._loop = app, loop
        self._saved = self.draft
        self._on_disk: HandIn | None = None
        self._lesson_text = ""
        self._index: int | None = None
        """The stage shows this scene's scenario. While a page turns it is None."""
        self._saver = Ticker(loop, self.save)
        app.view.watch(self._depart, "lesson", "scene_index")
        app.view.watch(self._note_truth, "truth")
        app.editor.opened.connect(self._forget_scene)
        app.lessons.turned.connect(self._turn)
        app.editor.changed.connect(self._keep_stage)
        app.editor.recorded.connect(self._keep_stage)

    @property
    def is_open(self) -> bool:
        return self.lesson is not None and self.lesson == self._app.view.state.lesson

    @property
    def work(self) -> SceneWork:
        assert self.lesson is not None
        return self.draft.work_in(self.lesson, self._app.view.state.scene_index)

    @property
    def keeps_the_stage(self) -> bool:
        """The edits of the open scenario are a part of the work."""
        scene = self._app.view.state.scene
        return bool(self.is_open and self._index is not None and scene and scene.exercise)

    @property
    def untouched(self) -> list[int]:
        """List the scenes whose exercise has no answer, or whose goal has not been tried."""
        assert self.lesson is not None
        found = []
        for index, scene in enumerate(self.lesson.scenes):
            work = self.draft.work_in(self.lesson, index)
            if exercise := scene.exercise:
                tried = work.scenario or work.recording
                found += [index] * (not (tried if exercise.kind == "goal" else work.answer.strip()))
        return found

    def resume(self, lesson: Lesson, hand_in: HandIn, path: Path) -> None:
        """Go on with a file of work, at its first exercise that is still to do."""
        self._take(lesson, hand_in, path.absolute(), on_disk=hand_in)
        self._app.lessons.begin(lesson, next(iter(self.untouched), 0))

    def answer(self, typed: str) -> None:
        self._change_work(answer=typed[:MAX_ANSWER])

    def sign(self, name: str) -> None:
        self._change(self.draft.model_copy(update={"student": " ".join(name.split())[:MAX_NAME]}))

    def hand_in(self, path: Path) -> None:
        assert self.lesson is not None
        self.lesson.documents[0].check_output(path, saved_in=self.path)
        if same_file(path, self.path) and self.save():
            self.handed_in = path, self.draft
        else:
            if os.path.isfile(path) and path.stat().st_size:  # noqa: PTH113 (never raises)
                self._check_replaceable(path)
            write_file(path, encoded(self._stamped()))
            self.handed_in = path, self.draft
            if not self.save():  # From now on the work is kept where it can be.
                self.path, self._on_disk, self.fault = path, read_hand_in(path), None
                self._saved = self.draft
        self.changed.emit()

    def save(self) -> bool:
        """Say whether all the work is on disk now."""
        self._saver.stop()
        if self.draft == self._saved:
            return True
        had_fault, stamped = self.fault is not None, self._stamped()
        try:
            if os.path.isfile(self.path) and read_hand_in(self.path) != self._on_disk:  # noqa: PTH113
                raise BalafError("was changed by another window or program.", file=self.path)
            write_kept(self.path, stamped)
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

    def _stamped(self) -> HandIn:
        assert self.lesson is not None
        self._lesson_text = self._lesson_text or students_copy(self.lesson)
        stamp = {
            "saved": datetime.now().astimezone().isoformat(timespec="seconds"),
            "lesson_file": self.lesson.path.as_posix(),
            "lesson_text": self._lesson_text,
        }
        return self.draft.model_copy(update=stamp)

    def _take(self, lesson: Lesson, draft: HandIn, path: Path, on_disk: HandIn | None) -> None:
        self.save()
        self.lesson, self.draft, self._saved, self.path = lesson, draft, draft, path
        self._on_disk, self._lesson_text, self.fault, self.handed_in = on_disk, "", None, None

    def _open(self, lesson: Lesson) -> None:
        """Take up the work that is kept for this lesson, and not for another of its title."""
        self.save()
        damage = None
        for number in count(1):
            path, kept = kept_for(lesson, f"-{number}{SUFFIX}"), None
            if not os.path.isfile(path):  # noqa: PTH113 (never raises)
                break
            try:
                if (kept := read_hand_in(path)).share_of_tasks_in(lesson) != 0:
                    break
            except BalafError as error:
                damage = error
        if damage and not kept:
            damage.cause += " It stays as it is, and you begin afresh."
            self.failed.emit(damage)
        self._take(lesson, kept or HandIn(lesson=lesson.title), path, on_disk=kept)
        try:
            check_paths(lesson)
        except BalafError as error:
            self.failed.emit(error)

    def _depart(self) -> None:
        """The scenario stays open when a lesson is left, and so its truth is still noted."""
        if self._app.view.state.lesson:
            self._index = None

    def _forget_scene(self) -> None:
        self._index = None

    def _turn(self) -> None:
        lesson = self._app.view.state.lesson
        if lesson is None or not exercise_scenes(lesson):
            self.save()
        else:
            if lesson is not self.lesson:
                self._open(lesson)
            self._index = None
            self._loop.call_later(0, self._arrive)  # An edit during the turn would not be kept.
        self.changed.emit()

    def _arrive(self) -> None:
        state, editor = self._app.view.state, self._app.editor
        if not self.is_open or self._index is not None or not (state.lesson and state.scene):
            return
        written = state.lesson.documents[state.scene_index]
        try:
            document, recording = StageWork.of(self.work, written)
        except BalafError as error:
            self.failed.emit(BalafError(f"your work in this scene is not shown: {error.cause}"))
            document, recording = written, None
        if state.scene.exercise and document.scenario != written.scenario:
            editor.adopt(document)
            chosen = (len(e.items) for e in document.scenario.learners if isinstance(e, ByHand))
            if last := max(chosen, default=0):  # A choice at an earlier query replaces the rest.
                self._app.player.seek(last, beyond_the_end=True)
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
        """The next start must not offer to continue it outside the homework."""
        kept = self._app.editor.recording_file
        if self.is_open and self.work.recording and kept and kept.kept_in:
            unfinished.forget(kept.kept_in)

    def _keep_stage(self) -> None:
        if self.keeps_the_stage and self.lesson and self._index is not None:
            work = StageWork(self._app.editor.document, self._app.editor.recording)
            self._change_work(**work.stored(self.lesson.documents[self._index]))

    def _note_truth(self) -> None:
        lesson, index, seen = self.lesson, self._index, self.draft.saw_truth
        if lesson is None or index is None or not self._app.view.state.truth:
            return
        if not lesson.scenes[index].truth and (name := scene_names(lesson)[index]) not in seen:
            self._change(self.draft.model_copy(update={"saw_truth": (*seen, name)}))
            self.save()

    def _change_work(self, **keys: object) -> None:
        before = self.work
        if (after := before.model_copy(update=keys)) != before:
            self._change(self.draft.with_work(before, after))

    def _change(self, draft: HandIn) -> None:
        self.draft = draft
        if not self._saver.is_active:
            self._saver.start(_PAUSE)
        self.changed.emit()
