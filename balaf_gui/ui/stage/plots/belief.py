"""The map of what a learner believes about the classes."""

from PySide6.QtCore import QRectF

from balaf_gui.ui.charts.colouring import BELIEF
from balaf_gui.ui.charts.figure import Figure
from balaf_gui.ui.stage.plot_data import PlotData

KEY = "replies", "last", "boundary", "layout", "draws"
TERMS = "p(y | x)", "boundary"


def draw(figure: Figure, area: QRectF, data: PlotData) -> None:
    figure.map(area, data.map_data, BELIEF, data.footer)
