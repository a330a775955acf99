"""Limits on how often requests may come."""

from collections.abc import Callable
from time import monotonic

_MAX_KEYS = 4096


class RateLimit:
    """Each key has a bucket of `burst` requests, which refills at `rate` a second."""

    def __init__(self, rate: float, burst: int, clock: Callable[[], float] = monotonic) -> None:
        self.rate, self._burst, self._clock = rate, burst, clock
        self._buckets: dict[object, tuple[float, float]] = {}

    def allows(self, key: object) -> bool:
        now = self._clock()
        level, then = self._buckets.pop(key, (self._burst, now))
        level = min(level + (now - then) * self.rate, self._burst)
        self._buckets[key] = level - (level >= 1), now
        if len(self._buckets) > _MAX_KEYS:
            del self._buckets[next(iter(self._buckets))]
        return level >= 1
