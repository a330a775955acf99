"""The Help menu's commands, and the tour's offer at the first start."""

from collections.abc import Callable

from balaf_gui.ui.parts import WindowParts


class Help:
    def __init__(self, parts: WindowParts) -> None:
        self._parts = parts
        self.commands: dict[str, Callable[[], object]] = {}
