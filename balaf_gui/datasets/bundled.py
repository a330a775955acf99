"""The small datasets that come with scikit-learn."""

from typing import Annotated, Any

import numpy as np
from pydantic import Field

from balaf_gui.core.arrays import Ints
from balaf_gui.core.data import Card
from balaf_gui.core.spec import Slider
from balaf_gui.datasets.base import Request
from balaf_gui.datasets.collection import CollectionSpec
from balaf_gui.datasets.corruptions import blurred, covered
from balaf_gui.datasets.finite import Rows, of_pixels, split
from balaf_gui.datasets.resampling import HeldOutShare


class BundledSpec(CollectionSpec):
    test_fraction: HeldOutShare = 0.3

    def load(self, request: Request) -> tuple[Rows, Ints, Ints]:
        request.progress(f"Loading {self.title}", None)
        from sklearn import datasets  # A second to import, so not at start-up.

        loader = getattr(datasets, f"load_{self.kind.replace('-', '_')}")
        rows = self.rows(request.cache.get(self.kind, loader), request.seed)
        return rows, *split(rows.groups, self.test_fraction, request.seed)

    def rows(self, bunch: Any, seed: int) -> Rows:
        names = tuple(str(name).replace("_", " ") for name in bunch.feature_names)

        def card(row: int) -> Card:
            values = (f"{value:g}" for value in bunch.data[row])
            return Card(f"Row {row + 1}", cells=tuple(zip(names, values, strict=True)))

        return Rows(bunch.data, bunch.target, tuple(map(str, bunch.target_names)), card, names)


class Digits(BundledSpec):
    """1,797 handwritten digits of 8 × 8 pixels, scaled to [0, 1]."""

    kind = "digits"
    title = "Digits"

    blur: Annotated[float, Slider()] = Field(
        default=0.0,
        ge=0,
        le=2,
        title="Blur",
        description="The mean width of a Gaussian blur, in pixels. It varies from image to image.",
    )
    cover: Annotated[float, Slider()] = Field(
        default=0.0,
        ge=0,
        le=0.8,
        title="Covered share",
        description="The share of each image that lies under a grey blot, placed by the seed.",
    )

    def rows(self, bunch: Any, seed: int) -> Rows:
        images = np.asarray(bunch.data).reshape(-1, 8, 8) / 16
        images = covered(blurred(images, self.blur, seed), self.cover, seed)
        pixels = images.reshape(len(images), -1)

        def card(row: int) -> Card:
            return Card(f"Image {row + 1:,}", image=images[row])

        rows = Rows(pixels, bunch.target, tuple("0123456789"), card, image_shape=(8, 8))
        return rows._replace(contents=of_pixels(pixels, 8))


class Wine(BundledSpec):
    """178 wines of three cultivars, with 13 measurements, standardized on the pool."""

    kind = "wine"
    title = "Wine"
    standardized = True


class BreastCancer(BundledSpec):
    """569 tumours, malignant or benign, with 30 measurements, standardized on the pool."""

    kind = "breast-cancer"
    title = "Breast cancer"
    standardized = True
