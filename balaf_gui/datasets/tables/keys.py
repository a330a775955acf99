"""These are the keys with which a scenario describes a table. The rest is detected."""

import re
from pathlib import Path
from typing import Annotated

from pydantic import Field, field_validator

from balaf_gui.core.limits import MAX_CLASSES
from balaf_gui.core.spec import Advanced, Choices, DataFile
from balaf_gui.datasets.base import DatasetSpec
from balaf_gui.datasets.finite import no_repeats
from balaf_gui.datasets.media import require_encoding
from balaf_gui.datasets.tables.grid import TableLayout
from balaf_gui.datasets.tables.numbers import MARKS
from balaf_gui.datasets.tables.text_files import SEPARATORS

_ALWAYS_TABLES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods", ".arff")
_OFTEN_TABLES = (".tab", ".txt", ".data", ".dat", ".train", ".test", ".jsonl", ".ndjson")
_OUR_OWN = re.compile(
    r"""^[ \t]*(["']?format["']?\s*=|\[\s*dataset\s*]|\{"balaf":)""", re.MULTILINE
)
TABLE_FILTER = f"Tables (*{' *'.join(_ALWAYS_TABLES + _OFTEN_TABLES)})"
_FILE = DataFile(TABLE_FILTER)
_Rare = Annotated[str | None, Advanced()]
_Columns = Annotated[tuple[str, ...] | None, Advanced()]


def is_table(path: Path) -> bool:
    """If its ending leaves it open, a file is a table unless it starts like one of BALAF's own."""
    if path.suffix.lower() not in ("", *_OFTEN_TABLES):
        return path.suffix.lower() in _ALWAYS_TABLES
    try:
        with path.open("rb") as file:
            start = file.read(100_000)
    except (OSError, ValueError):
        return False
    return bool(start) and not _OUR_OWN.search(start.replace(b"\0", b"").decode("ascii", "ignore"))


class TableKeys(DatasetSpec):
    path: Annotated[str | None, _FILE] = Field(
        default=None,
        title="File",
        description="The table. With a test file, every row is in the pool.",
    )
    test_path: Annotated[str | None, _FILE] = Field(
        default=None,
        title="Test file",
        description="A table with the same columns. Left out: a seeded, stratified split.",
    )
    label: str | None = Field(
        default=None,
        title="Label column",
        description="Left out: one named like a label, or else the last that could be one.",
    )
    classes: Annotated[tuple[str, ...] | None, Choices()] = Field(
        default=None,
        min_length=2,
        max_length=MAX_CLASSES,
        title="Classes",
        description="Rows with another label, or with none, are unrelated. Left out: every label.",
    )
    unlabelled: Annotated[bool, Advanced()] = Field(
        default=False,
        title="Has no labels",
        description="A person gives the labels, with the names in classes. There is no test set.",
    )
    abstention: _Rare = Field(
        default=None,
        title="Abstention column",
        description="Says for each row whether the oracle of kind column abstains: yes or no, "
        "true or false, or a chance from 0 to 1.",
    )
    group: _Rare = Field(
        default=None,
        title="Group column",
        description="Names each row's group, for regions of kind group. Left out: its label.",
    )
    features: _Columns = Field(
        default=None,
        min_length=1,
        title="Features",
        description="The only columns to learn from. Left out: all but IDs, dates and empty ones.",
    )
    numbers: _Columns = Field(
        default=None, title="Number columns", description="Missing values get the pool's median."
    )
    categories: _Columns = Field(
        default=None, title="Category columns", description="Each value becomes a feature."
    )
    texts: _Columns = Field(
        default=None, title="Text columns", description="Each word becomes a feature."
    )
    ignore: _Columns = Field(
        default=None, title="Ignored columns", description="Neither learned from nor shown."
    )
    standardize: Annotated[bool, Advanced()] = Field(
        default=True,
        title="Standardize",
        description="Give each number column mean 0 and deviation 1 over the pool.",
    )
    test_fraction: Annotated[float, Advanced()] = Field(
        default=0.3,
        ge=0.05,
        le=0.9,
        title="Test share",
        description="Without a test file, the share of each class that is held out.",
    )
    encoding: _Rare = Field(
        default=None,
        title="Encoding",
        description="Such as utf-8, utf-16 or windows-1252. Left out: detected.",
    )
    separator: _Rare = Field(
        default=None,
        title="Separator",
        description="comma, semicolon, tab, bar or space, or the sign itself. Left out: detected.",
    )
    decimal: _Rare = Field(
        default=None,
        title="Decimal mark",
        description="point or comma, or the sign itself. Left out: detected.",
    )
    header_row: Annotated[int | None, Advanced()] = Field(
        default=None,
        ge=0,
        title="Header line",
        description="The line that names the columns, from 1. 0 if none does. Left out: detected.",
    )
    sheet: _Rare = Field(
        default=None,
        title="Sheet",
        description="Of a workbook. Left out: the first that holds a table and is not hidden.",
    )
    test_sheet: _Rare = Field(
        default=None, title="Test sheet", description="The same, for the test file."
    )

    _no_repeats = field_validator(
        "classes", "features", "numbers", "categories", "texts", "ignore"
    )(no_repeats)
    _known = field_validator("encoding")(require_encoding)

    @field_validator("separator")
    @classmethod
    def _is_a_separator(cls, name: str | None) -> str | None:
        return _word_for("tab" if name == "\\t" else name, SEPARATORS)

    @field_validator("decimal")
    @classmethod
    def _is_a_mark(cls, name: str | None) -> str | None:
        return _word_for(name, MARKS)

    @property
    def layout(self) -> TableLayout:
        sign = _sign_for(self.separator, SEPARATORS)
        return TableLayout(self.encoding, sign, self.header_row, self.sheet)

    @property
    def mark(self) -> str | None:
        return _sign_for(self.decimal, MARKS)


def _word_for(name: str | None, words: dict[str, str]) -> str | None:
    word = None if name is None else words.get(name, name.casefold())
    if word is not None and word not in words.values():
        raise ValueError(f"must be one of: {', '.join(words.values())}")
    return word


def _sign_for(word: str | None, words: dict[str, str]) -> str | None:
    return next((sign for sign in words if words[sign] == word), None)
