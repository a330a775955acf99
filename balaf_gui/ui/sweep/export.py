"""A sweep's figure as a drawing, and as a file. It needs no display."""

from pathlib import Path

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from balaf_gui.sweeps.summary import Summary
from balaf_gui.ui import theme
from balaf_gui.ui.plots.formats import Drawing, save_picture, start_unseen
from balaf_gui.ui.sweep.figure import SweepFigure
from balaf_gui.ui.sweep.spread import MARGINS, paint_spread

_SHARPNESS = 2


def drawing_of(summary: Summary) -> Drawing:
    plan = summary.plan
    width, height = (1080, 660) if len(plan.axes) > 1 else (760, 460)
    if not plan.axes:
        height = 60 + MARGINS + 70 * plan.learners

    def paint(painter: QPainter, area: QRectF) -> None:
        area = area.adjusted(14, 0, -14, -6)
        if plan.axes:
            SweepFigure(summary).paint(painter, area)
        else:
            paint_spread(painter, area, summary, 0)

    least = (round(0.8 * width), round(0.8 * height))
    return Drawing(plan.document.scenario.title, "", paint, (width, height), least)


def save_figure(summary: Summary, path: Path) -> None:
    start_unseen(theme.current())
    drawing = drawing_of(summary)
    save_picture(drawing, (_SHARPNESS * drawing.usual[0], _SHARPNESS * drawing.usual[1]), path)
