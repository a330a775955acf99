"""A dataset, in two halves: `Features` for the learner, `Dataset` for the oracle and the views.

Items are numbered from 0, and the pool is the first of them. A stream visits a finite pool once,
in a seeded order. Generated data goes on past the pool without end.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Final, NamedTuple

import numpy as np

from balaf_gui.core.arrays import Floats, Ints, Points
from balaf_gui.core.cache import Cache

NO_CLASS: Final = -1
"""The true label of an item that is unrelated to the task. Not a reply: that is `ABSTAIN`."""


@dataclass(frozen=True, eq=False)
class Items:
    """Consecutive items with their truth, the first of them numbered `first`."""

    points: Points
    positions: Floats | None
    """Coordinates in the user's own units, for data of one or two features."""
    labels: Ints
    groups: Ints
    first: int = 0

    def __len__(self) -> int:
        return len(self.labels)

    @cached_property
    def cache(self) -> Cache:
        """It holds the replies of the latest oracles to these items."""
        return Cache(4)


class Card(NamedTuple):
    """An item as a person sees it. It does not give the label away."""

    title: str
    text: str = ""
    image: Floats | None = None
    """From 0 to 1: ink if it is (height, width), and red, green and blue if it has a third axis."""
    cells: tuple[tuple[str, str], ...] = ()


class StreamBlock:
    """Consecutive items of the stream, from position `start`, with their points as dense rows."""

    def __init__(self, start: int, items: Sequence[int], points: Floats) -> None:
        self.start = start
        self.items = items
        self.points = points
        self.length = len(items)

    @cached_property
    def line(self) -> list[float]:
        """The first feature. A Python loop reads a list much faster than an array."""
        return list(self.points[:, 0].tolist())

    @cached_property
    def with_ones(self) -> Floats:
        return np.hstack([self.points, np.ones((self.length, 1))])

    @cached_property
    def squares(self) -> Floats:
        return self.with_ones**2


@dataclass(frozen=True)
class Features:
    """All that a learner may see of the data. Each part is made when it is first asked for."""

    classes: int
    dimension: int
    is_unit_line: bool
    """The data is uniform on [0, 1], so the mass of an interval is its length."""
    pool: Callable[[], Points]
    sample: Callable[[], Points]
    """A large fixed sample of the distribution, for measuring mass."""
    point: Callable[[int], Floats]
    stream: Callable[[int], StreamBlock]
    """The part of the stream that holds the item after this many. Past its end, none does."""


class Dataset(ABC):
    classes: tuple[str, ...]
    groups: tuple[str, ...]
    """Named sets of items, such as the digits. They need not be the classes."""
    axes: tuple[str, ...]
    """The names of the coordinates. Empty when there are more than two features."""
    feature_names: Sequence[str] = ()
    """Words or columns. Empty if the features have no names."""
    question: str = ""
    """What to ask a person about each item, if the names of the classes do not say it."""
    examples: tuple[tuple[int, Card], ...] = ()
    """Labelled items, outside the pool, from which a person is meant to work out the task."""
    preparation: tuple[str, ...] = ()
    """What was done to a user's data to make the features, a sentence for each step."""
    abstention: Floats | None = None
    """For each item of the pool, the chance of ⊥ that the data itself gives."""
    earlier_guesses: tuple[dict[str, str], ...] = ()
    """Each holds keys under which an earlier release may have read the same files."""
    has_labels = True
    """If not, no item has a class and the test set is empty."""
    notices: tuple[str, ...] = ()
    image_shape: tuple[int, int] | None = None
    """If the features are pixels."""
    is_generated = False
    """Drawn from a distribution, so that an item is best told by its position."""
    least_extent: Floats | None = None
    """Two corners that a picture of it should hold, wherever the items are."""
    true_span: tuple[float, float] | None = None
    """Where the second class lies, on the uniform line."""

    @property
    @abstractmethod
    def features(self) -> Features: ...

    @property
    @abstractmethod
    def pool(self) -> Items: ...

    @property
    @abstractmethod
    def test(self) -> Items: ...

    @abstractmethod
    def block_of(self, item: int) -> Items:
        """The items that were made together with this one."""

    @abstractmethod
    def card(self, item: int) -> Card: ...

    def preview(self, item: int) -> Card:
        """Return a card that is quick to make. Its picture may be a small one."""
        return self.card(item)

    @cached_property
    def cache(self) -> Cache:
        """Holds what is computed from this data, such as its fingerprint."""
        return Cache()

    @property
    def item_keys(self) -> Sequence[str]:
        """A distinct digest of each pool item's own content. Empty if the data cannot change."""
        return ()

    def source(self, item: int) -> str:
        """Where a user finds the item: its path in the folder, or its row's ID or number."""
        return str(item)

    def embed(self, positions: Floats) -> Points:
        """The features of an item that stood at these coordinates."""
        return Points(positions)

    def unscaled(self, points: Points) -> Points:
        """The inverse of `embed`."""
        return points

    def true_scores(self, positions: Floats) -> Floats | None:
        """A score for each class, the largest being the best possible prediction, if known."""
        return None

    def position(self, item: int) -> Floats | None:
        block = self.block_of(item)
        return None if block.positions is None else block.positions[item - block.first]
