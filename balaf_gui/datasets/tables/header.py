"""Which of a file's first records names the columns."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from balaf_gui.core.errors import BalafError, Fix
from balaf_gui.datasets.tables.grid import Record, folded
from balaf_gui.datasets.tables.numbers import is_missing, is_number

NO_HEADER = 0
_MAX_TITLES = 50
_MAX_COMPARED = 200
_USUAL_NAMES = {"text", "title", "review", "comment", "message", "sentence", "name", "id"}


def header_line(path: Path, records: Sequence[Record], expected: Sequence[str] = ()) -> int:
    """The first row that spans the table, unless it is like the rows below it."""
    wanted = set(map(folded, expected))
    for line, cells in records[:_MAX_TITLES] if wanted else ():
        if wanted <= set(map(folded, cells)):
            return line
    rows = [cells[:_MAX_COMPARED] for _, cells in records]
    body = rows[len(rows) // 2 :]
    filled = Counter(index for row in body for index, cell in enumerate(row) if cell)
    used = sorted(index for index, count in filled.items() if 2 * count > len(body))
    needed = used[1:] if len(used) > 2 else used  # The column of row numbers has no name.
    spanning = [
        at
        for at, row in enumerate(rows[:_MAX_TITLES])
        if all(index < len(row) and row[index] for index in needed)
    ]
    at = spanning[0] if spanning else 0
    for later in spanning[1:]:  # A title as wide as the table, with a gap beneath it.
        has_gap = records[later][0] > records[later - 1][0] + 1
        if _likeness(rows[later], rows[later + 1 :]) == "data":
            break
        if has_gap and _likeness(rows[later], rows[later + 1 :]) == "names":
            at = later
            break
    likeness = _likeness(rows[at], rows[at + 1 :])
    if likeness in ("names", "unknown"):
        return records[at][0]
    if likeness == "numbers" and _counts_up(rows[at]):  # Years, or the names that pandas gives.
        return records[at][0]
    if at:  # The header has gaps, or the first rows do.
        above = (n for n in reversed(range(at)) if _likeness(rows[n], rows[at:]) == "names")
        nearest = next(above, None)
        if nearest is not None:
            return records[nearest][0]
    if likeness == "data" and not at:
        return NO_HEADER
    raise BalafError(
        "this row holds numbers, so it may be data and not the names of the columns. Set "
        f"header_row to {records[at][0]} if it names them, or to 0 if no row does.",
        file=path,
        line=records[at][0],
        fix=Fix("There is no header", ("header_row",), NO_HEADER),
    )


def _likeness(row: list[str], below: Sequence[list[str]]) -> str:
    """If the rows below show which it is, "names" or "data". Else "numbers" or "unknown"."""
    over_numbers, among_numbers, recurring, new = 0, 0, 0, 0
    others = [other for other in below if other[: len(row)] != row]
    for index, cell in enumerate(row):
        cells = [other[index] for other in others if index < len(other) and other[index]]
        values = [each for each in cells[:30] if not is_missing(each)]
        if not cell or not cells:
            continue
        if 2 * sum(map(is_number, values)) > len(values):
            among_numbers += is_number(cell)
            over_numbers += not (is_number(cell) or is_missing(cell))
        elif folded(cell) in set(map(folded, set(cells))):
            recurring += 1
        elif 2 * len(set(cells)) <= len(cells) or folded(cell) in _USUAL_NAMES:
            new += 1
    if over_numbers > among_numbers or (over_numbers and not recurring):
        return "names"
    if recurring > new or (recurring and among_numbers):
        return "data"
    return "numbers" if among_numbers else "names" if new else "unknown"


def _counts_up(row: list[str]) -> bool:
    numbers = [cell for cell in row if is_number(cell)]
    if not all(cell.isdecimal() for cell in numbers):
        return False
    return all(int(before) < int(after) for before, after in pairwise(numbers))
