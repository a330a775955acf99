"""The accuracy of a classifier on data with no labels, from a person's answers to random items.

The answers to queries cannot tell it: a learner asks about what it is least sure of.
"""

from collections.abc import Collection, Mapping
from math import sqrt
from typing import NamedTuple

import numpy as np

from balaf_gui.core.data import Dataset
from balaf_gui.core.events import ABSTAIN, Reply
from balaf_gui.core.protocols import Classifier
from balaf_gui.core.randomness import KeyedRandom
from balaf_gui.explain.frames import points_of

ROUND = 20
"""A spot check has this many cards."""
_Z = 1.959964


class SpotCheck(NamedTuple):
    right: int = 0
    judged: int = 0
    unknown: int = 0
    """These items got ⊥. They have no class to be right about, and are not among the judged."""

    @classmethod
    def of(cls, classifier: Classifier, data: Dataset, answers: Mapping[int, Reply]) -> "SpotCheck":
        labels = {item: reply for item, reply in answers.items() if reply is not ABSTAIN}
        if not labels:
            return cls(unknown=len(answers))
        predicted = classifier.scores(points_of(data, list(labels))).argmax(axis=1)
        right = int(np.sum(predicted == list(labels.values())))
        return cls(right, len(labels), len(answers) - len(labels))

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
        aside = f" Left out: {self.unknown:,} that you did not know." if self.unknown else ""
        if not self.judged:
            return (
                "Its questions are the hardest items, so your answers to them cannot tell. "
                f"Answer {ROUND} random ones, from which it never learns.{aside}"
            )
        return (
            f"It agrees with you on {self.right:,} of {self.judged:,} random items, from which it "
            f"never learns. More of them narrow this 95% interval.{aside}"
        )


def next_to_check(data: Dataset, seed: int, taken: Collection[int]) -> int | None:
    """Draw an item that is not taken, in an order that no learner knows."""
    random, items = KeyedRandom(seed, "spot check"), np.arange(len(data.pool))
    order = data.cache.get(("spot check", seed), lambda: random.shuffled(items))
    return next((int(item) for item in order if item not in taken), None)
