"""Each hypothesis's error, against the cut-off within which a learner keeps it."""

from functools import partial

import numpy as np
from PySide6.QtCore import QRectF

from balaf_gui.explain.layers import Errors
from balaf_gui.explain.targets import Spot
from balaf_gui.ui.charts.chart import around
from balaf_gui.ui.charts.chart_data import ChartData, Marks, RuleLine, Scale, Series
from balaf_gui.ui.charts.figure import Figure
from balaf_gui.ui.stage.plot_data import PlotData
from balaf_gui.ui.widgets import painting, symbols, theme


def draw(figure: Figure, area: QRectF, data: PlotData) -> None:
    if errors := _errors(data):
        figure.chart(area, errors_chart(errors, is_large=area.width() > 350))
    else:
        figure.remark(area, "This learner counts no errors.")


def locate(spot: Spot, data: PlotData) -> tuple[float, float] | None:
    if not ((errors := _errors(data)) and spot.position):
        return None
    nearest = np.abs(errors.places - spot.position[0]).argmin()
    return errors.places[nearest], errors.errors[nearest]


def errors_chart(errors: Errors, *, is_large: bool = False) -> ChartData:
    colours, across = theme.current(), around(errors.places)
    top = max(float(errors.errors.max()), min(errors.cutoff, 1.0), 0.01) * 1.08
    line, dashed = min(errors.cutoff, 0.99 * top), painting.pen(colours.score, 1.5, (3, 2))
    words = "cut-off" if errors.cutoff <= top else f"cut-off: {errors.cutoff:.3g}, above"
    fill = theme.translucent(colours.score, 0.1)
    kept = Series("", np.array(across), low=np.full(2, -top), high=np.full(2, line), fill=fill)
    groups = ("ruled out", ~errors.alive, colours.faint), ("kept", errors.alive, colours.ink)
    dots = partial(symbols.each, symbols.dot, 3.6 if is_large else 1.7)
    marks = [Marks(n, errors.places[own], errors.errors[own], dots(c)) for n, own, c in groups]
    scales = Scale("Its threshold", across), Scale("Error rate", (-0.04 * top, top))
    return ChartData(
        *scales, [kept], marks, [RuleLine("y", line, dashed, words, 13 if is_large else 11)]
    )


def _errors(data: PlotData) -> Errors | None:
    return data.picture.diagnostics.errors if data.picture.diagnostics else None
