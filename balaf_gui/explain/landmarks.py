"""Names for the clusters of a map: their words, their columns, or a typical picture.

A name comes only from what the items' cards show. It never comes from a label, a group or a
file's path, so a person who labels learns nothing from it that the cards would not tell.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from balaf_gui.core.arrays import Floats, Ints, Points
from balaf_gui.core.data import Dataset
from balaf_gui.core.progress import pulse, tracked
from balaf_gui.explain.layout import columns_of
from balaf_gui.explain.smoothing import Smoother, bandwidth_of
from balaf_gui.features.words import WordCounts

_CELLS = 96
_LEAST_BLUR = 0.032
_LEAST_MEMBERS = 3
_READ_CHARACTERS = 1200
_TASK = "Naming the clusters"
_PLAIN_GAP = 0.5
"""A cluster's mean must be this many standard deviations from the pool's to name it."""


class Landmark(NamedTuple):
    position: tuple[float, float]
    words: tuple[str, ...] = ()
    """The most telling comes first."""
    item: int | None = None
    """If there are no words, this item's picture stands for the cluster."""


Namer = Callable[[Ints], tuple[tuple[str, ...], float]]
"""From a cluster's members it gives their words, and how well these set them apart."""


def find_landmarks(
    data: Dataset, items: Ints, positions: Floats, shares: Floats
) -> tuple[Landmark, ...]:
    """Name the clusters of these items, the most notable first."""
    card = data.preview(int(items[0]))
    namer = None if card.image is not None else (_by_words if card.text else _by_columns)
    name = namer(data, items) if namer else None
    found: list[tuple[float, Landmark]] = []
    for members in clusters(shares):
        x, y = np.median(positions[members], axis=0).tolist()
        if name is None:
            found.append((len(members), Landmark((x, y), item=_typical(data, items[members]))))
        elif (named := name(members))[0]:
            found.append((len(members) * named[1], Landmark((x, y), named[0])))
    return tuple(landmark for _, landmark in sorted(found, key=lambda pair: -pair[0]))


def clusters(shares: Floats) -> list[Ints]:
    """Group the points of the unit square by the peak of their density that each climbs to."""
    blur = max(1.25 * bandwidth_of(shares), _LEAST_BLUR)
    density = np.pad(Smoother(shares, _CELLS, _CELLS, blur * _CELLS).density, 1).ravel()
    side = _CELLS + 2
    steps = np.array([down * side + across for down in (0, -1, 1) for across in (0, -1, 1)])
    cells = (np.floor(shares * _CELLS).astype(np.intp).clip(0, _CELLS - 1) + 1) @ (1, side)
    while (moves := steps[density[cells[:, None] + steps].argmax(axis=1)]).any():
        cells = cells + moves
    groups = (np.flatnonzero(cells == peak) for peak in np.unique(cells))
    return [each for each in groups if len(each) >= max(_LEAST_MEMBERS, len(shares) / 150)]


def _typical(data: Dataset, items: Ints) -> int:
    points = data.pool.points.take(items)
    distances = points.squared_norms - 2 * (points.matrix @ points.matrix.mean(axis=0))
    return int(items[distances.argmin()])


def _by_words(data: Dataset, items: Ints) -> Namer:
    """A word scores p log(p ÷ q), if a share p of the cluster's texts has it, and q of the rest."""
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    def count() -> WordCounts:
        cards = map(data.preview, items.tolist())
        texts = [f"{card.title}\n{card.text[:_READ_CHARACTERS]}" for card in cards]
        return WordCounts.of(tracked(texts, _TASK, lambda task, _: pulse(task)))

    counted = data.cache.get("words of the dots", count)
    has = counted.counts.sign()
    in_all = has.sum(axis=0)
    may_name = np.array([word not in ENGLISH_STOP_WORDS for word in counted.words], dtype=bool)

    def name(members: Ints) -> tuple[tuple[str, ...], float]:
        inside = has[members].sum(axis=0)
        p, q = inside / len(members), (in_all - inside + 1) / (len(items) - len(members) + 1)
        scores = p * np.log(np.maximum(p, 1e-9) / (q + 0.01)) * (may_name & (inside > 1))
        stems: dict[str, str] = {}
        for column in np.argsort(-scores, kind="stable")[:6]:
            if scores[column] > 0:
                stems.setdefault(counted.words[column].removesuffix("s")[:4], counted.words[column])
        return tuple(stems.values())[:2], float(scores.max(initial=0))

    return name


def _by_columns(data: Dataset, items: Ints) -> Namer:
    """A column scores how many standard deviations the cluster's mean is from the pool's."""
    data, wanted = data.raw, set(columns_of(data))
    columns = [index for index, name in enumerate(data.feature_names) if name in wanted][:500]
    values = Points(data.pool.points.take(items).matrix[:, columns]).dense()
    is_category = np.array([" = " in data.feature_names[index] for index in columns], dtype=bool)
    scaled = (values - values.mean(axis=0)) / np.maximum(values.std(axis=0), 1e-100)

    def name(members: Ints) -> tuple[tuple[str, ...], float]:
        gaps = scaled[members].mean(axis=0)
        has_most = (values[members] > 0).mean(axis=0) > 0.5
        scores = np.where(is_category, gaps * has_most, np.abs(gaps))
        words = []
        for index in np.argsort(-scores, kind="stable")[:2]:
            if scores[index] >= _PLAIN_GAP:
                level = "" if is_category[index] else "high " if gaps[index] > 0 else "low "
                words.append(level + data.feature_names[columns[index]])
        return tuple(words), float(scores.max(initial=0))

    return name
