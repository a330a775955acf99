"""Columns become features: numbers first, then categories, then words.

Fill values, categories and words come from the pool alone. The test rows only follow them.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from balaf_gui.core.arrays import Floats, Ints, Matrix, side_by_side
from balaf_gui.core.contents import Contents
from balaf_gui.core.errors import BalafError, listed
from balaf_gui.core.limits import MAX_CELLS, MAX_FEATURES
from balaf_gui.core.progress import tracked
from balaf_gui.core.words import counted
from balaf_gui.datasets.tables.files import TableFiles
from balaf_gui.datasets.tables.grid import quoted
from balaf_gui.datasets.tables.names import EMPTY, CodedNames, read_names
from balaf_gui.datasets.tables.numbers import shapes
from balaf_gui.datasets.tables.roles import FEATURES, Role
from balaf_gui.features.words import WordCounts, spacing_notice

_MAX_DENSE_CATEGORIES = 500


class TableFeatures:
    """These are the features of every row of the files, not yet scaled."""

    def __init__(self, files: TableFiles, pool: Ints) -> None:
        self._files, self._pool, self._filled = files, pool, dict[str, int]()
        self.steps: list[str] = []
        self.raw_notices: list[str] = []
        """These notices hold for no other representation."""
        self._categories: dict[str, CodedNames] = {}
        self.values = values = files.read_numbers()
        self.names = list(values)
        self.numbers = self._numbers(values)
        blocks = [self._one_hot(name) for name in files.having(Role.CATEGORY)]
        is_dense = len(self.names) - len(values) <= _MAX_DENSE_CATEGORIES
        texts = files.having(Role.TEXT)
        blocks += [self._words(name, len(texts) - index) for index, name in enumerate(texts)]
        if not self.names:
            cause = " ".join(["no column is left to learn from.", *files.notices])
            if files.table.roles:
                cause = "holds answers, and nothing of the items to learn from. Open the items' "
                cause += "table, and give this file to an oracle of kind recorded."
            elif len(files.first.columns) == 1 and files.first.layout.separator:
                cause = "has only one column. If it should have more, set its separator."
            raise BalafError(cause, file=files.first.path)
        if len(set(self.names)) < len(self.names):
            self.names = [f"{name} ({number})" for number, name in enumerate(self.names, 1)]
        if is_dense and not texts and len(self.numbers) * len(self.names) <= MAX_CELLS:
            self.matrix: Matrix = np.hstack([self.numbers, *(block.toarray() for block in blocks)])
        else:
            self.matrix = side_by_side(self.numbers, blocks)
        if total := sum(self._filled.values()):
            each = listed(f'{count:,} in "{name}"' for name, count in self._filled.items())
            self._notice_if_raw(f"Filled in {counted(total, 'missing value')}: {each}.")

    def contents(self) -> Callable[[Ints], Contents]:
        """Return the function that gives some rows' cells. It keeps no matrix alive."""
        numbers, categories = self.values, self._categories
        texts = {name: self._files.columns(name) for name in self._files.having(Role.TEXT)}

        def of_rows(rows: Ints) -> Contents:
            cells = {n: [c for each in texts[n] for c in each.cells()] for n in texts}
            return Contents(
                {name: [column[row] for row in rows] for name, column in cells.items()},
                {name: column[rows] for name, column in numbers.items()},
                {name: [c.names[k] for k in c.codes[rows]] for name, c in categories.items()},
            )

        return of_rows

    def _notice_if_raw(self, *notices: str) -> None:
        self._files.notices += notices
        self.raw_notices += notices

    def _numbers(self, values: dict[str, Floats]) -> Floats:
        files = self._files
        matrix = np.empty((sum(map(len, files.grids)), len(values)))
        for index, (name, column) in enumerate(values.items()):
            matrix[:, index] = column
            if unit := "".join(shapes(files.first.columns[name]).unit).strip():
                self.steps.append(f'The unit "{unit}" was taken off the numbers in "{name}".')
        if values:
            how = "scaled to mean 0 and deviation 1" if files.keys.standardize else "not scaled"
            self.steps.append(f"Numbers are {how}: {quoted(values)}.")
        if len(gaps := np.flatnonzero(missing := np.isnan(matrix).sum(axis=0))):
            known = (column[~np.isnan(column)] for column in matrix[:, gaps][self._pool].T)
            fills = [np.median(column) if len(column) else 0.0 for column in known]
            matrix[:, gaps] = np.where(np.isnan(matrix[:, gaps]), fills, matrix[:, gaps])
            self._filled |= {self.names[index]: int(missing[index]) for index in gaps}
            medians = zip(fills, self._filled, strict=True)
            each = listed(f'{median:.6g} in "{name}"' for median, name in medians)
            self.steps.append(f"Missing numbers get the pool's median: {each}.")
        return matrix

    def _one_hot(self, name: str) -> Matrix:
        self._files.request.progress("Reading the categories", None)
        first, *others = columns = self._files.columns(name)
        names, codes, merged = first.cache.get(("names", *others), lambda: read_names(columns))
        self._files.notices += merged
        is_empty = codes == (names.index(EMPTY) if EMPTY in names else -1)
        kept, counts = np.unique(codes[self._pool][~is_empty[self._pool]], return_counts=True)
        if not 0 < len(kept) <= MAX_FEATURES - len(self.names):
            why = f"the limit is {MAX_FEATURES:,} features" if len(kept) else "it is empty"
            self._files.notices.append(f'"{name}" is left out: {why}.')
            return sparse.csr_array((len(codes), 0))
        self._categories[name] = CodedNames(names, codes, merged)
        step = f'"{name}" becomes {counted(len(kept), "feature")} of 0 or 1, one for each value.'
        if is_empty.any():
            commonest, self._filled[name] = kept[counts.argmax()], int(is_empty.sum())
            codes = np.where(is_empty, commonest, codes)
            step += f' Empty cells get the pool\'s commonest, "{names[commonest]}".'
        block = sparse.eye_array(len(names), format="csr")[codes][:, kept]
        if unseen := len(codes) - block.nnz:
            step += f" A value that the pool lacks gives all 0 ({counted(unseen, 'row')})."
        self.steps.append(step)
        self.names += [f"{name} = {names[code]}" for code in kept]
        return block

    def _words(self, name: str, columns_left: int) -> Matrix:
        files, columns = self._files, self._files.columns(name)

        def count() -> WordCounts:
            texts = [cell for each in columns for cell in each.cells()]
            task = f"Counting the words of “{name}”"
            return WordCounts.of(tracked(texts, task, files.request.progress))

        counts = columns[0].cache.get(("words", *columns[1:]), count)
        room = (MAX_FEATURES - len(self.names)) // columns_left
        words, matrix = counts.bags(self._pool, least_texts=2, most=room)
        which = "that occur in at least two rows of the pool"
        if not words:
            (words, matrix), which = counts.bags(self._pool, 1, room), "of the pool"
        if len(words) == room:
            self._notice_if_raw(f'Only the {room:,} commonest words of "{name}" are used.')
        self._notice_if_raw(*spacing_notice(f'"{name}"', columns[0].joined))
        self.steps.append(f'"{name}" becomes the counts of {counted(len(words), "word")} {which}.')
        if blank := np.count_nonzero(np.diff(matrix.indptr)[self._pool] == 0):
            self.steps[-1] += f" None of them is in {counted(int(blank), 'row')} of the pool."
        is_alone = files.having(*FEATURES) == [name]
        self.names += words if is_alone else [f"{name}: {word}" for word in words]
        return matrix
