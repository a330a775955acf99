"""What every learner's spec has, and what a learner is told when it is built."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Annotated, ClassVar

from pydantic import Field

from balaf_gui.core.data import Features
from balaf_gui.core.protocols import Learner
from balaf_gui.core.spec import Advanced, Kind
from balaf_gui.models.logistic import Logistic
from balaf_gui.models.prior import Replies
from balaf_gui.models.spec import ModelSpec


@dataclass(frozen=True)
class Briefing:
    """A learner knows this and the replies: no true label, region or epiphany."""

    features: Features
    model: ModelSpec
    seed: int
    known_abstention: Logistic | None = None
    """Given only to a learner whose spec says `knows_abstention`."""
    earlier: Replies | None = None
    """What the labeller did in an earlier run, if the spec names an `abstention_prior`."""


class LearnerSpec(Kind):
    converges: ClassVar[bool] = False
    """It stops by itself, so its measure is the number of queries that it needs."""

    name: Annotated[str | None, Advanced()] = Field(
        default=None,
        min_length=1,
        max_length=80,
        title="Name",
        description="Shown in place of the kind.",
    )

    @abstractmethod
    def build(self, briefing: Briefing) -> Learner: ...

    @property
    def knows_abstention(self) -> bool:
        return False

    @property
    def prior_file(self) -> str | None:
        return None

    def notices(self) -> list[str]:
        return []

    def hypothesis_class(self, features: Features) -> str | None:
        """The class in which this learner assumes the truth to lie, if it assumes one."""
        return None

    @property
    def caption(self) -> str:
        return self.name or self.title + (", known rates" if self.knows_abstention else "")
