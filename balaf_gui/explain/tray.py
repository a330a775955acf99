"""Which items are alike: the piles of the tray, and more items like some."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from balaf_gui.core.arrays import Floats, Points
from balaf_gui.core.data import Dataset

FETCHED_AT_ONCE = 4
WORTH_A_LOOK = 3
"""With this many similar ⊥, the screen suggests fetching more."""
_NEAR_TEXTS, _NEAR_POINTS, _NEAR_ROWS = 0.82, 0.5, 0.65
"""Items are alike if they are within this share of the pool's usual distance."""
_SAMPLE = 300


def piles(data: Dataset, tray: Mapping[int, int | None]) -> tuple[tuple[int, ...], ...]:
    """Pile the items up by average linkage as they arrive, so piles only grow. Largest first.

    A fetched item joins the item that it was fetched for, or else those that came with it.
    """
    items = list(tray)
    points, near = data.points_of(items), _near(data)
    apart, pile_of = _distances(points, points), np.arange(len(items))
    place: dict[int, int] = {}
    for index, (item, like) in enumerate(tray.items()):
        place[item] = index
        if like is not None:
            pile_of[index] = pile_of[place.setdefault(like, index)]
            continue
        so_far = pile_of[: index + 1]
        while (others := so_far != so_far[index]).any():
            to_own = apart[np.flatnonzero(~others), : index + 1].mean(axis=0)[others]
            names, which = np.unique(so_far[others], return_inverse=True)
            means = np.bincount(which, to_own) / np.bincount(which)
            if means.min() > near:
                break
            so_far[~others] = names[means.argmin()]
    found: dict[int, list[int]] = {}
    for item, pile in zip(items, pile_of.tolist(), strict=True):
        found.setdefault(pile, []).append(item)
    return tuple(sorted(map(tuple, found.values()), key=len, reverse=True))


def worth_a_look(
    piled: Sequence[tuple[int, ...]], tray: Mapping[int, int | None]
) -> tuple[int, ...]:
    """Return the largest pile of several ⊥ for which nothing has been fetched yet, if any."""
    unseen = (pile for pile in piled if all(tray[item] is None for item in pile))
    return next((pile for pile in unseen if len(pile) >= WORTH_A_LOOK), ())


def neighbours(data: Dataset, items: Sequence[int], taken: Collection[int]) -> tuple[int, ...]:
    """Return the items of the pool that are nearest to these on average, leaving out the taken."""
    apart = _distances(data.pool.points, data.points_of(items)).mean(axis=1)
    order = np.argsort(apart, kind="stable")
    return tuple(order[~np.isin(order, list(taken))][:FETCHED_AT_ONCE].tolist())


def _near(data: Dataset) -> float:
    def measure() -> float:
        pool = data.pool.points
        sample = pool.take(np.unique(np.linspace(0, len(pool) - 1, _SAMPLE).astype(np.intp)))
        usual = _distances(sample, sample)[np.triu_indices(len(sample), 1)]
        is_text = data.raw.pool.points.is_sparse
        share = _NEAR_TEXTS if is_text else _NEAR_POINTS if data.axes else _NEAR_ROWS
        return share * float(np.median(usual)) if len(usual) else 0.0

    return data.cache.get("near in the tray", measure)


def _distances(points: Points, others: Points) -> Floats:
    """Measure all pairs, by angle past two features, since a text's length should not count."""
    dots, down, across = points.dots(others), points.squared_norms[:, None], others.squared_norms
    if points.dimension <= 2:
        return np.sqrt(np.maximum(down + across - 2 * dots, 0))
    return np.maximum(1 - dots / np.sqrt(np.maximum(down * across, 1e-300)), 0)
