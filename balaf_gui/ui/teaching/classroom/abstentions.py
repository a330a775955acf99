"""Where the class said ⊥, on a map of the pool. An epiphany does not take a ⊥ off it."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QHideEvent, QPainter, QShowEvent

from balaf_gui.app.layouts import WAITING, laid_out
from balaf_gui.core.arrays import Floats
from balaf_gui.core.words import counted, isolated
from balaf_gui.explain.canvas import Canvas, Space
from balaf_gui.explain.layout import usual_layout
from balaf_gui.recordings.cohort import Cohort
from balaf_gui.ui.charts import item_labels
from balaf_gui.ui.charts.chart_data import ChartData, Marks, Scale
from balaf_gui.ui.charts.colouring import ColourScale, ramp_to
from balaf_gui.ui.charts.dots import MAX_CIRCLES, all_in, draw_circles
from balaf_gui.ui.charts.figure import Figure
from balaf_gui.ui.charts.figure_view import FigureView
from balaf_gui.ui.charts.item_labels import first_words
from balaf_gui.ui.charts.legend import LegendEntry
from balaf_gui.ui.teaching.classroom.items import split_words
from balaf_gui.ui.widgets import painting, symbols, theme
from balaf_gui.ui.widgets.loop import jobs_of

_SMALLEST, _LARGEST = 2.6, 8.0


class AbstentionMap(FigureView):
    def __init__(self, cohort: Cohort) -> None:
        super().__init__("Map of the items, coloured by the share of ⊥")
        self.setMinimumSize(250, 180)
        self._canvas, splits = cohort.canvas, cohort.splits(at_first=True)
        self._splits = sorted(splits, key=lambda split: (split.share > 0, -split.asked))
        skipped = sum(split.abstained > 0 for split in splits)
        self.setAccessibleDescription(f"{skipped:,} of {counted(len(splits), 'item')} got ⊥.")
        self.selected: int | None = None
        self._jobs = jobs_of(self)
        self.is_laid_out = cohort.canvas.space is not Space.PROJECTION

    def showEvent(self, event: QShowEvent) -> None:
        if not self.is_laid_out:
            self._canvas = replace(self._canvas, remark=WAITING)
            self._jobs.start(partial(laid_out, self._canvas, usual_layout()), self._take_layout)

    def hideEvent(self, event: QHideEvent) -> None:
        self._jobs.cancel(1.0)

    def select(self, item: int | None) -> None:
        self.selected = item
        self.refresh()

    def compose(self, figure: Figure, area: QRectF) -> None:
        canvas, splits, colours = self._canvas, self._splits, theme.current()
        items, shares = [each.item for each in splits], np.array([each.share for each in splits])
        xs, ys = np.reshape([*map(canvas.position, items)], (-1, 2)).T
        ys = shares if canvas.space is Space.LINE else ys
        most = max([2, *(split.asked for split in splits)])
        largest = min(_LARGEST, _SMALLEST * most**0.5 + 1, area.width() / 42)

        def discs(painter: QPainter, pixels: Floats) -> None:
            for split, (x, y) in zip(splits, pixels.tolist(), strict=True):
                radius = _SMALLEST + (largest - _SMALLEST) * ((split.asked - 1) / (most - 1)) ** 0.5
                _disc(painter, x, y, radius, split.share)
            item_labels.paint(painter, canvas, chart.plot.rect(), chart.view.viewport)

        def read(index: int) -> str:
            data = canvas.data
            words = first_words(data.card(items[index]))[:60]
            return f"{words}\n{split_words(splits[index], data.classes)}"

        def pool(painter: QPainter, pixels: Floats) -> None:
            draw_circles(painter, pixels, all_in(colours.faint, len(pixels)), 1.3, 0.7)

        chosen = np.equal(items, self.selected or 0) & (self.selected is not None)
        marks = [
            Marks.at("", canvas.pool[canvas.drawn[:MAX_CIRCLES]], pool),
            Marks("share of ⊥", xs, ys, discs, items, read, shares),
            Marks("", xs[chosen], ys[chosen], symbols.each(symbols.ring, largest + 3)),
        ]
        key = [
            LegendEntry("larger if more were asked", lambda p, x, y: _disc(p, x, y, 5, 0.5)),
            LegendEntry("not asked", lambda p, x, y: symbols.dot(p, x + 4, y, 1.6, colours.faint)),
        ]
        up = (-0.1, 1.1) if canvas.space is Space.LINE else canvas.y_range
        scales = Scale(span=canvas.x_range, ticks=()), Scale(span=up, ticks=())
        chart = figure.chart(
            figure.legend(area, key).adjusted(0, 0, 0, -36), ChartData(*scales, marks=marks)
        )
        line = QRectF(0, area.bottom() - 34, area.width(), 18)
        figure.colour_bar(line, ColourScale(("⊥ among those asked",), "0%", "100%", _ramp()))
        figure.write(line.translated(0, 16), self._axes(), theme.font(12))

    def _take_layout(self, outcome: Canvas | Exception) -> None:
        laid = outcome if isinstance(outcome, Canvas) else self._canvas
        self._canvas, self.is_laid_out = replace(laid, remark=""), True
        self.refresh()

    def _axes(self) -> str:
        axes = self._canvas.data.axes
        if self._canvas.space is Space.PROJECTION or not axes:
            return f"Items are {self._canvas.placing}"
        return "Across: {}. Up: {}".format(*map(isolated, axes), "the share of ⊥")


def _ramp() -> painting.Colours:
    return ramp_to(theme.current().abstain, dots=True)


def _disc(painter: QPainter, x: float, y: float, radius: float, share: float) -> None:
    painter.setPen(painting.pen(theme.current().quiet, 0.7))
    painter.setBrush(QColor(int(_ramp()[round(255 * share)])))
    painter.drawEllipse(QPointF(x, y), radius, radius)
