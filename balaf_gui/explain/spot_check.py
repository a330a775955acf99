"""The accuracy of a classifier on data with no labels, from a person's answers to random items.

The answers to queries cannot tell it: a learner asks about what it is least sure of.
"""

from collections.abc import Collection, Sequence
from math import sqrt
from typing import NamedTuple

import numpy as np

from balaf_gui.core.arrays import Bools, Ints
from balaf_gui.core.data import Dataset
from balaf_gui.core.events import Reply
from balaf_gui.core.randomness import KeyedRandom

ROUND = 20
_Z = 1.959964


class SpotCheck(NamedTuple):
    right: int = 0
    judged: int = 0
    left_out: int = 0
    """These items are probably unknown, or less sure than the predictions that are judged."""

    @classmethod
    def of(cls, predicted: Ints, replies: Sequence[Reply], is_judged: Bools) -> "SpotCheck":
        """A ⊥ makes a prediction wrong: the item would get a class that the person did not give."""
        is_right = [y == reply for y, reply in zip(predicted.tolist(), replies, strict=True)]
        judged = int(is_judged.sum())
        return cls(int(np.sum(is_right, where=is_judged)), judged, len(replies) - judged)

    @property
    def interval(self) -> tuple[float, float]:
        """This is Wilson's 95% interval for the accuracy."""
        right, n = self.right, self.judged
        reach = _Z * sqrt(right * (n - right) / max(n, 1) + _Z**2 / 4)
        centre, scale = right + _Z**2 / 2, n + _Z**2
        return max((centre - reach) / scale, 0.0), min((centre + reach) / scale, 1.0)

    @property
    def verdict(self) -> str:
        if not self.judged:
            return "Its accuracy is not known yet"
        low, high = self.interval
        return f"About {self.right / self.judged:.0%} right, likely {low:.0%} to {high:.0%}"

    @property
    def basis(self) -> str:
        aside = f" Left out: {self.left_out:,} that would not be accepted." if self.left_out else ""
        if not self.judged:
            return (
                "Its questions are the hardest items, so your answers to them cannot tell. "
                f"Answer {ROUND} random ones, from which it never learns.{aside}"
            )
        return (
            f"It agrees with you on {self.right:,} of {self.judged:,} random items, from which it "
            f"never learns. “I don't know” counts as wrong. The range is a 95% interval.{aside}"
        )


def next_to_check(data: Dataset, seed: int, taken: Collection[int]) -> int | None:
    """Draw an item that is not taken, in an order that no learner knows."""
    random, items = KeyedRandom(seed, "spot check"), np.arange(len(data.pool))
    order = data.cache.get(("spot check", seed), lambda: random.shuffled(items))
    return next((int(item) for item in order if item not in taken), None)
