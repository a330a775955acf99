"""A pandas frame or a list of texts as Python held it, stored for the user's own pipeline.

A scenario's data is read from files, in any process, and a table's cells have lost their types. So
this file goes beside them. It is JSON, and names the version of the data whose rows it holds.
"""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from balaf_gui.core.arrays import FrameRows
from balaf_gui.core.data import Dataset
from balaf_gui.core.errors import BalafError, Fix
from balaf_gui.core.own_modules import file_digest
from balaf_gui.datasets.arrays import columns_of
from balaf_gui.datasets.base import Request
from balaf_gui.datasets.finite import Finite
from balaf_gui.datasets.frames import needs_preparing, ordered_like


def storable_frames(x: Any, x_test: Any) -> list[Any]:
    """Return X and any X_test if both are frames of pandas or both are texts, and else nothing."""
    given = [x] if x_test is None else [x, ordered_like(x, x_test)]
    are_frames = all(hasattr(each, "iloc") and each.ndim == 2 for each in given)
    return given if are_frames or (not columns_of(x) and needs_preparing(x)) else []


def frame_file(frames: Sequence[Any], data_files: Sequence[Path]) -> bytes:
    def written(values: Any) -> object:
        if not columns_of(values):
            return [text if isinstance(text, str | float) else None for text in values]
        index = [values.index.get_level_values(k).to_series() for k in range(values.index.nlevels)]
        return {"index": [*map(_stored, index)], "columns": [_stored(values[k]) for k in values]}

    stored = {"data": [*map(file_digest, data_files)], "frames": [*map(written, frames)]}
    return json.dumps(stored).encode()


def attach_frames(data: Dataset, path: Path, data_files: list[Path], request: Request) -> None:
    """Tell the pool and the test set which rows of the stored frames they are."""
    if request.new_items:
        cause = "its pipeline needs a data frame, and cannot be given the rows of a file."
        raise BalafError(cause, place=("frame",))
    pool, test = data.pool.points, data.test.points
    if pool.frame and test.frame:
        return
    try:
        frames = request.read_once("frames", [path, *data_files], lambda: _read(path, data_files))
    except (OSError, ValueError, TypeError, LookupError, ImportError) as error:
        fix = Fix("Give pipelines the prepared vectors", ("frame",), None)
        raise BalafError(f"cannot be used: {error}.", place=("frame",), fix=fix) from None
    assert isinstance(data.raw, Finite)
    are_vectors = data_files[0].suffix == ".npz"
    pool.frame = FrameRows(frames[0], data.pool_rows[0], are_vectors)
    rows = data.raw.test_rows - (len(frames[0]) if len(frames) > 1 else 0)
    test.frame = FrameRows(frames[-1], rows, are_vectors)


def _read(path: Path, data_files: list[Path]) -> list[Any]:
    stored = json.loads(path.read_bytes())
    if stored["data"] != [*map(file_digest, data_files)]:
        raise ValueError("the data has changed since this was written")
    return [each if isinstance(each, list) else _frame(each) for each in stored["frames"]]


def _frame(stored: dict[str, Any]) -> Any:
    import pandas as pd

    frame = pd.concat([*map(_column, stored["columns"])], axis=1)
    return frame.set_index([*map(_column, stored["index"])])


def _stored(column: Any) -> dict[str, Any]:
    """Refuse a column that would not come back as it is."""
    import pandas as pd

    def plain(cell: object) -> object:
        if cell is pd.NA or cell is pd.NaT:
            return None
        return cell.item() if isinstance(cell, np.generic) else str(cell)

    stored = {"name": column.name, "type": str(column.dtype), "cells": column.tolist()}
    if column.dtype == "category":
        kinds = _stored(column.cat.categories.to_series())
        stored |= {"categories": kinds, "ordered": column.cat.ordered}
    with suppress(ValueError, TypeError):
        stored = json.loads(json.dumps(stored, default=plain))
        if _column(stored).to_frame().equals(column.reset_index(drop=True).to_frame()):
            return stored
    cause = f'column "{column.name}" cannot be stored for the pipeline as it is.'
    raise BalafError(f"{cause} Give it a type of pandas, or leave it out.")


def _column(stored: dict[str, Any]) -> Any:
    import pandas as pd

    kind = stored["type"]
    if kind == "category":
        kind = pd.CategoricalDtype(_column(stored["categories"]), stored["ordered"])
    return pd.Series(stored["cells"], dtype=kind, name=stored["name"])
