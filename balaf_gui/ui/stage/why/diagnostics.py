"""What a stream learner has in mind: Δ_t in its terms, its hypotheses' errors or its weights."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from balaf_gui.core.data import Dataset
from balaf_gui.core.words import isolated
from balaf_gui.explain.layers import Diagnostics, Errors
from balaf_gui.ui.charts.colouring import class_ramp
from balaf_gui.ui.stage.plots.errors import paint_errors
from balaf_gui.ui.widgets import painting, theme
from balaf_gui.ui.widgets.controls import sized, zoomed_painter
from balaf_gui.ui.widgets.painting import image

_LINE = 18
_PLOT = 132


class DiagnosticsView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("What the learner has in mind now")
        self.diagnostics: Diagnostics | None = None
        self._data: Dataset | None = None

    def display(self, diagnostics: Diagnostics | None, data: Dataset | None) -> None:
        self.diagnostics, self._data = diagnostics, data
        height = self._terms_height + (_LINE + _PLOT + _LINE if self._has_plot else 0)
        sized(self, height=height)
        self.setVisible(height > 0)
        self.update()

    @property
    def _width(self) -> float:
        return self.width() / theme.zoom()

    @property
    def _terms_height(self) -> int:
        terms = self.diagnostics.terms if self.diagnostics else ()
        return (3 + len(terms)) * _LINE + 4 if terms else 0

    @property
    def _has_plot(self) -> bool:
        own, data = self.diagnostics, self._data
        return bool(own and (own.errors or (own.weights is not None and data and data.image_shape)))

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.diagnostics is None:
            return
        with zoomed_painter(self) as (painter, _):
            if self.diagnostics.terms:
                self._paint_terms(painter, self.diagnostics)
            painter.translate(0, self._terms_height)
            if self.diagnostics.errors:
                self._paint_errors(painter, self.diagnostics.errors)
            elif self._has_plot:
                self._paint_weights(painter, self.diagnostics)

    def _line(self, number: float, left: float = 0) -> QRectF:
        return QRectF(left, number * _LINE, self._width - left, _LINE)

    def _paint_heading(self, painter: QPainter, words: str) -> None:
        bold = theme.font(12, bold=True)
        painting.write(painter, self._line(0), words, bold, theme.current().ink)

    def _paint_terms(self, painter: QPainter, diagnostics: Diagnostics) -> None:
        colours, font = theme.current(), theme.font(12)
        total, x = sum(term.value for term in diagnostics.terms), 0.0
        self._paint_heading(painter, f"Δ = {total:.3g} after {diagnostics.seen:,} items")
        fills = colours.score, colours.faint, colours.abstain
        for index, (term, colour) in enumerate(zip(diagnostics.terms, fills, strict=False)):
            width = self._width * term.value / total if total else 0
            painter.fillRect(QRectF(x, _LINE + 3, width, 11), QColor(colour))
            x += width
            line = self._line(2 + index, 14)
            painter.fillRect(QRectF(0, line.top() + 5, 9, 9), QColor(colour))
            value, wordings = f"{term.value:.2g}", (f"{term.cause}: {term.formula}", term.cause)
            used = painting.write(painter, line, value, font, colours.ink, painting.RIGHT)
            line.setRight(line.right() - used - 6)
            words = painting.first_fitting(wordings, font, line.width())
            painting.write(painter, line, words, font)
        line = self._line(2 + len(diagnostics.terms))
        painting.write(painter, line, diagnostics.summary, theme.font(11))

    def _paint_errors(self, painter: QPainter, errors: Errors) -> None:
        self._paint_heading(painter, "Each hypothesis's error")
        paint_errors(painter, QRectF(0, _LINE, self._width, _PLOT + _LINE), errors)

    def _paint_weights(self, painter: QPainter, diagnostics: Diagnostics) -> None:
        assert self._data is not None
        assert self._data.image_shape is not None
        assert diagnostics.weights is not None
        small, ramp = theme.font(11), class_ramp(dots=True)
        self._paint_heading(painter, "The weight of each pixel")
        largest = float(np.abs(diagnostics.weights).max()) or 1.0
        levels = np.rint((diagnostics.weights / largest + 1) / 2 * (len(ramp) - 1)).astype(int)
        square = QRectF((self._width - _PLOT) // 2, _LINE + 2, _PLOT - 4, _PLOT - 4)
        painter.drawImage(square, image(ramp[levels].reshape(self._data.image_shape)))
        key = QRectF(0, square.bottom() + 3, self._width, _LINE)
        bar = QRectF(key.center().x() - 24, key.top() + 5, 48, 8)
        painter.drawImage(bar, image(ramp[None]))
        first, second = map(isolated, self._data.classes)
        left = QRectF(0, key.top(), bar.left() - 4, _LINE)
        painting.write(painter, left, f"for {first}", small, align=painting.RIGHT)
        painting.write(painter, key.adjusted(bar.right() + 4, 0, 0, 0), f"for {second}", small)
