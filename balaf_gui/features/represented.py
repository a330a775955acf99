"""An item is not its features: here is a dataset with another's items, and other vectors."""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from balaf_gui.core.arrays import Floats, Ints, Matrix, Points, even_sample
from balaf_gui.core.cache import Cache
from balaf_gui.core.data import Card, Dataset, Features, Items, StreamBlock
from balaf_gui.core.progress import Progress
from balaf_gui.features.directions import MAX_FITTED
from balaf_gui.features.pretrained.encoder import EncoderSource
from balaf_gui.features.representation import Representation


class Vectors(NamedTuple):
    representation: Representation
    pool: Points
    test: Points
    borderline: Points | None = None


class Represented(Dataset):
    """Its features have no names. Whatever needs words, pixels or columns turns to `raw`."""

    def __init__(self, raw: Dataset, encoder: EncoderSource | None, vectors: Vectors) -> None:
        self._raw, self._vectors = raw, vectors
        self.encoder = encoder
        self.representation = vectors.representation
        self.classes, self.groups, self.axes = raw.classes, raw.groups, ()
        self.crowd_answers, self.known_labels = raw.crowd_answers, raw.known_labels
        if raw.borderline and vectors.borderline:
            self.borderline = replace(raw.borderline, points=vectors.borderline)
        self.examples, self.contents = raw.examples, raw.contents
        self.question, self.abstention = raw.question, raw.abstention
        self.has_labels, self.identity = raw.has_labels, raw.identity
        self.notices = tuple(each for each in raw.notices if each not in raw.raw_remarks)
        self.preparation = (
            *(step for step in raw.preparation if step not in raw.raw_remarks),
            *(block.step for block in self.representation.blocks),
        )

    @property
    def raw(self) -> Dataset:
        return self._raw

    @cached_property
    def pool(self) -> Items:
        return replace(self._raw.pool, points=self._vectors.pool, original=self._raw.pool)

    @cached_property
    def test(self) -> Items:
        return replace(self._raw.test, points=self._vectors.test, original=self._raw.test)

    @cached_property
    def features(self) -> Features:
        points, raw_stream = self._vectors.pool, self._raw.features.stream

        def stream(seen: int) -> StreamBlock:
            block = raw_stream(seen)
            return StreamBlock(block.start, block.items, points.matrix[list(block.items)])

        return Features.of_pool(len(self.classes), points, stream)

    def card(self, item: int) -> Card:
        return self._raw.card(item)

    def preview(self, item: int) -> Card:
        return self._raw.preview(item)

    @property
    def pool_rows(self) -> tuple[Ints, int]:
        return self._raw.pool_rows

    def source(self, item: int) -> str:
        return self._raw.source(item)

    def estimated(self, points: Points) -> Points:
        """Estimate the vectors of items of which only the raw features are known.

        Kernel ridge regression carries over what the pool shows of the way from one to the other.
        """
        from sklearn.kernel_ridge import KernelRidge
        from sklearn.preprocessing import normalize

        def comparable(some: Points) -> Matrix:
            return normalize(some.matrix) if some.is_sparse else some.matrix

        rows = even_sample(len(self.pool), MAX_FITTED)
        known = comparable(self._raw.pool.points.take(rows))
        gamma = 0.5 / max(Points(known).total_variance, 1e-100)
        ridge = KernelRidge(alpha=1e-3, kernel="rbf", gamma=gamma)
        return Points(ridge.fit(known, self.pool.points.matrix[rows]).predict(comparable(points)))


def represent(
    data: Dataset, encoder: EncoderSource | None, cache: Cache, progress: Progress
) -> Dataset:
    """Return the same items with the vectors of `auto`, or else of a pretrained encoder.

    Data that holds nothing but its features stays as it is, and so does data of one or two numbers.
    Trials that share their pool and test set share the fit too.
    """
    raw = data.raw
    if raw.axes or raw.contents is None:
        return raw
    if isinstance(data, Represented) and data.encoder == encoder:
        return data
    contents = raw.contents

    def fit() -> Vectors:
        pool = contents(False)
        fitted = Representation(pool, encoder, cache.get("representations", Cache), progress)
        vectors: Floats = fitted.transform(pool, progress)
        test = fitted.transform(contents(True), progress) if len(raw.test) else vectors[:0]
        held = raw.borderline_contents
        borderline = None if held is None else Points(fitted.transform(held, progress))
        return Vectors(fitted, Points(vectors), Points(test), borderline)

    key = Vectors, encoder, raw.test.points
    return Represented(raw, encoder, raw.pool.points.cache.get(key, fit))
