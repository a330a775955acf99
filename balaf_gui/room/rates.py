"""Limits on how often requests may come."""

from collections.abc import Callable, Hashable
from time import monotonic

from balaf_gui.core.cache import Cache


class RateLimit:
    """Each key has a bucket of `burst` requests, which refills at `rate` a second."""

    def __init__(self, rate: float, burst: int, clock: Callable[[], float] = monotonic) -> None:
        self.rate, self._burst, self._clock = rate, burst, clock
        self._buckets = Cache(4096)

    def allows(self, key: Hashable) -> bool:
        now = self._clock()
        level, then = bucket = self._buckets.get(key, lambda: [self._burst, now])
        level = min(level + (now - then) * self.rate, self._burst)
        bucket[:] = level - (level >= 1), now
        return level >= 1
