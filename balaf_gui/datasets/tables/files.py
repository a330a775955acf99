"""A table is opened with its test file, and each of its columns is given a role."""

import os
from functools import cached_property, partial
from pathlib import Path

import numpy as np

from balaf_gui.core.arrays import Floats
from balaf_gui.core.errors import BalafError, Fix
from balaf_gui.core.limits import MAX_CLASSES
from balaf_gui.datasets.base import Request
from balaf_gui.datasets.tables import numbers, roles
from balaf_gui.datasets.tables.grid import Grid, TableColumn, TableLayout, quoted, require_room
from balaf_gui.datasets.tables.header import NO_HEADER
from balaf_gui.datasets.tables.items import ItemTable, item_table
from balaf_gui.datasets.tables.keys import TableKeys
from balaf_gui.datasets.tables.names import tally
from balaf_gui.datasets.tables.reading import read_grid
from balaf_gui.datasets.tables.roles import FEATURES, OF_ANSWERS, SINGLE, Role

_RECORD = "a record of the labelling can give the answer away"
_COUNTER = "a count of the rows can give the class away"
_NEW = "the answers began without it. To use a new column, list it in `features`"


class TableFiles:
    def __init__(self, keys: TableKeys, request: Request, grid: Grid | None = None) -> None:
        """A grid that is given stands in for the file."""
        self.keys, self.request = keys, request
        if grid is None and not keys.path:
            raise BalafError("choose a table.", place=("path",))
        if grid is None:
            grid = read_grid(keys.path or "", keys.layout, request)
        self.table = table = self._item_table(grid)
        self.first = table.grid
        self.notices = list(self.first.notices)
        self.mark = keys.mark
        stated = [role for role in Role if role not in OF_ANSWERS]
        given = {name: role for role in stated for name in self._named_by(role.value)}
        if table.label and (table.roles or not keys.label):
            given = {n: role for n, role in given.items() if role != Role.LABEL}
            given[table.label] = Role.LABEL
        features = self._named_by("features")
        records = [name for name in table.records if name not in (*given, *features)]
        unfit = dict.fromkeys(records, _RECORD) | dict(table.barred)
        given |= dict.fromkeys(unfit, Role.IGNORED)
        for index, column in enumerate(self.first.columns.values()):
            request.progress("Looking at the columns", index / len(self.first.columns))
            numbers.shapes(column)
            role = None if column.name in (*given, *features) else roles.role_by_name(column)
            if role and role not in given.values():
                given[column.name] = role
                self.notices.append(f'Column "{column.name}" is the {role}, and is no feature.')
        then = request.columns
        free = [c for c in self.first.columns.values() if c.is_named and c.name not in given]
        if Role.LABEL not in given.values() and not keys.unlabelled and free:
            known = [c.name for c in free if then and c.name == then.label]
            given[known[0] if known else self._guess_label(free, features)] = Role.LABEL
        for name in (name for name in features if given.get(name) in SINGLE):
            cause = f'"{name}" is the {given[name]}, so it is no feature.'
            raise BalafError(cause, place=("features",))
        self.roles = dict.fromkeys(features, Role.IGNORED)
        """Every column has one, in the order of `features` and then of the file."""
        left_out: dict[str, list[str]] = {}
        for name, column in self.first.columns.items():
            why = None if features or name in given else self._why_left_out(column)
            if why := unfit.get(name, why):
                left_out.setdefault(why, []).append(name)
            if why or (features and name not in features and given.get(name) not in SINGLE):
                given[name] = Role.IGNORED
            is_declared = name in self.first.categories and not request.old_rules
            kind = Role.CATEGORY if is_declared else None
            self.roles[name] = given.get(name) or kind or roles.kind_of(column)
        self._leave_out_counters(features, left_out)
        for why, names in left_out.items():
            self.notices.append(f"BALAF does not learn from {quoted(names)}: {why}.")

    def _item_table(self, grid: Grid) -> ItemTable:
        if self.request.old_rules:
            return ItemTable(grid)
        return self.request.kept("items", 4).get(
            (grid, self.keys), lambda: item_table(grid, self.keys)
        )

    def _why_left_out(self, column: TableColumn) -> str | None:
        why, then = roles.why_useless(column, self.first), self.request.columns
        if then and all(map(self.first.find, then.features)):
            is_new = column not in map(self.first.find, then.features)
            return (why or _NEW) if is_new else None
        return why

    def _leave_out_counters(self, features: list[str], left_out: dict[str, list[str]]) -> None:
        """Data is often sorted by class, and a row's number then gives its class away."""
        for name in () if features or self.request.old_rules else self.having(Role.NUMBER):
            column = self.first.columns[name]
            if roles.is_counter(column, self.first) and len(self.having(*FEATURES)) > 1:
                self.roles[name] = Role.IGNORED
                left_out.setdefault(_COUNTER, []).append(name)

    def having(self, *wanted: Role) -> list[str]:
        return [name for name, role in self.roles.items() if role in wanted]

    def one(self, role: Role) -> str | None:
        return next(iter(self.having(role)), None)

    @property
    def ids(self) -> list[TableColumn]:
        return roles.id_columns(self.first, self.having(Role.IGNORED))

    def columns(self, name: str) -> list[TableColumn]:
        return [grid.column(name) for grid in self.grids]

    @cached_property
    def grids(self) -> list[Grid]:
        """The keys describe the first file. The test file's form is detected on its own."""
        if self.keys.test_path and self.keys.unlabelled:
            self.notices.append("The table has no labels, so the test file is not used.")
        if not self.keys.test_path or self.keys.unlabelled:
            return [self.first]
        names = self.having(Role.LABEL, *FEATURES)
        return [self.first, self._second_file(self.keys.test_path, self.keys.test_sheet, names)]

    def replace_test_file(self, path: Path) -> Grid:
        """Read new rows, which need no labels. Their cells must fit the roles that are settled."""
        if not os.path.isfile(path):  # noqa: PTH113 (never raises)
            raise BalafError("is no file. The answers are about a table's rows.", file=path)
        self.read_numbers()
        self.keys = self.keys.model_copy(update={"numbers": tuple(self.having(Role.NUMBER))})
        self.grids = [self.first, self._second_file(str(path), None, self.having(*FEATURES))]
        return self.grids[1]

    def _second_file(self, path: str, sheet: str | None, names: list[str]) -> Grid:
        header = NO_HEADER if self.first.layout.header_row == NO_HEADER else None
        asked = TableLayout(header_row=header, sheet=sheet)
        read = partial(read_grid, path, request=self.request, key="test_path")
        try:
            test = read(asked, names=names)
            encodings = self.keys.encoding or "utf", test.layout.encoding or "utf"
            if "utf" not in "".join(encodings).lower():  # Old encodings are easily confused.
                test = read(asked._replace(encoding=self.keys.encoding), names=names)
        except BalafError as error:
            error.fix = None  # It would change the keys, which are of the first file.
            raise
        if self.table.roles and all(map(test.find, self.table.roles)):
            test = self._item_table(test).grid
        require_room(test.path, len(self.first) + len(test))
        self.notices += test.notices
        features = self.having(*FEATURES)
        if blank := [name for name in features if self._is_blank(test.column(name), name)]:
            cause = f"has no value in {quoted(blank)}"
            if blank == features:
                raise BalafError(f"{cause}, so there is nothing to predict from.", file=test.path)
            self.notices.append(f"{test.path.name} {cause}, so its predictions may be poor.")
        return test

    def _is_blank(self, column: TableColumn, name: str) -> bool:
        cells = column.coded[0]
        return (
            all(map(numbers.is_missing, cells))
            if self.roles[name] == Role.NUMBER
            else cells == [""]
        )

    def read_numbers(self) -> dict[str, Floats]:
        """Read the number columns through both files. One with an odd cell gets another role."""
        names, marks = self.having(Role.NUMBER), list[str | None]()
        for grid in self.grids:
            hint = self.mark if grid.layout.separator == self.first.layout.separator else None
            found = numbers.decimal_mark(grid, [grid.column(name) for name in names], hint)
            marks.append((found or self.keys.mark) if marks else (self.keys.mark or found))
            self.mark = marks[0]
        files, values = list(zip(self.grids, marks, strict=True)), dict[str, Floats]()
        for index, name in enumerate(names):
            self.request.progress("Reading the numbers", index / len(names))
            try:
                parts = [numbers.read_like(self.first, name, *each) for each in files]
                values[name] = np.concatenate(parts)
            except BalafError as error:
                self._give_up_on(name, error)
        for grid, mark in files if not self.keys.decimal else ():
            if grouped := quoted(n for n in values if numbers.has_thousands(grid.column(n), mark)):
                cause = f'{grid.path.name} has "{mark}" before decimals'
                self.notices.append(f"{cause}, so the other mark is for thousands in {grouped}.")
        return values

    def _give_up_on(self, name: str, error: BalafError) -> None:
        """Only a column that the scenario calls numbers, or the last feature, refuses the file."""
        different = len(tally(self.first.columns[name]))
        is_category = 0 < different <= min(MAX_CLASSES, len(self.first) / 2) and not error.fix
        if name in (stated := self._named_by("numbers")):
            others = [each for each in stated if each != name] or None
            error.fix = error.fix or Fix("Do not read it as numbers", ("numbers",), others)
            raise error
        is_doubt_repeated = error.fix and any("Set decimal" in each for each in self.notices)
        if is_doubt_repeated or (not is_category and self.having(*FEATURES) == [name]):
            raise error
        self.roles[name] = Role.CATEGORY if is_category else Role.IGNORED
        outcome = "is read as categories" if is_category else "is left out"
        where = f"line {error.line:,} of {error.file.name if error.file else ''}"
        self.notices.append(f'"{name}" {outcome}: in {where}, {error.cause}')

    def _guess_label(self, free: list[TableColumn], features: list[str]) -> str:
        found = [column for column in roles.label_candidates(free) if column.name not in features]
        label = roles.guess_label(free[-1], found, self.keys.classes or ())
        others = quoted(column.name for column in found if column is not label)
        if label is not free[-1] or (others and not roles.is_named_as_label(label)):
            advice = f" To learn another, set label. Other candidates: {others}." if others else ""
            self.notices.append(f'Column "{label.name}" was taken as the label.{advice}')
        return label.name

    def _named_by(self, key: str) -> list[str]:
        return self.first.named_by(key, getattr(self.keys, key))
