"""A Gaussian-process probit classifier that takes in each answer once (assumed density filtering).

An answer costs one pass over answers × tracked points, and keeps the posterior mean and variance of
each up to date. A `Probit` is immutable: `given` returns the next one.
"""

from dataclasses import dataclass, replace
from math import exp, log, pi, sqrt
from typing import Protocol

import numpy as np
from scipy import linalg
from scipy.special import log_ndtr, ndtr

from balaf_gui.core.arrays import Floats, Ints, Points
from balaf_gui.models.base import NO_ITEMS, Model

_MAX_CELLS = 8_000_000


class Covariance(Protocol):
    def between(self, items: Ints, points: Points) -> Floats:
        """Of items of the pool with any points."""

    def own(self, points: Points) -> Floats: ...


class _Rows:
    """Row s is what answer s took from the covariance. Successive models share them."""

    def __init__(self, first: Floats) -> None:
        self.count = len(first)
        self.values = np.empty((2 * self.count + 16, first.shape[1]))
        self.values[: self.count] = first

    def extended(self, count: int, row: Floats) -> "_Rows":
        """Return the first `count` rows and then this one. A fork gets its own copy."""
        if count < self.count and np.array_equal(self.values[count], row):
            return self
        is_own = 0 < count == self.count < len(self.values)  # Threads may share a prior.
        rows = self if is_own else _Rows(self.values[:count])
        rows.values[count], rows.count = row, count + 1
        return rows


@dataclass(frozen=True, eq=False)
class Probit(Model):
    covariance: Covariance
    tracked: Points
    """This is the pool, or a sample of a large one."""
    means: Floats
    variances: Floats
    """Of the latent function, at each tracked point."""
    _rows: _Rows
    _sites: tuple[tuple[float, float], ...] = ()
    """For each answer: the scale of its row, and that row's weight in the mean."""
    _columns: tuple[Floats, ...] = ()
    """Each answer has the earlier rows' values at its item."""

    @classmethod
    def prior(cls, covariance: Covariance, pool: Points, tracked: Points | None = None) -> "Probit":
        tracked = tracked or pool
        means, nothing = np.zeros(len(tracked)), _Rows(np.empty((0, len(tracked))))
        variances = covariance.own(tracked)
        return cls(pool, 2, NO_ITEMS, NO_ITEMS, covariance, tracked, means, variances, nothing)

    def given(self, item: int, label: int) -> "Probit":
        """The Gaussian that has the true posterior's mean and variance at this item."""
        count, sign = len(self.items), 1 if label else -1
        earlier = self._rows.values[:count]
        if self.tracked is self.pool:
            column, mean, variance = earlier[:, item], self.means[item], self.variances[item]
        else:
            point = self.pool.take(np.array([item]))
            column, ((mean,), (variance,)) = self.rows_at(point)[:, 0], self.latent(point)
        shared = self.covariance.between(np.array([item]), self.tracked)[0] - column @ earlier
        width = sqrt(1 + variance)
        z = min(sign * mean / width, 8.0)
        surprise = exp(-(z * z + log(2 * pi)) / 2 - log_ndtr(z))
        scale = sqrt(surprise * (surprise + z)) / width
        weight = sign * sqrt(surprise / (surprise + z))
        row = scale * shared
        return replace(
            self,
            items=np.append(self.items, item),
            labels=np.append(self.labels, label),
            means=self.means + weight * row,
            variances=np.maximum(self.variances - row**2, 0),
            _sites=(*self._sites, (scale, weight)),
            _rows=self._rows.extended(count, row),
            _columns=(*self._columns, column.copy()),
        )

    def refitted(self, items: Ints, labels: Ints) -> "Probit":
        model = self.prior(self.covariance, self.pool, self.tracked)
        for item, label in zip(items.tolist(), labels.tolist(), strict=True):
            model = model.given(item, label)
        return model

    def probabilities(self, points: Points) -> Floats:
        chances = self.chances(points)
        return np.column_stack([1 - chances, chances])

    def chances(self, points: Points, shift: float = 0.0) -> Floats:
        """The posterior mean of the chance of a yes, were it so many deviations likelier."""
        means, variances = self.latent(points)
        return ndtr((means + shift * np.sqrt(variances)) / np.sqrt(1 + variances))

    def latent(self, points: Points) -> tuple[Floats, Floats]:
        if points is self.tracked:
            return self.means, self.variances
        if (own := points.rows_in(self.tracked)) is not None:
            return self.means[own], self.variances[own]
        if len(points) * len(self.items) > _MAX_CELLS:
            halves = np.array_split(np.arange(len(points)), 2)
            means, variances = np.hstack([self.latent(points.take(half)) for half in halves])
            return means, variances
        rows, weights = self.rows_at(points), np.array([weight for _, weight in self._sites])
        return weights @ rows, np.maximum(self.covariance.own(points) - (rows**2).sum(axis=0), 0)

    def rows_at(self, points: Points) -> Floats:
        """Return R, shaped (answers, points): the posterior covariance is the prior's less RᵀR."""
        if points is self.tracked:
            return self._rows.values[: len(self.items)]
        if (own := points.rows_in(self.tracked)) is not None:
            return self._rows.values[: len(self.items), own]
        if not len(self.items):
            return np.empty((0, len(points)))
        system = np.diag([1 / scale for scale, _ in self._sites])
        for index, column in enumerate(self._columns):
            system[index, :index] = column
        return linalg.solve_triangular(
            system, self.covariance.between(self.items, points), lower=True, check_finite=False
        )

    def kernel_rows(self, answers: int) -> int:
        return answers * len(self.tracked) // len(self.pool)
