"""Online logistic regression on a stream, for data too large for a version space.

Huang et al. (2016) outline an online Oracular-EPICAL, and leave its details to an appendix. This is
our own version of that outline. The weights stand in for the best hypothesis, and x is in D when a
small importance weight on the other label would flip its prediction.

No step is taken on an imputed label. An exact minimiser would not move either, and with such steps
the model trains on its own guesses.
"""

from dataclasses import replace
from math import log, sqrt
from typing import Annotated

import numpy as np
from pydantic import Field

from balaf_gui.core.arrays import Floats, Points
from balaf_gui.core.data import Features, StreamBlock
from balaf_gui.core.errors import BalafError, Fix
from balaf_gui.core.events import ABSTAIN, Pass, Reply
from balaf_gui.core.layers import Belief, Diagnostics, Disagreement, Layers, LineStyle, Seen, Term
from balaf_gui.core.spec import Advanced
from balaf_gui.learners.base import LearnerContext, LearnerSpec
from balaf_gui.learners.oracular_epical import C1, C2
from balaf_gui.learners.oracular_why import online_score, passive_score
from balaf_gui.learners.pool import uncertain_band
from balaf_gui.learners.stream import RECENT, StreamLearner, remember
from balaf_gui.models.adagrad import AdaGrad

SCALE = 0.005
PER_ABSTENTION = 0.02
ALWAYS_ASKED = 3
_MNIST_FEATURES = 784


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
    look = LineStyle.PASSIVE

    def build(self, context: LearnerContext) -> "OnlineLearner":
        return OnlineLearner(self, context.features)


class OracularEpicalOnline(OnlineSpec):
    """Our approximation of Oracular-EPICAL for large data: asks where it could easily be swayed."""

    kind = "oracular-epical-online"
    title = "Oracular-EPICAL online"
    look = LineStyle.ORACULAR

    slack: float | None = Field(
        default=None,
        ge=0,
        le=1e6,
        title="Slack",
        description="Multiplies Δ, so more asks more. Left out: 1 from MNIST's 784 features up, "
        "and √(784 ÷ features) below, where a step moves the margin less.",
    )

    def build(self, context: LearnerContext) -> "OracularOnlineLearner":
        return OracularOnlineLearner(self, context.features)


class OnlineLearner(StreamLearner):
    def __init__(self, spec: OnlineSpec, features: Features) -> None:
        if features.classes != 2:
            raise BalafError(
                f"{spec.title} needs two classes, and this data has {features.classes}. Choose two "
                "classes, or a positive one, or use a pool learner.",
                fix=Fix("Use BALAF instead", ("kind",), "balaf-average"),
            )
        super().__init__(features, spec.stream_length)
        self.classifier = AdaGrad.at_start(features.dimension)
        self.classes_seen: frozenset[int] = frozenset()
        self.mistakes = 0
        self.abstentions = 0
        self.recent: tuple[Seen, ...] = ()

    def to_skip(self, block: StreamBlock, offset: int) -> int | Pass:
        return 0

    def learn(self, item: int, reply: Reply) -> None:
        block, offset = self.here()
        self.seen += 1
        self.recent = remember(self.recent, [item], [reply], asked=True)
        if reply is ABSTAIN:
            self.abstentions += 1
        else:
            self._step(block.with_ones[offset], reply)

    def learn_late(self, item: int, label: int) -> None:
        self.abstentions -= 1
        self._step(np.append(self.features.point(item), 1.0), label)

    def _step(self, x: Floats, label: int) -> None:
        self.classes_seen |= {label}
        margin = self.classifier.margin(x)
        self.mistakes += (margin > 0) != label
        self.classifier = self.classifier.stepped(x, margin, label)

    def layers(self, points: Points) -> Layers:
        p = self.classifier.probabilities(points)
        return Layers(
            Belief(p, p, is_probability=True), uncertain_band(p), None, passive_score(len(p))
        )

    def diagnostics(self) -> Diagnostics:
        return Diagnostics(self.seen, self.recent, weights=self.classifier.weights[:-1, 0])

    @property
    def nbytes(self) -> int:
        return 1024 + 3 * self.classifier.weights.nbytes


class OracularOnlineLearner(OnlineLearner):
    def __init__(self, spec: OracularEpicalOnline, features: Features) -> None:
        super().__init__(spec, features)
        usual = sqrt(max(_MNIST_FEATURES / features.dimension, 1))
        self.slack = usual if spec.slack is None else spec.slack

    @property
    def asks_everything(self) -> bool:
        """A model that has met one class is sure of it everywhere, and might never ask again."""
        return self.seen < ALWAYS_ASKED or len(self.classes_seen) < 2

    def terms(self, t: int) -> tuple[float, float, float]:
        """The terms of the largest flipping weight at which item number t is still asked."""
        scale = self.slack * SCALE
        hidden = self.slack * PER_ABSTENTION * self.abstentions
        return scale * C1 * sqrt(self.mistakes * log(t)), scale * C2 * log(t), hidden

    def to_skip(self, block: StreamBlock, offset: int) -> int | Pass:
        if self.asks_everything:
            return 0
        for row in range(offset, block.length):
            limit = sum(self.terms(block.start + row + 1))
            if self.classifier.flips_within(block.with_ones[row], block.squares[row], limit):
                return row - offset
        return Pass(block.length - offset)

    def let_pass(self, items: int) -> None:
        for block, part in self.passing(items):
            latest = block.with_ones[part][-RECENT:]
            imputed = [int(self.classifier.margin(x) > 0) for x in latest]
            self.recent = remember(self.recent, block.items[part], imputed)

    def layers(self, points: Points) -> Layers:
        flipping, limit = self.classifier.flipping_weights(points), sum(self.terms(self.seen + 1))
        depth = np.ones(len(points)) if self.asks_everything else limit - flipping
        region = Disagreement(depth, "region D, approximately", is_exact=False)
        score = online_score(self, points, depth, flipping, (SCALE, C1, C2, PER_ABSTENTION))
        return Layers(super().layers(points).belief, region, None, score)

    def diagnostics(self) -> Diagnostics:
        names = (("mistakes", "c₁√(M ln t)"), ("few items", "c₂ ln t"), ("⊥", "their number"))
        terms = (
            Term(*name, value) for name, value in zip(names, self.terms(self.seen + 1), strict=True)
        )
        return replace(
            super().diagnostics(), summary="The larger Δ is, the more it asks.", terms=tuple(terms)
        )
