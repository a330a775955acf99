"""A person's groups, and the learner's maps on both sides of each epiphany."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QWidget

from balaf_gui.core.words import counted, isolated
from balaf_gui.explain.canvas import Canvas, Space
from balaf_gui.explain.debrief import Debrief
from balaf_gui.explain.epiphanies import OwnEpiphany
from balaf_gui.explain.frames import Frame
from balaf_gui.explain.story import effect, group_line
from balaf_gui.ui.charts.colouring import ABSTENTION, BELIEF, Colouring
from balaf_gui.ui.charts.map_base import MapData
from balaf_gui.ui.charts.maps import MAPS
from balaf_gui.ui.stage.row import paint_scale
from balaf_gui.ui.widgets import painting, theme
from balaf_gui.ui.widgets.controls import column, combo, label, row, sized, zoomed_painter

_GAP = 8
_BETWEEN = 28


def paint_map(
    painter: QPainter,
    room: QRectF,
    canvas: Canvas,
    frame: Frame,
    colouring: Colouring,
    ringed: tuple[int, ...] = (),
) -> None:
    """Paint a frame's map with its scale below, and an outline round some items."""
    assert frame.picture is not None
    local = QRectF(0, 0, room.width(), min(room.height() - 22, 1.25 * room.width()))
    if local.isEmpty():
        return
    drawn = MAPS[canvas.space](MapData(canvas, frame, frame.picture, None), colouring, local)
    painter.save()
    painter.translate(room.topLeft())
    painter.setClipRect(local)
    drawn.paint(painter)
    outline = QPainterPath()
    outline.setFillRule(Qt.FillRule.WindingFill)
    for item in ringed:
        outline.addEllipse(QPointF(*drawn.pixels(np.array([canvas.position(item)]))[0]), 16, 16)
    painter.strokePath(outline.simplified(), painting.pen(theme.current().ink, 1.4))
    painter.setClipping(False)
    painter.translate(0, local.height())
    paint_scale(painter, local, drawn.scale)
    painter.restore()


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
        classes, groups = (
            debrief.snapshot.canvas.data.classes,
            labelling.replay.groups if labelling else (),
        )
        self.groups.setText("Your groups: " + " · ".join(group_line(g, classes) for g in groups))
        self.choice.clear()
        self.choice.addItems([f"Query {e.query}: {isolated(e.name)}" for e in debrief.moments])

    def _show(self) -> None:
        if self._debrief and self.choice.currentIndex() >= 0:
            epiphany = self._debrief.moments[self.choice.currentIndex()]
            canvas = self._debrief.snapshot.canvas
            self.effect.setText(effect(epiphany, canvas.data))
            self._maps.shown = canvas, epiphany
            self._maps.update()


class _MapPairs(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The learner's maps before and after the epiphany")
        self.shown: tuple[Canvas, OwnEpiphany] | None = None

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.shown is None:
            return
        (canvas, epiphany), ink = self.shown, theme.current().ink
        note = f"outlined: the {counted(len(epiphany.labels), 'item')} that you ruled on"
        note += " · smoothed" * (canvas.space is Space.PROJECTION)
        with zoomed_painter(self) as (painter, area):
            width = (area.width() - 2 * _GAP - _BETWEEN) // 4
            pairs = (ABSTENTION, "Where it expects your ⊥"), (BELIEF, "What it believes")
            for pair, (colouring, title) in enumerate(pairs):
                line = QRectF(pair * (2 * width + _GAP + _BETWEEN), 0, 2 * width + _GAP, 20)
                used = painting.write(painter, line, title, theme.font(14, bold=True), ink)
                painting.write(painter, line.adjusted(used + 10, 0, 0, 0), note, theme.font(12))
                for side, (when, moment) in enumerate(
                    (("Before", epiphany.before), ("After", epiphany.after))
                ):
                    head = QRectF(line.left() + side * (width + _GAP), 20, width, 20)
                    painting.write(painter, head, when, theme.font(13, bold=True), ink)
                    room = QRectF(head.left(), 40, width, area.height() - 40)
                    paint_map(painter, room, canvas, moment.frame, colouring, (*epiphany.labels,))
