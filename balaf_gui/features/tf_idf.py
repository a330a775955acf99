"""Texts become TF-IDF vectors of their words, and of pieces of words where words are too few."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from scipy import sparse

from balaf_gui.core.arrays import Floats, Ints, Matrix
from balaf_gui.core.cache import Cache
from balaf_gui.features.words import UNSPACED, words

_SHORT = 40
"""Texts are short if the median one has fewer words than this."""
_READ = 20_000
_BUCKETS = 1 << 22
"""Terms are hashed, so a text is counted once, whichever pool it is in."""
_MAX_TERMS = 40_000
_MAX_REMEMBERED = 25_000
_UNSPACED_RUN = re.compile(f"{UNSPACED.pattern}+")


def terms(text: str, *, with_pieces: bool) -> Iterator[str]:
    """Yield the words, and the characters and their pairs in scripts without spaces.

    The pieces are the runs of three to five characters in a word with a space on each side. They
    join "rain" to "raining", and keep the numbers, signs and emoji that are no words.
    """
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    text = unicodedata.normalize("NFKC", text[:_READ]).casefold()
    for run in _UNSPACED_RUN.findall(text):
        yield from _runs(run, 1, 2)
    spaced = _UNSPACED_RUN.sub(" ", text)
    yield from (word for word in words(spaced) if word not in ENGLISH_STOP_WORDS)
    for token in spaced.split() if with_pieces else ():
        yield from _runs(f" {token} ", 3, 5)


def _runs(text: str, shortest: int, longest: int) -> list[str]:
    sizes = range(shortest, longest + 1)
    return [text[at : at + size] for size in sizes for at in range(len(text) - size + 1)]


class TfIdf:
    """A term weighs (1 + log count) × (1 + log of its rarity), and each row has length 1."""

    def __init__(self, texts: Sequence[str], cache: Cache) -> None:
        """Keep the terms that two texts share. A term of one text says nothing about another."""
        with_pieces = bool(np.median([len(text[:_READ].split()) for text in texts]) < _SHORT)
        self._count = cache.get(("terms", with_pieces), partial(_TermCounter, with_pieces))
        buckets, in_texts = np.unique(self._count(texts).indices, return_counts=True)
        commonest = np.argsort(-in_texts, kind="stable")[:_MAX_TERMS]
        kept = np.sort(commonest[in_texts[commonest] > 1])
        self.with_pieces, self.buckets = with_pieces, buckets[kept]
        self.rarity = 1 + np.log((1 + len(texts)) / (1 + in_texts[kept]))

    def transform(self, texts: Sequence[str]) -> Matrix:
        matrix = self._count(texts)[:, self.buckets]
        matrix.data = (1 + np.log(matrix.data)) * self.rarity[matrix.indices]
        lengths = np.sqrt((matrix * matrix).sum(axis=1))
        matrix.data /= np.repeat(lengths, np.diff(matrix.indptr))
        return matrix


class _TermCounter:
    """It counts hashed terms, and remembers the counts for the other trials of a sweep."""

    def __init__(self, with_pieces: bool) -> None:
        from sklearn.feature_extraction import FeatureHasher

        self._hasher = FeatureHasher(_BUCKETS, input_type="string", alternate_sign=False)
        self._terms = partial(terms, with_pieces=with_pieces)
        self._known: dict[str, tuple[Ints, Floats]] = {}

    def __call__(self, texts: Sequence[str]) -> Matrix:
        known = self._known = self._known if len(self._known) < _MAX_REMEMBERED else {}
        if new := [text for text in dict.fromkeys(texts) if text not in known]:
            counts = self._hasher.transform(map(self._terms, new))
            rows = (np.split(part, counts.indptr[1:-1]) for part in (counts.indices, counts.data))
            known.update(zip(new, zip(*rows, strict=True), strict=True))
        buckets, values = zip(*(known[text] for text in texts), strict=True)
        parts = np.concatenate(values), np.concatenate(buckets), np.cumsum([0, *map(len, buckets)])
        return sparse.csr_array(parts, shape=(len(texts), _BUCKETS))
