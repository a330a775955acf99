"""The posterior of r̃ from one run, as the prior of another: section 3 of Nguyen et al. (2019).

A posterior is the first prior and the replies, so the replies are what is carried over. That is
exact, where a point estimate would lose how sure it was.
"""

from typing import NamedTuple

from balaf_gui.core.arrays import Bools, Points


class Replies(NamedTuple):
    points: Points
    abstained: Bools
