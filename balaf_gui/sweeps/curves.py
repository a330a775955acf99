"""Mean learning curves. A sweep keeps the thinned curves of its first trials, and averages them."""

from typing import NamedTuple

import numpy as np

from balaf_gui.core.arrays import Floats
from balaf_gui.engine.curve import thinned
from balaf_gui.sweeps.plan import Plan
from balaf_gui.sweeps.results import Results
from balaf_gui.sweeps.summary import Statistics, has_goal, statistics
from balaf_gui.sweeps.trials import Outcome

POINTS = 101
MAX_CURVES = 20_000


class MeanCurves(NamedTuple):
    """These are one setting's curves. Each statistic is shaped (query, learner)."""

    queries: Floats
    metric: Statistics
    abstentions: Statistics


def units_with_curves(plan: Plan) -> int:
    """Count the first units, whose curves are kept. They make up whole trials."""
    asked, settings = plan.document.scenario.sweep.curve_trials, len(plan.settings)
    if asked is None:
        asked = 0 if has_goal(plan) else plan.trials
    return settings * min(asked, max(MAX_CURVES // (settings * plan.learners), 1))


def thin_curves(outcomes: list[Outcome]) -> None:
    """Replace each `Curve` by the rows that a journal keeps: cost, the metric and abstentions."""
    for *_, more in outcomes:
        if curve := more.get("curve"):
            costs = curve.grid(POINTS)
            rows = [costs, curve.at("accuracy", costs).round(6), curve.at("wasted", costs)]
            more["curve"] = np.array(rows).tolist()


def mean_curves(results: Results) -> dict[int, MeanCurves]:
    """Return those of each setting that has any. A run that has ended keeps its last values."""
    trials: dict[int, list[list[Floats]]] = {}
    for unit, curves in sorted(results.curves.items()):
        trials.setdefault(unit % len(results.plan.settings), []).append(curves)
    return {setting: _mean(trials[setting]) for setting in sorted(trials)}


def _mean(trials: list[list[Floats]]) -> MeanCurves:
    queries = thinned(int(max(curve[0, -1] for curves in trials for curve in curves)), POINTS)

    def of_row(row: int) -> Statistics:
        values = [[np.interp(queries, c[0], c[row]) for c in curves] for curves in trials]
        return statistics(np.transpose(values, (0, 2, 1)))

    return MeanCurves(queries, of_row(1), of_row(2))
