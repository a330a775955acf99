"""A representation is fitted to the contents of a pool, and then gives any such item a vector."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from balaf_gui.core.arrays import Floats, Ints, Matrix, even_sample
from balaf_gui.core.cache import Cache
from balaf_gui.core.contents import Contents, Pictures
from balaf_gui.core.errors import listed
from balaf_gui.core.progress import Progress, part_of, silent
from balaf_gui.features import gradients
from balaf_gui.features.directions import MAX_FITTED, main_directions
from balaf_gui.features.pretrained import resnet
from balaf_gui.features.pretrained.encoder import EncoderSource
from balaf_gui.features.tf_idf import TfIdf

MAX_VALUES = 200
_FARTHEST = 5.0
"""A number counts as at most so many deviations from the mean, so that a slip decides nothing."""
_TEXT_SCALE = 4.5
_PICTURE_SCALE = 5.0
"""Vectors are made so long that a model with σ² = 1 is about as sure as it is right."""
_PICTURE_CONSTANT = 1.75
"""A constant feature widens the intercept's prior, which helps among many classes."""
_TEXTS_AT_ONCE = 1000
_DIGITS_AT_ONCE = 200
_ENCODED_AT_ONCE = 10


class Block(NamedTuple):
    """A block of the vector comes from one column, or from the picture."""

    transform: Callable[[Contents, Progress], Floats]
    step: str


class Representation:
    def __init__(
        self, pool: Contents, source: EncoderSource | None, cache: Cache, progress: Progress
    ) -> None:
        """With no source of an encoder it is `auto`. The cache keeps what other pools can share."""
        blocks = [_numbers(pool)] if pool.numbers else []
        blocks += [_category(name, values) for name, values in pool.categories.items()]
        blocks += [_text(name, own, source, cache, progress) for name, own in pool.texts.items()]
        blocks += [_picture(pool.pictures, source, cache, progress)] if pool.pictures else []
        self.blocks = blocks

    def transform(self, items: Contents, progress: Progress = silent) -> Floats:
        """Give a row for each item. There must be at least one, with the columns of the pool."""
        count = len(self.blocks)
        return np.hstack(
            [b.transform(items, part_of(progress, k, count)) for k, b in enumerate(self.blocks)]
        )


def _numbers(pool: Contents) -> Block:
    scales, gaps = {}, []
    for name, values in pool.numbers.items():
        known = values[~np.isnan(values)]
        varies = len(known) and known.std() > 0 and np.ptp(known) > 0
        scales[name] = (known.mean(), known.std()) if varies else (0.0, np.inf)
        gaps += [name] if len(known) < len(values) else []

    def transform(items: Contents, _: Progress) -> Floats:
        columns = []
        for name, (mean, deviation) in scales.items():
            values = items.numbers[name]
            columns.append(np.nan_to_num((values - mean) / deviation).clip(-_FARTHEST, _FARTHEST))
            columns += [np.isnan(values)] if name in gaps else []
        return np.column_stack(columns)

    step = f"Numbers are scaled to mean 0 and deviation 1: {listed(map(_quoted, scales))}."
    if names := listed(map(_quoted, gaps)):
        step += f" A missing one gets the mean, and a feature says that it is missing: {names}."
    return Block(transform, step)


def _category(name: str, values: Sequence[str]) -> Block:
    """Each of the commonest values has a feature, less the share of the pool that has the value."""
    commonest, counts = zip(*Counter(values).most_common(MAX_VALUES), strict=True)
    columns, shares = {v: at for at, v in enumerate(commonest)}, np.array(counts) / len(values)

    def transform(items: Contents, _: Progress) -> Floats:
        codes = np.array([columns.get(value, -1) for value in items.categories[name]])
        return (codes[:, None] == np.arange(len(shares))) - shares

    which = "value" if len(columns) < MAX_VALUES else f"of its {MAX_VALUES} commonest values"
    step = f'"{name}" becomes a feature for each {which}. An empty cell is a value of its own.'
    return Block(transform, step)


def _text(
    name: str, pool: Sequence[str], source: EncoderSource | None, cache: Cache, progress: Progress
) -> Block:
    sample = [pool[row] for row in even_sample(len(pool), MAX_FITTED)]
    if encoder := source and source.load(cache, of_pictures=False):
        task, size = "Encoding the texts (once)", _ENCODED_AT_ONCE
        what = f"the vector that {encoder.name} gives its beginning"
    else:
        task, size = "Weighing the words", _TEXTS_AT_ONCE
        progress(task, None)
        tf_idf = TfIdf(sample, cache)
        kind = "words and pieces of words" if tf_idf.with_pieces else "words"
        what = f"the TF-IDF of {len(tf_idf.buckets):,} {kind}"

    def describe(texts: Sequence[str]) -> Matrix:
        if not encoder:
            return tf_idf.transform(texts)
        keys = [hashlib.sha256(text.encode(errors="replace")).digest() for text in texts]
        return encoder.vectors(keys, texts.__getitem__)

    parts = [*map(describe, batches(sample, size if encoder else MAX_FITTED, task, progress))]
    return _centred(
        np.vstack(parts) if encoder else parts[0],
        lambda items, progress: map(describe, batches(items.texts[name], size, task, progress)),
        _TEXT_SCALE,
        (),
        f"{_quoted(name) if name else 'Each text'} becomes {what}",
    )


def _picture(
    pool: Pictures, source: EncoderSource | None, cache: Cache, progress: Progress
) -> Block:
    """Tiny pictures, such as digits, are nothing like those that an encoder has learned from."""
    encoder = source.load(cache, of_pictures=True) if source and not pool.side else None
    known: dict[bytes, Floats] = cache.get("gradients", dict)

    def describe(pictures: Pictures, rows: Ints) -> Floats:
        if pictures.side:
            return gradients.describe(pictures.read(rows, pictures.side))
        keys = [pictures.digests[row] for row in rows]
        if encoder:
            return encoder.vectors(
                keys, lambda at: pictures.read(rows[[at]], resnet.SIDE, bicubic=True)[0]
            )
        if new := [at for at, key in enumerate(keys) if key not in known]:
            found = gradients.describe(pictures.read(rows[new], gradients.SIDE))
            known.update(zip((keys[at] for at in new), found, strict=True))
        return np.array([known[key] for key in keys])

    def described(pictures: Pictures | None, progress: Progress) -> Iterator[Floats]:
        assert pictures is not None
        task = "Encoding the pictures (once)" if encoder else "Finding the edges"
        size = _DIGITS_AT_ONCE if pictures.side else _ENCODED_AT_ONCE
        return (describe(pictures, part) for part in batches(pictures.rows, size, task, progress))

    what = "histograms of its gradients and colours, with its coarse layout"
    sample = pool._replace(rows=pool.rows[even_sample(len(pool.rows), MAX_FITTED)])
    return _centred(
        np.vstack([*described(sample, progress)]),
        lambda items, progress: described(items.pictures, progress),
        _PICTURE_SCALE,
        (_PICTURE_CONSTANT,),
        f"Each picture becomes {f'the vector that {encoder.name} gives it' if encoder else what}",
    )


def _centred(
    sample: Matrix,
    described: Callable[[Contents, Progress], Iterator[Floats]],
    scale: float,
    constants: tuple[float, ...],
    step: str,
) -> Block:
    directions = main_directions(sample)

    def transform(items: Contents, progress: Progress) -> Floats:
        vectors = np.vstack([*map(directions, described(items, progress))])
        return np.hstack([scale * vectors, np.full((len(vectors), len(constants)), constants)])

    return Block(transform, f"{step}, centred on the pool and joined with its main directions.")


def batches(items: Any, size: int, task: str, progress: Progress) -> Iterator[Any]:
    for start in range(0, len(items), size):
        progress(task, start / len(items))
        yield items[start : start + size]


def _quoted(name: str) -> str:
    return f'"{name}"'
