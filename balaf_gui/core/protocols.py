"""The interfaces of learners, classifiers and oracles."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol, Self, TypeVar

from balaf_gui.core.arrays import Bools, Floats, Points, Span
from balaf_gui.core.data import Items
from balaf_gui.core.events import Ask, Given, Move, Query, Relabel


class Classifier(Protocol):
    """An immutable predictor: the same object always predicts the same."""

    def scores(self, points: Points) -> Floats:
        """Return a score for each point and class. The largest is the prediction."""

    @property
    def span(self) -> Span | None:
        """On a line, this is exactly where it predicts the second class, if it can tell."""


class Learner(ABC):
    """Other code reads these flags, and does not test a learner's class."""

    has_pool = False
    """It keeps p and r̃ over a pool, as a `PoolLearner` or around one."""
    ranks_items = False
    """It asks about the item with the best score, and about no other."""
    serves_a_room = False
    """It is quick enough to give each of many people their own cards."""
    labellers: tuple[str, ...] = ()
    """The names of the labellers among whom the learner chooses."""

    @property
    @abstractmethod
    def classifier(self) -> Classifier: ...

    @property
    def innermost(self) -> "Learner":
        """Return the learner without any that wrap it."""
        return self

    @abstractmethod
    def propose(self, labeller: str, pending: Sequence[Ask]) -> Move:
        """Choose the next move, apart from the questions that are still open. Change nothing."""

    @abstractmethod
    def may_ask(self, question: Ask) -> bool:
        """Say whether this question is open to it, whatever it would choose."""

    @property
    def ranks_pairs(self) -> bool:
        """What it has learned decides whom it asks."""
        return False

    @property
    def waiting(self) -> Sequence[Ask]:
        """It has chosen these questions as one batch, and they have had no reply yet."""
        return ()

    def retest(self, labeller: str) -> int | None:
        """Return an item that it wants to put to this labeller again, before any other."""
        return None

    @abstractmethod
    def learn(self, query: Query) -> None: ...

    def add_labels(self, event: Relabel | Given) -> None:
        """Take in labels that no query brought."""
        for item, label, abstainer in event.free_labels():
            self.add_label(item, label, abstainer)

    def add_label(self, item: int, label: int, abstainer: str | None) -> None:
        """Take in one such label. It replaces this labeller's ⊥, if one is named."""
        raise NotImplementedError

    def let_pass(self, items: int) -> None:  # noqa: B027 (a pool does not go by)
        """Let these next items of the stream go by."""

    def copy(self) -> Self:
        """Attributes are replaced and never changed in place, so a shallow copy is a checkpoint."""
        return shallow_copy(self)


class BlindSpot(NamedTuple):
    """A part of the data where the oracle abstains."""

    name: str
    is_shape: bool
    """A shape has an outline between the items. Any other is only a set of items."""
    depth: Callable[[Items], Floats]
    """It gives a number that is at least 0 inside, and negative outside."""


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
