"""How the maps get from one snapshot to the next: a reply lands, fields glide, an epiphany bursts.

A new snapshot never waits. It takes over from whatever is on screen at that moment.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from balaf_gui.core.arrays import Floats
from balaf_gui.engine.turning_points import TurningPoint
from balaf_gui.explain.frames import Picture
from balaf_gui.explain.layers import Layers
from balaf_gui.explain.session import Snapshot

GLIDE, BURST = 0.28, 1.1
_TOO_BRIEF = 0.06
"""Steps that come faster than this are not animated. All three are in seconds."""
_LATELY = 25
"""After a jump, an epiphany bursts only if it came within this many queries."""


class Motion(NamedTuple):
    """This is one learner's maps at some moment. Each share runs from 0 to 1."""

    picture: Picture | None = None
    """While the fields glide, this is drawn in place of the frame's picture."""
    landed: float = 1.0
    bursts: tuple[tuple[TurningPoint, float], ...] = ()


STILL = Motion()


class Animation:
    """Times are in seconds, by any clock."""

    def __init__(self) -> None:
        self._snapshot: Snapshot | None = None
        self._since, self._length, self._is_forward = -np.inf, 0.0, False
        self._before: dict[int, Picture] = {}
        self._bursts: dict[tuple[int, TurningPoint], float] = {}

    def show(self, snapshot: Snapshot | None, now: float) -> None:
        """Begin the way to this snapshot. Only a single step of the same run glides."""
        old = self._snapshot
        if snapshot is old:
            return
        shown = {k: self.motion(k, now).picture for k in self._before}
        pause, self._snapshot, self._since, self._before = now - self._since, snapshot, now, {}
        if not (old and snapshot and _is_same_run(old, snapshot)):
            self._bursts = {}
            return
        self._length = min(GLIDE, 0.9 * pause)
        self._is_forward = snapshot.query > old.query
        self._bursts = {
            (k, point): start
            for (k, point), start in self._bursts.items()
            if now - start < BURST and point in snapshot.frames[k].turning_points
        }
        for k, (before, after) in enumerate(zip(old.frames, snapshot.frames, strict=True)):
            if not (before.picture and after.picture):
                continue
            if abs(len(after.queries) - len(before.queries)) == 1 and pause > _TOO_BRIEF:
                self._before[k] = shown.get(k) or before.picture
            for point in after.turning_points[len(before.turning_points) :]:
                if point.knows and snapshot.query - point.query <= _LATELY:
                    self._bursts[k, point] = now

    def is_over(self, now: float) -> bool:
        is_gliding = self._before and now - self._since < self._length
        return not (is_gliding or any(now - start < BURST for start in self._bursts.values()))

    def motion(self, learner: int, now: float) -> Motion:
        bursts = tuple(
            (point, (now - start) / BURST)
            for (k, point), start in self._bursts.items()
            if k == learner and now - start < BURST
        )
        before, snapshot = self._before.get(learner), self._snapshot
        if not (before and snapshot) or now - self._since >= self._length:
            return Motion(bursts=bursts)
        share, after = eased((now - self._since) / self._length), snapshot.frames[learner].picture
        assert after is not None
        picture = _between(before, after, share, len(snapshot.canvas.drawn))
        return Motion(picture, share if self._is_forward else 1.0, bursts)


def eased(share: float) -> float:
    """Start at once, and settle gently."""
    return 1 - (1 - min(max(share, 0.0), 1.0)) ** 2


def _is_same_run(old: Snapshot, new: Snapshot) -> bool:
    return old.canvas is new.canvas and old.scenario == new.scenario


def _between(before: Picture, after: Picture, share: float, dots: int) -> Picture:
    if not (before.on_grid and after.on_grid):
        return replace(after, at_items=_mixed(before.at_items, after.at_items, share, dots))
    funnel = after.funnel[-1:]
    if funnel and len(funnel[0]) == len(before.funnel[-1]):
        spans = _mix(np.array(before.funnel[-1]), np.array(funnel[0]), share)
        funnel = (tuple((low, high) for low, high in spans.tolist()),)
    return replace(after, on_grid=_mixed(before.on_grid, after.on_grid, share), funnel=funnel)


def _mixed(old: Layers, new: Layers, share: float, count: int | None = None) -> Layers:
    """Mix the first so many points, which are the same in both."""

    def mix(start: Floats, end: Floats) -> Floats:
        return _mix(start[:count], end[:count], share)

    belief = replace(
        new.belief,
        probabilities=mix(old.belief.probabilities, new.belief.probabilities),
        scores=mix(old.belief.scores, new.belief.scores),
    )
    depth, abstention = mix(old.disagreement.depth, new.disagreement.depth), new.abstention
    if abstention and old.abstention:
        abstention = replace(abstention, rate=mix(old.abstention.rate, abstention.rate))
    return replace(
        new,
        belief=belief,
        disagreement=replace(new.disagreement, depth=depth),
        abstention=abstention,
        score=replace(new.score, values=mix(old.score.values, new.score.values)),
    )


def _mix(start: Floats, end: Floats, share: float) -> Floats:
    with np.errstate(invalid="ignore"):
        mixed = start + share * (end - start)
    return np.where(np.isfinite(mixed), mixed, end)
