"""EPICAL: Algorithm 1 of Huang et al. (2016), and the passive baseline of its section 5.

    V ← H, and D ← {x : ∃ h, h′ ∈ V with h(x) ≠ h′(x)}
    for t = 1, 2, …
        draw x from μ restricted to D, and ask for y
        if y ≠ ⊥:  V ← {h ∈ V : h(x) = y}, and update D
        if μ(D) ≤ ε:  return any h ∈ V

With a perfect oracle it is CAL.
"""

from typing import Annotated, Literal

from pydantic import Field

from balaf_gui.core.arrays import Floats
from balaf_gui.core.data import Features, StreamBlock
from balaf_gui.core.events import ABSTAIN, Pass, Query, Stop, Stopped
from balaf_gui.core.spec import Slider, Symbol
from balaf_gui.learners.base import LearnerContext, LearnerSpec
from balaf_gui.learners.stream import StreamLearner
from balaf_gui.models.hypotheses import choose_class, whole_class
from balaf_gui.models.hypotheses.base import VersionSpace


class EpicalLearner(StreamLearner):
    def __init__(self, features: Features, hypotheses: str, epsilon: float) -> None:
        super().__init__(features)
        self.hypotheses, self.epsilon = hypotheses, epsilon
        self.V = whole_class(hypotheses, features)
        self.mass = 1.0
        """μ(D)."""
        self._sample_in_d: Floats | None = None

    def wants(self, x: Floats) -> bool:
        """The first item of the stream that falls in D is a draw from μ restricted to D."""
        return bool(self.V.disagreement(x[None])[0] > 0)

    def learn(self, query: Query) -> None:
        if query.reply is not ABSTAIN:
            block, offset = self.here()
            self._shrink(block.points[offset], query.reply)
        self.t += 1

    def _shrink(self, x: Floats, y: int) -> None:
        fitting = self.V.given(x, y)
        if fitting is None:
            reason = f"none of the {self.hypotheses} fits all the labels"
            self.stop = Stop(Stopped.EXHAUSTED, f"{reason}: the data is not realizable")
        elif fitting is not self.V:
            self.V = fitting
            self.mass = self._measure_d()
            if self.mass <= self.epsilon and self.stop is None:
                reason = f"the disagreement region has mass {self.mass:.2g}"
                self.stop = Stop(Stopped.CONVERGED, f"{reason} ≤ ε = {self.epsilon:g}")

    def _measure_d(self) -> float:
        """μ(D) is exact on the uniform line. Elsewhere it is a share of a fixed sample."""
        if self.features.is_unit_line:
            mass = 0.0
            for low, high in self.V.spans or ():
                mass += (high if high < 1 else 1.0) - (low if low > 0 else 0.0)
            return mass
        sample = self.features.sample()
        x = sample.dense() if self._sample_in_d is None else self._sample_in_d  # D only shrinks.
        self._sample_in_d = x[self.V.disagreement(x) > 0]
        return len(self._sample_in_d) / len(sample)

    def add_label(self, item: int, label: int, abstainer: str | None) -> None:
        self._shrink(self.features.point(item), label)

    @property
    def classifier(self) -> VersionSpace:
        return self.V


class FastEpicalLearner(EpicalLearner):
    def to_skip(self, block: StreamBlock, offset: int) -> int | Pass:
        agreed = self.V.agreed_run(block, offset)
        return agreed if offset + agreed < block.length else Pass(agreed)


class PassiveVersionSpaceLearner(EpicalLearner):
    """It draws from all of μ, and is otherwise the same."""

    def wants(self, x: Floats) -> bool:
        return True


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


class Epical(VersionSpaceSpec):
    """Asks only where the hypotheses that fit all labels so far still disagree."""

    kind = "epical"
    title = "EPICAL"

    def build(self, context: LearnerContext) -> EpicalLearner:
        features = context.features
        return FastEpicalLearner(features, self.hypothesis_class(features), self.epsilon)


class PassiveVersionSpace(VersionSpaceSpec):
    """Like EPICAL, but asks about every item that comes, in the disagreement region or not."""

    kind = "passive-version-space"
    title = "Passive version space"

    def build(self, context: LearnerContext) -> EpicalLearner:
        features = context.features
        return PassiveVersionSpaceLearner(features, self.hypothesis_class(features), self.epsilon)
