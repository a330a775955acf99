"""Toy data in the plane."""

from collections.abc import Callable
from typing import Annotated, Literal, NamedTuple

import numpy as np
from pydantic import Field
from scipy.special import logsumexp, ndtri

from balaf_gui.core.arrays import Floats, Ints
from balaf_gui.core.data import NO_CLASS
from balaf_gui.core.spec import Advanced, Slider
from balaf_gui.datasets.base import DatasetSpec, Request
from balaf_gui.datasets.generated import Generated

Curve = Callable[[Floats], Floats]
"""From [0, 1] to the plane."""


class Shape(NamedTuple):
    """Either curves, one a class, blurred by noise, or a rule that labels the square [−1, 1]²."""

    clusters: tuple[tuple[float, float], tuple[float, float]]
    curves: tuple[Curve, ...] = ()
    rule: Callable[[Floats], Floats] | None = None
    blur: float = 1.0


def _arc(x: float, y: float, radius: float, turns: float) -> Curve:
    def curve(along: Floats) -> Floats:
        angle = 2 * np.pi * turns * along
        return np.column_stack([x + radius * np.cos(angle), y + radius * np.sin(angle)])

    return curve


def _dot(x: float, y: float) -> Curve:
    return _arc(x, y, 0, 0)


_SHAPES = {
    "moons": Shape(((-0.9, -0.9), (2.0, 1.4)), (_arc(0, 0, 1, 0.5), _arc(1, 0.5, -1, 0.5))),
    "blobs": Shape(((-1.7, 1.4), (1.7, -1.4)), (_dot(-0.8, -0.5), _dot(0.8, 0.5)), blur=2.5),
    "circles": Shape(((-2.1, -1.3), (2.1, 1.3)), (_arc(0, 0, 1.3, 1), _arc(0, 0, 0.5, 1))),
    "three-classes": Shape(
        ((-1.9, 1.4), (1.9, 1.4)), (_dot(-0.9, -0.5), _dot(0.9, -0.5), _dot(0, 1)), blur=2.2
    ),
    "half-plane": Shape(((-1.8, 0.6), (1.8, -0.6)), rule=lambda x: x @ (0.8, 0.6) - 0.1),
    "rectangle": Shape(
        ((-1.8, 0.6), (1.8, -0.6)), rule=lambda x: ((0.6, 0.5) - abs(x - (0.1, 0.0))).min(axis=1)
    ),
}
_CLUSTER_DEVIATION = 0.25


class Plane(DatasetSpec):
    """Points in the plane, with optional clusters that belong to no class."""

    kind = "plane"
    title = "Plane"

    shape: Literal["moons", "blobs", "circles", "three-classes", "half-plane", "rectangle"] = Field(
        default="moons",
        title="Shape",
        description="half-plane and rectangle label the square [−1, 1]² without noise.",
    )
    unrelated_fraction: Annotated[float, Slider()] = Field(
        default=0.0,
        ge=0,
        le=0.95,
        title="Unrelated share",
        description="The chance that a point comes from one of two clusters of no class.",
    )
    pool_size: Annotated[int, Advanced()] = Field(
        default=600,
        ge=1,
        le=100_000,
        title="Pool size",
        description="For pool learners. Version-space learners draw from the distribution itself.",
    )
    noise: Annotated[float, Slider(), Advanced()] = Field(
        default=0.18,
        ge=0.01,
        le=0.5,
        title="Scatter",
        description="How far points stray. No effect on half-plane and rectangle.",
    )

    def build(self, request: Request) -> "PlaneData":
        return PlaneData(self, request.seed)


class PlaneData(Generated):
    axes = ("x", "y")
    draws_per_item = 5

    def __init__(self, spec: Plane, seed: int) -> None:
        super().__init__(seed, spec.pool_size)
        self._shape = _SHAPES[spec.shape]
        self._deviation = spec.noise * self._shape.blur
        self._unrelated_fraction = spec.unrelated_fraction
        self.classes = tuple("ABC"[: len(self._shape.curves) or 2])
        self.groups = (*self.classes, "unrelated")

    def shape(self, draws: Floats, *, related_only: bool) -> tuple[Floats, Ints]:
        stray, which, along, free = draws[:, 0], draws[:, 1], draws[:, 2], draws[:, 3:]
        shape = self._shape
        if shape.rule is not None:
            positions = 2 * free - 1
            labels = (shape.rule(positions) > 0).astype(np.intp)
        else:
            labels = (which * len(shape.curves)).astype(np.intp)
            on_curves = np.array([curve(along) for curve in shape.curves])
            positions = on_curves[labels, np.arange(len(labels))] + self._deviation * ndtri(free)
        if not related_only:
            unrelated = stray < self._unrelated_fraction
            centres = np.array(shape.clusters)[(which[unrelated] * 2).astype(np.intp)]
            positions[unrelated] = centres + _CLUSTER_DEVIATION * ndtri(free[unrelated])
            labels[unrelated] = NO_CLASS
        return positions, labels

    def true_scores(self, positions: Floats) -> Floats:
        """For blurred curves, the log density of each class: its largest is Bayes-optimal."""
        if self._shape.rule is not None:
            depth = self._shape.rule(positions)
            return np.column_stack([-depth, depth])
        along = (np.arange(48) + 0.5) / 48
        squares = (((positions[:, None] - c(along)) ** 2).sum(axis=2) for c in self._shape.curves)
        return np.column_stack([logsumexp(s / (-2 * self._deviation**2), axis=1) for s in squares])
