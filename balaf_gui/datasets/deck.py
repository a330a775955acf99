"""Short texts for a person to label, with groups of them that have no right answer."""

import tomllib
from typing import Literal

import numpy as np
from pydantic import Field

from balaf_gui.core.data import NO_CLASS, Card
from balaf_gui.core.files import read_text, shipped
from balaf_gui.core.randomness import KeyedRandom
from balaf_gui.datasets.base import DatasetSpec, Request
from balaf_gui.datasets.finite import Finite, Rows, Selection, classes_of_groups, of_texts, split
from balaf_gui.features.words import WordCounts

_CLASSES = ("yes", "no")
_TEST_FRACTION = 0.3


class Deck(DatasetSpec):
    """Short pages and a yes-or-no question, with three borderline groups that have no class. The
    pages are model-written and model-labelled."""

    kind = "deck"
    title = "Text deck"

    name: Literal["basketball", "sandwich"] = Field(
        default="basketball",
        title="Deck",
        description="“Is this page about basketball?” or “Is this a sandwich?”",
    )
    borderline: Literal["untested", "ruled"] = Field(
        default="untested",
        title="Borderline items",
        description="“ruled” holds some out too, and scores them by the labeller's own rulings.",
    )

    def build(self, request: Request) -> Finite:
        question, rows = request.cache.get(("deck", self.name), lambda: _read(self.name))
        class_of_group = classes_of_groups(rows.group_names, _CLASSES)
        _, held_out = split(rows.groups, _TEST_FRACTION, request.seed)
        test = held_out[class_of_group[rows.groups[held_out]] != NO_CLASS]
        unseen = held_out if self.borderline == "ruled" else test
        # The file is in order of group, which an item's number must not give away.
        in_order = np.setdiff1d(np.arange(len(rows.groups)), unseen)
        pool = KeyedRandom(request.seed, "pool").shuffled(in_order)
        chosen = Selection(_CLASSES, class_of_group, pool, test)
        data = Finite(rows, chosen, request.seed, cache=request.cache)
        data.question = question
        if len(ruled := np.setdiff1d(unseen, test)):
            data.hold_out_borderline(ruled)
        return data


def _read(name: str) -> tuple[str, Rows]:
    deck = tomllib.loads(read_text(shipped("resources") / "decks" / f"{name}.toml"))
    groups = deck["groups"]
    cards = [Card(title, text) for items in groups.values() for title, text in items]
    texts = [f"{card.title}\n{card.text}" for card in cards]
    words, matrix = WordCounts.of(texts).bags()
    group_of_row = np.repeat(np.arange(len(groups)), [len(items) for items in groups.values()])
    rows = Rows(matrix, group_of_row, tuple(groups), cards.__getitem__, words)
    return deck["question"], rows._replace(contents=of_texts(texts.__getitem__))
