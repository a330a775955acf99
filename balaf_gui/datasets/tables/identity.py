"""A row's identity: its cells by value, so that sorting or saving the table changes nothing."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from balaf_gui.core.arrays import Floats
from balaf_gui.core.identity import Columns, Digests, Identity, RowDigests, digests
from balaf_gui.datasets.tables.files import TableFiles
from balaf_gui.datasets.tables.grid import BREAK, Grid, TableColumn
from balaf_gui.datasets.tables.names import name_key
from balaf_gui.datasets.tables.numbers import is_missing, is_number
from balaf_gui.datasets.tables.roles import FEATURES, SINGLE, Role, why_useless


def identity_of(files: TableFiles) -> Identity:
    grid, numbers = files.first, files.read_numbers()
    ids = unique(grid, files.ids)
    own = Columns(tuple(files.having(*FEATURES)), ids.name if ids else None, files.one(Role.LABEL))
    free = sorted(grid.columns.keys() - set(files.having(*SINGLE)))

    def cells(column: TableColumn, exact: bool = False) -> Digests:
        if column.name in numbers:
            return _of_numbers(numbers[column.name][: len(grid)], exact)
        return column.cache.get(("digests", exact), lambda: _of_cells(column, exact))

    def read(columns: Columns) -> RowDigests:
        new = (grid.columns[name] for name in own.features if name not in columns.features)
        shown = [grid.find(name) or next(new, None) for name in columns.features]  # Renamed.
        content = _joined([*map(cells, filter(None, shown))], len(grid)) if all(shown) else None
        if column := columns.id and (grid.find(columns.id) or ids):
            tags, places = cells(column, exact=True), np.arange(float(len(grid)))
            counts_rows = any(np.array_equal(tags, _of_numbers(k + places)) for k in (0, 1, 2))
            return RowDigests(content, tags, bool(unique(grid, [column])) and not counts_rows)
        whole = [cells(column, exact=True) for column in grid.columns.values()]
        return RowDigests(content, _joined(whole, len(grid)))

    return Identity(read, lambda: _old_contents(grid, free), own, ids.__getitem__ if ids else str)


def unique(grid: Grid, ids: list[TableColumn]) -> TableColumn | None:
    return next((c for c in ids if len(c.coded[0]) == len(grid) and "" not in c.coded[0]), None)


def row_contents(files: TableFiles, identity: Identity) -> Digests:
    """Return the content of the table's rows, and then of any test file's."""
    if len(files.grids) == 1:
        return identity.content
    numbers, (first, second) = files.read_numbers(), files.grids
    columns = [
        _of_numbers(numbers[name][len(first) :]) if name in numbers else _of_cells(column)
        for name in files.having(*FEATURES)
        for column in [second.column(name)]
    ]
    return np.append(identity.content, _joined(columns, len(second)))


def _of_numbers(values: Floats, exact: bool = False) -> Digests:
    """Keep the digits that Excel writes: from 6 to 10, as the size allows, and all whole ones.

    Unless `exact`, keep only those of its exponent forms, as in 1.23E-05 and 1.23457E+12.
    """
    size = np.nan_to_num(np.abs(values)).clip(0, 1e30)
    power = np.floor(np.log10(np.maximum(size, 1e-12)))
    scale = 10 ** np.maximum(np.minimum(9, 9 - power), 5 - power).clip(0)
    if not exact:
        scale = np.select([power < -4, power >= 11], [10 ** (2 - power), 10 ** (5 - power)], scale)
    rounded = np.sign(values) * np.floor(size * scale + 0.50001) / scale + 0.0
    return np.where(np.isnan(values), np.inf, rounded).view(np.uint64)


def _of_cells(column: TableColumn, exact: bool = False) -> Digests:
    cells, codes = column.coded
    found = digests(name_key(cell).encode(errors="replace") for cell in cells).copy()
    values = {}
    for index, cell in enumerate(cells):
        is_long_id = cell.isdecimal() and len(cell) > 15
        with suppress(ValueError):
            if is_missing(cell) or (is_number(cell) and not is_long_id):
                values[index] = np.nan if is_missing(cell) else float(cell.replace(",", "."))
    found[list(values)] = _of_numbers(np.array(list(values.values())), exact)
    return found[codes]


def _joined(columns: list[Digests], rows: int) -> Digests:
    total = np.zeros(rows, dtype=np.uint64)
    for column in columns:
        total = total + column + np.uint64(1)
        for factor in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):  # SplitMix64's mixing.
            total = (total ^ (total >> np.uint64(30))) * np.uint64(factor)
    return total


def _old_contents(grid: Grid, free: list[str]) -> Iterator[Iterator[Iterator[bytes]]]:
    """Version 0.1 joined the cells, as spelt, of whichever columns seemed useful then."""
    useful = {name for name in free if not why_useless(grid.columns[name], grid)} or {*free}
    for names in (useful, *(useful ^ {name} for name in free[:50])):
        spellings = zip(*(_spellings(grid.columns[name]) for name in sorted(names)), strict=True)
        yield ((BREAK.join(row).encode() for row in zip(*s, strict=True)) for s in spellings)


def _spellings(column: TableColumn) -> Iterator[list[str]]:
    """Yield the cells as they are, as they were before Excel saved them, and as misread."""
    yield (cells := column.cells())
    try:
        values = [float(cell) if cell else None for cell in cells]
    except ValueError:
        values = []
    decimals = max(len(cell.partition(".")[2]) for cell in cells) if values else 0
    for form in (f".{decimals}f", ""):
        yield ["" if x is None else format(x, form) for x in values] if decimals else cells
    yield [cell.encode().decode("cp1252", "replace") for cell in cells]
