"""What each column is for: as the scenario says, or else as its name and cells suggest."""

import re
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from balaf_gui.core.errors import BalafError, Fix, listed, nearest
from balaf_gui.core.limits import MAX_CLASSES
from balaf_gui.core.progress import Progress
from balaf_gui.datasets.tables.grid import BREAK, Column, Grid, quoted
from balaf_gui.datasets.tables.keys import TableKeys
from balaf_gui.datasets.tables.names import different_names
from balaf_gui.datasets.tables.numbers import Sort, shapes


class Role(StrEnum):
    """Each is also the key that gives it. If two keys name one column, the later role holds."""

    NUMBER = "numbers"
    CATEGORY = "categories"
    TEXT = "texts"
    IGNORED = "ignore"
    GROUP = "group"
    ABSTENTION = "abstention"
    LABEL = "label"


FEATURES = (Role.NUMBER, Role.CATEGORY, Role.TEXT)
SINGLE = (Role.GROUP, Role.ABSTENTION, Role.LABEL)
_BY_NAME = {
    Role.ABSTENTION: re.compile(r"abstain(s|ed)?|abstention( chance| rate)?"),
    Role.GROUP: re.compile(r"epiphany( group)?"),
}
_LABEL_NAME = re.compile(r"labels?|class|target|outcome|species|diagnosis")
_TEXT_NAME = re.compile(r"(.* )?(text|title|headline|review|comment|message|sentence|note)s?")
_ID_NAME = re.compile(r"(.* )?(id|uuid|identifier)|id .*|unnamed \d+")
_FRACTION = re.compile(r"[.,]\d*[1-9]")
_SERIAL_NAME = re.compile(r"(.* )?(no|nr|number)|index|idx|row|key|serial|#|1")


class Roles(NamedTuple):
    of: dict[str, Role]
    """For every column, in the order of `features` and then of the file."""
    notices: tuple[str, ...]

    def having(self, *roles: Role) -> list[str]:
        return [name for name, role in self.of.items() if role in roles]

    def one(self, role: Role) -> str | None:
        return next(iter(self.having(role)), None)


def find_roles(grid: Grid, keys: TableKeys, progress: Progress) -> Roles:
    given = {name: role for role in Role for name in _named_by(grid, keys, role.value)}
    features = _named_by(grid, keys, "features")
    for index, column in enumerate(grid.columns.values()):
        progress("Looking at the columns", index / len(grid.columns))
        shapes(column)
    notices = []
    free = [c for c in grid.columns.values() if c.name not in given]
    for role, pattern in _BY_NAME.items():
        found = next((c for c in free if pattern.fullmatch(_words(c.name))), None)
        if found and role not in given.values() and found.name not in features:
            given[found.name] = role
            notices.append(f'Column "{found.name}" was taken as the {role}, and is no feature.')
    if Role.LABEL not in given.values() and not keys.unlabelled:
        notices += _guess_label([c for c in free if c.is_named and c.name not in given], given)
    for name in features:
        if given.get(name) in SINGLE:
            cause = f'"{name}" is the {given[name]}, so it is no feature.'
            raise BalafError(cause, place=("features",))
    roles, left_out = dict.fromkeys(features, Role.IGNORED), dict[str, list[str]]()
    for name, column in grid.columns.items():
        progress("Looking at the columns", None)
        if features and name not in features and given.get(name) not in SINGLE:
            roles[name] = Role.IGNORED
        elif name in given:
            roles[name] = given[name]
        elif not features and (reason := _why_useless(column, len(grid))):
            roles[name] = Role.IGNORED
            left_out.setdefault(reason, []).append(name)
        else:
            roles[name] = _kind_of(column)
    notices += [
        f"Left out of the features {reason}: {listed(quoted(names))}."
        for reason, names in left_out.items()
    ]
    return Roles(roles, tuple(notices))


def _could_be_label(column: Column) -> bool:
    return 2 <= different_names(column, MAX_CLASSES) <= min(MAX_CLASSES, len(column.coded[1]) - 1)


def _named_by(grid: Grid, keys: TableKeys, key: str) -> list[str]:
    value = getattr(keys, key) or ()
    names = []
    for name in [value] if isinstance(value, str) else value:
        if (column := grid.find(name)) is None:
            cause = f'{grid.path.name} has no column "{name}". {nearest(name, grid.columns)}'
            rest = [] if isinstance(value, str) else [each for each in value if each != name]
            fix = Fix("Do without that column", (key,), rest or None)
            raise BalafError(cause, place=(key,), fix=None if key == Role.LABEL else fix)
        names.append(column.name)
    return names


def _guess_label(free: list[Column], given: dict[str, Role]) -> list[str]:
    if not free:
        return []
    label, notices = free[-1], []
    named = [c for c in free if _LABEL_NAME.fullmatch(_words(c.name))]
    different = different_names(label, MAX_CLASSES)
    if (different > MAX_CLASSES or different == len(label.coded[1])) and label not in named:
        fitting = [c for c in named or free if shapes(c).sorts[Sort.WORD] or named]
        if len(fitting := [c for c in fitting if _could_be_label(c)]) == 1:
            label = fitting[0]
            notices.append(f'Column "{label.name}" was taken as the label.')
    elif named and label not in named:
        notices.append(f'The last column, "{label.name}", is the label, and not "{named[0].name}".')
    given[label.name] = Role.LABEL
    return notices


def _why_useless(column: Column, rows: int) -> str | None:
    counts, sorts, _ = seen = shapes(column)
    filled, name = rows - sorts[Sort.MISSING], _words(column.name)
    if not column.is_named:
        return "as row numbers, or for want of a name"
    if not filled and len(counts.keys() - {""}) < 2:
        return "as empty"
    if filled and sorts[Sort.DATE] == filled:
        return "as dates or times"
    if seen.are_numbers:
        if not (_ID_NAME.fullmatch(name) or _SERIAL_NAME.fullmatch(name)):
            return None
        is_whole = not any(map(_FRACTION.search, column.coded[0]))
        is_id = is_whole and (bool(_ID_NAME.fullmatch(name)) or len(column.coded[0]) == rows)
    else:
        different = len(column.coded[0]) - ("" in counts)
        is_unique = filled > 4 and different > 0.9 * filled and _kind_of(column) != Role.TEXT
        is_id = is_unique or bool(_ID_NAME.fullmatch(name))
    return "as IDs" if is_id else None


def _kind_of(column: Column) -> Role:
    if shapes(column).are_numbers:
        return Role.NUMBER
    cells, codes = column.coded
    filled = np.count_nonzero(codes != cells.index("")) if "" in cells else len(codes)
    sample = [cell for cell in cells[:200] if cell]
    if not sample or (len(sample) <= MAX_CLASSES and 2 * len(sample) <= filled):
        return Role.CATEGORY
    joined = BREAK.join(sample)
    is_wordy = len(joined.split()) >= 1.5 * len(sample) + 1
    is_unspaced = len(re.findall(r"[\u0e00-\u0e7f\u3040-\u9fff]", joined)) >= 8 * len(sample)
    is_text = is_wordy or is_unspaced or _TEXT_NAME.fullmatch(_words(column.name))
    return Role.TEXT if is_text else Role.CATEGORY


def _words(name: str) -> str:
    """Both StudentID and student_id give: student id."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[:200])
    return " ".join(re.findall(r"[^\W_]+|#", spaced)).casefold()
