"""A simulated oracle: true labels, optional noise, and blind spots where it abstains.

Its draws are keyed by the item, so every learner meets the same noise and the same abstentions. An
item of no class has no label to give, so every oracle abstains on it.
"""

from abc import abstractmethod
from collections.abc import Collection, Sequence
from typing import Annotated, ClassVar, NamedTuple, Self

import numpy as np
from pydantic import Field

from balaf_gui.core.arrays import Bools, Floats, Ints
from balaf_gui.core.data import NO_CLASS, Dataset, Items
from balaf_gui.core.events import ABSTAIN, Ask, Query
from balaf_gui.core.protocols import BlindSpot, Oracle, shallow_copy
from balaf_gui.core.randomness import KeyedRandom
from balaf_gui.core.spec import Advanced, Drawn, Kind, Slider

OUTSIDE = -1
"""This is the owner of an item that lies in no blind spot."""


class OracleSpec(Kind):
    has_epiphanies: ClassVar[bool] = False
    is_crowd: ClassVar[bool] = False
    """It has several labellers, among whom a learner chooses."""
    is_human: ClassVar[bool] = False
    labels_all: ClassVar[bool] = False
    """It abstains only on items that have no class."""
    loses_labels: ClassVar[bool] = False
    """Its ⊥ is a label that did not arrive, and not a labeller who did not know."""

    @abstractmethod
    def build(self, data: Dataset, seed: int) -> Oracle: ...

    def notices(self, data: Dataset) -> list[str]:
        return []

    @property
    def members(self) -> "tuple[OracleSpec, ...]":
        """These are the labellers of a simulated crowd. Any other oracle is its own only member."""
        return (self,)


class SimulatedSpec(OracleSpec):
    name: Annotated[str | None, Drawn()] = Field(
        default=None,
        min_length=1,
        max_length=80,
        title="Name",
        description="For a labeller of a crowd, whose luck it decides. Left out: their number.",
    )
    noise: Annotated[float, Slider(), Advanced()] = Field(
        default=0.0,
        ge=0,
        le=1,
        title="Label noise",
        description="The chance that a label is replaced by another class. Fixed for each item. "
        "With two classes, 0.5 is a coin toss and more is contrary.",
    )

    def build(self, data: Dataset, seed: int) -> "SimulatedOracle":
        return SimulatedOracle(data, seed, self.noise)

    def notices(self, data: Dataset) -> list[str]:
        unrelated = np.count_nonzero(data.pool.labels == NO_CLASS)
        words = f"{unrelated:,} items of the pool have no class, so this oracle says ⊥ on them too."
        return [words] if unrelated else []


class BlockReplies(NamedTuple):
    """This is what the oracle would do with a block of items."""

    first: int
    labels: list[int]
    owners: list[int]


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
        self._replies = BlockReplies(0, [], [])
        self._lifted: Collection[int] = ()

    def lift(self, spots: Collection[int]) -> None:
        """From now on it knows these blind spots."""
        self._lifted = {*self._lifted, *spots}

    def answer(self, question: Ask) -> Query:
        item = question.item
        if question.shown:
            epiphany = self._show(question.shown)
            return Query(item, ABSTAIN, question.labeller, epiphany, question.shown)
        first, labels, owners = self._replies
        if not 0 <= item - first < len(labels):
            first, labels, owners = self._replies = self._judge(self._data.block_of(item))
        label, owner = labels[item - first], owners[item - first]
        if label == NO_CLASS:
            return Query(item, ABSTAIN, question.labeller)
        if owner == OUTSIDE or owner in self._lifted:
            return Query(item, label, question.labeller)
        return self._in_blind_spot(question, label, owner)

    def _in_blind_spot(self, question: Ask, label: int, spot: int) -> Query:
        return Query(question.item, ABSTAIN, question.labeller)

    def _show(self, items: tuple[int, ...]) -> int | None:
        """Look at these items, and return the region on which they bring an epiphany, if any."""
        return None

    def pattern(self) -> Bools:
        pool = self._data.pool
        return np.asarray((pool.labels == NO_CLASS) | (self._owners(pool) != OUTSIDE))

    def copy(self) -> Self:
        return shallow_copy(self)

    def _judge(self, block: Items) -> BlockReplies:
        """Copies of an oracle, and oracles that differ only in β, share the replies to a block."""
        return block.cache.get(
            (tuple(self.blind_spots), self._seed, self._noise, self._rate),
            lambda: BlockReplies(
                block.first, self._labels(block).tolist(), self._owners(block).tolist()
            ),
        )

    def _owners(self, items: Items) -> Ints:
        """Find the blind spot of each item. Where they overlap, the first listed owns it."""
        owners = np.full(len(items), OUTSIDE)
        for index in reversed(range(len(self.blind_spots))):
            owners[self.blind_spots[index].depth(items) >= 0] = index
        if self._rate < 1:
            owners[self._draws("abstention", items) >= self._rate] = OUTSIDE
        return owners

    def _labels(self, items: Items) -> Ints:
        if not self._noise:
            return items.labels
        classes = len(self._data.classes)
        flipped = (self._draws("noise", items) < self._noise) & (items.labels != NO_CLASS)
        shift = 1 + (self._draws("wrong class", items) * (classes - 1)).astype(np.intp)
        return np.where(flipped, (items.labels + shift) % classes, items.labels)

    def _draws(self, role: str, items: Items) -> Floats:
        return KeyedRandom(self._seed, role).uniforms(len(items), items.first)
