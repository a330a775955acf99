"""The text data of Nguyen et al. (2019), read from its archive once and then from a cache.

The features are raw counts over whole posts: lower case, `[a-z]{2,}`, the words that occur in at
least two posts. What is shown of a post is its subject and body, with e-mail addresses masked.
"""

import contextlib
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import Field
from scipy import sparse

from balaf_gui.core.arrays import Ints
from balaf_gui.core.data import Card
from balaf_gui.core.files import cache_folder, replacing
from balaf_gui.core.progress import Progress
from balaf_gui.core.spec import Choices
from balaf_gui.datasets.base import Request
from balaf_gui.datasets.collection import CollectionSpec
from balaf_gui.datasets.download import Download, RemoteFile, wrong_file
from balaf_gui.datasets.finite import Rows, of_texts
from balaf_gui.features.words import WordCounts

DOWNLOAD = Download(
    "newsgroups",
    "20 Newsgroups",
    14,
    (
        RemoteFile(
            "20news-bydate.tar.gz",
            "https://ndownloader.figshare.com/files/5975967",
            "8f1b2514ca22a5ade8fbb9cfa5727df95fa587f4c87b786e15c759fa66d95610",
        ),
    ),
)
GROUPS = (
    "alt.atheism", "comp.graphics", "comp.os.ms-windows.misc", "comp.sys.ibm.pc.hardware",
    "comp.sys.mac.hardware", "comp.windows.x", "misc.forsale", "rec.autos", "rec.motorcycles",
    "rec.sport.baseball", "rec.sport.hockey", "sci.crypt", "sci.electronics", "sci.med",
    "sci.space", "soc.religion.christian", "talk.politics.guns", "talk.politics.mideast",
    "talk.politics.misc", "talk.religion.misc",
)  # fmt: skip
_EXPECTED = "the by-date archive of 20 Newsgroups"
_CACHE_VERSION = 4
_SHOWN_CHARACTERS = 3000
_MEMBER = re.compile(r"(?:^|/)20news-bydate-(train|test)/([^/]+)/(\d{1,9})$")
_WORD = re.compile("[a-z]{2,}")
_SUBJECT = re.compile(r"^Subject:(.*)$", re.MULTILINE)
_SOFT_BREAK = re.compile(r"(?<=[^\n]{50}) ?\n(?=[^\n>|:-])")
_ADDRESS = re.compile(r"[\w.%+!=$/-]*@[\w.-]*|(?:[\w.-]+!){2,}[\w.-]+")


class Newsgroups(CollectionSpec):
    """Usenet posts as raw word counts, with the by-date test posts. Downloaded on request."""

    kind = "newsgroups"
    title = "20 Newsgroups"

    classes: Annotated[tuple[str, ...], Choices(GROUPS)] = Field(
        default=("rec.motorcycles", "rec.sport.baseball"),
        min_length=2,
        title="Classes",
        description="The newsgroups to tell apart.",
    )

    def load(self, request: Request) -> tuple[Rows, Ints, Ints]:
        paths = DOWNLOAD.paths()
        return request.read_once(self.kind, paths, lambda: load(paths[0], request.progress))


def load(archive: Path, progress: Progress) -> tuple[Rows, Ints, Ints]:
    progress("Loading 20 Newsgroups", None)
    stamp = archive.stat()
    path = cache_folder() / f"newsgroups-{_CACHE_VERSION}-{stamp.st_size}-{stamp.st_mtime_ns}.npz"
    with (
        contextlib.suppress(OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile),
        path.open("rb") as file,
        np.load(file, allow_pickle=False) as saved,
    ):
        return _posts(saved)
    arrays = _count_words(archive, progress)
    with contextlib.suppress(OSError):  # Without a cache it is only slower next time.
        path.parent.mkdir(parents=True, exist_ok=True)
        for older in path.parent.glob("newsgroups-[0-9]-[0-9]*-[0-9]*.npz"):
            older.unlink()
        with replacing(path) as new:
            np.savez(new, **arrays)
    return _posts(arrays)


def _posts(arrays: Mapping[str, Any]) -> tuple[Rows, Ints, Ints]:
    """The posts are in a fixed order: by split, group and number.

    `text` holds them compressed one by one, which halves their memory. `spans` says where each is.
    """
    counts = sparse.csr_array((arrays["counts"].astype(float), arrays["indices"], arrays["ends"]))
    text, spans, is_test = arrays["text"], arrays["spans"], arrays["is_test"] > 0

    def card(post: int) -> Card:
        raw = zlib.decompress(text[slice(*spans[post])]).decode()
        subject, _, body = _ADDRESS.sub("[address]", raw).partition("\n")
        more = " …" if len(raw) == _SHOWN_CHARACTERS else ""
        flowed = _SOFT_BREAK.sub(" ", re.sub(r"[ \t]+", " ", body).replace("\n ", "\n"))
        return Card(subject.strip() or "(no subject)", text=(flowed.strip() or "(no text)") + more)

    @cache
    def shown(post: int) -> str:
        seen = card(post)
        return f"{seen.title}\n{seen.text}"

    words = tuple(str(arrays["words"]).split())
    rows = Rows(counts, arrays["groups"], GROUPS, card, words, contents=of_texts(shown))
    return rows, np.flatnonzero(~is_test), np.flatnonzero(is_test)


def _count_words(archive: Path, progress: Progress) -> dict[str, Any]:
    """Read a post at a time, so that it can be cancelled and the archive is never all in memory."""
    keys, text, ends, size = [], bytearray(), [0], archive.stat().st_size

    def posts() -> Iterator[str]:
        with archive.open("rb") as file, tarfile.open(fileobj=file, mode="r|gz") as tar:
            for member in tar:
                progress("Counting the words of 20 Newsgroups (once)", file.tell() / size)
                found = _MEMBER.search(member.name)
                if found and found[2] in GROUPS and member.isfile():
                    keys.append((found[1] == "test", GROUPS.index(found[2]), int(found[3])))
                    yield (post := tar.extractfile(member).read().decode("latin-1"))  # type: ignore[union-attr]
                    header, _, body = post.replace("\r\n", "\n").partition("\n\n")
                    subject = _SUBJECT.search(header)
                    shown = f"{subject[1] if subject else ''}\n{body}"[:_SHOWN_CHARACTERS]
                    text.extend(zlib.compress(shown.encode()))
                    ends.append(len(text))

    try:
        found = WordCounts.of(posts(), lambda post: _WORD.findall(post.lower()))
    except (OSError, EOFError, tarfile.TarError, zlib.error) as error:
        raise wrong_file(archive, _EXPECTED, f"it cannot be unpacked ({error})") from error
    if len({key[:2] for key in keys}) != 2 * len(GROUPS):
        raise wrong_file(archive, _EXPECTED, "it lacks a group's training or test folder")
    order = sorted(range(len(keys)), key=keys.__getitem__)
    words, counts = found.vocabulary()
    counts, (is_test, groups, _) = counts[order], np.array(keys, np.intp)[order].T
    return {
        "counts": counts.data,
        "indices": counts.indices,
        "ends": counts.indptr,
        "groups": groups,
        "is_test": is_test,
        "text": np.frombuffer(text, np.uint8),
        "spans": np.column_stack([ends[:-1], ends[1:]])[order],
        "words": np.array(" ".join(words)),
    }
