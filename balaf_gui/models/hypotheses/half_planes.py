"""Half-planes: h(x) = 1 if w · (x, 1) > 0.

Each label confines w to a half-space, so V is a convex cone in three dimensions, and x is in D when
the cone's rays disagree on it. The cone is kept as its pieces in the eight octants. Each piece is
pointed from the start, so the first few labels need no special case.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import numpy as np

from balaf_gui.core.arrays import Floats
from balaf_gui.models.hypotheses.base import Cuttable

_ROUNDING = 1e-12
_OCTANTS = tuple(np.diag(signs) for signs in product((1.0, -1.0), repeat=3))


@dataclass(frozen=True, eq=False)
class HalfPlanes(Cuttable):
    """It predicts with the mean ray. `centre` and `scale` only bring the data near the origin."""

    centre: Floats
    scale: Floats
    pieces: tuple[Floats, ...] = _OCTANTS
    """Each piece lists its unit rays in order around it."""

    def disagreement(self, x: Floats) -> Floats:
        votes = self._rays @ self._lift(x).T
        return np.asarray(np.minimum(votes.max(axis=0), -votes.min(axis=0)) - _ROUNDING)

    def margin(self, x: Floats) -> Floats:
        return np.asarray(self._lift(x) @ self._rays.mean(axis=0))

    def _cut(self, point: Floats, label: int) -> "HalfPlanes":
        normal = self._lift(point[None])[0] * (1 if label else -1)
        kept = (piece for piece in self.pieces if (piece @ normal).max() > _ROUNDING)
        return replace(self, pieces=tuple(_clip(piece, normal) for piece in kept))

    @cached_property
    def _rays(self) -> Floats:
        return np.vstack(self.pieces)

    def _lift(self, x: Floats) -> Floats:
        return np.column_stack([(x - self.centre) / self.scale, np.ones(len(x))])


def _clip(rays: Floats, normal: Floats) -> Floats:
    """Return the part of a pointed cone with normal · w ≥ 0 (Sutherland–Hodgman on the sphere)."""
    sides = rays @ normal
    kept = []
    following = np.roll(rays, -1, axis=0), np.roll(sides, -1)
    for ray, side, after, side_after in zip(rays, sides, *following, strict=True):
        if side >= 0:
            kept.append(ray)
        if side * side_after < 0:
            crossing = abs(side_after) * ray + abs(side) * after
            kept.append(crossing / np.linalg.norm(crossing))
    return np.array(kept)
