"""A text file's records, in whatever encoding and with whatever separator it was saved."""

import codecs
import csv
import io
import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from balaf_gui.core.errors import BalafError
from balaf_gui.core.progress import Progress
from balaf_gui.datasets.encodings import decoded, encoding_of
from balaf_gui.datasets.tables.grid import Layout, Record, Source, require_room
from balaf_gui.datasets.tables.numbers import is_number

SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", " ": "space"}
_DETECTED = "\t;|,"
"""In order of preference: commas also turn up in numbers and in names."""
_SAMPLE = 200_000
_SEP_LINE = re.compile(r'\s*"?sep=(.)"?[,;\t ]*$', re.IGNORECASE | re.MULTILINE)
_FENCE = re.compile(r"\A```\w*$|^```\s*\Z", re.MULTILINE)
_QUOTED = re.compile(r'(?<![^\n,;\t| ])"(?:[^"]|"")*+"')


def open_text(path: Path, raw: bytes, asked: Layout, progress: Progress) -> Source:
    encoding = asked.encoding or encoding_of(raw)
    text = decoded(path, raw, encoding)
    notices = _encoding_notices(path, raw, text, encoding, asked)
    separator = asked.separator
    if told := _SEP_LINE.match(text[:200]):
        separator = separator or (told[1] if told[1] in SEPARATORS else None)
        text = "\n" * told[0].count("\n") + text[told.end() :]
    if text.startswith("```"):
        text = _FENCE.sub("", text)
    separator = separator or _separator(text[:_SAMPLE])
    require_room(path, cells=text.count("\n") + (separator != " ") * text.count(separator))
    return Source(Layout(encoding, separator), _records(path, text, separator, progress), notices)


def _encoding_notices(
    path: Path, raw: bytes, text: str, encoding: str, asked: Layout
) -> tuple[str, ...]:
    if codecs.lookup(encoding).name.startswith("utf") or text.isascii():
        return ()
    if asked.encoding and encoding_of(raw) != "utf-8":
        return ()
    at = next(re.finditer(r"[^\0-\x7f]", text)).start()
    (example, *_) = re.findall(r"\w*[^\0-\x7f]\w*", text[max(at - 15, 0) : at + 15])
    return (
        f'{path.name} was read as {encoding}, which gives "{example}". If that is wrong, set its '
        "encoding.",
    )


def _separator(sample: str) -> str:
    """The one that runs through the most lines. A comma yields to one that leaves more numbers."""
    lines = [line for line in _QUOTED.sub("q", sample).split("\n") if line.strip()][:200]
    found = [sign for sign in _DETECTED if 2 * sum(sign in line for line in lines) >= len(lines)]
    if not found:  # One column, or a few rows under many lines of title.
        found = [sign for sign in _DETECTED if all(sign in line for line in lines[-2:])]
    if not found or not lines:
        return "\t" if any("," in line for line in lines) else ","

    def run(sign: str) -> int:
        stretches = groupby(lines, key=lambda line: sign in line)
        return max(len(list(stretch)) for has, stretch in stretches if has)

    def numbers(sign: str) -> float:
        cells = [cell.strip() for line in lines[-20:] for cell in line.split(sign)[:100]]
        return sum(map(is_number, cells)) / max(sum(map(bool, cells)), 1)

    best = max(found, key=run)
    if best != ",":
        return best
    return max([best, *(sign for sign in found if run(sign) >= run(best) - 5)], key=numbers)


def _records(path: Path, text: str, separator: str, progress: Progress) -> Iterator[Record]:
    if '" ' in text and separator != " ":
        text = re.sub(rf'" ++(?=[{separator}\n]|\Z)', '"', text)
    data = text.encode()
    has_quoting = separator != "\t" or '"' not in text or _is_well_quoted(data, progress)
    del text
    buffer = io.BytesIO(data)
    reader = csv.reader(
        map(bytes.decode, buffer),
        delimiter=separator,
        skipinitialspace=True,
        strict=True,
        quoting=csv.QUOTE_MINIMAL if has_quoting else csv.QUOTE_NONE,
    )
    line, reported = 1, 0
    try:
        for cells in reader:
            if any(row := list(map(str.strip, cells))):
                yield line, row
            line = reader.line_num + 1
            if buffer.tell() > reported + _SAMPLE:
                reported = buffer.tell()
                progress(f"Reading {path.name}", reported / len(data))
    except csv.Error as error:
        cause = (
            f"a cell has over {csv.field_size_limit():,} characters, or its quote is not closed."
            if "limit" in str(error)
            else "a quote is not closed, or text follows its end. Write a quote in a cell twice."
        )
        raise BalafError(cause, file=path, line=line) from None


def _is_well_quoted(data: bytes, progress: Progress) -> bool:
    """Many programs write tabs with no quoting, and then a quote is just a character."""
    lines = map(bytes.decode, io.BytesIO(data))
    try:
        for row, _ in enumerate(
            csv.reader(lines, delimiter="\t", skipinitialspace=True, strict=True)
        ):
            if row % 5000 == 0:
                progress("Reading the table", None)
    except csv.Error:
        return False
    return True
