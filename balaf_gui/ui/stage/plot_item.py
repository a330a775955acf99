"""A plot that is a file of its own, as `explain/plots.py` describes."""

from importlib import import_module
from typing import NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGraphicsItem

from balaf_gui.app.view import ViewState
from balaf_gui.explain.session import Snapshot
from balaf_gui.ui.charts.axes import PlotAxes
from balaf_gui.ui.charts.map_base import MapData
from balaf_gui.ui.widgets.painting import PaintedItem


class PlotData(NamedTuple):
    snapshot: Snapshot
    learner: int
    """This is the row's learner or, in a plot of the whole stage, the followed one."""
    view: ViewState

    @property
    def map_data(self) -> MapData:
        snapshot, frame = self.snapshot, self.snapshot.frames[self.learner]
        assert frame.picture is not None
        return MapData(
            snapshot.canvas, frame, frame.picture, snapshot.truth, self.view, snapshot.regions
        )


class PlotItem(PaintedItem):
    def __init__(self, kind: str, parent: QGraphicsItem) -> None:
        super().__init__(self._paint_plot, parent)
        self._module = import_module(f"{__package__}.plots.{kind.replace('-', '_')}")
        self._data: PlotData | None = None

    def display(self, data: PlotData) -> None:
        self._data = data
        self.update()

    def axes(self, kind: str, learner: int | None) -> PlotAxes:
        if self._data is None or not hasattr(self._module, "axes"):
            return PlotAxes(kind, learner, self.geometry())
        return PlotAxes(kind, learner, *self._module.axes(self.geometry(), self._data))

    def _paint_plot(self, painter: QPainter, area: QRectF) -> None:
        if self._data:
            self._module.paint(painter, area, self._data)
