"""Finding items of the pool: by their words, or by a loop drawn round them."""

import re
import unicodedata

import numpy as np

from balaf_gui.core.arrays import Floats, Ints
from balaf_gui.core.data import Dataset
from balaf_gui.core.progress import Progress, silent
from balaf_gui.features.words import UNSPACED

_TASK = "Searching"


def search(data: Dataset, query: str, *, by_origin: bool, progress: Progress = silent) -> Ints:
    """Find the items whose cards hold every word of the query, each at the start of a word.

    The title of a picture or a row says where it is from, which a person who labels must not
    learn. It is searched only `by_origin`.
    """
    wanted = _folded(query).split()
    if not wanted:
        return np.empty(0, dtype=np.intp)
    texts = data.cache.get(("searched", by_origin), lambda: _texts(data, by_origin, progress))
    found = list(range(len(texts)))
    for word in wanted:
        progress(_TASK, None)
        start = "" if UNSPACED.match(word) else r"(?<![^\W_])"
        begins = re.compile(start + re.escape(word)).search
        found = [item for item in found if word in texts[item] and begins(texts[item])]
    return np.array(found, dtype=np.intp)


def enclosed(positions: Floats, loop: Floats) -> Ints:
    """Find the positions from which a ray to the right crosses the loop an odd number of times."""
    boxed = np.flatnonzero(((positions >= loop.min(0)) & (positions <= loop.max(0))).all(axis=1))
    x, y = positions[boxed].T
    is_inside = np.zeros(len(boxed), dtype=bool)
    for (x0, y0), (x1, y1) in zip(loop, np.roll(loop, 1, axis=0), strict=True):
        if y0 != y1:
            is_inside ^= ((y0 > y) != (y1 > y)) & (x < x0 + (y - y0) / (y1 - y0) * (x1 - x0))
    return boxed[is_inside]


def _texts(data: Dataset, by_origin: bool, progress: Progress) -> list[str]:
    texts = []
    for item in range(len(data.pool)):
        if item % 200 == 0:
            progress(_TASK, item / len(data.pool))
        card = data.preview(item)
        title = card.title if by_origin or card.text else ""
        texts.append(_folded("\n".join([title, card.text, *(value for _, value in card.cells)])))
    return texts


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()
