"""Data that is already numbers: arrays from Python, used as they are, and the .npz that holds them.

A sparse matrix is stored as its CSR parts, such as `X_data`. Nothing in the file is pickled.
"""

import io
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import AfterValidator, Field
from scipy import sparse

from balaf_gui.core.arrays import Matrix, Points
from balaf_gui.core.data import Card
from balaf_gui.core.errors import BalafError, listed, require_among
from balaf_gui.core.files import beside, why
from balaf_gui.core.identity import Digests, Identity, RowDigests, digests
from balaf_gui.core.limits import MAX_CLASSES
from balaf_gui.core.spec import Choices, DataFile
from balaf_gui.datasets import resampling
from balaf_gui.datasets.base import DatasetSpec, Request
from balaf_gui.datasets.finite import Finite, Rows, Selection, classes_of_groups, no_repeats

_LARGEST = 1e15
_MAX_BYTES = 2_000_000_000
_CSR_PARTS = ("data", "indices", "indptr")
_CELLS_ON_A_CARD = 30
_NO_LABEL = "(no label)"


def as_matrix(values: Any, name: str) -> Matrix:
    """Copy an array, a sparse matrix or a data frame into floats, or say what is wrong with it."""
    try:
        source = values if sparse.issparse(values) else np.asarray(values)
        if source.ndim != 2 or not source.shape[1]:
            raise BalafError(
                f"{name} needs a row for each item and a column for each feature, and its shape "
                f"is {source.shape}."
            )
        if source.dtype.kind not in "biufOUS":
            raise TypeError(f"its type is {source.dtype}")
        if sparse.issparse(source):
            matrix = sparse.csr_array(source, dtype=float, copy=True)
            matrix.sum_duplicates()
        else:
            matrix = np.array(source, dtype=float, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        raise BalafError(f"{name} must be a table of numbers: {error}.") from None
    cells = matrix.data if sparse.issparse(matrix) else matrix.ravel()
    if len(bad := np.flatnonzero(~(np.abs(cells) <= _LARGEST))):
        row, column = divmod(bad[0], matrix.shape[1])
        if sparse.issparse(matrix):
            row, column = matrix.indptr.searchsorted(bad[0], "right") - 1, matrix.indices[bad[0]]
        column = f'"{names[column]}"' if (names := columns_of(values)) else column
        raise BalafError(
            f"{name} has {str(cells[bad[0]]).replace('nan', 'NaN')} in row {row}, column {column}. "
            f"Every value must be a finite number of at most {_LARGEST:g} in size."
        )
    return matrix


def columns_of(values: Any) -> tuple[str, ...]:
    return tuple(map(str, getattr(values, "columns", ())))


def matrix_like(values: Any, name: str, first: Matrix, columns: tuple[str, ...]) -> Matrix:
    """Return further rows in the form of the first. Data frames are matched by column names."""
    matrix, own = as_matrix(values, name), columns_of(values)
    if matrix.shape[1] != first.shape[1]:
        raise BalafError(f"{name} has {matrix.shape[1]} columns, and X has {first.shape[1]}.")
    if own and columns and own != columns:
        if sorted(own) != sorted(columns) or len(set(own)) < len(own):
            raise BalafError(f"{name} has the columns {listed(own)}, and X has {listed(columns)}.")
        matrix = matrix[:, [own.index(column) for column in columns]]
    if sparse.issparse(first):
        return sparse.csr_array(matrix)
    return np.ascontiguousarray(Points(matrix).dense())


def class_name(label: object) -> str:
    """Write a label as text, so that 1 and 1.0 agree. None and NaN are empty."""
    if isinstance(label, float | np.floating):
        return "" if np.isnan(label) else str(label).removesuffix(".0")
    if isinstance(label, bytes):
        return label.decode(errors="replace")
    return "" if label is None or type(label).__name__ == "NAType" else str(label)


class LabelledArrays(NamedTuple):
    """The rows after the first `own_rows` are the test set. Without any, a share is held out."""

    matrix: Matrix
    labels: tuple[str, ...]
    own_rows: int
    columns: tuple[str, ...]

    @classmethod
    def of(cls, x: Any, y: Any, x_test: Any = None, y_test: Any = None) -> "LabelledArrays":
        matrix, columns = as_matrix(x, "X"), columns_of(x)
        if not (rows := matrix.shape[0]):
            raise BalafError("X has no rows.")
        labels = ("",) * rows if y is None else _names(y, "y", rows)
        if (x_test is None) != (y_test is None):
            raise BalafError("give both X_test and y_test, or neither.")
        if x_test is not None:
            test = matrix_like(x_test, "X_test", matrix, columns)
            labels += _names(y_test, "y_test", test.shape[0])
            matrix = Points(matrix).followed_by(Points(test)).matrix
        return cls(matrix, labels, rows, columns)

    @classmethod
    def read(cls, path: Path) -> "LabelledArrays":
        try:
            with zipfile.ZipFile(path) as archive:
                if sum(member.file_size for member in archive.infolist()) > _MAX_BYTES:
                    raise BalafError(f"holds more than {_MAX_BYTES:,} bytes.")
            with np.load(path, allow_pickle=False) as file:
                if (x := _stored(file, "X")) is None:
                    raise BalafError(f"has no array X. It holds: {listed(file) or 'nothing'}.")
                made = cls.of(x, file.get("y"), _stored(file, "X_test"), file.get("y_test"))
                columns = tuple(map(str, np.ravel(file.get("columns", ()))))
        except OSError as error:
            raise BalafError(f"cannot be read: {why(error)}.", file=path) from None
        except (ValueError, TypeError, KeyError, EOFError, zipfile.BadZipFile, zlib.error) as error:
            cause = f"is not an .npz file of plain numbers and text: {error}"
            raise BalafError(cause, file=path) from None
        except BalafError as error:
            raise BalafError(error.cause, file=path) from None
        return made._replace(columns=columns if len(columns) == x.shape[1] else ())

    @property
    def mismatch(self) -> str | None:
        """Name the labels that only the test set has, which no learner can get right."""
        own = {*self.labels[: self.own_rows]} - {""}
        new = sorted({*self.labels} - own - {""})
        return f"y_test has labels that y lacks: {listed(new)}." if new and own else None

    def as_npz(self) -> bytes:
        """The same arrays give the same bytes, so that a sweep of them resumes."""
        stored: dict[str, Any] = {"columns": np.array(self.columns, dtype=str)}
        for end, rows in (("", slice(self.own_rows)), ("_test", slice(self.own_rows, None))):
            if not (labels := self.labels[rows]):
                continue
            matrix, stored[f"y{end}"] = self.matrix[rows], np.array(labels, dtype=str)
            if sparse.issparse(matrix):
                stored |= {f"X{end}_{part}": getattr(matrix, part) for part in _CSR_PARTS}
                stored[f"X{end}_shape"] = np.array(matrix.shape)
            else:
                stored[f"X{end}"] = matrix
        np.savez(file := io.BytesIO(), **stored)
        return file.getvalue()

    def dataset(
        self,
        classes: Sequence[str] | None,
        test_fraction: float,
        request: Request,
        pool_share: float = 1,
    ) -> Finite:
        """A row whose label is none of the classes is unrelated to the task."""
        found = sorted(set(self.labels) - {""}, key=_in_natural_order)
        classes = _checked_classes(classes, found)
        names = (*found, *([""] if "" in self.labels else []))
        index = {name: group for group, name in enumerate(names)}
        groups = np.array([index[label] for label in self.labels], dtype=np.intp)
        class_of_group, own = classes_of_groups(names, classes), self.own_rows
        identity, content, notices = request.kept("identity").get(id(self.matrix), self._survey)
        kept, is_given = resampling.answered(identity, own, request), np.arange(len(groups)) >= own
        pool, test, repeats = resampling.pool_and_test(
            groups, class_of_group, is_given, content, kept, test_fraction, request
        )
        matrix, columns = self.matrix, self.columns
        if matrix.shape[1] <= 2:  # These are the axes of a map.
            matrix, columns = Points(matrix).dense(), columns or ("x₁", "x₂")[: matrix.shape[1]]
        rows = Rows(
            matrix,
            groups,
            tuple(name or _NO_LABEL for name in names),
            lambda row: Card(f"Row {row:,}", cells=self._cells(row, columns)),
            columns,
            identity=identity,
            own_rows=own,
        )
        pool = resampling.resampled(pool, groups, pool_share, request.seed, kept)
        chosen = Selection(classes, class_of_group, pool, test, (*notices, *repeats))
        return Finite(rows, chosen, request.seed)

    def _survey(self) -> tuple[Identity, Digests | None, list[str]]:
        """Return the identity, every row's content unless items must look alike, and notices."""
        rows = self.own_rows

        def content(row: int) -> bytes:
            if sparse.issparse(self.matrix):
                return repr(self._entries(row)).encode()
            return (self.matrix[row] + 0.0).astype("<f8").tobytes()

        contents = digests(map(content, range(len(self.labels))))
        identity = Identity(
            lambda _: RowDigests(contents[:rows], np.zeros(rows, np.uint64)),
            lambda: [[(repr(self._entries(row)).encode() for row in range(rows))]],
        )
        width, notices = self.matrix.shape[1], [self.mismatch] if self.mismatch else []
        for at in range(width) if width > 1 and not sparse.issparse(self.matrix) else ():
            if resampling.counts_rows(self.matrix[:rows, at]):
                notices.append(f"Column {at} of X counts the rows, and may give the class away.")
        sizes = (len(np.unique(Points(self.matrix[:rows, [at]]).dense())) for at in range(width))
        return identity, None if resampling.is_coarse(sizes, rows) else contents, notices

    def _entries(self, row: int) -> list[tuple[int, float]]:
        if not sparse.issparse(self.matrix):
            return list(enumerate(self.matrix[row].tolist()))
        cells = slice(*self.matrix.indptr[row : row + 2])
        columns, values = self.matrix.indices[cells].tolist(), self.matrix.data[cells].tolist()
        return list(zip(columns, values, strict=True))

    def _cells(self, row: int, names: tuple[str, ...]) -> tuple[tuple[str, str], ...]:
        return tuple(
            (names[column] if names else f"column {column}", f"{value:.6g}")
            for column, value in self._entries(row)[:_CELLS_ON_A_CARD]
        )


def _names(labels: Any, name: str, rows: int) -> tuple[str, ...]:
    values = np.asarray(labels, dtype=object)
    if values.shape not in ((rows,), (rows, 1)):
        cause = f"{name} needs a label for each of {rows:,} rows, and its shape is {values.shape}."
        raise BalafError(cause)
    return tuple(map(class_name, values.ravel()))


def _in_natural_order(name: str) -> tuple[float, str]:
    return int(name) if name.removeprefix("-").isdecimal() else np.inf, name


def _checked_classes(classes: Sequence[str] | None, found: list[str]) -> tuple[str, ...]:
    if classes and found:
        require_among(classes, found, "no row has the label", "classes")
    if not classes and not 2 <= len(found) <= MAX_CLASSES:
        raise BalafError(
            f"there must be 2 to {MAX_CLASSES} classes, and y has {len(found):,}. List them.",
            place=("classes",),
        )
    return tuple(classes or found)


def _stored(file: Mapping[str, Any], name: str) -> Any:
    if f"{name}_data" not in file:
        return file.get(name)
    parts = tuple(file[f"{name}_{part}"] for part in _CSR_PARTS)
    matrix = sparse.csr_array(parts, shape=tuple(file[f"{name}_shape"]))
    matrix.check_format()
    return matrix


class ArraysSpec(DatasetSpec):
    is_own = True

    classes: Annotated[tuple[str, ...] | None, Choices(), AfterValidator(no_repeats)] = Field(
        default=None,
        min_length=2,
        max_length=MAX_CLASSES,
        title="Classes",
        description="Rows with any other label, or none, are unrelated. Left out: every label.",
    )
    test_fraction: resampling.HeldOutShare = 0.3
    pool_share: resampling.PoolShare = 1.0


class Arrays(ArraysSpec):
    """NumPy arrays, used as they are: X and y in an .npz file, and perhaps X_test and y_test."""

    kind = "arrays"
    title = "Your arrays"

    path: Annotated[str | None, DataFile("NumPy arrays (*.npz)")] = Field(
        default=None, title="File", description="As `numpy.savez` writes it."
    )

    def build(self, request: Request) -> Finite:
        path = beside(request.folder, self.path or "")
        if not self.path or not path.is_file():
            cause = f"there is no file {path}." if self.path else "choose a file."
            raise BalafError(cause, place=("path",))
        arrays = request.read_once(self.kind, [path], lambda: LabelledArrays.read(path))
        return arrays.dataset(self.classes, self.test_fraction, request, self.pool_share)
