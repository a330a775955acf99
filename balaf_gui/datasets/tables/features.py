"""From columns to features: numbers first, then categories, then words.

Fill values, categories and words come from the pool alone. The test rows only follow them.
"""

from dataclasses import dataclass, field
from functools import partial

import numpy as np
from scipy import sparse

from balaf_gui.core.arrays import Floats, Ints, Matrix
from balaf_gui.core.errors import BalafError, Fix, listed
from balaf_gui.core.limits import MAX_CELLS, MAX_FEATURES
from balaf_gui.datasets.tables.files import Files
from balaf_gui.datasets.tables.grid import counted, quoted
from balaf_gui.datasets.tables.names import EMPTY, read_names
from balaf_gui.datasets.tables.numbers import shapes
from balaf_gui.datasets.tables.roles import Role
from balaf_gui.datasets.words import WordCounts

_MAX_DENSE_CATEGORIES = 500


@dataclass
class Encoded:
    """The features of every row of the files, not yet scaled."""

    matrix: Matrix = None
    names: list[str] = field(default_factory=list)
    numbers: int = 0
    """So many of the first features are numbers."""
    preparation: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


def encode(files: Files, pool: Ints) -> Encoded:
    made, filled = Encoded(), dict[str, int]()
    numbers = _numbers(files, pool, made, filled)
    blocks = [_one_hot(files, n, pool, made, filled) for n in files.roles.having(Role.CATEGORY)]
    is_dense = len(made.names) - made.numbers <= _MAX_DENSE_CATEGORIES
    texts = files.roles.having(Role.TEXT)
    blocks += [_words(files, name, pool, made, len(texts) - n) for n, name in enumerate(texts)]
    if not made.names:
        cause = "no column is left to learn from. Give one the role of numbers, categories or text."
        if len(files.first.columns) == 1:
            cause = "has only one column. If it should have more, set its separator."
        raise BalafError(" ".join([cause, *files.roles.notices]), file=files.first.path)
    if len(set(made.names)) < len(made.names):
        made.names = [f"{name} ({number})" for number, name in enumerate(made.names, 1)]
    if is_dense and not texts and len(numbers) * len(made.names) <= MAX_CELLS:
        made.matrix = np.hstack([numbers, *(block.toarray() for block in blocks)])
    else:
        made.matrix = side_by_side(numbers, blocks)
    if filled:
        each = listed(f'{count:,} in "{name}"' for name, count in filled.items())
        made.notices.append(f"Filled in {counted(sum(filled.values()), 'missing value')}: {each}.")
    return made


def side_by_side(numbers: Floats, blocks: list[Matrix]) -> Matrix:
    """Sparse, but with every number stored, so that scaling does not change which are there."""
    rows, width = numbers.shape
    columns = np.tile(np.arange(width, dtype=np.int32), rows)
    ends = np.arange(rows + 1, dtype=np.int32) * width
    first = sparse.csr_array((numbers.ravel(), columns, ends), shape=numbers.shape)
    return sparse.hstack([first, *blocks], "csr")


def _numbers(files: Files, pool: Ints, made: Encoded, filled: dict[str, int]) -> Floats:
    names = files.roles.having(Role.NUMBER)
    matrix, medians = np.empty((sum(map(len, files.grids)), len(names))), []
    for index, name in enumerate(names):
        files.progress("Reading the numbers", index / len(names))
        values = files.numbers(name)
        if (missing := np.isnan(values)).any():
            known = values[pool][~missing[pool]]
            median = float(np.median(known)) if len(known) else 0.0
            values[missing], filled[name] = median, int(missing.sum())
            medians.append(f'{median:.6g} in "{name}"')
        matrix[:, index] = values
        if unit := "".join(shapes(files.first.columns[name]).unit).strip():
            made.preparation.append(f'The unit "{unit}" was taken off the numbers in "{name}".')
        steps = np.diff(values[: len(files.first)])
        if len(steps) > 3 and np.all(steps == 1) and name not in (files.keys.features or ()):
            made.notices.append(
                f'Column "{name}" counts up like a row number, and is used as a feature. Ignore '
                "it if it is an ID."
            )
    made.names, made.numbers = [*names], len(names)
    if names:
        how = "scaled to mean 0 and deviation 1 over the pool"
        how = how if files.keys.standardize else "used as they are"
        made.preparation.append(f"Numbers are {how}: {listed(quoted(names))}.")
    if medians:
        made.preparation.append(f"Missing numbers get the pool's median: {listed(medians)}.")
    return matrix


def _one_hot(files: Files, name: str, pool: Ints, made: Encoded, filled: dict[str, int]) -> Matrix:
    files.progress("Reading the categories", None)
    names, codes, merged = read_names(files.columns(name))
    made.notices += merged
    counts = np.bincount(codes[pool], minlength=len(names))
    missing = codes == (names.index(EMPTY) if EMPTY in names else -1)
    counts[codes[missing]] = 0
    kept = np.flatnonzero(counts)
    step = f'"{name}" becomes {counted(len(kept), "feature")} of 0 or 1, one for each value.'
    if missing.any() and len(kept):
        codes, filled[name] = np.where(missing, counts.argmax(), codes), int(missing.sum())
        step += f' Empty cells get the pool\'s commonest, "{names[counts.argmax()]}".'
    if unseen := np.count_nonzero(counts[codes] == 0):
        step += f" A value that the pool lacks gives all 0 ({counted(int(unseen), 'row')})."
    if len(made.names) + len(kept) > MAX_FEATURES:
        raise BalafError(
            f'column "{name}" has {len(kept):,} different values, and the limit is '
            f"{MAX_FEATURES:,} features in all.",
            file=files.first.path,
            fix=Fix("Leave the column out", ("ignore",), [*(files.keys.ignore or ()), name]),
        )
    made.preparation.append(step)
    made.names += [f"{name} = {names[code]}" for code in kept]
    ends = np.arange(len(codes) + 1, dtype=np.int32)
    parts = np.ones(len(codes)), codes.astype(np.int32), ends
    return sparse.csr_array(parts, shape=(len(codes), len(names)))[:, kept]


def _words(files: Files, name: str, pool: Ints, made: Encoded, columns_left: int) -> Matrix:
    columns = files.columns(name)
    progress = partial(files.progress, f"Counting the words of “{name}”")
    counts = columns[0].once(
        ("words", *columns[1:]),
        lambda: WordCounts.of([cell for column in columns for cell in column.cells()], progress),
    )
    room = (MAX_FEATURES - len(made.names)) // columns_left
    words, matrix = counts.bags(pool, least_texts=2, most=room)
    which = "that occur in at least two rows of the pool"
    if not words:
        (words, matrix), which = counts.bags(pool, least_texts=1, most=room), "of the pool"
    made.preparation.append(
        f'"{name}" becomes the counts of {counted(len(words), "word")} {which}.'
    )
    if blank := np.count_nonzero(np.diff(matrix.indptr)[pool] == 0):
        made.preparation[-1] += f" None of them is in {counted(int(blank), 'row')} of the pool."
    is_alone = len(files.roles.having(Role.NUMBER, Role.CATEGORY, Role.TEXT)) == 1
    made.names += words if is_alone else [f"{name}: {word}" for word in words]
    return matrix
