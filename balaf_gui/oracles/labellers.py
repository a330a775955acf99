"""An oracle that is several labellers. Each replies only to the questions that name them."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Self

import numpy as np

from balaf_gui.core.arrays import Bools, Ints
from balaf_gui.core.events import ABSTAIN, Ask, Query
from balaf_gui.core.protocols import BlindSpot


class CrowdOracle(ABC):
    askable: Mapping[str, Ints | None]
    """For each labeller, these are the items that they can be asked about, or None for all."""
    blind_spots: Sequence[BlindSpot] = ()
    spot_owners: Sequence[str] = ()
    """Each blind spot belongs to the labeller who is named here."""
    notices: Sequence[str] = ()

    @abstractmethod
    def reply_of(self, question: Ask) -> Query:
        """Return the reply of the labeller whom the question names."""

    @abstractmethod
    def pattern_of(self, labeller: str) -> Bools:
        """Say on which items of the pool this labeller has no label to give at the start."""

    @abstractmethod
    def copy(self) -> Self: ...

    def answer(self, question: Ask) -> Query:
        """A question to nobody in particular, as for a given label, gets the commonest label."""
        if question.labeller:
            return self.reply_of(question)
        item = question.item
        knowers = (name for name in self.askable if not self.pattern_of(name)[item])
        votes = Counter(self.reply_of(Ask(item, name)).reply for name in knowers)
        return Query(item, max(votes, key=votes.__getitem__, default=ABSTAIN))

    def pattern(self) -> Bools:
        """Say which items of the pool nobody labels."""
        return np.asarray(np.logical_and.reduce([*map(self.pattern_of, self.askable)]))
