"""Numbers are read as people write them.

A column is judged by the shapes of its cells, which are few: 28,7 and 31,2 are both "99,9".
"""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from balaf_gui.core.arrays import Floats
from balaf_gui.core.errors import BalafError, Fix
from balaf_gui.datasets.tables.grid import BREAK, Grid, TableColumn

MARKS = {".": "point", ",": "comma"}
_OTHER = {".": ",", ",": "."}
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
    for mark, group in _OTHER.items()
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
CellSort = Literal["missing", "number", "date", "word"]
"""A cell such as "<5", "(12)" or "3 kg" is meant as a number, and is counted as one."""


class CellShapes(NamedTuple):
    counts: Counter[str]
    sorts: Counter[CellSort]
    unit: tuple[str, str]
    """This stands before and after every number, such as ("", " kg"). The shapes lack it."""
    are_numbers: bool
    """The column is meant as numbers, even if some cells are not."""


def is_number(cell: str) -> bool:
    return bool(_marks(cell[: _LONGEST + 1].translate(_SIGNS)))


def is_missing(cell: str) -> bool:
    return cell.casefold() in _MISSING


def shapes(column: TableColumn) -> CellShapes:
    return column.cache.get("shapes", lambda: _count_shapes(column))


def _sort(shape: str) -> CellSort:
    if len(shape) > _LONGEST or is_missing(shape):
        return "missing" if is_missing(shape) else "word"
    if not _marks(shape) and _DATE.fullmatch(shape):
        return "date"
    is_meant = _marks(shape) or _NEARLY.fullmatch(shape) or _UNIT.fullmatch(shape)
    return "number" if is_meant else "word"


def _marks(shape: str) -> list[str]:
    return [mark for mark in MARKS if len(shape) <= _LONGEST and _WRITTEN[mark].fullmatch(shape)]


def _plain(column: TableColumn, unit: tuple[str, str]) -> str:
    text = f"{BREAK}{column.joined}{BREAK}"
    for code, plain in _SIGNS.items():  # Beyond ASCII, this is much quicker than `translate`.
        text = text.replace(chr(code), chr(plain))
    return text.replace(BREAK + unit[0], BREAK).replace(unit[1] + BREAK, BREAK)


def _shape_of_each(column: TableColumn, unit: tuple[str, str]) -> list[str]:
    plain = _plain(column, unit)
    for start in (BREAK, f"{BREAK}-", f"{BREAK}+"):  # A first 0 shows that 0,125 has no thousands.
        plain = plain.replace(f"{start}0", f"{start}\1")
    return plain[1:-1].translate(_DIGITS).split(BREAK)


def _count_shapes(column: TableColumn) -> CellShapes:
    counts = Counter(_shape_of_each(column, unit := ("", "")))
    found = (_UNIT.fullmatch(shape[:_LONGEST]) for shape in counts if not is_missing(shape))
    units = {(each["before"] or "", each["after"] or "") if each else unit for each in found}
    if len(units) == 1 and unit not in units:
        counts = Counter(_shape_of_each(column, unit := units.pop()))
    sorts, kinds_of_word = Counter[CellSort](), 0
    for shape, count in counts.items():
        sorts[sort := _sort(shape)] += count
        kinds_of_word += sort == "word"
    enough = sorts["word"] / (10 if kinds_of_word <= 2 else 1)
    return CellShapes(counts, sorts, unit, 0 < sorts["number"] >= enough)


def _fault(grid: Grid, column: TableColumn, wrong: set[str], cause: str) -> BalafError:
    each = _shape_of_each(column, shapes(column).unit)
    return grid.fault(column, next(row for row, shape in enumerate(each) if shape in wrong), cause)


def decimal_mark(grid: Grid, columns: Sequence[TableColumn], hint: str | None = None) -> str | None:
    """Return the mark that the cells show. 1,234 shows none, so others have to settle it."""
    shown, doubtful = Counter[str](), Counter[str]()
    for column in columns:
        for shape, count in shapes(column).counts.items():
            marks, signs = _marks(shape), re.findall("[.,]", shape)
            if len(marks) == 1:  # 1.234,5 leaves no doubt, and 2,5 could be a slip.
                shown[marks[0]] += count * (len(grid) * len(columns) if len(signs) > 1 else 1)
            elif marks and signs:
                doubtful[signs[0]] += count
    usual = "," if grid.layout.separator == ";" else "."
    mark = max(MARKS, key=lambda each: (shown[each], each == (hint or usual)))
    if shown:
        return mark if shown[mark] >= doubtful[_OTHER[mark]] else None
    return hint or ("." if not doubtful or (usual == "." and not doubtful[","]) else None)


def has_thousands(column: TableColumn, mark: str | None) -> bool:
    return any(mark and _OTHER[mark] in shape for shape in shapes(column).counts if _marks(shape))


def read_like(first: Grid, name: str, grid: Grid, mark: str | None) -> Floats:
    """Read a column of numbers, which must have the unit that it has in the first table."""
    column, unit = grid.column(name), shapes(first.column(name)).unit
    values = column.cache.get(("read", mark), lambda: _read(grid, column, mark))
    if shapes(column).unit != unit and not np.isnan(values).all():
        cause = f"in another unit than {first.path.name} has."
        raise grid.fault(column, int(np.argmin(np.isnan(values))), cause)
    return values


def _read(grid: Grid, column: TableColumn, mark: str | None) -> Floats:
    """Return the values, with NaN where one is missing. The first odd cell raises an error."""
    counts, sorts, unit, _ = shapes(column)
    if not mark and (doubtful := [s for s in counts if _marks(s) and {*s} & {*MARKS}]):
        shape = max(doubtful, key=lambda each: len(_marks(each)))
        sign = "," if "," in shape else "."
        cause = f"where the {MARKS[sign]} may mark decimals or thousands. Set decimal to "
        error = _fault(grid, column, {shape}, f'{cause}"{sign}" or "{_OTHER[sign]}".')
        error.fix = Fix(f"The {MARKS[sign]} marks decimals", ("decimal",), sign)
        raise error
    mark = mark or "."
    wrong = {shape for shape in counts if not is_missing(shape) and mark not in _marks(shape)}
    if grid.sheets and mark == ",":  # A workbook's own numbers come with a point.
        wrong |= {shape for shape in counts if "." in shape and "." in _marks(shape)}
    if wrong:
        raise _fault(grid, column, wrong, f"which is not a number such as 1234{mark}5.")
    plain = _plain(column, unit)[1:-1]
    if sorts["missing"]:
        plain = BREAK.join(["nan" if is_missing(cell) else cell for cell in plain.split(BREAK)])
    for sign in (_OTHER[mark], " ", "'"):
        plain = plain.replace(sign, "")
    values = np.fromiter(map(float, plain.replace(",", ".").split(BREAK)), float, len(grid))
    for row in np.flatnonzero(np.abs(values) > _LARGEST)[:1].tolist():
        raise grid.fault(column, row, f"which is beyond ±{_LARGEST:g}.")
    return values
