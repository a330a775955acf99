"""What the learners that read a stream share: a position in it, and the choice to ask or pass.

Attributes are replaced and never changed in place, so a shallow copy is a checkpoint.
"""

import sys
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Self

import numpy as np

from balaf_gui.core.arrays import Floats
from balaf_gui.core.data import Features, StreamBlock
from balaf_gui.core.events import Ask, Move, Pass, Reply, Stop, Stopped
from balaf_gui.core.layers import Belief, Diagnostics, Formula, Instruction, Quantity, Score, Seen
from balaf_gui.core.protocols import shallow_copy

RECENT = 80


class StreamLearner(ABC):
    def __init__(self, features: Features, length: int = sys.maxsize) -> None:
        self.features = features
        self.seen = 0
        self.stop: Stop | None = None
        self._length = length
        self._block: StreamBlock | None = None

    @abstractmethod
    def to_skip(self, block: StreamBlock, offset: int) -> int | Pass:
        """How many items, from this one on, go by before the one that it asks about.

        If it looked at some and wants none of them, it passes those.
        """

    def propose(self) -> Move:
        if self.stop is not None:
            return self.stop
        block = self._block
        if block is None or (offset := self.seen - block.start) >= block.length:
            block, offset = self.here()
        left = self._length - self.seen
        if offset >= block.length or not left:
            return Stop(Stopped.EXHAUSTED, f"all {self.seen:,} items of the stream have gone by")
        skipped = self.to_skip(block, offset)
        if isinstance(skipped, Pass):
            return Pass(min(skipped.items, left))
        return Ask(block.items[offset + skipped], skipped) if skipped < left else Pass(left)

    def here(self) -> tuple[StreamBlock, int]:
        """The stretch that holds the next item, and that item's offset in it."""
        block = self._block
        if block is None or self.seen - block.start >= block.length:
            block = self._block = self.features.stream(self.seen)
        return block, self.seen - block.start

    def let_pass(self, items: int) -> None:
        self.seen += items

    def passing(self, items: int) -> Iterator[tuple[StreamBlock, slice]]:
        """Let these go by, a part of a stretch at a time."""
        while items:
            block, offset = self.here()
            count = min(items, block.length - offset)
            yield block, slice(offset, offset + count)
            self.seen, items = self.seen + count, items - count

    def may_ask(self, move: Ask) -> bool:
        position = self.seen + move.after
        block = self.features.stream(position)
        offset = position - block.start
        return offset < block.length and block.items[offset] == move.item

    def diagnostics(self) -> Diagnostics | None:
        return None

    def copy(self) -> Self:
        twin = shallow_copy(self)
        twin._block = None  # A checkpoint must not keep a block of images alive.
        return twin


def remember(
    recent: tuple[Seen, ...], items: Sequence[int], replies: Sequence[Reply], *, asked: bool = False
) -> tuple[Seen, ...]:
    """The latest items of the stream, with these added."""
    latest = zip(items[-RECENT:], replies[-RECENT:], strict=True)
    return (*recent, *[(item, reply, asked) for item, reply in latest])[-RECENT:]


def vote(depth: Floats, scores: Floats) -> Belief:
    """A version space's belief, from its disagreement and the scores of one of its hypotheses."""
    second = np.where(depth > 0, 0.5, scores[:, 1] > 0)
    return Belief(np.column_stack([1 - second, second]), scores, is_probability=False)


def score_in(
    depth: Floats,
    formula: Formula | None = None,
    quantities: tuple[Quantity, ...] = (),
    pseudocode: tuple[Instruction, ...] = (),
) -> Score:
    values, note = (depth > 0).astype(float), "any item in D, at random"
    return Score(values, "x ∈ D", 0.0, 1.0, note, formula, quantities, pseudocode=pseudocode)


def score_everywhere(
    points: int,
    formula: Formula | None = None,
    quantities: tuple[Quantity, ...] = (),
    pseudocode: tuple[Instruction, ...] = (),
) -> Score:
    values, note = np.full(points, 0.5), "any item, at random"
    return Score(values, "score", 0.0, 1.0, note, formula, quantities, pseudocode=pseudocode)
