"""Pictures are described by the directions of their edges, their layout and their colours."""

import numpy as np

from balaf_gui.core.arrays import Floats, Ints
from balaf_gui.features.directions import unit_rows

SIDE = 64
"""Picture files are read at this many pixels a side."""
_DIRECTIONS = 12
_LEVELS = 4


def describe(pictures: Floats) -> Floats:
    """Give each picture a row. They are shaped (pictures, side, side, channels), from 0 to 1.

    Gradient histograms over the whole picture, its quarters and a 4 × 4 grid make most of the row,
    so a thing is recognised after it has moved a little, and in any light.
    """
    count, side = pictures.shape[:2]
    fine = _gradient_histograms(pictures.mean(axis=3), 4)
    halves = fine.reshape(count, 2, 2, 2, 2, -1).sum(axis=(2, 4))
    parts = [
        weight * unit_rows(np.sqrt(level.reshape(count, -1)))
        for weight, level in ((1.0, fine), (0.7, halves), (0.7, fine.sum(axis=(1, 2))))
    ]
    edges = np.linspace(0, side, min(side, 8), endpoint=False).astype(np.intp)
    layout = np.add.reduceat(np.add.reduceat(pictures, edges, axis=1), edges, axis=2)
    parts.append(0.5 * unit_rows(layout.reshape(count, -1)))
    if pictures.shape[3] == 3:
        colours = np.minimum(pictures * _LEVELS, _LEVELS - 1).astype(np.intp)
        shares = _histograms(colours @ _LEVELS ** np.arange(3), _LEVELS**3, None)
        parts.append(0.5 * unit_rows(np.sqrt(shares)))
    return np.hstack(parts)


def _gradient_histograms(grey: Floats, cells: int) -> Floats:
    """Sum the gradients' lengths, shaped (pictures, cells, cells, directions).

    Each gradient is shared between the two directions that are nearest to its own.
    """
    down, across = np.gradient(grey, axis=(1, 2))
    length, turn = np.hypot(down, across), np.arctan2(down, across) * (_DIRECTIONS / (2 * np.pi))
    lower = np.floor(turn).astype(np.intp)
    cell = np.arange(grey.shape[1]) * cells // grey.shape[1]
    first, size = (cell[:, None] * cells + cell) * _DIRECTIONS, cells * cells * _DIRECTIONS
    total = _histograms(first + lower % _DIRECTIONS, size, length * (1 - turn + lower))
    total += _histograms(first + (lower + 1) % _DIRECTIONS, size, length * (turn - lower))
    return np.maximum(total, 0).reshape(len(grey), cells, cells, _DIRECTIONS)


def _histograms(bins: Ints, size: int, weights: Floats | None) -> Floats:
    apart = bins + size * np.arange(len(bins))[:, None, None]
    flat = None if weights is None else weights.ravel()
    return np.bincount(apart.ravel(), flat, size * len(bins)).reshape(-1, size).astype(float)
