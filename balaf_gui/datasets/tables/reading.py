"""From a file to a `Grid`. The last few are kept, so another seed does not read the file again."""

import hashlib
import re
import threading
import unicodedata
from collections.abc import Hashable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from balaf_gui.core.errors import BalafError, Fix
from balaf_gui.core.files import why
from balaf_gui.core.limits import MAX_FILE_BYTES
from balaf_gui.core.progress import Progress
from balaf_gui.datasets.tables.csv_file import open_text
from balaf_gui.datasets.tables.grid import (
    BREAK,
    Column,
    Grid,
    Layout,
    Record,
    Source,
    counted,
    require_room,
    shortened,
)
from balaf_gui.datasets.tables.header import NO_HEADER, header_line
from balaf_gui.datasets.tables.numbers import is_number
from balaf_gui.datasets.tables.workbook import open_workbook

_MAX_KEPT = 4
_SMALL = 100_000
"""Such a file is told by its content: it can be written twice within one tick of the clock."""
_HEAD = 120
_BATCH_CELLS = 50_000
_TOTAL = re.compile(r"(grand )?totals?:?|sum:?|summe:?|gesamt:?", re.IGNORECASE)
_AMOUNT = re.compile(r"\W{0,3}\d")
_kept: dict[Hashable, Grid] = {}
_lock = threading.Lock()


def read_grid(path: Path, asked: Layout, progress: Progress, names: Sequence[str] = ()) -> Grid:
    """`names` are columns that the header is expected to have."""
    key = (path, path.absolute(), _version(path), asked, tuple(names))
    with _lock:
        grid = _kept.pop(key, None)
    if grid is None:
        grid = _assemble(path, open_source(path, asked, progress), asked.header_row, names)
    with _lock:
        _kept[key] = grid
        for old in list(_kept)[:-_MAX_KEPT]:
            del _kept[old]
    return grid


def open_source(path: Path, asked: Layout, progress: Progress) -> Source:
    _version(path)
    progress(f"Reading {path.name}", None)
    try:
        raw = path.read_bytes()
    except OSError as error:
        raise BalafError(f"cannot be read: {why(error)}.", file=path) from error
    if raw.startswith(b"\xd0\xcf\x11\xe0"):
        cause = "is an old xls workbook, or has a password. Save it as xlsx or CSV, without one."
        raise BalafError(cause, file=path)
    is_workbook = raw.startswith(b"PK\x03\x04")
    return (open_workbook if is_workbook else open_text)(path, raw, asked, progress)


def _version(path: Path) -> Hashable:
    try:
        stat = path.stat()
        if stat.st_size > MAX_FILE_BYTES:
            cause = f"is larger than {MAX_FILE_BYTES // 10**6} MB, which is the limit."
            raise BalafError(f"{cause} Use a part of it.", file=path)
        if stat.st_size < _SMALL:
            return hashlib.sha256(path.read_bytes()).digest()
    except (OSError, ValueError) as error:
        raise BalafError(f"cannot be read: {why(error)}.", file=path) from error
    return stat.st_size, stat.st_mtime_ns


def _assemble(path: Path, source: Source, asked_line: int | None, names: Sequence[str]) -> Grid:
    head = []
    for record in islice(source.records, _HEAD + (asked_line or 0)):
        head.append(record)
        require_room(path, len(head), _extent(record[1]))
    if len(head) < 2:
        raise BalafError("needs a header row and at least one row of data.", file=path)
    line = header_line(path, head, names) if asked_line is None else asked_line
    above = sum(at < line for at, _ in head)
    notices = list(source.notices)
    if line == NO_HEADER:
        header = [""] * max(_extent(cells) for _, cells in head)
        if asked_line is None:
            notices.append(f"{path.name} has no header, so its first row is data too.")
    elif above + 1 >= len(head) or head[above][0] != line:
        cause = "is empty or the last, so it cannot be the header."
        fix = Fix("Detect the header", ("header_row",), None)
        raise BalafError(f"this line {cause}", file=path, line=line, fix=fix)
    else:
        is_plain = all(sum(map(bool, cells)) == 1 for _, cells in head[:above])
        header, head = head[above][1], head[above + 1 :]
        header = _widened(header if source.sheets else header[: _extent(header)], head)
        if asked_line is None and (not is_plain or any(map(is_number, header))):
            notices.append(f"Line {line} of {path.name} was taken as its header.")
    rows = _checked(path, header, chain(head, source.records))
    parts, lines = _gathered(path, rows, len(header), notices)
    columns = _named(path, line, header, parts)
    layout = source.layout._replace(header_row=line)
    return Grid(path, layout, columns, lines, tuple(notices), source.sheets)


def _extent(cells: list[str]) -> int:
    return next(len(cells) - back for back, cell in enumerate(reversed(cells)) if cell)


def _widened(header: list[str], rows: list[Record]) -> list[str]:
    """R's write.table puts no cell at all above the row numbers."""
    is_short = any(_extent(cells) == len(header) + 1 for _, cells in rows)
    counts = all(row[0] == str(n) and len(row) > len(header) for n, (_, row) in enumerate(rows, 1))
    return ["", *header] if is_short and counts else header


def _checked(path: Path, header: list[str], records: Iterator[Record]) -> Iterator[Record]:
    width = len(header)
    for line, cells in records:
        if len(cells) != width:
            if len(cells) < width or any(cells[width:]):
                size = len(cells) if len(cells) < width else _extent(cells)
                advice = (
                    f'Column "{shortened(header[size])}" has none. Complete or remove the row.'
                    if size < width
                    else "Put a cell that holds the separator in quotes, and name every column."
                )
                cause = f"this row has {counted(size, 'cell')}, and the header has {width}."
                raise BalafError(f"{cause} {advice}", file=path, line=line)
            cells = cells[:width]
        if cells == header and width > 1 and not any(map(is_number, header)):
            raise BalafError("this row repeats the header. Remove it.", file=path, line=line)
        yield line, cells


def _gathered(
    path: Path, records: Iterator[Record], width: int, notices: list[str]
) -> tuple[list[str], list[int]]:
    """Each column as one string, and the line of each row."""
    parts: list[list[str]] = [[] for _ in range(width)]
    lines: list[int] = []
    last: list[str] = []
    while batch := list(islice(records, _BATCH_CELLS // width + 1)):
        lines += [line for line, _ in batch]
        require_room(path, len(lines), width)
        for part, cells in zip(parts, zip(*(row for _, row in batch), strict=True), strict=True):
            part.append(unicodedata.normalize("NFC", BREAK.join(cells)))
        last = batch[-1][1]
    joined = [BREAK.join(part) for part in parts]
    word, *sums = filter(None, last)
    is_total = _TOTAL.fullmatch(word) and sums and all(map(_AMOUNT.match, sums)) and len(lines) > 2
    if is_total and joined[last.index(word)].split(BREAK).count(word) == 1:
        notices.append(f"Line {lines.pop():,} of {path.name} is a row of totals, and is left out.")
        joined = [column.rpartition(BREAK)[0] for column in joined]
    return joined, lines


def _named(path: Path, line: int, header: list[str], parts: list[str]) -> dict[str, Column]:
    columns: dict[str, Column] = {}
    for number, (cell, joined) in enumerate(zip(header, parts, strict=True), 1):
        if not cell and not joined.strip(BREAK):
            continue
        name = unicodedata.normalize("NFC", cell) or f"column {number}"
        if name in columns:
            cause = f'two columns are named "{shortened(name)}". Rename column {number}.'
            raise BalafError(cause, file=path, line=line)
        columns[name] = Column(name, joined, is_named=bool(cell) or line == NO_HEADER)
    return columns
