"""Online logistic regression on a stream, for data too large for a version space.

Huang et al. (2016) outline an online Oracular-EPICAL, and leave its details to an appendix. This is
our own version of that outline. The weights stand in for the best hypothesis, and x is in D when a
small importance weight on the other label would flip its prediction.

No step is taken on an imputed label. An exact minimiser would not move either, and with such steps
the model trains on its own guesses.
"""

from math import log, sqrt
from typing import Annotated

import numpy as np
from pydantic import Field

from balaf_gui.core.arrays import Floats, Points
from balaf_gui.core.data import Features, StreamBlock
from balaf_gui.core.errors import BalafError, Fix
from balaf_gui.core.events import ABSTAIN, Pass, Query
from balaf_gui.core.spec import Advanced
from balaf_gui.learners.base import LearnerContext, LearnerSpec
from balaf_gui.learners.oracular_epical import C1, C2
from balaf_gui.learners.stream import StreamLearner
from balaf_gui.models.adagrad import AdaGrad

SCALE = 0.005
PER_ABSTENTION = 0.02
ALWAYS_ASKED = 3
_MNIST_FEATURES = 784


class OnlineLearner(StreamLearner):
    """It asks about every item, and takes a gradient step on each label."""

    def __init__(self, spec: "OnlineSpec", features: Features) -> None:
        if features.classes != 2:
            raise BalafError(
                f"{spec.title} needs two classes, and this data has {features.classes}. Choose two "
                "classes, or a positive one, or use a pool learner.",
                fix=Fix("Use BALAF instead", ("kind",), "balaf-average"),
            )
        super().__init__(features, spec.stream_length)
        self.weights = AdaGrad.at_start(features.dimension)
        self.classes_seen: frozenset[int] = frozenset()
        self.mistakes = 0
        self.abstentions = 0

    @property
    def classifier(self) -> AdaGrad:
        return self.weights

    def wants(self, x: Floats) -> bool:
        return True

    def learn(self, query: Query) -> None:
        block, offset = self.here()
        self.t += 1
        if query.reply is ABSTAIN:
            self.abstentions += 1
        else:
            self._step(block.with_ones[offset], query.reply)

    def add_label(self, item: int, label: int, abstainer: str | None) -> None:
        self.abstentions -= abstainer is not None
        self._step(np.append(self.features.point(item), 1.0), label)

    def _step(self, x: Floats, y: int) -> None:
        self.classes_seen |= {y}
        margin = self.weights.margin(x)
        self.mistakes += (margin > 0) != y
        self.weights = self.weights.stepped(x, margin, y)


class OracularOnlineLearner(OnlineLearner):
    """It asks where the weight that would flip its prediction is at most Δ_t."""

    def __init__(self, spec: "OracularEpicalOnline", features: Features) -> None:
        super().__init__(spec, features)
        usual = sqrt(max(_MNIST_FEATURES / features.dimension, 1))
        self.slack = usual if spec.slack is None else spec.slack

    @property
    def asks_everything(self) -> bool:
        """A model that has met one class is sure of it everywhere, and might never ask again."""
        return self.t < ALWAYS_ASKED or len(self.classes_seen) < 2

    def terms(self, t: int) -> tuple[float, float, float]:
        scale = self.slack * SCALE
        hidden = self.slack * PER_ABSTENTION * self.abstentions
        return scale * C1 * sqrt(self.mistakes * log(t)), scale * C2 * log(t), hidden

    def wants(self, x: Floats) -> bool:
        weight = self.weights.flipping_weights(Points(x[None]))[0]
        return self.asks_everything or weight <= sum(self.terms(self.t + 1))


class FastOracularOnlineLearner(OracularOnlineLearner):
    """The weights stay still between labels, so it looks through a whole block."""

    def to_skip(self, block: StreamBlock, offset: int) -> int | Pass:
        if self.asks_everything:
            return 0
        for row in range(offset, block.length):
            limit = sum(self.terms(block.start + row + 1))
            if self.weights.flips_within(block.with_ones[row], block.squares[row], limit):
                return row - offset
        return Pass(block.length - offset)


class OnlineSpec(LearnerSpec):
    stream_length: Annotated[int, Advanced()] = Field(
        default=100_000,
        ge=1,
        le=10_000_000,
        title="Stream length",
        description="It stops after this many items, or after one pass over a finite pool.",
    )


class PassiveOnline(OnlineSpec):
    """Online logistic regression that asks about every item that comes."""

    kind = "passive-online"
    title = "Passive online"

    def build(self, context: LearnerContext) -> OnlineLearner:
        return OnlineLearner(self, context.features)


class OracularEpicalOnline(OnlineSpec):
    """Our approximation of Oracular-EPICAL for large data: asks where it could easily be swayed."""

    kind = "oracular-epical-online"
    title = "Oracular-EPICAL online"

    slack: float | None = Field(
        default=None,
        ge=0,
        le=1e6,
        title="Slack",
        description="Multiplies Δ, so more asks more. Left out: 1 from MNIST's 784 features up, "
        "and √(784 ÷ features) below, where a step moves the margin less.",
    )

    def build(self, context: LearnerContext) -> OracularOnlineLearner:
        return FastOracularOnlineLearner(self, context.features)
