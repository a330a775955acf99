"""The commands that write lessons."""

from collections.abc import Callable

from balaf_gui.ui.parts import WindowParts


class Authoring:
    def __init__(self, parts: WindowParts) -> None:
        self._parts = parts
        self.commands: dict[str, Callable[[], object]] = {}
