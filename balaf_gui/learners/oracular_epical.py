"""Oracular-EPICAL: Algorithm 2 of Huang et al. (2016), on a finite class H.

For the item x_t: if the hypotheses of V disagree on it, ask. Keep a label, and only count a ⊥.
Otherwise keep x_t with the label that the best hypothesis gives it. Then

    err(h) = mistakes of h on what is kept ÷ t        b_t = the number of ⊥ ÷ t
    Δ_t = c₁ √(η_t err(best)) + c₂ (η_t + b_t)        V = {h : err(h) − err(best) ≤ Δ_t}
"""

from math import e, sqrt
from typing import Annotated, ClassVar, Literal

import numpy as np
from pydantic import Field

from balaf_gui.core.arrays import Bools, Floats, Ints
from balaf_gui.core.data import Features, StreamBlock
from balaf_gui.core.events import ABSTAIN, Pass, Query
from balaf_gui.core.spec import Advanced, Slider, Symbol
from balaf_gui.learners.base import LearnerContext, LearnerSpec
from balaf_gui.learners.stream import StreamLearner
from balaf_gui.models.hypotheses import choose_class
from balaf_gui.models.hypotheses.finite import STEPS, Hypothesis, finite_class

C1 = 4.0
C2 = 2 * sqrt(6) + 9
_LOOK_AHEAD = 32


class OracularLearner(StreamLearner):
    def __init__(self, spec: "OracularEpical", features: Features) -> None:
        super().__init__(features, spec.stream_length)
        self.spec = spec
        name = choose_class(spec.title, spec.hypotheses, features)
        self.H = finite_class(name, spec.grid or STEPS[name], features)
        self.mistakes = np.zeros(self.H.size, dtype=np.intp)
        self.abstentions = 0
        self.best = Hypothesis(self.H, 0)
        """This is the best hypothesis. In a tie it stays, or else the first one takes over."""

    @property
    def classifier(self) -> Hypothesis:
        return self.best

    def eta(self, t: Floats) -> Floats:
        return 12 / t * np.log(32 * t * self.H.size * np.maximum(np.log(t), 1) / self.spec.delta)

    def terms(self, t: Floats) -> tuple[Floats, Floats, Floats]:
        """Return the three terms of Δ_t, were nothing more asked until time t ≥ 1."""
        slack, eta = self.spec.slack, self.eta(t)
        best_error = self.mistakes[self.best.index] / t
        b = self.abstentions / t * self.spec.counts_abstentions
        return slack * C1 * np.sqrt(eta * best_error), slack * C2 * eta, slack * C2 * b

    @property
    def V(self) -> Bools:
        t = np.array(max(self.t, 1), dtype=float)
        return (self.mistakes - self.mistakes[self.best.index]) / t <= sum(self.terms(t))

    def wants(self, x: Floats) -> bool:
        labels = self.H.labels(x[None])[0, self.V]
        return bool(labels.any() and not labels.all())

    def let_pass(self, items: int) -> None:
        for points in self.passing(items):
            for x in points:
                self._keep(x, self.H.labels(x[None])[0, self.best.index])

    def learn(self, query: Query) -> None:
        self.t += 1
        if query.reply is ABSTAIN:
            self.abstentions += 1
        else:
            self._keep(self.features.point(query.item), query.reply)

    def _keep(self, x: Floats, y: int) -> None:
        self.mistakes = self.mistakes + (self.H.labels(x[None])[0] != y)
        if self.mistakes.min() < self.mistakes[self.best.index]:
            self.best = Hypothesis(self.H, int(self.mistakes.argmin()))

    def add_label(self, item: int, label: int, abstainer: str | None) -> None:
        self.abstentions -= abstainer is not None
        self._keep(self.features.point(item), label)


class FastOracularLearner(OracularLearner):
    """An imputed label is never a mistake of the best hypothesis, which therefore stays best.

    So V can be followed exactly through many skipped items at once.
    """

    def to_skip(self, block: StreamBlock, offset: int) -> int | Pass:
        for count in (1, _LOOK_AHEAD):
            differs = self.against_best(block.points[offset : offset + count])
            before_each = self.mistakes + np.cumsum(differs, axis=0) - differs
            disputed = (self._version_spaces(before_each) & differs).any(axis=1)
            if disputed.any():
                return int(disputed.argmax())
        return Pass(len(differs))

    def let_pass(self, items: int) -> None:
        for points in self.passing(items):
            self.mistakes = self.mistakes + self.against_best(points).sum(axis=0)

    def against_best(self, x: Floats) -> Bools:
        """Say, for each point and hypothesis, whether its label differs from the best one's."""
        labels = self.H.labels(x)
        return labels != labels[:, self.best.index, None]

    def _version_spaces(self, mistakes: Ints) -> Bools:
        """Return V now and after each further item, from the mistakes (times, hypotheses) then."""
        t = np.maximum(self.t + np.arange(len(mistakes)), 1).astype(float)
        regret = (mistakes - self.mistakes[self.best.index]) / t[:, None]
        return np.asarray(regret <= np.sum(self.terms(t), axis=0)[:, None])


class OracularEpical(LearnerSpec):
    """For noisy labels: keeps every hypothesis whose error is within Δ_t of the best one's."""

    kind = "oracular-epical"
    title = "Oracular-EPICAL"
    counts_abstentions: ClassVar[bool] = True

    hypotheses: Literal["auto", "thresholds", "intervals", "half-planes"] = Field(
        default="auto",
        title="Hypotheses",
        description="The class H, on an even grid. auto is thresholds on a line "
        "and half-planes in the plane.",
    )
    slack: Annotated[float, Slider(log_from=0.0001)] = Field(
        default=1.0,
        ge=0,
        le=1,
        title="Slack",
        description="Multiplies Δ_t. 1 is the paper and carries its guarantee, but asks about some "
        "17,000 items before it skips one. Try 0.003.",
    )
    delta: Annotated[float, Symbol("δ"), Advanced()] = Field(
        default=0.05, gt=0, le=0.5, title="Failure chance", description="The δ in η_t."
    )
    grid: Annotated[int | None, Advanced()] = Field(
        default=None,
        ge=3,
        le=201,
        title="Grid points",
        description="n thresholds, n(n + 1)/2 intervals, or 2n(n − 1) half-planes. Left out: 101 "
        "for thresholds, else 41.",
    )
    stream_length: Annotated[int, Advanced()] = Field(
        default=50_000,
        ge=1,
        le=10_000_000,
        title="Stream length",
        description="It stops after this many items, since it may never want to ask again.",
    )

    def build(self, context: LearnerContext) -> OracularLearner:
        return FastOracularLearner(self, context.features)

    def notices(self) -> list[str]:
        if not self.counts_abstentions:
            return [f"{self.title} has no guarantee when the oracle can say ⊥."]
        breaches = [f"slack {self.slack:g} in place of 1"] * (self.slack != 1)
        breaches += [f"δ = {self.delta:g}, which is not below 1/e"] * (self.delta >= 1 / e)
        return [f"With {each}, the paper's guarantee does not apply." for each in breaches]


class OracularCal(OracularEpical):
    """Oracular-EPICAL without the term b_t. It can lose the best hypothesis while ⊥ hides it."""

    kind = "oracular-cal"
    title = "Oracular-CAL"
    counts_abstentions = False
