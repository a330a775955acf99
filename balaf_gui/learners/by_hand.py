"""A person's own choice of queries, with BALAF's two models, to race against the algorithms."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from pydantic import Field

from balaf_gui.core.arrays import Floats
from balaf_gui.core.errors import BalafError, Fix
from balaf_gui.core.events import Ask, Stop, Stopped
from balaf_gui.core.spec import Advanced
from balaf_gui.learners.base import LearnerContext
from balaf_gui.learners.passive import indifference
from balaf_gui.learners.pool import PoolLearner
from balaf_gui.learners.pool_spec import PoolSpec


class ByHandLearner(PoolLearner):
    ranks_items = serves_a_room = diversifies = False

    def __init__(self, context: LearnerContext, items: tuple[int, ...]) -> None:
        super().__init__(context, indifference)
        self.items = items

    def choose(self, merit: Floats, pending: Sequence[Ask]) -> int | Stop:
        """A choice is one query, so an item that one labeller skipped goes to no other."""
        asked = {question.item for question in pending}.union(*self.skipped.values())
        for item in self.items:
            if item not in asked and merit[item] > -np.inf and item in self.unlabelled:
                return item
        return Stop(Stopped.WAITING, "it is your turn to choose an item")


class ByHand(PoolSpec):
    """Asks about the items that you click on the maps."""

    kind = "by-hand"
    title = "Your choices"

    items: Annotated[tuple[Annotated[int, Field(ge=0)], ...], Advanced()] = Field(
        default=(),
        max_length=1000,
        title="Items",
        description="Their numbers, in the order to ask.",
    )

    def learner(self, context: LearnerContext) -> ByHandLearner:
        if max(self.items, default=0) >= len(context.features.pool()):
            raise BalafError(
                f"the pool has no item {max(self.items)}.",
                place=("items",),
                fix=Fix("Forget the choices", ("items",), None),
            )
        return ByHandLearner(context, self.items)
