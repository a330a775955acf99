"""What a stream learner has in mind: Δ_t in its terms, its hypotheses' errors or its weights."""

from functools import partial

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from balaf_gui.core.data import Dataset
from balaf_gui.core.words import isolated
from balaf_gui.explain.layers import Diagnostics
from balaf_gui.ui.charts.figure import Figure
from balaf_gui.ui.charts.figure_view import FigureView
from balaf_gui.ui.stage.plots.errors import errors_chart
from balaf_gui.ui.stage.plots.predictors import paint_pixels
from balaf_gui.ui.widgets import painting, theme
from balaf_gui.ui.widgets.controls import sized

_LINE = 18
_PLOT = 132


class DiagnosticsView(FigureView):
    ground = "panel"

    def __init__(self) -> None:
        self.diagnostics: Diagnostics | None = None
        self._data: Dataset | None = None
        super().__init__("What the learner has in mind now")

    def display(self, own: Diagnostics | None, data: Dataset | None) -> None:
        self.diagnostics, self._data = own, data
        has_plot = own and (own.errors or (own.weights is not None and data and data.image_shape))
        height = _terms_height(own) + (2 * _LINE + _PLOT if has_plot else 0)
        sized(self, height=height).setVisible(height > 0)
        self.refresh()

    def compose(self, figure: Figure, area: QRectF) -> None:
        own, data, colours = self.diagnostics, self._data, theme.current()
        if own is None or data is None:
            return
        figure.draw(QRectF(0, 0, area.width(), _terms_height(own)), partial(_paint_terms, own))
        head = QRectF(0, _terms_height(own), area.width(), _LINE)
        plot, bold = area.adjusted(0, head.bottom(), 0, 0), theme.font(12, bold=True)
        if own.errors:
            figure.write(head, "Each hypothesis's error", bold, colours.ink)
            figure.chart(plot, errors_chart(own.errors))
        elif own.weights is not None and data.image_shape:
            figure.write(head, "The weight of each pixel", bold, colours.ink)
            ends = [
                (f"for {isolated(name)}", colours.of_class(k))
                for k, name in enumerate(data.classes)
            ]
            figure.draw(
                plot,
                partial(paint_pixels, weights=own.weights.reshape(data.image_shape), ends=ends),
            )


def _terms_height(own: Diagnostics | None) -> int:
    return (3 + len(own.terms)) * _LINE + 4 if own and own.terms else 0


def _paint_terms(own: Diagnostics, painter: QPainter, area: QRectF) -> None:
    colours, font, line = theme.current(), theme.font(12), QRectF(0, 0, area.width(), _LINE)
    total, x = sum(term.value for term in own.terms), 0.0
    heading = f"Δ = {total:.3g} after {own.seen:,} items"
    painting.write(painter, line, heading, theme.font(12, bold=True), colours.ink)
    fills = colours.score, colours.faint, colours.abstain
    for index, (term, colour) in enumerate(zip(own.terms, fills, strict=False), 2):
        width = area.width() * term.value / total if total else 0
        painter.fillRect(QRectF(x, _LINE + 3, width, 11), QColor(colour))
        x += width
        place = line.adjusted(14, index * _LINE, 0, index * _LINE)
        painter.fillRect(QRectF(0, place.top() + 5, 9, 9), QColor(colour))
        used = painting.write(
            painter, place, f"{term.value:.2g}", font, colours.ink, painting.RIGHT
        )
        place.setRight(place.right() - used - 6)
        wordings = f"{term.cause}: {term.formula}", term.cause
        painting.write(painter, place, painting.first_fitting(wordings, font, place.width()), font)
    painting.write(
        painter, line.translated(0, (2 + len(own.terms)) * _LINE), own.summary, theme.font(11)
    )
