"""What a scenario may say about a table. Whatever it leaves out is detected."""

from typing import Annotated

from pydantic import Field, field_validator

from balaf_gui.core.limits import MAX_CLASSES
from balaf_gui.core.spec import Advanced, Choices, DataFile
from balaf_gui.datasets.base import DatasetSpec
from balaf_gui.datasets.finite import no_repeats
from balaf_gui.datasets.tables.csv_file import SEPARATORS
from balaf_gui.datasets.tables.grid import Layout
from balaf_gui.datasets.tables.numbers import MARKS

TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".xlsx", ".xlsm")
TABLE_FILTER = f"Tables ({' '.join(f'*{suffix}' for suffix in TABLE_SUFFIXES)})"
_FILE = DataFile(TABLE_FILTER)
_Rare = Annotated[str | None, Advanced()]
_Columns = Annotated[tuple[str, ...] | None, Advanced()]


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
        description="Left out: the last column, or another if the last has too many values.",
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

    @field_validator("encoding")
    @classmethod
    def _is_an_encoding(cls, name: str | None) -> str | None:
        try:
            "a".encode("utf-8" if name is None else name)
        except (LookupError, ValueError):
            raise ValueError("must be an encoding such as utf-8 or windows-1252") from None
        return name

    @field_validator("separator")
    @classmethod
    def _is_a_separator(cls, name: str | None) -> str | None:
        return _word_for("tab" if name == "\\t" else name, SEPARATORS)

    @field_validator("decimal")
    @classmethod
    def _is_a_mark(cls, name: str | None) -> str | None:
        return _word_for(name, MARKS)

    @property
    def layout(self) -> Layout:
        sign = _sign_for(self.separator, SEPARATORS)
        return Layout(self.encoding, sign, self.header_row, self.sheet)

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
