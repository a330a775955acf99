"""Every student's curve, with the class's mean."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPen

from balaf_gui.core.arrays import Floats
from balaf_gui.core.words import isolated
from balaf_gui.recordings.cohort import Cohort
from balaf_gui.ui.charts import legend
from balaf_gui.ui.charts.scales import Axis, paint_rules, round_ticks
from balaf_gui.ui.teaching.classroom.chart import ClickableChart
from balaf_gui.ui.widgets import painting, symbols, theme
from balaf_gui.ui.widgets.controls import tip

_REACH = 10
_FEW = 12
"""Up to this many curves are drawn at full strength. More are paler, so that density shows."""


class StudentCurves(ClickableChart):
    def __init__(self, cohort: Cohort) -> None:
        self.title = "Test accuracy" if cohort.has_accuracy else "Wasted queries (⊥)"
        super().__init__(f"{self.title} of every student, query by query")
        self.setMinimumSize(280, 180)
        self._cohort = cohort
        self._scale, self._unit = (100, "%") if cohort.has_accuracy else (1, "")
        self._last = max(len(cohort.mean) - 1, 1)
        values = np.concatenate(cohort.curves) * self._scale
        self._up = Axis.around(np.append(values, 100 if cohort.has_accuracy else 1))
        self.setAccessibleDescription(f"The mean ends at {self._value(cohort.mean[-1])}.")

    def paint(self, painter: QPainter) -> None:
        cohort, colours, plot = self._cohort, theme.current(), self._plot()
        legend.paint(painter, QRectF(self.rect()), self._key())
        self._paint_axes(painter, plot)
        strength = min((_FEW / len(cohort.curves)) ** 0.5, 1.0)
        pale = painting.pen(theme.translucent(colours.quiet, 0.55 * strength))
        for curve in cohort.curves:
            self._stroke(painter, plot, curve, pale)
        self._paint_bold(painter, plot, cohort.mean, _mean_pen())
        painter.setOpacity(max(strength, 0.45))
        for student in range(len(cohort.students)):
            self._paint_stars(painter, plot, student, 7 + 5 * strength)
        painter.setOpacity(1.0)
        if self.selected is not None:
            self._paint_bold(painter, plot, cohort.curves[self.selected], _selected_pen())
            self._paint_stars(painter, plot, self.selected, 18)

    def thing_at(self, point: QPointF) -> int | None:
        plot = self._plot()
        near = point.x() + np.linspace(-_REACH, _REACH, 81)
        gaps = []
        for curve in self._cohort.curves:
            ys = np.interp(near, *self.pixels(curve, plot), left=np.inf, right=np.inf)
            gaps.append(np.hypot(near - point.x(), ys - point.y()).min())
        return int(np.argmin(gaps)) if min(gaps) <= _REACH else None

    def tip_of(self, element: int) -> str:
        student, curve = self._cohort.students[element], self._cohort.curves[element]
        end = f"{self._value(curve[-1])} at query {len(curve) - 1:,}"
        names = (f"Epiphany: {isolated(name)}" for name in student.replay.epiphanies)
        return tip(student.name, f"{isolated(student.scenario.captions[0])}: {end}", *names)

    def pixels(self, curve: Floats, plot: QRectF | None = None) -> tuple[Floats, Floats]:
        plot = plot or self._plot()
        xs = plot.left() + plot.width() * np.arange(len(curve)) / self._last
        return xs, plot.bottom() - plot.height() * self._up.share(curve * self._scale)

    def _value(self, value: float) -> str:
        return f"{value:.0%}" if self._cohort.has_accuracy else f"{round(value, 1):,g} ⊥"

    def _key(self) -> list[legend.LegendEntry]:
        students = self._cohort.students
        key = [
            legend.LegendEntry("a student", partial(_sample, painting.pen(theme.current().faint))),
            legend.LegendEntry("class mean", partial(_sample, _mean_pen())),
        ]
        if any(student.stars for student in students):
            key.append(legend.LegendEntry("epiphany", lambda p, x, y: symbols.star(p, x, y, 15)))
        if self.selected is not None:  # Shortened to the line, so that the plot stays still.
            room = self.width() - legend.flow(key, self.width())[-1].right() - 36
            metrics, name = QFontMetricsF(theme.font(12)), students[self.selected].name
            name = metrics.elidedText(name, Qt.TextElideMode.ElideRight, max(room, 60))
            key.append(legend.LegendEntry(name, partial(_sample, _selected_pen())))
        return key

    def _plot(self) -> QRectF:
        return self.under(self._key()).adjusted(40, 6, -14, -36)

    def _paint_axes(self, painter: QPainter, plot: QRectF) -> None:
        colours, font = theme.current(), theme.font(11)
        ticks = round_ticks((self._up.low, self._up.high), plot.height() / 30, 1, self._unit)
        most = 100 if self._unit else np.inf
        paint_rules(painter, plot, self._up, [tick for tick in ticks if 0 <= tick[0] <= most])
        painter.setPen(painting.pen(colours.faint))
        painter.drawLine(plot.bottomLeft(), plot.bottomRight())
        for value, words in round_ticks((0, self._last), plot.width() / 55, 1):
            x = plot.left() + plot.width() * value / self._last
            painter.setPen(painting.pen(colours.faint))
            painter.drawLine(QPointF(x, plot.bottom()), QPointF(x, plot.bottom() + 3))
            place = QRectF(x - 30, plot.bottom() + 4, 60, 15)
            painting.write(painter, place, words, font, colours.quiet, painting.CENTRED)
        learners = {student.scenario.captions[0] for student in self._cohort.students}
        who = isolated(learners.pop()) if len(learners) == 1 else "each student's first learner"
        place = QRectF(plot.left(), plot.bottom() + 19, plot.width(), 16)
        painting.write(painter, place, f"Queries by {who}", theme.font(12), align=painting.CENTRED)

    def _stroke(self, painter: QPainter, plot: QRectF, curve: Floats, pen: QPen) -> None:
        painter.strokePath(painting.polyline(*self.pixels(curve, plot)), pen)

    def _paint_bold(self, painter: QPainter, plot: QRectF, curve: Floats, pen: QPen) -> None:
        self._stroke(painter, plot, curve, painting.pen(theme.current().paper, pen.widthF() + 2))
        self._stroke(painter, plot, curve, pen)
        xs, ys = self.pixels(curve, plot)
        symbols.dot(painter, xs[-1], ys[-1], 3.5, pen.color())

    def _paint_stars(self, painter: QPainter, plot: QRectF, student: int, size: float) -> None:
        xs, ys = self.pixels(self._cohort.curves[student], plot)
        for query in self._cohort.students[student].stars:
            symbols.star(painter, xs[query], ys[query], size)


def _mean_pen() -> QPen:
    return painting.pen(theme.current().ink, 2.6)


def _selected_pen() -> QPen:
    return painting.pen(theme.current().link, 2.0)


def _sample(pen: QPen, painter: QPainter, x: float, y: float) -> None:
    painter.setPen(pen)
    painter.drawLine(QPointF(x - 8, y), QPointF(x + 9, y))
