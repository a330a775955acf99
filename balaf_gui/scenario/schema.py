"""The scenario: the whole experiment as one value."""

from typing import Annotated, Any, Final

from pydantic import Field

from balaf_gui.core.spec import Spec
from balaf_gui.datasets import DATASETS
from balaf_gui.datasets.base import DatasetSpec
from balaf_gui.learners import LEARNERS
from balaf_gui.learners.base import LearnerSpec
from balaf_gui.models.spec import ModelSpec
from balaf_gui.oracles import ORACLES
from balaf_gui.oracles.base import OracleSpec

FORMAT: Final = 1
MOST_LEARNERS: Final = 8


class SweepSpec(Spec):
    """Many trials over a grid of settings. A single run checks this table and does not use it."""

    trials: int = Field(
        default=10, ge=1, le=1_000_000, title="Trials", description="Of each setting."
    )
    axes: dict[str, Annotated[tuple[Any, ...], Field(min_length=1)]] = Field(
        default_factory=dict, title="Axes", description="For each path, the values that it takes."
    )


class Scenario(Spec):
    """The top level of the file."""

    format: int = Field(ge=1, le=FORMAT, title="Format", description="The version of this format.")
    title: str = Field(
        default="Untitled", max_length=200, title="Title", description="Shown above the stage."
    )
    description: str = Field(
        default="", max_length=2000, title="What to watch", description="Shown under the title."
    )
    seed: int = Field(
        default=0, ge=0, le=2**63 - 1, title="Seed", description="Decides every random draw."
    )
    budget: int = Field(
        default=60,
        ge=1,
        le=1_000_000,
        title="Budget",
        description="The most queries that each learner may make. ⊥ spends budget too.",
    )
    dataset: Annotated[DatasetSpec, DATASETS]
    oracle: Annotated[OracleSpec, ORACLES]
    model: ModelSpec = Field(default_factory=ModelSpec)
    learners: tuple[Annotated[LearnerSpec, LEARNERS], ...] = Field(
        min_length=1, max_length=MOST_LEARNERS, title="Learners"
    )
    sweep: SweepSpec | None = None

    @property
    def captions(self) -> list[str]:
        """A distinct name for each learner, for people."""
        names = [learner.caption for learner in self.learners]
        return [
            f"{name} {names[: index + 1].count(name)}" if names.count(name) > 1 else name
            for index, name in enumerate(names)
        ]
