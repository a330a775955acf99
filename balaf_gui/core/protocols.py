"""The two sides of the loop."""

from collections.abc import Sequence
from typing import Protocol, Self, TypeVar

from balaf_gui.core.arrays import Bools, Floats, Points
from balaf_gui.core.data import Items
from balaf_gui.core.events import Ask, Move, Query, Reply
from balaf_gui.core.layers import Diagnostics, Layers, Span


class Classifier(Protocol):
    """An immutable predictor: the same object always predicts the same."""

    def scores(self, points: Points) -> Floats:
        """(points, classes). The largest is the prediction."""

    @property
    def span(self) -> Span | None:
        """On a line, exactly where it predicts the second class, if it can tell."""


class Learner(Protocol):
    @property
    def classifier(self) -> Classifier: ...

    @property
    def nbytes(self) -> int:
        """Roughly the memory that a copy keeps alive."""

    def propose(self) -> Move:
        """The next move. This changes nothing, so a run can be replayed without it."""

    def learn(self, item: int, reply: Reply) -> None: ...

    def let_pass(self, items: int) -> None: ...

    def learn_late(self, item: int, label: int) -> None:
        """An item that got ⊥ has a label after all."""

    def may_ask(self, move: Ask) -> bool:
        """Whether this move is open to it, whatever it would choose. Recordings are checked so."""

    def layers(self, points: Points) -> Layers: ...

    def diagnostics(self) -> Diagnostics | None: ...

    def copy(self) -> Self: ...


class BlindSpot(Protocol):
    """A part of the data where the oracle abstains."""

    @property
    def name(self) -> str: ...

    @property
    def is_shape(self) -> bool:
        """Whether it has an outline between the items, or is only a set of items."""

    def depth(self, items: Items) -> Floats:
        """At least 0 inside and negative outside."""


class Oracle(Protocol):
    @property
    def blind_spots(self) -> Sequence[BlindSpot]: ...

    def answer(self, item: int) -> Query | None:
        """The reply, or None while a person has not given it yet. Never blocks."""

    def look_at(self, items: tuple[int, ...]) -> Query | None:
        """A screenful, of which nothing is asked."""

    def pattern(self) -> Bools | None:
        """On which items of the pool it abstains, before any epiphany, if that can be known."""

    def copy(self) -> Self: ...


T = TypeVar("T")


def shallow_copy(original: T) -> T:
    """`copy.copy` for a plain object. Quicker, and the copy's attributes are quicker to read."""
    twin = object.__new__(type(original))
    for name, value in vars(original).items():
        setattr(twin, name, value)
    return twin
