"""Choosing an item that is worth asking and unlike those that were or are being asked.

It is one greedy step of weighted k-medoids: the item that most lowers Σ w(z) d(z)², where d is the
distance from z to the nearest such item, and w is the square of z's merit.
"""

from collections.abc import Sequence

import numpy as np

from balaf_gui.core.arrays import Floats, Ints, Points
from balaf_gui.core.randomness import KeyedRandom
from balaf_gui.models.likeness import places_of

_SAMPLE = 400


def unlike(pool: Points, items: Ints, merit: Floats, had: Sequence[int]) -> int:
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
    own, asked = places[items], places[list(had)]
    nearest = _squared_distances(own, asked).min(axis=1, keepdims=True, initial=np.inf)
    apart = _squared_distances(own, own)
    return int(items[np.argmin(weights @ np.minimum(apart, nearest, out=apart))])


def _squared_distances(left: Floats, right: Floats) -> Floats:
    """One product makes them all, since a full room asks a hundred times a second."""
    rows = np.column_stack([left, (left**2).sum(axis=1), np.ones(len(left))])
    columns = np.column_stack([-2 * right, np.ones(len(right)), (right**2).sum(axis=1)])
    return rows @ columns.T
