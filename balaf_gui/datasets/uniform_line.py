"""The line of section 5 in Huang et al. (2016)."""

from typing import Annotated

import numpy as np
from pydantic import Field

from balaf_gui.core.arrays import Floats, Ints
from balaf_gui.core.spec import Advanced, Slider
from balaf_gui.datasets.base import DatasetSpec, Request
from balaf_gui.datasets.generated import Generated


class UniformLine(DatasetSpec):
    """Points drawn uniformly from [0, 1]. They are positive from a threshold on."""

    kind = "uniform-line"
    title = "Uniform line"

    threshold: Annotated[float, Slider()] = Field(
        default=0.5, ge=0, le=1, title="Threshold", description="Positive from here on."
    )
    width: Annotated[float | None, Advanced()] = Field(
        default=None,
        gt=0,
        le=1,
        title="Width",
        description="Makes the positive class an interval of this width. Left out: up to 1.",
    )
    pool_size: Annotated[int, Advanced()] = Field(
        default=400,
        ge=1,
        le=1_000_000,
        title="Pool size",
        description="For pool learners. Version-space learners draw from the line itself.",
    )

    def build(self, request: Request) -> "LineData":
        return LineData(self, request.seed)


class LineData(Generated):
    classes = groups = ("negative", "positive")
    axes = ("x",)
    draws_per_item = 1
    true_span: tuple[float, float]

    def __init__(self, spec: UniformLine, seed: int) -> None:
        super().__init__(seed, spec.pool_size)
        self.true_span = (spec.threshold, spec.threshold + (spec.width or 2.0))

    def shape(self, draws: Floats, *, related_only: bool) -> tuple[Floats, Ints]:
        return draws, (self._depth(draws) >= 0).astype(np.intp)

    def true_scores(self, positions: Floats) -> Floats:
        depth = self._depth(positions)
        return np.column_stack([-depth, depth])

    def _depth(self, positions: Floats) -> Floats:
        low, high = self.true_span
        return np.minimum(positions[:, 0] - low, high - positions[:, 0])
