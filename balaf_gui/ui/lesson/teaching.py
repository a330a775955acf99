"""The window's commands for giving lessons and for writing them."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from balaf_gui.lessons.lesson import Lesson
from balaf_gui.scenario.gallery import is_shipped
from balaf_gui.ui.lesson.new_scene import NewScene
from balaf_gui.ui.lesson.panel import Notes
from balaf_gui.ui.panels.centre import Page
from balaf_gui.ui.panels.gallery import Gallery, lesson_cards

if TYPE_CHECKING:
    from balaf_gui.ui.window import Window


class Teaching(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window, self._lesson_player = window, window.lesson_player
        self._written: Path | None = None

    @cached_property
    def notes(self) -> Notes:
        return Notes(self._lesson_player, self._window)

    def choose(self) -> None:
        gallery = Gallery("Lessons", lesson_cards(), self._window)
        gallery.picked.connect(self._window.files.open)
        gallery.open()

    def turn_page(self, direction: int) -> None:
        """A clicker's two keys. In a slow scene they walk through one query first."""
        lesson_player, scene, window = self._lesson_player, self._lesson_player.scene, self._window
        if scene is None:
            if window.centre.page is Page.STAGE:
                window.slow.step(direction)
        elif direction < 0:
            lesson_player.back()
        elif scene.slow and lesson_player.is_revealed and self._is_in_its_query(scene.step):
            window.slow.step(1)
        else:
            lesson_player.forward()

    def toggle_notes(self) -> None:
        self.notes.setVisible(self._lesson_player.lesson is not None and not self.notes.isVisible())

    def add_scene(self) -> None:
        window, lesson = self._window, self._lesson_player.lesson
        own = lesson.path if lesson and not is_shipped(lesson.path) else None
        path = own or self._written or window.files.folder / "my-lesson.toml"
        window.player.pause()
        dialog = NewScene(window.editor.document, self._view(), path, window)
        if dialog.exec() and dialog.lesson:
            self._offer(dialog.lesson)
        dialog.deleteLater()

    def _is_in_its_query(self, step: int) -> bool:
        player = self._window.player
        return player.query == step < player.horizon

    def _view(self) -> dict[str, object]:
        window, player, centre = self._window, self._window.player, self._window.centre
        page, has_axes = centre.page.name.lower(), window.editor.document.scenario.sweep.axes
        return {
            "step": player.query,
            "truth": player.truth,
            "learners": player.on_stage,
            "follow": player.focus,
            "enlarge": centre.stage.enlarged,
            "slow": window.slow.is_on,
            "page": "repeats" if page == "sweep" and not has_axes else page,
        }

    def _offer(self, lesson: Lesson) -> None:
        self._written = lesson.path
        self._window.centre.news.say(
            f"Added as scene {len(lesson.scenes)} of {lesson.path}.",
            "Show it",
            lambda: self._lesson_player.begin(lesson, len(lesson.scenes) - 1),
        )
