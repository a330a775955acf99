"""The text data of Nguyen et al. (2019), sparse throughout."""

from typing import Annotated

import numpy as np
from pydantic import Field

from balaf_gui.core.arrays import Ints
from balaf_gui.core.spec import Choices
from balaf_gui.datasets.base import Request
from balaf_gui.datasets.collection import CollectionSpec
from balaf_gui.datasets.download import Download, RemoteFile
from balaf_gui.datasets.finite import Rows, of_texts
from balaf_gui.datasets.newsgroups_corpus import GROUPS, load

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
        corpus = request.read_once(self.kind, paths, lambda: load(paths[0], request.progress))
        rows = Rows(corpus.counts, corpus.groups, GROUPS, corpus.card, corpus.words)
        rows = rows._replace(contents=of_texts(corpus.shown))
        return rows, np.flatnonzero(~corpus.is_test), np.flatnonzero(corpus.is_test)
