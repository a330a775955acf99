"""Labels, groups and categories are columns of names, whose spellings are merged."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from balaf_gui.core.arrays import Ints
from balaf_gui.core.errors import listed
from balaf_gui.core.words import counted
from balaf_gui.datasets.tables.grid import TableColumn, folded, shortened

EMPTY = "(empty)"
_SHORT_LIST = re.compile(r"""\[\s*(?:"([^"]*)"|'([^']*)'|(-?\d+))?\s*]""")
_WHOLE = re.compile(r"\+?(-?[0-9]+)(?:[.,]0{1,2})?")


class CodedNames(NamedTuple):
    names: tuple[str, ...]
    """They are sorted. Empty cells have the name `EMPTY`."""
    codes: Ints
    notices: tuple[str, ...]


def read_names(columns: Sequence[TableColumn], spellings: Sequence[str] = ()) -> CodedNames:
    """Read one column of each file. A name is spelt as in `spellings`, or as most rows do."""
    counts: Counter[str] = Counter()
    for column in columns:
        cells, codes = column.coded
        counts.update(dict(zip(cells, np.bincount(codes).tolist(), strict=True)))
    spelt = {name_key(name): name for name in reversed(spellings)}
    name_of = {}
    for cell in sorted(counts, key=lambda cell: (counts[cell], cell.isascii(), cell), reverse=True):
        name = spelt.setdefault(name_key(cell), plain_name(cell))
        name_of[cell] = cell if cell in spellings else name or EMPTY
    names = tuple(sorted(set(name_of.values()), key=natural_order))
    index = {name: number for number, name in enumerate(names)}
    codes = np.concatenate(
        [np.array([index[name_of[cell]] for cell in c.coded[0]])[c.coded[1]] for c in columns]
    )
    merged = [
        f'"{shortened(cell)}" as "{shortened(name)}" ({counted(counts[cell], "row")})'
        for cell, name in name_of.items()
        if name not in (cell, plain_name(cell) or EMPTY)
    ]
    notice = f'In column "{columns[0].name}", spellings were merged: {listed(merged, 4)}.'
    return CodedNames(names, codes, (notice,) if merged else ())


def name_key(name: str) -> str:
    """The key is the same for "Cat", "cat " and "cat.", and for "1", "+1" and "1.0"."""
    key = plain_name(folded(name))
    whole = _WHOLE.fullmatch(key)
    return whole[1] if whole else key.removesuffix(".") or key


def tally(column: TableColumn) -> Counter[str]:
    """Count the rows of each name. The count is empty if there are hundreds of names."""

    def count() -> Counter[str]:
        cells, spelt, names = Counter(column.cells()), dict[str, str](), Counter[str]()
        for cell, rows in cells.most_common() if len(cells) <= 400 else ():
            name = spelt.setdefault(name_key(cell), plain_name(cell))
            names[name] += rows if name else 0
        return +names

    return column.cache.get("tally", count)


def plain_name(name: str) -> str:
    """Take a lone name out of its list, as in ["cat"], and give a number the usual minus."""
    if match := _SHORT_LIST.fullmatch(name):
        name = "".join(match.groups(""))
    return f"-{name[1:]}" if name[:1] in ("−", "–") and name[1:2].isdecimal() else name


def natural_order(name: str) -> tuple[int, str]:
    """Sort whole numbers in their own order, and then everything else alphabetically."""
    return (len(name) if name.isdecimal() else 1000, name)
