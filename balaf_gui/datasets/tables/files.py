"""A table with its test file: each column through both, as what its role makes of it."""

import os
import re
from functools import cached_property, partial
from pathlib import Path

import numpy as np

from balaf_gui.core.arrays import Floats
from balaf_gui.core.errors import BalafError, Fix, listed
from balaf_gui.core.files import beside
from balaf_gui.core.limits import MAX_ROWS
from balaf_gui.core.progress import Progress
from balaf_gui.datasets.tables.grid import BREAK, Column, Grid, Layout, folded, quoted
from balaf_gui.datasets.tables.header import NO_HEADER
from balaf_gui.datasets.tables.keys import TableKeys
from balaf_gui.datasets.tables.numbers import (
    MARKS,
    Sort,
    decimal_mark,
    has_thousands,
    is_missing,
    read_numbers,
    shapes,
)
from balaf_gui.datasets.tables.reading import read_grid
from balaf_gui.datasets.tables.roles import FEATURES, Role, find_roles
from balaf_gui.datasets.tables.workbook import NO_RESULT

_ERROR = re.compile(
    r"\0(#(N/A|NV|(DIV/0|VALUE|WERT|REF|NUM|NULL|SPILL|CALC)!|NAME\?)" rf"|{NO_RESULT})\0"
)
_DATE = re.compile(r"\0\d{4}-\d\d-\d\d[ \0]")
_YES_OR_NO = dict.fromkeys(("yes", "y", "true", "t", "x", "⊥"), 1.0) | dict.fromkeys(
    ("no", "n", "false", "f", ""), 0.0
)


class Files:
    def __init__(self, keys: TableKeys, folder: Path, progress: Progress) -> None:
        if not keys.path:
            raise BalafError("choose a table.", place=("path",))
        self.keys, self.progress, self._folder = keys, progress, folder
        self.first = read_grid(self._existing("path"), keys.layout, progress)
        self.roles = find_roles(self.first, keys, progress)

    @cached_property
    def grids(self) -> list[Grid]:
        """The keys describe the first file. The test file's form is detected on its own."""
        if not self.keys.test_path or self.keys.unlabelled:
            return [self.first]
        header = NO_HEADER if self.first.layout.header_row == NO_HEADER else None
        asked = Layout(header_row=header, sheet=self.keys.test_sheet)
        names = self.roles.having(Role.LABEL, *FEATURES)
        try:
            test = read_grid(self._existing("test_path"), asked, self.progress, names)
            if test.notices and self.keys.encoding and test.layout.encoding != self.keys.encoding:
                test = self._in_stated_encoding(test, asked, names)
        except BalafError as error:
            error.fix = None
            raise
        if len(self.first) + len(test) > MAX_ROWS:
            cause = f"and the pool have more than {MAX_ROWS:,} rows together, which is the limit."
            raise BalafError(cause, file=test.path)
        return [self.first, test]

    @cached_property
    def mark(self) -> str:
        """The decimal mark of the first file."""
        return self.keys.mark or decimal_mark(self.first, self._number_columns(self.first))

    def columns(self, name: str) -> list[Column]:
        return [self.checked(grid, name) for grid in self.grids]

    def checked(self, grid: Grid, name: str) -> Column:
        """The column, if it holds nothing that a spreadsheet left there by mistake."""
        column, role = grid.column(name), self.roles.of[name]
        text = f"{BREAK}{column.joined}{BREAK}"
        if found := _ERROR.search(text):
            cause = "which is a spreadsheet's error. Correct it, or empty the cell."
            if found[1] == NO_RESULT:
                cause = "a formula with no result yet. Open and save the file in a spreadsheet."
        elif grid.sheets and role != Role.TEXT and not self._may_hold_dates(column, role):
            found = _DATE.search(text)
            cause = "a date, which a spreadsheet may have made out of what was typed. Retype it."
        if found:
            row = text.count(BREAK, 0, found.start())
            raise grid.fault(column, row, cause, self._ignoring(name) if role in FEATURES else None)
        return column

    def numbers(self, name: str) -> Floats:
        """NaN where a value is missing."""
        columns, parts = self.columns(name), []
        for grid, column, mark in zip(self.grids, columns, self._marks, strict=True):
            parts.append(read_numbers(grid, column, mark, partial(self._way_out, grid, name)))
            if shapes(column).unit != shapes(columns[0]).unit and not np.isnan(parts[-1]).all():
                cause = f"in another unit than {self.first.path.name} has. Write them alike."
                raise grid.fault(column, int(np.argmin(np.isnan(parts[-1]))), cause)
        return np.concatenate(parts)

    def chances(self, name: str) -> Floats:
        """Of the first file."""
        column = self.checked(self.first, name)
        cells, codes = column.coded
        chances = np.array([_chance(cell) for cell in cells])[codes]
        for row in np.flatnonzero(~((chances >= 0) & (chances <= 1)))[:1].tolist():
            cause = "which is not yes or no, true or false, or a chance from 0 to 1. Correct it."
            raise self.first.fault(column, row, cause, self._ignoring(name, Role.ABSTENTION))
        return chances

    def notices(self) -> list[str]:
        notices = [each for grid in self.grids for each in grid.notices] + [*self.roles.notices]
        for grid, mark in zip(self.grids, self._marks, strict=True):
            grouped = [c.name for c in self._number_columns(grid) if has_thousands(c, mark)]
            if grouped and not self.keys.decimal:
                notices.append(
                    f"{grid.path.name} has a decimal {MARKS[mark]}, so the other mark was read as "
                    f"thousands in {listed(quoted(grouped))}."
                )
        if self.keys.test_path and self.keys.unlabelled:
            notices.append("The table has no labels, so the test file is not used.")
        return list(dict.fromkeys(notices))

    @cached_property
    def _marks(self) -> list[str]:
        marks = [self.mark]
        for test in self.grids[1:]:
            hint = self.mark if test.layout.separator == self.first.layout.separator else None
            try:
                marks.append(decimal_mark(test, self._number_columns(test), hint))
            except BalafError:
                if not self.keys.mark:
                    raise
                marks.append(self.keys.mark)
        return marks

    def _number_columns(self, grid: Grid) -> list[Column]:
        return [grid.column(name) for name in self.roles.having(Role.NUMBER)]

    def _in_stated_encoding(self, test: Grid, asked: Layout, names: list[str]) -> Grid:
        """Old encodings cannot be told apart for sure, so one that is stated holds for both."""
        encodings = (self.keys.encoding, test.layout.encoding)
        if any((name or "utf").lower().startswith("utf") for name in encodings):
            return test
        stated = asked._replace(encoding=self.keys.encoding)
        return read_grid(test.path, stated, self.progress, names)

    def _may_hold_dates(self, column: Column, role: Role) -> bool:
        sorts = shapes(column).sorts
        return role != Role.LABEL and sorts[Sort.DATE] + sorts[Sort.MISSING] == sorts.total()

    def _existing(self, key: str) -> Path:
        path = beside(self._folder, getattr(self.keys, key))
        if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on a name that is too long)
            raise BalafError(f"there is no file {path}.", place=(key,))
        return path

    def _ignoring(self, name: str, role: Role = Role.IGNORED) -> Fix | None:
        if role != Role.IGNORED and getattr(self.keys, role):
            return None
        return Fix("Leave the column out", ("ignore",), [*(self.keys.ignore or ()), name])

    def _way_out(self, grid: Grid, name: str, row: int) -> Fix | None:
        columns = self._number_columns(grid)
        if grid is self.first and row == 0 and all(c[0][:1].isalpha() for c in columns):
            return Fix("This line is the header", ("header_row",), grid.lines[0])
        if len(self.first.column(name).coded[0]) > min(20, len(self.first) / 2):
            return self._ignoring(name)
        categories = [*(self.keys.categories or ()), name]
        return Fix("Read the column as categories", ("categories",), categories)


def _chance(cell: str) -> float:
    """NaN if it is none."""
    text = folded(cell).replace(",", ".")
    if text in _YES_OR_NO or is_missing(text):
        return _YES_OR_NO.get(text, 0.0)
    try:
        return float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        return np.nan
