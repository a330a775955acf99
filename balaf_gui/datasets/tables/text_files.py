"""A text file holds its records between separators, unless it is ARFF or JSON."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from balaf_gui.core.errors import BalafError
from balaf_gui.core.files import decode, encoding_of
from balaf_gui.core.progress import Progress
from balaf_gui.datasets.media import encoding_notice
from balaf_gui.datasets.tables.grid import RawTable, Record, TableLayout, require_room
from balaf_gui.datasets.tables.numbers import is_number
from balaf_gui.datasets.tables.records import open_arff, open_json

SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", " ": "space"}
_DETECTED = "\t;|,"
"""They are in order of preference, since commas also turn up in numbers and in names."""
_SAMPLE = 200_000
_SEP_LINE = re.compile(r'\s*"?sep=(.)"?[,;\t ]*$', re.IGNORECASE | re.MULTILINE)
_FENCE = re.compile(r"\A```\w*$|^```\s*\Z", re.MULTILINE)
_QUOTED = re.compile(r'(?<![^\n,;\t| ])"(?:[^"]|"")*+"')
_ARFF = re.compile(r"(?:\s|%.*)*+@relation\s", re.IGNORECASE)
_JSON = re.compile(r'\s*\[?\s*\{\s*"[^"\n]*"\s*:')


def open_text(path: Path, raw: bytes, asked: TableLayout, progress: Progress) -> RawTable:
    encoding = encoding_of(raw, asked.encoding)
    text = decode(raw, encoding, path).encode(errors="replace").decode()
    if len(re.findall(r"[\0-\x08\x0e-\x19]", head := text[:_SAMPLE])) > max(len(head) / 20, 2):
        cause = f"is neither a workbook nor {encoding} text. Save it as CSV in UTF-8, or as xlsx."
        raise BalafError(cause, file=path)
    text = text.replace("\0", "").replace("\ufeff", "").removesuffix("\x1a")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    notices = () if asked.encoding else encoding_notice(path.name, text, encoding)
    require_room(path, cells=text.count("\n"))
    if (is_arff := _ARFF.match(text)) or _JSON.match(text):
        table = (open_arff if is_arff else open_json)(path, text)
        return table._replace(layout=TableLayout(encoding), notices=notices)
    separator = asked.separator
    if told := _SEP_LINE.match(text[:200]):
        separator = separator or (told[1] if told[1] in SEPARATORS else None)
        text = "\n" * told[0].count("\n") + text[told.end() :]
    text = _FENCE.sub("", text) if text.startswith("```") else text
    separator = separator or _separator(text[:_SAMPLE])
    require_room(path, cells=(separator != " ") * text.count(separator))
    records = _separated(path, text, separator, progress)
    return RawTable(TableLayout(encoding, separator), records, notices)


def _separator(sample: str) -> str:
    """Take the one that runs through the most lines, or else the one that leaves most numbers."""
    lines = [line for line in _QUOTED.sub("q", sample).split("\n") if line.strip()][:200]
    lines = lines[:-1] if len(sample) == _SAMPLE and len(lines) > 1 else lines

    def run(sign: str) -> int:
        return max(len(list(same)) for has, same in groupby(lines, lambda x: sign in x) if has)

    def numbers(sign: str | None) -> float:
        cells = [cell.strip() for line in lines[-20:] for cell in line.split(sign)[:100]]
        return sum(map(is_number, cells)) / max(sum(map(bool, cells)), 1)

    def is_even(sign: str | None) -> bool:
        return len({len(line.strip().split(sign)) for line in lines[1:]}) == 1

    found = [sign for sign in _DETECTED if 2 * sum(sign in line for line in lines) >= len(lines)]
    found = found or [sign for sign in _DETECTED if all(sign in line for line in lines[-2:])]
    if is_even(None) and len(lines[0].split()) >= max(len(lines[1].split()) - 1, 2):
        has_no_other = not found or (found == ["\t"] and not (is_even("\t") and numbers("\t")))
        if has_no_other and numbers(None) > (0.5 if found else 0.3):
            return " "
    if not found or not lines:  # It has one column.
        return "\t" if any("," in line for line in lines) else ","
    if (best := max(found, key=run)) != ",":
        return best
    return max([best, *(sign for sign in found if run(sign) >= run(best) - 5)], key=numbers)


def _separated(path: Path, text: str, separator: str, progress: Progress) -> Iterator[Record]:
    if separator == " ":
        text = text.replace("\t", " ")
    elif '" ' in text:
        text = re.sub(rf'" ++(?=[{separator}\n]|\Z)', '"', text)
    buffer, size = io.BytesIO(text.encode()), len(text)
    quoting: Any = csv.QUOTE_MINIMAL
    try:  # Many programs write tabs with no quoting, and then a quote is just a character.
        if separator == "\t" and '"' in text:
            lines = map(bytes.decode, buffer)
            deque(csv.reader(lines, delimiter="\t", skipinitialspace=True, strict=True), 0)
    except csv.Error:
        quoting = csv.QUOTE_NONE
    del text
    line, reported, lines = 1, buffer.seek(0), map(bytes.decode, buffer)
    rows = csv.reader(
        lines, delimiter=separator, skipinitialspace=True, strict=True, quoting=quoting
    )
    try:
        for cells in rows:
            if any(row := list(map(str.strip, cells))):
                yield line, row
            line = rows.line_num + 1
            if buffer.tell() > reported + _SAMPLE:
                progress(f"Reading {path.name}", min((reported := buffer.tell()) / size, 1))
    except csv.Error as error:
        cause = "a quote is not closed, or text follows its end. Write a quote in a cell twice."
        if "limit" in str(error):
            cause = f"a cell has over {csv.field_size_limit():,} characters, or an open quote."
        raise BalafError(cause, file=path, line=line) from None
