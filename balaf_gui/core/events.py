"""What learners and labellers say to each other.

A reply is a class index or `ABSTAIN`. An item that was not asked has no event at all.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, StrEnum
from typing import Final, NamedTuple, TypeAlias

SOLE_LABELLER: Final = ""


class Abstain(Enum):
    """This is the reply ⊥, "I don't know"."""

    ABSTAIN = "⊥"


ABSTAIN: Final = Abstain.ABSTAIN
Reply: TypeAlias = int | Abstain


def reply_name(reply: Reply, classes: Sequence[str], unknown: str = "⊥") -> str:
    return unknown if reply is ABSTAIN else classes[reply]


class Stopped(StrEnum):
    BUDGET = "budget"
    EXHAUSTED = "exhausted"
    CONVERGED = "converged"
    TARGET = "target"
    WAITING = "waiting"


DONE: Final = (Stopped.CONVERGED, Stopped.TARGET)
"""At these ends a learner has reached its goal."""


@dataclass(slots=True)
class Ask:
    """A question is made at every step, and a slotted class is quicker than a tuple."""

    item: int
    labeller: str = SOLE_LABELLER
    after: int = 0
    """This many items of the stream are let pass first."""
    shown: tuple[int, ...] = ()
    """These items are shown in place of a question, ending with `item`. They cost the query."""


class Pass(NamedTuple):
    """The next items of the stream go by unasked."""

    items: int


class Stop(NamedTuple):
    kind: Stopped
    reason: str


WAITING: Final = Stop(Stopped.WAITING, "it is waiting for the oracle")
Move: TypeAlias = Ask | Pass | Stop


class Query(NamedTuple):
    """A query is an item with a labeller's reply. `epiphany` is the region that it unlocked."""

    item: int
    reply: Reply
    labeller: str = SOLE_LABELLER
    epiphany: int | None = None
    shown: tuple[int, ...] = ()
    """These items were shown in place of a question. The reply is then ⊥."""
    doubt: int | None = None
    """The epiphany of the region with this index was lost at this query. The reply is then ⊥."""


class Told(NamedTuple):
    """A plug-in sees an item and its reply in this form: a class's number, or None for ⊥."""

    item: int
    label: int | None

    @classmethod
    def of(cls, item: int, reply: Reply) -> "Told":
        return cls(item, None if reply is ABSTAIN else reply)

    @property
    def reply(self) -> Reply:
        return ABSTAIN if self.label is None else self.label


class Relabel(NamedTuple):
    """A labeller's own epiphany gives labels to items on which they had abstained. It is free."""

    number: int
    labels: tuple[tuple[int, int], ...]
    """Each item comes with its class."""
    labeller: str = SOLE_LABELLER
    unasked: tuple[tuple[int, int], ...] = ()
    """These labels are for items that were fetched to look at, and never asked."""
    is_addition: bool = False
    """It adds items to the epiphany of this number, and is no new one."""

    def free_labels(self) -> Iterator[tuple[int, int, str | None]]:
        """Yield each item with its label, and the labeller whose ⊥ that replaces."""
        yield from ((item, label, self.labeller) for item, label in self.labels)
        yield from ((item, label, None) for item, label in self.unasked)


class Given(NamedTuple):
    """The learner has these labels without asking anybody. They are free."""

    labels: tuple[tuple[int, int], ...]

    def free_labels(self) -> Iterator[tuple[int, int, str | None]]:
        return ((item, label, None) for item, label in self.labels)


Event: TypeAlias = Query | Pass | Relabel | Given


class Step(NamedTuple):
    """A step records a query, with the items let pass before it and the relabels after it."""

    after: int
    query: Query
    relabels: tuple[Relabel, ...] = ()
