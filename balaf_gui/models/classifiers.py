"""The classifiers that a scenario can name. scikit-learn is imported when one is first used."""

from typing import Annotated, Any, Literal

from pydantic import Field

from balaf_gui.core.spec import Advanced, Symbol
from balaf_gui.models.base import ClassifierSpec, CustomModel


class LogisticRegression(ClassifierSpec):
    """The paper's Bayesian logistic model. Its kernel and prior are keys of the model's table."""

    kind = "logistic"
    title = "Logistic"


class Forest(CustomModel):
    """A random forest. The probability of a class is its share of the trees' votes."""

    kind = "forest"
    title = "Random forest"

    trees: int = Field(
        default=30, ge=1, le=1000, title="Trees", description="More are smoother, and slower."
    )
    depth: Annotated[int | None, Advanced()] = Field(
        default=None,
        ge=1,
        le=100,
        title="Depth",
        description="The most splits from a tree's root to a leaf. Left out: no limit.",
    )

    def estimator(self) -> Any:
        from sklearn.ensemble import RandomForestClassifier

        return RandomForestClassifier(self.trees, max_depth=self.depth)


class Neighbours(CustomModel):
    """The nearest answered items vote."""

    kind = "neighbours"
    title = "Nearest neighbours"

    k: Annotated[int, Symbol("k")] = Field(
        default=5,
        ge=1,
        le=100,
        title="Neighbours",
        description="How many vote. While there are fewer answers, all do.",
    )
    weights: Annotated[Literal["distance", "uniform"], Advanced()] = Field(
        default="distance", title="Votes", description="With distance, nearer items count for more."
    )

    def estimator(self) -> Any:
        from sklearn.neighbors import KNeighborsClassifier

        return KNeighborsClassifier(self.k, weights=self.weights)


class Network(CustomModel):
    """A neural network with one hidden layer of tanh units, trained afresh after each answer."""

    kind = "network"
    title = "Small network"

    units: int = Field(
        default=16, ge=1, le=512, title="Hidden units", description="The width of the hidden layer."
    )
    penalty: Annotated[float, Advanced()] = Field(
        default=0.1,
        ge=1e-6,
        le=100,
        title="Weight decay",
        description="The L2 penalty. A larger one gives smoother and less sure predictions.",
    )

    def estimator(self) -> Any:
        from sklearn.neural_network import MLPClassifier

        return MLPClassifier((self.units,), "tanh", solver="lbfgs", alpha=self.penalty)
