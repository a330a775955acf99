"""Tweets about the weather, with the answers of the 102 CrowdFlower workers who judged them.

Only four columns of the file are used, and the workers are known by a running number.
"""

from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field

from balaf_gui.core.answers import Answers, CrowdAnswers
from balaf_gui.core.arrays import Ints
from balaf_gui.core.data import NO_CLASS, Card
from balaf_gui.core.events import ABSTAIN, Reply
from balaf_gui.core.randomness import KeyedRandom
from balaf_gui.core.spec import Advanced
from balaf_gui.datasets.base import DatasetSpec, Request
from balaf_gui.datasets.download import Download, RemoteFile
from balaf_gui.datasets.finite import Finite, Rows, Selection, classes_of_groups, of_texts, split
from balaf_gui.datasets.tables.grid import TableLayout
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
_COLUMNS = ("_unit_id_", "worker_id", "emotion", "tweet_body")
_CLASSES = ("negative", "neutral", "positive")
_GROUPS = (*_CLASSES, "unclear or unrelated")
_GROUP_OF_ANSWER = {
    "Negative": 0,
    "Neutral / author is just sharing information": 1,
    "Positive": 2,
    "I can't tell": 3,
    "Tweet not related to weather condition": 3,
}
_TEST_FRACTION = 0.3


class Judgements(NamedTuple):
    """For each row of the file, these are its tweet, its worker and the group of its answer."""

    tweets: Ints
    workers: Ints
    answers: Ints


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
        (path,) = DOWNLOAD.paths()
        rows, judgements = request.kept("weather").get(
            (path, path.stat().st_mtime_ns), lambda: _read(path, request)
        )
        class_of_group = classes_of_groups(_GROUPS, _CLASSES)
        training, held_out = split(rows.groups, _TEST_FRACTION, request.seed)
        pool = np.sort(KeyedRandom(request.seed, "pool").shuffled(training)[: self.pool_size])
        test = held_out[class_of_group[rows.groups[held_out]] != NO_CLASS]
        chosen = Selection(_CLASSES, class_of_group, pool, test)
        data = Finite(rows, chosen, request.seed, cache=request.cache)
        data.question = "How does the author feel about the weather?"
        data.crowd_answers = _answers_about(pool, judgements)
        data.crowd_credit = (
            "Labelled by CrowdFlower's workers. Their “I can't tell” and “not related to weather” "
            "both count as ⊥."
        )
        return data


def _read(path: Path, request: Request) -> tuple[Rows, Judgements]:
    """A tweet has no class if most of its workers gave no mood, and else the commonest mood."""
    grid = read_grid(str(path.absolute()), TableLayout(), request, names=_COLUMNS)
    tweet, worker, emotion, body = map(grid.column, _COLUMNS)
    cells = emotion.cells()
    for row, cell in enumerate(cells):
        if cell not in _GROUP_OF_ANSWER:
            raise grid.fault(emotion, row, "which is no answer of this dataset. Fetch it again.")
    _, first_rows, tweets = np.unique(tweet.cells(), return_index=True, return_inverse=True)
    answers = np.array([_GROUP_OF_ANSWER[cell] for cell in cells])
    votes = np.zeros((len(first_rows), len(_GROUPS)), dtype=np.intp)
    np.add.at(votes, (tweets, answers), 1)
    moods = votes[:, :-1]
    groups = np.where(votes[:, -1] > moods.sum(axis=1), len(_CLASSES), moods.argmax(axis=1))
    cards = [Card("", body[row]) for row in first_rows.tolist()]
    words, matrix = WordCounts.of([card.text for card in cards]).bags()
    rows = Rows(matrix, groups, _GROUPS, cards.__getitem__, words)
    rows = rows._replace(contents=of_texts(lambda row: cards[row].text))
    return rows, Judgements(tweets, worker.coded[1], answers)


def _answers_about(pool: Ints, judgements: Judgements) -> CrowdAnswers:
    item_of = {tweet: item for item, tweet in enumerate(pool.tolist())}
    answers: list[dict[int, Reply]] = [{} for _ in range(judgements.workers.max() + 1)]
    for tweet, worker, group in zip(*(each.tolist() for each in judgements), strict=True):
        if tweet in item_of:
            answers[worker][item_of[tweet]] = group if group < len(_CLASSES) else ABSTAIN
    return {f"Worker {number}": Answers.of(own) for number, own in enumerate(answers, 1)}
