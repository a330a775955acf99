from abc import abstractmethod
from typing import Annotated

from pydantic import Field

from balaf_gui.core.errors import BalafError, Fix
from balaf_gui.core.protocols import Learner
from balaf_gui.core.spec import Advanced, DataFile
from balaf_gui.learners.base import LearnerContext, LearnerSpec
from balaf_gui.learners.pool import PoolLearner
from balaf_gui.learners.revisiting import Revisiting
from balaf_gui.models.spec import ModelSpec


class PoolSpec(LearnerSpec):
    reads_a_stream = False

    revisits: Annotated[bool, Advanced()] = Field(
        default=False,
        title="Notices epiphanies (ours)",
        description="After a label where it expected ⊥, it asks about an old ⊥ again. If that "
        "gets a label too, it discounts the ⊥ nearby, and may ask those items again.",
    )
    shared_abstention: bool = Field(
        default=False,
        title="One r̃ for all labellers",
        description="With several labellers, it learns where ⊥ comes and not from whom. That "
        "fails if they know different things.",
    )
    diverse_batches: bool = Field(
        default=True,
        title="A batch's items differ (ours)",
        description="Otherwise a batch has the top scores, which are near copies of each other.",
    )
    model: Annotated[ModelSpec | None, Advanced()] = Field(
        default=None,
        title="A model of its own",
        description="Keys of `[model]` that hold for this learner alone. The others are the "
        "scenario's.",
    )

    @property
    def own_model(self) -> ModelSpec | None:
        return self.model if isinstance(self.model, ModelSpec) else None  # A plug-in may reuse it.

    @property
    def shares_rates(self) -> bool:
        return self.shared_abstention

    @abstractmethod
    def learner(self, context: LearnerContext) -> PoolLearner: ...

    def build(self, context: LearnerContext) -> Learner:
        learner = self.learner(context)
        learner.diversifies &= self.diverse_batches
        return Revisiting(learner, context) if self.revisits else learner

    def objection_to_a_person(self) -> BalafError | None:
        if not self.revisits:
            return None
        return BalafError(
            "a person tells of an epiphany through the tray, so there is none to notice.",
            place=("revisits",),
            fix=Fix("Do not ask again", ("revisits",), None),
        )


class BalafSpec(PoolSpec):
    learns_rates = True

    known_abstention: bool = Field(
        default=False,
        title="Knows the abstention rates",
        description="The paper's dashed lines: r̃ is fitted once to the whole pool's true "
        "abstention pattern, and stays fixed.",
    )
    abstention_prior: Annotated[str | None, DataFile("Abstention models (*.json)"), Advanced()] = (
        Field(
            default=None,
            title="Prior of r̃",
            description="An abstention model that an earlier run saved. r̃ starts from it and "
            "goes on learning. Not used with known rates.",
        )
    )

    @property
    def prior_file(self) -> str | None:
        return None if self.known_abstention else self.abstention_prior

    @property
    def knows_abstention(self) -> bool:
        return self.known_abstention
