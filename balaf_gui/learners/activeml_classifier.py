"""Our model of p in the form that scikit-activeml's strategies ask for. It imports that extra."""

from collections.abc import Callable
from typing import Any, Self

from skactiveml.base import SkactivemlClassifier

from balaf_gui.core.arrays import Floats, Ints


class FixedClassifier(SkactivemlClassifier):  # type: ignore[misc]
    """`fit` does nothing, because the learner has already fitted the model."""

    def __init__(self, probabilities: Callable[[Floats], Floats], classes: Ints) -> None:
        super().__init__(classes=classes)
        self.probabilities, self.classes_ = probabilities, classes

    def fit(self, *data: Any, **options: Any) -> Self:
        return self

    def predict_proba(self, x: Floats, **options: Any) -> Floats:
        return self.probabilities(x)

    def predict(self, x: Floats, **options: Any) -> Ints:
        return self.probabilities(x).argmax(axis=1)
