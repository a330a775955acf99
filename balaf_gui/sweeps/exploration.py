"""What one or two parameters do: the values to try, and an order from coarse to fine."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from balaf_gui.core.arrays import Span
from balaf_gui.core.errors import BalafError, Place, dotted
from balaf_gui.core.spec import Advanced, Drawn, Parameter, Slider
from balaf_gui.scenario.differences import leaves
from balaf_gui.scenario.document import Document
from balaf_gui.scenario.edits import parse_place
from balaf_gui.scenario.schema import NOT_RESULTS, ScenarioSpec, SweepSpec
from balaf_gui.sweeps.driver import Trials
from balaf_gui.sweeps.labels import MIN_FOR_A_BAND
from balaf_gui.sweeps.plan import Plan
from balaf_gui.sweeps.summary import Summary

POINTS = 9
TRIALS = 30
_WIDE = 30
_WHOLE_RANGE = 100
"""Bounds that are further apart are only limits, so the values lie around the current one."""


@dataclass(frozen=True)
class Exploration:
    """This says which parameters are explored beside the stage, and what is shown of them."""

    axes: tuple[tuple[str, tuple[Any, ...]], ...]
    """Each path comes with its values. They stay put while the parameter moves among them."""
    trials: int = TRIALS
    measure: str = "auto"
    learner: int | None = None
    """A heat map shows this learner's measure, or else who wins."""

    @classmethod
    def stated_in(cls, scenario: ScenarioSpec) -> "Exploration | None":
        """Return the heat map that a scenario's `[sweep]` table asks for."""
        spec = scenario.sweep
        with suppress(BalafError):  # The Sweep tab reports a bad path.
            axes = tuple((dotted(parse_place(path)), values) for path, values in spec.axes.items())
            if is_heat_map(spec, spec.axes):
                return cls(axes, spec.trials, spec.measure)
        return None

    @property
    def paths(self) -> list[str]:
        return [path for path, _ in self.axes]

    def trials_of(self, document: Document) -> Trials:
        """The seeds count from 0, as those of the band do."""
        plan = Plan(document.edited([(("seed",), 0)]), self.trials, dict(self.axes))
        return Trials(plan, coarse_to_fine(plan))

    def spec(self, scenario: ScenarioSpec) -> SweepSpec:
        """Return the `[sweep]` table that gives the same picture."""
        if self.axes == tuple(scenario.sweep.axes.items()):
            return scenario.sweep.model_copy(update={"measure": self.measure})
        keys = {"axes": dict(self.axes), "trials": self.trials, "measure": self.measure}
        keys |= {"plot": "heat-map" if len(self.axes) == 2 else "curves", "summary": "mean"}
        return SweepSpec.model_validate(keys)


def is_heat_map(spec: SweepSpec, axes: Collection[str]) -> bool:
    return spec.plot == "heat-map" and len(axes) == 2


def can_explore(place: Place, parameter: Parameter) -> bool:
    has_range = parameter.type in (int, float, bool) or bool(parameter.options)
    return has_range and not parameter.is_list and place[0] not in (*NOT_RESULTS, "seed", "metric")


def explorable(scenario: ScenarioSpec) -> Iterator[tuple[str, Place, Parameter]]:
    """Yield the title, the place and the declaration of each main parameter that has a range."""
    for leaf in leaves(scenario):
        place, parameter = parse_place(leaf.path), leaf.parameter
        is_folded = parameter.marker(Advanced) or parameter.marker(Drawn) or "model" in place[1:]
        is_idle = place[:-1] == ("model",) and not scenario.model.uses(parameter.name)
        is_idle |= not scenario.learners_use(parameter.name)
        if can_explore(place, parameter) and not (leaf.is_table or is_folded or is_idle):
            owner = str(place[0]).capitalize()
            if place[0] == "learners":
                owner = scenario.captions[int(place[1])]
            elif len(place) > 3 and isinstance(place[-2], int):
                owner = f"{str(place[-3]).removesuffix('s').capitalize()} {place[-2] + 1}"
            yield f"{owner}: {parameter.label}" if place[1:] else parameter.label, place, parameter


def value_at(scenario: ScenarioSpec, path: str) -> Any:
    """Return the value at a path, or None if there is none. `*` is the first learner with one."""
    if "*" in path:
        each = (path.replace("*", str(index), 1) for index in range(len(scenario.learners)))
        return next((v for own in each if (v := value_at(scenario, own)) is not None), None)
    value: Any = scenario
    for key in parse_place(path):
        if isinstance(key, int):
            value = value[key] if isinstance(value, tuple) and key < len(value) else None
        else:
            value = getattr(value, key, None)
    return value


def whole_range(
    document: Document, place: Place, parameter: Parameter, extent: Span | None = None
) -> tuple[Any, ...]:
    """Return values along a parameter's range. `extent` is the data's, for a coordinate."""
    path = dotted(place)
    tried = _candidates(parameter, value_at(document.scenario, path), extent)
    values = tuple(value for value in dict.fromkeys(tried) if _is_valid(document, path, value))
    if len(values) < 2:
        raise BalafError(f"{parameter.title} can take no other value here.")
    return values


def position(values: Sequence[Any], now: Any) -> float | None:
    """Say where a value stands among an axis's, counted from 0, or None if it is not on it."""
    for index, value in enumerate(values):
        if value == now or (isinstance(value, dict) and _states(value, now)):
            return index
    if not all(type(value) in (int, float) for value in (*values, now)):
        return None
    order = np.argsort(values)
    rising = np.array(values, dtype=float)[order]
    return float(np.interp(now, rising, order)) if rising[0] <= now <= rising[-1] else None


def coarse_to_fine(plan: Plan) -> list[int]:
    """Order the units: first a few trials of the ends and middles, then of the settings between.

    After that every setting gains one trial at a time.
    """
    count, first = len(plan.settings), min(MIN_FOR_A_BAND, plan.trials)
    depths = np.meshgrid(*(_depths(len(values)) for values in plan.axes.values()), indexing="ij")
    settings = np.argsort(np.max(depths, axis=0), axis=None, kind="stable").tolist()
    early = [trial * count + setting for setting in settings for trial in range(first)]
    return [*early, *range(first * count, plan.units)]


def settled(summary: Summary) -> Summary:
    """Leave out the settings with so few trials that their error would flatten the picture.

    For the same reason, results that span a wide range get a logarithmic scale.
    """
    trials = np.count_nonzero(~np.isnan(summary.values), axis=0)
    is_known = trials >= min(MIN_FOR_A_BAND, summary.plan.trials)
    centre, low, high = np.where(is_known, [summary.centre, summary.low, summary.high], np.nan)
    known, spec = centre[is_known], summary.spec
    if len(known) and known.max() >= _WIDE * known.min() > 0:
        spec = spec.model_copy(update={"y_scale": "log"})
    return replace(summary, spec=spec, centre=centre, low=low, high=high)


def _depths(count: int) -> list[int]:
    """Number each index by the halving that reaches it. The ends have 0."""
    depths, spans = [0] * count, [(0, count - 1, 1)]
    for low, high, depth in spans:
        if high - low > 1:
            depths[middle := (low + high) // 2] = depth
            spans += [(low, middle, depth + 1), (middle, high, depth + 1)]
    return depths


def _candidates(parameter: Parameter, now: Any, extent: Span | None) -> list[Any]:
    if parameter.type is bool or parameter.options:
        return list(parameter.options or (False, True))
    least, above, high = parameter.bound("ge"), parameter.bound("gt"), parameter.bound("le")
    low, slider = above if least is None else least, parameter.marker(Slider)
    if slider and slider.log_from:
        has_zero = low == 0
        steps = np.geomspace(slider.log_from, high or 1, POINTS - has_zero)
        values = [0.0] * has_zero + [float(f"{step:.1g}") for step in steps[:-1]] + [steps[-1]]
    elif low is None:
        reach = max(abs(now or 0), 1)
        start, stop = extent or (-2 * reach, 2 * reach)
        values = [*np.linspace(start, stop, POINTS)]
    elif high is not None and high - low <= _WHOLE_RANGE and least == 0:
        values = [*np.linspace(low, high, POINTS)]
    else:
        middle = now or (16 if parameter.type is int else 1)
        top = 4 * middle if high is None or high - low > _WHOLE_RANGE else high
        values = [*np.geomspace(middle / 8, top, POINTS).clip(low, high)]
    return [round(v) if parameter.type is int else _rounded(v, low, high) for v in values]


def _rounded(value: float, *bounds: float | None) -> float:
    return float(value) if value in bounds else round(float(f"{value:.2g}"), 12)


def _is_valid(document: Document, path: str, value: object) -> bool:
    try:
        return bool(Plan(document, 1, {path: (value,)}).settings)
    except BalafError:
        return False


def _states(table: dict[str, Any], spec: object) -> bool:
    return all(getattr(spec, key, None) == value for key, value in table.items())
