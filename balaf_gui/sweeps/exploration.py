"""What none, one or two parameters do: the values to try, and an order from coarse to fine."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from balaf_gui.core.arrays import Span
from balaf_gui.core.errors import BalafError, Place, dotted
from balaf_gui.core.spec import Drawn, Parameter, Slider
from balaf_gui.explain.canvas import Canvas
from balaf_gui.oracles.shapes import Interval
from balaf_gui.scenario.differences import leaves
from balaf_gui.scenario.document import Document
from balaf_gui.scenario.edits import parse_place
from balaf_gui.scenario.schema import NOT_RESULTS, ScenarioSpec, SweepSpec
from balaf_gui.sweeps.driver import Trials
from balaf_gui.sweeps.plan import REPEATS, Plan
from balaf_gui.sweeps.summary import MIN_FOR_A_BAND, Summary

POINTS = 9
TRIALS = 30
_WIDE = 30
_NOT_VARIED = {"model", "fork", "unlabelled", "start_from_labels", "items_by"}
"""A learner's own model, its fork, and keys that say how a file is read."""
_UPRIGHT = ("y", "bottom", "top")
_WHOLE_RANGE = 100
"""Bounds that are further apart are only limits, so the values lie around the current one."""

Axis = tuple[str, tuple[Any, ...]]
"""A path, with the values that it takes."""


@dataclass(frozen=True)
class Exploration:
    """The parameters that the window varies, and what it shows of them. With none, only seeds."""

    axes: tuple[Axis, ...] = ()
    """The values and the first seed stay put while the scenario moves among them."""
    trials: int = REPEATS
    seed: int = 0
    measure: str = "auto"
    learner: int | None = None
    """A heat map shows this learner's measure, or else who wins."""

    @classmethod
    def of(cls, plan: Plan) -> "Exploration":
        scenario = plan.document.scenario
        return cls(tuple(plan.axes.items()), plan.trials, scenario.seed, scenario.sweep.measure)

    @classmethod
    def stated_in(cls, document: Document) -> "Exploration":
        """Return a quick version of the scenario's `[sweep]`, or its repeats if it has no axes."""
        spec, preview = document.scenario.sweep, Plan.preview(document)
        trials = spec.preview_trials or max(preview.trials, min(spec.trials, TRIALS))
        return cls.of(replace(preview, trials=trials) if spec.axes else Plan.repeats(document))

    @property
    def paths(self) -> list[str]:
        return [path for path, _ in self.axes]

    def trials_of(self, document: Document) -> Trials:
        plan = Plan(document.edited([(("seed",), self.seed)]), self.trials, dict(self.axes))
        return Trials(plan, coarse_to_fine(plan) if self.axes else None)

    def spec(self, scenario: ScenarioSpec) -> SweepSpec:
        """Return the `[sweep]` table that gives the same picture."""
        if self.paths in ([], [*scenario.sweep.axes]):
            return scenario.sweep.model_copy(update={"measure": self.measure})
        plot = "heat-map" if len(self.axes) == 2 else "curves"
        return SweepSpec.model_validate({"measure": self.measure, "plot": plot, "summary": "mean"})


class Explorable(NamedTuple):
    title: str
    path: str
    help: str
    candidates: Callable[[], list[Any]]

    def axis(self, document: Document) -> Axis:
        """Keep the candidates that this scenario can take."""
        valid = [value for value in self.candidates() if _is_valid(document, self.path, value)]
        values = tuple(value for at, value in enumerate(valid) if value not in valid[:at])
        if len(values) < 2:
            raise BalafError(f"{self.title} can take no other value here.")
        return self.path, values


def is_heat_map(spec: SweepSpec, axes: Collection[str]) -> bool:
    return spec.plot == "heat-map" and len(axes) == 2


def can_explore(place: Place, parameter: Parameter) -> bool:
    has_range = parameter.type in (int, float, bool) or bool(parameter.options)
    is_plain = not (parameter.is_list or parameter.marker(Drawn))
    return has_range and is_plain and place[0] not in (*NOT_RESULTS, "seed", "metric")


def explorable(scenario: ScenarioSpec, canvas: Canvas) -> list[Explorable]:
    """List the parameters that have a range and can change a result, the oracle's first."""
    found = []
    for path, parameter, value, is_table in leaves(scenario):
        place = parse_place(path)
        owner = scenario.captions[int(place[1])] if place[:1] == ("learners",) and place[1:] else ""
        if len(place) > 2 and not owner and (at := [k for k in place if isinstance(k, int)]):
            kind = str(place[len(place) - 2 - place[::-1].index(at[-1])])
            owner = f"{kind.removesuffix('s').capitalize()} {at[-1] + 1}"
        owner = owner or str(place[0]).capitalize()
        if is_table and isinstance(region := value_at(scenario, path), Interval):
            for name, tried in (("place", _places), ("width", _widths)):
                about = f"Each value is the whole region. Only its {name} changes."
                values = partial(tried, region, canvas.x_range)
                found.append(Explorable(f"{owner}: its {name}", path, about, values))
        elif can_explore(place, parameter) and _matters(scenario, canvas, place):
            extent = canvas.y_range if parameter.name in _UPRIGHT else canvas.x_range
            title = f"{owner}: {parameter.label}" if place[1:] else parameter.label
            values = partial(_candidates, parameter, value, extent)
            found.append(Explorable(title, path, parameter.help, values))
    return sorted(
        found, key=lambda each: (not each.path.startswith("oracle"), "." not in each.path)
    )


def _matters(scenario: ScenarioSpec, canvas: Canvas, place: Place) -> bool:
    name, learners, model = str(place[-1]), scenario.learners, scenario.model
    pool_learners = [each for each in learners if not each.reads_a_stream]
    if name == "representation":
        return not canvas.data.is_generated
    if place[0] == "model":
        kernels = model.kernel, model.abstention_kernel
        has_rbf = "rbf" in kernels or (model.kernel == "auto" and bool(canvas.data.axes))
        balafs = [each for each in learners if each.learns_rates]
        users = balafs if "abstention" in dotted(place) else pool_learners
        return bool(users) and model.uses(name) and (has_rbf or name != "gamma")
    if name == "batch_size":
        return bool(pool_learners)
    if name == "glance":
        return any(each.shows_items for each in learners)
    return scenario.learners_use(name) and not _NOT_VARIED & {*place}


def _places(region: Interval, extent: Span) -> list[Any]:
    width = region.high - region.low
    lows = np.linspace(extent[0], extent[1] - width, POINTS)
    return [_interval(region, low, low + width) for low in lows]


def _widths(region: Interval, extent: Span) -> list[Any]:
    middle = (region.low + region.high) / 2
    halves = np.linspace(0.05, 0.45, POINTS) * (extent[1] - extent[0])
    return [_interval(region, middle - half, middle + half) for half in halves]


def _interval(region: Interval, low: float, high: float) -> dict[str, Any]:
    ends = {"low": _rounded(low, digits=3), "high": _rounded(high, digits=3)}
    return {"kind": region.kind, **region.model_dump(exclude_none=True), **ends}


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


def position(values: Sequence[Any], now: Any) -> int:
    """Return the index of the nearest number on an axis, or of the same value, or else 0."""
    if all(type(value) in (int, float) for value in (*values, now)):
        return int(np.abs(np.subtract(values, now, dtype=float)).argmin())
    return next((index for index, value in enumerate(values) if _states(value, now)), 0)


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
    is_known = summary.is_known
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


def _candidates(parameter: Parameter, now: Any, extent: Span) -> list[Any]:
    if parameter.type is bool or parameter.options:
        return list(parameter.options or (False, True))
    least, above, high = parameter.bound("ge"), parameter.bound("gt"), parameter.bound("le")
    low, slider = above if least is None else least, parameter.marker(Slider)
    if slider and slider.log_from:
        has_zero = low == 0
        steps = np.geomspace(slider.log_from, high or 1, POINTS - has_zero)
        values = [0.0] * has_zero + [float(f"{step:.1g}") for step in steps[:-1]] + [steps[-1]]
    elif low is None:
        values = [*np.linspace(*extent, POINTS)]
    elif high is not None and high - low <= _WHOLE_RANGE and least == 0:
        values = [*np.linspace(low, high, POINTS)]
    else:
        middle = now or (16 if parameter.type is int else 1)
        top = 4 * middle if high is None or high - low > _WHOLE_RANGE else high
        values = [*np.geomspace(middle / 8, top, POINTS).clip(low, high)]
    return [round(v) if parameter.type is int else _rounded(v, low, high) for v in values]


def _rounded(value: float, *bounds: float | None, digits: int = 2) -> float:
    return float(value) if value in bounds else round(float(f"{value:.{digits}g}"), 12)


def _is_valid(document: Document, path: str, value: object) -> bool:
    try:
        return bool(Plan(document, 1, {path: (value,)}).settings)
    except BalafError:
        return False


def _states(value: object, now: object) -> bool:
    if isinstance(value, dict):
        return all(getattr(now, key, None) == entry for key, entry in value.items())
    return value == now
