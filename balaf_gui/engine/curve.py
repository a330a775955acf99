"""What is kept of a run's learning curve once the run is gone."""

from math import ceil
from typing import NamedTuple

import numpy as np

from balaf_gui.core.arrays import Floats
from balaf_gui.core.events import ABSTAIN
from balaf_gui.engine.run import Run

MAX_POINTS = 401


def thinned(queries: int, points: int = MAX_POINTS) -> Floats:
    """Return every query from 0 to this one, or at most `points` that are denser early."""
    if queries < points:
        return np.arange(queries + 1.0)
    evenly, early = np.linspace(0, queries, points // 2 + 1), np.geomspace(1, queries, points // 2)
    return np.union1d(evenly.round(), early.round())


class Curve(NamedTuple):
    """These are one run's measures after each of `queries`, which a long run has thinned."""

    queries: Floats
    costs: Floats
    """A curve runs over these. They equal the queries unless ⊥ has a price of its own."""
    accuracy: Floats
    """This is the scenario's metric, if that is not accuracy."""
    wasted: Floats
    auac: Floats
    """Each entry is 100 × the mean accuracy up to that query, counting those thinned out.

    The last is the run's own AUAC, which covers the whole budget if it reached its goal.
    """

    @classmethod
    def of(cls, run: Run) -> "Curve":
        accuracy = np.array(run.curve)
        wasted = np.cumsum([0.0, *(query.reply is ABSTAIN for query in run.queries)])
        costs = np.array(run.costs)
        means = np.cumsum(accuracy[1:] * np.diff(costs)) / costs[1:]
        auac = 100 * np.concatenate([accuracy[:1], means])
        auac[-1] = run.area(run.curve)
        queries = thinned(len(run.queries))
        kept = queries.astype(np.intp)
        return cls(queries, costs[kept], accuracy[kept], wasted[kept], auac[kept])

    def grid(self, points: int = MAX_POINTS) -> Floats:
        """Return whole costs that cover the run."""
        return thinned(ceil(self.costs[-1] - 1e-6), points)

    def at(self, measure: str, queries: Floats) -> Floats:
        """Return "accuracy", "wasted", "auac" or "queries" at these costs.

        A run that has ended keeps its values. Between thinned points it is interpolated.
        """
        return np.asarray(np.interp(queries, self.costs, getattr(self, measure)))
