"""ARFF, JSON and Parquet name their columns themselves, and so have no header to find."""

import io
import json
import re
from collections.abc import Iterator
from importlib.util import find_spec
from itertools import compress
from pathlib import Path

from balaf_gui.core.errors import BalafError
from balaf_gui.datasets.tables.grid import RawTable, Record, TableLayout, require_room

PARQUET = b"PAR1"
_ARFF_VALUE = re.compile(r"""'((?:[^'\\]|\\.)*+)'|"((?:[^"\\]|\\.)*+)"|(%.*)|([^\s,]+)""")
_BETWEEN_OBJECTS = re.compile(r"[\s,\[\]]*")


def cell_text(value: object) -> str:
    """Write a typed value as a cell. None, NaN and their like are empty."""
    if isinstance(value, list | dict | bool):
        value = json.dumps(value, ensure_ascii=False, default=lambda _: None)
    is_gap = not isinstance(value, str) and str(value) in ("None", "nan", "NaT", "<NA>")
    text = "" if is_gap or isinstance(value, bytes) else str(value)
    return text.replace("\0", "").encode(errors="replace").decode().strip()


def open_arff(path: Path, text: str) -> RawTable:
    """SciPy's reader refuses string attributes and names beyond ASCII, so it is not used."""

    def values(line: str) -> list[str]:
        found = (each for each in _ARFF_VALUE.findall(line) if not each[2])
        return [re.sub(r"\\[nrt]|\\(.)", lambda m: m[1] or " ", a + b) + c for a, b, _, c in found]

    def records() -> Iterator[Record]:
        for number, line in enumerate(lines[start + 1 :], start + 2):
            if line.lstrip().startswith("{"):
                raise BalafError("sparse ARFF is not read. Save it dense.", file=path, line=number)
            if any(cells := ["" if cell == "?" else cell.strip() for cell in values(line)]):
                yield number, cells

    lines = text.split("\n")
    start = next((n for n, x in enumerate(lines) if x.lower().split()[:1] == ["@data"]), len(lines))
    head = (values(line.replace("{", " {")) for line in lines[:start])
    declared = [words[1:] for words in head if words[1:] and words[0].lower() == "@attribute"]
    categories = [name for name, *kind in declared if "".join(kind).startswith("{")]
    return RawTable(TableLayout(), records(), names=[w[0] for w in declared], categories=categories)


def open_json(path: Path, text: str) -> RawTable:
    """Read objects that stand one on each line, or in an array."""
    rows: list[tuple[int, dict[str, str]]] = []
    decoder, line, start, end = json.JSONDecoder(), 1, 0, 0
    while (gap := _BETWEEN_OBJECTS.match(text, end)) and gap.end() < len(text):
        line, start = line + text.count("\n", start, gap.end()), gap.end()
        try:
            row, end = decoder.raw_decode(text, start)
            rows.append((line, {cell_text(k): cell_text(v) for k, v in row.items()}))
        except (ValueError, AttributeError, RecursionError):
            raise BalafError("this is not one whole JSON object.", file=path, line=line) from None
        require_room(path, len(rows))
    if len(rows) == 1 and any(isinstance(value, list | dict) for value in row.values()):
        raise BalafError("holds one JSON object, and a table has one for each row.", file=path)
    names = list(dict.fromkeys(name for _, row in rows for name in row))
    records = ((number, [row.get(name, "") for name in names]) for number, row in rows)
    return RawTable(TableLayout(), (record for record in records if any(record[1])), names=names)


def open_parquet(path: Path, raw: bytes) -> RawTable:
    if not find_spec("arro3") or not find_spec("arro3.io"):
        cause = "is Parquet, which needs an extra. In a clone: pip install '.[parquet]'"
        raise BalafError(cause, file=path)
    from arro3.core import DataType
    from arro3.io import read_parquet

    rows: list[list[str]] = []
    try:
        schema = (batches := read_parquet(io.BytesIO(raw))).schema
        for batch in batches:
            require_room(path, len(rows) + batch.num_rows, batch.num_columns)
            cells = (map(cell_text, column.to_pylist()) for column in batch.columns)
            rows += map(list, zip(*cells, strict=True))
    except (BalafError, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A panic in arro3 is no Exception.
        raise BalafError(f"cannot be read as Parquet: {error}", file=path) from error
    records = ((number, row) for number, row in enumerate(rows, 1) if any(row))
    categories = [*compress(schema.names, map(DataType.is_dictionary, schema.types))]
    return RawTable(TableLayout(), records, names=schema.names, categories=categories)
