"""Each column has a role: the one that the scenario gives, or the one that its cells suggest."""

import re
from collections.abc import Sequence
from enum import StrEnum

import numpy as np

from balaf_gui.core.arrays import Floats
from balaf_gui.core.errors import BalafError
from balaf_gui.core.limits import MAX_CLASSES
from balaf_gui.datasets.resampling import counts_rows
from balaf_gui.datasets.tables.grid import BREAK, Grid, TableColumn, folded
from balaf_gui.datasets.tables.names import name_key, plain_name, tally
from balaf_gui.datasets.tables.numbers import is_missing, read_like, shapes
from balaf_gui.features.words import UNSPACED


class Role(StrEnum):
    """Each is also the key that gives it. If two keys name one column, the later role holds."""

    NUMBER = "numbers"
    CATEGORY = "categories"
    TEXT = "texts"
    IGNORED = "ignore"
    GROUP = "group"
    ABSTENTION = "abstention"
    LABEL = "label"
    ITEM = "item_column"
    LABELLER = "labeller_column"
    ANSWER = "answer_column"
    ANSWERS = "labeller_columns"


FEATURES = (Role.NUMBER, Role.CATEGORY, Role.TEXT)
SINGLE = (Role.GROUP, Role.ABSTENTION, Role.LABEL)
OF_ANSWERS = (Role.ITEM, Role.LABELLER, Role.ANSWER, Role.ANSWERS)
_AS_IDS = "an ID only tells the rows apart"
_UNNAMED = "a column with no name usually numbers the rows"
_LABEL_NAMES = (
    r"(class |true |gold )?labels?|class|target|outcome|diagnosis",
    r"(.* )?labels?( .*)?|species",
    r"surviv(ed|al)|sentiment|category|variety|kind|type|result|churn|spam|y",
)
"""A name of the first sort settles which column is the label. The others only make it likelier."""
_TEXT_NAME = re.compile(r"(.* )?(text|title|headline|review|comment|message|sentence|note)s?")
_REMARK_NAME = re.compile(r"comments?|remarks?|notes")
_ID_NAME = re.compile(r"(.* )?(id|uuid|identifier)|id .*|unnamed \d+")
_SERIAL_NAME = re.compile(r"(.* )?(no|nr|number)|index|idx|row|key|serial|#|1")
_NESTED = re.compile(r"""\[\s*[\[{"']|\{\s*["']|\[\d+(, ?\d+)+]$""")
_FRACTION = re.compile(r"[.,]\d*[1-9]")
_YES_OR_NO = dict.fromkeys(("yes", "y", "true", "t", "x", "⊥"), "1")
_YES_OR_NO |= dict.fromkeys(("no", "n", "false", "f"), "0")


def named(columns: Sequence[TableColumn], patterns: Sequence[str]) -> list[TableColumn]:
    """Return the columns whose names fit, in the order of the patterns."""
    return [c for pattern in patterns for c in columns if re.fullmatch(pattern, _words(c))]


def require_one_label(grid: Grid, column: TableColumn, classes: Sequence[str] | None) -> None:
    """Refuse a list, or labels that are joined, as in "a#b". With `classes`, they are unrelated."""
    cells = [] if classes else column.coded[0][:2000]
    names = {*map(name_key, cells)} - {""}
    for cell in cells:
        parts = {*map(name_key, re.split("[#|;,]", cell))}
        if _NESTED.match(plain_name(cell)) or (len(parts) > 1 and parts <= names):
            what = "a nested annotation" if "{" in cell else "several labels in one cell"
            cause = f"which is {what}. Only one label for each item can be learned: choose or "
            cause += "export a plain column of labels, or list the classes."
            raise grid.fault(column, column.cells().index(cell), cause)


def role_by_name(column: TableColumn) -> Role | None:
    if re.fullmatch(r"abstain(s|ed)?|abstention( chance| rate)?", _words(column)):
        return None if np.isnan(chances(column)).any() else Role.ABSTENTION
    return Role.GROUP if re.fullmatch(r"epiphany( group)?", _words(column)) else None


def label_candidates(columns: list[TableColumn]) -> list[TableColumn]:
    """Return those that could hold the classes: by name, then the last, then those of words."""

    def is_likely(column: TableColumn) -> bool:
        sorts = shapes(column).sorts
        if _label_rank(column) == len(_LABEL_NAMES) and column is not columns[-1]:
            is_measure = not sorts["word"] and _FRACTION.search(column.joined)
            if is_measure or sorts["date"] or _ID_NAME.fullmatch(_words(column)):
                return False
        return 2 <= len(counts := tally(column)) <= MAX_CLASSES and max(counts.values()) > 1

    def order(column: TableColumn) -> tuple[int, ...]:
        is_remark, has_words = _REMARK_NAME.fullmatch(_words(column)), shapes(column).sorts["word"]
        return _label_rank(column), bool(is_remark), column is not columns[-1], not has_words

    return sorted(filter(is_likely, reversed(columns)), key=order)


def is_named_as_label(column: TableColumn) -> bool:
    return _label_rank(column) == 0


def guess_label(last: TableColumn, found: list[TableColumn], classes: Sequence[str]) -> TableColumn:
    """A column named as the label wins. Otherwise the last does, if it could hold the classes."""
    has_classes = classes and {*map(name_key, classes)} <= {*map(name_key, last.coded[0])}
    if has_classes or not found or is_named_as_label(last):
        return last
    is_unfit = last not in found or _REMARK_NAME.fullmatch(_words(last))
    return found[0] if is_unfit or is_named_as_label(found[0]) else last


def why_useless(column: TableColumn, grid: Grid) -> str | None:
    counts, sorts, _, are_numbers = shapes(column)
    filled, name = len(grid) - sorts["missing"], _words(column)
    if not column.is_named:
        return _UNNAMED
    if not filled and len(counts.keys() - {""}) < 2:
        return "an empty column says nothing"
    if filled and sorts["date"] == filled:
        return "dates and times are not read"
    is_id = bool(_ID_NAME.fullmatch(name))
    if not are_numbers:
        different = len(column.coded[0]) - ("" in counts)
        is_unique = filled > 4 and different > 0.9 * filled and kind_of(column) != Role.TEXT
        return _AS_IDS if is_id or is_unique else None
    is_id = is_id or bool(_SERIAL_NAME.fullmatch(name) and len(column.coded[0]) == len(grid))
    return _AS_IDS if is_id and not _FRACTION.search(column.joined) else None


def is_counter(column: TableColumn, grid: Grid) -> bool:
    try:
        values = read_like(grid, column.name, grid, ".")
    except BalafError:
        return False
    return 2 * np.isnan(values).sum() < len(grid) and counts_rows(values)


def id_columns(grid: Grid, names: list[str]) -> list[TableColumn]:
    """Return those of these columns that identify rows, and first any that is named as an ID."""
    columns = map(grid.column, names)
    ids = [c for c in columns if why_useless(c, grid) in (_AS_IDS, _UNNAMED) or is_counter(c, grid)]
    return sorted(ids, key=lambda column: not _ID_NAME.fullmatch(_words(column)))


def kind_of(column: TableColumn) -> Role:
    if shapes(column).are_numbers:
        return Role.NUMBER
    cells, codes = column.coded
    filled = np.count_nonzero(codes != cells.index("")) if "" in cells else len(codes)
    sample = [cell for cell in cells[:200] if cell]
    if not sample or (len(sample) <= MAX_CLASSES and 2 * len(sample) <= filled):
        return Role.CATEGORY
    joined = BREAK.join(sample)
    is_wordy = len(joined.split()) >= 1.5 * len(sample) + 1
    is_text = is_wordy or len(UNSPACED.findall(joined)) >= 8 * len(sample)
    return Role.TEXT if is_text or _TEXT_NAME.fullmatch(_words(column)) else Role.CATEGORY


def chances(column: TableColumn) -> Floats:
    """Read each cell as yes, no or a chance. Anything else gives NaN."""

    def chance(cell: str) -> float:
        text = "0" if is_missing(cell) else _YES_OR_NO.get(folded(cell), folded(cell))
        try:
            value = float(text.replace(",", ".").removesuffix("%")) / (100 if "%" in text else 1)
        except ValueError:
            return np.nan
        return value if 0 <= value <= 1 else np.nan

    return np.array([chance(cell) for cell in column.coded[0]])[column.coded[1]]


def _label_rank(column: TableColumn) -> int:
    fits = [bool(re.fullmatch(pattern, _words(column))) for pattern in _LABEL_NAMES]
    return [*fits, True].index(True)


def _words(column: TableColumn) -> str:
    """Both StudentID and student_id give "student id"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column.name[:200])
    return " ".join(re.findall(r"[^\W_]+|#", spaced)).casefold()
