"""Refitting a model of two classes after one more answer, with as few factorisations as will do.

A step with an older Hessian heads for the same optimum. It errs by its own length times how far
the logits have drifted since that Hessian was formed.
"""

from math import exp, inf, log1p
from typing import NamedTuple

import numpy as np
from scipy.linalg import blas, lapack

from balaf_gui.core.arrays import Floats
from balaf_gui.models.newton import SETTLED, link, minimise, solve_dual, solve_symmetric, whitened

_MAX_DRIFT = 0.05
_MAX_ERROR = 1e-9
_MAX_DIAGONAL = 1e4
_ROUNDING = 1e-3
"""Single precision errs like this much drift."""


class Factor(NamedTuple):
    """This is W^½ at some logits, and the Cholesky factor of I + W^½ K W^½ in single precision."""

    root: Floats
    lower: Floats

    @classmethod
    def at(cls, gram: Floats, fitted: Floats) -> "Factor | None":
        """Return None if single precision will not do."""
        root = np.sqrt(np.maximum(fitted * (1 - fitted), 1e-12)).astype(np.float32)
        if (gram.diagonal() * root[:, 0] ** 2).max() > _MAX_DIAGONAL:
            return None
        matrix = whitened(gram.astype(np.float32), root)
        lower, failed = lapack.spotrf(matrix.T, lower=1, clean=0, overwrite_a=1)
        return None if failed else cls(root.astype(float), lower)

    def solve(self, right: Floats) -> Floats:
        """Return W^½ (I + W^½ K W^½)⁻¹ right."""
        half = blas.strsv(self.lower, right[:, 0], lower=1)
        return self.root * blas.strsv(self.lower, half, lower=1, trans=1, overwrite_x=1)[:, None]


def grow_dual(
    gram: Floats, targets: Floats, alpha: Floats, factor: Factor | None, *, reuses: bool
) -> tuple[Floats, Factor | None]:
    """Return the coefficients, from those without the last answer, and a factor for next time."""
    start = _absorb_last(gram, int(targets[-1, 0]), alpha, factor)
    if not reuses or (factor := Factor.at(gram, link(gram @ start))) is None:
        return solve_dual(gram, targets, start), None
    latest, drift = factor, 0.0

    def direction(alpha: Floats, fitted: Floats) -> Floats:
        nonlocal latest, drift
        if drift > _MAX_DRIFT:
            latest, drift = (new, 0.0) if (new := Factor.at(gram, fitted)) else (latest, inf)
        return latest.solve((targets - fitted - alpha) / latest.root)

    def is_settled(reach: float) -> bool:
        nonlocal drift
        drift += reach
        return drift == inf or reach * (drift + _ROUNDING) < _MAX_ERROR

    alpha = minimise(gram, targets, start, direction, lambda a, f: float(np.vdot(a, f)), is_settled)
    return (solve_dual(gram, targets, start), None) if drift == inf else (alpha, latest)


def grow_primal(
    design: Floats, targets: Floats, start: Floats, covariance: Floats | None
) -> tuple[Floats, Floats | None]:
    """Return the weights for the prior N(0, 1), and the inverse Hessian for next time.

    The last answer gets a rank-one update. The Hessian is formed afresh only when a step fails to
    shrink the error threefold.
    """
    if covariance is not None:
        x = design[-1:].astype(float)
        fitted, towards = link(x @ start).item(), x @ covariance
        bend = fitted * (1 - fitted)
        covariance = covariance - towards.T * (towards * bend / (1 + bend * np.vdot(towards, x)))
    last = inf

    def direction(weights: Floats, fitted: Floats) -> Floats:
        nonlocal covariance, last
        if covariance is None:
            scaled = design * np.sqrt(fitted * (1 - fitted), dtype=float)
            unit = np.eye(len(weights))
            covariance, last = solve_symmetric(scaled.T @ scaled + unit, unit), inf
        slope = design.T @ (targets - fitted).astype(design.dtype) - weights
        return (covariance @ slope).astype(design.dtype)

    def is_settled(reach: float) -> bool:
        nonlocal covariance, last
        if reach > max(last / 3, SETTLED):
            covariance = None
        last = reach
        return reach < SETTLED

    start = start.astype(design.dtype)
    weights = minimise(design, targets, start, direction, lambda w, _: (w * w).sum(), is_settled)
    return weights, covariance


def _absorb_last(gram: Floats, label: int, alpha: Floats, factor: Factor | None) -> Floats:
    """Return a start, from the solution α without the last answer.

    The earlier answers are replaced by their quadratic approximation, which leaves an equation in
    one unknown for the new one. That saves most of the steps that a surprising answer would need.
    """
    old, cross = gram[:-1, :-1], gram[:-1, -1:]
    if factor is None:
        fitted = link(old @ alpha)
        root = np.sqrt(fitted * (1 - fitted))
        explained = root * solve_symmetric(whitened(old, root), root * cross)
    else:
        explained = factor.solve(factor.root * cross)
    variance = max(gram[-1, -1] - np.vdot(cross, explained), 0.0)
    sign = 2 * label - 1
    margin = sign * np.vdot(cross, alpha)
    own = sign * _own_weight(float(margin), float(variance))
    return np.concatenate([alpha - own * explained, [[own]]])


def _own_weight(margin: float, variance: float) -> float:
    """Find the a with a = sigmoid(−margin − variance · a), by bisection of its logarithm."""
    low, high = -40.0, 0.0
    for _ in range(16):
        middle = (low + high) / 2
        if middle - log1p(-exp(middle)) > -margin - variance * exp(middle):
            high = middle
        else:
            low = middle
    return exp(low)
