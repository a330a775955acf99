"""Texts become sparse bags of words: square roots of counts, with every row of one length.

Rare words get no extra weight. From a few dozen short texts, a model learns by the frequent ones.
"""

import re
import unicodedata
from array import array
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np
from scipy import sparse

from balaf_gui.core.arrays import Ints, Matrix

_LENGTH = 3.0
"""Every row has this length. At 1, the linear model's default prior lets an answer teach little."""
_COMMON = frozenset((
    "about", "after", "all", "also", "an", "and", "any", "are", "as", "at", "be", "because", "been",
    "before", "both", "but", "by", "can", "do", "does", "each", "every", "for", "from", "had",
    "has", "have", "he", "her", "him", "his", "how", "if", "in", "into", "is", "it", "its", "just",
    "may", "me", "more", "most", "my", "of", "off", "on", "or", "our", "out", "she", "so", "than",
    "that", "the", "their", "them", "then", "there", "these", "they", "this", "those", "to",
    "until", "up", "was", "we", "were", "what", "when", "where", "which", "while", "who", "why",
    "will", "with", "would", "you", "your",
))  # fmt: skip


UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff]")
"""Thai, Japanese and Chinese are written without spaces between the words."""


@cache
def _word() -> re.Pattern[str]:
    """`\\w` leaves out combining marks, which many scripts use for their vowels."""
    marks = "".join(c for c in map(chr, range(0x300, 0x10000)) if unicodedata.category(c)[0] == "M")
    return re.compile(rf"[^\W\d_](?:[^\W\d_]|[{marks}])+")


def spacing_notice(subject: str, text: str) -> list[str]:
    found = words(text[:20_000])
    unspaced = sum(len(word) for word in found if len(word) > 5 and UNSPACED.match(word))
    if 2 * unspaced <= sum(map(len, found)):
        return []
    return [
        f"The text of {subject} has no spaces between its words, so a whole sentence counts as one "
        'word and little can be learned. Set model.representation = "auto".'
    ]


def words(text: str) -> list[str]:
    """Find the runs of two or more letters, in lower case, without the commonest English."""
    found = _word().findall(unicodedata.normalize("NFKC", text).casefold())
    return [word for word in found if word not in _COMMON]


@dataclass(frozen=True)
class WordCounts:
    """The words of some texts are counted once, so a vocabulary for any of them is quick to fit."""

    words: tuple[str, ...]
    counts: Matrix

    @classmethod
    def of(cls, texts: Iterable[str], words_in: Callable[[str], list[str]] | None = None) -> Self:
        """scikit-learn's `CountVectorizer` takes a second to import, and twice the memory."""
        index: dict[str, int] = {}
        found, ends = array("i"), [0]
        for text in texts:
            found.extend([index.setdefault(word, len(index)) for word in (words_in or words)(text)])
            ends.append(len(found))
        ordered = sorted(index)
        place = np.argsort([index[word] for word in ordered]).astype(np.int32)
        parts = np.ones(len(found), np.int32), place[np.asarray(found)], np.array(ends, np.int32)
        counts = sparse.csr_array(parts, shape=(len(ends) - 1, len(index)))
        counts.sum_duplicates()
        return cls(tuple(ordered), counts)

    def vocabulary(
        self, fitted: Ints | slice = slice(None), least_texts: int = 2, most: int | None = None
    ) -> tuple[tuple[str, ...], Matrix]:
        """Fit a vocabulary of at most so many words on some texts, and count them in all."""
        in_texts = np.bincount(self.counts[fitted].indices, minlength=len(self.words))
        commonest = np.argsort(-in_texts, kind="stable")[:most]
        kept = np.sort(commonest[in_texts[commonest] >= least_texts])
        return tuple(self.words[column] for column in kept), self.counts[:, kept]

    def bags(
        self, fitted: Ints | slice = slice(None), least_texts: int = 2, most: int | None = None
    ) -> tuple[tuple[str, ...], Matrix]:
        kept, matrix = self.vocabulary(fitted, least_texts, most)
        totals = np.repeat(matrix.sum(axis=1), np.diff(matrix.indptr))
        matrix.data = _LENGTH * np.sqrt(matrix.data / totals)
        return kept, matrix
