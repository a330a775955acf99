"""The oracle epiphany model: section 2 of Huang et al. (2016).

Each query of a new item in a region that is still unknown gives an epiphany on that region with
probability β. The query that causes it is answered, and the region stays known.

The number of failed attempts is geometric, and is drawn once for each region. So every learner of a
scenario needs the same number, and a larger β never delays an epiphany.
"""

from collections.abc import Collection
from math import inf, log, log1p
from typing import Annotated, Self

from pydantic import Field

from balaf_gui.core.arrays import Bools
from balaf_gui.core.data import NO_CLASS, Dataset
from balaf_gui.core.events import ABSTAIN, Ask, Query
from balaf_gui.core.randomness import KeyedRandom
from balaf_gui.core.spec import Advanced, Slider, Symbol
from balaf_gui.oracles.base import OUTSIDE, SimulatedOracle
from balaf_gui.oracles.shapes import RegionalSpec


class Epiphany(RegionalSpec):
    """Abstains in each of its regions until, by chance, it suddenly understands that region."""

    kind = "epiphany"
    title = "Has epiphanies"
    has_epiphanies = True

    beta: Annotated[float, Symbol("β"), Slider(log_from=2**-10)] = Field(
        default=0.125,
        ge=0,
        le=1,
        title="Epiphany chance",
        description="The chance that the labeller comes to understand an unknown region, at each "
        "new item asked there. 1 is the ordinary oracle, and "
        "with 0 it never learns.",
    )
    glance: Annotated[float, Slider(), Advanced()] = Field(
        default=0.25,
        ge=0,
        le=1,
        title="Worth of a glance (ours)",
        description="For a learner that shows screenfuls: an item that is only shown counts as "
        "this share of a query towards an epiphany.",
    )

    def build(self, data: Dataset, seed: int) -> "EpiphanyOracle":
        return EpiphanyOracle(self, data, seed)


class EpiphanyOracle(SimulatedOracle):
    def __init__(self, spec: Epiphany, data: Dataset, seed: int) -> None:
        super().__init__(data, seed, spec.noise, spec.blind_spots(data))
        self._beta, self._glance, self._is_ordinary = spec.beta, spec.glance, spec.beta == 1
        regions = range(len(spec.regions))
        draws = KeyedRandom(seed, "epiphany wait")
        self._waits = [geometric_wait(spec.beta, draws.toss(k)) for k in regions]
        self._tried: list[set[int] | None] = [set() for _ in regions]
        """Each region has the items that got ⊥ there, or None once it is known."""

    def lift(self, spots: Collection[int]) -> None:
        """An epiphany that a fork brings about is like any other."""
        for spot in spots:
            self._tried[spot] = None

    def change_beta(self, beta: float) -> None:
        """The wait has no memory, so what is left of it can be drawn afresh."""
        self._beta, draws = beta, KeyedRandom(self._seed, "epiphany wait after a fork")
        self._waits = [
            len(tried or ()) + geometric_wait(beta, draws.toss(k))
            for k, tried in enumerate(self._tried)
        ]

    def _show(self, items: tuple[int, ...]) -> int | None:
        """Each item shortens the wait in its region. A screenful brings at most one epiphany."""
        self._waits = waits = list(self._waits)
        for item in items:
            block = self._data.block_of(item)
            spot = self._judge(block).owners[item - block.first]
            if spot != OUTSIDE and (tried := self._tried[spot]) is not None:
                waits[spot] -= self._glance
                if len(tried) > waits[spot]:
                    self._tried[spot] = None
                    return spot
        return None

    def _in_blind_spot(self, question: Ask, label: int, spot: int) -> Query:
        item, labeller, tried = question.item, question.labeller, self._tried[spot]
        if tried is None:
            return Query(item, label, labeller)
        if len(tried) + 1 > self._waits[spot] and item not in tried:
            self._tried[spot] = None
            return Query(item, label, labeller, epiphany=spot)
        tried.add(item)
        return Query(item, ABSTAIN, labeller)

    def pattern(self) -> Bools:
        return self._data.pool.labels == NO_CLASS if self._is_ordinary else super().pattern()

    def copy(self) -> Self:
        twin = super().copy()
        twin._tried = [None if tried is None else set(tried) for tried in self._tried]
        return twin


def geometric_wait(beta: float, draw: float) -> float:
    """The wait is exponential. Its whole part counts the coins of chance β that fail at first."""
    if beta == 1:
        return 0
    return log(draw) / log1p(-beta) if beta > 1e-300 else inf
