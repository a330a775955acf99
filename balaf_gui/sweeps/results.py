"""What a sweep has found so far."""

import copy
from math import isnan

import numpy as np

from balaf_gui.core.arrays import Bools, Floats
from balaf_gui.core.events import DONE, Stopped
from balaf_gui.sweeps.plan import Plan, shown
from balaf_gui.sweeps.trials import Batch, Outcome

MEASURES = ("queries", "abstentions", "accuracy", "auac")
STOPS = tuple(kind.value for kind in Stopped)
_STOP_CODES = {name: code for code, name in enumerate(STOPS)}


class Results:
    """The results are arrays over (trial, setting, learner). An unfinished run is NaN."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self._table = np.full((plan.units, plan.learners, len(MEASURES) + 1), np.nan)
        self.failures: dict[int, str] = {}
        self.trials_held = 0
        """If results from beyond the plan were added, this is how many trials they reach."""

    def add(self, results: list[tuple[int, list[Outcome] | str]]) -> None:
        places, rows = [], []
        for unit, outcomes in results:
            if isinstance(outcomes, str):
                self.failures[unit] = outcomes
            elif unit >= len(self._table):
                self.trials_held = max(self.trials_held, unit // len(self.plan.settings) + 1)
            else:
                for learner, (*numbers, stopped) in enumerate(outcomes):
                    places.append((unit, learner))
                    rows.append((*numbers, _STOP_CODES[stopped]))
        if rows:
            self._table[tuple(np.array(places).T)] = rows

    def copy(self) -> "Results":
        twin = copy.copy(self)
        twin._table, twin.failures = self._table.copy(), dict(self.failures)
        return twin

    def lacking_in(self, other: "Results") -> Batch:
        """Return the results that this has and the other, of the same plan, lacks."""
        units = np.flatnonzero(self._done & ~other._done)
        found: list[tuple[int, list[Outcome] | str]] = [*self.failures.items()]
        for unit, rows in zip(units.tolist(), self._table[units].tolist(), strict=True):
            runs = (row for row in rows if not isnan(row[-1]))
            found.append((unit, [(int(q), int(w), a, b, STOPS[int(s)]) for q, w, a, b, s in runs]))
        return Batch(found, 0.0)

    @property
    def _done(self) -> Bools:
        """Say for each unit whether it has a result."""
        return ~np.isnan(self._table[:, 0, 0])

    @property
    def pending(self) -> list[int]:
        return list(np.flatnonzero(~self._done).tolist())

    @property
    def finished(self) -> int:
        """Count the units with a result or a failure."""
        return int(np.count_nonzero(self._done)) + len(self.failures)

    @property
    def table(self) -> Floats:
        """The axes are trial, setting, learner, and the measures followed by a `STOPS` index."""
        plan = self.plan
        return self._table.reshape(plan.trials, len(plan.settings), plan.learners, -1)

    def measure(self, name: str) -> tuple[Floats, Bools]:
        """Return the values, and which runs were capped: they had a goal, and stopped short.

        A capped run needed more queries than it made, so in `queries` it counts as the budget.
        """
        table, plan = self.table, self.plan
        has_goal = np.zeros(table.shape[1:3], dtype=bool)
        for index, setting in enumerate(plan.settings):
            for learner, spec in enumerate(setting.scenario.learners):
                has_goal[index, learner] = bool(setting.scenario.target) or spec.converges
        stops = table[..., -1]
        capped = has_goal & ~np.isnan(stops) & ~np.isin(stops, [STOPS.index(kind) for kind in DONE])
        values = table[..., MEASURES.index(name)].copy()
        if name == "queries":
            budgets = np.array([setting.scenario.budget for setting in plan.settings])
            values = np.where(capped, budgets[:, None], values)
        return values, capped

    def describe_failures(self) -> str:
        """Describe the first failure, and say how many there are."""
        unit = min(self.failures)
        trial, setting = divmod(unit, len(self.plan.settings))
        values = zip(self.plan.axes, self.plan.settings[setting].values, strict=True)
        where = "".join(f", {path} = {shown(value)}" for path, value in values)
        count = f"{len(self.failures):,} of {self.plan.units:,} trials failed"
        return f"{count}. The first, trial {trial}{where}: {self.failures[unit]}"
