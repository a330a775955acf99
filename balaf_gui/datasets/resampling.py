"""Fixed data gives every seed the same pool, unless each seed draws only a share of it."""

from typing import Annotated

from pydantic import Field

from balaf_gui.core.arrays import Ints
from balaf_gui.core.spec import Advanced
from balaf_gui.datasets.finite import split

PoolShare = Annotated[
    float,
    Advanced(),
    Field(
        ge=0.05,
        le=1,
        title="Resampled share",
        description="Below 1, each seed draws this share of the pool afresh, so that a sweep's "
        "trials differ in their data. The test set is not touched.",
    ),
]


def resampled(pool: Ints, groups: Ints, share: float, seed: int) -> Ints:
    """Draw this share of each group's rows in the pool, without replacement and in their order."""
    return pool if share == 1 else pool[split(groups[pool], 1 - share, seed, "resample")[0]]
