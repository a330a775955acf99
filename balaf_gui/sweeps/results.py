import copy

import numpy as np

from balaf_gui.core.arrays import Bools, Floats
from balaf_gui.core.events import DONE, Stopped
from balaf_gui.core.measures import AREAS
from balaf_gui.engine.confusion import OF_CONFUSION
from balaf_gui.sweeps.plan import Plan, shown
from balaf_gui.sweeps.regret import REGRETS
from balaf_gui.sweeps.trials import Outcome

STORED = ("queries", "abstentions", "accuracy", "auac")
STOPS = tuple(kind.value for kind in Stopped)


class Results:
    """The results are arrays over (trial, setting, learner). An unfinished run is NaN."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self._table = np.full((plan.units, plan.learners, len(STORED) + 1), np.nan)
        self._more: dict[tuple[int, int], dict[str, float]] = {}
        """These are the further measures, by unit and learner."""
        self.curves: dict[int, list[Floats]] = {}
        """Each learner of a unit has the rows of a `Curve`, or in a folder of `thin_curves`."""
        self.failures: dict[int, str] = {}
        self.notices: tuple[str, ...] = ()
        self.trials_held = 0
        """If results from beyond the plan were added, this is how many trials they reach."""

    def add(self, results: list[tuple[int, list[Outcome] | str]]) -> None:
        for unit, outcomes in results:
            if isinstance(outcomes, str):
                self.failures[unit] = outcomes
            elif unit >= len(self._table):
                self.trials_held = max(self.trials_held, unit // len(self.plan.settings) + 1)
            else:
                self._add(unit, outcomes)

    def _add(self, unit: int, outcomes: list[Outcome]) -> None:
        rows = [(*outcome[:4], STOPS.index(outcome[4])) for outcome in outcomes]
        self._table[unit, : len(rows)] = rows
        found = [dict(*outcome[5:]) for outcome in outcomes]  # A journal may leave this part out.
        if "curve" in found[0]:
            self.curves[unit] = [np.array(more.pop("curve"), dtype=float) for more in found]
        self._more |= {(unit, learner): more for learner, more in enumerate(found) if more}

    def copy(self) -> "Results":
        twin = copy.copy(self)
        twin._table, twin.failures = self._table.copy(), dict(self.failures)
        twin._more, twin.curves = dict(self._more), dict(self.curves)
        return twin

    @property
    def further_measures(self) -> tuple[str, ...]:
        """Name those that the scenario asks for. The tables give them after the usual ones."""
        others = (name for metric in OF_CONFUSION for name in (metric, AREAS[metric]))
        metrics = () if self.plan.fullest.metric == "accuracy" else others
        regrets = REGRETS if self.plan.document.scenario.sweep.measure in REGRETS else ()
        return (*metrics, *regrets)

    def further(self, name: str) -> Floats:
        """Return a further measure by (trial, setting, learner). It is NaN where a run has none."""
        values = np.full(self._table.shape[:2], np.nan)
        for place, more in self._more.items():
            values[place] = more.get(name, np.nan)
        return values.reshape(self.table.shape[:3])

    @property
    def _done(self) -> Bools:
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

        A capped run needed more queries than it made, so in `queries` it counts as the budget,
        unless a cheap ⊥ let it make even more.
        """
        table, plan = self.table, self.plan
        has_goal = np.zeros(table.shape[1:3], dtype=bool)
        for index, setting in enumerate(plan.settings):
            for learner, spec in enumerate(setting.scenario.learners):
                has_goal[index, learner] = bool(setting.scenario.target) or spec.converges
        stops = table[..., -1]
        capped = has_goal & ~np.isnan(stops) & ~np.isin(stops, [STOPS.index(kind) for kind in DONE])
        values = table[..., STORED.index(name)].copy() if name in STORED else self.further(name)
        if name == "queries":
            budgets = np.array([setting.scenario.budget for setting in plan.settings])
            values = np.where(capped, np.maximum(budgets[:, None], values), values)
        return values, capped

    def describe_failures(self) -> str:
        unit = min(self.failures)
        trial, setting = divmod(unit, len(self.plan.settings))
        values = zip(self.plan.axes, self.plan.settings[setting].values, strict=True)
        where = "".join(f", {path} = {shown(value)}" for path, value in values)
        count = f"{len(self.failures):,} of {self.plan.units:,} trials failed"
        return f"{count}. The first, trial {trial}{where}: {self.failures[unit]}"
