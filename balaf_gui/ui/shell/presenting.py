"""The commands for presenting: the picker, the overview, the blank screen, the pen, the handout."""

from collections.abc import Callable
from functools import cached_property

from balaf_gui.ui.shell.handout_dialog import HandoutDialog
from balaf_gui.ui.shell.parts import WindowParts
from balaf_gui.ui.teaching.presenting.blank import BlankScreen
from balaf_gui.ui.teaching.presenting.ink import InkLayer
from balaf_gui.ui.teaching.presenting.overview import Overview
from balaf_gui.ui.teaching.presenting.own_lessons import own_lessons, remember_lesson
from balaf_gui.ui.teaching.presenting.picker import LessonPicker
from balaf_gui.ui.teaching.presenting.stills import SceneThumbnails


class Presenting:
    def __init__(self, parts: WindowParts) -> None:
        self._parts, view = parts, parts.app.view
        self.commands: dict[str, Callable[[], object]] = {
            "lesson.choose": self._choose_a_lesson,
            "lesson.overview": self._show_overview,
            "lesson.handout": self._make_a_handout,
        }
        self.ink = InkLayer(parts.app, parts.centre.front.parentWidget() or parts.centre)
        self.blank = BlankScreen(view, parts.window)
        view.watch(self._remember_the_lesson, "lesson")

    @cached_property
    def thumbnails(self) -> SceneThumbnails:
        return SceneThumbnails(self._parts.window, with_answers=False)

    def _choose_a_lesson(self) -> None:
        parts = self._parts
        picker = LessonPicker(own_lessons(parts.settings), self.thumbnails, parts.window)
        paths = picker.paths
        picker.picked.connect(lambda index: parts.files.open(paths[index]))
        picker.open()

    def _show_overview(self) -> None:
        app = self._parts.app
        if lesson := app.view.state.lesson:
            Overview(app, lesson, self.thumbnails, self._parts.window).open()

    def _make_a_handout(self) -> None:
        if lesson := self._parts.app.view.state.lesson:
            HandoutDialog(lesson, self._parts).open()

    def _remember_the_lesson(self) -> None:
        if lesson := self._parts.app.view.state.lesson:
            remember_lesson(self._parts.settings, lesson.path)
