"""The two sides of the loop."""

from collections.abc import Hashable, Sequence
from typing import Protocol, Self, TypeVar

from balaf_gui.core.arrays import Bools, Floats, Points, Span
from balaf_gui.core.data import Items
from balaf_gui.core.events import Ask, Move, Query, Reply


class Classifier(Protocol):
    """An immutable predictor: the same object always predicts the same."""

    def scores(self, points: Points) -> Floats:
        """Return a score for each point and class. The largest is the prediction."""

    @property
    def span(self) -> Span | None:
        """On a line, this is exactly where it predicts the second class, if it can tell."""


class Learner(Protocol):
    @property
    def classifier(self) -> Classifier: ...

    def propose(self, labeller: str, pending: Sequence[Ask]) -> Move:
        """Choose the next move, apart from the questions that are still open. Change nothing."""

    def may_ask(self, question: Ask) -> bool:
        """Say whether this question is open to it, whatever it would choose."""

    def learn(self, item: int, reply: Reply, labeller: str) -> None:
        """Take in the reply to a query."""

    def add_label(self, item: int, label: int, abstainer: str | None) -> None:
        """Take in a label that no query brought. It replaces this labeller's ⊥, if one is named."""

    def let_pass(self, items: int) -> None:
        """Let these next items of the stream go by."""

    def copy(self) -> Self: ...


class BlindSpot(Hashable, Protocol):
    """A part of the data where the oracle abstains."""

    @property
    def name(self) -> str: ...

    @property
    def is_shape(self) -> bool:
        """A shape has an outline between the items. Any other is only a set of items."""

    def depth(self, items: Items) -> Floats:
        """Return a number that is at least 0 inside, and negative outside."""


class Oracle(Protocol):
    @property
    def blind_spots(self) -> Sequence[BlindSpot]: ...

    def answer(self, question: Ask) -> Query | None:
        """Return the reply, or None while a person has not given it yet. Never block."""

    def pattern(self) -> Bools | None:
        """Say on which items of the pool it abstains before any epiphany, if that can be known."""

    def copy(self) -> Self: ...


T = TypeVar("T")


def shallow_copy(original: T) -> T:
    """Do what `copy.copy` does, more quickly. The copy's attributes are quicker to read, too."""
    twin = object.__new__(type(original))
    for name, value in vars(original).items():
        setattr(twin, name, value)
    return twin
