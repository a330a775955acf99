"""Which words, pixels or columns go with ⊥."""

from itertools import islice

import numpy as np

from balaf_gui.core.arrays import Floats, Ints, Matrix, Points
from balaf_gui.core.data import Dataset
from balaf_gui.features.words import words
from balaf_gui.models.kernels import Kernel
from balaf_gui.models.logistic import Weights, fit_all
from balaf_gui.models.prior import Replies


def towards_abstention(data: Dataset, replies: Replies) -> Floats | None:
    """Fit a linear model, whatever the learner's, to get a weight for each feature. Dense features
    are scaled first, so that the weights can be compared."""
    points, abstained = replies
    if abstained.all() or not abstained.any():
        return None
    if not points.is_sparse:
        spread = 1.0 if data.image_shape else data.pool.points.matrix.std(axis=0)
        points = Points((points.matrix - points.matrix.mean(axis=0)) / np.maximum(spread, 1e-100))
    model = fit_all(Kernel(0.5), points, abstained.astype(np.intp), 2)
    assert isinstance(model, Weights)
    return model.weights[:-1, 0]


def correlations(data: Dataset, items: Ints, rates: Floats) -> Floats | None:
    """Correlate each of the data's own features with r̃ over the items that have a dot.

    A word counts once in a text. Pixels keep their scale, so that a blank margin stays blank.
    """

    def features() -> tuple[Matrix, Floats]:
        matrix = data.pool.points.take(items).matrix
        if data.image_shape:
            return matrix, np.ones(matrix.shape[1])
        if data.preview(0).text and not data.preview(0).cells:
            matrix = matrix.sign()
        variance = (matrix * matrix).mean(axis=0) - matrix.mean(axis=0) ** 2
        return matrix, np.where(variance > 1e-12, np.sqrt(variance.clip(0)), np.inf)

    if (spread := rates.std()) < 1e-9:
        return None
    matrix, spreads = data.cache.get("correlated features", features)
    return np.asarray((rates - rates.mean()) / spread @ matrix / len(items) / spreads)


def strongest(data: Dataset, weights: Floats, count: int) -> list[int]:
    """List the features with the largest positive weights, leaving out words such as "the"."""
    positive = np.flatnonzero(weights > 0)
    ranked = iter(positive[np.argsort(-weights[positive], kind="stable")].tolist())
    names = data.feature_names
    if len(names) == len(weights) and data.preview(0).text:
        ranked = (each for each in ranked if words(names[each]) or not names[each].isalpha())
    return list(islice(ranked, max(count, 0)))
