"""Numbers as people write them.

A column is judged by the shapes of its cells, which are few: 28,7 and 31,2 are both "99,9".
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from balaf_gui.core.arrays import Floats
from balaf_gui.core.errors import Fix
from balaf_gui.datasets.tables.grid import BREAK, Column, Grid

MARKS = {".": "point", ",": "comma"}
_LARGEST = 1e15
_LONGEST = 100
_MISSING = {"", "na", "n/a", "n.a.", "nan", "null", "none", "missing", "?", "-", "--", "—", "."}
_SIGNS = str.maketrans("−–－＋．，０１２３４５６７８９\xa0\u202f\u2009’", "---+.,0123456789   '")
_DIGITS = str.maketrans("0123456789\1", "99999999990")
_WRITTEN = {
    mark: re.compile(
        rf"[+-]?(([0-9]+|[1-9][0-9]{{0,2}}([{group} '][0-9]{{3}})+)([{mark}][0-9]*)?"
        rf"|[{mark}][0-9]+)([eE][+-]?[0-9]+)?"
    )
    for mark, group in (".,", ",.")
}
_UNIT = re.compile(
    r"(?P<before>[$€£¥] ?)?(?P<number>[-+.,' 0-9]*[0-9])"
    r"(?P<after> ?(?:[%$€£¥°]|[kmcµ]?[gmls]\b)\S{0,3}| [^\W\d]{1,8})?"
)
_NEARLY = re.compile(r"[-+(<>≤≥~'$€£¥ ]*[0-9][0-9.,' ]*[-+)*%]?|[+-]?(inf|infinity|∞)", re.I)
_DATE = re.compile(
    r"(\d{4}([-/.])\d\d?\2\d\d?|\d\d?([-/.])\d\d?\3\d\d(\d\d)?|\d\d?[ -][a-z]{3,9}[ -]\d{2,4}"
    r"|[a-z]{3,9} \d\d?, \d{4})([ T,]+\d\d?:\d\d.*)?|\d+:\d\d(:\d\d[.\d]*)?( ?[ap]m)?",
    re.IGNORECASE,
)


class Sort(Enum):
    MISSING = auto()
    NUMBER = auto()
    NEARLY = auto()
    """Meant as a number, such as "<5", "(12)" or "3 kg"."""
    DATE = auto()
    WORD = auto()


class Shapes(NamedTuple):
    counts: Counter[str]
    sorts: Counter[Sort]
    """Of the cells."""
    unit: tuple[str, str]
    """What stands before and after every number, such as ("", " kg"). It is not in the shapes."""

    @property
    def are_numbers(self) -> bool:
        """Whether the column is meant as numbers, even if some cells are not."""
        numbers, words = self.sorts[Sort.NUMBER] + self.sorts[Sort.NEARLY], self.sorts[Sort.WORD]
        if not numbers or numbers >= words:
            return numbers > 0
        return 10 * numbers >= words and sum(sort(s) is Sort.WORD for s in self.counts) <= 2


def is_number(cell: str) -> bool:
    return sort(cell[: _LONGEST + 1].translate(_SIGNS)) is Sort.NUMBER


def is_missing(cell: str) -> bool:
    return cell.casefold() in _MISSING


@lru_cache(maxsize=4096)
def sort(shape: str) -> Sort:
    if len(shape) > _LONGEST:
        return Sort.WORD
    if is_missing(shape):
        return Sort.MISSING
    if _marks(shape):
        return Sort.NUMBER
    if _DATE.fullmatch(shape):
        return Sort.DATE
    return Sort.NEARLY if _NEARLY.fullmatch(shape) or _UNIT.fullmatch(shape) else Sort.WORD


def shapes(column: Column) -> Shapes:
    return column.once("shapes", lambda: _count_shapes(column))


def _marks(shape: str) -> str:
    """The decimal marks with which it is a number."""
    return "".join(mark for mark in MARKS if _WRITTEN[mark].fullmatch(shape[: _LONGEST + 1]))


def _plain(column: Column, unit: tuple[str, str]) -> str:
    """With a break at each end."""
    text = f"{BREAK}{column.joined}{BREAK}"
    for code, plain in _SIGNS.items():  # Beyond ASCII, this is much quicker than `translate`.
        text = text.replace(chr(code), chr(plain))
    return text.replace(BREAK + unit[0], BREAK).replace(unit[1] + BREAK, BREAK)


def _shape_of_each(plain: str) -> list[str]:
    for start in (BREAK, f"{BREAK}-", f"{BREAK}+"):  # A first 0 shows that 0,125 has no thousands.
        plain = plain.replace(f"{start}0", f"{start}\1")
    return plain[1:-1].translate(_DIGITS).split(BREAK)


def _count_shapes(column: Column) -> Shapes:
    unit = ("", "")
    counts = Counter(_shape_of_each(_plain(column, unit)))
    units = set()
    for shape in counts:
        if not is_missing(shape):
            found = _UNIT.fullmatch(shape[:_LONGEST])
            units.add((found["before"] or "", found["after"] or "") if found else unit)
    if len(units) == 1 and unit not in units:
        unit = units.pop()
        counts = Counter(_shape_of_each(_plain(column, unit)))
    sorts: Counter[Sort] = Counter()
    for shape, count in counts.items():
        sorts[sort(shape)] += count
    return Shapes(counts, sorts, unit)


def _first_row(column: Column, wanted: set[str]) -> int:
    each = _shape_of_each(_plain(column, shapes(column).unit))
    return next(row for row, shape in enumerate(each) if shape in wanted)


def decimal_mark(grid: Grid, columns: Sequence[Column], hint: str | None = None) -> str:
    """The mark that the cells show. 1,234 shows none, and is refused if no others settle it."""
    shown: Counter[str] = Counter()
    doubtful: Counter[str] = Counter()
    for column in columns:
        for shape, count in shapes(column).counts.items():
            marks, signs = _marks(shape), re.findall("[.,]", shape)
            if len(marks) == 1:  # 1.234,5 leaves no doubt, and 2,5 could be a slip.
                shown[marks] += count * (len(grid) * len(columns) if len(signs) > 1 else 1)
            elif marks and signs:
                doubtful[signs[0]] += count
    usual = "," if grid.layout.separator == ";" else "."
    mark = max(MARKS, key=lambda each: (shown[each], each == (hint or usual)))
    other = _other(mark)
    if shown:
        is_settled = shown[mark] >= doubtful[other]
    else:
        is_settled = bool(hint) or not doubtful or (usual == "." and not doubtful[","])
    if is_settled:
        return mark if shown or doubtful else hint or "."
    sign = other if doubtful[other] else mark
    for column in columns:
        if both := {s for s in shapes(column).counts if sign in s and len(_marks(s)) == 2}:
            cause = (
                f"where the {MARKS[sign]} may mark decimals or thousands. Set decimal to "
                f'"{sign}" for decimals, or to "{_other(sign)}" for thousands.'
            )
            fix = Fix(f"The {MARKS[sign]} marks decimals", ("decimal",), sign)
            raise grid.fault(column, _first_row(column, both), cause, fix)
    return mark


def has_thousands(column: Column, mark: str) -> bool:
    return any(_other(mark) in s and sort(s) is Sort.NUMBER for s in shapes(column).counts)


def read_numbers(
    grid: Grid, column: Column, mark: str, way_out: Callable[[int], Fix | None]
) -> Floats:
    """NaN where a value is missing. `way_out` is given the row of a cell that is no number."""
    return column.once(("numbers", mark), lambda: _read(grid, column, mark, way_out))


def _read(grid: Grid, column: Column, mark: str, way_out: Callable[[int], Fix | None]) -> Floats:
    counts, sorts, unit = shapes(column)
    wrong = {s for s in counts if not is_missing(s) and mark not in _marks(s)}
    if grid.sheets and mark == ",":  # A workbook's own numbers come with a point.
        wrong |= {s for s in counts if "." in s and "." in _marks(s)}
    if wrong:
        row = _first_row(column, wrong)
        what = {
            Sort.NUMBER: f"but the table is read with a decimal {MARKS[mark]}",
            Sort.DATE: "which is a date or a time and not a number",
        }.get(sort(column[row].translate(_SIGNS)), f"which is not a number such as 1234{mark}5")
        advice = "Correct it, empty it if the value is missing, or give the column another role."
        if row == 0:
            advice += " If this line is not data, remove it or set header_row."
        raise grid.fault(column, row, f"{what}. {advice}", way_out(row))
    plain = _plain(column, unit)[1:-1]
    if sorts[Sort.MISSING]:
        plain = BREAK.join(["nan" if is_missing(cell) else cell for cell in plain.split(BREAK)])
    for sign in (_other(mark), " ", "'"):
        plain = plain.replace(sign, "")
    values = np.fromiter(map(float, plain.replace(",", ".").split(BREAK)), float, len(grid))
    for row in np.flatnonzero(np.abs(values) > _LARGEST)[:1].tolist():
        cause = f"which is beyond ±{_LARGEST:g}. Use larger units, or give the column another role."
        raise grid.fault(column, row, cause, way_out(row))
    return values


def _other(mark: str) -> str:
    return "," if mark == "." else "."
