"""What has happened already: moves to replay without choosing again, and a person's answers."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from balaf_gui.core.events import Reply, Step


@dataclass(frozen=True, eq=False)
class ReplayLog:
    logs: tuple[tuple[Step, ...], ...] = ()
    """For each learner."""
    answers: Mapping[int, Reply] = field(default_factory=dict)
    """A person's answers as they now stand, in the order in which the items were asked."""
    first_replies: Mapping[int, Reply] = field(default_factory=dict)
    """The same before any epiphany."""
    seconds: Mapping[int, float] = field(default_factory=dict)
    epiphanies: tuple[str, ...] = ()
    """The name that the person gave to each insight."""

    def log(self, learner: int) -> tuple[Step, ...]:
        return self.logs[learner] if learner < len(self.logs) else ()


NO_REPLAY = ReplayLog()
