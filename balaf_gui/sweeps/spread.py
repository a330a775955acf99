"""One scenario over many seeds: the band behind each curve, who leads, and a typical seed.

The seeds count from 0 whichever is on stage, so a band holds still while the seed changes.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

import numpy as np

from balaf_gui.core.arrays import Bools, Floats, Ints
from balaf_gui.core.errors import BalafError
from balaf_gui.core.progress import Progress, silent
from balaf_gui.engine.curve import Curve
from balaf_gui.scenario.document import Document
from balaf_gui.sweeps.driver import Trials
from balaf_gui.sweeps.plan import REPEATS, Plan
from balaf_gui.sweeps.results import Results
from balaf_gui.sweeps.summary import has_goal, wins
from balaf_gui.sweeps.trials import Batch

MIN_SEEDS = 10
BAND = (0.1, 0.9)
"""The band runs between these quantiles of the seeds."""
DEAR_SECONDS = 2.0
"""The live band is given up if a seed takes more CPU time than this."""
_ALLOWANCE = 60.0
"""It takes no more seeds after this many seconds of CPU."""
_MEASURES = ("accuracy", "wasted", "auac", "queries")


class Lead(NamedTuple):
    learner: int
    seeds: int
    """In this many seeds, that learner alone was best."""
    measure: str


@dataclass(frozen=True, eq=False)
class Spread:
    """A measure is "accuracy" (a share of 1), "wasted", "auac" or "queries".

    A learner is given by its number. With no query, a figure is for the end of each run.
    """

    seeds: Ints
    queries: Floats
    values: dict[str, Floats]
    """Each measure is shaped (seed, learner, query)."""
    bands: dict[str, Floats]
    """The two that are drawn are shaped (low and high, learner, query)."""
    capped: Bools
    """These runs, by seed and learner, had a goal and stopped short of it."""
    has_goal: bool
    """Every learner stops by itself, so in the end the fewest queries win."""

    @classmethod
    def of(cls, results: Results) -> "Spread":
        seeds = np.array(sorted(results.curves))
        runs = [[Curve(*rows) for rows in results.curves[seed]] for seed in seeds]
        queries = max((curve for own in runs for curve in own), key=lambda c: c.costs[-1]).grid()
        values = {
            measure: np.array([[curve.at(measure, queries) for curve in own] for own in runs])
            for measure in _MEASURES
        }
        bands = {name: np.quantile(values[name], BAND, axis=0) for name in _MEASURES[:2]}
        capped = results.measure("queries")[1][seeds, 0]
        return cls(seeds, queries, values, bands, capped, has_goal(results.plan))

    def at(self, measure: str, query: int | None = None) -> Floats:
        """Return the values by seed and learner, at the last cost kept that is no more."""
        return self.values[measure][:, :, self._count_to(query) - 1]

    def mean(self, measure: str, learner: int, query: int | None = None) -> float:
        return float(self.at(measure, query)[:, learner].mean())

    def band(self, measure: str, learner: int, query: float) -> tuple[Floats, Floats, Floats]:
        """Return the queries up to this one, and the band's low and high edges there."""
        queries = np.append(self.queries[: self._count_to(query - 1e-6)], query)
        low, high = (np.interp(queries, self.queries, e) for e in self.bands[measure][:, learner])
        return queries, low, high

    def wins(
        self, measure: str, query: int | None = None, among: Sequence[int] | None = None
    ) -> list[int]:
        """Count for each learner the seeds in which it alone was best. Ties are not counted."""
        chosen = list(range(self.capped.shape[1]) if among is None else among)
        values, capped = self.at(measure, query)[:, None, chosen], self.capped[:, None, chosen]
        return [round(share * len(self.seeds)) for share in wins(values, capped, measure)[0]]

    def lead(self, among: Sequence[int], query: int, *, is_over: bool = False) -> Lead:
        """Say who is most often ahead: by AUAC so far or, once goals are reached, by queries."""
        by_queries = is_over and self.has_goal
        measure = "queries" if by_queries else "auac"
        counts = self.wins(measure, None if by_queries else query, among)
        return Lead(among[counts.index(max(counts))], max(counts), measure)

    @property
    def typical_seed(self) -> int:
        """This seed ranks nearest to the middle, over all learners and measures together."""
        ends = np.hstack([self.at(measure) for measure in _MEASURES])
        off_centre = np.sign(ends[:, None] - ends[None]).mean(axis=1)
        return int(self.seeds[np.argmin((off_centre**2).sum(axis=1))])

    def _count_to(self, query: float | None) -> int:
        return int(np.searchsorted(self.queries, inf if query is None else query, side="right"))


class SeedTrials(Trials):
    """The band's trials. Those behind a live stage stop when they turn out slow."""

    def __init__(self, document: Document, seeds: int = 0, *, is_live: bool = False) -> None:
        seeds = seeds or REPEATS
        if document.scenario.oracle.is_human:
            raise BalafError("there is no spread over seeds: a person answers only once.")
        super().__init__(Plan.repeats(document.edited([(("seed",), 0)]), seeds))
        self.curved, self._is_live = seeds, is_live
        self.cpu_limit = 3 * DEAR_SECONDS if is_live else inf  # A first batch also reads the data.
        self._cheapest, self._cpu_seconds = inf, 0.0

    def add(self, batch: Batch) -> None:
        super().add(batch)
        if self.results.failures:  # A band without them would flatter the scenario.
            seed = min(self.results.failures)
            raise BalafError(f"seed {seed} fails: {self.results.failures[seed]}")
        if not self._is_live:
            return
        self._cheapest = min(self._cheapest, batch.cpu_seconds / max(len(batch.results), 1))
        self._cpu_seconds += batch.cpu_seconds
        if not batch.results or (self.done > 1 and self._cheapest > DEAR_SECONDS):
            raise BalafError(f"each seed takes over {DEAR_SECONDS:g} s.")
        if self._cpu_seconds > _ALLOWANCE and self.done >= MIN_SEEDS:
            self.waiting.clear()


def measure_spread(document: Document, seeds: int = REPEATS, progress: Progress = silent) -> Spread:
    """Run the seeds here and now. The figures are those of the window's finished band."""
    results = SeedTrials(document, seeds).run(lambda _, done: progress("Running other seeds", done))
    return Spread.of(results)
