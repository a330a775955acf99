"""EPICAL that may show items without asking: our answer to section 6 of Huang et al. (2016).

After each ⊥ it shows a screenful of items from D. That costs one query and brings no label. Only
the next question can tell it whether the oracle has had an epiphany.
"""

from dataclasses import replace

from pydantic import Field

from balaf_gui.core.arrays import Floats, Points
from balaf_gui.core.data import Features
from balaf_gui.core.errors import BalafError, Fix
from balaf_gui.core.events import ABSTAIN, Ask, Move, Pass, Reply, Stop
from balaf_gui.core.layers import Instruction, LineStyle, Phase, Score
from balaf_gui.learners.base import LearnerContext
from balaf_gui.learners.epical import EpicalLearner
from balaf_gui.learners.version_space import VersionSpaceSpec

_SHOWING = (
    Instruction(Phase.SCORE, "D ← where hypotheses of V disagree"),
    Instruction(Phase.ASK, "after a ⊥: draw a screenful from D"),
    Instruction(Phase.REPLY, "the oracle looks, and labels none"),
    Instruction(Phase.UPDATE, "V and D stay as they are"),
)


class ShowingLearner(EpicalLearner):
    def __init__(self, spec: "EpicalShowing", features: Features) -> None:
        super().__init__(spec, features)
        self.screenful = spec.screenful
        self.shows_next = False

    def propose(self) -> Move:
        if not self.shows_next:
            return super().propose()
        scout, end = self.copy(), self.seen
        shown: list[int] = []
        scout.shows_next = False
        while len(shown) < self.screenful and not isinstance(move := scout.propose(), Stop):
            scout.let_pass(move.items if isinstance(move, Pass) else move.after + 1)
            if isinstance(move, Ask):
                shown.append(move.item)
                end = scout.seen
        return Ask(shown[-1], end - self.seen - 1, tuple(shown)) if shown else super().propose()

    def learn(self, item: int, reply: Reply) -> None:
        super().learn(item, reply)
        self.shows_next = reply is ABSTAIN and not self.shows_next

    def score(self, points: Points, depth: Floats) -> Score:
        score = super().score(points, depth)
        if not self.shows_next:
            return score
        return replace(score, note="a screenful from D, to be shown", pseudocode=_SHOWING)


class EpicalShowing(VersionSpaceSpec):
    """Ours: after each ⊥ it spends a query on showing items from D, to bring on an epiphany."""

    kind = "epical-showing"
    title = "EPICAL, showing (ours)"
    look = LineStyle.OURS

    screenful: int = Field(
        default=20,
        ge=1,
        le=200,
        title="Screenful",
        description="The items that can be shown for the cost of one query.",
    )

    def build(self, context: LearnerContext) -> ShowingLearner:
        if context.is_person:
            raise BalafError(
                "screenfuls can be shown only to a simulated oracle.",
                fix=Fix("Use EPICAL instead", ("kind",), "epical"),
            )
        return ShowingLearner(self, context.features)
