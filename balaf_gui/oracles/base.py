"""A simulated oracle: true labels, optional noise, and blind spots where it abstains.

Its luck is keyed by the item, so every learner meets the same noise and the same abstentions. An
item of no class has no label to give, so every oracle abstains on it.
"""

from abc import abstractmethod
from collections.abc import Collection, Sequence
from typing import Annotated, ClassVar, NamedTuple, Self
from weakref import WeakKeyDictionary

import numpy as np
from pydantic import Field

from balaf_gui.core.arrays import Bools, Floats, Ints
from balaf_gui.core.data import NO_CLASS, Dataset, Items
from balaf_gui.core.events import ABSTAIN, Query
from balaf_gui.core.protocols import BlindSpot, Oracle, shallow_copy
from balaf_gui.core.randomness import KeyedRandom
from balaf_gui.core.spec import Advanced, Kind, Slider

OUTSIDE = -1
"""The owner of an item that lies in no blind spot."""


class OracleSpec(Kind):
    has_epiphanies: ClassVar[bool] = False
    is_human: ClassVar[bool] = False

    @abstractmethod
    def build(self, data: Dataset, seed: int) -> Oracle: ...

    def notices(self, data: Dataset) -> list[str]:
        """What a user should know about this oracle on this data."""
        return []


class SimulatedSpec(OracleSpec):
    noise: Annotated[float, Slider(), Advanced()] = Field(
        default=0.0,
        ge=0,
        le=0.5,
        title="Label noise",
        description="The chance that a label is replaced by another class. Fixed for each item.",
    )

    def notices(self, data: Dataset) -> list[str]:
        unrelated = np.count_nonzero(data.pool.labels == NO_CLASS)
        if not unrelated:
            return []
        return [
            f"{unrelated:,} items of the pool have no class, so this oracle says ⊥ on them too."
        ]


class BlockReplies(NamedTuple):
    """What the oracle would do with a block of items."""

    first: int
    labels: list[int]
    owners: list[int]


_JUDGED: WeakKeyDictionary[Items, tuple[object, BlockReplies]] = WeakKeyDictionary()


class SimulatedOracle:
    def __init__(
        self,
        data: Dataset,
        seed: int,
        noise: float,
        blind_spots: Sequence[BlindSpot] = (),
        rate: float = 1.0,
    ) -> None:
        self.blind_spots = blind_spots
        self._data = data
        self._seed = seed
        self._noise = noise
        self._rate = rate
        self._verdicts = BlockReplies(0, [], [])
        self._lifted: Collection[int] = ()

    def lift(self, spots: Collection[int]) -> None:
        """From now on it knows these blind spots."""
        self._lifted = {*self._lifted, *spots}

    def answer(self, item: int) -> Query:
        first, labels, owners = self._verdicts
        if not 0 <= item - first < len(labels):
            first, labels, owners = self._verdicts = self._judge(self._data.block_of(item))
        label, owner = labels[item - first], owners[item - first]
        if label == NO_CLASS:
            return Query(item, ABSTAIN)
        if owner == OUTSIDE or owner in self._lifted:
            return Query(item, label)
        return self._in_blind_spot(item, label, owner)

    def look_at(self, items: tuple[int, ...]) -> Query:
        return Query(items[-1], ABSTAIN, shown=items)

    def _in_blind_spot(self, item: int, label: int, spot: int) -> Query:
        return Query(item, ABSTAIN)

    def pattern(self) -> Bools:
        pool = self._data.pool
        return np.asarray((pool.labels == NO_CLASS) | (self._owners(pool) != OUTSIDE))

    def copy(self) -> Self:
        return shallow_copy(self)

    def _judge(self, block: Items) -> BlockReplies:
        """Copies of an oracle, and oracles that differ only in β, share the verdicts on a block."""
        key = (self.blind_spots, self._seed, self._noise, self._rate)
        known = _JUDGED.get(block)
        if known is None or known[0] != key:
            verdicts = BlockReplies(
                block.first, self._labels(block).tolist(), self._owners(block).tolist()
            )
            known = _JUDGED[block] = key, verdicts
        return known[1]

    def _owners(self, items: Items) -> Ints:
        """The blind spot of each item. Where they overlap, the first listed owns it."""
        owners = np.full(len(items), OUTSIDE)
        for index in reversed(range(len(self.blind_spots))):
            owners[self.blind_spots[index].depth(items) >= 0] = index
        if self._rate < 1:
            owners[self._luck("abstention", items) >= self._rate] = OUTSIDE
        return owners

    def _labels(self, items: Items) -> Ints:
        if not self._noise:
            return items.labels
        classes = len(self._data.classes)
        flipped = (self._luck("noise", items) < self._noise) & (items.labels != NO_CLASS)
        shift = 1 + (self._luck("wrong class", items) * (classes - 1)).astype(np.intp)
        return np.where(flipped, (items.labels + shift) % classes, items.labels)

    def _luck(self, role: str, items: Items) -> Floats:
        return KeyedRandom(self._seed, role).uniforms(len(items), items.first)
