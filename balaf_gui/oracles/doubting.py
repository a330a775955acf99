"""Epiphanies that are reversible. Section 6 of Huang et al. (2016) raises this and gives no model.

Ours gives each region's Markov chain a way back. A new item asked in an unknown region makes it
known with probability β, and is answered. A new item asked in a known region makes it unknown with
probability ρ, and gets ⊥. The labels that it gave in between stand.

The length of each spell is drawn by the region and the spell's number, so all learners meet the
same luck. The first wait is that of the plain epiphany oracle, which this one is at ρ = 0.
"""

from typing import Annotated, Self

from pydantic import Field

from balaf_gui.core.data import Dataset
from balaf_gui.core.events import ABSTAIN, Ask, Query
from balaf_gui.core.randomness import KeyedRandom
from balaf_gui.core.spec import Slider, Symbol
from balaf_gui.oracles.epiphany import Epiphany, EpiphanyOracle, geometric_wait


class Doubting(Epiphany):
    """Has epiphanies, but may come to doubt one. It then abstains in that region until the next."""

    kind = "doubting"
    title = "Doubts its epiphanies"

    doubt: Annotated[float, Symbol("ρ"), Slider(log_from=2**-10)] = Field(
        default=0.125,
        ge=0,
        le=1,
        title="Doubt chance",
        description="The chance that an epiphany is lost, at each new item asked in its region.",
    )

    def build(self, data: Dataset, seed: int) -> "DoubtingOracle":
        return DoubtingOracle(self, data, seed)


class DoubtingOracle(EpiphanyOracle):
    def __init__(self, spec: Doubting, data: Dataset, seed: int) -> None:
        super().__init__(spec, data, seed)
        self._doubt = spec.doubt
        self._losses = [0 for _ in spec.regions]
        self._answered: list[set[int]] = [set() for _ in spec.regions]
        """For each region, the items that have been labelled after its latest epiphany."""
        self._causes: dict[int, int] = {}
        """For each known region, the item that brought its epiphany."""

    def _in_blind_spot(self, question: Ask, label: int, spot: int) -> Query:
        item, answered = question.item, self._answered[spot]
        if self._tried[spot] is not None:
            query = super()._in_blind_spot(question, label, spot)
            if query.epiphany is not None:
                self._causes[spot] = item
            return query
        if item not in answered and item != self._causes.get(spot):
            if len(answered) + 1 > self._draw("doubt", self._doubt, spot):
                self._lose(spot, item)
                return Query(item, ABSTAIN, question.labeller, doubt=spot)
            answered.add(item)
        return Query(item, label, question.labeller)

    def _lose(self, spot: int, item: int) -> None:
        """The item that raised the doubt counts as tried, and was no chance of an epiphany."""
        self._losses[spot] += 1
        self._tried[spot], self._answered[spot] = {item}, set()
        self._waits[spot] = 1 + self._draw("epiphany", self._beta, spot)
        self._causes.pop(spot, None)

    def _draw(self, role: str, chance: float, spot: int) -> float:
        luck = KeyedRandom(self._seed, f"{role} wait after {self._losses[spot]} doubts")
        return geometric_wait(chance, luck.toss(spot))

    def copy(self) -> Self:
        twin = super().copy()
        twin._waits, twin._losses = list(self._waits), list(self._losses)
        twin._answered, twin._causes = [*map(set, self._answered)], dict(self._causes)
        return twin
