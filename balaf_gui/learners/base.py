"""What every learner's spec has, and what a learner is told when it is built."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field

from balaf_gui.core.arrays import Ints
from balaf_gui.core.data import Features
from balaf_gui.core.errors import BalafError
from balaf_gui.core.events import Given, Relabel
from balaf_gui.core.protocols import Classifier, Learner
from balaf_gui.core.spec import Advanced, Drawn, Kind, Spec
from balaf_gui.models.base import Model
from balaf_gui.models.logistic import Logistic
from balaf_gui.models.prior import Replies
from balaf_gui.models.spec import ModelSpec

Routing = Literal["turns", "learned", "random", "best-pair"]
CROWD_KEYS = ("routing", "shared_abstention", "weigh_labellers")
"""These keys of a learner matter only with several labellers."""
_ROUTING_CAPTIONS = {
    "learned": ", learned routing",
    "random": ", random routing",
    "best-pair": ", best pair",
}


@dataclass(frozen=True)
class LearnerContext:
    """A learner knows this and the replies: no true label, region or epiphany."""

    features: Features
    model: ModelSpec
    seed: int
    known_abstention: Mapping[str, Logistic | Model] = field(default_factory=dict)
    """Each labeller's r̃ is given only to a learner whose spec says `knows_abstention`."""
    earlier: Replies | None = None
    """These are the replies of an earlier run, if the spec names an `abstention_prior`."""
    labellers: Mapping[str, Ints | None] = field(default_factory=dict)
    """These are the people of a crowd, each with the items that they can be asked, or None for all.

    It is empty for a sole labeller, and where people come and ask for a question by name.
    """
    routes_by_rates: bool = False
    """Its routing needs an r̃ for each labeller, even if its criterion does not."""
    shares_rates: bool = False
    """One r̃ stands for every labeller."""
    weighs_labellers: bool = False
    abstention_cost: float = 1.0


class WrappingLearner(Learner):
    """A learner that adds one ability to another, and leaves the rest to it."""

    def __init__(self, learner: Learner) -> None:
        self.learner, self.has_pool = learner, learner.has_pool

    @property
    def classifier(self) -> Classifier:
        return self.learner.classifier

    @property
    def innermost(self) -> Learner:
        return self.learner.innermost

    def add_labels(self, event: Relabel | Given) -> None:
        self.learner.add_labels(event)

    def let_pass(self, items: int) -> None:
        self.learner.let_pass(items)

    def copy(self) -> Self:
        twin = super().copy()
        twin.learner = self.learner.copy()
        return twin


class ForkSpec(Spec):
    """Makes this learner a second future of another: it shares that one's first queries."""

    of: int = Field(ge=0, title="Parent", description="An earlier learner, counted from 0.")
    at: int = Field(
        ge=1, le=1_000_000, title="Query", description="The last query that they share."
    )
    reply: str | None = Field(
        default=None,
        title="Reply",
        description='Replaces the reply to that query: a class, or "⊥".',
    )
    epiphanies: tuple[Annotated[int, Field(ge=0)], ...] = Field(
        default=(), title="Epiphanies", description="Blind regions, counted from 0, that lift then."
    )
    beta: float | None = Field(
        default=None,
        ge=0,
        le=1,
        title="Epiphany chance",
        description="The oracle's β from then on.",
    )

    def describe(self) -> str:
        changes = [f"“{self.reply}”"] if self.reply else []
        changes += ["epiphany"] if self.epiphanies else []
        changes += [] if self.beta is None else [f"β = {self.beta:g}"]
        return f"{', '.join(changes)} at {self.at:,}" if changes else f"from {self.at:,}"


class LearnerSpec(Kind):
    converges: ClassVar[bool] = False
    """It stops by itself, so its measure is the number of queries that it needs."""
    reads_a_stream: ClassVar[bool] = True
    learns_rates: ClassVar[bool] = False
    """It fits r̃ with the scenario's model of ⊥."""
    shows_items: ClassVar[bool] = False

    name: Annotated[str | None, Advanced()] = Field(
        default=None,
        min_length=1,
        max_length=80,
        title="Name",
        description="Shown in place of the kind.",
    )
    routing: Routing = Field(
        default="turns",
        title="Whom to ask",
        description="With several labellers. learned asks whoever is likeliest to know. "
        "best-pair takes the best score of any item and labeller, and is there to show that fail.",
    )
    weigh_labellers: bool = Field(
        default=True,
        title="Learns who is right (ours)",
        description="With several labellers, a pool learner estimates each one's reliability, "
        "weighs their labels by it, and asks for second opinions while in doubt.",
    )
    fork: Annotated[ForkSpec | None, Drawn()] = Field(
        default=None, title="Fork", description="See [a learner's fork](#a-learners-fork)."
    )

    @abstractmethod
    def build(self, context: LearnerContext) -> Learner: ...

    @property
    def own_model(self) -> ModelSpec | None:
        """This takes the place of the scenario's model, if there is one."""
        return None

    @property
    def knows_abstention(self) -> bool:
        return False

    @property
    def shares_rates(self) -> bool:
        return False

    @property
    def own_batch_size(self) -> int | None:
        return None

    @property
    def prior_file(self) -> str | None:
        return None

    def objection_to_a_person(self) -> BalafError | None:
        return None

    def notices(self) -> list[str]:
        return []

    def hypothesis_class(self, features: Features) -> str | None:
        """The class in which this learner assumes the truth to lie, if it assumes one."""
        return None

    @property
    def output_name(self) -> str:
        """The `learner` of a run's report and of a sweep's tables."""
        return self.name or self.kind

    @property
    def caption(self) -> str:
        own = self.title + (", known rates" if self.knows_abstention else "")
        own += _ROUTING_CAPTIONS.get(self.routing, "") + (", one r̃" if self.shares_rates else "")
        return self.name or (f"{own}, {self.fork.describe()}" if self.fork else own)
