"""Which rows of fixed data are held out for testing, and which of the rest a seed draws."""

from collections.abc import Iterable
from typing import Annotated

import numpy as np
from pydantic import Field

from balaf_gui.core.arrays import Bools, Floats, Ints
from balaf_gui.core.data import NO_CLASS
from balaf_gui.core.identity import Digests, Identity
from balaf_gui.core.spec import Advanced
from balaf_gui.core.words import counted
from balaf_gui.datasets.base import Request
from balaf_gui.datasets.finite import split

HeldOutShare = Annotated[
    float,
    Advanced(),
    Field(
        ge=0.05,
        le=0.9,
        title="Test share",
        description="The share of each class that the seed holds out, unless a test set is given.",
    ),
]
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


def counts_rows(values: Floats) -> bool:
    """Say whether these number the rows, also after they were sorted, thinned out or added to.

    Whole numbers that were measured would have many more ties.
    """
    values = values[~np.isnan(values)]
    if len(values) < 20 or np.ptp(values) < len(values) / 2 or np.any(values % 1):
        return len(values) > 4 and bool(np.all(np.diff(values) == 1) and values[0] % 1 == 0)
    ties_by_chance = len(values) ** 2 / (2 * np.ptp(values))
    return bool(ties_by_chance > 8 and len(values) - len(np.unique(values)) < ties_by_chance / 10)


def is_coarse(sizes: Iterable[int], rows: int) -> bool:
    """Say whether columns of so many values are so few that different items must look alike."""
    product = 1
    for size in sizes:
        if size > _FEW_ITEMS or (product := product * size) > _FEW_ITEMS * rows:
            return False
    return True


def pool_and_test(
    groups: Ints,
    class_of_group: Ints,
    is_given: Bools,
    content: Digests | None,
    kept: Bools,
    fraction: float,
    request: Request,
) -> tuple[Ints, Ints, tuple[str, ...]]:
    """Divide a user's own rows, with notices. If none is given for testing, some are held out.

    Rows of the same content are never on both sides, or memory alone would score well.
    """
    content, notice = None if request.old_rules else content, ""
    test = np.flatnonzero(is_given)
    if not len(test):
        test = _held_out(groups, fraction, request.seed, content, kept)
    elif content is not None:
        is_repeat = np.isin(content[is_given], content[~is_given])
        if is_repeat.all():
            notice = "Every test row is in the pool too, so this is the training accuracy."
        elif count := int(is_repeat.sum()):
            notice = f"Left out of the test set, as the pool has them too: {counted(count, 'row')}."
            test = test[~is_repeat]
    test = test[class_of_group[groups[test]] != NO_CLASS]
    return np.setdiff1d(np.flatnonzero(~is_given), test), test, (notice,) if notice else ()


def _held_out(
    groups: Ints, fraction: float, seed: int, content: Digests | None, kept: Bools
) -> Ints:
    firsts = item = np.arange(len(groups))
    if content is not None:
        _, first, which = np.unique(content, return_index=True, return_inverse=True)
        if len(first) > _FEW_ITEMS:
            firsts, item = np.unique(first[which], return_inverse=True)
    stays = np.bincount(item, kept) > 0
    test = split(groups[firsts], fraction, seed, kept=None if stays.all() else stays)[1]
    return np.flatnonzero(np.isin(item, test))
