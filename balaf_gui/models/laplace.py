"""The Laplace posterior: a Gaussian around the MAP estimate. The paper uses that estimate alone.

With more than two classes, each class's logit gets a Gaussian of its own, which leaves out their
correlation.
"""

from dataclasses import dataclass, field
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
from scipy import linalg
from scipy.special import expit, ndtr, ndtri

from balaf_gui.core.arrays import Floats, Ints, Points
from balaf_gui.core.randomness import KeyedRandom
from balaf_gui.models.logistic import MapLogistic, with_intercept
from balaf_gui.models.newton import link

DRAWS = 10
_PROBITS = ((0.56442, 0.76862), (0.43558, 0.43525))
"""Weights and slopes of two probits whose sum is within 0.0006 of the sigmoid."""
_QUANTILES = ndtri((np.arange(64) + 0.5) / 64)
_WAVES = 128


@dataclass(frozen=True, eq=False)
class Laplace(MapLogistic):
    _prior_draws: WeakKeyDictionary[Points, Floats] = field(default_factory=WeakKeyDictionary)
    most_dual = np.inf

    def probabilities(self, points: Points) -> Floats:
        """Posterior means."""
        means, variances = self.logits(points), self.variances(points)
        if self.classes > 2:
            return link(means / np.sqrt(1 + np.pi / 8 * variances))
        second = sum(w * ndtr(s * means / np.sqrt(1 + s * s * variances)) for w, s in _PROBITS)
        return np.hstack([1 - second, second])

    def deviations(self, points: Points) -> Floats:
        """For two classes: the posterior standard deviation of the probability."""
        logits = self.logits(points) + np.sqrt(self.variances(points)) * _QUANTILES
        return expit(logits).std(axis=1)

    def variances(self, points: Points) -> Floats:
        """Of the logits, and shaped like them."""
        if self.is_primal:
            design = with_intercept(points.dense()).T
            return np.column_stack([(_below(f, design) ** 2).sum(axis=0) for f in self._factors])
        own = points.squared_norms if self.kernel.is_linear else np.ones(len(points))
        rows = self._rows_at(points).of(self.items, points)
        explained = [
            (_below(factor, root[:, None] * rows) ** 2).sum(axis=0)
            for factor, root in zip(self._factors, self._roots.T, strict=True)
        ]
        return np.maximum(self.kernel.variance * (own + 1) - np.array(explained), 0).T

    def covariances(self, items: Ints, points: Points, output: int) -> Floats:
        """Return the covariance of one logit, between these items of the pool and the points."""
        factor, root = self._factors[output], self._roots[:, output, None]
        if self.is_primal:
            own = with_intercept(self.pool.take(items).dense()).T
            return (with_intercept(points.matrix) @ _below(factor, _below(factor, own), "T")).T
        rows = self._rows_at(points)
        own = root * self._rows_at(self.pool).of(self.items, self.pool)[:, items]
        weights = root * _below(factor, _below(factor, own), "T")
        return rows.of(items, points) - weights.T @ rows.of(self.items, points)

    def draws(self, points: Points) -> Floats:
        """Logits of models drawn from the posterior, (draws, points, outputs), for dense points.

        They are the same draws at every query, so that each boundary moves only as it is taught.
        """
        means, shifts = self.logits(points), []
        for output, (factor, root) in enumerate(zip(self._factors, self._roots.T, strict=True)):
            noise = _normals(f"noise {output}", len(factor), DRAWS)
            if self.is_primal:
                shifts.append(with_intercept(points.matrix) @ _below(factor, noise, "T"))
                continue
            # Matheron's rule: a draw from the prior, less what the answers would explain of it.
            seen = root[:, None] * self._from_prior(self.pool.take(self.items))[output] + noise
            weights = root[:, None] * _below(factor, _below(factor, seen), "T")
            rows = self._rows_at(points).of(self.items, points)
            shifts.append(self._from_prior(points)[output] - rows.T @ weights)
        return means + np.array(shifts).T

    def kernel_rows(self, answers: int) -> int:
        return super().kernel_rows(answers) if self.kernel.is_linear else answers

    def _long_run_basis(self) -> None:
        """The variances need the dual form."""

    def _from_prior(self, points: Points) -> Floats:
        """(outputs, points, draws). An RBF prior is drawn as a sum of random waves."""
        if points not in self._prior_draws:
            x, outputs = points.matrix, self.unknowns.shape[1]
            if self.kernel.gamma is not None:
                phases = x @ _normals("waves", x.shape[1], _WAVES) * np.sqrt(2 * self.kernel.gamma)
                x = np.hstack([np.cos(phases), np.sin(phases)]) / np.sqrt(_WAVES)
            x = with_intercept(x) * np.sqrt(self.kernel.variance)
            weights = (_normals(f"prior {k}", x.shape[1], DRAWS) for k in range(outputs))
            self._prior_draws[points] = np.array([x @ each for each in weights])
        return self._prior_draws[points]

    @cached_property
    def _roots(self) -> Floats:
        """W^½, where W is the curvature of the loss at each answer."""
        fitted = link(self.logits(self.pool)[self.items])
        return np.sqrt(fitted * (1 - fitted))

    @cached_property
    def _factors(self) -> list[Floats]:
        """For each output, the Cholesky factor of the precision, or of I + W^½ K W^½."""
        roots = [root[:, None] for root in self._roots.T]
        if self.is_primal:
            design = with_intercept(self.pool.take(self.items).dense())
            ridge = np.eye(design.shape[1]) / self.kernel.variance
            return [_cholesky((root * design).T @ (root * design) + ridge) for root in roots]
        gram = self._rows_at(self.pool).of(self.items, self.pool)[:, self.items]
        return [_cholesky(root * gram * root.T + np.eye(len(gram))) for root in roots]


def _cholesky(matrix: Floats) -> Floats:
    """The jitter is for features so large that the prior is lost in rounding."""
    return linalg.cholesky(matrix + np.diag(1e-12 * matrix.diagonal()), lower=True)


def _below(factor: Floats, right: Floats, transposed: str = "N") -> Floats:
    return linalg.solve_triangular(factor, right, transposed, lower=True, check_finite=False)


def _normals(role: str, rows: int, columns: int) -> Floats:
    return ndtri(KeyedRandom(0, f"posterior {role}").uniforms(rows * columns)).reshape(
        rows, columns
    )
