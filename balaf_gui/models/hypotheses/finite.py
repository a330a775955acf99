"""Finite hypothesis classes, on an even grid over the data. A hypothesis is its index."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from math import inf

import numpy as np

from balaf_gui.core.arrays import Bools, Floats, Ints, Points, Span
from balaf_gui.core.data import Features
from balaf_gui.models.hypotheses.base import TINY

STEPS = {"thresholds": 101, "intervals": 41, "half-planes": 41}


class FiniteClass(ABC):
    places: Floats | None
    """On the line, this is where each hypothesis starts to say 1."""

    def __init__(self, cells: Bools) -> None:
        """Each true cell of this table is a hypothesis. A row's positive sets are nested."""
        self._row, self._column = np.nonzero(cells)
        self.size = len(self._row)

    @abstractmethod
    def margins(self, x: Floats, hypotheses: Ints | slice) -> Floats:
        """The shape is (points, hypotheses). A margin is positive for 1, and negative for 0."""

    def labels(self, x: Floats) -> Bools:
        """Return h(x) for each point and hypothesis."""
        return self.margins(x, slice(None)) > 0

    @abstractmethod
    def span(self, hypothesis: int) -> Span | None: ...

    def disagreement(self, x: Floats, alive: Bools) -> Floats:
        """This is positive where the living hypotheses disagree. Only a row's outermost matter."""
        living = np.flatnonzero(alive)
        first = np.diff(self._row[living], prepend=-1) != 0
        margins = self.margins(x, living[first | np.roll(first, -1)])
        return np.minimum(margins.max(axis=1), -margins.min(axis=1))


class HalfSpaces(FiniteClass):
    """h(x) = 1 if direction · x ≥ offset. With one direction on the line, these are thresholds."""

    def __init__(self, directions: Floats, offsets: Floats) -> None:
        super().__init__(np.ones(offsets.shape, dtype=bool))
        self._directions, self._offsets = directions[self._row].T, offsets.ravel()
        self.places = self._offsets if len(self._directions) == 1 else None

    def margins(self, x: Floats, hypotheses: Ints | slice) -> Floats:
        return x @ self._directions[:, hypotheses] - self._offsets[hypotheses] + TINY

    def span(self, hypothesis: int) -> Span | None:
        return None if self.places is None else (float(self._offsets[hypothesis]), inf)


class Intervals(FiniteClass):
    """h(x) = 1 if low ≤ x ≤ high."""

    def __init__(self, ends: Floats) -> None:
        super().__init__(ends[:, None] <= ends)
        self._low, self._high = ends[self._row], ends[self._column]
        self.places = self._low

    def margins(self, x: Floats, hypotheses: Ints | slice) -> Floats:
        return np.minimum(x - self._low[hypotheses], self._high[hypotheses] - x) + TINY

    def span(self, hypothesis: int) -> Span:
        return float(self._low[hypothesis]), float(self._high[hypothesis])


@dataclass(frozen=True)
class Hypothesis:
    among: FiniteClass
    index: int

    def scores(self, points: Points) -> Floats:
        margin = self.among.margins(points.dense(), slice(self.index, self.index + 1))
        return np.hstack([-margin, margin])

    @property
    def span(self) -> Span | None:
        return self.among.span(self.index)


def finite_class(name: str, steps: int, features: Features) -> FiniteClass:
    x = np.array([[0.0], [1.0]]) if features.is_unit_line else features.pool().dense()
    if name == "intervals":
        return Intervals(np.linspace(x.min(), x.max(), steps))
    directions = np.ones((1, 1))
    if name == "half-planes":
        angles = np.linspace(0, 2 * np.pi, 2 * (steps - 1), endpoint=False)
        spread = np.where(x.std(axis=0) > 0, x.std(axis=0), 1.0)
        directions = np.column_stack([np.cos(angles), np.sin(angles)]) / spread
    along = x @ directions.T
    return HalfSpaces(directions, np.linspace(along.min(axis=0), along.max(axis=0), steps).T)
