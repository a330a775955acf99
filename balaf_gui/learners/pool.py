"""Pool-based learning with abstention feedbacks: Algorithm 1 of Nguyen et al. (2019).

Two independent models: p(y|x) for the label and r̃(x) for the chance of ⊥. A label updates both,
⊥ updates only r̃. An item is asked once. The learners differ only in their `Criterion`.

Attributes are replaced and never changed in place, so a shallow copy is a checkpoint.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from balaf_gui.core.arrays import Floats, Ints, Points
from balaf_gui.core.events import ABSTAIN, Ask, Move, Reply, Stop, Stopped
from balaf_gui.core.layers import (
    Abstention,
    Belief,
    Disagreement,
    Formula,
    Instruction,
    Layers,
    Phase,
    Quantity,
    RateSource,
    Score,
)
from balaf_gui.core.protocols import shallow_copy
from balaf_gui.core.randomness import KeyedRandom
from balaf_gui.learners.base import LearnerContext
from balaf_gui.models.laplace import Laplace
from balaf_gui.models.logistic import Logistic, MapLogistic, as_scores
from balaf_gui.models.prior import rate_prior

UNCERTAIN_GAP = 0.3
"""The uncertain band is where the two likeliest classes are closer than this in probability."""
_TIE = 1e-12


@dataclass(frozen=True)
class Criterion:
    formula: Callable[[Floats, Floats], Floats]
    """The score of each point, from p (points, classes) and r̃ (points)."""
    symbol: str
    limits: Callable[[int], tuple[float, float]]
    """The least and the most wanted score that is possible with this many classes."""
    note: str = ""
    explained: Formula | None = None
    quantities: Callable[[int], tuple[Quantity, ...]] = lambda unasked: ()


def pseudocode(note: str, *, learns_rates: bool) -> tuple[Instruction, ...]:
    on_label, on_abstention = "refit p with (x^*, y^*)", "learn nothing"
    if learns_rates:
        on_label, on_abstention = f"{on_label}, and r̃ with (x^*, 0)", "refit only r̃, with (x^*, 1)"
    return (
        Instruction(Phase.SCORE, "prefer no item" if note else "score each unasked item x"),
        Instruction(Phase.ASK, f"x^* ← {note or 'the best of them'}"),
        Instruction(Phase.REPLY, "y^* ← the oracle's reply to x^*"),
        Instruction(Phase.UPDATE, f"if a label: {on_label}", if_label=True),
        Instruction(Phase.UPDATE, f"if ⊥: {on_abstention}", if_label=False),
    )


def uncertain_band(p: Floats) -> Disagreement:
    second, first = np.sort(p, axis=1)[:, -2:].T
    return Disagreement(UNCERTAIN_GAP - (first - second), "uncertain band", is_exact=False)


class PoolLearner:
    def __init__(
        self, context: LearnerContext, criterion: Criterion, *, models_abstention: bool
    ) -> None:
        self.criterion = criterion
        self.pool = pool = context.features.pool()
        classes = context.features.classes
        self.limits = criterion.limits(classes)
        model = context.model
        self.classifier = model.inference.prior(model.label_kernel(pool), pool, classes)
        self.abstention: Logistic | None = context.known_abstention
        if models_abstention and self.abstention is None:
            self.abstention = rate_prior(
                model.rate_kernel(pool), pool, context.earlier, model.inference
            )
        # Ties go to the first in this order, which comes from the seed and not from the file.
        self.unasked = KeyedRandom(context.seed, "order").shuffled(np.arange(len(pool)))

    def propose(self) -> Move:
        if not len(self.unasked):
            return Stop(Stopped.EXHAUSTED, "every item of the pool has been asked")
        return Ask(self._best(self.unasked))

    def scores(self, points: Points) -> Floats:
        return self.criterion.formula(*self._predict(points))

    def _best(self, items: Ints) -> int:
        scores = self.scores(self.pool)[items]
        least_wanted, most_wanted = self.limits
        merit = scores if most_wanted > least_wanted else -scores
        return int(items[np.argmax(merit >= merit.max() - _TIE)])

    def _runner_up(self, item: int) -> int | None:
        others = self.unasked[self.unasked != item]
        return self._best(others) if len(others) else None

    def learn(self, item: int, reply: Reply) -> None:
        self.unasked = self.unasked[self.unasked != item]
        if reply is not ABSTAIN:
            self.classifier = self.classifier.given(item, reply)
        if isinstance(self.abstention, MapLogistic):
            self.abstention = self.abstention.given(item, int(reply is ABSTAIN))

    def let_pass(self, items: int) -> None:
        """A pool does not go by."""

    def learn_late(self, item: int, label: int) -> None:
        self.classifier = self.classifier.given(item, label)
        if isinstance(rates := self.abstention, MapLogistic):
            self.abstention = rates.refitted(rates.items, rates.labels * (rates.items != item))

    def reopen(self, items: Ints) -> None:
        """Take back the ⊥ that these got."""
        self.unasked = np.append(self.unasked, items)
        if isinstance(self.abstention, MapLogistic):
            self.abstention = self.abstention.without(items)

    def may_ask(self, move: Ask) -> bool:
        return not move.after and move.item in self.unasked

    def layers(self, points: Points) -> Layers:
        p, r = self._predict(points)
        draws = None
        if isinstance(self.classifier, Laplace) and points.dimension <= 2 and not points.is_sparse:
            draws = np.array([as_scores(each) for each in self.classifier.draws(points)])
        belief = Belief(p, p, is_probability=True, draws=draws)
        return Layers(belief, uncertain_band(p), self._rates(points, r), self._score(points, p, r))

    def _rates(self, points: Points, r: Floats) -> Abstention | None:
        if (rates := self.abstention) is None:
            return None
        source = RateSource.LEARNED if isinstance(rates, MapLogistic) else RateSource.KNOWN
        return Abstention(
            r, source, rates.deviations(points) if isinstance(rates, Laplace) else None
        )

    def _score(self, points: Points, p: Floats, r: Floats) -> Score:
        criterion, has_ranking = self.criterion, not self.criterion.note
        return Score(
            criterion.formula(p, r),
            criterion.symbol,
            *self.limits,
            criterion.note,
            criterion.explained,
            criterion.quantities(len(self.unasked)),
            surface=criterion.formula if has_ranking else None,
            pseudocode=pseudocode(
                criterion.note, learns_rates=isinstance(self.abstention, MapLogistic)
            ),
            runner_up=self.copy()._runner_up if has_ranking else None,
        )

    def _predict(self, points: Points) -> tuple[Floats, Floats]:
        p = self.classifier.probabilities(points)
        if self.abstention is None:
            return p, np.zeros(len(points))
        return p, self.abstention.probabilities(points)[:, 1]

    def diagnostics(self) -> None:
        return None

    def copy(self) -> Self:
        return shallow_copy(self)

    @property
    def nbytes(self) -> int:
        rates = self.abstention.nbytes if isinstance(self.abstention, MapLogistic) else 0
        return self.unasked.nbytes + self.classifier.nbytes + rates
