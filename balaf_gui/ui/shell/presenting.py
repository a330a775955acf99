"""The commands for presenting: the overview, the blank screen, the pen, the handout."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from balaf_gui.ui.shell.parts import WindowParts
from balaf_gui.ui.teaching.presenting.blank import BlankScreen
from balaf_gui.ui.teaching.presenting.ink import InkLayer

if TYPE_CHECKING:
    from balaf_gui.ui.teaching.presenting.stills import SceneThumbnails


class Presenting:
    def __init__(self, parts: WindowParts) -> None:
        self._parts, view = parts, parts.app.view
        self.commands: dict[str, Callable[[], object]] = {
            "lesson.overview": self._show_overview,
            "lesson.handout": self._make_a_handout,
        }
        self.ink = InkLayer(parts.app, parts.centre.front.parentWidget() or parts.centre)
        self.blank = BlankScreen(view, parts.window)

    @cached_property
    def thumbnails(self) -> "SceneThumbnails":
        from balaf_gui.ui.teaching.presenting.stills import SceneThumbnails

        return SceneThumbnails(self._parts.window, with_answers=False)

    def _show_overview(self) -> None:
        from balaf_gui.ui.teaching.presenting.overview import Overview

        app = self._parts.app
        if lesson := app.view.state.lesson:
            Overview(app, lesson, self.thumbnails, self._parts.window).open()

    def _make_a_handout(self) -> None:
        from balaf_gui.ui.shell.handout_dialog import make_a_handout

        make_a_handout(self._parts)
