"""What a chart shows, in the data's own units: scales, series, marks and rules."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from math import isfinite
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtGui import QColor, QPainter, QPen

from balaf_gui.core.arrays import Floats, Span
from balaf_gui.ui.widgets.painting import Colours


class Scale(NamedTuple):
    title: str = ""
    span: Span | None = None
    """If left out, the axis holds all the data."""
    unit: str = ""
    step: float = 0.0
    """Ticks are at least this far apart."""
    log: bool | None = None
    """None means that a logarithmic axis would make no sense. Otherwise the user may switch."""
    ticks: Sequence[float] | None = None
    """If left out, they stand at round numbers. With none at all there is no axis."""
    names: Mapping[float, str] = {}
    """These places stand for something else than their number."""

    def words(self, value: float, digits: int = 3) -> str:
        number = f"{value:,.0f}" if abs(value) >= 10**digits - 0.5 else f"{value + 0:,.{digits}g}"
        return self.names.get(value, number + self.unit)


class Series(NamedTuple):
    """A curve, a band between `low` and `high`, or both. `xs` must rise."""

    name: str
    """A series with no name has no read-out and is not saved."""
    xs: Floats
    ys: Floats | None = None
    pen: QPen | None = None
    low: Floats | None = None
    high: Floats | None = None
    fill: QColor | None = None
    label: str = ""
    """It is written beside the curve, where it covers least."""
    label_size: int = 11
    keys: Sequence[Any] | None = None
    """A click near a point picks its key."""
    note: str = ""


class Marks(NamedTuple):
    name: str
    xs: Floats
    ys: Floats
    draw: Callable[[QPainter, Floats], object]
    """It gets the marks' places in pixels."""
    keys: Sequence[Any] | None = None
    words: Callable[[int], str] | None = None
    """This gives a mark's read-out, in place of its name and place."""
    values: Floats | None = None
    """Marks that stand for a third number have this."""
    reach: float = 12

    @classmethod
    def at(cls, name: str, places: Any, draw: Callable[[QPainter, Floats], object]) -> "Marks":
        xs, ys = np.reshape(places, (-1, 2)).T
        return cls(name, xs, ys, draw)


class RuleLine(NamedTuple):
    """A line across the whole chart, at one value of "x" or "y"."""

    axis: str
    value: float
    pen: QPen
    words: str = ""
    size: int = 11
    is_low: bool = False
    """The words of an upright rule stand at its foot."""


class ChartData(NamedTuple):
    x: Scale
    y: Scale
    series: Sequence[Series] = ()
    marks: Sequence[Marks] = ()
    rules: Sequence[RuleLine] = ()
    field: Colours | None = None
    """This image fills the scales' spans, with its first row at the bottom."""
    regions: Callable[[QPainter, Any], object] | None = None
    """It paints beneath the marks, and gets the chart's `Panel`."""
    titled: str = "xy"
    """These axes have their titles beside them."""
    grid: str = "y"
    left: int = 0
    """The y axis takes at least this width."""
    text_size: int = 11

    def values(self, axis: str) -> Floats:
        drawn: list[Series | Marks] = [*self.series, *self.marks]
        own = [each.xs if axis == "x" else each.ys for each in drawn]
        own += [edge for each in self.series for edge in (each.low, each.high) if axis == "y"]
        found = np.concatenate([[], *(each for each in own if each is not None)])
        return found[np.isfinite(found)]

    def table(self) -> tuple[list[str], Iterator[list[object]]]:
        """Return the header and rows of all that has a name, with the bands' edges."""
        titles = [
            f"{s.title or axis} ({s.unit})".removesuffix(" ()")
            for axis, s in zip("xy", self[:2], strict=True)
        ]
        columns: list[tuple[Any, ...]] = [
            (s.name, s.xs, s.ys, s.low, s.high, None) for s in self.series
        ]
        columns += [(m.name, m.xs, m.ys, None, None, m.values) for m in self.marks]
        names: tuple[Mapping[float, str], ...] = self.x.names, self.y.names, {}, {}, {}

        def rows() -> Iterator[list[object]]:
            for name, *own in (each for each in columns if each[0]):
                for index in range(len(own[0])):
                    cells = (np.nan if each is None else float(each[index]) for each in own)
                    pairs = zip(cells, names, strict=True)
                    yield [name, *(n.get(v, v) if isfinite(v) else "" for v, n in pairs)]

        return ["series", *titles, "low", "high", "value"], rows()


def scattered(count: int) -> Floats:
    """Return heights from −½ to ½ that keep the dots of a strip apart."""
    return (np.arange(count) * 0.6180339887 + 0.5) % 1 - 0.5
