"""The posterior of r̃ from one run, as the prior of another: section 3 of Nguyen et al. (2019).

A posterior is the first prior and the replies, so the replies are what is carried over. That is
exact, where a point estimate would lose how sure it was.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from balaf_gui.core.arrays import Bools, Points
from balaf_gui.models.base import Model


class Replies(NamedTuple):
    points: Points
    abstained: Bools


def rate_prior(blank: Callable[[Points], Model], pool: Points, earlier: Replies | None) -> Model:
    """Return r̃ before the first query on this pool. `blank` makes a model that has no answers."""
    if earlier is None:
        return blank(pool)
    both = pool.followed_by(earlier.points)
    return blank(both).refitted(np.arange(len(pool), len(both)), earlier.abstained.astype(np.intp))
