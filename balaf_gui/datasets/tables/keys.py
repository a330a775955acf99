"""These are the keys with which a scenario describes a table. The rest is detected."""

import re
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, ValidationInfo, field_validator

from balaf_gui.core.answer_keys import AnswerKeys
from balaf_gui.core.limits import MAX_CLASSES
from balaf_gui.core.spec import Advanced, Choices, DataFile
from balaf_gui.datasets.base import DatasetSpec
from balaf_gui.datasets.finite import no_repeats
from balaf_gui.datasets.media import require_encoding
from balaf_gui.datasets.resampling import HeldOutShare, PoolShare
from balaf_gui.datasets.tables.grid import TableLayout
from balaf_gui.datasets.tables.numbers import MARKS
from balaf_gui.datasets.tables.text_files import SEPARATORS

_ALWAYS_TABLES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods", ".arff", ".parquet")
_OFTEN_TABLES = (".tab", ".txt", ".data", ".dat", ".train", ".test", ".json", ".jsonl", ".ndjson")
_OUR_OWN = re.compile(
    r"""^[ \t]*(["']?format["']?\s*=|\[\s*dataset\s*]|\{"balaf":)""", re.MULTILINE
)
TABLE_FILTER = f"Tables (*{' *'.join(_ALWAYS_TABLES + _OFTEN_TABLES)})"
_File = Annotated[str | None, DataFile(TABLE_FILTER)]
_SIGNS: dict[str | None, str] = {word: sign for sign, word in (SEPARATORS | MARKS).items()}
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


def _key(title: str, description: str, default: object = None, **limits: Any) -> Any:
    return Field(default=default, title=title, description=description, **limits)


class PlainTableKeys(DatasetSpec):
    path: _File = _key("File", "The table. With a test file, every row is in the pool.")
    test_path: _File = _key("Test file", "It has the same columns. Left out: a stratified split.")
    label: str | None = _key("Label column", "Left out: one named like a label, or else the last.")
    classes: Annotated[tuple[str, ...] | None, Choices()] = _key(
        "Classes",
        "Rows with another label, or with none, are unrelated. Left out: every label.",
        min_length=2,
        max_length=MAX_CLASSES,
    )
    unlabelled: Annotated[bool, Advanced()] = _key(
        "Has no labels", "A person sorts the rows into the classes. There is no test set.", False
    )
    start_from_labels: Annotated[bool, Advanced()] = _key(
        "Start from its labels",
        "With `unlabelled`: rows that have a class in the `label` column are given, and not asked.",
        False,
    )
    abstention: _Rare = _key(
        "Abstention column", "Whether the oracle of kind column abstains: yes, no or a chance."
    )
    group: _Rare = _key("Group column", "For regions of kind group. Left out: the label.")
    features: _Columns = _key(
        "Features", "The only columns to learn from. Left out: all but IDs and dates.", min_length=1
    )
    numbers: _Columns = _key("Number columns", "Missing values get the pool's median.")
    categories: _Columns = _key("Category columns", "Each value becomes a feature.")
    texts: _Columns = _key("Text columns", "Each word becomes a feature.")
    ignore: _Columns = _key("Ignored columns", "Neither learned from nor shown.")
    standardize: Annotated[bool, Advanced()] = _key(
        "Standardize", "Give each number column mean 0 and deviation 1 over the pool.", True
    )
    test_fraction: HeldOutShare = 0.3
    pool_share: PoolShare = 1.0
    encoding: _Rare = _key("Encoding", "Such as utf-8 or windows-1252. Left out: detected.")
    separator: _Rare = _key("Separator", "comma, semicolon, tab, bar or space. Left out: detected.")
    decimal: _Rare = _key("Decimal mark", "point or comma. Left out: detected.")
    header_row: Annotated[int | None, Advanced()] = _key(
        "Header line", "The line that names the columns, or 0 for none. Left out: detected.", ge=0
    )
    sheet: _Rare = _key("Sheet", "Left out: the first that holds a table and is not hidden.")
    test_sheet: _Rare = _key("Test sheet", "The same, for the test file.")

    _no_repeats = field_validator(
        "classes", "features", "numbers", "categories", "texts", "ignore"
    )(no_repeats)
    _known = field_validator("encoding")(require_encoding)

    @field_validator("separator", "decimal")
    @classmethod
    def _as_a_word(cls, name: str | None, info: ValidationInfo) -> str | None:
        words = MARKS if info.field_name == "decimal" else SEPARATORS | {"\\t": "tab"}
        word = None if name is None else words.get(name, name.casefold())
        if word is not None and word not in words.values():
            raise ValueError(f"must be one of: {', '.join(dict.fromkeys(words.values()))}")
        return word

    @property
    def layout(self) -> TableLayout:
        return TableLayout(self.encoding, _SIGNS.get(self.separator), self.header_row, self.sheet)

    @property
    def mark(self) -> str | None:
        return _SIGNS.get(self.decimal)


class TableKeys(AnswerKeys, PlainTableKeys):
    """Forms list the keys of the last base first."""
