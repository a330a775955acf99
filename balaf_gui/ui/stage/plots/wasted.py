"""Each learner's count of ⊥, query by query."""

from PySide6.QtCore import QRectF

from balaf_gui.core.measures import MEASURES
from balaf_gui.explain.targets import Spot
from balaf_gui.ui.charts.chart_data import Scale
from balaf_gui.ui.charts.figure import Figure
from balaf_gui.ui.stage.curves import learner_curves, query_of
from balaf_gui.ui.stage.plot_data import PlotData


def draw(figure: Figure, area: QRectF, data: PlotData) -> None:
    most, top = max(frame.wasted[-1] for frame in data.snapshot.frames), float(data.last_query)
    while top / 2 >= max(most, 25):
        top /= 2
    up = Scale(MEASURES["wasted"].title, (-0.03 * top, 1.04 * top), step=1, log=False)
    figure.chart(area, learner_curves(area, data, "wasted", up, lambda f: f.wasted.astype(float)))


def locate(spot: Spot, data: PlotData) -> tuple[float, float] | None:
    query = query_of(spot, data)
    return None if query is None else (data.frame.costs[query], data.frame.wasted[query])
