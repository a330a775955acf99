"""Where in a lesson the class is.

A scene has beats: its question, if it has one; its run, which ends with the answer; and one more
for each layer that it builds.
"""

from itertools import pairwise
from pathlib import Path

from balaf_gui.app.editor import Editor
from balaf_gui.app.player import Player
from balaf_gui.app.signals import Signal
from balaf_gui.app.view import Page, ViewStore
from balaf_gui.lessons.lesson import Lesson, lessons
from balaf_gui.recordings.recorder import Recorder
from balaf_gui.scenario.document import Document


class LessonPlayer:
    def __init__(self, editor: Editor, player: Player, view: ViewStore) -> None:
        self.turned: Signal[[]] = Signal()
        """Emitted after each new question or reveal, and at the end of a lesson."""
        self._editor, self._player, self._view = editor, player, view
        self._recorders: dict[str, Recorder] = {}
        """A person's answers are kept until the lesson ends."""
        self._edited: dict[int, Document] = {}
        """The edits of each scene are kept until the lesson ends."""
        self._is_turning = False
        editor.opened.connect(self._on_opened)
        editor.changed.connect(self._keep_edits)
        player.moved.connect(self._notice_the_end)

    @property
    def sequel(self) -> Path | None:
        return self._beside(1)

    @property
    def has_edits(self) -> bool:
        return self._view.state.scene_index in self._edited

    def begin(self, lesson: Lesson, index: int = 0) -> None:
        self._recorders, self._edited = {}, {}
        self._show(lesson, index, is_revealed=not lesson.scenes[index].question)

    def go_to(self, index: int, *, at_its_end: bool = False) -> None:
        if lesson := self._view.state.lesson:
            is_revealed = at_its_end or not lesson.scenes[index].question
            self._show(lesson, index, is_revealed=is_revealed, plays=not at_its_end)

    def reset_scene(self) -> None:
        if lesson := self._view.state.lesson:
            self._editor.adopt(lesson.documents[self._view.state.scene_index])

    def leave(self) -> None:
        """The scene's scenario stays open."""
        self._view.change(
            lesson=None,
            scene_index=0,
            is_revealed=True,
            has_played=True,
            built=0,
            notes=False,
            hides_others=False,
        )
        self.turned.emit()

    def forward(self) -> None:
        state, scene = self._view.state, self._view.state.scene
        if state.lesson is None or scene is None:
            return
        if not state.is_revealed:
            self._show(state.lesson, state.scene_index, is_revealed=True, stays=True)
        elif not state.has_played:
            self._view.change(has_played=True)
            if state.query < scene.step:
                self._player.seek(scene.step, beyond_the_end=True)
        elif state.built < len(scene.build):
            self._view.change(built=state.built + 1)
        elif state.scene_index + 1 < len(state.lesson.scenes):
            self.go_to(state.scene_index + 1)
        elif self.sequel:
            self.begin(Lesson.open(self.sequel))

    def back(self) -> None:
        state, scene = self._view.state, self._view.state.scene
        if state.lesson is None or scene is None:
            return
        if state.built:
            self._view.change(built=state.built - 1)
        elif state.is_revealed and scene.question:
            self._show(state.lesson, state.scene_index, is_revealed=False)
        elif state.scene_index:
            self.go_to(state.scene_index - 1, at_its_end=True)
        elif earlier := self._beside(-1):
            lesson, self._recorders, self._edited = Lesson.open(earlier), {}, {}
            self._show(lesson, len(lesson.scenes) - 1, is_revealed=True, plays=False)

    def end_sweep(self) -> None:
        if self._view.state.is_revealed and self._view.state.page is Page.SWEEP:
            self._view.change(has_played=True)

    def _beside(self, way: int) -> Path | None:
        lesson = self._view.state.lesson
        return dict(pairwise(lessons()[::way])).get(lesson.path) if lesson else None

    def _show(
        self,
        lesson: Lesson,
        index: int,
        *,
        is_revealed: bool,
        plays: bool = True,
        stays: bool = False,
    ) -> None:
        scene, written, player = lesson.scenes[index], lesson.documents[index], self._player
        document = self._edited.get(index, written)
        is_labelling = document.scenario.oracle.is_human
        start = min(scene.first_query, scene.step) if plays else scene.step
        has_a_run = (start < scene.step and not is_labelling) or scene.page in ("sweep", "repeats")
        self._is_turning = True
        try:
            self._view.change(
                lesson=lesson,
                scene_index=index,
                is_revealed=is_revealed,
                has_played=is_revealed and not (has_a_run and plays),
                built=0 if plays else len(scene.build),
            )
            if not (stays or (document == self._editor.document and self._recorders)):
                self._editor.open(written, self._recorders.setdefault(written.text, Recorder()))
                self._editor.adopt(document)
            everyone = range(len(document.scenario.learners))
            player.put_on_stage(*(scene.learners or everyone), hide_others=scene.hides_others)
            on_stage = self._view.state.on_stage
            player.set_focus(scene.follow if scene.follow in on_stage else on_stage[0])
            self.turned.emit()
            if not is_labelling and is_revealed:
                player.play_to(start, scene.step)
            elif not is_labelling:
                player.seek(scene.first_query, beyond_the_end=True)
        finally:
            self._is_turning = False

    def _notice_the_end(self) -> None:
        """The answer waits until the run has reached the scene's step, or has stopped before it."""
        state, player, scene = self._view.state, self._player, self._view.state.scene
        if state.has_played or not state.is_revealed or self._is_turning or player.is_busy:
            return
        if scene and state.page is not Page.SWEEP:
            shown = player.snapshot
            if shown is None or shown.is_over or shown.query >= min(scene.step, player.horizon):
                self._view.change(has_played=True)

    def _keep_edits(self) -> None:
        state, document = self._view.state, self._editor.document
        if state.lesson and not self._is_turning:
            self._edited[state.scene_index] = document
            if document == state.lesson.documents[state.scene_index]:
                del self._edited[state.scene_index]

    def _on_opened(self) -> None:
        if self._view.state.lesson and not self._is_turning:
            self.leave()
