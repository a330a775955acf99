"""Logistic models: `MapLogistic` grows one answer at a time, `fit_all` takes a whole set at once.

Every parameter, the intercept too, has an independent N(0, σ²) prior, and predictions use the MAP
estimate. So a model exists before any answer, and after answers of one class.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from weakref import WeakKeyDictionary

import numpy as np
from scipy import linalg, sparse
from scipy.special import expit

from balaf_gui.core.arrays import Floats, Ints, Matrix, Points
from balaf_gui.core.progress import pulse
from balaf_gui.models.kernels import Kernel, KernelRows
from balaf_gui.models.newton import absorb_last, encode, link, solve_dual, solve_primal

_FEW_UNKNOWNS = 128
"""Up to here the primal form is cheap, and it is the steadier one on unscaled features."""
_FEW_POINTS = 400
_MAX_ANCHORS = 2000
_BOTH_SIDES = np.array([-1.0, 1.0])
_CHUNK = 2048


def as_scores(logits: Floats) -> Floats:
    """Give each class a column, also where there are two."""
    return (logits.T * _BOTH_SIDES[:, None] / 2).T if logits.shape[1] == 1 else logits


class Logistic(ABC):
    span = None

    @abstractmethod
    def logits(self, points: Points) -> Floats:
        """The shape is (points, 1) for two classes, else (points, classes)."""

    def scores(self, points: Points) -> Floats:
        return as_scores(self.logits(points))

    def probabilities(self, points: Points) -> Floats:
        """The shape is (points, classes)."""
        logits = self.logits(points)
        # Built class by class, so that sums over the classes run along memory.
        return expit(logits.T * _BOTH_SIDES[:, None]).T if logits.shape[1] == 1 else link(logits)


@dataclass(frozen=True, eq=False)
class Weights(Logistic):
    """This is a linear model. The last row is the intercept."""

    weights: Floats

    def logits(self, points: Points) -> Floats:
        return np.asarray(points.matrix @ self.weights[:-1] + self.weights[-1])


@dataclass(frozen=True, eq=False)
class Expansion(Logistic):
    """This model is a weighted sum of kernels around anchor points."""

    kernel: Kernel
    anchors: Points
    coefficients: Floats

    def logits(self, points: Points) -> Floats:
        chunks = (
            Points(points.matrix[at : at + _CHUNK]) for at in range(0, len(points) or 1, _CHUNK)
        )
        return np.vstack([self.kernel.between(c, self.anchors) @ self.coefficients for c in chunks])


@dataclass(frozen=True, eq=False)
class MapLogistic(Logistic):
    """This is the MAP model given some items of a pool. `given` returns the next one."""

    kernel: Kernel
    pool: Points
    classes: int
    items: Ints
    labels: Ints
    unknowns: Floats
    """These are the weights in primal form, and a coefficient for each answer in dual form."""
    is_primal: bool
    _rows: WeakKeyDictionary[Points, KernelRows] = field(default_factory=WeakKeyDictionary)

    @classmethod
    def prior(cls, kernel: Kernel, pool: Points, classes: int) -> "MapLogistic":
        nothing = np.empty(0, dtype=np.intp)
        return cls(kernel, pool, classes, nothing, nothing, encode(nothing, classes), False)

    def given(self, item: int, label: int) -> "MapLogistic":
        """Refit with one more answer, starting from this solution."""
        return self.refitted(np.append(self.items, item), np.append(self.labels, label))

    def refitted(self, items: Ints, labels: Ints) -> "MapLogistic":
        """Refit with these answers instead. Their items must begin with this model's."""
        added = len(items) - len(self.items)
        targets = encode(labels, self.classes)
        is_primal = _suits_primal(self.kernel, self.pool, targets)
        start = self.unknowns
        if not self.is_primal:
            start = np.vstack([start, np.zeros((added, targets.shape[1]))])
        if is_primal:
            design = with_intercept(self.pool.matrix[items])
            if not self.is_primal:
                start = self.kernel.variance * (design.T @ start)
            unknowns = solve_primal(design, targets, self.kernel.variance, start)
        else:
            gram = self._rows_at(self.pool).gram(items)
            if self.classes == 2 and len(self.items) and added == 1:
                start = absorb_last(gram, int(labels[-1]), self.unknowns)
            unknowns = solve_dual(gram, targets, start)
        return replace(self, items=items, labels=labels, unknowns=unknowns, is_primal=is_primal)

    def without(self, items: Ints) -> "MapLogistic":
        """Refit as if these items had never been answered."""
        kept = ~np.isin(self.items, items)
        blank = replace(self.prior(self.kernel, self.pool, self.classes), _rows=self._rows)
        return blank.refitted(self.items[kept], self.labels[kept]) if kept.any() else blank

    def logits(self, points: Points) -> Floats:
        if self.is_primal:
            return Weights(self.unknowns).logits(points)
        return self._rows_at(points).combine(self.items, self.unknowns, points)

    def kernel_rows(self, answers: int) -> int:
        """Count the rows of the kernel that it keeps on the way to this many answers."""
        return min(answers, self.pool.dimension + 1) if self.kernel.is_linear else answers

    def _rows_at(self, points: Points) -> KernelRows:
        if points not in self._rows:
            self._rows[points] = KernelRows(self.kernel, self.pool, len(points))
        return self._rows[points]


def fit_all(kernel: Kernel, points: Points, labels: Ints, classes: int) -> Logistic:
    """Fit the MAP model to all these points, in memory that grows in step with their number.

    It is remembered for as long as the points live, so that trials on one pool fit it once.
    """
    key = kernel, labels.tobytes(), classes
    return points.cache.get(key, lambda: _fit_all(kernel, points, labels, classes))


def _fit_all(kernel: Kernel, points: Points, labels: Ints, classes: int) -> Logistic:
    targets = encode(labels, classes)
    outputs = targets.shape[1]
    if not len(points):
        return Weights(np.zeros((points.dimension + 1, outputs)))
    if len(points) <= _FEW_POINTS and not _suits_primal(kernel, points, targets):
        alpha = solve_dual(kernel.between(points, points), targets, np.zeros_like(targets))
        if kernel.is_linear:
            return Weights(kernel.variance * (with_intercept(points.matrix).T @ alpha))
        return Expansion(kernel, Points(points.matrix), alpha)  # No reference back to the key.
    if kernel.is_linear:
        design = with_intercept(points.matrix)
        start = np.zeros((design.shape[1], outputs))
        return Weights(solve_primal(design, targets, kernel.variance, start))
    anchors, factor = _low_rank_factor(kernel, points)
    weights = solve_primal(factor, targets, 1.0, np.zeros((len(anchors), outputs)))
    coefficients = linalg.solve_triangular(factor[anchors].T, weights, lower=False)
    return Expansion(kernel, points.take(anchors), coefficients)


def _suits_primal(kernel: Kernel, points: Points, targets: Floats) -> bool:
    answers, outputs = targets.shape
    width = points.dimension + 1
    return kernel.is_linear and (answers >= width or width * outputs <= _FEW_UNKNOWNS)


def with_intercept(matrix: Matrix) -> Matrix:
    ones = np.ones((matrix.shape[0], 1))
    if sparse.issparse(matrix):
        return sparse.hstack([matrix, ones], format="csr")
    return np.hstack([matrix, ones])


def _low_rank_factor(kernel: Kernel, points: Points) -> tuple[Ints, Floats]:
    """Return the pivots and F with F Fᵀ ≈ K, by pivoted Cholesky on few rows of an RBF kernel."""
    residual = np.full(len(points), 2 * kernel.variance)
    factor = np.empty((min(len(points), _MAX_ANCHORS), len(points)))
    anchors: list[int] = []
    while len(anchors) < len(factor) and residual.max() > 1e-11 * kernel.variance:
        pulse("Fitting a model")
        pivot, rank = int(residual.argmax()), len(anchors)
        row = kernel.row(points, pivot, points) - factor[:rank, pivot] @ factor[:rank]
        factor[rank] = row / np.sqrt(residual[pivot])
        residual -= factor[rank] ** 2
        residual[pivot] = 0
        anchors.append(pivot)
    return np.array(anchors), np.ascontiguousarray(factor[: len(anchors)].T)
