from collections.abc import Callable
from typing import Annotated, Literal, NamedTuple

import numpy as np
from pydantic import Field
from scipy.special import logsumexp, ndtri

from balaf_gui.core.arrays import Floats, Ints
from balaf_gui.core.data import NO_CLASS
from balaf_gui.core.spec import Advanced, Drawn, Slider, Spec
from balaf_gui.core.stroke_points import StrokePoints, centres
from balaf_gui.datasets.base import DatasetSpec, Request
from balaf_gui.datasets.generated import Generated

Curve = Callable[[Floats], Floats]
"""A curve maps [0, 1] to the plane."""


class PlaneShape(NamedTuple):
    """A shape has a blurred curve for each class, or a rule that labels the square [−1, 1]²."""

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
    "moons": PlaneShape(((-0.9, -0.9), (2.0, 1.4)), (_arc(0, 0, 1, 0.5), _arc(1, 0.5, -1, 0.5))),
    "blobs": PlaneShape(((-1.7, 1.4), (1.7, -1.4)), (_dot(-0.8, -0.5), _dot(0.8, 0.5)), blur=2.5),
    "circles": PlaneShape(((-2.1, -1.3), (2.1, 1.3)), (_arc(0, 0, 1.3, 1), _arc(0, 0, 0.5, 1))),
    "three-classes": PlaneShape(
        ((-1.9, 1.4), (1.9, 1.4)), (_dot(-0.9, -0.5), _dot(0.9, -0.5), _dot(0, 1)), blur=2.2
    ),
    "half-plane": PlaneShape(((-1.8, 0.6), (1.8, -0.6)), rule=lambda x: x @ (0.8, 0.6) - 0.1),
    "rectangle": PlaneShape(
        ((-1.8, 0.6), (1.8, -0.6)), rule=lambda x: ((0.6, 0.5) - abs(x - (0.1, 0.0))).min(axis=1)
    ),
}
_SHAPES["painted"] = _SHAPES["blobs"]
_CLUSTER_DEVIATION = 0.25
_SHAPE_DABS = 80
"""A shape holds as many points as this many dabs of paint."""


class Stroke(Spec):
    """Points that a brush adds to the plane: a normal cloud of the same weight at each dab."""

    paint: Literal["A", "B", "C", "unrelated"] = Field(title="Paint", description="Their class.")
    dabs: StrokePoints = Field(title="Dabs", description="The centres: x, y, x, y, …")
    radius: float = Field(
        default=0.2, ge=0.001, le=10, title="Radius", description="Twice a cloud's deviation."
    )


class Plane(DatasetSpec):
    """Points in the plane, with optional clusters that belong to no class."""

    kind = "plane"
    title = "Plane"

    shape: Literal[
        "moons", "blobs", "circles", "three-classes", "half-plane", "rectangle", "painted"
    ] = Field(
        default="moons",
        title="Shape",
        description="half-plane and rectangle label the square [−1, 1]² without noise. painted is "
        "the strokes alone, and blobs until there is one of a class.",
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
        le=1_000_000,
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

    strokes: Annotated[tuple[Stroke, ...], Drawn()] = Field(
        default=(), max_length=200, title="Strokes", description="See [a stroke](#a-stroke)."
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
        has_third = len(self._shape.curves) == 3 or any(s.paint == "C" for s in spec.strokes)
        self.classes = tuple("ABC"[: 2 + has_third])
        self.groups = (*self.classes, "unrelated")
        dabs = [
            (x, y, stroke.radius / 2, "ABC".find(stroke.paint))
            for stroke in spec.strokes
            for x, y in centres(stroke.dabs)
        ]
        self._dabs = np.reshape(dabs, (-1, 4))
        """Each has a centre, a deviation and a label."""
        is_alone = spec.shape == "painted" and np.any(self._dabs[:, 3] != NO_CLASS)
        self._shape_dabs = 0 if is_alone else _SHAPE_DABS
        if spec.shape == "painted":
            self.least_extent = np.array([[-2.2, -1.45], [2.2, 1.45]])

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
        dabs = self._dabs[self._dabs[:, 3] != NO_CLASS] if related_only else self._dabs
        if len(dabs):
            # The late digits of a draw are as good as another, which would move every item.
            pick = ((along * 65536) % 1 * (len(dabs) + self._shape_dabs)).astype(np.intp)
            own = dabs[pick[painted := pick < len(dabs)]]
            positions[painted] = own[:, :2] + own[:, 2:3] * ndtri(free[painted])
            labels[painted] = own[:, 3]
        if not related_only:
            unrelated = stray < self._unrelated_fraction
            middles = np.array(shape.clusters)[(which[unrelated] * 2).astype(np.intp)]
            positions[unrelated] = middles + _CLUSTER_DEVIATION * ndtri(free[unrelated])
            labels[unrelated] = NO_CLASS
        return positions, labels

    def true_scores(self, positions: Floats) -> Floats | None:
        """For blurred curves, the log density of each class: its largest is Bayes-optimal."""
        if len(self._dabs):
            return None
        if self._shape.rule is not None:
            depth = self._shape.rule(positions)
            return np.column_stack([-depth, depth])
        along = (np.arange(48) + 0.5) / 48
        squares = (((positions[:, None] - c(along)) ** 2).sum(axis=2) for c in self._shape.curves)
        return np.column_stack([logsumexp(s / (-2 * self._deviation**2), axis=1) for s in squares])
