"""What learners and labellers say to each other.

A reply is a class index or `ABSTAIN`. An item that was not asked has no event at all.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, StrEnum
from typing import Final, NamedTuple, TypeAlias

SOLE_LABELLER: Final = ""
"""The name of the labeller where there is only one."""


class Abstain(Enum):
    """The reply ⊥, "I don't know"."""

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
"""The ends at which a learner has reached its goal."""


@dataclass(slots=True)
class Ask:
    """A question. One is made at every step, and a slotted class is quicker than a tuple."""

    item: int
    labeller: str = SOLE_LABELLER
    after: int = 0
    """The items of the stream to let pass first."""
    shown: tuple[int, ...] = ()
    """Items to show in place of a question, ending with `item`. They cost the query."""


class Pass(NamedTuple):
    """The next items of the stream go by unasked."""

    items: int


class Stop(NamedTuple):
    kind: Stopped
    reason: str


WAITING: Final = Stop(Stopped.WAITING, "it is waiting for the oracle")
Move: TypeAlias = Ask | Pass | Stop


class Query(NamedTuple):
    """An item and a labeller's reply. `epiphany` is the index of the region that it unlocked."""

    item: int
    reply: Reply
    labeller: str = SOLE_LABELLER
    epiphany: int | None = None
    shown: tuple[int, ...] = ()
    """The items that were shown in place of a question. The reply is then ⊥."""
    doubt: int | None = None
    """The index of the region whose epiphany was lost at this query. The reply is then ⊥."""


class Told(NamedTuple):
    """An item and its reply, as a plug-in sees them: the number of a class, or None for ⊥."""

    item: int
    label: int | None

    @classmethod
    def of(cls, item: int, reply: Reply) -> "Told":
        return cls(item, None if reply is ABSTAIN else reply)

    @property
    def reply(self) -> Reply:
        return ABSTAIN if self.label is None else self.label


class Relabel(NamedTuple):
    """A labeller's own epiphany: labels for items on which they had abstained. It is free."""

    number: int
    labels: tuple[tuple[int, int], ...]
    """Each item with its class."""
    labeller: str = SOLE_LABELLER


class Given(NamedTuple):
    """Labels that the learner has without asking anybody. They are free."""

    labels: tuple[tuple[int, int], ...]


Event: TypeAlias = Query | Pass | Relabel | Given


class Step(NamedTuple):
    """A query as it is recorded: with the items let pass before it, and the relabels after it."""

    after: int
    query: Query
    relabels: tuple[Relabel, ...] = ()
