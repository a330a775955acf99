"""A table as a dataset. Only its numbers are scaled, and its groups may cut across its classes."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy import sparse

from balaf_gui.core.arrays import Floats, Ints, Matrix, Points
from balaf_gui.core.data import NO_CLASS, Card, Items
from balaf_gui.core.errors import listed
from balaf_gui.datasets.finite import Finite, Rows, Selection, classes_of_groups, split
from balaf_gui.datasets.tables.features import encode, side_by_side
from balaf_gui.datasets.tables.files import Files
from balaf_gui.datasets.tables.grid import Grid, counted, quoted
from balaf_gui.datasets.tables.labels import read_groups, read_labels
from balaf_gui.datasets.tables.names import EMPTY
from balaf_gui.datasets.tables.roles import Role, Roles


class TableData(Finite):
    def __init__(self, files: Files, seed: int) -> None:
        keys, roles, first = files.keys, files.roles, len(files.first)
        classes, labels = read_labels(files)
        class_of_label = classes_of_groups(labels.names, () if keys.unlabelled else classes)
        if len(files.grids) > 1 or keys.unlabelled:
            test = np.arange(first, len(labels.codes))
        else:
            test = split(labels.codes, keys.test_fraction, seed)[1]
        test = test[class_of_label[labels.codes[test]] != NO_CLASS]
        pool = np.setdiff1d(np.arange(first), test)
        made = encode(files, pool)
        card = _cards(files.first, roles)
        rows = Rows(made.matrix, labels.codes, labels.names, card, tuple(made.names))
        shown = roles.having(Role.TEXT, Role.NUMBER, Role.CATEGORY)
        columns = [files.first.columns[name] for name in shown]
        rows = rows._replace(content=lambda row: "\0".join(c[row] for c in columns).encode())
        super().__init__(
            rows, Selection(classes, class_of_label, pool, test), seed, standardize=False
        )

        notices = [*files.notices(), *labels.notices, *made.notices]
        if made.numbers < len(made.names) or sparse.issparse(made.matrix):
            self.axes = ()
        self._group_of_row = labels.codes
        if group := roles.one(Role.GROUP):
            self.groups, self._group_of_row, merged = read_groups(files, group)
            notices += merged
        if abstention := roles.one(Role.ABSTENTION):
            self.abstention = files.chances(abstention)[pool]
        if made.numbers:
            numbers = Points(made.matrix[:, : made.numbers]).take(pool).dense()
            centre, spread = numbers.mean(axis=0), numbers.std(axis=0)
            if keys.standardize:
                self._scaling = centre, np.where(np.ptp(numbers, axis=0) * spread > 0, spread, 1.0)
            elif np.any(np.abs(centre) > 3 * spread):
                notices.append(
                    "The features lie far from 0 and are not standardized, which can mislead a "
                    "linear model for many queries. Try standardize."
                )
        self.notices = tuple(notices)
        self.preparation = (*_uses(files, len(pool), len(test)), *made.preparation)

    def embed(self, positions: Floats) -> Points:
        return self._rescaled(positions, lambda x, centre, scale: (x - centre) / scale)

    def unscaled(self, points: Points) -> Points:
        return self._rescaled(points.matrix, lambda x, centre, scale: x * scale + centre)

    def _rescaled(self, matrix: Matrix, change: Callable[..., Floats]) -> Points:
        if self._scaling is None:
            return Points(matrix)
        count = len(self._scaling[0])
        numbers, rest = change(Points(matrix[:, :count]).dense(), *self._scaling), matrix[:, count:]
        if sparse.issparse(matrix):
            return Points(side_by_side(numbers, [rest]))
        return Points(np.hstack([numbers, rest]))

    def _items(self, rows: Ints) -> Items:
        return replace(super()._items(rows), groups=self._group_of_row[rows])


def _cards(grid: Grid, roles: Roles) -> Callable[[int], Card]:
    """A person judges a text, so its card does not say where in the file it stands."""
    texts = [grid.columns[name] for name in roles.having(Role.TEXT)]
    others = [grid.columns[name] for name in roles.having(Role.NUMBER, Role.CATEGORY)]

    def card(row: int) -> Card:
        cells = tuple((column.name, column[row] or EMPTY) for column in others)
        if not texts:
            return Card(f"Line {grid.lines[row]:,} of {grid.path.name}", cells=cells)
        text = "\n\n".join(column[row] for column in texts if column[row])
        return Card("", text or EMPTY, cells=cells)

    return card


def _uses(files: Files, pool: int, test: int) -> list[str]:
    roles = files.roles
    if files.keys.unlabelled:
        steps = [f"The pool has {counted(pool, 'row')}. With no labels, there is no test set."]
    else:
        source = "the test file" if len(files.grids) > 1 else "a seeded, stratified split"
        steps = [
            f'The label is "{roles.one(Role.LABEL)}". The pool has {counted(pool, "row")}, and '
            f"the test set has {test:,} from {source}."
        ]
    for role, what in ((Role.ABSTENTION, "chance of ⊥"), (Role.GROUP, "group")):
        steps += [f'"{name}" gives each row\'s {what}.' for name in roles.having(role)]
    if ignored := roles.having(Role.IGNORED):
        steps.append(f"Not used: {listed(quoted(ignored))}.")
    return steps
