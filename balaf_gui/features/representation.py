"""A representation is fitted to the contents of a pool, and then gives any such item a vector."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from balaf_gui.core.arrays import Floats, Ints, even_sample
from balaf_gui.core.cache import Cache
from balaf_gui.core.contents import Contents, Pictures
from balaf_gui.core.errors import listed
from balaf_gui.core.progress import Progress, part_of, silent
from balaf_gui.features import gradients
from balaf_gui.features.columns import MAX_VALUES, NumberScale, OneHot
from balaf_gui.features.directions import MAX_FITTED, MainDirections
from balaf_gui.features.pretrained import resnet
from balaf_gui.features.pretrained.encoder import Encoder, EncoderSource
from balaf_gui.features.tf_idf import TfIdf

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


@dataclass(frozen=True, eq=False)
class Representation:
    blocks: tuple[Block, ...]

    @classmethod
    def fit(
        cls, pool: Contents, source: EncoderSource | None, cache: Cache, progress: Progress = silent
    ) -> Self:
        """With no source of an encoder it is `auto`. The cache keeps what other pools can share."""
        blocks = [_numbers(pool)] if pool.numbers else []
        blocks += [_category(name, values) for name, values in pool.categories.items()]
        for name, texts in pool.texts.items():
            if source:
                encoder = source.load(cache, of_pictures=False)
                blocks.append(_encoded_text(name, texts, encoder, progress))
            else:
                blocks.append(_text(name, texts, cache, progress))
        blocks += [_picture(pool.pictures, source, cache, progress)] if pool.pictures else []
        return cls(tuple(blocks))

    def transform(self, items: Contents, progress: Progress = silent) -> Floats:
        """Give a row for each item. There must be at least one, with the columns of the pool."""
        count = len(self.blocks)
        return np.hstack(
            [b.transform(items, part_of(progress, k, count)) for k, b in enumerate(self.blocks)]
        )


def _numbers(pool: Contents) -> Block:
    scales = {name: NumberScale.fit(values) for name, values in pool.numbers.items()}
    step = f"Numbers are scaled to mean 0 and deviation 1: {listed(map(_quoted, scales))}."
    if gaps := listed(_quoted(name) for name, scale in scales.items() if scale.has_gaps):
        step += f" A missing one gets the mean, and a feature says that it is missing: {gaps}."
    return Block(
        lambda items, _: np.hstack([s.transform(items.numbers[n]) for n, s in scales.items()]), step
    )


def _category(name: str, values: Sequence[str]) -> Block:
    one_hot = OneHot.fit(values)
    which = (
        "value" if len(one_hot.columns) < MAX_VALUES else f"of its {MAX_VALUES} commonest values"
    )
    step = f'"{name}" becomes a feature for each {which}. An empty cell is a value of its own.'
    return Block(lambda items, _: one_hot.transform(items.categories[name]), step)


def _text(name: str, texts: Sequence[str], cache: Cache, progress: Progress) -> Block:
    task = "Weighing the words"
    progress(task, None)
    sample = [texts[row] for row in even_sample(len(texts), MAX_FITTED)]
    tf_idf = TfIdf.fit(sample, cache)
    progress(task, None)
    directions = MainDirections.fit(tf_idf.transform(sample))

    def transform(items: Contents, progress: Progress) -> Floats:
        parts = batches(items.texts[name], _TEXTS_AT_ONCE, task, progress)
        return _TEXT_SCALE * np.vstack([directions.transform(tf_idf.transform(p)) for p in parts])

    kind = "words and pieces of words" if tf_idf.with_pieces else "words"
    return Block(
        transform,
        f"{_quoted(name) if name else 'Each text'} becomes the TF-IDF of {len(tf_idf.buckets):,} "
        f"{kind}, centred on the pool and joined with its main directions.",
    )


def _encoded_text(name: str, texts: Sequence[str], encoder: Encoder, progress: Progress) -> Block:
    def described(texts: Sequence[str], progress: Progress) -> Iterator[Floats]:
        for part in batches(texts, _ENCODED_AT_ONCE, "Encoding the texts (once)", progress):
            keys = [hashlib.sha256(text.encode(errors="replace")).digest() for text in part]
            yield encoder.vectors(keys, part.__getitem__)

    sample = [texts[row] for row in even_sample(len(texts), MAX_FITTED)]
    subject = _quoted(name) if name else "Each text"
    return _centred(
        described(sample, progress),
        lambda items, progress: described(items.texts[name], progress),
        _TEXT_SCALE,
        (),
        f"{subject} becomes the vector that {encoder.name} gives its beginning",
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
    return _centred(
        described(pool._replace(rows=pool.rows[even_sample(len(pool.rows), MAX_FITTED)]), progress),
        lambda items, progress: described(items.pictures, progress),
        _PICTURE_SCALE,
        (_PICTURE_CONSTANT,),
        f"Each picture becomes {f'the vector that {encoder.name} gives it' if encoder else what}",
    )


def _centred(
    sample: Iterator[Floats],
    described: Callable[[Contents, Progress], Iterator[Floats]],
    scale: float,
    constants: tuple[float, ...],
    step: str,
) -> Block:
    directions = MainDirections.fit(np.vstack(list(sample)))

    def transform(items: Contents, progress: Progress) -> Floats:
        vectors = np.vstack([directions.transform(part) for part in described(items, progress)])
        return np.hstack([scale * vectors, np.full((len(vectors), len(constants)), constants)])

    return Block(transform, f"{step}, centred on the pool and joined with its main directions.")


def batches(items: Any, size: int, task: str, progress: Progress) -> Iterator[Any]:
    for start in range(0, len(items), size):
        progress(task, start / len(items))
        yield items[start : start + size]


def _quoted(name: str) -> str:
    return f'"{name}"'
