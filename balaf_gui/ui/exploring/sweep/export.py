"""A sweep's figures as drawings, and as files. They need no display."""

from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from balaf_gui.app.live_numbers import SweepWords
from balaf_gui.explain.viewport import ChartView
from balaf_gui.sweeps.curves import mean_curves
from balaf_gui.sweeps.folder import CURVE_FIGURES, FIGURES, spare_for
from balaf_gui.sweeps.labels import cautions
from balaf_gui.sweeps.results import Results
from balaf_gui.sweeps.summary import Summary
from balaf_gui.ui.charts.export import Drawing, Size, save_picture, start_unseen
from balaf_gui.ui.charts.figure import Compose, paint_figure
from balaf_gui.ui.exploring.sweep.curves import draw_curves
from balaf_gui.ui.exploring.sweep.figure import SweepFigure
from balaf_gui.ui.exploring.sweep.heat_map import figure_of
from balaf_gui.ui.exploring.sweep.spread import MARGINS, draw_spread
from balaf_gui.ui.widgets import painting, theme

_SHARPNESS = 2
_LINE = 18
_ONE_PANEL, _PANELS = (760, 460), (1080, 660)


def drawing_of(
    summary: Summary,
    words: SweepWords | None = None,
    views: Mapping[str, ChartView] = {},
    learner: int | None = None,
) -> Drawing:
    plan = summary.plan
    if not plan.axes:
        size = _ONE_PANEL[0], 60 + MARGINS + 70 * plan.learners
        return _drawing(summary, partial(draw_spread, summary=summary, setting=0), size, views)
    size = _PANELS if len(plan.axes) > 1 else _ONE_PANEL
    figure = SweepFigure(summary, words) if words else figure_of(summary, learner)
    return _drawing(summary, figure.draw, size, views)


def _drawing(
    summary: Summary, compose: Compose, size: Size, views: Mapping[str, ChartView] = {}
) -> Drawing:
    lines = cautions(summary)

    def paint(painter: QPainter, area: QRectF) -> None:
        area = area.adjusted(14, 0, -14, -6 - _LINE * len(lines))
        paint_figure(compose, painter, area, views)
        for index, line in enumerate(lines):
            place = QRectF(area.left(), area.bottom() + 4 + _LINE * index, area.width(), _LINE)
            painting.write(painter, place, line, theme.font(12))

    width, height = size[0], size[1] + _LINE * len(lines)
    least = (round(0.8 * width), round(0.8 * height))
    return Drawing(summary.plan.document.scenario.title, "", paint, (width, height), least)


def save_figures(results: Results, folder: Path) -> None:
    start_unseen(theme.current())
    summary = Summary.of(results)
    _save(drawing_of(summary), folder, FIGURES)
    if curves := mean_curves(results):
        size = _PANELS if len(curves) > 1 else _ONE_PANEL
        drawing = _drawing(summary, partial(draw_curves, results.plan, curves), size)
        _save(drawing, folder, CURVE_FIGURES)


def _save(drawing: Drawing, folder: Path, names: Iterable[str]) -> None:
    for path in (folder / name for name in names):
        scale = _SHARPNESS if path.suffix == ".png" else 1
        size = scale * drawing.usual[0], scale * drawing.usual[1]
        save_picture(drawing, size, path, spare_for(path))
