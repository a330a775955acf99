"""Borderline items have no true class, so they are scored by the labeller's own rulings.

A borderline group's class is the one that the labeller has given to most of its items so far. In
a tie, as before any ruling, a prediction earns what a guess among the tied classes would. Among
several labellers it earns the share of their labels that agree with it, because coin tosses have a
majority too.
"""

import numpy as np

from balaf_gui.core.arrays import Floats, top_shares
from balaf_gui.core.data import Dataset, Items
from balaf_gui.core.events import ABSTAIN, Event, Query, Relabel
from balaf_gui.core.protocols import Classifier


class Rulings:
    def __init__(self, data: Dataset, held_out: Items) -> None:
        self.held_out = held_out
        self._groups = data.pool.groups
        self._shape = len(data.groups), len(data.classes)
        self._heard: list[tuple[int, int, int]] = []
        """Each label comes with the count of queries by then, and its item's group."""
        self._is_crowd = False

    def hear(self, query: int, event: Event) -> None:
        labels = [*event.labels, *event.unasked] if isinstance(event, Relabel) else []
        if isinstance(event, Query) and event.reply is not ABSTAIN:
            labels.append((event.item, event.reply))
            self._is_crowd |= bool(event.labeller)
        self._heard += [(query, self._groups[item], label) for item, label in labels]

    def confusion(self, query: int, classifier: Classifier) -> Floats:
        """Return how many held-out items each ruled class (row) gives to each predicted one."""
        votes = np.zeros(self._shape)
        for when, group, label in self._heard:
            votes[group, label] += when <= query
        shares = top_shares(votes)
        if self._is_crowd:
            totals = votes.sum(axis=1, keepdims=True)
            np.divide(votes, totals, out=shares, where=totals > 0)
        ruled = shares[self.held_out.groups]
        return ruled.T @ top_shares(classifier.scores(self.held_out.points))
