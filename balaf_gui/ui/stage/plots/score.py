"""The map of a learner's score: what it wants to ask."""

from PySide6.QtCore import QRectF

from balaf_gui.ui.charts.colouring import SCORE
from balaf_gui.ui.charts.figure import Figure
from balaf_gui.ui.stage.plot_data import PlotData

KEY = "next", "layout"
TERMS = "score", "query"


def draw(figure: Figure, area: QRectF, data: PlotData) -> None:
    figure.map(area, data.map_data, SCORE, data.footer)
