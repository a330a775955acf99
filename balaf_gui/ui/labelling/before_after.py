"""A person's groups, and the learner's maps on both sides of each epiphany."""

from collections.abc import Iterable

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath
from PySide6.QtWidgets import QWidget

from balaf_gui.core.words import counted, isolated
from balaf_gui.explain.canvas import Canvas, Space
from balaf_gui.explain.debrief import Debrief
from balaf_gui.explain.epiphanies import OwnEpiphany
from balaf_gui.explain.frames import Frame
from balaf_gui.explain.story import effect, group_line
from balaf_gui.ui.charts.colouring import ABSTENTION, BELIEF, Colouring
from balaf_gui.ui.charts.figure import FOOTER, Figure
from balaf_gui.ui.charts.figure_view import FigureView
from balaf_gui.ui.charts.map_base import Map, MapData
from balaf_gui.ui.widgets import painting, theme
from balaf_gui.ui.widgets.controls import column, combo, label, row, sized

_GAP = 8
_BETWEEN = 28


def draw_map(
    figure: Figure, area: QRectF, canvas: Canvas, frame: Frame, colouring: Colouring
) -> Map:
    assert frame.picture is not None
    own = QRectF(area)
    own.setHeight(min(area.height(), 1.25 * area.width() + FOOTER))
    return figure.map(own, MapData(canvas, frame, frame.picture, None), colouring)


def _paint_outline(painter: QPainter, area: QRectF, shown: Map, items: Iterable[int]) -> None:
    outline = QPainterPath()
    outline.setFillRule(Qt.FillRule.WindingFill)
    for x, y in shown.pixels(np.reshape([*map(shown.canvas.position, items)], (-1, 2))).tolist():
        outline.addEllipse(QPointF(x, y), 16, 16)
    painter.strokePath(outline.simplified(), painting.pen(theme.current().ink, 1.4))


class BeforeAndAfter(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._debrief: Debrief | None = None
        self.choice = sized(combo(), width=240)
        self.choice.setAccessibleName("The epiphany to show")
        self.choice.currentIndexChanged.connect(lambda: self._show())
        self.groups, self.effect = label(role="quiet", wrap=True), label(wrap=True)
        self._maps = _MapPairs()
        head = row(self.choice, self.effect, gap=12)
        head.setStretch(1, 1)
        column(head, self._maps, self.groups, on=self).setStretch(1, 1)

    def display(self, debrief: Debrief) -> None:
        self._debrief, labelling = debrief, debrief.snapshot.labelling
        classes = debrief.snapshot.canvas.data.classes
        groups = labelling.replay.groups if labelling else ()
        self.groups.setText("Your groups: " + " · ".join(group_line(g, classes) for g in groups))
        self.choice.clear()
        self.choice.addItems([f"Query {e.query}: {isolated(e.name)}" for e in debrief.moments])

    def _show(self) -> None:
        if self._debrief and self.choice.currentIndex() >= 0:
            epiphany = self._debrief.moments[self.choice.currentIndex()]
            canvas = self._debrief.snapshot.canvas
            self.effect.setText(effect(epiphany, canvas.data))
            self._maps.shown = canvas, epiphany
            self._maps.refresh()


class _MapPairs(FigureView):
    def __init__(self) -> None:
        super().__init__("The learner's maps before and after the epiphany")
        self.shown: tuple[Canvas, OwnEpiphany] | None = None

    def compose(self, figure: Figure, area: QRectF) -> None:
        if self.shown is None:
            return
        (canvas, epiphany), ink, bold = self.shown, theme.current().ink, theme.font(14, bold=True)
        note = f"outlined: the {counted(len(epiphany.labels), 'item')} that you ruled on"
        note += " · smoothed" * (canvas.space is Space.PROJECTION)
        width = (area.width() - 2 * _GAP - _BETWEEN) // 4
        pairs = (ABSTENTION, "Where it expects your ⊥"), (BELIEF, "What it believes")
        for pair, (colouring, title) in enumerate(pairs):
            line = QRectF(pair * (2 * width + _GAP + _BETWEEN), 0, 2 * width + _GAP, 20)
            figure.write(line, title, bold, ink)
            rest = line.adjusted(painting.width_of(title, bold) + 10, 0, 0, 0)
            figure.write(rest, note, theme.font(12))
            for side, moment in enumerate((epiphany.before, epiphany.after)):
                head = QRectF(line.left() + side * (width + _GAP), 20, width, 20)
                figure.write(head, ("Before", "After")[side], theme.font(13, bold=True), ink)
                place = QRectF(head.left(), 40, width, area.height() - 40)
                shown = draw_map(figure, place, canvas, moment.frame, colouring)
                inside = shown.area.translated(place.topLeft())
                figure.draw(inside, _paint_outline, shown, epiphany.labels)
