"""Statistics over the trials, for the plot and for summary.csv."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from balaf_gui.core.arrays import Bools, Floats
from balaf_gui.scenario.schema import SweepSpec
from balaf_gui.sweeps.plan import Plan
from balaf_gui.sweeps.results import Results


class Statistics(NamedTuple):
    """Each statistic is shaped (setting, learner), and is NaN where there are too few trials."""

    trials: Floats
    mean: Floats
    low: Floats
    high: Floats
    """`low` and `high` are the ends of Student's 95% confidence interval for the mean."""
    lower_quartile: Floats
    median: Floats
    upper_quartile: Floats


def statistics(values: Floats) -> Statistics:
    """Compute the statistics over the first axis, leaving out NaN."""
    count = np.count_nonzero(~np.isnan(values), axis=0)
    some, several = np.where(count > 0, count, np.nan), np.where(count > 1, count - 1, np.nan)
    mean = np.nansum(values, axis=0) / some
    variance = np.nansum((values - mean) ** 2, axis=0) / several
    half = stdtrit(several, 0.975) * np.sqrt(variance / some)
    ordered = np.sort(values, axis=0)

    def quantile(share: float) -> Floats:
        at = share * np.maximum(count - 1, 0)
        neighbours = np.array([np.floor(at), np.ceil(at)], dtype=int)
        below, above = np.take_along_axis(ordered, neighbours, 0)
        return below + (above - below) * (at % 1)

    quartiles = map(quantile, (0.25, 0.5, 0.75))
    return Statistics(count.astype(float), mean, mean - half, mean + half, *quartiles)


def wins(values: Floats, capped: Bools, measure: str) -> Floats:
    """Return, by (setting, learner), the share of trials in which that learner alone was best."""
    merit = values if measure in ("auac", "accuracy") else -values
    merit = np.where(np.isnan(merit) | (capped & (measure == "queries")), -np.inf, merit)
    is_best = (merit >= merit.max(axis=2, keepdims=True) - 1e-9) & np.isfinite(merit)
    alone = is_best & (is_best.sum(axis=2, keepdims=True) == 1)
    return alone.sum(axis=0) / np.maximum(np.count_nonzero(~np.isnan(values), axis=0), 1)


@dataclass(frozen=True, eq=False)
class Summary:
    """This is one measure of a sweep, as plotted. It shares nothing with the running sweep."""

    plan: Plan
    spec: SweepSpec
    measure: str
    by_median: bool
    values: Floats
    capped: Bools
    """The values and `capped` are shaped (trial, setting, learner)."""
    centre: Floats
    low: Floats
    high: Floats
    wins: Floats
    """These four arrays are shaped (setting, learner)."""

    @property
    def trials_done(self) -> int:
        """Count the finished trials of the setting that is furthest on."""
        return int(np.count_nonzero(~np.isnan(self.values[:, :, 0]), axis=0).max())

    @classmethod
    def of(cls, results: Results, spec: SweepSpec) -> "Summary":
        scenario = results.plan.settings[0].scenario
        to_a_goal = scenario.target or all(learner.converges for learner in scenario.learners)
        measure = spec.measure if spec.measure != "auto" else "queries" if to_a_goal else "auac"
        has_target = scenario.target is not None
        by_median = has_target if spec.summary == "auto" else spec.summary == "median"
        values, capped = results.measure(measure)
        found = statistics(values)
        quartiles = found.median, found.lower_quartile, found.upper_quartile
        band, won = quartiles if by_median else found[1:4], wins(values, capped, measure)
        return cls(results.plan, spec, measure, by_median, values, capped, *band, won)
