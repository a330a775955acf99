"""Where the items of a dataset are drawn, and the points at which a learner is looked at."""

from collections import defaultdict
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property

import numpy as np

from balaf_gui.core.arrays import Bools, Floats, Ints, Points, Span
from balaf_gui.core.cache import Cache
from balaf_gui.core.data import NO_CLASS, Dataset, Items
from balaf_gui.core.events import SOLE_LABELLER
from balaf_gui.core.protocols import Oracle
from balaf_gui.explain import layout as layouts
from balaf_gui.explain.landmarks import Landmark, find_landmarks
from balaf_gui.explain.layout import PCA, TSNE, Layout, SavedLayout, sample_of
from balaf_gui.explain.smoothing import bandwidth_of
from balaf_gui.oracles.labellers import CrowdOracle

_LINE_CELLS = 600
_PLANE_CELLS = (138, 92)
_ASPECT = 1.5
_MAX_ON_GRID = 10_000
"""On the line and in the plane, frames hold the values at this many items or at a sample."""
_SHORE = 0.08
"""A projection has this margin, for its field to fade in."""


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
    layout: Layout = PCA
    """This and the fields after it concern only a projection."""
    landmarks: tuple[Landmark, ...] = ()
    remark: str = ""
    """It says why the layout is not the one that was asked for."""

    @cached_property
    def cache(self) -> Cache:
        """The views keep their images of this layout here, for the latest few sizes."""
        return Cache(8)

    @cached_property
    def drawn(self) -> Ints:
        """List the items that get a dot. A large pool is sampled evenly."""
        count = len(self.pool)
        is_sampled = self.space is Space.PROJECTION or count > _MAX_ON_GRID
        return sample_of(count) if is_sampled else np.arange(count)

    @cached_property
    def drawn_points(self) -> Points:
        pool = self.data.pool.points
        return pool if len(self.drawn) == len(pool) else pool.take(self.drawn)

    @cached_property
    def grid_axes(self) -> tuple[Floats, Floats] | None:
        """Give the features of the grid's columns and rows, if a cell has just these two."""
        if self.grid is None or self.space is not Space.PLANE or self.grid.points.dimension != 2:
            return None
        across, up = self.grid.points.dense().T.reshape(2, len(self.ys), len(self.xs))
        is_aligned = (across == across[:1]).all() and (up == up[:, :1]).all()
        return (across[0], up[:, 0]) if is_aligned else None

    @property
    def placing(self) -> str:
        return f"placed by {self.layout.words} {self.remark}".strip()

    @cached_property
    def bandwidth(self) -> float:
        """A field over the items is blurred by this share of the map's side."""
        return bandwidth_of(self.shares(self.pool[self.drawn]))

    @classmethod
    def of(cls, data: Dataset) -> "Canvas":
        """Items of more than two features are placed by PCA, until they are `laid_out`."""
        own = data.pool.positions
        if own is None:
            flat, none = layouts.by_pca(data), np.empty(0)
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

    def laid_out(self, layout: Layout) -> "Canvas":
        """Return the canvas of `of` in this layout, with its clusters named. It may take long."""
        if self.space is not Space.PROJECTION:
            return self
        places = self.pool
        if layout.columns:
            places = layouts.by_columns(self.data, layout.columns)
        elif layout == TSNE and layouts.has_neighbourhoods(self.data):
            saved = SavedLayout(self.data)
            if (found := saved.read()) is None:
                saved.write(found := layouts.by_neighbourhood(self.data))
            places = found
        else:
            layout = PCA
        across, up = (_range(each, _SHORE) for each in places.T)
        made = replace(self, x_range=across, y_range=up, pool=places, layout=layout)
        if layout.columns:  # The axes say what is where.
            return made
        drawn = places[made.drawn]
        landmarks = find_landmarks(self.data, made.drawn, drawn, made.shares(drawn))
        return replace(made, landmarks=landmarks)

    def is_slow_to_lay_out(self, layout: Layout) -> bool:
        """Say whether `laid_out` would have to run t-SNE."""
        is_tsne = self.space is Space.PROJECTION and layout == TSNE
        data = self.data
        return is_tsne and layouts.has_neighbourhoods(data) and SavedLayout(data).read() is None

    def shares(self, positions: Floats) -> Floats:
        """Return these positions as shares of the canvas, from its top left."""
        (left, right), (bottom, top) = self.x_range, self.y_range
        return np.asarray((positions - (left, top)) / (right - left, bottom - top))

    def position(self, item: int) -> tuple[float, float]:
        own = None if item < len(self.pool) else self.data.position(item)
        x, y = self.pool[item] if own is None else (*own, 0.0)[:2]
        return float(x), float(y)

    def depth_of(self, region: "TrueRegion") -> Floats:
        """Return a region's field on the grid. One that is no shape lies where its items do."""

        def among_items() -> Floats:
            places, width = self.shares(self.pool[self.drawn]), 0.02
            cells = (self.shares(np.column_stack([axis, axis])) for axis in (self.xs, self.ys))
            across, up = (
                np.exp(-0.5 * ((each[:, k, None] - places[:, k]) / width) ** 2)
                for k, each in enumerate(cells)
            )
            votes = np.where(region.members[self.drawn], 1.0, -1.0)
            return np.asarray((up * votes) @ across.T - 0.3).ravel()

        return self.cache.get(region, among_items) if region.depth is None else region.depth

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
    labeller: str = SOLE_LABELLER


@dataclass(frozen=True, eq=False)
class Truth:
    """This holds the true boundary and the oracle's blind regions, which no learner sees."""

    scores: Floats | None
    spots: tuple[TrueRegion, ...]

    @classmethod
    def of(cls, canvas: Canvas, oracle: Oracle) -> "Truth":
        grid, pool = canvas.grid, canvas.data.pool
        owners = oracle.spot_owners if isinstance(oracle, CrowdOracle) else ()
        taken: dict[str, Bools] = defaultdict(lambda: np.zeros(len(pool), dtype=bool))
        spots = []
        for index, spot in enumerate(oracle.blind_spots):
            owner = owners[index] if owners else SOLE_LABELLER
            inside = spot.depth(pool) >= 0
            depth = spot.depth(grid) if grid and spot.is_shape else None
            spots.append(TrueRegion(spot.name, depth, inside & ~taken[owner], owner))
            taken[owner] |= inside
        cells = grid.positions if grid else None
        return cls(None if cells is None else canvas.data.true_scores(cells), tuple(spots))


def _range(values: Floats, share: float = 0.04) -> Span:
    low, high = float(values.min()), float(values.max())
    margin = share * (high - low) or max(0.5, 0.1 * abs(low))
    return low - margin, high + margin


def _widened(extent: Span, length: float) -> Span:
    extra = max(length - (extent[1] - extent[0]), 0) / 2
    return extent[0] - extra, extent[1] + extra


def _centres(extent: Span, cells: int) -> Floats:
    return extent[0] + (np.arange(cells) + 0.5) * ((extent[1] - extent[0]) / cells)
