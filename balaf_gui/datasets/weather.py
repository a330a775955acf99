"""Tweets about the weather, with the answers of the 102 CrowdFlower workers who judged them.

Only four columns of the file are used, and the workers are known by a running number.
"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import Field

from balaf_gui.core.arrays import Ints
from balaf_gui.core.data import NO_CLASS, Card
from balaf_gui.core.randomness import KeyedRandom
from balaf_gui.core.spec import Advanced
from balaf_gui.datasets.base import DatasetSpec, Request
from balaf_gui.datasets.download import Download, RemoteFile
from balaf_gui.datasets.finite import Finite, Rows, Selection, classes_of_groups, of_texts, split
from balaf_gui.datasets.table import UserTable
from balaf_gui.datasets.tables.items import ItemTable, item_table
from balaf_gui.datasets.tables.reading import read_grid
from balaf_gui.features.words import WordCounts

DOWNLOAD = Download(
    "weather",
    "CrowdFlower's weather sentiment",
    3,
    (
        RemoteFile(
            "weather-non-agg-DFE.csv",
            "https://raw.githubusercontent.com/snorkel-team/snorkel/v0.6.3/tutorials/"
            "crowdsourcing/data/weather-non-agg-DFE.csv",
            "a7e0527d10fe395027b9bf607ccd1c91d6f0bc586781e48d4151be02f2a5b6f8",
        ),
    ),
)
_MOODS = ("Negative", "Neutral / author is just sharing information", "Positive")
_CLASSES = ("negative", "neutral", "positive")
_GROUPS = (*_CLASSES, "unclear or unrelated")
_TEST_FRACTION = 0.3


class Weather(DatasetSpec):
    """1,000 tweets, each judged by 20 of CrowdFlower's workers, whose answers the recorded oracle
    gives. Downloaded on request."""

    kind = "weather"
    title = "Weather tweets"

    pool_size: Annotated[int | None, Advanced()] = Field(
        default=None,
        ge=1,
        le=1000,
        title="Pool size",
        description="Left out: every tweet that is not held out for testing.",
    )

    def build(self, request: Request) -> Finite:
        paths = DOWNLOAD.paths()
        rows, table, order = request.read_once(self.kind, paths, lambda: _read(paths[0], request))
        class_of_group = classes_of_groups(_GROUPS, _CLASSES)
        training, held_out = split(rows.groups, _TEST_FRACTION, request.seed)
        pool = np.sort(KeyedRandom(request.seed, "pool").shuffled(training)[: self.pool_size])
        test = held_out[class_of_group[rows.groups[held_out]] != NO_CLASS]
        chosen = Selection(_CLASSES, class_of_group, pool, test)
        data = Finite(rows, chosen, request.seed, cache=request.cache)
        data.question = "How does the author feel about the weather?"
        data.crowd_answers = table.crowd_answers(order[pool], _MOODS)
        data.crowd_credit = (
            "Labelled by CrowdFlower's workers. Their “I can't tell” and “not related to weather” "
            "both count as ⊥."
        )
        return data


def _read(path: Path, request: Request) -> tuple[Rows, ItemTable, Ints]:
    """Read it as any table of answers. The rows are the tweets in the order of their numbers."""
    keys = UserTable(
        item_column="_unit_id_",
        labeller_column="worker_id",
        answer_column="emotion",
        classes=_MOODS,
    )
    grid = read_grid(str(path.absolute()), keys.layout, request)
    table = item_table(grid, keys)
    workers = enumerate(grid.column("worker_id").coded[0], 1)
    table = replace(table, answers={f"Worker {n}": table.answers[name] for n, name in workers})
    tweet, mood, body = map(table.grid.column, ("_unit_id_", "emotion", "tweet_body"))
    order = np.argsort(tweet.cells())
    groups = np.array([(*_MOODS, "⊥").index(mood[row]) for row in order])
    cards = [Card("", body[row]) for row in order]
    words, matrix = WordCounts.of([card.text for card in cards]).bags()
    rows = Rows(matrix, groups, _GROUPS, cards.__getitem__, words)
    return rows._replace(contents=of_texts(lambda row: cards[row].text)), table, order
