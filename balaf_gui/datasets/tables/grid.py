"""A grid holds a table as strings, so "NA" is only a name until a column's role says otherwise."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from balaf_gui.core.arrays import Ints
from balaf_gui.core.cache import Cache
from balaf_gui.core.errors import BalafError, Fix, listed, nearest
from balaf_gui.core.limits import MAX_CELLS, MAX_COLUMNS, MAX_ROWS

Record = tuple[int, list[str]]
"""A record is the line on which a row starts, and its cells."""
BREAK = "\0"
"""This stands between the cells of a column. No cell holds one."""


class TableLayout(NamedTuple):
    """A layout says how a file is read. None is to be detected, or does not apply to the format."""

    encoding: str | None = None
    separator: str | None = None
    header_row: int | None = None
    sheet: str | None = None


class RawTable(NamedTuple):
    """These are a file's rows that are not empty, before a header is found among them."""

    layout: TableLayout
    records: Iterator[Record]
    notices: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()
    names: list[str] | None = None
    """Some formats name their columns outside the rows."""
    categories: Sequence[str] = ()
    """The file itself declares that these columns are categories."""


@dataclass(eq=False)
class TableColumn:
    """The cells are kept as one string, which takes a tenth of the memory of a list."""

    name: str
    joined: str
    is_named: bool = True
    cache: Cache = field(default_factory=lambda: Cache(8))

    def __getitem__(self, row: int) -> str:
        return self.joined[self._starts[row] : self._starts[row + 1] - 1]

    def cells(self) -> list[str]:
        return self.joined.split(BREAK)

    @cached_property
    def coded(self) -> tuple[list[str], Ints]:
        """Return the different cells, and for each row which of them it holds."""
        index: dict[str, int] = {}
        codes = [index.setdefault(cell, len(index)) for cell in self.cells()]
        return list(index), np.array(codes, dtype=np.intp)

    @cached_property
    def _starts(self) -> Ints:
        return np.cumsum([0, *(len(cell) + 1 for cell in self.cells())])


@dataclass(frozen=True, eq=False)
class Grid:
    path: Path
    layout: TableLayout
    columns: dict[str, TableColumn]
    lines: list[int]
    notices: tuple[str, ...]
    sheets: tuple[str, ...]
    categories: Sequence[str] = ()

    def __len__(self) -> int:
        return len(self.lines)

    def find(self, name: str) -> TableColumn | None:
        """Find a column by its name, or else the only one that differs just in case or spaces."""
        if name in self.columns:
            return self.columns[name]
        alike = [column for column in self.columns.values() if folded(column.name) == folded(name)]
        return alike[0] if len(alike) == 1 else None

    def column(self, name: str) -> TableColumn:
        if column := self.find(name):
            return column
        raise BalafError(f'has no column "{name}". {nearest(name, self.columns)}', file=self.path)

    def named_by(self, key: str, value: str | Sequence[str] | None) -> list[str]:
        """Spell the columns of a scenario's key as the file does."""
        names = []
        for name in [value] if isinstance(value, str) else value or ():
            if (column := self.find(name)) is None:
                rest = None if isinstance(value, str) else [n for n in value or () if n != name]
                fix = (
                    None if key == "label" else Fix("Do without that column", (key,), rest or None)
                )
                cause = f'{self.path.name} has no column "{name}". {nearest(name, self.columns)}'
                raise BalafError(cause, place=(key,), fix=fix)
            names.append(column.name)
        return names

    def fault(self, column: TableColumn, row: int, cause: str) -> BalafError:
        words = f'column "{column.name}" holds "{shortened(column[row])}", {cause}'
        return BalafError(words, file=self.path, line=self.lines[row])


def folded(name: str) -> str:
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


def shortened(text: str, most: int = 40) -> str:
    line = " ".join(text[: 4 * most].split())
    return line if len(line) <= most else f"{line[: most - 1]}…"


def quoted(names: Iterable[str]) -> str:
    return listed(f'"{shortened(name)}"' for name in names)


def require_room(path: Path, rows: int = 0, columns: int = 0, cells: int = 0) -> None:
    sizes = rows, columns, max(cells, rows * columns)
    limits = {"rows": MAX_ROWS, "columns": MAX_COLUMNS, "cells": MAX_CELLS}
    for size, (noun, most) in zip(sizes, limits.items(), strict=True):
        if size > most:
            cause = f"has more than {most:,} {noun}, which is the limit. Use a part of it."
            raise BalafError(cause, file=path)
