"""Which rows of fixed data are held out for testing, and which of the rest a seed draws."""

from typing import Annotated

import numpy as np
from pydantic import Field

from balaf_gui.core.arrays import Bools, Ints
from balaf_gui.core.identity import Digests, Identity
from balaf_gui.core.spec import Advanced
from balaf_gui.datasets.base import Request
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


_FEW_ITEMS = 10
"""With no more different items than this, there is nothing to learn but the items themselves."""


def resampled(pool: Ints, groups: Ints, share: float, seed: int, kept: Bools | None = None) -> Ints:
    """Draw this share of each group's rows in the pool, without replacement and in their order."""
    if share == 1:
        return pool
    return pool[
        split(groups[pool], 1 - share, seed, "resample", kept if kept is None else kept[pool])[0]
    ]


def answered(identity: Identity, rows: int, request: Request) -> Bools:
    return np.isin(np.arange(rows), list(request.answered(identity)) if request.answered else [])


def held_out(
    groups: Ints, fraction: float, request: Request, content: Digests | None, kept: Bools
) -> Ints:
    """Choose the test rows. Copies stay on one side, or memory alone would score well."""
    firsts = item = np.arange(len(groups))
    if content is not None and not request.old_rules:
        _, first, which = np.unique(content, return_index=True, return_inverse=True)
        if len(first) > _FEW_ITEMS:
            firsts, item = np.unique(first[which], return_inverse=True)
    stays = np.bincount(item, kept) > 0
    test = split(groups[firsts], fraction, request.seed, kept=None if stays.all() else stays)[1]
    return np.flatnonzero(np.isin(item, test))
