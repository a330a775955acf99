"""Balanced accuracy and macro F1, which weigh a rare class as much as a common one."""

from collections.abc import Callable
from math import nan

import numpy as np

from balaf_gui.core.arrays import Floats, top_shares
from balaf_gui.core.data import Dataset
from balaf_gui.core.measures import Metric
from balaf_gui.core.protocols import Classifier
from balaf_gui.engine.metrics import AccuracyTracker


def confusion(classifier: Classifier, data: Dataset) -> Floats:
    """Return how much of the test set each true class (row) gives to each predicted one.

    As for accuracy, a tie is shared among its classes, and the uniform line is measured exactly.
    """
    if data.true_span is not None and (span := classifier.span) is not None:
        (a, b), (c, d) = np.clip([span, data.true_span], 0, 1).tolist()
        said, true, both = max(b - a, 0), d - c, max(min(b, d) - max(a, c), 0)
        return np.array([[1 - said - true + both, said - both], [true - both, both]])
    shares = top_shares(classifier.scores(data.test.points))
    columns = [np.bincount(data.test.labels, own, len(data.classes)) for own in shares.T]
    return np.array(columns, dtype=float).T


def balanced_accuracy(counts: Floats) -> float:
    """Return the mean recall of the classes that the test set holds."""
    true = counts.sum(axis=1)
    return float(np.mean(counts.diagonal()[true > 0] / true[true > 0]))


def macro_f1(counts: Floats) -> float:
    """Return the mean F1 of the classes that the test set holds or the classifier predicts."""
    either = counts.sum(axis=0) + counts.sum(axis=1)
    return float(np.mean(2 * counts.diagonal()[either > 0] / either[either > 0]))


OF_CONFUSION: dict[Metric, Callable[[Floats], float]] = {
    "balanced_accuracy": balanced_accuracy,
    "f1": macro_f1,
}


class ConfusionTracker(AccuracyTracker):
    """This also follows the other metrics. Only a run that asks for one of them pays for it."""

    def __init__(self, data: Dataset, classifier: Classifier) -> None:
        super().__init__(data, classifier)
        self._measured = {0: self._measure(0, classifier)}
        """The metrics are kept for each query at which the classifier changed."""

    def note(self, query: int, classifier: Classifier) -> None:
        if classifier is not self._latest:
            self._measured[query] = self._measure(query, classifier)
        super().note(query, classifier)

    def rewind(self, queries: int) -> None:
        super().rewind(queries)
        self._measured = {query: own for query, own in self._measured.items() if query <= queries}

    def curves(self, queries: int) -> dict[Metric, list[float]]:
        latest = self._measured[0]
        rows = [latest := self._measured.get(query, latest) for query in range(queries + 1)]
        return super().curves(queries) | {name: [row[name] for row in rows] for name in latest}

    def _measure(self, query: int, classifier: Classifier) -> dict[Metric, float]:
        if not self._data.has_labels:
            return dict.fromkeys(OF_CONFUSION, nan)
        counts = confusion(classifier, self._data)
        if self.rulings:
            counts += self.rulings.confusion(query, classifier)
        return {name: of(counts) for name, of in OF_CONFUSION.items()}
