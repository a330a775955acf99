"""The entries of a recording, and their lines. An answer is a class's name, or None for ⊥."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, NamedTuple, TypeAlias

from pydantic import BaseModel, ConfigDict, Field

from balaf_gui.core.events import SOLE_LABELLER, Query, Reply
from balaf_gui.core.identity import Columns
from balaf_gui.scenario.document import Document

Item = Annotated[int, Field(ge=0, le=10**9)]
_STORED = tuple(name for name in Query._fields if name != "reply")
"""A `QueryEntry` has each field of a `Query` under the same name."""


class RecordingLine(BaseModel):
    model_config = ConfigDict(frozen=True, strict=True, allow_inf_nan=False, defer_build=True)


class ActionLine(RecordingLine):
    labeller: str = Field(default=SOLE_LABELLER, max_length=200)
    person: Item = 0
    """In a room, the labeller is "Person 3" if this is 3. Older recordings leave it out."""
    keys: tuple[tuple[Item, str], ...] = ()
    """The `ItemKey` of each of its items, in a user's own data."""

    @property
    def items(self) -> tuple[int, ...]:
        if isinstance(self, FetchEntry):
            return (self.like, *self.fetched)
        if isinstance(self, RelabelEntry | GroupEntry | UnaskedEntry):
            return tuple(item for item, _ in self.answers)
        return (self.item,) if isinstance(self, QueryEntry | ChangeEntry | VoteEntry) else ()


class QueryEntry(ActionLine):
    event: Literal["query"] = "query"
    learner: int = Field(ge=0)
    item: Item
    answer: str | None
    after: Item = 0
    """This many items of the stream went by first."""
    epiphany: int | None = Field(default=None, ge=0)
    doubt: int | None = Field(default=None, ge=0)
    shown: tuple[Item, ...] = Field(default=(), max_length=200)
    seconds: float | None = Field(default=None, ge=0, le=1e9)
    """A person took this long. It is None if nobody had to be asked."""

    @classmethod
    def of(cls, query: Query, answer: str | None, **keys: Any) -> "QueryEntry":
        return cls(answer=answer, **{name: getattr(query, name) for name in _STORED}, **keys)

    def query(self, reply: Reply) -> Query:
        return Query(reply=reply, **{name: getattr(self, name) for name in _STORED})


class ChangeEntry(ActionLine):
    event: Literal["change"] = "change"
    item: Item
    answer: str | None


class RelabelEntry(ActionLine):
    event: Literal["epiphany"] = "epiphany"
    name: str
    answers: tuple[tuple[Item, str], ...]


class VoteEntry(ActionLine):
    """One person's say on a card that a whole room answers. The learner never hears it."""

    event: Literal["vote"] = "vote"
    item: Item
    answer: str | None
    seconds: float = Field(ge=0, le=1e9)
    is_second: bool = False
    """It was cast on a group of the tray, after a discussion."""


class FetchEntry(ActionLine):
    """A person asked to see more items like one, and these went into the tray."""

    event: Literal["fetch"] = "fetch"
    like: Item
    fetched: tuple[Item, ...]


class GroupEntry(ActionLine):
    """A group now has this name, and these items are its members with these answers."""

    event: Literal["group"] = "group"
    group: int = Field(ge=0)
    name: str
    answers: tuple[tuple[Item, str | None], ...] = ()
    splits: bool = False
    """The name and the items are instead those of a new group, which is split from this one."""


class UnaskedEntry(ActionLine):
    """No learner asked for these: a spot check's answers, labels, or accepted predictions."""

    event: Literal["check", "label", "accept"]
    answers: tuple[tuple[Item, str | None], ...]


class UndoEntry(ActionLine):
    """It changes which of the other entries stand.

    In a room, "take-back" withdraws the labeller's latest answer, and "set-aside" keeps all their
    answers and votes from the learners until "bring-back".
    """

    event: Literal["undo", "redo", "take-back", "set-aside", "bring-back"]


class ScenarioEntry(NamedTuple):
    document: Document
    fingerprint: str
    columns: Columns | None = None
    """The keys that follow are made from these. Version 0.1 had none, and other keys."""
    carried: Mapping[str, tuple[tuple[int, int, str], ...]] = {}
    """For the fingerprint of earlier data: each item's number then, its number now, and its key."""


Action: TypeAlias = (
    QueryEntry
    | ChangeEntry
    | RelabelEntry
    | FetchEntry
    | GroupEntry
    | UnaskedEntry
    | VoteEntry
    | UndoEntry
)
Entry: TypeAlias = ScenarioEntry | Action
