"""Where in a lesson the class is. A scene with a question has two beats: asked, and revealed."""

from itertools import pairwise
from pathlib import Path

from balaf_gui.app.editor import Editor
from balaf_gui.app.player import Player
from balaf_gui.app.signals import Signal
from balaf_gui.app.view import ViewStore
from balaf_gui.lessons.lesson import Lesson, lessons
from balaf_gui.recordings.recorder import Recorder


class LessonPlayer:
    def __init__(self, editor: Editor, player: Player, view: ViewStore) -> None:
        self.turned: Signal[[]] = Signal()
        """It follows each new beat, and the end of a lesson."""
        self._editor, self._player, self._view = editor, player, view
        self._recorders: dict[str, Recorder] = {}
        """A person's answers last through the lesson."""
        self._is_turning = False
        editor.opened.connect(self._on_opened)

    @property
    def sequel(self) -> Path | None:
        """This is the shipped lesson that follows the open one."""
        return self._beside(1)

    def begin(self, lesson: Lesson, index: int = 0) -> None:
        self._recorders = {}
        self._show(lesson, index, is_revealed=not lesson.scenes[index].question)

    def leave(self) -> None:
        """The scene's scenario stays open."""
        self._view.change(
            lesson=None, scene_index=0, is_revealed=True, notes=False, hides_others=False
        )
        self.turned.emit()

    def forward(self) -> None:
        state = self._view.state
        if (lesson := state.lesson) is None:
            return
        index, step = state.scene_index, lesson.scenes[state.scene_index].step
        if not state.is_revealed:
            self._show(lesson, index, is_revealed=True, keeps_edits=True)
        elif self._player.is_playing and state.query < step:
            self._player.seek(step)
        elif index + 1 < len(lesson.scenes):
            self._show(lesson, index + 1, is_revealed=not lesson.scenes[index + 1].question)
        elif self.sequel:
            self.begin(Lesson.open(self.sequel))

    def back(self) -> None:
        state = self._view.state
        if (lesson := state.lesson) is None:
            return
        if state.is_revealed and lesson.scenes[state.scene_index].question:
            self._show(lesson, state.scene_index, is_revealed=False)
        elif state.scene_index:
            self._show(lesson, state.scene_index - 1, is_revealed=True, plays=False)
        elif earlier := self._beside(-1):
            lesson, self._recorders = Lesson.open(earlier), {}
            self._show(lesson, len(lesson.scenes) - 1, is_revealed=True, plays=False)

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
        keeps_edits: bool = False,
    ) -> None:
        scene, document, player = lesson.scenes[index], lesson.documents[index], self._player
        self._view.change(lesson=lesson, scene_index=index, is_revealed=is_revealed)
        if not (keeps_edits or (document == self._editor.document and self._recorders)):
            self._is_turning = True
            try:
                self._editor.open(document, self._recorders.setdefault(document.text, Recorder()))
            finally:
                self._is_turning = False
        everyone = range(len(document.scenario.learners))
        player.put_on_stage(*(scene.learners or everyone), hide_others=bool(scene.learners))
        on_stage = self._view.state.on_stage
        player.set_focus(scene.follow if scene.follow in on_stage else on_stage[0])
        self.turned.emit()
        if self._editor.is_labelling:
            return
        start = (0 if scene.question else scene.step) if scene.start is None else scene.start
        if not is_revealed:
            player.seek(start, beyond_the_end=True)
        else:
            player.play_to(min(start, scene.step) if plays else scene.step, scene.step)

    def _on_opened(self) -> None:
        if self._view.state.lesson and not self._is_turning:
            self.leave()
