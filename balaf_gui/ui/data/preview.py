"""Reading a table for the import dialog."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import ValidationError

from balaf_gui.core.cache import Cache
from balaf_gui.core.data import Dataset
from balaf_gui.core.errors import BalafError, Place, listed
from balaf_gui.core.files import beside
from balaf_gui.core.limits import MAX_CLASSES
from balaf_gui.core.progress import Progress
from balaf_gui.datasets.base import Request
from balaf_gui.datasets.table import UserTable
from balaf_gui.datasets.tables.answers import MAY_BE_UNKNOWN
from balaf_gui.datasets.tables.dataset import TableData, doubtful_classes
from balaf_gui.datasets.tables.files import TableFiles
from balaf_gui.datasets.tables.grid import Grid, Record, TableLayout, shortened
from balaf_gui.datasets.tables.names import EMPTY, name_key, read_names, tally
from balaf_gui.datasets.tables.reading import open_raw, read_grid
from balaf_gui.datasets.tables.roles import (
    FEATURES,
    OF_ANSWERS,
    Role,
    is_named_as_label,
    kind_of,
    label_candidates,
)
from balaf_gui.scenario.document import Document
from balaf_gui.ui.data.changes import changes_for, has_table

SHOWN_ROWS = 30


@dataclass
class Preview:
    keys: dict[str, Any]
    layout: TableLayout = field(default_factory=TableLayout)
    mark: str | None = None
    sheets: tuple[str, ...] = ()
    names: list[str] = field(default_factory=list)
    """Empty if there is no header yet. The rows are then the file's first rows, unchanged."""
    rows: list[Record] = field(default_factory=list)
    roles: dict[str, Role] = field(default_factory=dict)
    candidates: dict[str, str] = field(default_factory=dict)
    """The columns that could be the label, the likeliest first, with their values."""
    answers: dict[str, int] = field(default_factory=dict)
    """The answers that could mean "I don't know", each with its count."""
    data: Dataset | None = None
    changes: list[tuple[Place, object]] = field(default_factory=list)
    error: Exception | None = None


def look(document: Document, keys: Mapping[str, Any], cache: Cache, progress: Progress) -> Preview:
    preview, path = Preview(dict(keys)), beside(document.folder, keys["path"])
    scenario = document.scenario
    request = Request(scenario.seed, document.folder, progress, cache, renamed=scenario.renamed)
    try:
        preview.layout = _table(keys).layout
        grid = read_grid(keys["path"], preview.layout, request)
        preview.layout, preview.sheets, preview.names = grid.layout, grid.sheets, [*grid.columns]
        for row, line in enumerate(grid.lines[:SHOWN_ROWS]):
            preview.rows.append((line, [column[row] for column in grid.columns.values()]))
        preview.keys = _fitted(keys, grid)
        for role in OF_ANSWERS:  # These stay in sight while the others are still to be chosen.
            preview.roles |= dict.fromkeys(grid.named_by(role, preview.keys.get(role)), role)
        files = TableFiles(_table(preview.keys), request)
        for suggest in () if has_table(document, path) else (_wide, _unknown, _label, _to_label):
            if suggested := suggest(files, preview.keys):
                preview.keys |= suggested
                files = TableFiles(_table(preview.keys), request)
        preview.candidates, preview.answers = _candidates(files), _answers(files, grid)
        roles = files.roles | dict(files.table.roles)
        preview.roles = {name: roles[name] for name in preview.names}
        preview.data = TableData(files)
        preview.mark = files.mark
        preview.changes = changes_for(document, files, preview.data)
    except BalafError as error:
        preview.error = error
        if not preview.names:
            _peek(preview, path, progress)
    return preview


def _wide(files: TableFiles, keys: Mapping[str, Any]) -> dict[str, Any]:
    """Columns that mostly agree on the same few words are labellers, whatever their names."""
    found = [files.first.columns[name] for name in _candidates(files)]
    is_rest = {*files.having(*FEATURES)} - {column.name for column in found}
    if keys.keys() & {*Role} or not (found and is_rest):
        return {}
    words = {name_key(name) for column in found for name in tally(column)}
    if len(words) > MAX_CLASSES or words & {"yes", "true", "y", "t", "1"}:  # These may be tags.
        return {}
    names, codes, _ = read_names(found)
    votes = np.where(np.array(names)[codes] == EMPTY, -1, codes).reshape(len(found), -1)
    both = (votes[:-1] >= 0) & (votes[1:] >= 0)
    agreed = (both & (votes[:-1] == votes[1:])).sum(axis=1)
    is_crowd = agreed.any() and np.all(2 * agreed >= both.sum(axis=1))
    return {"labeller_columns": [column.name for column in found]} if is_crowd else {}


def _unknown(files: TableFiles, keys: Mapping[str, Any]) -> dict[str, Any]:
    usual = [name for name in files.table.classes if MAY_BE_UNKNOWN.fullmatch(name)]
    return {"unknown": usual} if usual and "unknown" not in keys else {}


def _label(files: TableFiles, keys: Mapping[str, Any]) -> dict[str, Any]:
    if {"label", "unlabelled"} & {*keys} or not (candidates := _candidates(files)):
        return {}
    free = (name for name in candidates if not any(name in keys.get(role, ()) for role in Role))
    return {"label": next(free, files.one(Role.LABEL))}


def _to_label(files: TableFiles, keys: Mapping[str, Any]) -> dict[str, Any]:
    """A table with no labels, or with many blank ones, is for the user to label."""
    if {"unlabelled", "classes", "test_path"} & {*keys} or not (label := files.one(Role.LABEL)):
        return {}
    if files.table.roles:
        return {}
    column, rows = files.first.columns[label], len(files.first)
    counts = {n: k for n, k in tally(column).items() if n not in keys.get("unknown", ())}
    is_text = kind_of(column) == Role.TEXT and not is_named_as_label(column)
    if "label" not in keys and (is_text or not counts or len(counts) > max(0.9 * rows, 2)):
        return {"unlabelled": True, "classes": ["yes", "no"]}
    classes = sorted(counts.keys() - {"⊥"})
    if rows - sum(counts.values()) >= rows / 5 and 2 <= len(classes) <= MAX_CLASSES:
        return {"unlabelled": True, "start_from_labels": True, "label": label, "classes": classes}
    return {}


def _answers(files: TableFiles, grid: Grid) -> dict[str, int]:
    """A crowd is always asked about. Plain labels are, if one of them looks like no class."""
    roles = files.table.roles or files.roles
    names = (name for name in roles if roles[name] in (Role.ANSWER, Role.ANSWERS, Role.LABEL))
    counts = sum((tally(grid.columns[name]) for name in names), Counter[str]())
    is_open = files.keys.unknown or (not files.table.label and doubtful_classes(counts))
    return dict(counts.most_common()) if files.table.roles or is_open else {}


def _candidates(files: TableFiles) -> dict[str, str]:
    """There is nothing to ask if a column is named as the label, or only one could be."""
    taken = [*files.having(Role.GROUP, Role.ABSTENTION), *files.table.records]
    columns = files.first.columns.values()
    found = label_candidates([c for c in columns if c.is_named and c.name not in taken])
    if len(found) < 2 or files.table.label or is_named_as_label(found[0]):
        return {}
    return {
        column.name: listed(f"{shortened(n, 24)} ({rows:,})" for n, rows in tally(column).items())
        for column in found
    }


def _table(keys: Mapping[str, Any]) -> UserTable:
    try:
        return UserTable.model_validate(keys)
    except ValidationError as failure:
        error = failure.errors()[0]
        cause = str(error.get("ctx", {}).get("error", "must be 2 to 20 names"))
        raise BalafError(f"{error['loc'][0]} {cause}.") from None


def _fitted(keys: Mapping[str, Any], grid: Grid) -> dict[str, Any]:
    """Spell the columns as the file does, and drop those that this sheet or header lacks."""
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
        source = open_raw(path, preview.layout, progress)
        preview.layout, preview.sheets = source.layout, source.sheets
        preview.rows.extend(islice(source.records, SHOWN_ROWS))
