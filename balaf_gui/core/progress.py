"""How long work reports its progress and learns that it was cancelled."""

from collections.abc import Callable
from typing import TypeAlias

Progress: TypeAlias = Callable[[str, float | None], None]
"""Called often with what is being done and the share done, if known. May raise `Cancelled`."""


class Cancelled(Exception):  # noqa: N818
    """Raised by a `Progress` callback to abandon the work."""


def silent(task: str, share: float | None) -> None:
    """The progress of work that nobody watches."""
