"""Each learner's test accuracy, or the scenario's metric, query by query."""

import numpy as np
from PySide6.QtCore import QRectF

from balaf_gui.core.measures import MEASURES
from balaf_gui.explain.session import Snapshot
from balaf_gui.explain.targets import Spot
from balaf_gui.ui.charts.chart_data import Scale
from balaf_gui.ui.charts.figure import Figure
from balaf_gui.ui.stage.curves import learner_curves, query_of
from balaf_gui.ui.stage.plot_data import PlotData

_FORESEEN = ("Hard cases foreseen, which is not its accuracy", "Foreseen: not its accuracy")


def titles(snapshot: Snapshot) -> tuple[str, ...]:
    title = MEASURES[snapshot.scenario.metric].title
    course = "query by query" if snapshot.scenario.abstention_cost == 1 else "by cost"
    return (f"{title}, {course}", title) if snapshot.canvas.data.has_labels else _FORESEEN


def draw(figure: Figure, area: QRectF, data: PlotData) -> None:
    lowest = min(float(frame.accuracies.min()) for frame in data.snapshot.frames)
    chance = 1 / len(data.snapshot.canvas.data.classes)
    span = max(10 * np.floor(10 * min(lowest, chance - 0.1) + 1e-9), 0), 104
    up = Scale(titles(data.snapshot)[-1], span, "%", step=1)
    figure.chart(area, learner_curves(area, data, "accuracy", up, lambda f: 100 * f.accuracies))


def locate(spot: Spot, data: PlotData) -> tuple[float, float] | None:
    query = query_of(spot, data)
    return None if query is None else (data.frame.costs[query], 100 * data.frame.accuracies[query])
