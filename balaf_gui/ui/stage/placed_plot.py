"""Where a plot lies on the board, and its units: what a callout needs to find its place."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from balaf_gui.core.arrays import Floats
from balaf_gui.explain.plots import MAP_KINDS
from balaf_gui.explain.targets import Spot
from balaf_gui.ui.charts import things
from balaf_gui.ui.charts.chart import Chart
from balaf_gui.ui.charts.figure import Figure
from balaf_gui.ui.charts.map_view import MapView
from balaf_gui.ui.charts.maps import LineMap
from balaf_gui.ui.charts.panel import Panel
from balaf_gui.ui.stage.plot_data import PlotData, declared


class PlacedPlot(NamedTuple):
    kind: str
    learner: int | None
    """It is None in a plot of the whole stage."""
    figure: Figure
    data: PlotData

    @property
    def name(self) -> str:
        return self.kind if self.learner is None else f"{self.kind}.{self.learner}"

    @property
    def map_view(self) -> MapView | None:
        views = [*self.figure.parts(MapView)]
        return views[0] if len(views) == 1 else None

    @property
    def chart(self) -> Chart | None:
        return next(self.figure.parts(Chart), None)

    @property
    def panel(self) -> Panel | None:
        """In a plot that has none, places are shares of its width and height."""
        part = self.map_view if self.kind in MAP_KINDS else self.chart
        return part.plot if part else None

    @property
    def area(self) -> QRectF:
        own = self.panel or self.figure
        return own.mapRectToItem(self.figure.parentItem(), own.rect())

    def data_points(self) -> Floats:
        """Return x, y and a weight for what is drawn: 1 for marks and curves, less for the pool."""
        found = [np.empty((0, 3))]

        def add(panel: Panel, pixels: Floats, weight: float = 1.0) -> None:
            corner = panel.mapToItem(self.figure.parentItem(), QPointF()).toTuple()
            found.append(np.column_stack([pixels + corner, np.full(len(pixels), weight)]))

        for view in self.figure.parts(MapView):
            own = view.map
            for reply, indices in own.frame.by_standing.items() if "marks" in own.shown else ():
                add(view.plot, own.pixels(own.frame.positions[indices], reply))
            if isinstance(own, LineMap) and own.has_things:
                line, side = things.row_in(own.area)
                grid = np.mgrid[0 : line.x2() : 20, -side / 2 : side / 2 : 5j].reshape(2, -1)
                add(view.plot, np.add(grid.T, (0, line.y1())))
            elif "items" in own.shown and not isinstance(own, LineMap):
                add(view.plot, own.pixels(own.canvas.pool[own.canvas.drawn]), 0.05)
        for chart in self.figure.parts(Chart):
            for marks in chart.shown.marks:
                add(chart.plot, chart.plot.pixels(marks.xs, marks.ys))
            for curve in (each for each in chart.shown.series if each.pen and len(each.xs)):
                xs, ys = chart.plot.pixels(curve.xs, curve.ys).T
                along = np.append(0, np.hypot(np.diff(xs), np.diff(ys)).cumsum())
                steps = np.linspace(0, along[-1], 300)
                add(chart.plot, np.column_stack([np.interp(steps, along, v) for v in (xs, ys)]))
        return np.vstack(found)

    def pixel(self, x: float, y: float) -> QPointF:
        area = self.area
        if self.panel:
            return area.topLeft() + QPointF(*self.panel.pixels([x], [y])[0])
        return area.bottomLeft() + QPointF(x * area.width(), -y * area.height())

    def place(self, pixel: QPointF) -> tuple[float, float]:
        own, size = pixel - self.area.topLeft(), self.area.size()
        if self.panel:
            return self.panel.place(own)
        return own.x() / size.width(), 1 - own.y() / size.height()

    def locate(self, spot: Spot, learner: int) -> QPointF | None:
        if self.map_view and spot.position:
            pixel = self.map_view.map.pixels(np.array([spot.position]), spot.reply)[0]
            return self.area.topLeft() + QPointF(*pixel)
        locate = declared(self.kind, "locate")
        at = locate and locate(spot, self.data._replace(learner=learner))
        return self.pixel(*at) if at else None
