"""The map of r̃: where a learner expects ⊥."""

from PySide6.QtCore import QRectF

from balaf_gui.ui.charts.colouring import ABSTENTION
from balaf_gui.ui.charts.figure import Figure
from balaf_gui.ui.stage.plot_data import PlotData

KEY = "replies", "last", "layout", "deviation"
TERMS = "⊥", "r̃"


def draw(figure: Figure, area: QRectF, data: PlotData) -> None:
    figure.map(area, data.map_data, ABSTENTION, data.footer)
