"""Where the class said ⊥: on a map of the pool, and in each of the data's groups."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QHideEvent, QLinearGradient, QPainter, QShowEvent

from balaf_gui.app.layouts import WAITING, laid_out
from balaf_gui.core.arrays import Floats
from balaf_gui.core.words import counted, isolated
from balaf_gui.explain.canvas import Canvas, Space
from balaf_gui.explain.layout import usual_layout
from balaf_gui.explain.viewport import Viewport
from balaf_gui.recordings.cohort import AnswerCounts, GroupCounts
from balaf_gui.recordings.tables import describe
from balaf_gui.ui.charts import item_labels, legend
from balaf_gui.ui.charts.dots import Dots, all_in
from balaf_gui.ui.charts.scales import Axis
from balaf_gui.ui.teaching.classroom.chart import ClickableChart
from balaf_gui.ui.teaching.classroom.words import split_words
from balaf_gui.ui.widgets import painting, symbols, theme
from balaf_gui.ui.widgets.controls import tip
from balaf_gui.ui.widgets.loop import jobs_of

_SMALLEST, _LARGEST = 2.6, 8.0
_ROW = 32


class AbstentionMap(ClickableChart):
    """This map shows each item's share of ⊥ as a colour, and on a line also as a height."""

    def __init__(self, canvas: Canvas) -> None:
        super().__init__("Map of the items, coloured by the share of ⊥")
        self.setMinimumSize(250, 180)
        self._canvas = canvas
        self._splits: dict[int, AnswerCounts] = {}
        self._places = np.empty((0, 2))
        self._dots: tuple[object, Dots] | None = None
        self._jobs = jobs_of(self)
        self.is_laid_out = canvas.space is not Space.PROJECTION

    def showEvent(self, event: QShowEvent) -> None:
        if not self.is_laid_out:
            self._canvas = replace(self._canvas, remark=WAITING)
            self._jobs.start(partial(laid_out, self._canvas, usual_layout()), self._take_layout)

    def hideEvent(self, event: QHideEvent) -> None:
        self._jobs.cancel(1.0)

    def display(self, splits: list[AnswerCounts]) -> None:
        ordered = sorted(splits, key=lambda split: (split.share > 0, -split.asked))
        self._splits = {split.item: split for split in ordered}
        self._places = np.array([self._canvas.position(item) for item in self._splits])
        if self._canvas.space is Space.LINE:
            self._places[:, 1] = [split.share for split in ordered]
        skipped = sum(split.abstained > 0 for split in splits)
        self.setAccessibleDescription(f"{skipped:,} of {counted(len(splits), 'item')} got ⊥.")
        self.update()

    def paint(self, painter: QPainter) -> None:
        colours, plot = theme.current(), self._plot()
        legend.paint(painter, QRectF(self.rect()), self._key())
        self._paint_pool(painter, plot)
        painter.setPen(painting.pen(colours.line))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(plot.adjusted(0.5, 0.5, -0.5, -0.5))
        most = max(2, *(split.asked for split in self._splits.values()))
        largest = min(_LARGEST, _SMALLEST * most**0.5 + 1, plot.width() / 42)
        ring = None
        for split, (x, y) in zip(self._splits.values(), self._pixels(self._places), strict=True):
            radius = _SMALLEST + (largest - _SMALLEST) * ((split.asked - 1) / (most - 1)) ** 0.5
            _disc(painter, x, y, radius, split.share)
            if split.item == self.selected:
                ring = x, y, radius, split.share
        if ring:
            _disc(painter, *ring)
            symbols.ring(painter, ring[0], ring[1], ring[2] + 3.5)
        painter.save()
        painter.translate(self._room().topLeft())
        item_labels.paint(painter, self._canvas, QRectF(QPointF(), self._room().size()), Viewport())
        painter.restore()
        self._paint_scale(painter, plot)

    def thing_at(self, point: QPointF) -> int | None:
        gaps = np.hypot(*(self._pixels(self._places) - (point.x(), point.y())).T)
        return list(self._splits)[gaps.argmin()] if gaps.min() <= _LARGEST + 2 else None

    def tip_of(self, element: int) -> str:
        data = self._canvas.data
        return tip(describe(data.card(element)), split_words(self._splits[element], data.classes))

    def _take_layout(self, outcome: Canvas | Exception) -> None:
        self._canvas = outcome if isinstance(outcome, Canvas) else self._canvas
        self._canvas, self._dots, self.is_laid_out = replace(self._canvas, remark=""), None, True
        self.display(list(self._splits.values()))

    def _key(self) -> list[legend.LegendEntry]:
        faint = theme.current().faint
        return [
            legend.LegendEntry("larger if more were asked", lambda p, x, y: _disc(p, x, y, 5, 0.5)),
            legend.LegendEntry("not asked", lambda p, x, y: symbols.dot(p, x + 4, y, 1.6, faint)),
        ]

    def _plot(self) -> QRectF:
        return self.under(self._key()).adjusted(0, 6, 0, -36)

    def _room(self) -> QRectF:
        return self._plot().adjusted(6, 9, -6, -9)

    def _pixels(self, places: Floats) -> Floats:
        canvas, room = self._canvas, self._room()
        xs = room.left() + room.width() * Axis(*canvas.x_range).share(places[:, 0])
        ys = room.bottom() - room.height() * Axis(*canvas.y_range).share(places[:, 1])
        return np.column_stack([xs.clip(room.left(), room.right()), ys.clip(room.top(), None)])

    def _paint_pool(self, painter: QPainter, plot: QRectF) -> None:
        canvas, ratio = self._canvas, self.devicePixelRatioF()
        if self._dots is None or self._dots[0] != (plot, ratio):
            centres = self._pixels(canvas.pool[canvas.drawn])
            self._dots = (plot, ratio), Dots(centres, self.width(), self.height(), 1.3, ratio)
        grey = all_in(theme.current().faint, len(canvas.drawn))
        painter.drawImage(0, 0, self._dots[1].image(grey, 0.7))

    def _paint_scale(self, painter: QPainter, plot: QRectF) -> None:
        colours, font, top = theme.current(), theme.font(11), plot.bottom() + 3
        width = min(plot.width() - 195, 120)
        bar = QRectF(plot.right() - 34 - width, top + 4.5, width, 8)
        ramp = QLinearGradient(bar.topLeft(), bar.topRight())
        ramp.setStops([(0.0, _colour(0)), (1.0, _colour(1))])
        painter.setPen(painting.pen(colours.line))
        painter.setBrush(ramp)
        painter.drawRect(bar)
        line = QRectF(0, top, bar.left() - 4, 16)
        painting.write(painter, line, "⊥ among those asked", theme.font(12), colours.ink)
        painting.write(painter, line, "0%", font, colours.quiet, painting.RIGHT)
        line.setWidth(plot.width())
        painting.write(painter, line, "100%", font, colours.quiet, painting.RIGHT)
        painting.write(painter, line.translated(0, 16), self._axes(), theme.font(12))

    def _axes(self) -> str:
        axes = self._canvas.data.axes
        if self._canvas.space is Space.PROJECTION or not axes:
            return f"Items are {self._canvas.placing}"
        return "Across: {}. Up: {}".format(*map(isolated, axes), "the share of ⊥")


class GroupBars(ClickableChart):
    """This chart has a bar for each group's share of ⊥."""

    def __init__(self, groups: list[GroupCounts]) -> None:
        super().__init__("The share of ⊥ in each group of items")
        self._groups, self._at_first = groups, False
        self.setFixedHeight(_ROW * len(groups))

    def display(self, *, at_first: bool) -> None:
        self._at_first = at_first
        lines = (f"{group.name}: {self._figures(group)}" for group in self._groups)
        self.setAccessibleDescription(". ".join(lines))
        self.update()

    def paint(self, painter: QPainter) -> None:
        colours, font = theme.current(), theme.font(12)
        for row, group in enumerate(self._groups):
            line = QRectF(0, row * _ROW, self.width() - 2, 17)
            figures = self._figures(group)
            used = painting.write(painter, line, figures, font, colours.quiet, painting.RIGHT)
            name = line.adjusted(0, 0, -used - 8, 0)
            painting.write(painter, name, group.name, font, colours.ink)
            for count, colour in (
                (group.answers, colours.hover),
                (group.at_first, colours.epiphany),
                (self._abstained(group), colours.abstain),
            ):
                width = round(line.width() * count / group.answers)
                painter.fillRect(QRectF(0, line.bottom() + 1, width, 7), QColor(colour))

    def thing_at(self, point: QPointF) -> int | None:
        row = int(point.y() // _ROW)
        return row if 0 <= row < len(self._groups) else None

    def tip_of(self, element: int) -> str:
        name, answers, abstained, at_first = self._groups[element]
        late = f"{at_first - abstained:,} more were ⊥ until an epiphany" * (at_first > abstained)
        return tip(name, f"{abstained:,} of {counted(answers, 'answer')} stand as ⊥", late)

    def _abstained(self, group: GroupCounts) -> int:
        return group.at_first if self._at_first else group.abstained

    def _figures(self, group: GroupCounts) -> str:
        return f"{self._abstained(group) / group.answers:.0%} of {group.answers:,}"


def _colour(share: float) -> QColor:
    ends = (QColor(theme.current().hover), QColor(theme.current().abstain))
    low, high = (np.array([end.red(), end.green(), end.blue()]) for end in ends)
    return QColor(*np.rint(low + share * (high - low)).astype(int).tolist())


def _disc(painter: QPainter, x: float, y: float, radius: float, share: float) -> None:
    colours = theme.current()
    painter.setPen(painting.pen(colours.quiet, 0.7))
    painter.setBrush(_colour(share))
    painter.drawEllipse(QPointF(x, y), radius, radius)
