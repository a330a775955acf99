"""Numbers and categories become features. That a cell is missing is a feature of its own."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from balaf_gui.core.arrays import Floats

MAX_VALUES = 200
_FARTHEST = 5.0
"""A number counts as at most so many deviations from the mean, so that a slip decides nothing."""


@dataclass(frozen=True)
class NumberScale:
    mean: float
    deviation: float
    has_gaps: bool

    @classmethod
    def fit(cls, values: Floats) -> Self:
        known = values[~np.isnan(values)]
        mean, deviation = (known.mean(), known.std()) if len(known) else (0.0, 0.0)
        varies = deviation > 0 and np.ptp(known) > 0
        return cls(float(mean), float(deviation) if varies else np.inf, len(known) < len(values))

    def transform(self, values: Floats) -> Floats:
        scaled = np.nan_to_num((values - self.mean) / self.deviation).clip(-_FARTHEST, _FARTHEST)
        return np.column_stack([scaled, np.isnan(values)][: 1 + self.has_gaps])


@dataclass(frozen=True, eq=False)
class OneHot:
    """Each of the commonest values has a feature, less the share of the pool that has the value."""

    columns: dict[str, int]
    shares: Floats

    @classmethod
    def fit(cls, values: Sequence[str]) -> Self:
        names, counts = zip(*Counter(values).most_common(MAX_VALUES), strict=True)
        return cls({name: at for at, name in enumerate(names)}, np.array(counts) / len(values))

    def transform(self, values: Sequence[str]) -> Floats:
        codes = np.array([self.columns.get(value, -1) for value in values])
        return (codes[:, None] == np.arange(len(self.shares))) - self.shares
