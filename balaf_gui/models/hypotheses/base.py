"""A version space V: the hypotheses of a class that agree with every label so far."""

from abc import ABC, abstractmethod
from typing import Self

import numpy as np

from balaf_gui.core.arrays import Floats, Ints, Points, Span
from balaf_gui.core.data import StreamBlock


class VersionSpace(ABC):
    """It is immutable and never empty. Labels are 0 and 1, and `x` is (points, features)."""

    @abstractmethod
    def disagreement(self, x: Floats) -> Floats:
        """The result is positive exactly where two hypotheses of V disagree: the region D."""

    @abstractmethod
    def margin(self, x: Floats) -> Floats:
        """The margin is positive where the hypothesis that it predicts with says 1, else negative.

        Outside D it is never 0, and its sign is the label that all of V gives.
        """

    @abstractmethod
    def given(self, point: Floats, label: int) -> Self | None:
        """Return {h ∈ V : h(point) = label}, or None if that is empty."""

    @property
    def spans(self) -> tuple[Span, ...] | None:
        """Give D as intervals, for a class on the line."""
        return None

    @property
    def span(self) -> Span | None:
        """Say where it predicts 1, for a class on the line."""
        return None

    def agreed_run(self, block: StreamBlock, offset: int) -> int:
        """Count the items in a row, from this one on, that lie outside D."""
        disputed = self.disagreement(block.points[offset:]) > 0
        return int(disputed.argmax()) if disputed.any() else len(disputed)

    def scores(self, points: Points) -> Floats:
        margin = self.margin(points.dense())
        return np.column_stack([-margin, margin])

    def can_fit(self, x: Floats, labels: Ints) -> bool:
        """Say whether some hypothesis gives all these labels. In random order this is quick."""
        space = self
        pick = int(labels.argmax()) if len(labels) else 0  # Until a 1, boxes rule nothing out.
        while len(labels):
            space = space.given(x[pick], int(labels[pick])) or space
            unsure = space.disagreement(x) > 0
            if np.any((space.margin(x[~unsure]) > 0) != labels[~unsure]):
                return False
            unsure[pick] = False
            x, labels, pick = x[unsure], labels[unsure], 0
        return True


class Cuttable(VersionSpace):
    @abstractmethod
    def _cut(self, point: Floats, label: int) -> Self:
        """Return V after the label of a point in D."""

    def given(self, point: Floats, label: int) -> Self | None:
        if self.disagreement(point[None])[0] > 0:
            return self._cut(point, label)
        return self if (self.margin(point[None])[0] > 0) == label else None


TINY = 1e-300
"""This is added to a margin so that a point on the edge of a closed set counts as inside."""
