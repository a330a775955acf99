"""Mouse gestures on a map, as edits of the scenario. Coordinates are the data's own."""

from collections.abc import Sequence
from math import floor, hypot, log10
from typing import NamedTuple

import numpy as np

from balaf_gui.core.arrays import Floats
from balaf_gui.core.errors import BalafError, Place
from balaf_gui.core.stroke_points import MAX_STROKE_POINTS, centres
from balaf_gui.datasets.plane import Plane
from balaf_gui.learners.by_hand import ByHand
from balaf_gui.oracles.shapes import (
    OPPOSITE,
    Disc,
    Interval,
    Painted,
    Rectangle,
    RegionalSpec,
    Shape,
)
from balaf_gui.scenario.schema import ScenarioSpec

Point = tuple[float, float]
Changes = list[tuple[Place, object]]
_SIDES = {"low": 0, "high": 0, "left": 0, "right": 0, "x": 0, "bottom": 1, "top": 1, "y": 1}


class Grip(NamedTuple):
    region: int
    shape: Shape
    edges: tuple[str, ...]
    """A drag changes these keys. With none, it moves the whole shape."""


def shapes_of(scenario: ScenarioSpec) -> list[tuple[int, Shape]]:
    regions = scenario.oracle.regions if isinstance(scenario.oracle, RegionalSpec) else ()
    return [(index, each) for index, each in enumerate(regions) if isinstance(each, Shape)]


def grip_at(scenario: ScenarioSpec, point: Point, reach: Point) -> Grip | None:
    """Find an edge within reach, or else a region's inside."""
    grips = []
    for index, shape in shapes_of(scenario):
        depth, edges = float(shape.depth(np.array([point]))[0]), []
        if isinstance(shape, Disc):
            edges = ["radius"] if abs(depth) <= max(reach) else []
        elif isinstance(shape, Interval | Rectangle) and depth >= -max(reach):
            for low in OPPOSITE.keys() & type(shape).model_fields:
                at, near = point[_SIDES[low]], reach[_SIDES[low]]
                side = min((low, OPPOSITE[low]), key=lambda key: abs(getattr(shape, key) - at))
                edges += [side] if abs(getattr(shape, side) - at) <= near else []
        if edges or depth >= 0:
            grips.append(Grip(index, shape, tuple(sorted(edges))))
    return min(grips, key=lambda grip: not grip.edges, default=None)


def dragged(grip: Grip, start: Point, now: Point, pixel: Point) -> Changes:
    """Move or resize a shape. The numbers are rounded to `pixel`, the size of a pixel."""
    shape, shift = grip.shape, np.subtract(now, start)
    values: dict[str, object] = {}
    if isinstance(shape, Painted):
        values["dabs"] = _flat(centres(shape.dabs) + shift, pixel)
    elif isinstance(shape, Disc) and grip.edges:
        radius = hypot(now[0] - shape.x, now[1] - shape.y)
        values["radius"] = _rounded(max(radius, 2 * pixel[0]), pixel[0])
    else:
        keys = {key: getattr(shape, key) for key in _SIDES if key in type(shape).model_fields}
        for key in grip.edges or keys:
            keys[key] = _rounded(keys[key] + shift[_SIDES[key]], pixel[_SIDES[key]])
        for low in OPPOSITE.keys() & keys:  # An edge may be dragged past the other.
            keys[low], keys[OPPOSITE[low]] = sorted((keys[low], keys[OPPOSITE[low]]))
        values |= keys
    return [(("oracle", "regions", grip.region, key), value) for key, value in values.items()]


def new_region(
    scenario: ScenarioSpec, start: Point, end: Point, pixel: Point, *, on_line: bool
) -> Changes:
    (left, right), (bottom, top) = (
        sorted(_rounded(point[axis], pixel[axis]) for point in (start, end)) for axis in (0, 1)
    )
    if on_line:
        return _with_region(scenario, {"kind": "interval", "low": left, "high": right})
    sides = {"left": left, "right": right, "bottom": bottom, "top": top}
    return _with_region(scenario, {"kind": "rectangle", **sides})


def painted_region(
    scenario: ScenarioSpec, stroke_points: Sequence[Point], radius: Point, pixel: Point
) -> Changes:
    dabs = _flat(stroke_points, pixel)
    table = {"kind": "painted", "dabs": dabs, "radius": _rounded(radius[0], pixel[0])}
    stretch = float(f"{radius[1] / radius[0]:.3g}")
    return _with_region(scenario, table | ({} if stretch == 1 else {"stretch": stretch}))


def painted_data(
    scenario: ScenarioSpec, paint: str, stroke_points: Sequence[Point], radius: float, pixel: Point
) -> Changes:
    if not isinstance(scenario.dataset, Plane):
        raise BalafError("data can be painted only on the dataset Plane.")
    dabs = _flat(stroke_points, pixel)
    table = {"paint": paint, "dabs": dabs, "radius": _rounded(radius, pixel[0])}
    return [(("dataset", "strokes", len(scenario.dataset.strokes)), table)]


def erased(scenario: ScenarioSpec, stroke_points: Sequence[Point], radius: Point) -> Changes:
    """Remove the painted dabs under the brush, and any other region that it touches."""
    brush, changes = np.array(stroke_points), Changes()

    def wipe(place: Place, own: tuple[float, ...]) -> None:
        apart = np.linalg.norm((centres(own)[:, None] - brush) / radius, axis=2).min(axis=1)
        if (left := centres(own)[apart > 1].ravel().tolist()) != list(own):
            changes.append(((*place, "dabs"), left) if left else (place, None))

    strokes = scenario.dataset.strokes if isinstance(scenario.dataset, Plane) else ()
    for index, stroke in enumerate(strokes):
        wipe(("dataset", "strokes", index), stroke.dabs)
    for index, shape in shapes_of(scenario):
        if isinstance(shape, Painted):
            wipe(("oracle", "regions", index), shape.dabs)
        elif shape.depth(brush).max() >= 0:
            changes.append((("oracle", "regions", index), None))
    return changes[::-1]  # A removal renumbers what follows it.


def chosen(scenario: ScenarioSpec, item: int, query: int) -> tuple[Changes, int, int]:
    """Ask this item next, in place of later choices. Return the edits, learner and query count."""
    by_hand = (
        (k, s) for k, s in enumerate(scenario.learners) if isinstance(s, ByHand) and not s.fork
    )
    index, own = next(by_hand, (len(scenario.learners), None))
    if own is None:
        return [(("learners", index), {"kind": ByHand.kind, "items": [item]})], index, 1
    items = list(own.items[:query])
    if len(items) >= scenario.queries_afforded:
        raise BalafError(f"your budget of {scenario.budget:,} is spent.")
    if item in items:
        raise BalafError("you have asked about that item already.")
    return [(("learners", index, "items"), [*items, item])], index, len(items) + 1


def _with_region(scenario: ScenarioSpec, table: dict[str, object]) -> Changes:
    oracle = scenario.oracle
    if oracle.is_human:
        raise BalafError("you are the oracle here, so there are no blind regions to draw.")
    if oracle.is_crowd:
        raise BalafError(
            "in a crowd each labeller has regions of their own. Edit them under Oracle."
        )
    if isinstance(oracle, RegionalSpec):
        return [(("oracle", "regions", len(oracle.regions)), table)]
    return [(("oracle", "kind"), "regions"), (("oracle", "regions"), [table])]


def _rounded(value: float, pixel: float) -> float:
    return round(float(value), -floor(log10(pixel))) + 0.0


def _flat(stroke_points: Sequence[Point] | Floats, pixel: Point) -> list[float]:
    dabs = stroke_points[:MAX_STROKE_POINTS]
    return [_rounded(dab[axis], pixel[axis]) for dab in dabs for axis in (0, 1)]
