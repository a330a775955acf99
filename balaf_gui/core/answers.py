"""People's answers, whether they come from a table, from recordings or from the room."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeAlias

from balaf_gui.core.events import Ask, Query, Reply


@dataclass(frozen=True)
class Answers:
    """One person's answers by item, in the order in which they were given."""

    queries: dict[int, Query] = field(default_factory=dict)
    later: dict[int, Reply] = field(default_factory=dict)
    """An epiphany or a second vote has replaced the first reply to these items."""
    seconds: dict[int, float] = field(default_factory=dict)

    @classmethod
    def of(cls, replies: Mapping[int, Reply]) -> "Answers":
        return cls({item: Query(item, reply) for item, reply in replies.items()})

    @cached_property
    def first(self) -> Mapping[int, Reply]:
        return {item: query.reply for item, query in self.queries.items()}

    @cached_property
    def standing(self) -> Mapping[int, Reply]:
        return {item: self.later.get(item, reply) for item, reply in self.first.items()}

    def to(self, question: Ask) -> Query | None:
        """Return the answer that stands, with all that was recorded about it."""
        if (query := self.queries.get(question.item)) is None:
            return None
        return query._replace(reply=self.standing[question.item], labeller=question.labeller)


CrowdAnswers: TypeAlias = Mapping[str, Answers]
