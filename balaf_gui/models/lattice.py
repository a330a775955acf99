"""A sum of RBF kernels at very many points of the plane, interpolated from a lattice.

The kernel is a product of one factor for each axis, so the lattice costs one matrix product. With
the usual sharpness, logits are within about 0.002 of the exact ones.
"""

import numpy as np

from balaf_gui.core.arrays import Floats, Ints, Points
from balaf_gui.models.kernels import Kernel

MAX_EXACT_POINTS = 250_000
_SIDE = 512


def needs_lattice(kernel: Kernel, points: Points) -> bool:
    return len(points) > MAX_EXACT_POINTS and points.dimension <= 2 and not kernel.is_linear


def interpolated(kernel: Kernel, anchors: Points, coefficients: Floats, points: Points) -> Floats:
    """Return Σᵢ coefficients[i] · kernel(anchors[i], x) at each point."""
    assert kernel.gamma is not None
    axes, cells, across, up = points.cache.get("lattice", lambda: _places(_planar(points)))
    x, y = np.exp(-kernel.gamma * (_planar(anchors).T[:, :, None] - axes[:, None, :]) ** 2)
    columns = []
    for own in coefficients.T:
        values = np.float32(kernel.variance * ((x.T * own) @ y + own.sum())).ravel()
        left, right = values[cells], values[_SIDE:][cells]
        left += up * (values[1:][cells] - left)
        right += up * (values[_SIDE + 1 :][cells] - right)
        columns.append(left + across * (right - left))
    return np.array(columns, dtype=float).T


def _planar(points: Points) -> Floats:
    return np.pad(points.dense(), ((0, 0), (0, 2 - points.dimension)))


def _places(x: Floats) -> tuple[Floats, Ints, Floats, Floats]:
    """Return the lattice's axes, each point's cell, and how far across and up it lies in that."""
    low, size = x.min(axis=0), np.maximum(np.ptp(x, axis=0), 1e-100)
    scaled = (x - low) / size * (_SIDE - 1)
    corners = np.minimum(scaled.astype(np.intp), _SIDE - 2)
    across, up = np.ascontiguousarray((scaled - corners).T, dtype=np.float32)
    return np.linspace(low, low + size, _SIDE).T, corners @ (_SIDE, 1), across, up
