"""The commands for presenting: the overview, the blank screen, the pointer and the pen."""

from collections.abc import Callable

from balaf_gui.ui.parts import WindowParts


class Presenting:
    def __init__(self, parts: WindowParts) -> None:
        self._parts = parts
        self.commands: dict[str, Callable[[], object]] = {}
