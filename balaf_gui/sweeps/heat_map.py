"""A sweep over two axes as a heat map: one learner's measure, or who wins and by how much."""

from typing import NamedTuple

import numpy as np

from balaf_gui.core.arrays import Bools, Floats, Ints
from balaf_gui.sweeps.labels import MIN_FOR_A_BAND
from balaf_gui.sweeps.summary import Summary, merit, statistics

TIE = -1


class HeatMap(NamedTuple):
    """Each array has an entry for each setting."""

    values: Floats
    """These are the learner's results, or the winner's mean margins over the runner-up."""
    winners: Ints | None
    """Each is a learner or `TIE`. A map of one learner has none."""
    capped: Bools
    """Some run that the cell depends on had a goal, and stopped short."""
    trials: Ints
    is_known: Bools
    """These settings have enough trials to be shown."""

    @classmethod
    def of(cls, summary: Summary, learner: int | None = None) -> "HeatMap":
        trials = np.count_nonzero(~np.isnan(summary.values[:, :, 0]), axis=0)
        is_known = trials >= min(MIN_FOR_A_BAND, summary.plan.trials)
        if learner is None and summary.plan.learners > 1:
            capped = np.asarray(summary.capped.any(axis=(0, 2)))
            return cls(*_contest(summary), capped, trials, is_known)
        capped = np.asarray(summary.capped[:, :, learner or 0].any(axis=0))
        return cls(summary.centre[:, learner or 0], None, capped, trials, is_known)


def _contest(summary: Summary) -> tuple[Floats, Ints]:
    """A learner wins if its paired 95% interval against every other lies wholly on its side."""
    merits = merit(summary.values, summary.measure)
    means = np.nan_to_num(statistics(merits).mean, nan=-np.inf)
    best = means.argmax(axis=1)
    ahead = statistics(np.take_along_axis(merits, best[None, :, None], axis=2) - merits)
    is_rival = (np.arange(merits.shape[2]) != best[:, None]) & np.isfinite(means)
    margins = np.min(ahead.mean, axis=1, where=is_rival, initial=np.inf)
    is_clear = np.all(ahead.low > 1e-9, axis=1, where=is_rival) & is_rival.any(axis=1)
    return np.where(np.isfinite(margins), margins, np.nan), np.where(is_clear, best, TIE)
