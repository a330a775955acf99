"""The records of a sheet in an xlsx workbook.

calamine allocates the whole rectangle that a sheet's cells span, and reads an error or a formula
with no result as an empty cell. So the sheet's XML is first searched for its extent and for those.
"""

import datetime
import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from balaf_gui.core.errors import BalafError, listed, nearest
from balaf_gui.core.limits import MAX_FILE_BYTES
from balaf_gui.core.progress import Cancelled, Progress
from balaf_gui.datasets.tables.grid import Layout, Record, Source, folded, quoted, require_room

NO_RESULT = "#UNCALCULATED!"
"""Stands for a formula that no spreadsheet program has worked out yet."""
_ROOM_FOR_TITLES = 100
_COVER_CELLS = 20
_PIECE = 1_000_000
_PLACE = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]*)(\d+)["'][^<>/]*+>""")
_UNPLACED = re.compile(rb"<c(?![\w:]|[^<>]*\sr\s*=)")
_ERROR = re.compile(rb"""t=["']e["'][^<>/]*>(?:<f[^<]*(?:</f>)?)?<v>([^<]*)""")
_NO_VALUE = re.compile(rb"(?:</f>|<f [^<>]*/>)(?:<v ?/>|<v></v>)?</c>")
_PREFIX = re.compile(rb"(</?)\w+:")

Marks = dict[int, dict[int, str]]
"""By row and column, counted from 0."""


def open_workbook(path: Path, raw: bytes, asked: Layout, progress: Progress) -> Source:
    from python_calamine import CalamineWorkbook

    with _damage_reported(path), zipfile.ZipFile(io.BytesIO(raw)) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > MAX_FILE_BYTES:
            cause = f"unpacks to more than {MAX_FILE_BYTES // 10**6} MB, which is the limit."
            raise BalafError(f"{cause} Save the sheet as CSV.", file=path)
        parts, shown = _sheets(archive)
        sizes = {name: _first_cells(archive, parts[name]) for name in shown}
        filled = sorted(filter(sizes.get, shown), key=lambda name: -sizes[name])
        name = _chosen(path, asked.sheet, list(parts), filled)
        marks = _survey(path, archive.read(parts[name]), progress)
        progress(f"Reading {path.name}", None)
        with CalamineWorkbook.from_filelike(io.BytesIO(raw)) as book:
            sheet = book.get_sheet_by_name(name)
    notices = []
    if asked.sheet is None and len(filled) > 1:
        others = listed(quoted(filled[1:]), 3)
        notices.append(f'The sheet "{name}" of {path.name} was read, and not {others}.')
    records = _records(path, sheet, marks, progress)
    return Source(Layout(sheet=name), records, tuple(notices), tuple(parts))


@contextmanager
def _damage_reported(path: Path) -> Iterator[None]:
    try:
        yield
    except (BalafError, Cancelled, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A panic in calamine is no Exception.
        cause = "is not an xlsx workbook, or is damaged. Save it again as xlsx or CSV."
        raise BalafError(cause, file=path) from error


def _sheets(archive: zipfile.ZipFile) -> tuple[dict[str, str], list[str]]:
    """The file in the archive of each sheet, and the sheets that are not hidden."""
    files = {name.replace("\\", "/").lower(): name for name in archive.namelist()}
    links = ElementTree.fromstring(archive.read(files["xl/_rels/workbook.xml.rels"]))
    targets = {link.attrib["Id"]: link.attrib["Target"].lower() for link in links}
    book = ElementTree.fromstring(archive.read(files["xl/workbook.xml"]))
    parts, shown = {}, []
    for sheet in book.iterfind("{*}sheets/{*}sheet"):
        target = next(targets[value] for key, value in sheet.items() if key.endswith("}id"))
        name = sheet.attrib["name"]
        parts[name] = files["xl/" + target.removeprefix("/").removeprefix("xl/")]
        if sheet.get("state", "visible") == "visible":
            shown.append(name)
    return parts, shown


def _first_cells(archive: zipfile.ZipFile, part: str) -> int:
    """How many cells it has, up to more than a cover sheet would."""
    with archive.open(part) as file:
        return min(len(re.findall(rb"<(\w+:)?(v|is)>", file.read(_PIECE))), _COVER_CELLS)


def _chosen(path: Path, asked: str | None, names: list[str], filled: list[str]) -> str:
    if asked is None:
        return (filled or names)[0]
    for name in names:
        if folded(name) == folded(asked):
            return name
    raise BalafError(f'has no sheet "{asked}". {nearest(asked, names)}', file=path)


def _survey(path: Path, xml: bytes, progress: Progress) -> Marks:
    """Refuse a sheet that is too large, and find the cells that calamine would leave empty."""
    if b":sheetData" in xml:
        xml = _PREFIX.sub(rb"\1", xml)
    marks: Marks = {}
    start, height, width = 0, xml.count(b"</row>"), 0
    while start < len(xml):
        progress(f"Checking {path.name}", start / len(xml))
        end = xml.find(b"</row>", start + _PIECE) % (len(xml) + 1)
        piece, start = xml[start:end], end
        places = _PLACE.findall(piece)
        height = max([height, *map(int, {row for letters, row in places if letters})])
        width = max([width, *map(_column_number, {letters for letters, _ in places})])
        if _UNPLACED.search(piece):
            width = max(width, *(row.count(b"<c") for row in piece.split(b"</row>")))
            height = max([height, *(int(row) for _, row in places)])
        require_room(path, height - _ROOM_FOR_TITLES, width, height * width)
        for found in (*_NO_VALUE.finditer(piece), *_ERROR.finditer(piece)):
            cell = piece[piece.rfind(b"<c", 0, found.start()) : found.end()]
            if (place := _PLACE.search(cell)) and b't="str"' not in cell:
                shown = found[1].decode() if found.groups() else NO_RESULT
                marks.setdefault(int(place[2]) - 1, {})[_column_number(place[1]) - 1] = shown
    return marks


def _column_number(letters: bytes) -> int:
    return sum((code - 64) * 26**power for power, code in enumerate(letters[:9].upper()[::-1]))


def _records(path: Path, sheet: Any, marks: Marks, progress: Progress) -> Iterator[Record]:
    with _damage_reported(path):
        rows = sheet.to_python(skip_empty_area=False)
        merged = sheet.merged_cell_ranges or ()
    for (top, left), (bottom, _) in merged:  # A cell merged downwards speaks for all its rows.
        if top < len(rows) and left < len(rows[top]):
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]
    width = max([len(rows[0]) if rows else 0, *(max(row) + 1 for row in marks.values())])
    for index in range(max([len(rows), *(row + 1 for row in marks)])):
        if index % max(20_000 // (width or 1), 1) == 0:
            progress(f"Reading {path.name}", index / (len(rows) or 1))
        cells = list(map(_text, rows[index])) if index < len(rows) else []
        cells += [""] * (width - len(cells))
        for column, shown in marks.get(index, {}).items():
            cells[column] = shown
        if any(cells):
            yield index + 1, cells


def _text(value: object) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    if isinstance(value, str):
        return value.replace("\0", "").replace("\r\n", "\n").strip()
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(value)
