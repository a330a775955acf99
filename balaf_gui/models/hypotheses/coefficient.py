"""The disagreement coefficient θ = sup μ(DIS(B(h*, r))) ÷ r, over r > 0.

B(h*, r) is the hypotheses that differ from the truth h* on a mass of at most r. A point is in its
disagreement region once r reaches the point's price: the least error of a hypothesis wrong there.
"""

from math import inf
from typing import Final

import numpy as np

from balaf_gui.core.arrays import Bools, Floats

VC_DIMENSIONS: Final = {"thresholds": 1, "intervals": 2, "half-planes": 3, "rectangles": 4}
MIN_RADIUS: Final = 0.02
"""An estimate looks at no smaller r: too few points of a sample lie that near to h*."""
_ANGLES = 180
_CELLS = {1: 400, 2: 32}


def on_a_line(hypotheses: str, before: float, within: float, after: float) -> float:
    """Work θ out exactly, from the mass before, within and after the positive class.

    Each end of that class can move a mass r either way, if there is any. An interval can also
    vanish, at the price of its own mass, and then appear anywhere.
    """
    if hypotheses == "thresholds":
        return float((before + after > 0) + (within > 0))
    if within <= 0:
        return inf
    return max(2.0 + (before > 0) + (after > 0), (before + within + after) / within)


def estimated(hypotheses: str, x: Floats, positive: Bools) -> float:
    """Estimate θ from a sample that some hypothesis labels without error."""
    if hypotheses in ("intervals", "rectangles"):
        prices = np.minimum(_box_prices(x, positive), _side_prices(x, positive))
    elif hypotheses == "thresholds":
        prices = _cut_prices(x[:, 0], positive)
    else:
        angles = np.linspace(0, 2 * np.pi, _ANGLES, endpoint=False)
        even = x / x.std(axis=0)
        prices = np.full(len(x), inf)
        for direction in np.column_stack([np.cos(angles), np.sin(angles)]):
            np.minimum(prices, _cut_prices(even @ direction, positive), out=prices)
    radii = np.maximum(np.sort(prices), MIN_RADIUS * len(x))
    return float((np.arange(1, len(x) + 1) / radii).max())


def _cut_prices(along: Floats, positive: Bools) -> Floats:
    """Count each price in points, among the hypotheses that say 1 from some place on."""
    order = np.argsort(along)
    ones = positive[order]
    errors = np.count_nonzero(~ones) + np.cumsum(np.concatenate([[0], 2 * ones - 1]))
    earlier = np.minimum.accumulate(errors)[:-1]
    later = np.minimum.accumulate(errors[::-1])[::-1][1:]
    prices = np.empty(len(along))
    prices[order] = np.where(ones, later, earlier)
    return prices


def _side_prices(x: Floats, positive: Bools) -> Floats:
    """Count prices among the boxes that move one side of the true box. A grid is too coarse."""
    prices = np.full(len(x), inf)
    outwards = np.hstack([x, -x])
    beyond = outwards > outwards[positive].max(axis=0)
    for side, along in enumerate(outwards.T):
        swept = ~np.delete(beyond, side, axis=1).any(axis=1)
        prices[swept] = np.minimum(prices[swept], _cut_prices(-along[swept], positive[swept]))
    return prices


def _box_prices(x: Floats, positive: Bools) -> Floats:
    """Count each price in points, among the boxes on a grid that has the true box's edges."""
    axes, cells = range(x.shape[1]), []
    for values in x.T:
        own = values[positive].min(), np.nextafter(values[positive].max(), inf)
        edges = np.quantile(values, np.linspace(0, 1, _CELLS[len(axes)] + 1)[1:-1])
        cells.append(np.searchsorted(np.unique([*edges, *own]), values, side="right"))
    errors = np.zeros([cell.max() + 1 for cell in cells])
    np.add.at(errors, tuple(cells), np.where(positive, -1, 1))
    for axis in reversed(axes):  # Each axis becomes two: a box's first cell, and its last.
        upto = np.cumsum(errors, axis=axis)
        errors = np.expand_dims(upto, axis) - np.expand_dims(upto - errors, axis + 1)
    errors += np.count_nonzero(positive)
    for axis in axes:
        first, last = np.tril_indices(errors.shape[2 * axis], -1)
        np.moveaxis(errors, (2 * axis, 2 * axis + 1), (0, 1))[first, last] = inf

    covering, missing = errors, np.full(len(x), float(np.count_nonzero(positive)))
    for axis, cell in zip(axes, cells, strict=True):
        covering = _least_from(np.minimum.accumulate(covering, axis=2 * axis), 2 * axis + 1)
        spans = errors.min(axis=tuple(k for k in range(errors.ndim) if k // 2 != axis))
        starts_later = np.append(_least_from(spans.min(axis=1), 0)[1:], inf)
        ends_earlier = np.insert(np.minimum.accumulate(spans.min(axis=0))[:-1], 0, inf)
        missing = np.minimum(missing, np.minimum(starts_later, ends_earlier)[cell])
    return np.where(positive, missing, covering[tuple(np.repeat(cells, 2, axis=0))])


def _least_from(values: Floats, axis: int) -> Floats:
    return np.flip(np.minimum.accumulate(np.flip(values, axis), axis=axis), axis)
