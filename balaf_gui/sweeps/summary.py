"""Statistics over the trials, for the plot and for summary.csv."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from balaf_gui.core.arrays import Bools, Floats, Ints
from balaf_gui.core.measures import MEASURES, under
from balaf_gui.scenario.schema import SweepSpec
from balaf_gui.sweeps.plan import Plan
from balaf_gui.sweeps.regret import REGRETS, TERMS
from balaf_gui.sweeps.results import Results

MIN_FOR_A_BAND = 5
"""With fewer trials, a band is so wide that it would flatten the curves."""
TIE = -1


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


def has_goal(plan: Plan) -> bool:
    """Say whether the runs stop at a goal, so that their queries are the thing to compare."""
    scenario = plan.settings[0].scenario
    return bool(scenario.target) or all(learner.converges for learner in scenario.learners)


def repeats(results: Results) -> Bools:
    """Say, by (setting, learner), whether several trials all had the very same outcome."""
    table = results.table
    same = (np.fmin.reduce(table) == np.fmax.reduce(table)).all(axis=-1)
    return np.asarray(same & (np.count_nonzero(~np.isnan(table[..., 0]), axis=0) > 1))


def wins(values: Floats, capped: Bools, measure: str) -> Floats:
    """Return, by (setting, learner), the share of trials in which that learner alone was best."""
    is_out = np.isnan(values) | (capped & (measure == "queries"))
    merits = np.where(is_out, -np.inf, MEASURES[measure].direction * values)
    is_best = (merits >= merits.max(axis=2, keepdims=True) - 1e-9) & ~is_out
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
    repeats: Bools
    """These five arrays are shaped (setting, learner)."""
    regret_bounds: Floats | None
    """If the measure is a regret, these are Theorem 5's terms for each of the values."""

    @classmethod
    def of(cls, results: Results, spec: SweepSpec | None = None) -> "Summary":
        spec = spec or results.plan.document.scenario.sweep
        scenario = results.plan.settings[0].scenario
        usual = "queries" if has_goal(results.plan) else "auac"
        asked = usual if spec.measure == "auto" else spec.measure
        measure = under(scenario.metric, asked).name
        has_target = scenario.target is not None
        by_median = has_target if spec.summary == "auto" else spec.summary == "median"
        values, capped = results.measure(measure)
        found = statistics(values)
        quartiles = found.median, found.lower_quartile, found.upper_quartile
        band, won = quartiles if by_median else found[1:4], wins(values, capped, measure)
        terms = np.stack([*map(results.further, TERMS)], axis=-1) if measure in REGRETS else None
        rest = *band, won, repeats(results), terms
        return cls(results.plan, spec, measure, by_median, values, capped, *rest)

    @property
    def trials(self) -> Ints:
        """Count the finished trials, by (setting, learner)."""
        return np.count_nonzero(~np.isnan(self.values), axis=0)

    @property
    def trials_done(self) -> int:
        return int(self.trials.max())

    @property
    def is_known(self) -> Bools:
        """Say, by (setting, learner), whether there are enough trials to show."""
        return self.trials >= min(MIN_FOR_A_BAND, self.plan.trials)

    def leads(self) -> tuple[Ints, Statistics]:
        """Return each setting's learner with the best mean, and its paired lead over each one."""
        merits = MEASURES[self.measure].direction * self.values
        if self.measure == "queries":  # With a cheap ⊥, a capped run may be the shortest.
            merits = np.where(self.capped, np.fmin.reduce(merits, axis=2, keepdims=True), merits)
        best = np.nan_to_num(statistics(merits).mean, nan=-np.inf).argmax(axis=1)
        return best, statistics(np.take_along_axis(merits, best[None, :, None], axis=2) - merits)

    def winners(self) -> tuple[Ints, Floats]:
        """Return each setting's winner or `TIE`, and the mean lead over the runner-up.

        A learner wins if its paired 95% interval against every other lies wholly on its side.
        """
        best, lead = self.leads()
        is_rival = (np.arange(self.plan.learners) != best[:, None]) & np.isfinite(lead.mean)
        margins = np.fmin.reduce(lead.mean, axis=1, where=is_rival, initial=np.nan)
        is_clear = np.all(lead.low > 1e-9, axis=1, where=is_rival) & is_rival.any(axis=1)
        return np.where(is_clear, best, TIE), margins
