"""The regions that a scenario can give an oracle. Coordinates are in the data's own units."""

from abc import abstractmethod
from typing import Annotated, ClassVar, Self

import numpy as np
from pydantic import Field, model_validator

from balaf_gui.core.arrays import Floats
from balaf_gui.core.data import NO_CLASS, Dataset, Items
from balaf_gui.core.errors import BalafError, Fix, inside, require_among
from balaf_gui.core.identity import ItemKey
from balaf_gui.core.limits import MAX_GROUPS
from balaf_gui.core.protocols import BlindSpot
from balaf_gui.core.spec import Advanced, Catalogue, Choices, Drawn, Kind
from balaf_gui.core.stroke_points import StrokePoints, centres
from balaf_gui.core.words import counted
from balaf_gui.oracles.base import SimulatedSpec

MAX_LISTED = 5000
OPPOSITE = {"low": "high", "left": "right", "bottom": "top"}


class RegionSpec(Kind):
    name: Annotated[str | None, Advanced()] = Field(
        default=None, min_length=1, max_length=80, title="Name", description="What to call it."
    )

    @abstractmethod
    def build(self, data: Dataset) -> BlindSpot: ...

    def notices(self, data: Dataset) -> list[str]:
        return []


class Shape(RegionSpec):
    least_axes: ClassVar[int] = 2

    @abstractmethod
    def depth(self, positions: Floats) -> Floats:
        """Return a number that is at least 0 inside and negative outside."""

    @abstractmethod
    def describe(self) -> str: ...

    def build(self, data: Dataset) -> BlindSpot:
        if len(data.axes) < self.least_axes:
            has = "one feature" if data.axes else f"{data.features.dimension:,} features"
            fitting = suggested_region(data)
            raise BalafError(
                f'a region of kind "{self.kind}" has no meaning in data with {has}. '
                f'Use one of kind "{fitting["kind"]}".',
                fix=Fix("Use a region that fits", (), fitting),
            )

        def depth(items: Items) -> Floats:
            assert items.positions is not None
            return self.depth(items.positions)

        return BlindSpot(self.name or self.describe(), True, depth)

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        for low, high in OPPOSITE.items():
            if hasattr(self, low) and getattr(self, low) > getattr(self, high):
                values = f"{low} ({getattr(self, low):g}) is above {high} ({getattr(self, high):g})"
                raise ValueError(values)
        return self


class Interval(Shape):
    """A closed interval of the first feature. In the plane it is an upright band."""

    kind = "interval"
    title = "Interval"
    least_axes = 1

    low: float = Field(title="Low", description="The lower end.")
    high: float = Field(title="High", description="The upper end.")

    def depth(self, positions: Floats) -> Floats:
        return np.minimum(positions[:, 0] - self.low, self.high - positions[:, 0])

    def describe(self) -> str:
        return f"[{self.low:g}, {self.high:g}]"


class Disc(Shape):
    """A disc in the plane."""

    kind = "disc"
    title = "Disc"

    x: float = Field(title="Centre x", description="The first coordinate of the centre.")
    y: float = Field(title="Centre y", description="The second coordinate of the centre.")
    radius: float = Field(gt=0, title="Radius", description="The radius.")

    def depth(self, positions: Floats) -> Floats:
        return self.radius - np.hypot(positions[:, 0] - self.x, positions[:, 1] - self.y)

    def describe(self) -> str:
        return f"the disc at ({self.x:g}, {self.y:g})"


class Rectangle(Shape):
    """An axis-aligned rectangle in the plane."""

    kind = "rectangle"
    title = "Rectangle"

    left: float = Field(title="Left", description="The least first coordinate.")
    right: float = Field(title="Right", description="The greatest first coordinate.")
    bottom: float = Field(title="Bottom", description="The least second coordinate.")
    top: float = Field(title="Top", description="The greatest second coordinate.")

    def depth(self, positions: Floats) -> Floats:
        low, high = np.array([self.left, self.bottom]), np.array([self.right, self.top])
        return np.asarray(np.minimum(positions - low, high - positions).min(axis=1))

    def describe(self) -> str:
        return f"the rectangle from ({self.left:g}, {self.bottom:g})"


class Painted(Shape):
    """A brush stroke in the plane."""

    kind = "painted"
    title = "Painted"

    dabs: Annotated[StrokePoints, Drawn()] = Field(
        title="Dabs", description="Their centres: x, y, x, y, …"
    )
    radius: float = Field(gt=0, title="Radius", description="Of each dab, along x.")
    stretch: Annotated[float, Drawn()] = Field(
        default=1.0, gt=0, title="Stretch", description="A dab's height ÷ its width."
    )

    def depth(self, positions: Floats) -> Floats:
        nearest = np.full(len(positions), np.inf)
        for x, y in centres(self.dabs):
            apart = np.hypot(positions[:, 0] - x, (positions[:, 1] - y) / self.stretch)
            np.minimum(nearest, apart, out=nearest)
        return self.radius - nearest

    def describe(self) -> str:
        return "the stroke from ({:g}, {:g})".format(*self.dabs)


class Group(RegionSpec):
    """All items of some groups: digits, newsgroups, or else the classes of the data."""

    kind = "group"
    title = "Group"

    groups: Annotated[tuple[str, ...], Choices()] = Field(
        min_length=1, title="Groups", description="The names of the groups."
    )

    def build(self, data: Dataset) -> BlindSpot:
        fix = Fix("Use a region that fits", (), suggested_region(data))
        require_among(self.groups, data.groups, "the data has no group", "groups", fix)
        members = [data.groups.index(name) for name in self.groups]
        return BlindSpot(
            self.name or " and ".join(f"“{name}”" for name in self.groups),
            False,
            lambda items: np.where(np.isin(items.groups, members), 1.0, -1.0),
        )


class Listed(RegionSpec):
    """These items, by name. If the pool changes, those that it still has."""

    kind = "items"
    title = "Listed items"

    items: Annotated[tuple[str, ...], Drawn()] = Field(
        min_length=1,
        max_length=MAX_LISTED,
        title="Items",
        description="Each one's source: its path in the folder, or its row's ID or number. "
        "A row may also be named by its key, as in a recording.",
    )

    def build(self, data: Dataset) -> BlindSpot:
        members = self._members(data)

        def depth(items: Items) -> Floats:
            return np.where(np.isin(items.first + np.arange(len(items)), members), 1.0, -1.0)

        return BlindSpot(
            self.name or f"the {counted(len(set(self.items)), 'listed item')}", False, depth
        )

    def notices(self, data: Dataset) -> list[str]:
        listed, present = set(self.items), self._members(data)
        if not 0 < len(present) < len(listed):
            return []
        where = self.name or "a blind region"
        return [f"This pool has only {len(present):,} of the {len(listed):,} items of {where}."]

    def _members(self, data: Dataset) -> list[int]:
        sources = data.cache.get("sources", lambda: [*map(data.source, range(len(data.pool)))])
        listed = set(self.items)
        keys = [*filter(None, map(ItemKey.parse, self.items))]
        found = data.items_at(data.identity.find(keys)) if data.identity else {}
        return [item for item, source in enumerate(sources) if source in listed] + [*found.values()]


REGIONS: Catalogue[RegionSpec] = Catalogue(Interval, Disc, Rectangle, Painted, Group, Listed)


class RegionalSpec(SimulatedSpec):
    """An oracle whose blind spots are listed in the scenario."""

    regions: tuple[Annotated[RegionSpec, REGIONS], ...] = Field(
        default=(),
        max_length=MAX_GROUPS,
        title="Regions",
        description="Where it does not know. Where they overlap, the first listed owns the item.",
    )

    def blind_spots(self, data: Dataset) -> list[BlindSpot]:
        """The settings of a sweep often repeat the regions, so the data keeps them."""

        def built(index: int) -> BlindSpot:
            with inside("regions", index):
                return self.regions[index].build(data)

        return data.cache.get(self.regions, lambda: [*map(built, range(len(self.regions)))])

    def notices(self, data: Dataset) -> list[str]:
        empty = [spot.name for spot in self.blind_spots(data) if spot.depth(data.pool).max() < 0]
        own = [f"No item of the pool lies in {name}." for name in empty]
        own += [notice for region in self.regions for notice in region.notices(data)]
        if not self.regions:
            own = ["The oracle has no regions, so it knows everywhere."]
        return own + super().notices(data)


def suggested_region(
    data: Dataset | None, kind: str | None = None, number: int = 0
) -> dict[str, object]:
    """Make the table of a region that lies in this data. Each `number` gives another."""
    kind = kind or ("group", "interval", "disc")[len(data.axes) if data else 1]
    if kind == "group":
        related = data.pool.groups[data.pool.labels != NO_CLASS] if data else []
        names = [data.groups[group] for group in np.unique(related) if data] or ["0"]
        return {"kind": kind, "groups": [names[number % len(names)]]}
    if kind == "items":
        count = len(data.pool) if data else 1
        chosen = range(number % count, count, 10)[:100]
        return {"kind": kind, "items": [*map(data.source if data else str, chosen)]}
    positions = data.pool.positions if data else None
    if positions is None:
        positions = np.array([[0.0], [1.0]])
    low, high = positions.min(axis=0)[[0, -1]], positions.max(axis=0)[[0, -1]]
    size = np.where(high > low, high - low, 1.0)
    x, y = low + size * (0.5, 0.8, 0.2, 0.65, 0.35)[number % 5]
    dx, dy = size / 10
    if kind == "painted":
        disc = suggested_region(data, "disc", number)
        return {"kind": kind, "dabs": [disc["x"], disc["y"]], "radius": disc["radius"]}
    numbers = {
        "interval": {"low": x - dx, "high": x + dx},
        "disc": {"x": x, "y": y, "radius": dx + dy},
        "rectangle": {"left": x - dx, "right": x + dx, "bottom": y - dy, "top": y + dy},
    }[kind]
    digits = 1 - int(np.floor(np.log10(size.min() * 0.9)))
    rounded = {key: round(float(value), digits) + 0.0 for key, value in numbers.items()}
    return {"kind": kind, **rounded}
