"""The criterion over (p, r̃), with the pool on it. For a learner with no r̃, a curve over p."""

from fractions import Fraction
from typing import Any

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from balaf_gui.core.arrays import Floats
from balaf_gui.explain.layers import Layers
from balaf_gui.explain.why import Explanation
from balaf_gui.ui.charts.chart import around
from balaf_gui.ui.charts.chart_data import Marks, RuleLine, Scale, Series
from balaf_gui.ui.charts.figure import Figure
from balaf_gui.ui.charts.figure_view import FigureView
from balaf_gui.ui.stage.plots.criterion import (
    criterion_chart,
    grid_of,
    item_dots,
    places,
    uses_rates,
)
from balaf_gui.ui.widgets import painting, symbols, theme
from balaf_gui.ui.widgets.controls import sized


class CriterionPlot(FigureView):
    ground = "panel"

    def __init__(self) -> None:
        self._why: Explanation | None = None
        super().__init__("The criterion, with the pool on it")
        sized(self, height=196)

    def display(self, why: Explanation | None) -> None:
        self._why = why if why and why.among.score.surface else None
        self.setVisible(self._why is not None)
        self.refresh()

    def compose(self, figure: Figure, area: QRectF) -> None:
        if not ((why := self._why) and (grid := grid_of(layers := why.among))):
            return
        colours, score, has_rates = theme.current(), layers.score, uses_rates(layers)
        is_binary = layers.belief.probabilities.shape[1] == 2
        title = "p(y|x)" if is_binary else "max p, the rest even"
        chart = criterion_chart(layers, title, "r̃", is_shaded=has_rates)
        low, high = chart.x.span or (0, 1)
        ps, peak = np.linspace(low, high, len(grid.shares)), low + (high - low) * grid.peak[0]
        best = f"{'p' if is_binary else 'max p'} = {_fraction(peak)}"
        if has_rates:
            best += f", r̃ = {_fraction(grid.peak[1])}"
            chart = chart._replace(
                rules=[RuleLine("y", grid.peak[1], painting.pen(colours.ink, 0.8, (4, 4)))]
            )
        else:
            ends = np.array([score.least_wanted, score.most_wanted])
            stroke = painting.pen(colours.faint, 4)
            curve = Series("score", ps, np.interp(grid.shares[0], (0, 1), ends), stroke)
            chart = chart._replace(y=Scale("score", around(ends)), series=[curve])

        def at(own: Layers, rows: Any) -> tuple[Floats, Floats]:
            p, r = places(own, rows)
            return p, r if has_rates else own.score.values[rows]

        marks = [item_dots(*at(layers, why.unasked))]
        for index, case in enumerate(why.cases):
            own, row = case.reading
            marks.append(Marks(case.role, *at(own, [row]), symbols.each(_case_mark, index)))
        top = QRectF(0, 0, area.width(), 16)
        figure.write(top, f"Best at {best}", theme.font(12, bold=True), colours.ink)
        figure.write(top, "dots: pool" * (area.width() > 210), theme.font(11), "", painting.RIGHT)
        figure.chart(area.adjusted(0, 18, 0, 0), chart._replace(marks=marks))


def _case_mark(painter: QPainter, x: float, y: float, case: int) -> None:
    """Draw a ring for the first item and a diamond for the second, as beside their numbers."""
    if case:
        symbols.diamond(painter, x, y, theme.current().ink, theme.current().paper)
    else:
        symbols.ring(painter, x, y, 4.8)


def _fraction(value: float) -> str:
    near = Fraction(value).limit_denominator(24)
    text = str(near) if abs(near - value) < 2e-5 else f"{value:.2g}"
    return {"1/2": "½", "1/3": "⅓", "1/4": "¼"}.get(text, text)
