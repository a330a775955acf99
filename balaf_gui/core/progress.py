"""How long work reports its progress and learns that it was cancelled."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeAlias, TypeVar

T = TypeVar("T")
Progress: TypeAlias = Callable[[str, float | None], None]
"""It is called often with the task and the share done, if known. It may raise `Cancelled`."""


class Cancelled(Exception):  # noqa: N818
    """A `Progress` callback raises this to abandon the work."""


def silent(task: str, share: float | None) -> None:
    """Ignore the progress of work that nobody watches."""


def part_of(progress: Progress, index: int, count: int) -> Progress:
    """Return the progress of one among several equal parts of some work."""
    return lambda task, share: progress(task, (index + (share or 0)) / count)


def step_of(progress: Progress, index: int, count: int, task: str) -> Progress:
    """Report that a step begins. Whatever work it is made of is reported as that step."""
    progress(task, index / count)
    return lambda *_: progress(task, index / count)


def tracked(items: Collection[T], task: str, progress: Progress) -> Iterator[T]:
    """Yield the items, and report the share that is done before each."""
    for index, item in enumerate(items):
        progress(task, index / len(items))
        yield item


_listener: ContextVar[Progress] = ContextVar("listener", default=silent)


@contextmanager
def listening(progress: Progress) -> Iterator[None]:
    """Make `pulse` report here, in this block and thread. The work must be safe to drop."""
    token = _listener.set(progress)
    try:
        yield
    finally:
        _listener.reset(token)


def pulse(task: str) -> None:
    """Report on work that lies too deep to be handed a `Progress`."""
    _listener.get()(task, None)
