"""One of a file's first records may name the columns, and those below it may describe them."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from balaf_gui.core.errors import BalafError, Fix
from balaf_gui.datasets.tables.grid import Record, folded
from balaf_gui.datasets.tables.numbers import is_missing, is_number

NO_HEADER = 0
_MAX_TITLES = 50
_USUAL_NAMES = {"text", "title", "review", "comment", "message", "sentence", "name", "id"}
_DECLARATION = re.compile(
    r'|\{"ImportId.*|[dcst]|(discrete|continuous|string|time|numeric|nominal|categorical|text'
    r"|int(eger)?|float|real|bool(ean)?|object|class|meta|ignore|weight)\d*( \w+=\S*)*"
)
"""Orange, Qualtrics and others put such a cell for each column under the header."""


class RowEvidence(NamedTuple):
    """This counts how the cells of a row compare with the cells below them."""

    over_numbers: int
    among_numbers: int
    recurring: int
    new: int

    @property
    def is_header(self) -> bool:
        if self.over_numbers > self.among_numbers or (self.over_numbers and not self.recurring):
            return True
        return not self.among_numbers and 0 < self.new >= self.recurring

    @property
    def is_data(self) -> bool:
        recurs = self.recurring > self.new or bool(self.recurring and self.among_numbers)
        return recurs and not self.is_header


def find_header(path: Path, records: Sequence[Record], expected: Sequence[str]) -> tuple[int, int]:
    """Return the header's line, or `NO_HEADER`, and how many records come before the table."""
    for at, (line, cells) in enumerate(records[:_MAX_TITLES] if expected else ()):
        if set(map(folded, expected)) <= set(map(folded, cells)):
            return line, at
    rows = [cells[:200] for _, cells in records]
    body = rows[len(rows) // 2 :]
    filled = Counter(index for row in body for index, cell in enumerate(row) if cell)
    used = sorted(index for index, count in filled.items() if 2 * count > len(body))
    needed = used[1:] if len(used) > 2 else used  # The column of row numbers has no name.
    spanning = [
        n for n, row in enumerate(rows[:_MAX_TITLES]) if all(any(row[i : i + 1]) for i in needed)
    ]
    at = spanning[0] if spanning else 0
    for later in spanning[1:]:  # A title may be as wide as the table, with a gap beneath it.
        if (seen := _compare(rows[later], rows[later + 1 :])).is_data:
            break
        if seen.is_header and records[later][0] > records[later - 1][0] + 1:
            at = later
            break
    seen, line = _compare(rows[at], rows[at + 1 :]), records[at][0]
    if not seen.is_data and (seen.is_header or _has_no_measurement(rows[at], seen)):
        return line, at
    for above in reversed(range(at)):  # The header has gaps, or the first rows do.
        if len(rows[above]) >= len(used) - 1 and _compare(rows[above], rows[at:]).is_header:
            return records[above][0], above
    if seen.is_data or not seen.new:
        return NO_HEADER, next(n for n, row in enumerate(rows) if len(row) >= len(used))
    cause = "this row holds numbers, so it may be data and not the names of the columns. Set "
    cause += f"header_row to {line} if it names them, or to 0 if no row does."
    fix = Fix("There is no header", ("header_row",), NO_HEADER)
    raise BalafError(cause, file=path, line=line, fix=fix)


def describing_rows(rows: Sequence[list[str]]) -> int:
    """Count the first rows under a header that hold descriptions, units or types, and not data."""
    for count in range(min(3, len(rows) - 2), 0, -1):
        row, below = rows[count - 1], rows[count:]
        seen = _compare(row, below)
        is_declared = all(map(_DECLARATION.fullmatch, row)) or row.count("Response") > 1
        is_question = seen.new > 1 and any(cell.endswith("?") for cell in row)
        is_wordy = _compare(row[:-1], below).over_numbers > 0  # A label may be any word.
        is_odd = len(row) > 1 and not (seen.recurring or seen.among_numbers)
        is_odd = is_odd and (is_declared or is_question or is_wordy)
        above = (_compare(other, below) for other in rows[: count - 1])
        if is_odd and not any(each.is_data or each.among_numbers for each in above):
            return count
    return 0


def _compare(row: list[str], below: Sequence[list[str]]) -> RowEvidence:
    over_numbers, among_numbers, recurring, new = 0, 0, 0, 0
    others = [other for other in below if other[: len(row)] != row]
    for index, cell in enumerate(row[:200]):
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
    return RowEvidence(over_numbers, among_numbers, recurring, new)


def _has_no_measurement(row: list[str], seen: RowEvidence) -> bool:
    """Years, wavelengths and the names that pandas gives are numbers, and yet name columns."""
    if not seen.among_numbers:
        return True
    numbers = [int(cell) if cell.isdecimal() else -1 for cell in row if is_number(cell)]
    steps = [after - before for before, after in pairwise(numbers)]
    is_telling = seen.new or len(steps) > 3 or set(steps) == {1} or 1800 < numbers[0] < 2200
    return min(numbers) >= 0 and min(steps, default=1) > 0 and bool(is_telling)
