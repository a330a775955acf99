"""Data frames and lists of texts from Python are read as tables. No frame library is imported."""

import json
import unicodedata
from collections.abc import Collection, Iterator, Mapping, Set
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from balaf_gui.core.errors import BalafError
from balaf_gui.datasets.arrays import LabelledArrays, as_matrix, columns_of
from balaf_gui.datasets.tables.grid import BREAK, Grid, TableColumn, TableLayout, require_room
from balaf_gui.datasets.tables.records import cell_text

_TEXT = "text"


def needs_preparing(values: Any) -> bool:
    """Say whether these are texts, or a frame that holds more than finite numbers."""
    if not hasattr(values, "columns"):
        is_list = isinstance(values, Collection) and not isinstance(values, str | Mapping | Set)
        return (
            is_list and getattr(values, "ndim", 1) == 1 and any(isinstance(v, str) for v in values)
        )
    try:
        as_matrix(values, "X")
    except BalafError:
        return True
    return bool(_categories(values))


def as_grid(values: Any, name: str, *, is_strict: bool = True) -> Grid:
    """Unless it is strict, a cell that no table could hold counts as empty."""
    if not (columns_of(values) or needs_preparing(values)):
        raise BalafError(f"{name} must be a list of texts or a data frame, as X is.")
    if len({*(names := columns_of(values))}) < len(names):
        raise BalafError(f'{name} has two columns named "{max(names, key=names.count)}".')
    require_room(Path(name), len(values), len(names))
    given = {str(key): values[key] for key in values.columns} if names else {_TEXT: values}
    columns = {}
    for key, column in given.items():
        cells = []
        for row, cell in enumerate(column):
            is_odd = isinstance(cell, Collection) and not isinstance(cell, str)
            is_odd = is_odd or (isinstance(cell, float | np.floating) and bool(np.isinf(cell)))
            if is_odd and is_strict:
                cause = f'column "{key}" holds {cell!r:.40}, which is no finite number or text.'
                raise BalafError(f"{name}, row {row}: {cause}")
            cells.append("" if is_odd else cell_text(cell))
        columns[key] = TableColumn(key, unicodedata.normalize("NFC", BREAK.join(cells)))
    return Grid(Path(name), TableLayout(), columns, [*range(1, len(values) + 1)], (), ())


def ordered_like(first: Any, values: Any) -> Any:
    """Put a frame's columns in the order of the first's, if it has the same ones."""
    is_same = sorted(columns_of(values)) == sorted(columns_of(first)) != []
    return values[[*first.columns]] if is_same else values


def table_keys(values: Any) -> dict[str, Any]:
    """Return the keys of a table that say what Python already knows of these values."""
    roles = {"categories": _categories(values)} if columns_of(values) else {"texts": [_TEXT]}
    return {"decimal": "point", "items_by": "row"} | {k: v for k, v in roles.items() if v}


def as_table_files(
    x: Any, y: Any, x_test: Any, y_test: Any, *, is_strict: bool
) -> tuple[dict[str, bytes], dict[str, Any], str | None]:
    """Return the files in JSON Lines, the keys that read them, and any mismatch of the labels."""
    given = {"X": x} | ({} if x_test is None else {"X_test": x_test})
    grids = [as_grid(values, name, is_strict=is_strict) for name, values in given.items()]
    blank = [np.zeros((len(grid), 1)) for grid in grids]
    labelled = LabelledArrays.of(blank[0], y, None if x_test is None else blank[1], y_test)
    row, label = (name + "_" * bool(grids[0].find(name)) for name in ("row", "label"))
    files, labels = {}, iter(labelled.labels)
    for grid in grids:  # With its number, no row is empty, and so none is skipped.
        cells = zip(*(column.cells() for column in grid.columns.values()), strict=True)
        rows = (
            {row: at, **dict(zip(grid.columns, own, strict=True)), label: next(labels)}
            for at, own in enumerate(cells)
        )
        files[f"{grid.path}.jsonl"] = "".join(f"{json.dumps(each)}\n" for each in rows).encode()
    keys = {"kind": "table", "label": label, "ignore": [row], "unlabelled": y is None}
    return files, keys | table_keys(x), labelled.mismatch


@contextmanager
def naming_rows() -> Iterator[None]:
    """A fault in a table names its file and line. A frame has a name, and rows counted from 0."""
    try:
        yield
    except BalafError as error:
        if error.file is None or error.file.stem not in ("X", "X_test", "Z"):
            raise
        row = f", row {error.line - 1}" if error.line else ""
        raise BalafError(f"{error.file.stem}{row}: {error.cause}") from None


def _categories(frame: Any) -> list[str]:
    types = zip(columns_of(frame), getattr(frame, "dtypes", ()), strict=False)
    return [name for name, kind in types if str(kind).lower().startswith(("categor", "enum"))]
