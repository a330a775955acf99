"""Hypothesis classes whose disagreement regions are exact."""

import numpy as np

from balaf_gui.core.data import Features
from balaf_gui.models.hypotheses.base import VersionSpace
from balaf_gui.models.hypotheses.boxes import Boxes
from balaf_gui.models.hypotheses.half_planes import HalfPlanes
from balaf_gui.models.hypotheses.thresholds import Thresholds

DIMENSIONS = {"thresholds": 1, "intervals": 1, "rectangles": 2, "half-planes": 2}


def whole_class(name: str, features: Features) -> VersionSpace:
    """The version space before any label."""
    if name in ("intervals", "rectangles"):
        return Boxes(np.empty((0, features.dimension)))
    if name == "thresholds":
        return Thresholds()
    pool = features.pool().dense()
    spread = pool.std(axis=0)
    return HalfPlanes(pool.mean(axis=0), np.where(spread > 0, spread, 1.0))
