"""MAP logistic regression by Newton's method with a line search, in primal and dual form.

`targets` is (answers, outputs): one column of 0 and 1 for two classes, one-hot for more. The
Gaussian prior makes the objective strictly convex, so the optimum exists for any answers.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.linalg import lapack
from scipy.special import expit

from balaf_gui.core.arrays import Floats, Ints, Matrix
from balaf_gui.core.progress import pulse

SETTLED = 5e-4
"""A Newton step that moves no logit by more than this leaves an error of about its square."""
_SAFE = 0.5
"""A Newton step that moves no logit by more than this always lowers the logistic objective."""
_MAX_STEPS = 200
_MAX_DIRECT_UNKNOWNS = 256
_MAX_DIRECT_WORK = 5e6


def encode(labels: Ints, classes: int) -> Floats:
    return labels[:, None].astype(float) if classes == 2 else np.eye(classes)[labels]


def link(logits: Floats) -> Floats:
    """Return the sigmoid of one column, or the softmax of several."""
    if logits.shape[1] == 1:
        return np.asarray(expit(logits))
    weights = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def solve_primal(
    design: Matrix, targets: Floats, variance: float, start: Floats, tolerance: float = 1e-4
) -> Floats:
    """Find w, (features, outputs), for the logits `design @ w` and the prior N(0, variance)."""
    direct = isinstance(design, np.ndarray) and start.size <= _MAX_DIRECT_UNKNOWNS
    solve = _hessian_solve if direct else partial(_conjugate_gradients, tolerance)

    def direction(weights: Floats, fitted: Floats) -> Floats:
        pulse("Fitting a model")
        slope = design.T @ (targets - fitted) - weights / variance
        return solve(design, fitted, variance, slope)

    return minimise(design, targets, start, direction, lambda w, _: np.vdot(w, w) / variance)


def solve_dual(gram: Floats, targets: Floats, start: Floats) -> Floats:
    """Find α, (answers, outputs), for the logits `gram @ α` and the prior N(0, gram).

    The step is (I + WK)⁻¹ g = g − (K + W⁻¹)⁻¹ K g, where W is the Hessian of the loss. It is
    factored through I + W^½ K W^½, which stays well conditioned when K is singular or W is tiny.
    """

    def direction(alpha: Floats, fitted: Floats) -> Floats:
        slope = targets - fitted - alpha
        pull = gram @ slope
        if fitted.shape[1] == 1:
            root = np.sqrt(fitted * (1 - fitted))
            return slope - root * solve_symmetric(whitened(gram, root), root * pull)
        is_large = fitted.shape[1] * len(gram) ** 3 > _MAX_DIRECT_WORK
        if is_large and (step := _softmax_conjugate_gradients(gram, fitted, pull)) is not None:
            return slope - step
        # For the softmax, W = D − ΠΠᵀ: invert class by class, then correct for the low-rank part.
        roots = np.sqrt(fitted.T)[:, :, None]
        parts = np.array([r * solve_symmetric(whitened(gram, r), np.diagflat(r)) for r in roots])
        separate = np.einsum("cij,jc->ic", parts, pull)
        shared = solve_symmetric(parts.sum(axis=0), separate.sum(axis=1, keepdims=True))
        return np.asarray(slope - separate + (parts @ shared)[:, :, 0].T)

    return minimise(gram, targets, start, direction, lambda alpha, f: float(np.vdot(alpha, f)))


def minimise(
    matrix: Matrix,
    targets: Floats,
    start: Floats,
    direction: Callable[[Floats, Floats], Floats],
    squared_norm: Callable[[Floats, Floats], float],
    is_settled: Callable[[float], bool] = lambda reach: reach < SETTLED,
) -> Floats:
    """Take steps until one is the last, as judged by the most that it moves a logit."""

    def objective(unknowns: Floats, logits: Floats) -> float:
        if logits.shape[1] == 1:
            normaliser = np.logaddexp(0, logits).sum()
        else:
            normaliser = np.logaddexp.reduce(logits, axis=1).sum()
        return float(normaliser - np.vdot(targets, logits) + squared_norm(unknowns, logits) / 2)

    unknowns, logits = start, matrix @ start
    for _ in range(_MAX_STEPS):
        step = direction(unknowns, link(logits))
        shift = matrix @ step
        reach = np.abs(shift).max(initial=0.0)
        if is_settled(reach):
            return unknowns + step
        if reach > _SAFE:
            value = objective(unknowns, logits)
            while reach > _SAFE and objective(unknowns + step, logits + shift) > value:
                step, shift, reach = step / 2, shift / 2, reach / 2
        unknowns, logits = unknowns + step, logits + shift
    return unknowns


def whitened(gram: Matrix, root: Matrix) -> Matrix:
    matrix = gram * root
    matrix *= root.T
    matrix.ravel()[:: len(matrix) + 1] += 1
    return matrix


def solve_symmetric(symmetric: Floats, right: Floats) -> Floats:
    """Solve by Cholesky, which overwrites the upper triangle of the matrix."""
    diagonal = symmetric.diagonal().copy()
    _, solution, failed = lapack.dposv(symmetric.T, right, lower=True, overwrite_a=True)
    if failed:  # Features so large that the prior is lost in rounding.
        lower = np.tril(symmetric, -1)
        solution = np.linalg.lstsq(lower + lower.T + np.diag(diagonal), right, rcond=None)[0]
    return np.asarray(solution)


def _softmax_conjugate_gradients(gram: Floats, fitted: Floats, pull: Floats) -> Floats | None:
    """Return R (I + Rᵀ K R)⁻¹ Rᵀ pull, where W = R Rᵀ, or None if that converges too slowly."""
    root = np.sqrt(fitted)

    def spread(v: Floats) -> Floats:
        v = root * v
        return v - fitted * v.sum(axis=1, keepdims=True)

    def gathered(u: Floats) -> Floats:
        return root * (u - np.einsum("ic,ic->i", fitted, u)[:, None])

    solution, residual = np.zeros_like(pull), gathered(pull)
    heading, size = residual.copy(), np.vdot(residual, residual)
    enough = 1e-16 * size
    for _ in range(len(gram)):
        if size <= enough:
            return spread(solution)
        image = heading + gathered(gram @ spread(heading))
        length = size / np.vdot(heading, image)
        solution += length * heading
        residual -= length * image
        before, size = size, np.vdot(residual, residual)
        heading = residual + size / before * heading
    return None


def _hessian_solve(design: Floats, fitted: Floats, variance: float, slope: Floats) -> Floats:
    width, outputs = slope.shape
    if outputs == 1:
        hessian = design.T @ (design * (fitted * (1 - fitted)))
    else:
        weighted = (fitted[:, :, None] * design[:, None, :]).reshape(len(design), -1)
        hessian = -weighted.T @ weighted
        for start in range(0, width * outputs, width):
            own = slice(start, start + width)
            hessian[own, own] += design.T @ weighted[:, own]
    hessian.flat[:: len(hessian) + 1] += 1 / variance
    return solve_symmetric(hessian, slope.T.reshape(-1, 1)).reshape(outputs, width).T


def _conjugate_gradients(
    tolerance: float, design: Matrix, fitted: Floats, variance: float, slope: Floats
) -> Floats:
    """Find the Newton step without forming the Hessian, for many features."""
    from scipy.sparse.linalg import LinearOperator, cg

    transposed = design.T
    curvature = fitted * (1 - fitted)

    def hessian_times(flat: Floats) -> Floats:
        pulse("Fitting a model")
        vector = flat.reshape(slope.shape)
        shift = design @ vector
        if fitted.shape[1] == 1:
            bent = curvature * shift
        else:
            bent = fitted * (shift - (fitted * shift).sum(axis=1, keepdims=True))
        return np.asarray(transposed @ bent + vector / variance).ravel()

    hessian = LinearOperator((slope.size, slope.size), matvec=hessian_times, dtype=float)
    step, _ = cg(hessian, slope.ravel(), rtol=tolerance, maxiter=2000)
    return np.asarray(step).reshape(slope.shape)
