"""The small datasets that come with scikit-learn."""

from functools import cache
from typing import Annotated, Any, ClassVar

import numpy as np
from pydantic import Field

from balaf_gui.core.arrays import Ints
from balaf_gui.core.data import Card
from balaf_gui.core.spec import Advanced
from balaf_gui.datasets.base import Request
from balaf_gui.datasets.collection import CollectionSpec
from balaf_gui.datasets.finite import Rows, split


@cache
def _bunch(name: str) -> Any:
    from sklearn import datasets  # A second to import, so not at start-up.

    return getattr(datasets, f"load_{name}")()


class BundledSpec(CollectionSpec):
    source: ClassVar[str]

    test_fraction: Annotated[float, Advanced()] = Field(
        default=0.3,
        ge=0.05,
        le=0.9,
        title="Test share",
        description="The share of each group that is held out, by the seed, to measure accuracy.",
    )

    def load(self, request: Request) -> tuple[Rows, Ints, Ints]:
        request.progress(f"Loading {self.title}", None)
        rows = self.rows(_bunch(self.source))
        return rows, *split(rows.groups, self.test_fraction, request.seed)

    def rows(self, bunch: Any) -> Rows:
        def card(row: int) -> Card:
            values = (f"{value:g}" for value in bunch.data[row])
            names = (str(name).replace("_", " ") for name in bunch.feature_names)
            return Card(f"Row {row + 1}", cells=tuple(zip(names, values, strict=True)))

        return Rows(bunch.data, bunch.target, tuple(map(str, bunch.target_names)), card)


class Digits(BundledSpec):
    """1,797 handwritten digits of 8 × 8 pixels, scaled to [0, 1]."""

    kind = source = "digits"
    title = "Digits"

    def rows(self, bunch: Any) -> Rows:
        pixels = np.asarray(bunch.data) / 16

        def card(row: int) -> Card:
            return Card(f"Image {row + 1:,}", image=pixels[row].reshape(8, 8))

        return Rows(pixels, bunch.target, tuple("0123456789"), card, image_shape=(8, 8))


class Wine(BundledSpec):
    """178 wines of three cultivars, with 13 measurements, standardized on the pool."""

    kind = source = "wine"
    title = "Wine"
    standardized = True


class BreastCancer(BundledSpec):
    """569 tumours, malignant or benign, with 30 measurements, standardized on the pool."""

    kind = "breast-cancer"
    source = "breast_cancer"
    title = "Breast cancer"
    standardized = True
