"""The line above a learner's plots: its name and its figures."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from balaf_gui.core.events import Stopped
from balaf_gui.core.measures import MEASURES
from balaf_gui.explain.narration import waste
from balaf_gui.explain.styles import LineStyle, line_styles
from balaf_gui.ui.charts.figure import Figure
from balaf_gui.ui.stage.layout import HEADER
from balaf_gui.ui.stage.plot_data import PlotData
from balaf_gui.ui.widgets import painting, theme

_ENDS = {
    Stopped.BUDGET: "budget spent",
    Stopped.EXHAUSTED: "nothing left to ask",
    Stopped.CONVERGED: "converged",
    Stopped.TARGET: "target met",
    Stopped.WAITING: "your turn",
}


def draw(figure: Figure, area: QRectF, data: PlotData, is_followed: bool) -> None:
    scenario, learner = data.snapshot.scenario, data.learner
    figures = _figures(data) if "figures" in data.view.layers else []
    own = scenario.captions[learner], line_styles(scenario)[learner]
    figure.draw(area, _paint, *own, figures, is_followed)


def _paint(
    painter: QPainter,
    area: QRectF,
    caption: str,
    style: LineStyle,
    figures: list[str],
    is_followed: bool,
) -> None:
    colours, below = theme.current(), area.adjusted(2, HEADER - 2, 0, -2)
    line = QRectF(25, 1, area.width() - 25, HEADER - 2)
    has_two_lines = area.height() > HEADER
    bold, font = theme.font(13, bold=True), theme.font(12)
    name = QRectF(line.topLeft(), line.size())
    most = min(max((1 if has_two_lines else 0.45) * area.width(), 160), line.width() - 7)
    name.setWidth(min(painting.width_of(caption, bold), most))
    if is_followed:
        chip = name.adjusted(-25, 0, 7, -1)
        painter.setPen(painting.pen(colours.hover))
        painter.setBrush(theme.translucent(colours.hover, 1))
        painter.drawRoundedRect(chip, 4, 4)
    painting.line_sample(painter, 3, line.center().y(), style)
    painting.write(painter, name, caption, bold, colours.ink)
    line.setLeft(name.right() + 14)
    line = below if has_two_lines else line
    painting.write(painter, line, painting.first_fitting(figures, font, line.width()), font)


def _figures(data: PlotData) -> list[str]:
    """Word a learner's figures, from the fullest form to none. The counts are dropped last."""
    frame, unsure = data.frame, data.picture.at_items.disagreement
    wasted = waste(data.snapshot, data.learner)
    measure = f"{frame.accuracies[-1]:.1%}"
    share = f"{measure} {'accurate' if frame.metric == 'accuracy' else MEASURES[frame.metric].noun}"
    if not data.snapshot.canvas.data.has_labels:
        sure = np.mean(unsure.depth <= 0)
        share, measure = f"sure of {sure:.0%} of the pool", f"{sure:.0%} sure"
    extras = [] if unsure.mass is None else [f"D holds {unsure.mass:.1%}"]
    if frame.stop:
        extras = [f"stopped: {frame.stop.reason}", _ENDS[frame.stop.kind]]
        if frame.stop.kind is Stopped.WAITING and any(q.labeller for q in frame.queries[-1:]):
            extras = [frame.stop.reason]
    if not (frame.queries or frame.given):
        return [*extras, ""]
    if not (frame.queries and data.snapshot.can_waste):
        return [*(f"{share} · {extra}" for extra in extras), share, measure, ""]
    figures = f"{share} · {wasted}"
    fullest = [f"{figures} · {extra}" for extra in extras]
    return [*fullest, figures, f"{measure} · {wasted}", wasted, measure, ""]
