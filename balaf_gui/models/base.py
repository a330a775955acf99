"""What the pool learners need of a model of p or of r̃, and the specs that name one."""

from abc import abstractmethod
from typing import Any, Protocol

from balaf_gui.core.arrays import Floats, Ints, Points
from balaf_gui.core.protocols import Classifier
from balaf_gui.core.spec import Kind


class Model(Classifier, Protocol):
    """A classifier that has been given some items of a pool. It is immutable.

    It predicts before any answer, and has a column for every class, answered or not.
    """

    @property
    def items(self) -> Ints: ...

    @property
    def labels(self) -> Ints: ...

    def probabilities(self, points: Points) -> Floats:
        """Return an array of (points, classes) whose rows sum to 1."""

    def given(self, item: int, label: int) -> "Model":
        """Return the model with one more answer."""

    def refitted(self, items: Ints, labels: Ints) -> "Model":
        """Return the model with these answers instead. Their items begin with this model's."""

    def without(self, items: Ints) -> "Model":
        """Return the model as if these had never been answered."""


class ClassifierSpec(Kind):
    """This is an entry of the catalogue of models."""


class CustomModel(ClassifierSpec):
    """A scikit-learn classifier as the model of p or of r̃."""

    @abstractmethod
    def estimator(self) -> Any:
        """Return the classifier. It is cloned for each fit."""
