"""The four choices at the end of the tour, each a button with a picture."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy

from balaf_gui.app.tour import Tour
from balaf_gui.app.view import ViewState
from balaf_gui.core.events import ABSTAIN, Reply
from balaf_gui.ui.charts.colouring import BELIEF
from balaf_gui.ui.charts.figure import paint_figure
from balaf_gui.ui.stage.plot_data import PlotData
from balaf_gui.ui.teaching.tour.bananas import paint_banana, paint_bunch
from balaf_gui.ui.widgets import painting, symbols, theme

_WIDTH, _HEIGHT = 220, 300
_PICTURE = QRectF(14, 14, 192, 168)
_REPLIES: tuple[tuple[Reply, str], ...] = ((1, "Yes"), (0, "No"), (ABSTAIN, "No idea"))


class Door(NamedTuple):
    name: str
    title: str
    words: str
    paint: Callable[[QPainter, Tour], object]


def _funnel(painter: QPainter, tour: Tour) -> None:
    colours, left, top, width = theme.current(), _PICTURE.x(), _PICTURE.y(), _PICTURE.width()
    paint_bunch(painter, QRectF(left + 6, top + 4, width - 12, 76), 8)
    for row in range(4):
        open_share, y = 0.5**row, top + 92 + 19 * row
        start = 0.66 // open_share * open_share
        ends = 0, start, start + open_share, 1
        for index, colour in enumerate((colours.of_class(0), colours.faint, colours.of_class(1))):
            part = QRectF(
                left + width * ends[index], y, width * (ends[index + 1] - ends[index]), 16
            )
            painter.fillRect(part, theme.translucent(colour, 0.45))


def _map(painter: QPainter, tour: Tour) -> None:
    data = PlotData(tour.snapshot, 0, ViewState()).map_data
    paint_figure(lambda figure, area: figure.map(area, data, BELIEF, 0), painter, _PICTURE)


def _question(painter: QPainter, tour: Tour) -> None:
    colours = theme.current()
    paint_banana(painter, 0.55, _PICTURE.center() - QPointF(58, 0), 140)
    for index, (reply, words) in enumerate(_REPLIES):
        box = QRectF(_PICTURE.left() + 86, _PICTURE.top() + 18 + 47 * index, 106, 38)
        painter.setPen(painting.pen(colours.faint))
        painter.setBrush(QColor(colours.paper))
        painter.drawRoundedRect(box, 7, 7)
        symbols.mark(painter, reply, box.left() + 18, box.center().y(), 13)
        painting.write(painter, box.adjusted(34, 0, 0, 0), words, theme.font(15), colours.ink)


def _table(painter: QPainter, tour: Tour) -> None:
    colours, left, top, width = theme.current(), _PICTURE.x(), _PICTURE.y(), _PICTURE.width()
    painter.fillRect(QRectF(left, top + 4, width, 22), QColor(colours.accent))
    for row, reply in enumerate((0, 1, None, ABSTAIN, None, 1)):
        y = top + 38 + 23 * row
        for column in range(3):
            cell = QRectF(left + 8 + 52 * column, y - 4, 24 + (row * 7 + column * 11) % 18, 8)
            painter.fillRect(cell, QColor(colours.line))
        if reply is not None:
            symbols.mark(painter, reply, left + width - 16, y, 13)


DOORS = (
    Door("learn", "Learn", "Short lessons, one picture at a time", _funnel),
    Door("explore", "Explore", "A gallery of scenarios to play and change", _map),
    Door("answer", "Be the oracle", "A learner asks, and you answer", _question),
    Door("data", "Open your data", "A table, or a folder of pictures or texts", _table),
)


class DoorButton(QPushButton):
    def __init__(self, door: Door, tour: Tour) -> None:
        super().__init__()
        self._door, self._tour = door, tour
        self.setProperty("role", "door")
        self.setAccessibleName(door.title)
        self.setAccessibleDescription(door.words)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        scale = min(self.width() / _WIDTH, self.height() / _HEIGHT)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(QRectF(self.rect()).center())
            painter.scale(scale, scale)
            painter.translate(-_WIDTH / 2, -_HEIGHT / 2)
            self._door.paint(painter, self._tour)
            title, font = QRectF(0, 198, _WIDTH, 34), theme.font(22, bold=True)
            ink = theme.current().ink
            painting.write(painter, title, self._door.title, font, ink, painting.CENTRED)
            below = QRectF(14, 234, _WIDTH - 28, 48)
            painting.write_wrapped(painter, below, self._door.words, theme.font(15))
