"""The records of a workbook's sheet come from calamine, which reads an error as an empty cell."""

import io
import re
import zipfile
from itertools import islice
from pathlib import Path
from typing import Any

from balaf_gui.core.errors import BalafError, nearest
from balaf_gui.core.limits import MAX_FILE_BYTES
from balaf_gui.datasets.tables.grid import RawTable, TableLayout, folded, quoted, require_room

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_COVER_CELLS = 20
_PLACE = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]{1,9})(\d{1,12})["'][^<>/]*+>""")


def open_workbook(path: Path, raw: bytes, asked: str | None) -> RawTable:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    try:
        if raw.startswith(b"PK"):
            _require_small(path, zipfile.ZipFile(io.BytesIO(raw)))
        with CalamineWorkbook.from_filelike(io.BytesIO(raw)) as book:
            shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
            every = tuple(book.sheet_names)
            if asked and not (shown := [name for name in every if folded(name) == folded(asked)]):
                raise BalafError(f'has no sheet "{asked}". {nearest(asked, every)}', file=path)
            sheets = {name: book.get_sheet_by_name(name) for name in shown}
        sizes = {name: _first_cells(sheet) for name, sheet in sheets.items()}
        name = max(shown, key=sizes.__getitem__)
        rows = sheets[name].to_python(skip_empty_area=False)
        for (top, left), (bottom, _) in sheets[name].merged_cell_ranges or ():
            for row in rows[top + 1 : bottom + 1]:  # A cell merged downwards fills its rows.
                row[left : left + 1] = rows[top][left : left + 1]
    except (BalafError, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A panic in calamine is no Exception.
        cause = "is no workbook, is damaged or has a password. Save it again as xlsx or CSV."
        raise BalafError(cause, file=path) from error
    others = quoted(other for other in shown if sizes[other] and other != name)
    notices = (f'The sheet "{name}" of {path.name} was read, and not {others}.',) if others else ()
    records = ((line, list(map(_text, row))) for line, row in enumerate(rows, 1))
    return RawTable(TableLayout(sheet=name), (r for r in records if any(r[1])), notices, every)


def _require_small(path: Path, archive: zipfile.ZipFile) -> None:
    """calamine allocates the whole rectangle that a sheet's cells span, so that is found first."""
    if sum(entry.file_size for entry in archive.infolist()) > MAX_FILE_BYTES:
        cause = f"unpacks to more than {MAX_FILE_BYTES // 10**6} MB, which is the limit."
        raise BalafError(f"{cause} Save the sheet as CSV.", file=path)
    for part in (name for name in archive.namelist() if "worksheets" in name.lower()):
        height, widest = 0, {b"A"}
        for place in _PLACE.finditer(archive.read(part)):
            height = max(height, int(place[2]))
            widest.add(place[1])
        width = max(sum(c % 32 * 26**n for n, c in enumerate(each[::-1])) for each in widest)
        require_room(path, cells=height * width)


def _first_cells(sheet: Any) -> int:
    """Count the filled cells, up to more than a cover sheet would have."""
    rows = sheet.iter_rows() if sheet.end else ()
    return len(list(islice((cell for row in rows for cell in row if cell != ""), _COVER_CELLS)))


def _text(value: Any) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    if hasattr(value, "total_seconds"):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    text = str(value).replace("\0", "").replace("\r\n", "\n").strip()
    return text.upper() if isinstance(value, bool) else text
