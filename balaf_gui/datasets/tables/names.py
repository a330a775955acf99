"""Columns of names: labels, groups and categories. Spellings of one name are merged."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from balaf_gui.core.arrays import Ints
from balaf_gui.core.errors import listed
from balaf_gui.datasets.tables.grid import Column, counted, folded, shortened

EMPTY = "(empty)"
_WHOLE = re.compile(r"\+?(-?[0-9]+)(?:[.,]0{1,2})?")


class Names(NamedTuple):
    names: tuple[str, ...]
    """In order. Empty cells have the name `EMPTY`."""
    codes: Ints
    notices: tuple[str, ...]


def read_names(columns: Sequence[Column], spellings: Sequence[str] = ()) -> Names:
    """Of one column in each file. A name is spelt as in `spellings`, or else as most rows do."""
    counts: Counter[str] = Counter()
    for column in columns:
        cells, codes = column.coded
        counts.update(dict(zip(cells, np.bincount(codes).tolist(), strict=True)))
    spelt = {name_key(name): name for name in reversed(spellings)}
    name_of = {}
    for cell in sorted(counts, key=lambda cell: (counts[cell], cell.isascii(), cell), reverse=True):
        name = spelt.setdefault(name_key(cell), _with_plain_minus(cell))
        name_of[cell] = cell if cell in spellings else name or EMPTY
    names = tuple(sorted(set(name_of.values()), key=_natural))
    index = {name: number for number, name in enumerate(names)}
    codes = np.concatenate(
        [np.array([index[name_of[cell]] for cell in c.coded[0]])[c.coded[1]] for c in columns]
    )
    merged = [
        f'"{shortened(cell)}" as "{shortened(name)}" ({counted(counts[cell], "row")})'
        for cell, name in name_of.items()
        if cell and name not in (cell, _with_plain_minus(cell))
    ]
    notice = f'In column "{columns[0].name}", spellings were merged: {listed(merged, 4)}.'
    return Names(names, codes, (notice,) if merged else ())


def name_key(name: str) -> str:
    """The same for "Cat", "cat " and "cat.", and for "1", "+1" and "1.0"."""
    key = _with_plain_minus(folded(name))
    whole = _WHOLE.fullmatch(key)
    return whole[1] if whole else key.removesuffix(".") or key


def different_names(column: Column, most: int) -> int:
    """How many it holds, or some number above `most` if there are many."""
    cells = column.coded[0]
    if len(cells) > 20 * most:
        return len(cells)
    return len({name_key(cell) for cell in cells if cell})


def _with_plain_minus(name: str) -> str:
    return f"-{name[1:]}" if name[:1] in ("−", "–") and name[1:2].isdecimal() else name


def _natural(name: str) -> tuple[int, str]:
    """Whole numbers in their own order, then everything else alphabetically."""
    return (len(name) if name.isdecimal() else 1000, name)
