"""A table as strings, so "NA" is only a name until a column's role says otherwise."""

import unicodedata
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np

from balaf_gui.core.arrays import Ints
from balaf_gui.core.errors import BalafError, Fix, nearest
from balaf_gui.core.limits import MAX_CELLS, MAX_COLUMNS, MAX_ROWS

T = TypeVar("T")
Record = tuple[int, list[str]]
"""The line on which a row starts, and its cells."""
BREAK = "\0"
"""Between the cells of a column. No cell holds one."""


class Layout(NamedTuple):
    """How a file is read. None is to be detected, or does not apply to this kind of file."""

    encoding: str | None = None
    separator: str | None = None
    header_row: int | None = None
    sheet: str | None = None


class Source(NamedTuple):
    """A file's rows that are not empty, before a header is found among them."""

    layout: Layout
    records: Iterator[Record]
    notices: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()


class Column:
    """The cells are kept as one string, which takes a tenth of the memory of a list."""

    def __init__(self, name: str, joined: str, *, is_named: bool) -> None:
        self.name = name
        self.joined = joined
        self.is_named = is_named
        self._worked_out: dict[Hashable, Any] = {}

    def __getitem__(self, row: int) -> str:
        return self.joined[self._starts[row] : self._starts[row + 1] - 1]

    def cells(self) -> list[str]:
        return self.joined.split(BREAK)

    def once(self, key: Hashable, work: Callable[[], T]) -> T:
        """What does not depend on the seed is worked out once, and kept with the column."""
        if key not in self._worked_out:
            self._worked_out[key] = work()
        return self._worked_out[key]

    @cached_property
    def coded(self) -> tuple[list[str], Ints]:
        """The different cells, and for each row which of them it holds."""
        index: dict[str, int] = {}
        codes = [index.setdefault(cell, len(index)) for cell in self.cells()]
        return list(index), np.array(codes, dtype=np.intp)

    @cached_property
    def _starts(self) -> Ints:
        return np.cumsum([0, *(len(cell) + 1 for cell in self.cells())])


@dataclass(frozen=True, eq=False)
class Grid:
    path: Path
    layout: Layout
    columns: dict[str, Column]
    lines: list[int]
    notices: tuple[str, ...]
    sheets: tuple[str, ...]
    """Empty unless it is a workbook."""

    def __len__(self) -> int:
        return len(self.lines)

    def find(self, name: str) -> Column | None:
        """By its exact name, or else the only one that differs just in letter case or spaces."""
        alike = self._folded.get(folded(name), [])
        return self.columns.get(name) or (alike[0] if len(alike) == 1 else None)

    def column(self, name: str) -> Column:
        if column := self.find(name):
            return column
        raise BalafError(f'has no column "{name}". {nearest(name, self.columns)}', file=self.path)

    def fault(self, column: Column, row: int, cause: str, fix: Fix | None = None) -> BalafError:
        words = f'column "{column.name}" holds "{shortened(column[row])}", {cause}'
        return BalafError(words, file=self.path, line=self.lines[row], fix=fix)

    @cached_property
    def _folded(self) -> dict[str, list[Column]]:
        alike: dict[str, list[Column]] = {}
        for name, column in self.columns.items():
            alike.setdefault(folded(name), []).append(column)
        return alike


def folded(name: str) -> str:
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


def shortened(text: str, most: int = 40) -> str:
    line = " ".join(text[: 4 * most].split())
    return line if len(line) <= most else f"{line[: most - 1]}…"


def quoted(names: Iterable[str]) -> list[str]:
    return [f'"{shortened(name)}"' for name in names]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def require_room(path: Path, rows: int = 0, columns: int = 0, cells: int = 0) -> None:
    for count, most, noun in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (max(cells, rows * columns), MAX_CELLS, "cells"),
    ):
        if count > most:
            cause = f"has more than {most:,} {noun}, which is the limit. Use a part of it."
            raise BalafError(cause, file=path)
