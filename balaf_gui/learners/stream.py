"""What the learners that read a stream share: a position in it, and the choice to ask or pass."""

import sys
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import Self

from balaf_gui.core.arrays import Floats
from balaf_gui.core.data import Features, StreamBlock
from balaf_gui.core.events import SOLE_LABELLER, WAITING, Ask, Move, Pass, Stop, Stopped
from balaf_gui.core.protocols import Learner


class StreamLearner(Learner):
    def __init__(self, features: Features, length: int = sys.maxsize) -> None:
        self.features = features
        self.t = 0
        """The number of items that have come so far."""
        self.stop: Stop | None = None
        self._length = length
        self._block: StreamBlock | None = None

    @abstractmethod
    def wants(self, x: Floats) -> bool:
        """Say whether to ask about x, were it the next item."""

    def to_skip(self, block: StreamBlock, offset: int) -> int | Pass:
        """Count the items that go by before one that it wants, or pass those that it looked at.

        This looks at one item. A fast learner looks at many at once, with the same result.
        """
        return 0 if self.wants(block.points[offset]) else Pass(1)

    def propose(self, labeller: str = SOLE_LABELLER, pending: Sequence[Ask] = ()) -> Move:
        if self.stop is not None or pending:  # The stream stands still until the reply comes.
            return self.stop or WAITING
        block, offset = self.here()
        left = self._length - self.t
        if offset >= block.length or not left:
            return Stop(Stopped.EXHAUSTED, f"all {self.t:,} items of the stream have gone by")
        skipped = self.to_skip(block, offset)
        if isinstance(skipped, Pass):
            return Pass(min(skipped.items, left))
        if skipped >= left:
            return Pass(left)
        return Ask(block.items[offset + skipped], labeller, skipped)

    def here(self) -> tuple[StreamBlock, int]:
        """Return the block that holds the next item, and that item's offset in it."""
        block = self._block
        if block is None or self.t - block.start >= block.length:
            block = self._block = self.features.stream(self.t)
        return block, self.t - block.start

    def let_pass(self, items: int) -> None:
        self.t += items

    def passing(self, items: int) -> Iterator[Floats]:
        """Let these go by, and yield their points a block at a time."""
        while items:
            block, offset = self.here()
            count = min(items, block.length - offset)
            yield block.points[offset : offset + count]
            self.t, items = self.t + count, items - count

    def may_ask(self, question: Ask) -> bool:
        position = self.t + question.after
        block = self.features.stream(position)
        offset = position - block.start
        return offset < block.length and block.items[offset] == question.item

    def copy(self) -> Self:
        twin = super().copy()
        twin._block = None  # A checkpoint must not keep a block of images alive.
        return twin
