"""Algorithm 1 of Huang et al. (2016), apart from the choice of what to ask.

Keep the version space V and its disagreement region D. A label shrinks V, ⊥ changes nothing. Stop
when the mass of D is at most ε.

Attributes are replaced and never changed in place, so a shallow copy is a checkpoint.
"""

import copy
from abc import ABC, abstractmethod
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field

from balaf_gui.core.arrays import Floats, Points
from balaf_gui.core.data import Features
from balaf_gui.core.errors import BalafError, Fix
from balaf_gui.core.events import ABSTAIN, Ask, Move, Pass, Reply, Stop, Stopped
from balaf_gui.core.layers import Belief, Disagreement, Layers, Score
from balaf_gui.core.spec import Slider, Symbol
from balaf_gui.learners.base import LearnerSpec
from balaf_gui.models.hypotheses import DIMENSIONS, whole_class


class VersionSpaceSpec(LearnerSpec):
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
        if features.classes != 2 or features.dimension > 2:
            raise BalafError(
                f"{self.title} keeps an exact version space, which needs two classes and one or "
                f"two features. This data has {features.classes} classes and "
                f"{features.dimension:,} features. Use a pool learner, or other data.",
                fix=Fix("Use BALAF instead", ("kind",), "balaf-average"),
            )
        usual = "thresholds" if features.dimension == 1 else "half-planes"
        if self.hypotheses == "auto":
            return usual
        if DIMENSIONS[self.hypotheses] != features.dimension:
            where = "on a line" if features.dimension == 1 else "in the plane"
            raise BalafError(
                f"{self.hypotheses} do not fit data {where}. Use {usual}.",
                place=("hypotheses",),
                fix=Fix(f"Use {usual}", ("hypotheses",), "auto"),
            )
        return self.hypotheses


class VersionSpaceLearner(ABC):
    def __init__(self, spec: VersionSpaceSpec, features: Features) -> None:
        self.features = features
        self.epsilon = spec.epsilon
        self.hypotheses = spec.hypothesis_class(features)
        self.classifier = whole_class(self.hypotheses, features)
        self.seen = 0
        self.mass = 1.0
        self.contradicted = False
        self._disputed: Floats | None = None
        """What is left of the fixed sample in D. D only shrinks, so the rest is not retested."""

    @abstractmethod
    def to_skip(self, x: Floats) -> int:
        """How many of these upcoming points go by before the first that it asks about."""

    @abstractmethod
    def score(self, in_disagreement: Floats) -> Score: ...

    def propose(self) -> Move:
        if self.contradicted:
            reason = (
                f"none of the {self.hypotheses} fits all the labels: the data is not realizable"
            )
            return Stop(Stopped.EXHAUSTED, reason)
        if self.mass <= self.epsilon:
            reason = f"the disagreement region has mass {self.mass:.2g} ≤ ε = {self.epsilon:g}"
            return Stop(Stopped.CONVERGED, reason)
        items, x = self.features.upcoming(self.seen)
        if not len(items):
            return Stop(Stopped.EXHAUSTED, "every item of the pool has gone by")
        skipped = self.to_skip(x)
        return Pass(skipped) if skipped else Ask(items[0])

    def let_pass(self, items: int) -> None:
        self.seen += items

    def learn(self, item: int, reply: Reply) -> None:
        self.seen += 1
        if reply is ABSTAIN:
            return
        space = self.classifier.given(self.features.point(item), reply)
        if space is None:
            self.contradicted = True
        elif space is not self.classifier:
            self.classifier = space
            self._measure()

    def _measure(self) -> None:
        if self.features.is_unit_line:
            spans = self.classifier.spans or ()
            self.mass = sum(min(high, 1.0) - max(low, 0.0) for low, high in spans)
            return
        sample = self.features.sample()
        x = sample.matrix if self._disputed is None else self._disputed
        self._disputed = x[self.classifier.disagreement(x) > 0]
        self.mass = len(self._disputed) / len(sample)

    def layers(self, points: Points) -> Layers:
        space = self.classifier
        depth, scores = space.disagreement(points.matrix), space.scores(points)
        vote = np.where(depth > 0, 0.5, scores[:, 1] > 0)
        return Layers(
            Belief(np.column_stack([1 - vote, vote]), scores, is_probability=False),
            Disagreement(depth, "disagreement region D", self.mass, space.spans),
            None,
            self.score((depth > 0).astype(float)),
        )

    def copy(self) -> Self:
        return copy.copy(self)

    @property
    def nbytes(self) -> int:
        return 1024 + (0 if self._disputed is None else self._disputed.nbytes)
