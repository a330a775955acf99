"""Oracular-EPICAL: Algorithm 2 of Huang et al. (2016), on a finite class H.

For the item x_t: if the hypotheses of V disagree on it, ask. Keep a label, and only count a ⊥.
Otherwise keep x_t with the label that the best hypothesis gives it. Then

    err(h) = mistakes of h on what is kept ÷ t        b_t = the number of ⊥ ÷ t
    Δ_t = c₁ √(η_t err(best)) + c₂ (η_t + b_t)        V = {h : err(h) − err(best) ≤ Δ_t}
"""

from math import sqrt
from typing import Annotated, ClassVar, Literal

import numpy as np
from pydantic import Field

from balaf_gui.core.arrays import Bools, Floats, Ints, Points
from balaf_gui.core.data import Features, StreamBlock
from balaf_gui.core.events import ABSTAIN, Pass, Reply
from balaf_gui.core.layers import Diagnostics, Disagreement, Errors, Layers, LineStyle, Seen, Term
from balaf_gui.core.spec import Advanced, Slider, Symbol
from balaf_gui.learners.base import LearnerContext, LearnerSpec
from balaf_gui.learners.oracular_why import finite_score
from balaf_gui.learners.stream import StreamLearner, remember, vote
from balaf_gui.learners.version_space import choose_class
from balaf_gui.models.hypotheses.finite import STEPS, Hypothesis, finite_class

C1 = 4.0
C2 = 2 * sqrt(6) + 9
_LOOK_AHEAD = 32


class OracularEpical(LearnerSpec):
    """For noisy labels: keeps every hypothesis whose error is within Δ_t of the best one's."""

    kind = "oracular-epical"
    title = "Oracular-EPICAL"
    look = LineStyle.ORACULAR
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

    def build(self, context: LearnerContext) -> "OracularLearner":
        return OracularLearner(self, context.features)

    def notices(self) -> list[str]:
        if self.slack == 1:
            return []
        return [f"With slack {self.slack:g} in place of 1, the paper's guarantee does not apply."]


class OracularCal(OracularEpical):
    """Oracular-EPICAL without the term b_t. It can lose the best hypothesis while ⊥ hides it."""

    kind = "oracular-cal"
    title = "Oracular-CAL"
    look = LineStyle.SPARE
    counts_abstentions = False


class OracularLearner(StreamLearner):
    def __init__(self, spec: OracularEpical, features: Features) -> None:
        super().__init__(features, spec.stream_length)
        self.spec = spec
        name = choose_class(spec.title, spec.hypotheses, features)
        self.hypotheses = finite_class(name, spec.grid or STEPS[name], features)
        self.mistakes = np.zeros(self.hypotheses.size, dtype=np.intp)
        self.abstentions = 0
        self.classifier = Hypothesis(self.hypotheses, 0)
        """The best hypothesis. In a tie it stays, or else the first one takes over."""
        self.recent: tuple[Seen, ...] = ()

    def eta(self, t: Floats) -> Floats:
        size, delta = self.hypotheses.size, self.spec.delta
        return 12 / t * np.log(32 * t * size * np.maximum(np.log(t), 1) / delta)

    def terms(self, t: Floats) -> tuple[Floats, Floats, Floats]:
        """The three terms of Δ_t, were nothing more asked until time t ≥ 1."""
        spec, eta = self.spec, self.eta(t)
        best_error = self.mistakes[self.classifier.index] / t
        b = self.abstentions / t * spec.counts_abstentions
        return (
            spec.slack * C1 * np.sqrt(eta * best_error),
            spec.slack * C2 * eta,
            spec.slack * C2 * b,
        )

    def version_spaces(self, mistakes: Ints) -> Bools:
        """V now and after each further item, from the mistakes (times, hypotheses) then."""
        t = np.maximum(self.seen + np.arange(len(mistakes)), 1).astype(float)
        regret = (mistakes - self.mistakes[self.classifier.index]) / t[:, None]
        return np.asarray(regret <= np.sum(self.terms(t), axis=0)[:, None])

    def to_skip(self, block: StreamBlock, offset: int) -> int | Pass:
        # An imputed label is never a mistake of the best hypothesis, which therefore stays best.
        # So V can be followed exactly through a block of skipped items at once.
        for count in (1, _LOOK_AHEAD):
            _, differs = self.against_best(block.points[offset : offset + count])
            before_each = self.mistakes + np.cumsum(differs, axis=0) - differs
            disputed = (self.version_spaces(before_each) & differs).any(axis=1)
            if disputed.any():
                return int(disputed.argmax())
        return Pass(len(differs))

    def let_pass(self, items: int) -> None:
        for block, part in self.passing(items):
            imputed, differs = self.against_best(block.points[part])
            self.mistakes = self.mistakes + differs.sum(axis=0)
            self.recent = remember(self.recent, block.items[part], imputed.tolist())

    def learn(self, item: int, reply: Reply) -> None:
        self.seen += 1
        self.recent = remember(self.recent, [item], [reply], asked=True)
        if reply is ABSTAIN:
            self.abstentions += 1
        else:
            self._keep(item, reply)

    def learn_late(self, item: int, label: int) -> None:
        self.abstentions -= 1
        self._keep(item, label)

    def _keep(self, item: int, label: int) -> None:
        says = self.hypotheses.margins(self.features.point(item)[None], slice(None))[0] > 0
        self.mistakes = self.mistakes + (says != label)
        if self.mistakes.min() < self.mistakes[self.classifier.index]:
            self.classifier = Hypothesis(self.hypotheses, int(self.mistakes.argmin()))

    def against_best(self, x: Floats) -> tuple[Ints, Bools]:
        """The best hypothesis's labels, and where each hypothesis gives another."""
        says = self.hypotheses.margins(x, slice(None)) > 0
        best = says[:, self.classifier.index]
        return best.astype(np.intp), says != best[:, None]

    @property
    def alive(self) -> Bools:
        return self.version_spaces(self.mistakes[None])[0]

    def layers(self, points: Points) -> Layers:
        depth = self.hypotheses.disagreement(points.dense(), self.alive)
        region = Disagreement(depth, "disagreement region D", is_exact=True)
        score = finite_score(self.copy(), points, depth, (C1, C2))
        return Layers(vote(depth, self.classifier.scores(points)), region, None, score)

    def diagnostics(self) -> Diagnostics:
        t = max(self.seen, 1)
        noise, sampling, hidden = (float(term[0]) for term in self.terms(np.array([float(t)])))
        terms = [Term("noise", "c₁√(η·err)", noise), Term("few items", "c₂η", sampling)]
        if self.spec.counts_abstentions:
            terms.append(Term("⊥", "c₂b", hidden))
        errors, places = self.mistakes / t, self.hypotheses.places
        cutoff = errors[self.classifier.index] + noise + sampling + hidden
        return Diagnostics(
            self.seen,
            self.recent,
            f"V keeps {np.count_nonzero(self.alive):,} of {self.hypotheses.size:,} hypotheses",
            tuple(terms),
            errors=None if places is None else Errors(places, errors, self.alive, cutoff),
        )

    @property
    def nbytes(self) -> int:
        return 1024 + self.mistakes.nbytes
