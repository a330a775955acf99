"""Where in a lesson the class is. A scene with a question has two beats: asked, and revealed."""

from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from balaf_gui.lessons.lesson import Lesson, lessons
from balaf_gui.lessons.schema import Scene
from balaf_gui.recordings.recorder import Recorder
from balaf_gui.ui.editor import Editor
from balaf_gui.ui.player import Player


class LessonPlayer(QObject):
    changed = Signal()

    def __init__(self, editor: Editor, player: Player, parent: QObject) -> None:
        super().__init__(parent)
        self._editor, self._player = editor, player
        self.lesson: Lesson | None = None
        self.index = 0
        self.is_revealed = True
        self._recorders: dict[str, Recorder] = {}
        """A person's answers last through the lesson."""
        self._is_turning = False
        editor.opened.connect(self._on_opened)

    @property
    def scene(self) -> Scene | None:
        return self.lesson.scenes[self.index] if self.lesson else None

    @property
    def sequel(self) -> Path | None:
        """The shipped lesson that follows this one."""
        return self._beside(1)

    def begin(self, lesson: Lesson, index: int = 0) -> None:
        self.lesson, self._recorders = lesson, {}
        self._show(index, is_revealed=not lesson.scenes[index].question)

    def leave(self) -> None:
        """The scene's scenario stays open."""
        self.lesson, self.is_revealed = None, True
        self._player.put_on_stage(*self._player.on_stage)
        self.changed.emit()

    def forward(self) -> None:
        lesson, scene = self.lesson, self.scene
        if lesson is None or scene is None:
            return
        if not self.is_revealed:
            self._show(self.index, is_revealed=True, keeps_edits=True)
        elif self._player.is_playing and self._player.query < scene.step:
            self._player.seek(scene.step)
        elif self.index + 1 < len(lesson.scenes):
            self._show(self.index + 1, is_revealed=not lesson.scenes[self.index + 1].question)
        elif self.sequel:
            self.begin(Lesson.open(self.sequel))

    def back(self) -> None:
        if self.scene and self.is_revealed and self.scene.question:
            self._show(self.index, is_revealed=False)
        elif self.index:
            self._show(self.index - 1, is_revealed=True, plays=False)
        elif earlier := self._beside(-1):
            self.lesson, self._recorders = Lesson.open(earlier), {}
            self._show(len(self.lesson.scenes) - 1, is_revealed=True, plays=False)

    def _beside(self, way: int) -> Path | None:
        paths = lessons()[::way]
        return dict(pairwise(paths)).get(self.lesson.path) if self.lesson else None

    def _show(
        self, index: int, *, is_revealed: bool, plays: bool = True, keeps_edits: bool = False
    ) -> None:
        assert self.lesson is not None
        self.index, self.is_revealed = index, is_revealed
        scene, document, player = (
            self.lesson.scenes[index],
            self.lesson.documents[index],
            self._player,
        )
        if not (keeps_edits or (document == self._editor.document and self._recorders)):
            self._is_turning = True
            try:
                self._editor.open(document, self._recorders.setdefault(document.text, Recorder()))
            finally:
                self._is_turning = False
        everyone = range(len(document.scenario.learners))
        player.put_on_stage(*(scene.learners or everyone), hide_others=bool(scene.learners))
        player.set_focus(scene.follow if scene.follow in player.on_stage else player.on_stage[0])
        self.changed.emit()
        if document.scenario.oracle.is_human:
            return
        start = (0 if scene.question else scene.step) if scene.start is None else scene.start
        if not is_revealed:
            player.seek(start, beyond_the_end=True)
        else:
            player.play_to(min(start, scene.step) if plays else scene.step, scene.step)

    def _on_opened(self) -> None:
        if self.lesson and not self._is_turning:
            self.leave()
