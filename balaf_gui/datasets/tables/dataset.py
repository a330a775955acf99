"""A table is a dataset in which only numbers are scaled, and groups may cut across classes."""

from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial

import numpy as np
from scipy import sparse

from balaf_gui.core.arrays import Ints
from balaf_gui.core.contents import Contents
from balaf_gui.core.data import NO_CLASS, Card, Items
from balaf_gui.core.errors import BalafError, Fix, listed, nearest
from balaf_gui.core.limits import MAX_CLASSES, MAX_GROUPS
from balaf_gui.core.words import counted
from balaf_gui.datasets.base import name_after
from balaf_gui.datasets.finite import Finite, Rows, Selection, classes_of_groups
from balaf_gui.datasets.resampling import answered, is_coarse, pool_and_test, resampled
from balaf_gui.datasets.tables.answers import MAY_BE_UNKNOWN
from balaf_gui.datasets.tables.features import TableFeatures
from balaf_gui.datasets.tables.files import TableFiles
from balaf_gui.datasets.tables.grid import BREAK, Grid, TableColumn, quoted, shortened
from balaf_gui.datasets.tables.identity import identity_of, row_contents, unique
from balaf_gui.datasets.tables.items import CONSENSUS
from balaf_gui.datasets.tables.names import EMPTY, CodedNames, name_key, natural_order, read_names
from balaf_gui.datasets.tables.numbers import is_missing, read_like
from balaf_gui.datasets.tables.roles import FEATURES, Role, chances, id_columns, require_one_label

_FAR_FROM_ZERO = "Features far from 0 mislead a linear model. Try standardize."
_NO_LABELS = Fix("It has no labels: I will give them", ("unlabelled",), True)


class TableData(Finite):
    def __init__(self, files: TableFiles) -> None:
        keys, first, request = files.keys, files.first, files.request
        classes, labels = _read_labels(files)
        class_of_label = classes_of_groups(labels.names, () if keys.unlabelled else classes)
        identity, is_given = identity_of(files), np.arange(len(labels.codes)) >= len(first)
        sizes = (len(first.columns[name].coded[0]) for name in files.having(*FEATURES))
        is_compared = not (keys.unlabelled or is_coarse(sizes, len(first)))
        content = row_contents(files, identity) if is_compared else None
        kept = answered(identity, len(first), request)
        pool, test, repeats = pool_and_test(
            labels.codes, class_of_label, is_given, content, kept, keys.test_fraction, request
        )
        files.notices += repeats
        pool = resampled(pool, labels.codes, keys.pool_share, request.seed, kept)
        if request.new_items:
            new = files.replace_test_file(request.new_items)
            test = len(first) + np.arange(len(new))
            labels = labels._replace(codes=np.append(labels.codes[: len(first)], 0 * test))
            ids = [*filter(None, (new.find(c.name) for c in files.ids if c.is_named))]
            ids += id_columns(new, [name for name in new.columns if name not in files.roles])
            self.new_sources = [*map(_source_of(new, ids), range(len(new)))]
        made = TableFeatures(files, pool)
        rows = _rows(files, made, labels)._replace(identity=identity)
        super().__init__(rows, Selection(classes, class_of_label, pool, test), request.seed)
        if made.numbers.shape != made.matrix.shape or sparse.issparse(made.matrix):
            self.axes = ()
        if keys.start_from_labels:
            self.known_labels = _known_labels(files, classes, pool)
        self.crowd_answers = files.table.crowd_answers(pool, classes) or None
        self.test_answers = files.table.crowd_answers(test, classes)
        self._grid, self._numbers, self._group_of_row = first, made.values, labels.codes
        if name := files.one(Role.GROUP):  # The test file need not have the column.
            columns = [g.find(name) or TableColumn(name, BREAK * (len(g) - 1)) for g in files.grids]
            self.groups, self._group_of_row, merged = read_names(columns)
            files.notices += merged
            if (count := len(set(self.groups) - {EMPTY})) > MAX_GROUPS:
                cause = f'column "{name}" names {count:,} groups, and the limit is {MAX_GROUPS}.'
                raise BalafError(cause, place=("group",))
        if name := files.one(Role.ABSTENTION):
            for row in np.flatnonzero(np.isnan(each := chances(first.columns[name]))).tolist():
                cause = "which is not yes or no, true or false, or a chance from 0 to 1."
                raise first.fault(first.columns[name], row, cause)
            self.abstention = each[pool]
        if (numbers := made.numbers[pool]).size:
            if keys.standardize:
                self.standardize(numbers)
            elif np.any(np.abs(numbers.mean(axis=0)) > 3 * numbers.std(axis=0)):
                files.notices.append(_FAR_FROM_ZERO)
        self.notices = tuple(dict.fromkeys(files.notices))
        self.preparation = (*_uses(files, len(pool), len(test)), *made.steps)
        if not self.axes:  # One or two numbers keep their own features in every representation.
            self.raw_remarks = frozenset((*made.steps, *made.raw_notices, _FAR_FROM_ZERO))

    def cells(self, item: int) -> dict[str, float | str]:
        row, columns = int(self._chosen.pool[item]), self._grid.columns
        numbers = {name: float(values[row]) for name, values in self._numbers.items()}
        return {name: numbers.get(name, column[row]) for name, column in columns.items()}

    def contents_of(self, new: Grid) -> Contents:
        """Read further rows as the pool's were read."""
        assert self.contents is not None
        pool = self.cache.get("contents", partial(self.contents, False))
        coded = {n: read_names([new.column(n)], [*{*own}]) for n, own in pool.categories.items()}
        return Contents(
            {name: new.column(name).cells() for name in pool.texts},
            {name: read_like(self._grid, name, new, ".") for name in pool.numbers},
            {name: [each.names[code] for code in each.codes] for name, each in coded.items()},
        )

    def _items(self, rows: Ints) -> Items:
        return replace(super()._items(rows), groups=self._group_of_row[rows])


def _read_labels(files: TableFiles) -> tuple[tuple[str, ...], CodedNames]:
    """Return the classes, and every row's label, which need not be one of them."""
    stated, label = files.keys.classes, files.one(Role.LABEL)
    if files.keys.unlabelled:
        if not stated:
            cause = f"name the 2 to {MAX_CLASSES} classes that you will sort the rows into."
            fix = Fix("Use yes and no", ("classes",), ["yes", "no"])
            raise BalafError(cause, place=("classes",), fix=fix)
        return stated, CodedNames((EMPTY,), np.zeros(len(files.first), dtype=np.intp), ())
    if label is None:
        raise BalafError("no column is the label.", place=("label",), fix=_NO_LABELS)
    if not files.request.old_rules:
        require_one_label(files.first, files.first.columns[label], stated)
    labels = read_names(files.columns(label), stated or files.table.classes)
    unknown = {EMPTY, "⊥", *map(name_key, files.keys.unknown or ())}
    every = sorted({*labels.names, *files.table.classes}, key=natural_order)
    found = tuple(name for name in every if name in (stated or ()) or name_key(name) not in unknown)
    for name in (name for name in stated or () if name not in found):
        hint = nearest(name, map(shortened, found[:500])) if found else ""
        fix = Fix("Use every label", ("classes",), None) if found else _NO_LABELS
        raise BalafError(f'no row has the label "{name}". {hint}', place=("classes",), fix=fix)
    if not stated and not 2 <= len(found) <= MAX_CLASSES:
        cause = f'column "{label}" has {len(found):,} different labels, and 2 to {MAX_CLASSES} '
        cause += "are needed. Name the label column, or list the classes."
        raise BalafError(cause, place=("label",), fix=_NO_LABELS)
    classes = stated or found
    counts = Counter(dict(zip(labels.names, np.bincount(labels.codes).tolist(), strict=True)))
    others = sorted((name for name in counts if name not in classes), key=lambda n: -counts[n])
    remarks = {
        "Rows with these labels are unrelated": [name for name in others if name != "⊥"],
        "A class with only one row may be a slip": [n for n in classes if counts[n] == 1],
        "This became a class. If it means unlabelled or “I don't know”, set unknown or list the "
        "real classes": [] if stated else doubtful_classes(classes),
    }
    files.notices += labels.notices
    if "⊥" in others:
        count = counted(counts["⊥"], "item")
        files.notices.append(f"The usual answer is “I don't know” for {count}, left with no class.")
    for remark, names in remarks.items():
        if each := listed(f'"{shortened(name)}" ({counts[name]:,})' for name in names):
            files.notices.append(f"{remark}: {each}.")
    return classes, labels


def doubtful_classes(names: Collection[str]) -> list[str]:
    """Return those that may be no class. Beside 0, many programs write -1 for no label."""
    marks = ["-1"] if "0" in names else []
    return [n for n in names if n in marks or is_missing(n) or MAY_BE_UNKNOWN.fullmatch(n)]


def _known_labels(
    files: TableFiles, classes: tuple[str, ...], pool: Ints
) -> tuple[tuple[int, int], ...]:
    if not (files.keys.unlabelled and (label := files.one(Role.LABEL))):
        cause = "needs unlabelled = true, and the name of the label column."
        fix = Fix("Do without", ("start_from_labels",), None)
        raise BalafError(cause, place=fix.place, fix=fix)
    cells = read_names([files.first.column(label)], [*classes, *dict(files.request.renamed)])
    names = [name_after(files.request.renamed, name) for name in cells.names]
    labels = classes_of_groups(names, classes)[cells.codes[pool]]
    known = tuple((item, y) for item, y in enumerate(labels.tolist()) if y != NO_CLASS)
    files.notices.append(
        f"It starts from the labels of {counted(len(known), 'row')}, and asks about the other "
        f"{len(pool) - len(known):,}."
    )
    if others := quoted(name for name in names if name not in (*classes, EMPTY)):
        files.notices.append(f"These labels are no class, and count as blank: {others}.")
    return known


def _rows(files: TableFiles, made: TableFeatures, labels: CodedNames) -> Rows:
    grid = files.first
    texts = [grid.columns[name] for name in files.having(Role.TEXT)]
    others = [grid.columns[name] for name in files.having(Role.NUMBER, Role.CATEGORY)]

    def card(row: int) -> Card:
        cells = tuple((column.name, column[row] or EMPTY) for column in others)
        if not texts:  # A person judges a text, so its card does not say where it stands.
            return Card(f"Line {grid.lines[row]:,} of {grid.path.name}", cells=cells)
        return Card("", "\n\n".join(c[row] for c in texts if c[row]) or EMPTY, cells=cells)

    of_answers = [name for name in files.table.barred if files.table.roles.get(name) != Role.ITEM]
    of_items = [column for column in files.ids if column.is_named and column.name not in of_answers]
    return Rows(
        made.matrix, labels.codes, labels.names, card, tuple(made.names),
        source=_source_of(grid, files.ids),
        own_rows=len(grid),
        contents=made.contents(),
        identifiers=tuple((column.name, column.__getitem__) for column in of_items),
    )  # fmt: skip


def _source_of(grid: Grid, ids: list[TableColumn]) -> Callable[[int], str]:
    """A row is known by the first ID that tells all rows apart, or else by its number from 1."""
    return column.__getitem__ if (column := unique(grid, ids)) else lambda row: str(row + 1)


def _uses(files: TableFiles, pool: int, test: int) -> list[str]:
    source = "the test file" if len(files.grids) > 1 else "a seeded, stratified split"
    steps = [
        f"The pool has {counted(pool, 'row')}. With no labels, there is no test set."
        if files.keys.unlabelled
        else f'The label is "{files.one(Role.LABEL)}". The pool has {counted(pool, "row")}, and '
        f"the test set has {test:,} from {source}."
    ]
    for role, what in ((Role.ABSTENTION, "chance of ⊥"), (Role.GROUP, "group")):
        steps += [f'"{name}" gives each row\'s {what}.' for name in files.having(role)]
    if answers := files.table.answers:
        count = counted(sum(map(len, answers.values())), "answer")
        steps.insert(0, f"It is a crowd: {count} by {counted(len(answers), 'labeller')}.")
        if files.table.label in (*files.table.roles, CONSENSUS):
            steps[0] += " Each item becomes one row, with its commonest answer as the label."
    ignored = quoted(name for name in files.having(Role.IGNORED) if name not in files.table.roles)
    return [*steps, f"Not used: {ignored}."] if ignored else steps
