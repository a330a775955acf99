"""A public collection of named groups, from which a scenario picks its classes and its pool."""

from abc import abstractmethod
from typing import Annotated, ClassVar

import numpy as np
from pydantic import Field, field_validator

from balaf_gui.core.arrays import Bools, Ints
from balaf_gui.core.data import NO_CLASS
from balaf_gui.core.errors import BalafError, require_among
from balaf_gui.core.randomness import KeyedRandom
from balaf_gui.core.spec import Advanced, Choices, Slider
from balaf_gui.datasets.base import DatasetSpec, Request
from balaf_gui.datasets.finite import Finite, Rows, Selection, classes_of_groups, no_repeats
from balaf_gui.datasets.resampling import PoolShare, resampled


class CollectionSpec(DatasetSpec):
    standardized: ClassVar[bool] = False

    classes: Annotated[tuple[str, ...] | None, Choices()] = Field(
        default=None,
        min_length=2,
        title="Classes",
        description="The groups to tell apart. Left out: all of them.",
    )
    unrelated_fraction: Annotated[float, Slider()] = Field(
        default=0.0,
        ge=0,
        le=0.95,
        title="Unrelated share",
        description="The share of the pool that is drawn from the other groups.",
    )
    positive: Annotated[tuple[str, ...] | None, Choices(), Advanced()] = Field(
        default=None,
        min_length=1,
        title="Positive",
        description="Makes two classes: these groups against the rest of the classes.",
    )
    pool_size: Annotated[int | None, Advanced()] = Field(
        default=None,
        ge=1,
        le=100_000,
        title="Pool size",
        description="Left out: every training item of the classes, and the unrelated share on top.",
    )
    pool_share: PoolShare = 1.0

    _once = field_validator("classes", "positive")(no_repeats)

    @abstractmethod
    def load(self, request: Request) -> tuple[Rows, Ints, Ints]:
        """Return all rows, and which of them are for training and for testing."""

    def build(self, request: Request) -> Finite:
        rows, training, test = self.load(request)
        classes, class_of_group = self._name_classes(rows.group_names)
        related = class_of_group[rows.groups] != NO_CLASS
        pool, notices = self._draw_pool(training, related, request.seed)
        pool = resampled(pool, class_of_group[rows.groups], self.pool_share, request.seed)
        chosen = Selection(classes, class_of_group, pool, test[related[test]], notices)
        data = Finite(rows, chosen, request.seed, request.cache)
        if self.standardized:
            data.standardize(rows.matrix[pool])
        return data

    def _name_classes(self, groups: tuple[str, ...]) -> tuple[tuple[str, ...], Ints]:
        classes = self.classes or groups
        require_among(classes, groups, "there is no class", "classes")
        class_of_group = classes_of_groups(groups, classes)
        if self.positive is None:
            return classes, class_of_group
        require_among(self.positive, classes, "there is no class", "positive")
        if len(self.positive) == len(classes):
            cause = "lists every class, which leaves no negative one."
            raise BalafError(cause, place=("positive",))
        name = " or ".join(self.positive)
        two = np.where(class_of_group == NO_CLASS, NO_CLASS, np.isin(groups, self.positive))
        return (f"not {name}", name), two

    def _draw_pool(
        self, training: Ints, is_related: Bools, seed: int
    ) -> tuple[Ints, tuple[str, ...]]:
        """The share is kept exactly. If the items run short for it, the pool is made smaller."""
        shuffled = KeyedRandom(seed, "pool").shuffled(training)
        related, others = shuffled[is_related[shuffled]], shuffled[~is_related[shuffled]]
        share, notices = self.unrelated_fraction, []
        if share and not len(others):
            share = 0.0
            notices.append("Every group is a class, so none is left to be unrelated.")
        wanted = self.pool_size or round(len(related) / (1 - share))
        size = min(wanted, round(len(related) / (1 - share)))
        if share:
            size = min(size, round(len(others) / share))
        if size < wanted:
            notices.append(
                f"The pool has {size:,} items, not {wanted:,}: the data has no more for an "
                f"unrelated share of {share:.0%}."
            )
        count = round(share * size)
        pool = np.concatenate([related[: size - count], others[:count]])
        return np.sort(pool), tuple(notices)
