"""Some data is a fixed set of rows, from which a pool and a test set are chosen."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from balaf_gui.core.arrays import Bools, Floats, Ints, Matrix, Points, side_by_side
from balaf_gui.core.cache import Cache
from balaf_gui.core.contents import Contents, Pictures
from balaf_gui.core.data import NO_CLASS, Card, Dataset, Features, Items, StreamBlock
from balaf_gui.core.errors import BalafError
from balaf_gui.core.identity import Identity
from balaf_gui.core.randomness import KeyedRandom

_MAX_SHARED_CELLS = 2_000_000
_STRETCH_CELLS = 60_000


class Rows(NamedTuple):
    """These are all that a source holds, training and test rows alike."""

    matrix: Matrix
    groups: Ints
    group_names: tuple[str, ...]
    card: Callable[[int], Card]
    columns: tuple[str, ...] = ()
    image_shape: tuple[int, int] | None = None
    source: Callable[[int], str] | None = None
    """This says where a user finds a row. Without it, rows are counted from 0."""
    identity: Identity | None = None
    own_rows: int = 0
    """So many of the first rows are a user's own, and an export lists them all."""
    identifiers: tuple[tuple[str, Callable[[int], str]], ...] = ()
    """These are a table's ID columns, by name, which an export keeps."""
    caption: Callable[[int], Card] | None = None
    """This gives a card with a small picture, if the whole one is slow to read."""
    contents: Callable[[Ints], Contents] | None = None
    """This gives what some rows hold, from which other representations are made."""


class SourceRow(NamedTuple):
    """A row of the source is an item of the pool, or is held out for testing."""

    item: int | None
    test_row: int | None
    cells: tuple[str, ...]
    """These are its source and its cells in the ID columns."""
    card: Card


class Selection(NamedTuple):
    classes: tuple[str, ...]
    class_of_group: Ints
    pool: Ints
    test: Ints
    notices: tuple[str, ...] = ()


class Finite(Dataset):
    def __init__(
        self, rows: Rows, chosen: Selection, seed: int, cache: Cache | None = None
    ) -> None:
        if not len(chosen.pool):
            raise BalafError("the pool is empty.")
        self.has_labels = bool(np.any(chosen.class_of_group != NO_CLASS))
        if self.has_labels and not len(chosen.test):
            raise BalafError("there is no test item of any class, so accuracy cannot be measured.")
        self.classes = chosen.classes
        self.groups = rows.group_names
        self.axes = rows.columns if len(rows.columns) <= 2 else ()
        self.feature_names = rows.columns
        self.image_shape = rows.image_shape
        self.notices, self.identity = chosen.notices, rows.identity
        self.id_columns = tuple(name for name, _ in rows.identifiers)
        if contents := rows.contents:
            self.contents = lambda of_test: contents(chosen.test if of_test else chosen.pool)
        self._rows = rows
        self._chosen, self.test_rows = chosen, chosen.test
        self._seed = seed
        self._shared = (cache or Cache()).get("points", lambda: Cache(10))
        self._scaling: tuple[Floats, Floats] | None = None

    @cached_property
    def features(self) -> Features:
        return Features.of_pool(len(self.classes), self.pool.points, self._stream)

    @cached_property
    def pool(self) -> Items:
        return self._items(self._chosen.pool)

    @cached_property
    def test(self) -> Items:
        return self._items(self._chosen.test)

    def card(self, item: int) -> Card:
        return self._rows.card(int(self._chosen.pool[item]))

    def preview(self, item: int) -> Card:
        return (self._rows.caption or self._rows.card)(int(self._chosen.pool[item]))

    @property
    def pool_rows(self) -> tuple[Ints, int]:
        return self._chosen.pool, self._rows.own_rows or len(self._rows.groups)

    def source(self, item: int) -> str:
        return (self._rows.source or str)(int(self._chosen.pool[item]))

    def source_rows(self, items: set[int], *, held_out: bool) -> Iterator[SourceRow]:
        """Give these items, and if asked a user's own held-out rows, in the source's order."""
        rows, pool, test = self._rows, self._chosen.pool.tolist(), self._chosen.test.tolist()
        found: dict[int, tuple[int | None, int | None]] = {pool[i]: (i, None) for i in items}
        found |= {row: (None, i) for i, row in enumerate(test) if held_out and row < rows.own_rows}
        for row in sorted(found):
            cells = (rows.source or str)(row), *(cell(row) for _, cell in rows.identifiers)
            yield SourceRow(*found[row], cells, (rows.caption or rows.card)(row))

    def standardize(self, numbers: Floats) -> None:
        """Scale the first columns to mean 0 and deviation 1. These are their values in the pool."""
        spread = numbers.std(axis=0)
        varies = np.ptp(numbers, axis=0) * spread > 0
        self._scaling = numbers.mean(axis=0), np.where(varies, spread, 1.0)

    def embed(self, positions: Floats) -> Points:
        return self._rescaled(positions, lambda x, centre, scale: (x - centre) / scale)

    def unscaled(self, points: Points) -> Points:
        return self._rescaled(points.matrix, lambda x, centre, scale: x * scale + centre)

    def _rescaled(self, matrix: Matrix, change: Callable[..., Floats]) -> Points:
        """Only the first columns may be scaled: in a table, categories and words follow them."""
        if self._scaling is None:
            return Points(matrix)
        count = len(self._scaling[0])
        numbers, rest = change(Points(matrix[:, :count]).dense(), *self._scaling), matrix[:, count:]
        is_sparse = sparse.issparse(rest)
        return Points(side_by_side(numbers, [rest]) if is_sparse else np.hstack([numbers, rest]))

    def hold_out_borderline(self, rows: Ints) -> None:
        """Test on these rows too, which have no class, by the labeller's own rulings."""
        self.borderline = self._items(rows)
        self.borderline_contents = self._rows.contents(rows) if self._rows.contents else None

    def _items(self, rows: Ints) -> Items:
        groups = self._rows.groups[rows]
        labels = self._chosen.class_of_group[groups]
        if not self.axes and self._scaling is None:
            return Items(self._shared_points(rows), None, labels, groups)
        raw = self._rows.matrix[rows]
        return Items(self.embed(raw), raw if self.axes else None, labels, groups)

    @cached_property
    def _order(self) -> Ints:
        return KeyedRandom(self._seed, "order").shuffled(np.arange(len(self.pool)))

    def _stream(self, seen: int) -> StreamBlock:
        length = min(max(_STRETCH_CELLS // self.pool.points.dimension, 1), 512)
        start = seen - seen % length
        items = self._order[start : start + length]
        return StreamBlock(start, items.tolist(), self.pool.points.take(items).dense())

    def _shared_points(self, rows: Ints) -> Points:
        """Trials that choose the same rows get the same object, and share what is cached on it."""
        matrix = self._rows.matrix
        if matrix.size * len(rows) > _MAX_SHARED_CELLS * matrix.shape[0]:
            return Points(matrix).take(rows)
        key = id(matrix), rows.tobytes()  # The entry holds the matrix, so its id stays its own.
        return self._shared.get(key, lambda: (matrix, Points(matrix).take(rows)))[1]


def of_texts(text: Callable[[int], str]) -> Callable[[Ints], Contents]:
    return lambda rows: Contents(texts={"": [text(row) for row in rows.tolist()]})


def of_pixels(matrix: Matrix, side: int) -> Callable[[Ints], Contents]:
    """Each row of the matrix is a small square picture in grey."""

    def read(rows: Ints, _: int) -> Floats:
        return Points(matrix[rows]).dense().reshape(-1, side, side, 1)

    return lambda rows: Contents(pictures=Pictures(rows, read, side))


def split(
    groups: Ints, test_fraction: float, seed: int, role: str = "split", kept: Bools | None = None
) -> tuple[Ints, Ints]:
    """Split the rows for training and testing, by group.

    A group of one row stays in training, and so do the rows that are `kept`.
    """
    shuffled = KeyedRandom(seed, role).shuffled(np.arange(len(groups)))
    is_test = np.zeros(len(groups), dtype=bool)
    by_group = shuffled[np.argsort(groups[shuffled], kind="stable")]
    for members in np.split(by_group, np.flatnonzero(np.diff(groups[by_group])) + 1):
        count = min(max(round(test_fraction * len(members)), 1), len(members) - 1)
        is_test[(members if kept is None else members[~kept[members]])[:count]] = True
    return np.flatnonzero(~is_test), np.flatnonzero(is_test)


def classes_of_groups(groups: Sequence[str], classes: Sequence[str]) -> Ints:
    index = {name: label for label, name in enumerate(classes)}
    return np.array([index.get(name, NO_CLASS) for name in groups], dtype=np.intp)


def no_repeats(names: tuple[str, ...] | None) -> tuple[str, ...] | None:
    for name, count in Counter(names or ()).items():
        if count > 1:
            raise ValueError(f'lists "{name}" twice')
    return names
