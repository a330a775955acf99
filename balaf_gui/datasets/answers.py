"""A table of real answers has a row for each item and labeller. An empty answer is ⊥."""

from balaf_gui.core.answers import Answers, CrowdAnswers
from balaf_gui.core.data import Dataset
from balaf_gui.core.errors import BalafError, Fix, nearest
from balaf_gui.core.events import ABSTAIN, Reply
from balaf_gui.core.words import counted
from balaf_gui.datasets.base import Request
from balaf_gui.datasets.tables.grid import Grid, TableColumn, TableLayout
from balaf_gui.datasets.tables.names import EMPTY, name_key, read_names
from balaf_gui.datasets.tables.reading import read_grid

COLUMNS = ("item", "labeller", "answer")
_ABSTENTIONS = ("", "⊥", "I don't know", "I don’t know")
_MAX_NAME = 200


def read_answers(
    name: str, items_by: str | None, data: Dataset, request: Request
) -> tuple[CrowdAnswers, list[str]]:
    """Return the answers about the pool, with notices of what was merged or left out."""
    grid = read_grid(name, TableLayout(), request, names=COLUMNS)
    item_column, answer_column = grid.column("item"), grid.column("answer")
    labeller_column = grid.find("labeler") or grid.column("labeller")
    names, people, merged = read_names([labeller_column])
    items = _items(grid, item_column, items_by, data)
    replies = _replies(grid, answer_column, data.classes)
    answers: dict[str, dict[int, Reply]] = {name: {} for name in names}
    for row, (item, person, reply) in enumerate(zip(items, people.tolist(), replies, strict=True)):
        labeller = names[person]
        if labeller == EMPTY or len(labeller) > _MAX_NAME:
            cause = f"and each answer needs a labeller's name of up to {_MAX_NAME} characters."
            raise grid.fault(labeller_column, row, cause)
        if item is not None and answers[labeller].setdefault(item, reply) != reply:
            cause = f'but "{labeller}" has given this item another answer above. Keep one of them.'
            raise grid.fault(answer_column, row, cause)
    notices = [*grid.notices, *merged]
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


def _replies(grid: Grid, column: TableColumn, classes: tuple[str, ...]) -> list[Reply]:
    cells, codes = column.coded
    meant: dict[str, Reply] = dict.fromkeys(map(name_key, _ABSTENTIONS), ABSTAIN)
    meant |= {name_key(name): label for label, name in enumerate(classes)}
    found: list[Reply] = []
    for code, cell in enumerate(cells):
        reply = classes.index(cell) if cell in classes else meant.get(name_key(cell))
        if reply is None:
            cause = f"which is not a class. {nearest(cell, classes)} An empty answer is ⊥."
            raise grid.fault(column, codes.tolist().index(code), cause)
        found.append(reply)
    return [found[code] for code in codes.tolist()]
