"""A small cache. It belongs to the object that holds it, and goes when that does."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")


class Cache:
    """It keeps the values that were used last. Two threads may at worst compute one twice."""

    def __init__(self, size: int = 32) -> None:
        self._size = size
        self._values: dict[Hashable, Any] = {}

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        value = self._values.pop(key, self)
        self._values[key] = value = make() if value is self else value
        if len(self._values) > self._size:
            self._values.pop(list(self._values)[0], None)  # noqa: RUF015 (a copy is atomic)
        return value
