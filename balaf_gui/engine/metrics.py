from math import nan

import numpy as np

from balaf_gui.core.arrays import Floats, Ints, Points
from balaf_gui.core.data import Dataset
from balaf_gui.core.events import Event
from balaf_gui.core.measures import Metric
from balaf_gui.core.protocols import Classifier
from balaf_gui.engine.rulings import Rulings
from balaf_gui.models.adagrad import AdaGrad
from balaf_gui.models.logistic import Weights

_BATCH = 32


def accuracy(classifier: Classifier, data: Dataset) -> float:
    """Measure it on the test set, or exactly on the uniform line where the classifier allows it.

    A tie between classes earns what a guess among them would, so class order never matters.
    Data with no labels has no accuracy: NaN.
    """
    if not data.has_labels:
        return nan
    if data.true_span is not None and (span := classifier.span) is not None:
        (a, b), (c, d) = span, data.true_span
        # Two intervals differ between their starts and between their ends, unless they are apart.
        a, b, d = a if a < 1 else 1.0, b if b < 1 else 1.0, d if d < 1 else 1.0
        return 1 - (abs(a - c) + abs(b - d) if a <= d and c <= b else (b - a) + (d - c))
    scores, labels = classifier.scores(data.test.points), data.test.labels
    if scores.shape[1] == 2:
        return float(_right(scores[:, 1] - scores[:, 0], labels)) / len(labels)
    is_top = scores == scores.max(axis=1, keepdims=True)
    return float(np.mean(is_top[np.arange(len(labels)), labels] / is_top.sum(axis=1)))


def _right(margins: Floats, labels: Ints) -> Floats:
    """For two classes, count the right predictions of each column of margins."""
    return len(labels) / 2 + (labels - 0.5) @ np.sign(margins)


class AccuracyTracker:
    """It gives one run's accuracy after each query. It is exact, and puts off what it can.

    Online models on a sparse test set are scored many at a time, in one product. Whether one meets
    a target is mostly settled before that, by the items that earlier ones found hardest.
    """

    def __init__(self, data: Dataset, classifier: Classifier) -> None:
        self._data = data
        self._curve: list[float] = []
        self._waiting: list[tuple[int, Weights]] = []
        self._suspects: tuple[Points, Ints] | None = None
        self._margins: Floats | None = None
        self._in_batches = not data.is_generated and data.has_labels and data.test.points.is_sparse
        self.rulings = Rulings(data, data.borderline) if data.borderline else None
        self._latest: Classifier | None = classifier
        self._value = self._accuracy(0, classifier)

    def hear(self, query: int, event: Event) -> None:
        """A ruling changes the score even of a classifier that stays the same."""
        if self.rulings:
            self.rulings.hear(query, event)
            self._latest = None

    def note(self, query: int, classifier: Classifier) -> None:
        """From this query on, this is the classifier."""
        if classifier is self._latest:
            return
        self._latest = classifier
        if type(classifier) is AdaGrad and self._in_batches and not self.rulings:
            self._waiting.append((query, classifier))
            if len(self._waiting) == _BATCH:
                self._settle()
        else:
            self._set(query, self._accuracy(query, classifier))

    def curves(self, queries: int) -> dict[Metric, list[float]]:
        """Entry q of each is the value after q queries."""
        self._settle()
        return {"accuracy": self._curve + [self._value] * (queries + 1 - len(self._curve))}

    def rewind(self, queries: int) -> None:
        *self._curve, self._value = self.curves(queries)["accuracy"][: queries + 1]
        self._latest = None

    def error_if_within(self, limit: float) -> float | None:
        """Return the latest classifier's test error, if it is at most `limit`."""
        test = self._data.test
        allowed = limit * len(test) + 1e-9
        if self._waiting and self._margins is not None:
            if self._suspects is None:
                rows = np.argsort(self._margins * (test.labels - 0.5))[: int(3 * allowed) + 50]
                self._suspects = test.points.take(rows), test.labels[rows]
            points, labels = self._suspects
            if len(labels) - _right(self._waiting[-1][1].logits(points)[:, 0], labels) > allowed:
                return None
        self._settle()
        return 1 - self._value if (1 - self._value) * len(test) <= allowed else None

    def _accuracy(self, query: int, classifier: Classifier) -> float:
        clear, count = accuracy(classifier, self._data), len(self._data.test)
        if self.rulings is None:
            return clear
        ruled = float(self.rulings.confusion(query, classifier).trace())
        return (clear * count + ruled) / (count + len(self.rulings.held_out))

    def _set(self, query: int, value: float) -> None:
        while len(self._curve) < query:
            self._curve.append(self._value)
        self._value = value

    def _settle(self) -> None:
        if self._waiting:
            test = self._data.test
            queries, models = zip(*self._waiting, strict=True)
            margins = Weights(np.hstack([model.weights for model in models])).logits(test.points)
            for query, right in zip(queries, _right(margins, test.labels).tolist(), strict=True):
                self._set(query, right / len(test))
            self._waiting, self._margins, self._suspects = [], margins[:, -1].copy(), None
