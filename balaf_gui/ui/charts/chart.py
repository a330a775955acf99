"""The one chart. It serves the stage, sweeps, the class view and the debrief."""

from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGraphicsItem, QGraphicsPathItem, QGraphicsWidget

from balaf_gui.core.arrays import Floats, Span
from balaf_gui.explain.viewport import ChartView
from balaf_gui.ui.charts.chart_data import ChartData, RuleLine, Scale, Series
from balaf_gui.ui.charts.curve_labels import paint_labels
from balaf_gui.ui.charts.panel import TITLE, Axis, CurveItem, Panel
from balaf_gui.ui.widgets import painting, theme

_MAX_POINTS, _MAX_EDGE_POINTS = 600, 130
_MAX_READ = 8
"""With more series than this, the read-out gives only the nearest."""


class Readout(NamedTuple):
    words: str
    pixel: QPointF
    key: Any = None


class Chart(QGraphicsWidget):
    def __init__(self, parent: QGraphicsItem) -> None:
        super().__init__(parent)
        self.plot, self.across, self.up = Panel(self), Axis("bottom", self), Axis("left", self)
        self.name, self.view, self.shown = "", ChartView(), ChartData(Scale(), Scale())
        self.curves: list[CurveItem] = []
        self._bands: list[QGraphicsPathItem] = []
        self._laid_out: object = None

    def display(self, name: str, data: ChartData, view: ChartView) -> None:
        x, y = (
            scale._replace(log=not scale.log)
            if axis in view.switched and scale.log is not None
            else scale
            for axis, scale in (("x", data.x), ("y", data.y))
        )
        self.name, self.view, self.shown = name, view, data._replace(x=x, y=y)
        spans = _span(x, data, "x"), _span(y, data, "y")
        self._lay_out(*view.viewport.within(*spans))
        self.plot.field.display(data.field, *spans)
        self._show_series([s for s in data.series if s.pen], [s for s in data.series if s.fill])
        self.plot.layer.display(self._paint_marks)

    def read(self, pixel: QPointF) -> Readout | None:
        """Say what lies at a point of the panel: a mark, or else the series there."""
        data, at, found = self.shown, (pixel.x(), pixel.y()), []
        for marks in (each for each in data.marks if each.name and len(each.xs)):
            places = self.plot.pixels(marks.xs, marks.ys)
            gaps = np.nan_to_num(np.hypot(*(places - at).T), nan=np.inf)
            if gaps[index := int(gaps.argmin())] <= marks.reach:
                found.append((gaps[index], index, marks, places[index]))
        if not found:
            return self._read_series(pixel)
        _, index, marks, place = min(found, key=lambda each: each[0])
        pairs = (data.x, marks.xs[index]), (data.y, marks.ys[index])
        lines = (f"{scale.title}: {scale.words(value)}" for scale, value in pairs if scale.title)
        words = marks.words(index) if marks.words else "\n".join([marks.name, *lines])
        return Readout(words, QPointF(*place), marks.keys[index] if marks.keys else None)

    def _read_series(self, pixel: QPointF) -> Readout | None:
        data, panel = self.shown, self.plot
        if not (named := [each for each in data.series if each.name and len(each.xs)]):
            return None
        xs = np.concatenate([each.xs for each in named])
        x = xs[np.abs(panel.pixels(xs, xs)[:, 0] - pixel.x()).argmin()]
        named = [each for each in named if each.xs[0] <= x <= each.xs[-1]]

        def place(series: Series) -> QPointF:
            values = next(each for each in (series.ys, series.high) if each is not None)
            return QPointF(*panel.pixels([x], [np.interp(x, series.xs, values)])[0])

        def line(series: Series) -> str:
            y, low, high = (
                np.nan if each is None else float(np.interp(x, series.xs, each))
                for each in (series.ys, series.low, series.high)
            )
            band = f" ({data.y.words(low)} to {data.y.words(high)})" if np.isfinite(low) else ""
            figures = data.y.words(y) + band if np.isfinite(y) else band.strip(" ()")
            return f"{series.name}: {figures}\n{series.note}".strip()

        nearest = min(
            named,
            key=lambda each: (not each.keys, each.ys is None, abs(place(each).y() - pixel.y())),
        )
        lines = map(line, named if len(named) <= _MAX_READ else [nearest])
        key = nearest.keys[int(np.searchsorted(nearest.xs, x))] if nearest.keys else None
        words = "\n".join([f"{data.x.title}: {data.x.words(x)}", *lines])
        return Readout(words, place(nearest), key)

    def _lay_out(self, across: Span, up: Span) -> None:
        data, area, panel = self.shown, self.rect(), self.plot
        look = area, across, up, data.x, data.y, data[-4:], theme.current().name
        if look == self._laid_out:
            return
        self._laid_out, size = look, data.text_size
        has_x, has_y = (scale.ticks is None or len(scale.ticks) > 0 for scale in data[:2])
        titles = [
            scale.title * (axis in data.titled) for axis, scale in zip("xy", data[:2], strict=True)
        ]
        top, below = 5 * has_y, (size + 9) * has_x + TITLE * bool(titles[0])
        height = max(area.height() - top - below, 4)
        left = self.up.choose_ticks(data.y, up, height, size) + 7 * has_y + TITLE * bool(titles[1])
        left, right = round(max(left, data.left, 12 * has_x)), 14 * has_x
        plot = QRectF(left, top, max(area.width() - left - right, 4), height)
        self.across.choose_ticks(data.x, across, plot.width(), size)
        panel.logs = bool(data.x.log), bool(data.y.log)
        panel.look_at(plot, across, up)
        self.up.put(QRectF(0, top, left, height), panel, titles[1], has_grid="y" in data.grid)
        foot = QRectF(left, plot.bottom(), plot.width(), below)
        self.across.put(foot, panel, titles[0], has_grid="x" in data.grid)

    def _show_series(self, curves: list[Series], bands: list[Series]) -> None:
        group = self.plot.childGroup
        self.curves += [CurveItem() for _ in curves[len(self.curves) :]]
        self._bands += [QGraphicsPathItem(group) for _ in bands[len(self._bands) :]]
        for index, curve in enumerate(self.curves):
            curve.setParentItem(group)
            curve.setVisible(index < len(curves))
        for index, band in enumerate(self._bands):
            band.setVisible(index < len(bands))
        for curve, series in zip(self.curves, curves, strict=False):
            curve.opts["pen"] = series.pen
            curve.setData(*self._in_sight(series.xs, series.ys, most=_MAX_POINTS))
        for band, series in zip(self._bands, bands, strict=False):
            edges = self._in_sight(series.xs, series.low, series.high, most=_MAX_EDGE_POINTS)
            band.setPath(painting.band(*edges))
            band.setPen(painting.NO_PEN)
            band.setBrush(series.fill or painting.NO_PEN.color())
            band.setZValue(-1)

    def _in_sight(self, xs: Floats, *edges: Any, most: int) -> list[Floats]:
        """Thin the known points that are in sight, so that zooming in brings the detail."""
        points = np.array([self.plot.in_view(k > 0, each) for k, each in enumerate((xs, *edges))])
        points = points[:, np.isfinite(points).all(axis=0)]
        first, last = np.searchsorted(points[0], np.array(self.plot.viewRange()[0])).tolist()
        points = points[:, max(first - 1, 0) : last + 1]
        if (count := points.shape[1]) > most:
            points = points[:, np.linspace(0, count - 1, most).round().astype(np.intp)]
        return list(points)

    def _paint_marks(self, painter: QPainter, area: QRectF) -> None:
        data, taken = self.shown, QRectF()
        if data.regions:
            data.regions(painter, self.plot)
        for rule in data.rules:
            taken = self._paint_rule(painter, area, rule, taken)
        paint_labels(painter, area, self.plot, data)
        for marks in data.marks:
            pixels = self.plot.pixels(marks.xs, marks.ys)
            marks.draw(painter, pixels[np.isfinite(pixels).all(axis=1)])

    def _paint_rule(self, painter: QPainter, area: QRectF, rule: RuleLine, taken: QRectF) -> QRectF:
        """Return the place of its words, which are left out if they would meet the last."""
        (x, y), font = self.plot.pixels([rule.value], [rule.value])[0], theme.font(rule.size)
        place = QRectF(0, 0, painting.width_of(rule.words, font), rule.size + 4)
        painter.setPen(rule.pen)
        if rule.axis == "x":
            painter.drawLine(QLineF(x, 0, x, area.height()))
            left = x + 5 if x + 5 + place.width() <= area.width() else x - 5 - place.width()
            place.moveTo(left, (area.height() - place.height()) * rule.is_low)
        else:
            painter.drawLine(QLineF(0, y, area.width(), y))
            place.moveTo(3, y - place.height() - 1 if y > place.height() else max(y, 0) + 1)
        if place.intersects(taken):
            return taken
        painting.write(painter, place, rule.words, font, rule.pen.color().name())
        return place


def _span(scale: Scale, data: ChartData, axis: str) -> Span:
    """Return the whole range of an axis, as exponents if it is logarithmic."""
    if scale.span and not (scale.log and scale.span[0] <= 0):
        low, high = np.log10(scale.span) if scale.log else scale.span
        return float(low), float(high)
    values = np.append(data.values(axis), scale.span[1:] if scale.span else [])
    return around(np.log10(values[values > 0]) if scale.log else values)


def around(values: Floats, *, log: bool = False) -> Span:
    """Return a range that holds these values, with a margin."""
    known = values[np.isfinite(values) & ((values > 0) | (not log))]
    known = np.log10(known) if log else known
    low, high = (float(known.min()), float(known.max())) if len(known) else (0.0, 1.0)
    margin = 0.05 * (high - low) or 0.1 * abs(high) or 1.0
    return (10 ** (low - margin), 10 ** (high + margin)) if log else (low - margin, high + margin)
