"""Hypothesis classes whose disagreement regions are exact."""

import numpy as np

from balaf_gui.core.data import Features
from balaf_gui.core.errors import BalafError, Fix
from balaf_gui.models.hypotheses.base import VersionSpace
from balaf_gui.models.hypotheses.boxes import Boxes
from balaf_gui.models.hypotheses.half_planes import HalfPlanes
from balaf_gui.models.hypotheses.thresholds import Thresholds

DIMENSIONS = {"thresholds": 1, "intervals": 1, "rectangles": 2, "half-planes": 2}


def choose_class(title: str, hypotheses: str, features: Features) -> str:
    if features.classes != 2 or features.dimension > 2:
        raise BalafError(
            f"{title} keeps an exact version space, which needs two classes and one or "
            f"two features. This data has {features.classes} classes and "
            f"{features.dimension:,} features. Use a pool learner, or other data.",
            fix=Fix("Use BALAF instead", ("kind",), "balaf-average"),
        )
    usual = "thresholds" if features.dimension == 1 else "half-planes"
    if hypotheses == "auto":
        return usual
    if DIMENSIONS[hypotheses] != features.dimension:
        where = "on a line" if features.dimension == 1 else "in the plane"
        raise BalafError(
            f"{hypotheses} do not fit data {where}. Use {usual}.",
            place=("hypotheses",),
            fix=Fix(f"Use {usual}", ("hypotheses",), "auto"),
        )
    return hypotheses


def whole_class(name: str, features: Features) -> VersionSpace:
    if name in ("intervals", "rectangles"):
        return Boxes(np.empty((0, features.dimension)))
    if name == "thresholds":
        return Thresholds()
    pool = features.pool().dense()
    spread = pool.std(axis=0)
    return HalfPlanes(pool.mean(axis=0), np.where(spread > 0, spread, 1.0))
