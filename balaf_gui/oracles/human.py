from dataclasses import dataclass
from typing import Self

from balaf_gui.core.answers import CrowdAnswers
from balaf_gui.core.data import Dataset
from balaf_gui.core.events import Ask, Query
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

    answers: CrowdAnswers
    blind_spots = ()

    def answer(self, question: Ask) -> Query | None:
        own = self.answers.get(question.labeller)
        return own.to(question) if own else None

    def pattern(self) -> None:
        return None

    def copy(self) -> Self:
        return self
