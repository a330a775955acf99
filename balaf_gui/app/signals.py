"""Signals and timers that need no Qt."""

from collections.abc import Callable
from typing import Generic, ParamSpec, Protocol

P = ParamSpec("P")


class Signal(Generic[P]):
    """Listeners are called at once, in the order in which they were connected."""

    def __init__(self) -> None:
        self._listeners: list[Callable[P, object]] = []

    def connect(self, listener: Callable[P, object]) -> None:
        self._listeners.append(listener)

    def emit(self, *values: P.args, **named: P.kwargs) -> None:
        for listener in tuple(self._listeners):
            listener(*values, **named)


class EventLoop(Protocol):
    """The application runs on one thread, in Qt's loop or in asyncio's, which has these methods."""

    def call_soon_threadsafe(self, callback: Callable[[], object], /) -> object: ...

    def call_later(self, seconds: float, callback: Callable[[], object], /) -> object: ...


class Ticker:
    def __init__(self, loop: EventLoop, action: Callable[[], object]) -> None:
        self._loop, self._action = loop, action
        self._turn: object = None

    @property
    def is_active(self) -> bool:
        return self._turn is not None

    def start(self, interval: float, first: float | None = None) -> None:
        """The first tick comes after `first` seconds, if that is given."""
        self._turn = turn = object()

        def tick() -> None:
            if self._turn is turn:
                self.start(interval)
                self._action()

        self._loop.call_later(interval if first is None else first, tick)

    def stop(self) -> None:
        self._turn = None
