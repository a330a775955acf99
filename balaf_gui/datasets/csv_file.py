"""A clean CSV file: UTF-8, commas, one header row. Cells are strings, so "NA" is only a name.

Whatever else it meets is refused with its line and cause, and never guessed at.
"""

import csv
import io
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from balaf_gui.core.arrays import Floats
from balaf_gui.core.errors import BalafError, nearest
from balaf_gui.core.files import read_text

_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", re.ASCII)
_LARGEST = 1e15


@dataclass(frozen=True)
class CsvFile:
    path: Path
    header: list[str]
    rows: list[list[str]]
    lines: list[int]

    def column(self, name: str) -> list[str]:
        if name not in self.header:
            raise BalafError(
                f'has no column "{name}". {nearest(name, self.header)}', file=self.path
            )
        index = self.header.index(name)
        return [row[index] for row in self.rows]

    def numbers(self, names: list[str]) -> Floats:
        """(rows, names)."""
        matrix = np.empty((len(self.rows), len(names)))
        for index, name in enumerate(names):
            for row, cell in enumerate(self.column(name)):
                matrix[row, index] = self._number(cell, name, self.lines[row])
        return matrix

    def _number(self, cell: str, column: str, line: int) -> float:
        text = cell.replace("\N{MINUS SIGN}", "-")
        if _NUMBER.fullmatch(text) and abs(float(text)) <= _LARGEST:
            return float(text)
        if not cell:
            cause = "is empty. Fill it in, or leave the column out of the features."
        elif _NUMBER.fullmatch(text):
            cause = f"holds {cell[:40]}, which is beyond ±{_LARGEST:g}. Use larger units."
        else:
            cause = (
                f'holds "{cell[:40]}", which is not a number such as 1234.5. Correct it, or leave '
                "the column out of the features."
            )
        raise BalafError(f'column "{column}" {cause}', file=self.path, line=line)


def read_csv(path: Path) -> CsvFile:
    reader = csv.reader(
        io.StringIO(read_text(path), newline=""), skipinitialspace=True, strict=True
    )
    rows, lines = [], []
    try:
        for cells in reader:
            if any(row := [cell.strip() for cell in cells]):
                rows.append(row)
                lines.append(reader.line_num)
    except csv.Error as error:
        raise BalafError(f"is not valid CSV: {error}.", file=path, line=reader.line_num) from error
    if len(rows) < 2:
        raise BalafError("needs a header row and at least one row of data.", file=path)
    if cause := _header_fault(rows[0]):
        raise BalafError(cause, file=path, line=lines[0])
    for row, line in zip(rows, lines, strict=True):
        if len(row) != len(rows[0]):
            cause = f"this row has {len(row)} cells, and the header has {len(rows[0])}."
            raise BalafError(cause, file=path, line=line)
    return CsvFile(path, rows[0], rows[1:], lines[1:])


def _header_fault(header: list[str]) -> str | None:
    if len(header) == 1:
        return (
            "the first row has one column. It must name the features and the label, with commas "
            "between them, not semicolons or tabs, and with no title above it."
        )
    if all(_NUMBER.fullmatch(name) for name in header[:-1]) and any("." in n for n in header[:-1]):
        return "the first row holds numbers. It must name the columns."
    seen = set()
    for index, name in enumerate(header):
        if not name:
            return f"column {index + 1} of the first row has no name. Name it or remove it."
        if name in seen:
            return f'two columns are named "{name}".'
        seen.add(name)
    return None
