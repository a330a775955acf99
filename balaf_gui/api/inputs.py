"""The X of an `ActiveLearner` becomes a dataset, and each later Z becomes points likewise."""

from collections.abc import Callable, Sized
from copy import deepcopy
from typing import Any

import numpy as np

from balaf_gui.core.arrays import FrameRows, Points
from balaf_gui.core.data import Dataset
from balaf_gui.datasets.arrays import LabelledArrays, columns_of, matrix_like
from balaf_gui.datasets.base import Request
from balaf_gui.datasets.frames import (
    as_grid,
    naming_rows,
    needs_preparing,
    ordered_like,
    table_keys,
)
from balaf_gui.datasets.table import UserTable
from balaf_gui.datasets.tables.dataset import TableData
from balaf_gui.datasets.tables.files import TableFiles
from balaf_gui.features.represented import Represented
from balaf_gui.scenario.build import represented
from balaf_gui.scenario.schema import ScenarioSpec


class Inputs:
    def __init__(self, x: Any, has_pipeline: bool) -> None:
        self._arrays = None if needs_preparing(x) else LabelledArrays.of(x, None)
        self._for_pipeline = has_pipeline and (not self._arrays or bool(columns_of(x)))
        self._frame: Any = deepcopy(x) if self._for_pipeline or not self._arrays else None

    def prepared(
        self, scenario: ScenarioSpec, classes: int
    ) -> tuple[Dataset, Callable[[Any], Points]]:
        names, request = [*map(str, range(classes))], Request(scenario.seed)
        data: Dataset
        if self._arrays:
            data = self._arrays.dataset(names, 0, request)
        else:
            keys = UserTable(unlabelled=True, classes=tuple(names), **table_keys(self._frame))
            with naming_rows():
                grid = as_grid(self._frame, "X", is_strict=not self._for_pipeline)
                data = represented(scenario, TableData(TableFiles(keys, request, grid)), request)
        data.pool.points.frame = self._own_rows(self._frame)
        return data, lambda z: Points(self._vectors(data, z), self._own_rows(z))

    def _vectors(self, data: Dataset, z: Any) -> Any:
        if self._arrays:
            return matrix_like(z, "Z", data.pool.points.matrix, self._arrays.columns)
        if isinstance(z, Sized) and not len(z):
            return data.pool.points.matrix[:0]
        assert isinstance(data.raw, TableData)
        with naming_rows():
            contents = data.raw.contents_of(as_grid(z, "Z", is_strict=not self._for_pipeline))
        if isinstance(data, Represented):
            return data.representation.transform(contents)
        numbers = np.column_stack([*contents.numbers.values()])  # One or two keep their own axes.
        medians = np.median(data.unscaled(data.pool.points).dense(), axis=0)
        return data.embed(np.where(np.isnan(numbers), medians, numbers)).matrix

    def _own_rows(self, values: Any) -> FrameRows | None:
        if not self._for_pipeline:
            return None
        values = ordered_like(self._frame, values)
        return FrameRows(values, np.arange(np.shape(values)[0] if self._arrays else len(values)))
