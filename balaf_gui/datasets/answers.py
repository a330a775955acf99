"""A table of real answers has a row for each item and labeller. An empty answer is ⊥."""

from balaf_gui.core.data import CrowdAnswers, Dataset
from balaf_gui.core.errors import nearest
from balaf_gui.core.events import ABSTAIN, Reply
from balaf_gui.core.words import counted
from balaf_gui.datasets.base import Request
from balaf_gui.datasets.tables.grid import Grid, TableColumn, TableLayout
from balaf_gui.datasets.tables.names import EMPTY, name_key, read_names
from balaf_gui.datasets.tables.reading import read_grid

COLUMNS = ("item", "labeller", "answer")
_ABSTENTIONS = ("", "⊥", "I don't know", "I don’t know")
_MAX_NAME = 200


def read_answers(name: str, data: Dataset, request: Request) -> tuple[CrowdAnswers, list[str]]:
    """Return the answers about the pool, with notices of what was merged or left out."""
    grid = read_grid(name, TableLayout(), request, names=COLUMNS)
    item_column, answer_column = grid.column("item"), grid.column("answer")
    labeller_column = grid.find("labeler") or grid.column("labeller")
    names, people, merged = read_names([labeller_column])
    items, replies = _items(grid, item_column, data), _replies(grid, answer_column, data.classes)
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
    return answers, notices


def _items(grid: Grid, column: TableColumn, data: Dataset) -> list[int | None]:
    """Return each row's item of the pool. A cell is a row of the data, or else an ID or a path."""
    cells, codes = column.coded
    pool_rows, row_count = data.pool_rows
    by_row = {row: item for item, row in enumerate(pool_rows.tolist())}
    keys = [name_key(cell) for cell in cells]
    by_source: dict[str, int] = {}
    if not all(key.isdecimal() for key in keys):
        by_source = {name_key(data.source(item)): item for item in range(len(pool_rows))}
    are_names = any(key in by_source and not key.isdecimal() for key in keys)
    found = []
    for code, key in enumerate(keys):
        if are_names and key:
            found.append(by_source.get(key))
        elif key.isdecimal() and len(key) < 10 and int(key) < row_count:
            found.append(by_row.get(int(key)))
        else:
            cause = f"and the rows of the data are counted from 0 to {row_count - 1:,}."
            raise grid.fault(column, codes.tolist().index(code), cause)
    return [found[code] for code in codes.tolist()]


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
