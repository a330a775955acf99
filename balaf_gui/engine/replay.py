"""What has happened already: steps to replay without choosing again, and people's answers."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from balaf_gui.core.answers import Answers, CrowdAnswers
from balaf_gui.core.events import SOLE_LABELLER, Reply, Step


class RuledGroup(NamedTuple):
    """A person has ruled on these items together."""

    number: int
    """A recording counts its groups from 0, in the order in which they were made."""
    name: str
    labels: Mapping[int, int]

    @property
    def label(self) -> int | None:
        """Return the class of all its members, or None if it differs by item."""
        first, *others = set(self.labels.values())
        return None if others else first


class Unasked(NamedTuple):
    """A person has said this of items about which no learner asked."""

    checks: Mapping[int, Reply] = {}
    """These answers to a spot check are kept from every learner."""
    labels: Mapping[int, int] = {}
    """Every learner has these from before its first query."""
    accepted: Mapping[int, int] = {}
    """These are predictions, so no learner learns from them."""


@dataclass(frozen=True, eq=False)
class ReplayLog:
    logs: tuple[tuple[Step, ...], ...] = ()
    """There is one for each learner."""
    people: CrowdAnswers = field(default_factory=dict)
    epiphanies: tuple[str, ...] = ()
    """These are the names that people gave to their relabels."""
    notices: tuple[str, ...] = ()
    groups: tuple[RuledGroup, ...] = ()
    tray: Mapping[int, int | None] = field(default_factory=dict)
    """Its items stand in the order of arrival. A fetched one has the item that it is like."""
    unasked: Unasked = field(default_factory=Unasked)
    voters: CrowdAnswers = field(default_factory=dict)
    """These are the votes from which a room's replies to single cards were made."""
    inherited: tuple[Mapping[int, int], ...] | None = None
    """On a person's own data, pool learners share one log of all the answers. A stream learner
    cannot follow it, and starts from these labels, which were given before it came."""
    has_same_data: bool = True

    @property
    def is_room(self) -> bool:
        """People with names have each answered cards of their own."""
        return any(self.people)

    def anonymous(self, alias: Mapping[str, str]) -> "ReplayLog":
        """Give a crowd these pseudonyms. A room's come from its recording."""
        if not alias:
            return self
        people = {alias.get(name, name): own for name, own in self.people.items()}
        return replace(self, logs=tuple(with_names(log, alias) for log in self.logs), people=people)

    def log(self, learner: int) -> tuple[Step, ...]:
        return self.logs[learner] if learner < len(self.logs) else ()

    @property
    def answers(self) -> Mapping[int, Reply]:
        """This and the next three are those of the sole labeller."""
        return self.people.get(SOLE_LABELLER, Answers()).standing

    @property
    def replies(self) -> Mapping[int, Reply]:
        """These are the answers, and the labels of groups' members that were never asked."""
        ruled = {item: label for group in self.groups for item, label in group.labels.items()}
        return {**self.answers, **ruled}

    @property
    def first_replies(self) -> Mapping[int, Reply]:
        return self.people.get(SOLE_LABELLER, Answers()).first

    @property
    def seconds(self) -> Mapping[int, float]:
        return self.people.get(SOLE_LABELLER, Answers()).seconds


NO_REPLAY = ReplayLog()


def with_names(log: Iterable[Step], names: Mapping[str, str]) -> tuple[Step, ...]:
    queries = ((step, step.query.labeller) for step in log)
    return tuple(s._replace(query=s.query._replace(labeller=names.get(n, n))) for s, n in queries)
