"""EPICAL that may show items without asking: our answer to section 6 of Huang et al. (2016).

After each ⊥ it shows a screenful of items from D. That costs one query and brings no label. Only
the next question can tell it whether the oracle has had an epiphany.
"""

from collections.abc import Sequence

from pydantic import Field

from balaf_gui.core.data import Features
from balaf_gui.core.errors import BalafError, Fix
from balaf_gui.core.events import ABSTAIN, SOLE_LABELLER, Ask, Move, Pass, Query, Stop
from balaf_gui.learners.base import LearnerContext
from balaf_gui.learners.epical import FastEpicalLearner, VersionSpaceSpec


class ShowingLearner(FastEpicalLearner):
    def __init__(self, spec: "EpicalShowing", features: Features) -> None:
        super().__init__(features, spec.hypothesis_class(features), spec.epsilon)
        self.screenful = spec.screenful
        self.shows_next = False

    def propose(self, labeller: str = SOLE_LABELLER, pending: Sequence[Ask] = ()) -> Move:
        if pending or not self.shows_next:
            return super().propose(labeller, pending)
        ahead, end = self.copy(), self.t
        shown: list[int] = []
        ahead.shows_next = False
        while len(shown) < self.screenful and not isinstance(move := ahead.propose(), Stop):
            ahead.let_pass(move.items if isinstance(move, Pass) else move.after + 1)
            if isinstance(move, Ask):
                shown.append(move.item)
                end = ahead.t
        if not shown:
            return super().propose(labeller)
        return Ask(shown[-1], labeller, end - self.t - 1, tuple(shown))

    def learn(self, query: Query) -> None:
        super().learn(query)
        self.shows_next = query.reply is ABSTAIN and not self.shows_next


class EpicalShowing(VersionSpaceSpec):
    """Ours: after each ⊥ it spends a query on showing items from D, to bring on an epiphany."""

    kind = "epical-showing"
    shows_items = True
    title = "EPICAL, showing (ours)"

    screenful: int = Field(
        default=20,
        ge=1,
        le=200,
        title="Screenful",
        description="The items that can be shown for the cost of one query.",
    )

    def build(self, context: LearnerContext) -> ShowingLearner:
        return ShowingLearner(self, context.features)

    def objection_to_a_person(self) -> BalafError:
        return BalafError(
            "screenfuls can be shown only to a simulated oracle.",
            fix=Fix("Use EPICAL instead", ("kind",), "epical"),
        )
