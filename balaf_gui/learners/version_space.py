"""Algorithm 1 of Huang et al. (2016), apart from the choice of what to ask.

Keep the version space V and its disagreement region D. A label shrinks V, ⊥ changes nothing. Stop
when the mass of D is at most ε.
"""

from abc import abstractmethod
from typing import Annotated, Literal

from pydantic import Field

from balaf_gui.core.arrays import Floats, Points
from balaf_gui.core.data import Features
from balaf_gui.core.errors import BalafError, Fix
from balaf_gui.core.events import ABSTAIN, Reply, Stop, Stopped
from balaf_gui.core.layers import Disagreement, Instruction, Layers, Phase, Quantity, Score
from balaf_gui.core.spec import Slider, Symbol
from balaf_gui.learners.base import LearnerSpec
from balaf_gui.learners.stream import StreamLearner, vote
from balaf_gui.models.hypotheses import DIMENSIONS, whole_class

AFTER_THE_DRAW = (
    Instruction(Phase.REPLY, "y ← the oracle's reply to x"),
    Instruction(Phase.UPDATE, "if a label: keep in V each h with h(x) = y, and shrink D", True),
    Instruction(Phase.UPDATE, "if ⊥: V and D stay as they are", False),
    Instruction(Phase.UPDATE, "stop if μ(D) ≤ ε"),
)


class VersionSpaceSpec(LearnerSpec):
    converges = True

    hypotheses: Literal["auto", "thresholds", "intervals", "rectangles", "half-planes"] = Field(
        default="auto",
        title="Hypotheses",
        description="The class H. The second class of the data lies above a threshold, or inside "
        "an interval or rectangle. auto is thresholds on a line and half-planes in the plane.",
    )
    epsilon: Annotated[float, Symbol("ε"), Slider(log_from=0.001)] = Field(
        default=0.05,
        ge=1e-6,
        le=0.5,
        title="Target error",
        description="Stop when the disagreement region holds at most this share of the data.",
    )

    def hypothesis_class(self, features: Features) -> str:
        return choose_class(self.title, self.hypotheses, features)


def choose_class(title: str, hypotheses: str, features: Features) -> str:
    """The class that a learner's `hypotheses` means on this data."""
    if features.classes != 2 or features.dimension > 2:
        raise BalafError(
            f"{title} keeps an exact version space, which needs two classes and one or "
            f"two features. This data has {features.classes} classes and "
            f"{features.dimension:,} features. Use a pool learner, or other data.",
            fix=Fix("Use BALAF instead", ("kind",), "balaf-average"),
        )
    usual = "thresholds" if features.dimension == 1 else "half-planes"
    if hypotheses == "auto":
        return usual
    if DIMENSIONS[hypotheses] != features.dimension:
        where = "on a line" if features.dimension == 1 else "in the plane"
        raise BalafError(
            f"{hypotheses} do not fit data {where}. Use {usual}.",
            place=("hypotheses",),
            fix=Fix(f"Use {usual}", ("hypotheses",), "auto"),
        )
    return hypotheses


class VersionSpaceLearner(StreamLearner):
    def __init__(self, spec: VersionSpaceSpec, features: Features) -> None:
        super().__init__(features)
        self.epsilon = spec.epsilon
        self.hypotheses = spec.hypothesis_class(features)
        self.classifier = whole_class(self.hypotheses, features)
        self.mass = 1.0
        self._disputed: Floats | None = None
        """What is left of the fixed sample in D. D only shrinks, so the rest is not retested."""

    @abstractmethod
    def score(self, points: Points, depth: Floats) -> Score: ...

    def stopping(self) -> tuple[Quantity, ...]:
        return (
            Quantity("mass", "μ(D)", self.mass, "share of data in D"),
            Quantity("epsilon", "ε", self.epsilon, "where it stops"),
        )

    def learn(self, item: int, reply: Reply) -> None:
        if reply is not ABSTAIN:
            block, offset = self.here()
            self._cut(block.points[offset], reply)
        self.seen += 1

    def learn_late(self, item: int, label: int) -> None:
        self._cut(self.features.point(item), label)

    def _cut(self, point: Floats, label: int) -> None:
        space = self.classifier.given(point, label)
        if space is None:
            reason = f"none of the {self.hypotheses} fits all the labels"
            self.stop = Stop(Stopped.EXHAUSTED, f"{reason}: the data is not realizable")
        elif space is not self.classifier:
            self.classifier = space
            self._measure()
            if self.mass <= self.epsilon and self.stop is None:
                reason = f"the disagreement region has mass {self.mass:.2g}"
                self.stop = Stop(Stopped.CONVERGED, f"{reason} ≤ ε = {self.epsilon:g}")

    def _measure(self) -> None:
        if self.features.is_unit_line:
            self.mass = 0.0
            for low, high in self.classifier.spans or ():
                self.mass += (high if high < 1 else 1.0) - (low if low > 0 else 0.0)
            return
        sample = self.features.sample()
        x = sample.dense() if self._disputed is None else self._disputed
        self._disputed = x[self.classifier.disagreement(x) > 0]
        self.mass = len(self._disputed) / len(sample)

    def layers(self, points: Points) -> Layers:
        space = self.classifier
        depth = space.disagreement(points.dense())
        region = Disagreement(depth, "disagreement region D", True, self.mass, space.spans)
        return Layers(vote(depth, space.scores(points)), region, None, self.score(points, depth))

    @property
    def nbytes(self) -> int:
        return 1024 + (0 if self._disputed is None else self._disputed.nbytes)
