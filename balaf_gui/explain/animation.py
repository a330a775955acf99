"""What moves on the maps: a reply lands, and an epiphany bursts. A new snapshot never waits."""

from typing import NamedTuple

import numpy as np

from balaf_gui.engine.turning_points import TurningPoint
from balaf_gui.explain.session import Snapshot

LANDING, BURST = 0.28, 1.1
_TOO_BRIEF = 0.06
"""Steps that come faster than this are not animated. All three are in seconds."""
_LATELY = 25
"""After a jump, an epiphany bursts only if it came within this many queries."""


class Motion(NamedTuple):
    """This is one learner's maps at some moment. Each share runs from 0 to 1."""

    landed: float = 1.0
    bursts: tuple[tuple[TurningPoint, float], ...] = ()


STILL = Motion()


class Animation:
    """Times are in seconds, by any clock."""

    def __init__(self) -> None:
        self._snapshot: Snapshot | None = None
        self._since, self._length = -np.inf, 0.0
        self._landing: set[int] = set()
        self._bursts: dict[tuple[int, TurningPoint], float] = {}

    def show(self, snapshot: Snapshot | None, now: float) -> None:
        """Only a single step forward in the same run has its reply land."""
        old = self._snapshot
        if snapshot is old:
            return
        pause, self._snapshot, self._since = now - self._since, snapshot, now
        self._landing = set()
        is_same_data = old and snapshot and old.canvas is snapshot.canvas
        if not (old and snapshot and is_same_data and old.scenario == snapshot.scenario):
            self._bursts = {}
            return
        self._length = min(LANDING, 0.9 * pause)
        self._bursts = {
            (k, point): start
            for (k, point), start in self._bursts.items()
            if now - start < BURST and point in snapshot.frames[k].turning_points
        }
        for k, (before, after) in enumerate(zip(old.frames, snapshot.frames, strict=True)):
            if not (before.picture and after.picture):
                continue
            if len(after.queries) == len(before.queries) + 1 and pause > _TOO_BRIEF:
                self._landing.add(k)
            for point in after.turning_points[len(before.turning_points) :]:
                if point.knows and snapshot.query - point.query <= _LATELY:
                    self._bursts[k, point] = now

    def is_over(self, now: float) -> bool:
        is_landing = self._landing and now - self._since < self._length
        return not (is_landing or any(now - start < BURST for start in self._bursts.values()))

    def motion(self, learner: int, now: float) -> Motion:
        bursts = tuple(
            (point, (now - start) / BURST)
            for (k, point), start in self._bursts.items()
            if k == learner and now - start < BURST
        )
        landed = eased((now - self._since) / self._length) if learner in self._landing else 1.0
        return Motion(landed, bursts)


def eased(share: float) -> float:
    """Start at once, and settle gently."""
    return 1 - (1 - min(max(share, 0.0), 1.0)) ** 2
