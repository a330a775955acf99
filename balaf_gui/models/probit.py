"""A Gaussian-process probit classifier that takes in each answer once (assumed density filtering).

An answer costs one pass over answers × pool, and keeps the posterior mean and variance of every
item up to date. A `Probit` is immutable: `given` returns the next one.
"""

from dataclasses import dataclass, replace
from math import exp, log, pi, sqrt
from typing import Protocol

import numpy as np
from scipy import linalg
from scipy.special import log_ndtr, ndtr

from balaf_gui.core.arrays import Floats, Ints, Points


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
        rows = self if count == self.count < len(self.values) else _Rows(self.values[:count])
        rows.values[count], rows.count = row, count + 1
        return rows


@dataclass(frozen=True, eq=False)
class Probit:
    covariance: Covariance
    pool: Points
    answers: tuple[tuple[int, bool], ...]
    means: Floats
    variances: Floats
    """Of the latent function, at each item of the pool."""
    _sites: tuple[tuple[float, float], ...]
    """For each answer: the scale of its row, and that row's weight in the mean."""
    _rows: _Rows

    @classmethod
    def prior(cls, covariance: Covariance, pool: Points) -> "Probit":
        nothing = _Rows(np.empty((0, len(pool))))
        return cls(covariance, pool, (), np.zeros(len(pool)), covariance.own(pool), (), nothing)

    def given(self, item: int, yes: bool) -> "Probit":
        """The Gaussian that has the true posterior's mean and variance at this item."""
        count, sign = len(self.answers), 1 if yes else -1
        earlier = self._rows.values[:count]
        shared = self.covariance.between(np.array([item]), self.pool)[0]
        shared -= earlier[:, item] @ earlier
        width = sqrt(1 + self.variances[item])
        z = min(sign * self.means[item] / width, 8.0)
        surprise = exp(-(z * z + log(2 * pi)) / 2 - log_ndtr(z))
        scale = sqrt(surprise * (surprise + z)) / width
        weight = sign * sqrt(surprise / (surprise + z))
        row = scale * shared
        return replace(
            self,
            answers=(*self.answers, (item, yes)),
            means=self.means + weight * row,
            variances=np.maximum(self.variances - row**2, 0),
            _sites=(*self._sites, (scale, weight)),
            _rows=self._rows.extended(count, row),
        )

    def revised(self, changes: dict[int, bool | None]) -> "Probit":
        """With these items' answers changed, or taken back where the change is None."""
        model = self.prior(self.covariance, self.pool)
        for item, old in self.answers:
            if (yes := changes.get(item, old)) is not None:
                model = model.given(item, yes)
        return model

    def chances(self, points: Points, shift: float = 0.0) -> Floats:
        """The posterior mean of the chance of a yes, were it so many deviations likelier."""
        means, variances = self.latent(points)
        return ndtr((means + shift * np.sqrt(variances)) / np.sqrt(1 + variances))

    def latent(self, points: Points) -> tuple[Floats, Floats]:
        if points is self.pool:
            return self.means, self.variances
        rows, weights = self.rows_at(points), np.array([weight for _, weight in self._sites])
        return weights @ rows, np.maximum(self.covariance.own(points) - (rows**2).sum(axis=0), 0)

    def rows_at(self, points: Points) -> Floats:
        """Return R, shaped (answers, points): the posterior covariance is the prior's less RᵀR."""
        if points is self.pool:
            return self._rows.values[: len(self.answers)]
        if not self.answers:
            return np.empty((0, len(points)))
        items = np.array([item for item, _ in self.answers])
        system = self._rows.values[: len(items), items].T
        np.fill_diagonal(system, [1 / scale for scale, _ in self._sites])
        return linalg.solve_triangular(
            system, self.covariance.between(items, points), lower=True, check_finite=False
        )

    def kernel_rows(self, answers: int) -> int:
        return answers
