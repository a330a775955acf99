"""A person in the oracle's seat."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from balaf_gui.core.data import Dataset
from balaf_gui.core.events import Query, Reply
from balaf_gui.oracles.base import OracleSpec


class Human(OracleSpec):
    """You answer, with a class or "I don't know", and may have epiphanies of your own."""

    kind = "human"
    title = "You"
    has_epiphanies = is_human = True

    def build(self, data: Dataset, seed: int) -> "HumanOracle":
        return HumanOracle({})


@dataclass(frozen=True)
class HumanOracle:
    """It repeats the answers that stand, so nobody is asked twice. Any other item has to wait."""

    answers: Mapping[int, Reply]
    blind_spots = ()

    def answer(self, item: int) -> Query | None:
        return Query(item, self.answers[item]) if item in self.answers else None

    def look_at(self, items: tuple[int, ...]) -> None:
        """No learner that shows screenfuls takes a person."""

    def pattern(self) -> None:
        return None

    def copy(self) -> Self:
        return self
