"""How good a classifier is."""

from collections.abc import Sequence
from math import fsum

import numpy as np

from balaf_gui.core.data import Dataset
from balaf_gui.core.protocols import Classifier


def accuracy(classifier: Classifier, data: Dataset) -> float:
    """On the test set, or exactly on the uniform line where the classifier allows it.

    A tie between classes earns what a guess among them would, so class order never matters.
    """
    if data.true_span is not None and (span := classifier.span) is not None:
        a, b = min(span[0], 1.0), min(span[1], 1.0)
        c, d = data.true_span[0], min(data.true_span[1], 1.0)
        shared = max(min(b, d) - max(a, c), 0.0)
        return 1 - (b - a) - (d - c) + 2 * shared
    scores = np.ascontiguousarray(classifier.scores(data.test.points).T)
    is_top = scores == scores.max(axis=0)
    labels = data.test.labels
    return float(np.mean(is_top[labels, np.arange(len(labels))] / is_top.sum(axis=0)))


def auac(accuracies: Sequence[float], queries: int = 0) -> float:
    """100 × the mean accuracy after each query, ⊥ included. The first entry is before any query.

    A run that is shorter than `queries` keeps its last accuracy until then. Otherwise stopping
    early would count against a learner.
    """
    after = accuracies[1:] or accuracies
    rest = max(queries - len(after), 0)
    return 100 * (fsum(after) + rest * after[-1]) / (len(after) + rest)
