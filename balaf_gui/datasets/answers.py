"""A table of answers that stands apart from the data names its items by ID, path or row."""

from balaf_gui.core.answer_keys import AnswerKeys
from balaf_gui.core.answers import Answers, CrowdAnswers
from balaf_gui.core.data import Dataset
from balaf_gui.core.errors import BalafError, Fix, nearest
from balaf_gui.core.events import ABSTAIN, Reply
from balaf_gui.core.words import counted
from balaf_gui.datasets.base import Request
from balaf_gui.datasets.tables.answers import answer_columns, standing_answers, unknown_keys
from balaf_gui.datasets.tables.grid import Grid, TableColumn, TableLayout
from balaf_gui.datasets.tables.names import name_key
from balaf_gui.datasets.tables.reading import read_grid
from balaf_gui.datasets.tables.roles import Role, named


def read_answers(
    name: str, keys: AnswerKeys, data: Dataset, request: Request
) -> tuple[CrowdAnswers, list[str]]:
    """Return the answers about the pool, with notices of what was changed or left out."""
    expected = keys.labeller_columns or (keys.item_column or "item", keys.answer_column or "answer")
    grid = read_grid(name, TableLayout(), request, names=expected)
    columns = answer_columns(grid, keys)
    others = [column for column in grid.columns.values() if column is not columns.item]
    if not (columns.labeller or columns.answers or named(others, ["answer|label"])):
        columns = columns._replace(answers=[column for column in others if column.is_named])
    if not (columns.item and columns.answers):
        key = Role.ITEM if not columns.item else Role.ANSWER if columns.labeller else Role.LABELLER
        cause = f"name this column of {grid.path.name}. {nearest(key, grid.columns)}"
        raise BalafError(cause, place=(key,))
    items = _items(grid, columns.item, keys.items_by, data)
    answers, notices = standing_answers(
        grid, columns, items, lambda column: _replies(grid, column, data.classes, keys)
    )
    notices = [*grid.notices, *notices]
    if unused := items.count(None):
        notices.append(
            f"Not used: {counted(unused, 'answer')} in {grid.path.name} about items outside the "
            "pool, such as those of the test set."
        )
    return {name: Answers.of(own) for name, own in answers.items()}, notices


def _items(grid: Grid, column: TableColumn, by: str | None, data: Dataset) -> list[int | None]:
    """Return each answer's item of the pool. A cell is an ID or a path, or a row counted from 0."""
    cells, codes = column.coded
    keys, (pool, count) = [*map(name_key, cells)], data.pool_rows
    as_rows = {k: int(k) for k in keys if k.isdecimal() and len(k) < 10 and int(k) < count}
    ids = {name_key(data.source(item)): int(row) for item, row in enumerate(pool)}
    has_ids = bool(data.identity and data.identity.columns.id)
    if data.identity and has_ids:
        ids = {name_key(data.identity.source(row)): row for row in range(count)}
    as_ids = {key: ids[key] for key in keys if key in ids}
    are_names = any(not key.isdecimal() for key in as_ids)
    # An ID that the table lacks may be that of a deleted row, unless it is the first row's 0.
    fit_as_ids = has_ids and 2 * len(as_ids) > len(as_rows) and ("0" in as_ids or "0" not in keys)
    if by is None and fit_as_ids and len(as_rows) == len({*keys}) and as_ids != as_rows:
        raise BalafError(
            f"the items of {grid.path.name} may be IDs, or rows counted from 0. "
            'Set items_by = "id" or "row".',
            place=("items_by",),
            fix=Fix("They are IDs", ("items_by",), "id"),
        )
    if by == "id" or are_names or (by is None and has_ids and len(as_ids) > len(as_rows)):
        rows, unfit = as_ids, [key for key in keys if not key or not as_ids]
        cause = "which is no ID."
    else:
        rows, unfit = as_rows, [key for key in keys if key not in as_rows]
        cause = f"and the rows of the data are counted from 0 to {count - 1:,}."
    if unfit:
        raise grid.fault(column, codes.tolist().index(keys.index(unfit[0])), cause)
    items = data.items_at(rows)
    return [items.get(keys[code]) for code in codes.tolist()]


def _replies(
    grid: Grid, column: TableColumn, classes: tuple[str, ...], keys: AnswerKeys
) -> list[Reply]:
    cells, codes = column.coded
    meant: dict[str, Reply] = dict.fromkeys(unknown_keys(keys), ABSTAIN)
    meant |= {name_key(name): label for label, name in enumerate(classes)}
    found: list[Reply] = []
    for code, cell in enumerate(cells):
        reply = classes.index(cell) if cell in classes else meant.get(name_key(cell))
        if reply is None:
            cause = f"which is not a class. {nearest(cell, classes)} For ⊥, list it in unknown."
            raise grid.fault(column, codes.tolist().index(code), cause)
        found.append(reply)
    return [found[code] for code in codes.tolist()]
