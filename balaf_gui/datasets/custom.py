"""Datasets from other packages. `CustomDataset` is public: docs/python.md describes it."""

from abc import abstractmethod
from typing import Any

import numpy as np

from balaf_gui.core.errors import BalafError
from balaf_gui.core.randomness import KeyedRandom
from balaf_gui.datasets.arrays import ArraysSpec, LabelledArrays
from balaf_gui.datasets.base import Request
from balaf_gui.datasets.finite import Finite


class CustomDataset(ArraysSpec):
    """A dataset that is made of arrays."""

    @abstractmethod
    def arrays(self, random: np.random.Generator) -> tuple[Any, ...]:
        """Return X and y, or X, y, X_test and y_test."""

    def build(self, request: Request) -> Finite:
        made = self.arrays(KeyedRandom(request.seed, "custom dataset").generator())
        if not isinstance(made, tuple | list) or len(made) not in (2, 4):
            raise BalafError(f"{self.title} must return X and y, or X, y, X_test and y_test.")
        arrays = LabelledArrays.of(*made)
        return arrays.dataset(self.classes, self.test_fraction, request, self.pool_share)
