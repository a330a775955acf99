"""Abstention on easy and on hard items: sections 5.2 and 5.3 of Nguyen et al. (2019).

A logistic model with σ² = 0.5 is fitted to the whole pool. Items are ranked by the gap between its
top two logits, because probabilities saturate and tie. It sees the raw features, so the
same items are skipped under every representation.
"""

import weakref
from typing import Annotated, ClassVar, Literal

import numpy as np
from pydantic import Field

from balaf_gui.core.arrays import Floats
from balaf_gui.core.data import NO_CLASS, Dataset, Items
from balaf_gui.core.randomness import KeyedRandom
from balaf_gui.core.spec import Advanced, Slider
from balaf_gui.models.logistic import fit_all
from balaf_gui.models.spec import ModelSpec
from balaf_gui.oracles.base import SimulatedOracle, SimulatedSpec


class DifficultySpec(SimulatedSpec):
    direction: ClassVar[int]
    """This is +1 to abstain on the widest margins, and −1 on the narrowest."""

    fraction: Annotated[float, Slider()] = Field(
        default=0.5,
        ge=0,
        le=1,
        title="Abstention share",
        description="The share of the pool's labelled items on which it abstains.",
    )
    kernel: Annotated[Literal["linear", "rbf"], Advanced()] = Field(
        default="linear",
        title="Judged by",
        description="The model that judges difficulty. linear is the paper's.",
    )

    def build(self, data: Dataset, seed: int) -> SimulatedOracle:
        return SimulatedOracle(data, seed, self.noise, [MarginBand(self, data, seed)])


class Easy(DifficultySpec):
    """Abstains on the items that lie farthest from the boundary."""

    kind = "easy"
    title = "Skips easy items"
    direction = 1


class Hard(DifficultySpec):
    """Abstains on the items that lie nearest to the boundary."""

    kind = "hard"
    title = "Skips hard items"
    direction = -1


class MarginBand:
    """The band holds an exact share of the pool, and elsewhere all beyond the same margin."""

    is_shape = True

    def __init__(self, spec: DifficultySpec, data: Dataset, seed: int) -> None:
        self.name = f"{spec.kind} items"
        self._direction = spec.direction
        pool = data.raw.pool
        self._pool = weakref.ref(pool)  # Replies that name this band are cached on the pool.
        related = np.flatnonzero(pool.labels != NO_CLASS)
        kernel = ModelSpec(kernel=spec.kernel, prior_variance=0.5).label_kernel(pool.points)
        points = pool.points if len(related) == len(pool) else pool.points.take(related)
        self._model = fit_all(kernel, points, pool.labels[related], len(data.classes))

        urge = self._urge(pool)
        shuffled = KeyedRandom(seed, "difficulty ties").shuffled(related)
        ranked = shuffled[np.argsort(-urge[shuffled], kind="stable")]
        count = round(spec.fraction * len(ranked))
        self._pool_depth = np.full(len(pool), -1.0)
        self._pool_depth[ranked[:count]] = 1.0
        if 0 < count < len(ranked):
            self._cutoff = float(urge[ranked[count - 1 : count + 1]].mean())
        else:
            self._cutoff = -1e30 if count else 1e30

    def depth(self, items: Items) -> Floats:
        items = items.raw
        return self._pool_depth if items is self._pool() else self._urge(items) - self._cutoff

    def _urge(self, items: Items) -> Floats:
        second, first = np.sort(self._model.scores(items.points), axis=1)[:, -2:].T
        return np.asarray(self._direction * (first - second))
