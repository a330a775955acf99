"""A user's own table."""

import os
from collections import Counter
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import Field, field_validator

from balaf_gui.core.arrays import Floats
from balaf_gui.core.data import NO_CLASS, Card
from balaf_gui.core.errors import BalafError, listed, nearest
from balaf_gui.core.files import beside
from balaf_gui.core.spec import Advanced, Choices, DataFile
from balaf_gui.datasets.base import DatasetSpec, Request
from balaf_gui.datasets.csv_file import CsvFile, read_csv
from balaf_gui.datasets.finite import Finite, Rows, Selection, classes_of_groups, distinct, split

MOST_CLASSES = 20
_EMPTY = "(empty)"


class Table(DatasetSpec):
    """A CSV file with a header row, columns of numbers and a column of labels."""

    kind = "table"
    title = "Your table (CSV)"

    path: Annotated[str | None, DataFile()] = Field(
        default=None,
        title="File",
        description="The table. With a test file, every row is in the pool.",
    )
    test_path: Annotated[str | None, DataFile()] = Field(
        default=None,
        title="Test file",
        description="A table with the same columns. Left out: a seeded, stratified split.",
    )
    label: str | None = Field(
        default=None, title="Label column", description="Left out: the last column."
    )
    classes: Annotated[tuple[str, ...] | None, Choices()] = Field(
        default=None,
        min_length=2,
        max_length=MOST_CLASSES,
        title="Classes",
        description="Rows with another label, or with none, are unrelated. Left out: every label.",
    )
    features: Annotated[tuple[str, ...] | None, Advanced()] = Field(
        default=None,
        min_length=1,
        title="Features",
        description="The columns to learn from. Left out: all but the label.",
    )
    standardize: Annotated[bool, Advanced()] = Field(
        default=True,
        title="Standardize",
        description="Give each feature mean 0 and deviation 1 over the pool.",
    )
    test_fraction: Annotated[float, Advanced()] = Field(
        default=0.3,
        ge=0.05,
        le=0.9,
        title="Test share",
        description="Without a test file, the share of each class that is held out.",
    )

    _distinct = field_validator("classes", "features")(distinct)

    def build(self, request: Request) -> Finite:
        if not self.path:
            raise BalafError("choose a CSV file.", place=("path",))
        request.progress("Reading the table", None)
        files = [_read(request.folder, "path", self.path)]
        if self.test_path:
            files.append(_read(request.folder, "test_path", self.test_path))
        label, columns = self._columns(files[0])
        names = [name or _EMPTY for file in files for name in file.column(label)]
        groups = tuple(sorted(set(names), key=_natural))
        classes = self._classes(groups, label)
        index = {name: number for number, name in enumerate(groups)}
        rows = Rows(
            np.vstack([file.numbers(columns) for file in files]),
            np.array([index[name] for name in names], dtype=np.intp),
            groups,
            lambda row: _card(files[0], row, columns),
            tuple(columns),
        )
        class_of_group = classes_of_groups(groups, classes)
        related = class_of_group[rows.groups] != NO_CLASS
        if self.test_path:
            test = np.arange(len(files[0].rows), len(names))
        else:
            test = split(rows.groups, self.test_fraction, request.seed)[1]
        test = test[related[test]]
        pool = np.setdiff1d(np.arange(len(files[0].rows)), test)
        notices = _label_notices(names, classes) + _id_notices(
            rows.matrix[: len(files[0].rows)], columns
        )
        offset = np.abs(rows.matrix.mean(axis=0)) > 3 * rows.matrix.std(axis=0)
        if not self.standardize and offset.any():
            notices.append(
                "The features lie far from 0 and are not standardized, which can mislead a linear "
                "model for many queries. Try standardize."
            )
        chosen = Selection(classes, class_of_group, pool, test, tuple(notices))
        return Finite(rows, chosen, request.seed, standardize=self.standardize)

    def _columns(self, file: CsvFile) -> tuple[str, list[str]]:
        label = self.label or file.header[-1]
        columns = list(self.features or (name for name in file.header if name != label))
        for key, name in [("label", label), *(("features", name) for name in columns)]:
            if name not in file.header:
                cause = f'{file.path.name} has no column "{name}". {nearest(name, file.header)}'
                raise BalafError(cause, place=(key,))
        if label in columns:
            raise BalafError(f'"{label}" is the label, so it is no feature.', place=("features",))
        return label, columns

    def _classes(self, groups: tuple[str, ...], label: str) -> tuple[str, ...]:
        found = tuple(name for name in groups if name != _EMPTY)
        for name in self.classes or ():
            if name not in found:
                cause = f'no row has the label "{name}". {nearest(name, found) if found else ""}'
                raise BalafError(cause, place=("classes",))
        if self.classes is None and not 2 <= len(found) <= MOST_CLASSES:
            raise BalafError(
                f'column "{label}" has {len(found):,} different labels, and 2 to {MOST_CLASSES} '
                "are needed. Name the label column, or list the classes.",
                place=("label",),
            )
        classes = self.classes or found
        folded = {name.casefold(): name for name in classes}
        for name in found:
            twin = folded.get(name.casefold(), name)
            if twin != name and not (self.classes and name in self.classes):
                raise BalafError(
                    f'the labels "{twin}" and "{name}" differ only in letter case. Spell them '
                    "alike, or list both as classes.",
                    place=("classes",),
                )
        return classes


def _read(folder: Path, key: str, name: str) -> CsvFile:
    path = beside(folder, name)
    if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on a name that is too long)
        raise BalafError(f"there is no file {path}.", place=(key,))
    return read_csv(path)


def _natural(name: str) -> tuple[int, str]:
    """Whole numbers in their own order, then everything else alphabetically."""
    return (len(name) if name.isdecimal() else 1000, name)


def _card(file: CsvFile, row: int, columns: list[str]) -> Card:
    cells = dict(zip(file.header, file.rows[row], strict=True))
    return Card(
        f"Line {file.lines[row]:,} of {file.path.name}", cells=tuple((n, cells[n]) for n in columns)
    )


def _label_notices(names: list[str], classes: tuple[str, ...]) -> list[str]:
    others = Counter(name for name in names if name not in classes)
    counts = listed(f"{name} ({count:,})" for name, count in others.most_common())
    return [f"Rows with these labels are unrelated: {counts}."] if others else []


def _id_notices(matrix: Floats, columns: list[str]) -> list[str]:
    return [
        f'Column "{name}" counts up like a row number, and is used as a feature. List the features '
        "to leave it out."
        for name, values in zip(columns, matrix.T, strict=True)
        if len(values) > 4 and np.all(np.diff(values) == 1)
    ]
