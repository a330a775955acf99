"""Where the items of a dataset are drawn, and the points at which a learner is looked at."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

import numpy as np
from scipy import sparse

from balaf_gui.core.arrays import Bools, Floats, Ints, Matrix, Points, Span
from balaf_gui.core.cache import Cache
from balaf_gui.core.data import NO_CLASS, Dataset, Items
from balaf_gui.core.progress import pulse
from balaf_gui.core.protocols import Oracle

_LINE_CELLS = 600
_PLANE_CELLS = (138, 92)
_ASPECT = 1.5
_MAX_DOTS = 3000


class Space(Enum):
    LINE = auto()
    PLANE = auto()
    PROJECTION = auto()
    """With more than two features there is no grid, and only the items have values."""


@dataclass(frozen=True, eq=False)
class Canvas:
    data: Dataset
    space: Space
    x_range: Span
    y_range: Span
    pool: Floats
    """The shape is (items, 2). On the line, the second coordinate is 0."""
    xs: Floats
    ys: Floats
    grid: Items | None
    """These are the centres of len(ys) × len(xs) cells, row by row."""

    @cached_property
    def cache(self) -> Cache:
        """The views keep their images of this layout here, for the latest few sizes."""
        return Cache(3)

    @cached_property
    def drawn(self) -> Ints:
        """List the items that get a dot. A large projected pool is sampled evenly."""
        count = len(self.pool)
        return _sample(count) if self.space is Space.PROJECTION else np.arange(count)

    @cached_property
    def drawn_points(self) -> Points:
        pool = self.data.pool.points
        return pool if len(self.drawn) == len(pool) else pool.take(self.drawn)

    @classmethod
    def of(cls, data: Dataset) -> "Canvas":
        own = data.pool.positions
        if own is None:
            flat, none = project(data.pool.points, are_words=data.image_shape is None), np.empty(0)
            across, up = map(_range, flat.T)
            return cls(data, Space.PROJECTION, across, up, flat, none, none, None)
        seen = own
        if data.is_generated and data.test.positions is not None:  # The stream goes past the pool.
            seen = np.vstack([own, data.test.positions])
        if data.least_extent is not None:
            seen = np.vstack([seen, data.least_extent])
        x_range = (0.0, 1.0) if data.features.is_unit_line else _range(seen[:, 0])
        if own.shape[1] == 1:
            space, y_range = Space.LINE, (0.0, 1.0)
            xs, ys = _centres(x_range, _LINE_CELLS), np.zeros(1)
            cells, own = xs[:, None], np.pad(own, ((0, 0), (0, 1)))
        else:
            space, y_range = Space.PLANE, _range(seen[:, 1])
            if data.is_generated:  # Both axes have one unit, so a disc should look round.
                width, height = x_range[1] - x_range[0], y_range[1] - y_range[0]
                x_range = _widened(x_range, height * _ASPECT)
                y_range = _widened(y_range, width / _ASPECT)
            xs, ys = _centres(x_range, _PLANE_CELLS[0]), _centres(y_range, _PLANE_CELLS[1])
            cells = np.column_stack([axis.ravel() for axis in np.meshgrid(xs, ys)])
        unknown = np.full(len(cells), NO_CLASS)
        grid = Items(data.embed(cells), cells, unknown, unknown)
        return cls(data, space, x_range, y_range, own, xs, ys, grid)

    def position(self, item: int) -> tuple[float, float]:
        own = None if item < len(self.pool) else self.data.position(item)
        x, y = self.pool[item] if own is None else (*own, 0.0)[:2]
        return float(x), float(y)

    def spans(self, depth: Floats) -> tuple[Span, ...]:
        """Return the intervals of the line in which a field on the grid is positive."""
        edges = np.linspace(*self.x_range, len(self.xs) + 1)
        changes = edges[np.diff(depth > 0, prepend=False, append=False)].tolist()
        return tuple(zip(changes[::2], changes[1::2], strict=True))


@dataclass(frozen=True, eq=False)
class TrueRegion:
    name: str
    depth: Floats | None
    """This field on the grid is positive inside the region. It is None if there is no outline."""
    members: Bools
    """This marks the items of the pool that are in this region and in no earlier one."""


@dataclass(frozen=True, eq=False)
class Truth:
    """This holds the true boundary and the oracle's blind regions, which no learner sees."""

    scores: Floats | None
    spots: tuple[TrueRegion, ...]

    @classmethod
    def of(cls, canvas: Canvas, oracle: Oracle) -> "Truth":
        grid, pool = canvas.grid, canvas.data.pool
        taken, spots = np.zeros(len(pool), dtype=bool), []
        for spot in oracle.blind_spots:
            inside = spot.depth(pool) >= 0
            depth = spot.depth(grid) if grid and spot.is_shape else None
            spots.append(TrueRegion(spot.name, depth, inside & ~taken))
            taken |= inside
        cells = grid.positions if grid else None
        return cls(None if cells is None else canvas.data.true_scores(cells), tuple(spots))


def _sample(count: int) -> Ints:
    return np.linspace(0, count - 1, min(count, _MAX_DOTS)).astype(np.intp)


def project(points: Points, *, are_words: bool) -> Floats:
    """Return the first two principal components. Items that are all alike stand on a diagonal."""
    pulse("Laying out the data")
    from sklearn.decomposition import PCA

    pulse("Laying out the data")  # The first import takes a second.
    matrix = _tf_idf(points) if points.is_sparse and are_words else points.matrix
    if points.dimension <= 2:  # The sparse solver needs more features than components.
        matrix = np.pad(Points(matrix).dense(), ((0, 0), (0, 2 - points.dimension)))
    sample = matrix[_sample(len(points))]
    if len(points) < 4 or (sample.max(axis=0) - sample.min(axis=0)).max() < 1e-100:
        return np.repeat(np.arange(len(points), dtype=float)[:, None], 2, axis=1)
    solver = "arpack" if sparse.issparse(matrix) else "auto"
    return np.asarray(matrix @ PCA(2, svd_solver=solver, random_state=0).fit(sample).components_.T)


def _tf_idf(points: Points) -> Matrix:
    """Weight word counts by TF-IDF. Signed numbers, taken together, weigh as much as the words."""
    from sklearn.preprocessing import normalize

    matrix = points.matrix
    signed = np.unique(matrix.indices[matrix.data < 0])
    posts_with_word = np.bincount(matrix.indices, minlength=points.dimension)
    posts_with_word[signed] = 0
    # Plain IDF, with no 1 added: otherwise the first component only measures a post's length.
    rarity = np.log((len(points) + 1) / np.maximum(posts_with_word, 1)) * (posts_with_word > 1)
    words = normalize((abs(matrix).sqrt() * rarity).tocsr())
    if not len(signed):
        return words
    numbers = matrix[:, signed].toarray()
    numbers = (numbers - numbers.mean(axis=0)) / np.maximum(numbers.std(axis=0), 1e-100)
    numbers *= np.sqrt(max(Points(words).total_variance, 0.01) / len(signed))
    return words + sparse.csr_array(numbers) @ sparse.eye_array(points.dimension).tocsr()[signed]


def _range(values: Floats) -> Span:
    low, high = float(values.min()), float(values.max())
    margin = 0.04 * (high - low) or max(0.5, 0.1 * abs(low))
    return low - margin, high + margin


def _widened(extent: Span, length: float) -> Span:
    extra = max(length - (extent[1] - extent[0]), 0) / 2
    return extent[0] - extra, extent[1] + extra


def _centres(extent: Span, cells: int) -> Floats:
    return extent[0] + (np.arange(cells) + 0.5) * ((extent[1] - extent[0]) / cells)
