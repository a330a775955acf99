"""20 Newsgroups as word counts, read from its archive once and then from a cache.

The features are raw counts over whole posts: lower case, `[a-z]{2,}`, the words that occur in at
least two posts. What is shown of a post is its subject and body, with e-mail addresses masked.
"""

import contextlib
import re
import tarfile
import zipfile
import zlib
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from balaf_gui.core.arrays import Bools, Ints, Matrix
from balaf_gui.core.data import Card
from balaf_gui.core.errors import BalafError
from balaf_gui.core.files import cache_folder, replacing
from balaf_gui.core.progress import Progress

GROUPS = (
    "alt.atheism", "comp.graphics", "comp.os.ms-windows.misc", "comp.sys.ibm.pc.hardware",
    "comp.sys.mac.hardware", "comp.windows.x", "misc.forsale", "rec.autos", "rec.motorcycles",
    "rec.sport.baseball", "rec.sport.hockey", "sci.crypt", "sci.electronics", "sci.med",
    "sci.space", "soc.religion.christian", "talk.politics.guns", "talk.politics.mideast",
    "talk.politics.misc", "talk.religion.misc",
)  # fmt: skip
_CACHE_VERSION = 2
_SHOWN_CHARACTERS = 3000
_MEMBER = re.compile(r"(?:^|/)20news-bydate-(train|test)/([^/]+)/(\d{1,9})$")
_WORD = re.compile(r"[a-z]{2,}")
_SUBJECT = re.compile(r"^Subject:(.*)$", re.MULTILINE)
_SOFT_BREAK = re.compile(r"(?<=[^\n]{50}) ?\n(?=[^\n>|:-])")
_ADDRESS = re.compile(r"[\w.%+!=$/-]*@[\w.-]*|(?:[\w.-]+!){2,}[\w.-]+")


@dataclass(frozen=True, eq=False)
class Corpus:
    """The posts are in a fixed order: by split, group and number."""

    counts: Matrix
    groups: Ints
    is_test: Bools
    text: NDArray[np.uint8]
    text_ends: Ints
    words: tuple[str, ...]
    _shown: dict[int, str] = field(default_factory=dict)

    def shown(self, post: int) -> str:
        """Return the subject and the body, as a person sees them."""
        if post not in self._shown:
            card = self.card(post)
            self._shown[post] = f"{card.title}\n{card.text}"
        return self._shown[post]

    def card(self, post: int) -> Card:
        start = self.text_ends[post - 1] if post else 0
        raw = self.text[start : self.text_ends[post]].tobytes().decode("latin-1")
        subject, _, body = _ADDRESS.sub("[address]", raw).partition("\n")
        more = " …" if len(raw) == _SHOWN_CHARACTERS else ""
        flowed = _SOFT_BREAK.sub(" ", re.sub(r"[ \t]+", " ", body).replace("\n ", "\n"))
        return Card(subject.strip() or "(no subject)", text=(flowed.strip() or "(no text)") + more)


def load(archive: Path, progress: Progress) -> Corpus:
    progress("Loading 20 Newsgroups", None)
    stamp = archive.stat()
    cache = cache_folder() / f"newsgroups-{_CACHE_VERSION}-{stamp.st_size}-{stamp.st_mtime_ns}.npz"
    corpus = _read_cache(cache)
    if corpus is None:
        corpus = _count_words(archive, progress)
        with contextlib.suppress(OSError):  # Without a cache it is only slower next time.
            _write_cache(cache, corpus)
    return corpus


def _posts(archive: Path, progress: Progress) -> Iterator[tuple[tuple[bool, int, int], str]]:
    size = archive.stat().st_size
    try:
        with archive.open("rb") as file, tarfile.open(fileobj=file, mode="r|gz") as tar:
            for member in tar:
                progress("Counting the words of 20 Newsgroups (once)", file.tell() / size)
                found = _MEMBER.search(member.name)
                if found and found[2] in GROUPS and member.isfile():
                    content = tar.extractfile(member)
                    assert content is not None
                    key = (found[1] == "test", GROUPS.index(found[2]), int(found[3]))
                    yield key, content.read().decode("latin-1")
    except (OSError, EOFError, tarfile.TarError, zlib.error) as error:
        raise _not_the_archive(archive, f"it cannot be unpacked ({error})") from error


def _count_words(archive: Path, progress: Progress) -> Corpus:
    """Read a post at a time, so that it can be cancelled and the archive is never all in memory."""
    columns: defaultdict[str, int] = defaultdict(count().__next__)
    keys, texts = [], []
    indices, values, ends = array("i"), array("i"), array("i", [0])
    for key, post in _posts(archive, progress):
        counts = Counter(_WORD.findall(post.lower()))
        indices.extend(map(columns.__getitem__, counts))
        values.extend(counts.values())
        ends.append(len(indices))
        keys.append(key)
        header, _, body = post.replace("\r\n", "\n").partition("\n\n")
        subject = _SUBJECT.search(header)
        shown = f"{subject[1] if subject else ''}\n{body}"
        texts.append(shown[:_SHOWN_CHARACTERS].encode("latin-1"))
    if len({key[:2] for key in keys}) != 2 * len(GROUPS):
        raise _not_the_archive(archive, "it lacks the training and test folders of the 20 groups")

    order = sorted(range(len(keys)), key=keys.__getitem__)
    in_posts = np.bincount(indices, minlength=len(columns))
    words = tuple(sorted(word for word, column in columns.items() if in_posts[column] >= 2))
    matrix = sparse.csr_array((values, indices, ends), shape=(len(keys), len(columns)))
    del indices, values  # Each step below then frees the copy before it.
    matrix = matrix[order]
    matrix = matrix[:, [columns[word] for word in words]]
    matrix.sort_indices()
    matrix.data = matrix.data.astype(float)
    is_test, groups, _ = np.array(keys, dtype=np.intp)[order].T
    text = np.frombuffer(b"".join(texts[post] for post in order), dtype=np.uint8)
    text_ends = np.cumsum([len(texts[post]) for post in order])
    return Corpus(matrix, groups, is_test.astype(bool), text, text_ends, words)


def _not_the_archive(archive: Path, reason: str) -> BalafError:
    return BalafError(
        f"is not the by-date archive of 20 Newsgroups: {reason}. Remove it and download it again.",
        file=archive,
    )


def _write_cache(path: Path, corpus: Corpus) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    counts = corpus.counts
    with replacing(path) as file:
        np.savez(
            file,
            values=counts.data.astype(np.int32),
            indices=counts.indices,
            ends=counts.indptr,
            shape=counts.shape,
            groups=corpus.groups,
            is_test=corpus.is_test,
            text=corpus.text,
            text_ends=corpus.text_ends,
            words=np.frombuffer(" ".join(corpus.words).encode(), dtype=np.uint8),
        )


def _read_cache(path: Path) -> Corpus | None:
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as saved:
            parts = (saved["values"].astype(float), saved["indices"], saved["ends"])
            counts = sparse.csr_array(parts, shape=tuple(saved["shape"]))
            rest = {key: saved[key] for key in ("groups", "is_test", "text", "text_ends")}
            return Corpus(counts, words=tuple(saved["words"].tobytes().decode().split()), **rest)
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
        return None
