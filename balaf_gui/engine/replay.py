"""What has happened already: steps to replay without choosing again, and people's answers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from balaf_gui.core.events import SOLE_LABELLER, Reply, Step


class Answers(NamedTuple):
    """These are one person's answers, in the order in which the items were asked."""

    standing: Mapping[int, Reply] = {}
    first: Mapping[int, Reply] = {}
    """These are the replies before any epiphany."""
    seconds: Mapping[int, float] = {}


@dataclass(frozen=True, eq=False)
class ReplayLog:
    logs: tuple[tuple[Step, ...], ...] = ()
    """There is one for each learner."""
    people: Mapping[str, Answers] = field(default_factory=dict)
    epiphanies: tuple[str, ...] = ()
    """These are the names that people gave to their relabels."""
    notices: tuple[str, ...] = ()

    def log(self, learner: int) -> tuple[Step, ...]:
        return self.logs[learner] if learner < len(self.logs) else ()

    @property
    def answers(self) -> Mapping[int, Reply]:
        """This and the next two are those of the sole labeller."""
        return self.people.get(SOLE_LABELLER, Answers()).standing

    @property
    def first_replies(self) -> Mapping[int, Reply]:
        return self.people.get(SOLE_LABELLER, Answers()).first

    @property
    def seconds(self) -> Mapping[int, float]:
        return self.people.get(SOLE_LABELLER, Answers()).seconds


NO_REPLAY = ReplayLog()
