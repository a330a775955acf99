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
from balaf_gui.core.protocols import BlindSpot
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
        """Skip an exact share of the pool, and elsewhere all beyond the same margin."""
        pool = data.raw.pool
        related = np.flatnonzero(pool.labels != NO_CLASS)
        kernel = ModelSpec(kernel=self.kernel, prior_variance=0.5).label_kernel(pool.points)
        points = pool.points if len(related) == len(pool) else pool.points.take(related)
        model = fit_all(kernel, points, pool.labels[related], len(data.classes))

        def urge(items: Items) -> Floats:
            second, first = np.sort(model.scores(items.points), axis=1)[:, -2:].T
            return self.direction * (first - second)

        urges, shuffled = urge(pool), KeyedRandom(seed, "difficulty ties").shuffled(related)
        ranked = shuffled[np.argsort(-urges[shuffled], kind="stable")]
        count = round(self.fraction * len(ranked))
        in_pool = np.full(len(pool), -1.0)
        in_pool[ranked[:count]] = 1.0
        cutoff = -1e30 if count else 1e30
        if 0 < count < len(ranked):
            cutoff = float(urges[ranked[count - 1 : count + 1]].mean())
        own = weakref.ref(pool)  # Replies that name this region are cached on the pool.

        def depth(items: Items) -> Floats:
            return in_pool if items.raw is own() else urge(items.raw) - cutoff

        spot = BlindSpot(f"{self.kind} items", True, depth)
        return SimulatedOracle(data, seed, self.noise, [spot])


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
