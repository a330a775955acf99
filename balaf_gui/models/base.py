"""What the pool learners need of a model of p or of r̃, and the specs that name one."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from balaf_gui.core.arrays import Floats, Ints, Points
from balaf_gui.core.spec import Kind

NO_ITEMS = np.empty(0, dtype=np.intp)


@dataclass(frozen=True, eq=False)
class Model(ABC):
    """A classifier that has been given some items of a pool.

    It predicts before any answer, and has a column for every class, answered or not.
    """

    pool: Points
    classes: int
    items: Ints
    labels: Ints
    span = None

    @abstractmethod
    def probabilities(self, points: Points) -> Floats:
        """Return an array of (points, classes) whose rows sum to 1."""

    def scores(self, points: Points) -> Floats:
        return self.probabilities(points)

    def given(self, item: int, label: int) -> Self:
        return self.refitted(np.append(self.items, item), np.append(self.labels, label))

    def refitted(self, items: Ints, labels: Ints) -> Self:
        """Return the model with these answers instead. Their items begin with this model's."""
        return replace(self, items=items, labels=labels)

    def without(self, items: Ints) -> Self:
        """Return the model as if these had never been answered."""
        kept = ~np.isin(self.items, items)
        return self.refitted(self.items[kept], self.labels[kept])


class ClassifierSpec(Kind):
    """This is an entry of the catalogue of models."""


class CustomModel(ClassifierSpec):
    """A scikit-learn classifier as the model of p or of r̃."""

    @abstractmethod
    def estimator(self) -> Any:
        """Return the classifier. It is cloned for each fit."""
