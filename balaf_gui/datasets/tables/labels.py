"""The classes and the groups of a table's rows."""

import numpy as np

from balaf_gui.core.errors import BalafError, Fix, listed, nearest
from balaf_gui.core.limits import MAX_CLASSES
from balaf_gui.datasets.tables.files import Files
from balaf_gui.datasets.tables.grid import Column, quoted, shortened
from balaf_gui.datasets.tables.names import EMPTY, Names, read_names
from balaf_gui.datasets.tables.roles import Role

MAX_GROUPS = 32
"""An oracle has at most so many regions."""
_NO_LABELS = Fix("It has no labels: I will give them", ("unlabelled",), True)


def read_labels(files: Files) -> tuple[tuple[str, ...], Names]:
    """The classes, and every row's label, which need not be one of them."""
    keys, label = files.keys, files.roles.one(Role.LABEL)
    if keys.unlabelled:
        if not keys.classes:
            raise BalafError(
                f"name the 2 to {MAX_CLASSES} classes that you will sort the rows into.",
                place=("classes",),
                fix=Fix("Use yes and no", ("classes",), ["yes", "no"]),
            )
        return keys.classes, Names((EMPTY,), np.zeros(len(files.first), dtype=np.intp), ())
    if label is None:
        raise BalafError("no column is the label.", place=("label",), fix=_NO_LABELS)
    labels = read_names(files.columns(label), keys.classes or ())
    found = tuple(name for name in labels.names if name != EMPTY)
    for name in keys.classes or ():
        if name not in found:
            hint = nearest(name, map(shortened, found[:500])) if found else ""
            fix = Fix("Use every label", ("classes",), None) if found else _NO_LABELS
            raise BalafError(f'no row has the label "{name}". {hint}', place=("classes",), fix=fix)
    if keys.classes is None and not 2 <= len(found) <= MAX_CLASSES:
        hint = " The table has only this column." if len(files.first.columns) == 1 else ""
        raise BalafError(
            f'column "{label}" has {len(found):,} different labels, and 2 to {MAX_CLASSES} '
            f"are needed. Name the label column, or list the classes.{hint}",
            place=("label",),
            fix=_NO_LABELS,
        )
    classes = keys.classes or found
    return classes, labels._replace(notices=(*labels.notices, *_notices(labels, classes)))


def read_groups(files: Files, name: str) -> Names:
    """The test file need not have the column."""
    columns = [
        files.checked(grid, name)
        if grid.find(name)
        else Column(name, "\0" * (len(grid) - 1), is_named=True)
        for grid in files.grids
    ]
    groups = read_names(columns)
    if (count := len(set(groups.names) - {EMPTY})) > MAX_GROUPS:
        cause = f'column "{name}" names {count:,} groups, and the limit is {MAX_GROUPS}.'
        raise BalafError(cause, place=("group",))
    return groups


def _notices(labels: Names, classes: tuple[str, ...]) -> list[str]:
    counts = dict(zip(labels.names, np.bincount(labels.codes).tolist(), strict=True))
    others = sorted((name for name in counts if name not in classes), key=lambda n: -counts[n])
    notices = []
    if others:
        each = listed(f"{shortened(name)} ({counts[name]:,})" for name in others)
        notices.append(f"Rows with these labels are unrelated: {each}.")
    if lone := [name for name in classes if counts[name] == 1]:
        notices.append(f"A class with only one row may be a slip: {listed(quoted(lone))}.")
    return notices
