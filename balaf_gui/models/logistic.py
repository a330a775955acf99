"""Logistic models: `MapLogistic` grows one answer at a time, `fit_all` takes a whole set at once.

Every parameter, the intercept too, has an independent N(0, σ²) prior, and predictions use the MAP
estimate. So a model exists before any answer, and after answers of one class.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self
from weakref import WeakKeyDictionary

import numpy as np
from scipy import linalg, sparse

from balaf_gui.core.arrays import Floats, Ints, Matrix, Points, even_sample
from balaf_gui.core.limits import MAX_KERNEL_ANSWERS
from balaf_gui.models.base import NO_ITEMS, Model
from balaf_gui.models.kernels import Kernel, KernelRows
from balaf_gui.models.lattice import interpolated, needs_lattice
from balaf_gui.models.low_rank import PIVOT_SAMPLE, Basis, basis_of, low_rank_factor
from balaf_gui.models.newton import encode, link, solve_dual, solve_primal
from balaf_gui.models.warm_start import grow_dual, grow_primal

_FEW_UNKNOWNS = 128
"""Up to here the primal form is cheap, and it is the steadier one on unscaled features."""
_FEW_POINTS = 400
_MAX_ANCHORS = 2000
_BOTH_SIDES = np.array([-1.0, 1.0])
_MANY_ANSWERS = 700
_REUSES_FACTORS = range(24, _MANY_ANSWERS)
"""With this many answers, a linear model's Cholesky factor is worth its memory."""
EXACT_UPDATES = 300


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
        if logits.shape[1] > 1:
            return link(logits)
        odds = np.exp(np.minimum(logits.T * -_BOTH_SIDES[:, None], 700.0))  # SciPy's is slower.
        odds += 1
        return np.reciprocal(odds, out=odds).T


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
        if needs_lattice(self.kernel, points):
            return interpolated(self.kernel, self.anchors, self.coefficients, points)
        blocks = self.kernel.blocks(points, self.anchors)
        return np.vstack([block @ self.coefficients for block in blocks])


@dataclass(frozen=True, eq=False)
class MapLogistic(Logistic, Model):
    """This is the MAP model given some items of a pool. `given` returns the next one."""

    kernel: Kernel
    unknowns: Floats
    """These are the weights in primal form, and a coefficient for each answer in dual form."""
    is_primal: bool
    _rows: WeakKeyDictionary[Points, KernelRows] = field(default_factory=WeakKeyDictionary)
    _latest: WeakKeyDictionary[Points, tuple[Floats, Floats]] = field(
        default_factory=WeakKeyDictionary
    )
    basis: Basis | None = None
    """In a long run, the weights are those of these features."""
    curvature: Any = None
    """The solver keeps this from one answer for the next."""
    updates: int = 0
    most_dual: ClassVar[float] = _MANY_ANSWERS
    """With more answers, a linear model is quicker in primal form, however many its features."""

    @classmethod
    def prior(cls, kernel: Kernel, pool: Points, classes: int) -> Self:
        return cls(pool, classes, NO_ITEMS, NO_ITEMS, kernel, encode(NO_ITEMS, classes), False)

    def given(self, item: int, label: int) -> Self:
        """Refit with one more answer, starting from this solution."""
        is_long = self.updates == EXACT_UPDATES or len(self.items) > _MANY_ANSWERS
        model = self.in_low_rank() if is_long else self
        return model.refitted(np.append(self.items, item), np.append(self.labels, label))

    def in_low_rank(self) -> Self:
        """Return the same model on a few hundred features, if its kernel allows that."""
        if self.basis or not (basis := self._long_run_basis()):
            return self
        weights = basis.features(self.pool.take(self.items)).T @ self.unknowns
        return replace(self, basis=basis, unknowns=weights, is_primal=True, curvature=None)

    def refitted(self, items: Ints, labels: Ints) -> Self:
        """Refit with these answers instead. Their items must begin with this model's."""
        added = len(items) - len(self.items)
        targets, start = encode(labels, self.classes), self.unknowns
        curvature: object = None
        is_primal = bool(self.basis) or _suits_primal(self.kernel, self.pool, targets)
        is_primal |= self.is_primal or (self.kernel.is_linear and len(items) > self.most_dual)
        if not self.is_primal:
            start = np.concatenate([start, np.zeros((added, targets.shape[1]))])
        if self.basis:
            design = self._basis_design(self.basis, items)
            kept = self.curvature if added == 1 else None
            unknowns, curvature = grow_primal(design, targets, start, kept)
        elif is_primal:
            design = with_intercept(self.pool.matrix[items])
            if not self.is_primal:
                start = self.kernel.variance * (design.T @ start)
            rough = 0.03 if len(items) > _MANY_ANSWERS else 1e-4  # Later steps mend a rough one.
            unknowns = solve_primal(design, targets, self.kernel.variance, start, rough)
        elif self.classes == 2 and len(self.items) and added == 1:
            reuses = self.kernel.is_linear and len(items) in _REUSES_FACTORS
            unknowns, curvature = grow_dual(
                self._gram(items), targets, self.unknowns, self.curvature, reuses=reuses
            )
        else:
            unknowns = solve_dual(self._gram(items), targets, start)
        return replace(
            self,
            items=items,
            labels=labels,
            unknowns=unknowns,
            is_primal=is_primal,
            curvature=curvature,
            updates=self.updates + (added == 1),
        )

    def without(self, items: Ints) -> Self:
        """Refit as if these had never been answered."""
        kept = ~np.isin(self.items, items)
        if self.basis:
            blank = replace(self, items=NO_ITEMS, labels=NO_ITEMS, curvature=None)
            return blank.refitted(self.items[kept], self.labels[kept])
        blank = replace(self.prior(self.kernel, self.pool, self.classes), _rows=self._rows)
        return blank.refitted(self.items[kept], self.labels[kept]) if kept.any() else blank

    def logits(self, points: Points) -> Floats:
        if self.basis is None and self.is_primal:
            return Weights(self.unknowns).logits(points)
        if (latest := self._latest.get(points)) is None or latest[0] is not self.unknowns:
            latest = self._latest[points] = self.unknowns, self._kernel_logits(points)
        return latest[1]

    def kernel_rows(self, answers: int) -> int:
        """Count the rows of numbers for each item that it keeps on the way to so many answers."""
        if self.kernel.is_linear:
            return int(min(answers, self.pool.dimension + 1, self.most_dual))
        if answers > EXACT_UPDATES and (basis := self._long_run_basis()):
            answers = EXACT_UPDATES + len(basis.anchors)
        is_kept = answers > MAX_KERNEL_ANSWERS or not needs_lattice(self.kernel, self.pool)
        return answers * is_kept

    def approximations(self, answers: int) -> list[str]:
        """Say what will not be exact on the way to this many answers."""
        notices = []
        if needs_lattice(self.kernel, self.pool):
            notices.append(
                "In a pool this large, the model's values are interpolated from a fine grid."
            )
        if answers > EXACT_UPDATES and self._long_run_basis():
            notices.append(
                f"After {EXACT_UPDATES} answers, the RBF model is a close low-rank approximation."
            )
        return notices

    def _long_run_basis(self) -> Basis | None:
        applies = self.classes == 2 and self.pool.dimension <= 2 and not self.kernel.is_linear
        return basis_of(self.kernel, self.pool) if applies else None

    def _basis_design(self, basis: Basis, items: Ints) -> Floats:
        if needs_lattice(self.kernel, self.pool):
            return basis.features(self.pool.take(items))
        return basis.features(self.pool)[items]

    def _kernel_logits(self, points: Points) -> Floats:
        if self.basis is None and not needs_lattice(self.kernel, points):
            return self._rows_at(points).combine(self.items, self.unknowns, points)
        if self.basis is None:
            return Expansion(self.kernel, self.pool.take(self.items), self.unknowns).logits(points)
        if needs_lattice(self.kernel, points):
            coefficients = self.basis.whitening @ self.unknowns
            return Expansion(self.kernel, self.basis.anchors, coefficients).logits(points)
        return (self.basis.features(points) @ self.unknowns.astype(np.float32)).astype(float)

    def _gram(self, items: Ints) -> Floats:
        if needs_lattice(self.kernel, self.pool):
            return self.kernel.between(*[self.pool.take(items)] * 2)
        return self._rows_at(self.pool).gram(items)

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
    if needs_lattice(kernel, points):
        sample = even_sample(len(points), PIVOT_SAMPLE)
        points, labels = Points(points.matrix[sample]), labels[sample]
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
    anchors, factor = low_rank_factor(kernel, points, 1e-11, _MAX_ANCHORS)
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
