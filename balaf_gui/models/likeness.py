"""How alike items are, for the side models of our own learners. It uses no reply.

Raw counts make long texts look important, so past two features an item is taken apart into its
direction, its length, and its place among the pool's main directions, which for texts are topics.
"""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from balaf_gui.core.arrays import Floats, Ints, Matrix, Points
from balaf_gui.core.randomness import KeyedRandom
from balaf_gui.models.kernels import Kernel

_TOPICS = 20
_ROUNDS = 4
_ALIKE, _ISOLATION, _CONSTANT = 3.0, 1.25, 0.5
"""These are the prior variances of the parts of `DifficultyKernel`."""


class KernelWeights(NamedTuple):
    """Each weight is the prior variance that a component adds, on the probit scale."""

    direction: float
    topic: float
    length: float
    constant: float


class Components(NamedTuple):
    unit: Points
    towards_centre: Floats
    topics: Floats
    length: Floats
    """This is the logarithm of the length, in standard deviations of the pool."""


class Decomposition:
    """It splits points into direction, topics and length, all measured against the pool."""

    def __init__(self, pool: Points) -> None:
        x = pool.matrix
        self._offset = 0.0 if pool.is_sparse else x.mean(axis=0)
        self._rarity = np.ones(pool.dimension)
        if pool.is_sparse:
            found = np.bincount(x.indices, minlength=pool.dimension)
            self._rarity = np.log((1 + len(pool)) / (1 + found)) * (found > 1)
            self._rarity[x.indices[x.data < 0]] = 1.0  # A measurement, and not a count.
        unit, lengths = self._unit(pool), self._log_length(pool)
        self._usual, self._spread = lengths.mean(), max(lengths.std(), 0.1)
        self.centre: Floats = np.asarray(unit.mean(axis=0))
        self._axes = _main_directions(unit)
        held = ((unit @ self._axes - self.centre @ self._axes) ** 2).sum(axis=1).mean()
        whole = Points(unit).squared_norms.mean() - self.centre @ self.centre
        self.compactness = float(held / max(whole, 1e-12))
        """This is the share of the variance that the main directions hold."""
        self._parts: WeakKeyDictionary[Points, Components] = WeakKeyDictionary()

    def parts(self, points: Points) -> Components:
        if points not in self._parts:
            unit = self._unit(points)
            topics = unit @ self._axes - self.centre @ self._axes
            topics /= np.linalg.norm(topics, axis=1, keepdims=True) + 1e-9
            length = (self._log_length(points) - self._usual) / self._spread
            self._parts[points] = Components(Points(unit), unit @ self.centre, topics, length)
        return self._parts[points]

    def _unit(self, points: Points) -> Matrix:
        if not points.is_sparse:
            x = points.matrix - self._offset
            return x / (np.linalg.norm(x, axis=1, keepdims=True) + 1e-12)
        x = points.matrix.astype(float)
        x.data = np.sign(x.data) * np.log1p(np.abs(x.data)) * self._rarity[x.indices]
        x.data /= np.repeat(np.sqrt(Points(x).squared_norms) + 1e-12, np.diff(x.indptr))
        return x

    def _log_length(self, points: Points) -> Floats:
        centred = points if points.is_sparse else Points(points.matrix - self._offset)
        return np.log1p(centred.squared_norms)


def places_of(pool: Points) -> Floats:
    """Give each item a few coordinates, in which similar items lie close together."""
    if pool.dimension <= 2:
        return pool.dense()
    return pool.cache.get(Decomposition, lambda: Decomposition(pool)).parts(pool).topics


def _main_directions(unit: Matrix) -> Floats:
    """Find the leading principal axes, shaped (features, topics), by subspace iteration."""
    count = min(_TOPICS + 8, *unit.shape)
    basis = KeyedRandom(0, "topics").uniforms(unit.shape[0] * count).reshape(-1, count) - 0.5
    transposed = unit.T
    for _ in range(_ROUNDS):
        spread = unit @ (transposed @ (basis - basis.mean(axis=0)))
        basis = np.linalg.qr(spread - spread.mean(axis=0))[0]
    axes = transposed @ (basis - basis.mean(axis=0))
    values, vectors = np.linalg.eigh(axes.T @ axes)
    kept = np.flatnonzero(values > 1e-9)[-_TOPICS:]
    return axes @ (vectors[:, kept] / np.sqrt(values[kept]))


class ComponentKernel:
    """This kernel adds the cosines of centred directions and of topics, and an RBF of length."""

    def __init__(self, pool: Points, weights: KernelWeights) -> None:
        self._decomposition = pool.cache.get(Decomposition, lambda: Decomposition(pool))
        self._weights = weights
        self._pool = self._decomposition.parts(pool)
        self.compactness = self._decomposition.compactness
        self._centre = float(self._decomposition.centre @ self._decomposition.centre)

    def between(self, items: Ints, points: Points) -> Floats:
        own, other, weights = self._pool, self._decomposition.parts(points), self._weights
        if other.unit.is_sparse or len(items) == 1:
            dots = np.array([own.unit.row_dots(item, other.unit) for item in items])
        else:
            dots = own.unit.take(items).dots(other.unit)
        dots += self._centre - own.towards_centre[items, None] - other.towards_centre
        values = weights.direction * dots + weights.constant
        if weights.topic:
            values += weights.topic * own.topics[items] @ other.topics.T
        if weights.length:
            values += weights.length * np.exp(-((own.length[items, None] - other.length) ** 2) / 4)
        return values

    def own(self, points: Points) -> Floats:
        parts, weights = self._decomposition.parts(points), self._weights
        direction = parts.unit.squared_norms - 2 * parts.towards_centre + self._centre
        topic = (parts.topics**2).sum(axis=1)
        varying = weights.direction * direction + weights.topic * topic
        return varying + weights.length + weights.constant


class DistanceKernel:
    """This is an RBF kernel, brought from the logit scale to the probit scale."""

    compactness = 1.0

    def __init__(self, pool: Points, kernel: Kernel) -> None:
        self._pool, self._kernel = pool, Kernel(kernel.variance * np.pi / 8, kernel.gamma)

    def between(self, items: Ints, points: Points) -> Floats:
        return self._kernel.between(self._pool.take(items), points)

    def own(self, points: Points) -> Floats:
        return np.full(len(points), 2 * self._kernel.variance)


class DifficultyKernel:
    """This prior for r̃ lets one ⊥ speak for items that are as hard, and not only for similar ones.

    The clearest items of two classes point in opposite directions, so it adds the square of the
    items' correlation to that correlation. Clear items also have closer neighbours than doubtful
    ones, so it adds an RBF of the distance to them. The replies decide which way either counts.
    """

    def __init__(self, pool: Points, likeness: ComponentKernel | DistanceKernel) -> None:
        self._pool, self._likeness = pool, likeness
        count = int(np.clip(10_000_000 // len(pool), 50, 500))
        self._landmarks = KeyedRandom(0, "landmarks").shuffled(np.arange(len(pool)))[:count]
        self._measures: WeakKeyDictionary[Points, tuple[Floats, Floats]] = WeakKeyDictionary()
        self._spread = max(float(self._measured(pool)[1].std()), 0.01)

    def between(self, items: Ints, points: Points) -> Floats:
        (own_sizes, own), (sizes, other) = self._measured(self._pool), self._measured(points)
        alike = self._likeness.between(items, points) / (own_sizes[items, None] * sizes)
        apart = (own[items, None] - other) / self._spread
        return _ALIKE * (alike + alike**2) + _ISOLATION * np.exp(-(apart**2) / 4) + _CONSTANT

    def own(self, points: Points) -> Floats:
        return np.full(len(points), 2 * _ALIKE + _ISOLATION + _CONSTANT)

    def _measured(self, points: Points) -> tuple[Floats, Floats]:
        """Return each point's norm, and the log of its distance to the nearest 2% of the pool."""
        if points not in self._measures:
            own_sizes, sizes = (
                np.sqrt(self._likeness.own(each).clip(1e-9)) for each in (self._pool, points)
            )
            count = max(len(self._landmarks) // 50, 2) + 1
            nearest = np.empty((0, len(points)))
            for items in np.array_split(self._landmarks, 1 + len(self._landmarks) // 50):
                alike = self._likeness.between(items, points) / (own_sizes[items, None] * sizes)
                nearest = np.sort(np.vstack([nearest, 1 - alike]), axis=0)[:count]
            others = nearest[len(nearest) > 1 :]  # The very nearest may be the point itself.
            self._measures[points] = sizes, np.log(others.mean(axis=0).clip(1e-9))
        return self._measures[points]
