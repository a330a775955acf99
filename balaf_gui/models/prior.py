"""The posterior of r̃ from one run, as the prior of another: section 3 of Nguyen et al. (2019).

A posterior is the first prior and the replies, so the replies are what is carried over. That is
exact, where a point estimate would lose how sure it was.
"""

from typing import NamedTuple

import numpy as np

from balaf_gui.core.arrays import Bools, Points
from balaf_gui.models.kernels import Kernel
from balaf_gui.models.logistic import MapLogistic


class Replies(NamedTuple):
    points: Points
    abstained: Bools


def rate_prior(
    kernel: Kernel, pool: Points, earlier: Replies | None, kind: type[MapLogistic] = MapLogistic
) -> MapLogistic:
    """r̃ before the first query of a run on this pool."""
    if earlier is None:
        return kind.prior(kernel, pool, 2)
    both = pool.followed_by(earlier.points)
    return kind.prior(kernel, both, 2).refitted(
        np.arange(len(pool), len(both)), earlier.abstained.astype(np.intp)
    )
