"""How an item of a user's own data is known again after the data has been edited.

An item is its content: what its card shows. Its tag is its ID, or else its whole row. A tag
tells copies apart. An ID that does not just count the rows also follows an item that was edited.
"""

import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Digests: TypeAlias = NDArray[np.uint64]
_KEY = re.compile(r"([0-9a-f]{16})\.([0-9a-f]{16})\.(id|tag)\.(\d{1,9})/(\d{1,9})")


def digests(contents: Iterable[bytes]) -> Digests:
    joined = b"".join(hashlib.blake2b(each, digest_size=8).digest() for each in contents)
    return np.frombuffer(joined, "<u8")


class Columns(NamedTuple):
    """The columns with which a table's rows were answered. Other data has none."""

    features: tuple[str, ...] = ()
    id: str | None = None
    label: str | None = None


class ItemKey(NamedTuple):
    content: int
    tag: int
    has_lasting_id: bool
    copy: int
    """Rows with the same content and tag are counted from 0."""
    copies: int
    """This many rows have the same content."""

    def __str__(self) -> str:
        kind = "id" if self.has_lasting_id else "tag"
        return f"{self.content:016x}.{self.tag:016x}.{kind}.{self.copy}/{self.copies}"

    @classmethod
    def parse(cls, text: str) -> "ItemKey | None":
        if not (match := _KEY.fullmatch(text)):
            return None
        content, tag, kind, copy, copies = match.groups()
        return cls(int(content, 16), int(tag, 16), kind == "id", int(copy), int(copies))


class RowDigests(NamedTuple):
    content: Digests | None
    """None if the table has lost one of the columns."""
    tags: Digests
    have_lasting_ids: bool = False


@dataclass(frozen=True, eq=False)
class Identity:
    """The keys of all rows or files of a source, in its order."""

    read: Callable[[Columns], RowDigests]
    old_contents: Callable[[], Iterable[Iterable[Iterable[bytes]]]]
    """For `recordings.old_keys`: by each choice of columns, then each spelling, every row."""
    columns: Columns = field(default_factory=Columns)
    source: Callable[[int], str] = str

    @cached_property
    def rows(self) -> RowDigests:
        return self.read(self.columns)

    @property
    def content(self) -> Digests:
        assert self.rows.content is not None
        return self.rows.content

    def key(self, row: int) -> ItemKey:
        content, tags = self.content, self.rows.tags
        copies = np.flatnonzero(content == content[row])
        copy = int(np.sum((copies < row) & (tags[copies] == tags[row])))
        lasts = self.rows.have_lasting_ids
        return ItemKey(int(content[row]), int(tags[row]), lasts, copy, len(copies))

    def find(
        self, keys: Collection[ItemKey], columns: Columns | None = None, taken: Iterable[int] = ()
    ) -> dict[ItemKey, int]:
        """Return the row of each item that is still there. No two get the same row."""
        now = self.rows if columns in (None, self.columns) else self.read(columns or self.columns)
        alike = _rows_with(now.content, [key.content for key in keys])
        tagged = _rows_with(now.tags, [key.tag for key in keys])
        found: dict[ItemKey, int] = {}
        used = set(taken)

        def claim(key: ItemKey, rows: Sequence[int]) -> None:
            row = next((row for row in rows if row not in used), None)
            if key not in found and row is not None:
                found[key] = row
                used.add(row)

        twins = {key: [r for r in alike[key.content] if now.tags[r] == key.tag] for key in keys}
        for key in keys:
            claim(key, twins[key][key.copy : key.copy + 1])
        moved = [key for key in keys if key.copies == 1 and alike[key.content] and not twins[key]]
        were_renumbered = any(tagged[key.tag] for key in moved) or len(moved) > len(found)
        is_other_data = now.content is not None and len(keys) > 2 and not any(alike.values())
        trusts_ids = now.have_lasting_ids and not (were_renumbered or is_other_data)
        by_id = {key for key in keys if key.has_lasting_id and trusts_ids}
        for key in keys:
            if key.copies == 1 or key not in by_id:
                claim(key, twins[key] + alike[key.content])
        for key in sorted(by_id):
            claim(key, tagged[key.tag])
        return found


def _rows_with(values: Digests | None, wanted: list[int]) -> dict[int, list[int]]:
    rows: dict[int, list[int]] = defaultdict(list)
    if values is not None:
        for row in np.flatnonzero(np.isin(values, np.array(wanted, dtype=np.uint64))).tolist():
            rows[int(values[row])].append(row)
    return rows
