"""Data drawn from a known distribution: an endless stream, whose first items are the pool.

An item depends only on the seed and its number, so a larger pool extends a smaller one, and a
parameter moves the points instead of redrawing them.
"""

from abc import abstractmethod
from functools import cache, cached_property
from typing import ClassVar

import numpy as np

from balaf_gui.core.arrays import Floats, Ints, Points
from balaf_gui.core.data import NO_CLASS, Card, Dataset, Features, Items, StreamBlock
from balaf_gui.core.randomness import KeyedRandom

TEST_SIZE = 2000
SAMPLE_SIZE = 20_000
_BLOCK = 512


class Generated(Dataset):
    is_generated = True
    draws_per_item: ClassVar[int]

    def __init__(self, seed: int, pool_size: int) -> None:
        self._seed = seed
        self._pool_size = pool_size
        self._latest: StreamBlock | None = None
        self._recent: Items | None = None

    @abstractmethod
    def shape(self, draws: Floats, *, related_only: bool) -> tuple[Floats, Ints]:
        """Turn uniform draws, shaped (items, draws_per_item), into positions and labels."""

    @cached_property
    def features(self) -> Features:
        return Features(
            len(self.classes),
            len(self.axes),
            self.true_span is not None,
            lambda: self.pool.points,
            cache(lambda: self._draw("sample", 0, SAMPLE_SIZE).points),
            self._point,
            self._stream,
        )

    @cached_property
    def pool(self) -> Items:
        return self._draw("items", 0, self._pool_size)

    @cached_property
    def test(self) -> Items:
        return self._draw("test", 0, TEST_SIZE, related_only=True)

    def block_of(self, item: int) -> Items:
        if item < self._pool_size:
            return self.pool
        block = self._recent
        if block is None or not 0 <= item - block.first < _BLOCK:
            first = item - (item - self._pool_size) % _BLOCK
            block = self._recent = self._draw("items", first, _BLOCK)
        return block

    def card(self, item: int) -> Card:
        values = (f"{value:.3f}" for value in self._point(item))
        return Card(f"Point {item:,}", cells=tuple(zip(self.axes, values, strict=True)))

    def _point(self, item: int) -> Floats:
        block = self.block_of(item)
        return np.asarray(block.points.matrix[item - block.first])

    def _stream(self, seen: int) -> StreamBlock:
        block = self._latest
        if block is None or not 0 <= seen - block.start < block.length:
            items = self.block_of(seen)
            offset = (seen - items.first) // _BLOCK * _BLOCK
            x, start = items.points.matrix[offset : offset + _BLOCK], items.first + offset
            block = self._latest = StreamBlock(start, range(start, start + len(x)), x)
        return block

    def _draw(self, role: str, first: int, count: int, *, related_only: bool = False) -> Items:
        width = self.draws_per_item
        draws = KeyedRandom(self._seed, role).uniforms(count * width, first * width)
        positions, labels = self.shape(draws.reshape(count, width), related_only=related_only)
        groups = np.where(labels == NO_CLASS, len(self.classes), labels)
        return Items(Points(positions), positions, labels, groups, first)
