"""What learners and oracles say to each other.

A reply is a class index or `ABSTAIN`. An item that was not asked has no event at all.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, StrEnum
from typing import Final, NamedTuple, TypeAlias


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
    """Never logged, and made at every step: a slotted class is quicker to make than a tuple."""

    item: int
    after: int = 0
    """The items of the stream to let pass first."""
    shown: tuple[int, ...] = ()
    """A screenful, which ends with the item, to show without asking. It costs the query."""


class Pass(NamedTuple):
    """Let the next items of the stream go by unasked."""

    items: int


class Stop(NamedTuple):
    kind: Stopped
    reason: str


Move: TypeAlias = Ask | Pass | Stop


class Query(NamedTuple):
    """An item and the oracle's reply. `epiphany` is the index of the region that it unlocked."""

    item: int
    reply: Reply
    epiphany: int | None = None
    shown: tuple[int, ...] = ()
    """If the query went on a screenful. The reply is then ⊥, for nothing was asked."""


class Relabel(NamedTuple):
    """A person's own epiphany: labels for items that had got ⊥. It spends no budget."""

    number: int
    labels: tuple[tuple[int, int], ...]
    """Each item with its class."""


Event: TypeAlias = Query | Pass | Relabel


class Step(NamedTuple):
    """A query as it is recorded: with the items let pass before it, and the insights after it."""

    after: int
    query: Query
    relabels: tuple[Relabel, ...] = ()
