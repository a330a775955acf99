"""The scenario: the whole experiment as one value."""

from typing import Annotated, Any, Final, Literal

from pydantic import Field, ValidationInfo, field_validator

from balaf_gui.core.errors import BalafError, Place, nearest
from balaf_gui.core.limits import MAX_BUDGET, MAX_PEOPLE
from balaf_gui.core.measures import Metric
from balaf_gui.core.spec import Advanced, DataFile, Drawn, Spec, Symbol
from balaf_gui.core.words import distinct
from balaf_gui.datasets import DATASETS
from balaf_gui.datasets.base import DatasetSpec
from balaf_gui.learners import LEARNERS
from balaf_gui.learners.base import CROWD_KEYS, LearnerSpec
from balaf_gui.models.spec import ModelSpec
from balaf_gui.oracles import ORACLES
from balaf_gui.oracles.base import OracleSpec
from balaf_gui.scenario.pins import MAX_PINS, Pin

FORMAT: Final = 2
MAX_LEARNERS: Final = 8
NOT_RESULTS: Final = ("format", "title", "description", "sweep", "pins")
"""These keys of the top level decide nothing in a run."""


Axes = dict[str, Annotated[tuple[Any, ...], Field(min_length=1)]]


class Target(Spec):
    """Stop a learner at a test error. Accuracy is then measured only every `every` queries."""

    error: float = Field(
        default=0.04, ge=0, le=1, title="Test error", description="Stop at or below this."
    )
    first: int = Field(
        default=1,
        ge=1,
        le=1_000_000,
        title="First check",
        description="The query of the first check.",
    )
    every: int = Field(
        default=1, ge=1, le=1_000_000, title="Check every", description="Queries between checks."
    )


class SweepSpec(Spec):
    """Many paired trials over a grid of settings. A single run does not use this table."""

    trials: int = Field(
        default=10,
        ge=1,
        le=1_000_000,
        title="Trials",
        description="Of each setting. Trial k has the scenario's seed plus k.",
    )
    axes: Axes = Field(
        default_factory=dict,
        title="Axes",
        description="For each path, its values. The first runs across the plot, and the "
        "others make panels.",
    )
    presets: dict[str, dict[str, dict[str, Any]]] = Field(
        default_factory=dict,
        title="Presets",
        description="For an axis that [changes several keys at once](sweeps.md#presets): the name "
        "of each of its values, with the keys that it sets.",
    )
    plot: Literal["curves", "heat-map"] = Field(
        default="curves",
        title="Plot",
        description="heat-map needs two axes. It shows who wins and by how much, or a sole "
        "learner's measure, and the window opens on it.",
    )
    measure: Literal[
        "auto", "auac", "accuracy", "queries", "abstentions", "regret", "worst_regret"
    ] = Field(
        default="auto",
        title="Measure",
        description="What is plotted. auto is queries if there is a target or every "
        "learner converges, else auac. auac and accuracy follow the scenario's metric. The regrets "
        "are an Oracular learner's on the line: of its best hypothesis, and the worst in V.",
    )
    summary: Literal["auto", "mean", "median"] = Field(
        default="auto",
        title="Summary",
        description="Means with 95% confidence bands, or medians with quartiles. "
        "auto is median if there is a target.",
    )
    x_scale: Literal["auto", "linear", "log", "reciprocal"] = Field(
        default="auto",
        title="x axis",
        description="reciprocal plots against 1 ÷ the value. auto is log if the "
        "values span a factor of 30.",
    )
    y_scale: Literal["linear", "log"] = Field(
        default="linear", title="y axis", description="The scale of the measure."
    )
    baseline: Annotated[float | None, Advanced()] = Field(
        default=None,
        title="Subtract result at",
        description="A value of the first axis. Each learner's result there is "
        "subtracted in the plot.",
    )
    bound: bool = Field(
        default=False,
        title="The paper's bound",
        description="Ours: draws Theorem 1 of the epiphany paper behind EPICAL's queries, "
        "Theorem 5 behind a regret, or Corollary 7's K/β behind Oracular-EPICAL's queries.",
    )
    delta: Annotated[float, Symbol("δ"), Advanced()] = Field(
        default=0.05,
        ge=1e-6,
        le=0.5,
        title="Bound's risk",
        description="Theorem 1's bound may fail in this share of the trials.",
    )
    curve_trials: Annotated[int | None, Advanced()] = Field(
        default=None,
        ge=0,
        le=1_000_000,
        title="Trials with curves",
        description="The mean learning curves are of so many first trials, up to 20,000 runs. Left "
        "out: all, or none if there is a target or every learner converges.",
    )
    preview_trials: Annotated[int | None, Advanced()] = Field(
        default=None,
        ge=1,
        le=1_000_000,
        title="Preview trials",
        description="For a quick preview. Left out: a tenth of the trials.",
    )
    preview_axes: Axes = Field(
        default_factory=dict,
        title="Preview axes",
        description="Fewer values for some axes, in a preview.",
    )

    @field_validator("axes")
    @classmethod
    def _one_metric(cls, axes: Axes) -> Axes:
        if "metric" in axes:
            raise ValueError(
                'cannot vary the metric. With metric = "f1", the tables hold all three'
            )
        return axes

    def assignments(self, axis: str, value: Any) -> list[tuple[str, Any]]:
        """List the paths that this value of an axis sets, each with what it gets."""
        if (presets := self.presets.get(axis)) is None:
            return [(axis, value)]
        if not isinstance(value, str) or value not in presets:
            raise BalafError(f'{axis} has no preset "{value}". {nearest(str(value), presets)}')
        return _flattened(presets[value])


def _flattened(table: dict[str, Any], prefix: str = "") -> list[tuple[str, Any]]:
    """List a table's values by their paths. A table with a `kind` is one value."""
    found = []
    for key, value in table.items():
        is_nested = isinstance(value, dict) and "kind" not in value
        found += _flattened(value, f"{prefix}{key}.") if is_nested else [(prefix + key, value)]
    return found


class ScenarioSpec(Spec):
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
        le=MAX_BUDGET,
        title="Budget",
        description="What each learner may spend. A label costs 1, and so does ⊥ unless its "
        "price is set.",
    )
    abstention_cost: float = Field(
        default=1.0,
        gt=0,
        le=1000,
        title="Price of ⊥",
        description="What “I don't know” takes from the budget, where a label takes 1. A run ends "
        "when less is left than the dearer reply would take. Curves and AUAC run over cost.",
    )
    batch_size: int = Field(
        default=1,
        ge=1,
        le=1000,
        title="Batch size",
        description="A pool learner chooses this many items before it hears any reply.",
    )
    renamed: Annotated[tuple[tuple[str, str], ...], Drawn()] = Field(
        default=(),
        title="Renamed classes",
        description="Pairs of an old name and a new one, in order. Earlier answers follow them.",
    )
    given_labels: int = Field(
        default=0,
        ge=0,
        le=100,
        title="Given labels",
        description="This many items of each class, among those that the oracle answers, are "
        "labelled before the first query. They are the same for all learners, and spend no budget.",
    )
    metric: Metric = Field(
        default="accuracy",
        title="Metric",
        description="What the curves show. For rare classes: balanced_accuracy is the mean recall "
        "of the classes, and f1 their mean F1. Either adds both to the output, beside accuracy.",
    )
    frame: Annotated[str | None, DataFile("Frames (*.json)"), Drawn()] = Field(
        default=None,
        title="Frame for a pipeline",
        description="`from_arrays` writes this file, from which a pipeline gets the rows as "
        "Python held them.",
    )
    dataset: Annotated[DatasetSpec, DATASETS]
    oracle: Annotated[OracleSpec, ORACLES]
    model: ModelSpec = Field(default_factory=ModelSpec)
    learners: tuple[Annotated[LearnerSpec, LEARNERS], ...] = Field(
        min_length=1, max_length=MAX_LEARNERS, title="Learners"
    )
    target: Target | None = None
    sweep: SweepSpec = Field(default_factory=SweepSpec)
    pins: tuple[Pin, ...] = Field(default=(), max_length=MAX_PINS, title="Pins")

    @field_validator("learners")
    @classmethod
    def _complete_models(
        cls, learners: tuple[LearnerSpec, ...], info: ValidationInfo
    ) -> tuple[LearnerSpec, ...]:
        """A learner's own model gets the keys that it leaves out from the scenario's."""
        shared = info.data.get("model", ModelSpec())
        return tuple(
            each.model_copy(update={"model": shared.overridden_by(each.own_model)})
            if each.own_model
            else each
            for each in learners
        )

    @property
    def most_queries(self) -> int:
        """No run is longer. In a room, the budget is each person's."""
        return self.queries_afforded * (MAX_PEOPLE if self.oracle.is_human else 1)

    @property
    def queries_afforded(self) -> int:
        """The budget pays for this many of the cheaper reply."""
        return int(min(self.budget / min(self.abstention_cost, 1) + 1e-6, MAX_BUDGET))

    @property
    def cost_title(self) -> str:
        """This is the title of a learning curve's x axis."""
        price = self.abstention_cost
        return "Queries" if price == 1 else f"Cost (⊥ is {price:g})"

    @property
    def files(self) -> dict[Place, str]:
        owners: dict[Place, Spec] = {("dataset",): self.dataset, ("model",): self.model}
        owners |= {("learners", index): spec for index, spec in enumerate(self.learners)}
        owners |= {("oracle",): self.oracle, (): self}
        return {
            (*place, key): name
            for place, spec in owners.items()
            for key, name in spec.data_files.items()
        }

    def learners_use(self, key: str) -> bool:
        """Say whether a learner's key matters here. Some need a crowd or batches."""
        if key == "diverse_batches":
            return self.batch_size > 1
        return self.oracle.is_crowd or key not in CROWD_KEYS

    @property
    def captions(self) -> list[str]:
        """A distinct name for each learner, for people."""
        return distinct([learner.caption for learner in self.learners])

    @property
    def names(self) -> list[str]:
        """A distinct name for each learner, for tables and commands."""
        return distinct([learner.output_name for learner in self.learners])
