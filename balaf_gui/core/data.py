"""A dataset, in two halves: `Features` for the learner, `Dataset` for the oracle and the views.

Items are numbered from 0, and the pool is the first of them. A stream visits a finite pool once,
in a seeded order. Generated data goes on past the pool without end.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Final, NamedTuple, Self, TypeVar

import numpy as np

from balaf_gui.core.answers import CrowdAnswers
from balaf_gui.core.arrays import Floats, Ints, Points
from balaf_gui.core.cache import Cache
from balaf_gui.core.contents import Contents
from balaf_gui.core.identity import Identity, ItemKey

K = TypeVar("K")
NO_CLASS: Final = -1
"""This is the true label of an item unrelated to the task. The reply to it is `ABSTAIN`."""


@dataclass(frozen=True, eq=False)
class Items:
    """These are consecutive items with their truth, the first of them numbered `first`."""

    points: Points
    positions: Floats | None
    """Data of one or two features has these coordinates, in the user's own units."""
    labels: Ints
    groups: Ints
    first: int = 0
    original: "Items | None" = None

    @property
    def raw(self) -> "Items":
        """These are the same items with the dataset's own features, by which oracles judge."""
        return self if self.original is None else self.original

    def __len__(self) -> int:
        return len(self.labels)

    @cached_property
    def cache(self) -> Cache:
        """It holds the replies of the latest oracles to these items."""
        return Cache(4)


class Card(NamedTuple):
    """A card is an item as a person sees it. It does not give the label away."""

    title: str
    text: str = ""
    image: Floats | None = None
    """Values run from 0 to 1. They are ink if it is (height, width), and RGB with a third axis."""
    cells: tuple[tuple[str, str], ...] = ()


class StreamBlock:
    """A block holds the items of the stream from position `start` on, as dense rows."""

    def __init__(self, start: int, items: Sequence[int], points: Floats) -> None:
        self.start = start
        self.items = items
        self.points = points
        self.length = len(items)

    @cached_property
    def line(self) -> list[float]:
        """List the first feature. A Python loop reads a list much faster than an array."""
        return list(self.points[:, 0].tolist())

    @cached_property
    def with_ones(self) -> Floats:
        return np.hstack([self.points, np.ones((self.length, 1))])

    @cached_property
    def squares(self) -> Floats:
        return self.with_ones**2


@dataclass(frozen=True)
class Features:
    """This is all that a learner may see of the data. Each part is made when first asked for."""

    classes: int
    dimension: int
    is_unit_line: bool
    """The data is uniform on [0, 1], so the mass of an interval is its length."""
    pool: Callable[[], Points]
    sample: Callable[[], Points]
    """It gives a large fixed sample of the distribution, for measuring mass."""
    point: Callable[[int], Floats]
    stream: Callable[[int], StreamBlock]
    """It gives the block that holds the item after this many. Past the stream's end, none does."""

    @classmethod
    def of_pool(cls, classes: int, pool: Points, stream: Callable[[int], StreamBlock]) -> Self:
        def point(item: int) -> Floats:
            return pool.take(np.array([item])).dense()[0]

        return cls(classes, pool.dimension, False, lambda: pool, lambda: pool, point, stream)


class Dataset(ABC):
    classes: tuple[str, ...]
    groups: tuple[str, ...]
    """Groups are named sets of items, such as the digits. They need not be the classes."""
    axes: tuple[str, ...]
    """These name the coordinates. There are none with more than two features."""
    feature_names: Sequence[str] = ()
    """These are words or columns. There are none if the features have no names."""
    question: str = ""
    """A person is asked this about each item, if the names of the classes do not say it."""
    examples: tuple[tuple[int, Card], ...] = ()
    """From these labelled items, outside the pool, a person is meant to work out the task."""
    solution: str = ""
    """This tells the rule that the examples stand for."""
    borderline: Items | None = None
    """These held-out items have no class. They are tested by the labeller's own rulings."""
    borderline_contents: Contents | None = None
    preparation: tuple[str, ...] = ()
    """Each sentence tells one step by which a user's data became the features."""
    raw_remarks: frozenset[str] = frozenset()
    """These notices and steps of the preparation hold for no other representation."""
    contents: Callable[[bool], Contents] | None = None
    """It gives what the pool holds, or with True the test set, if that is more than features."""
    abstention: Floats | None = None
    """For each item of the pool, this is the chance of ⊥ that the data itself gives."""
    crowd_answers: CrowdAnswers | None = None
    """Some data comes with the answers of the people who labelled it."""
    test_answers: CrowdAnswers | None = None
    """These are their answers about the test set, by its rows. Only an export may use them."""
    crowd_credit: str = ""
    """This sentence says who those people were."""
    identity: Identity | None = None
    """Finds the rows of a user's own data again after an edit. Other data cannot change."""
    origin: tuple[Any, Any]
    """The spec and the request from which the same pool can be built again."""
    new_sources: Sequence[str] = ()
    """If new items stand in for the test set, this says where a user finds each."""
    known_labels: tuple[tuple[int, int], ...] = ()
    """A partly labelled table has these items of the pool, each with its class, to start from."""
    has_labels = True
    """Without labels, no item has a class and the test set is empty."""
    notices: tuple[str, ...] = ()
    image_shape: tuple[int, int] | None = None
    """This is given if the features are pixels."""
    is_generated = False
    """Generated data is drawn from a distribution, so an item is best told by its position."""
    least_extent: Floats | None = None
    """A picture of the data should hold these two corners, wherever the items are."""
    true_span: tuple[float, float] | None = None
    """On the uniform line, this is where the second class lies."""

    @property
    @abstractmethod
    def features(self) -> Features: ...

    @property
    @abstractmethod
    def pool(self) -> Items: ...

    @property
    @abstractmethod
    def test(self) -> Items: ...

    def block_of(self, item: int) -> Items:
        """The items that were made together with this one."""
        return self.pool

    @abstractmethod
    def card(self, item: int) -> Card: ...

    def points_of(self, items: Sequence[int]) -> Points:
        if max(items, default=0) < len(self.pool):
            return self.pool.points.take(np.array(items, dtype=np.intp))
        return Points(np.array([self.features.point(item) for item in items]))

    def cells(self, item: int) -> dict[str, float | str]:
        """Return the item's own values by name: its text, or else its features in their units."""
        if text := self.preview(item).text:
            return {"text": text}
        values = self.unscaled(Points(self.features.point(item)[None])).dense()[0].tolist()
        return dict(zip(self.feature_names or self.axes, values, strict=False))

    def evidence(self, met: Collection[int]) -> tuple[tuple[int, Card], ...]:
        """Return the further examples that are due to a person who has met these items."""
        return ()

    def preview(self, item: int) -> Card:
        """Return a card that is quick to make. Its picture may be a small one."""
        return self.card(item)

    @property
    def raw(self) -> "Dataset":
        """This is the data with its own features, whatever the model's representation."""
        return self

    @cached_property
    def cache(self) -> Cache:
        return Cache()

    def key(self, item: int) -> ItemKey:
        assert self.identity is not None
        return self.identity.key(int(self.pool_rows[0][item]))

    def items_at(self, rows: Mapping[K, int]) -> dict[K, int]:
        """Replace rows of the source by their items, and drop those that are outside the pool."""
        pool, count = self.pool_rows
        items = np.full(count, -1)
        items[pool] = np.arange(len(pool))
        return {key: int(items[row]) for key, row in rows.items() if items[row] >= 0}

    @property
    def pool_rows(self) -> tuple[Ints, int]:
        """Return the row of the source that each item of the pool is, and count those rows."""
        return np.arange(len(self.pool)), len(self.pool)

    def source(self, item: int) -> str:
        """Say where a user finds the item: its path in the folder, or its row's ID or number."""
        return str(item)

    def embed(self, positions: Floats) -> Points:
        """Return the features of an item that stood at these coordinates."""
        return Points(positions)

    def unscaled(self, points: Points) -> Points:
        """Undo what `embed` does."""
        return points

    def true_scores(self, positions: Floats) -> Floats | None:
        """Score each class so that the largest is the best possible prediction, if it is known."""
        return None

    def picture_at(self, position: float) -> Floats | None:
        """Draw, in RGBA, what an item at this place on the line looks like, if that is known."""
        return None

    def position(self, item: int) -> Floats | None:
        block = self.block_of(item)
        return None if block.positions is None else block.positions[item - block.first]
