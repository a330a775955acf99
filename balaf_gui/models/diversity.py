"""Choosing an item that is worth asking and unlike those that are being asked.

It is one greedy step of weighted k-medoids: the item that most lowers Σ w(z) d(z)², where d is the
distance from z to the nearest item being asked, and w is the square of z's merit.
"""

from collections.abc import Sequence

import numpy as np

from balaf_gui.core.arrays import Floats, Ints, Points
from balaf_gui.core.randomness import KeyedRandom
from balaf_gui.models.likeness import places_of

_SAMPLE = 400


def unlike(pool: Points, items: Ints, merit: Floats, pending: Sequence[int]) -> int:
    """Choose among the items, each of which has a merit. One of −∞ bars an item."""
    items, merit = items[merit > -np.inf], merit[merit > -np.inf]
    weights = (merit - min(merit.min(), 0)) ** 2 + 1e-300
    if len(items) > _SAMPLE:  # Priority sampling (Duffield et al., 2007) keeps the sums unbiased.
        draws = pool.cache.get("priority", lambda: KeyedRandom(0, "priority").uniforms(len(pool)))
        priority = weights / draws[: len(items)]
        order = np.argpartition(-priority, _SAMPLE)
        kept = np.sort(order[:_SAMPLE])
        items, weights = items[kept], np.maximum(weights[kept], priority[order[_SAMPLE]])
    places = places_of(pool)
    apart = _squared_distances(places[items], places[[*items, *pending]])
    nearest = apart[:, len(items) :].min(axis=1, keepdims=True, initial=np.inf)
    return int(items[np.argmin(weights @ np.minimum(apart[:, : len(items)], nearest))])


def _squared_distances(left: Floats, right: Floats) -> Floats:
    return (left**2).sum(axis=1)[:, None] + (right**2).sum(axis=1) - 2 * left @ right.T
