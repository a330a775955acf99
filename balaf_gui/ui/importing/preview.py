"""A table as the dialog shows it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from balaf_gui.core.data import Dataset
from balaf_gui.core.errors import BalafError, Place
from balaf_gui.core.files import beside
from balaf_gui.core.progress import Progress
from balaf_gui.datasets.table import Table
from balaf_gui.datasets.tables.dataset import TableData
from balaf_gui.datasets.tables.files import Files
from balaf_gui.datasets.tables.grid import Grid, Layout, Record
from balaf_gui.datasets.tables.reading import open_source, read_grid
from balaf_gui.datasets.tables.roles import Role
from balaf_gui.scenario.document import Document
from balaf_gui.ui.importing.changes import changes_for

SHOWN_ROWS = 30


@dataclass
class Preview:
    """As far as the reading got before any error."""

    keys: dict[str, Any]
    layout: Layout = field(default_factory=Layout)
    mark: str | None = None
    sheets: tuple[str, ...] = ()
    names: list[str] = field(default_factory=list)
    """Empty if there is no header yet. The rows are then the file's first, as they stand."""
    rows: list[Record] = field(default_factory=list)
    roles: dict[str, Role] = field(default_factory=dict)
    data: Dataset | None = None
    changes: list[tuple[Place, object]] = field(default_factory=list)
    error: Exception | None = None
    faulty_line: int | None = None


def look(document: Document, keys: Mapping[str, Any], progress: Progress) -> Preview:
    preview, path = Preview(dict(keys)), beside(document.folder, keys["path"])
    try:
        preview.layout = _table(keys).layout
        grid = read_grid(path, preview.layout, progress)
        preview.layout, preview.sheets, preview.names = grid.layout, grid.sheets, [*grid.columns]
        preview.rows = [_record(grid, row) for row in range(min(len(grid), SHOWN_ROWS))]
        preview.keys = _fitted(keys, grid)
        files = Files(_table(preview.keys), document.folder, progress)
        preview.roles = files.roles.of
        preview.mark = files.mark
        preview.data = TableData(files, document.scenario.seed)
        preview.changes = changes_for(document, files, preview.data)
    except BalafError as error:
        preview.error = error
        preview.faulty_line = error.line if error.file == path else None
        if not preview.names:
            _peek(preview, path, progress)
        elif preview.faulty_line in grid.lines[SHOWN_ROWS:]:
            preview.rows[5:] = [_record(grid, grid.lines.index(preview.faulty_line))]
    return preview


def _table(keys: Mapping[str, Any]) -> Table:
    try:
        return Table.model_validate(keys)
    except ValidationError as failure:
        error = failure.errors()[0]
        cause = str(error.get("ctx", {}).get("error", "must be 2 to 20 names"))
        raise BalafError(f"{error['loc'][0]} {cause}.") from None


def _record(grid: Grid, row: int) -> Record:
    return grid.lines[row], [column[row] for column in grid.columns.values()]


def _fitted(keys: Mapping[str, Any], grid: Grid) -> dict[str, Any]:
    """With the columns as the file spells them. Another sheet or header has other columns."""
    fitted = dict(keys)
    for key in keys.keys() & {"features", *Role}:
        is_one = isinstance(keys[key], str)
        found = (grid.find(name) for name in ([keys[key]] if is_one else keys[key]))
        if names := list(dict.fromkeys(column.name for column in found if column)):
            fitted[key] = names[0] if is_one else names
        else:
            del fitted[key]
    return fitted


def _peek(preview: Preview, path: Path, progress: Progress) -> None:
    with suppress(BalafError):
        source = open_source(path, preview.layout, progress)
        preview.layout, preview.sheets = source.layout, source.sheets
        for record in islice(source.records, SHOWN_ROWS):
            preview.rows.append(record)
