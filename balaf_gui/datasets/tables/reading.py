"""A file's records are checked against its header and gathered into a `Grid`."""

import os
import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from statistics import mode

from balaf_gui.core.errors import BalafError, Fix
from balaf_gui.core.files import beside, read_bytes
from balaf_gui.core.progress import Progress
from balaf_gui.core.words import counted
from balaf_gui.datasets.base import Request
from balaf_gui.datasets.tables import grid
from balaf_gui.datasets.tables.grid import BREAK, Grid, RawTable, Record, TableLayout
from balaf_gui.datasets.tables.header import NO_HEADER, describing_rows, find_header
from balaf_gui.datasets.tables.numbers import is_number
from balaf_gui.datasets.tables.records import PARQUET, open_parquet
from balaf_gui.datasets.tables.text_files import open_text
from balaf_gui.datasets.tables.workbook import SIGNATURES, open_workbook

_TOTAL = re.compile(r"(grand )?totals?:?|sum:?|summe:?|gesamt:?", re.IGNORECASE)
_AMOUNT = re.compile(r"\W{0,3}\d")
_ERROR = re.compile(
    r"#(?<![^\0]#)(N/A|NV|(DIV/0|VALUE|WERT|REF|NUM|NULL|SPILL|CALC)!|NAME\?)(?![^\0])"
)


def read_grid(
    name: str, asked: TableLayout, request: Request, key: str = "path", names: Sequence[str] = ()
) -> Grid:
    """Read the file that this key names, unless it is cached. Its header should hold `names`."""
    if not os.path.isfile(path := beside(request.folder, name)):  # noqa: PTH113 (never raises)
        raise BalafError(f"there is no file {path}.", place=(key,))
    stat = path.stat()  # A small file can be written twice within one tick of the clock.
    version = read_bytes(path) if stat.st_size < 100_000 else (stat.st_size, stat.st_mtime_ns)
    return request.kept("tables", 4).get(
        (path, path.absolute(), version, asked, *names),
        lambda: _assemble(path, open_raw(path, asked, request.progress), asked.header_row, names),
    )


def open_raw(path: Path, asked: TableLayout, progress: Progress) -> RawTable:
    progress(f"Reading {path.name}", None)
    if (raw := read_bytes(path)).startswith(SIGNATURES):
        return open_workbook(path, raw, asked.sheet)
    if raw.startswith(PARQUET) and b"\0" in raw:
        return open_parquet(path, raw)
    return open_text(path, raw, asked, progress)


def _assemble(path: Path, raw: RawTable, asked: int | None, names: Sequence[str]) -> Grid:
    head, notices = list(islice(raw.records, 120 + (asked or 0))), list(raw.notices)
    if len(head) < (1 if raw.names else 2):
        raise BalafError("needs a header row and at least one row of data.", file=path)
    header, line = raw.names, None
    if not header:
        header, line = _take_header(path, head, asked, names, notices)
        has_row_names = all(cells[0] == str(n) for n, (_, cells) in enumerate(head, 1))
        if raw.layout.separator in (" ", "\t"):
            has_row_names = len({row[0] for _, row in head if len(row) > len(header)}) == len(head)
        if has_row_names and any(_extent(cells) == len(header) + 1 for _, cells in head):
            header = ["", *header]  # R's write.table puts no cell at all above the rows' names.
    if (least := mode(len(cells) for _, cells in head)) < _extent(header):
        notices.append(f"Rows of {path.name} end before {grid.quoted(header[least:])}: left empty.")
    rows = _checked(path, header, chain(head, raw.records), least)
    parts: list[list[str]] = [[] for _ in header]
    lines: list[int] = []
    while batch := list(islice(rows, 50_000 // len(header) + 1)):
        lines += [line for line, _ in batch]
        grid.require_room(path, len(lines), len(header))
        for part, cells in zip(parts, zip(*(row for _, row in batch), strict=True), strict=True):
            part.append(unicodedata.normalize("NFC", BREAK.join(cells)))
    joined = [BREAK.join(part) for part in parts]
    last = [column[column.rfind(BREAK) + 1 :] for column in joined]
    word, *sums = filter(None, last)
    is_total = _TOTAL.fullmatch(word) and sums and all(map(_AMOUNT.match, sums)) and len(lines) > 2
    if is_total and joined[last.index(word)].split(BREAK).count(word) == 1:
        notices.append(f"Line {lines.pop():,} of {path.name} is a row of totals, and is left out.")
        joined = [column.rpartition(BREAK)[0] for column in joined]
    columns: dict[str, grid.TableColumn] = {}
    for number, (cell, text) in enumerate(zip(header, joined, strict=True), 1):
        name = unicodedata.normalize("NFC", cell) or f"column {number}"
        while name in columns:
            notices.append(f'Two columns are named "{name}", so one is now "{name} ({number})".')
            name = f"{name} ({number})"
        text, errors = _ERROR.subn("", text)
        if errors:
            notices.append(f'{counted(errors, "spreadsheet error")} in "{name}" counted as empty.')
        if cell or text.strip(BREAK):
            columns[name] = grid.TableColumn(name, text, bool(cell) or line == NO_HEADER)
    layout = raw.layout._replace(header_row=line)
    return Grid(path, layout, columns, lines, tuple(notices), raw.sheets, raw.categories)


def _take_header(
    path: Path, head: list[Record], asked: int | None, names: Sequence[str], notices: list[str]
) -> tuple[list[str], int]:
    """Return the header and its line, and leave only rows of data in `head`."""
    line, above = asked or 0, sum(at < (asked or 0) for at, _ in head)
    if asked is None:
        line, above = find_header(path, head, names)
    if line == NO_HEADER:
        width = _extent(head[-1][1])
        while len(head[0][1]) < width - 1 and len(head) > 2:
            notices.append(f"Line {head.pop(0)[0]} of {path.name} was taken as a title.")
        if asked is None:
            notices.append(f"{path.name} has no header, so its first row is data too.")
        return [""] * max(_extent(cells) for _, cells in head), line
    if above + 1 >= len(head) or head[above][0] != line:
        cause = "this line is empty or the last, so it cannot be the header."
        fix = Fix("Detect the header", ("header_row",), None)
        raise BalafError(cause, file=path, line=line, fix=fix)
    header, is_plain = head[above][1], all(sum(map(bool, row)) == 1 for _, row in head[:above])
    if asked is None and (not is_plain or any(map(is_number, header))):
        notices.append(f"Line {line} of {path.name} was taken as its header.")
    del head[: above + 1]
    for _ in range(describing_rows([cells for _, cells in head])):
        notices.append(f"Line {head.pop(0)[0]} of {path.name} is no data, and is skipped.")
    return header, line


def _extent(cells: list[str]) -> int:
    return len(cells) - next((back for back, cell in enumerate(reversed(cells)) if cell), 0)


def _checked(
    path: Path, header: list[str], records: Iterator[Record], usual: int
) -> Iterator[Record]:
    """Empty cells may be left off the end. A row that is shorter than usual may have lost any."""
    width, named = len(header), _extent(header)
    for line, cells in records:
        if len(cells) != width:
            if len(cells) < min(named, usual) or any(cells[named:]):
                size, advice = _extent(cells), "Quote a cell that holds the separator."
                if len(cells) < named:
                    size, advice = len(cells), f'Column "{header[len(cells)][:40]}" has none.'
                cause = f"this row has {counted(size, 'cell')}, and the header has {named}."
                raise BalafError(f"{cause} {advice}", file=path, line=line)
            cells = (cells + [""] * width)[:width]
        if cells == header and named > 1 and not any(map(is_number, header)):
            raise BalafError("this row repeats the header. Remove it.", file=path, line=line)
        yield line, cells
