"""The latest asked items themselves, each with its reply."""

from math import ceil

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from balaf_gui.core.events import ABSTAIN, Query, reply_name
from balaf_gui.explain.session import Snapshot
from balaf_gui.ui.charts.figure import Figure
from balaf_gui.ui.charts.item_labels import first_words
from balaf_gui.ui.stage.plot_data import PlotData
from balaf_gui.ui.widgets import painting, symbols, theme
from balaf_gui.ui.widgets.painting import ink_image

_LINE, _REPLY, _GAP, _SMALLEST, _LARGEST = 30, 17, 5, 46, 96


def draw(figure: Figure, area: QRectF, data: PlotData) -> None:
    snapshot = data.snapshot
    queries = [each for each in snapshot.frames[data.learner].standing[-200:] if not each.shown]
    if not queries:
        figure.remark(area, "Nothing has been asked yet.")
    elif snapshot.canvas.data.preview(queries[-1].item).image is None:
        figure.draw(area, _paint_lines, snapshot, queries[-max(int(area.height() / _LINE), 1) :])
    else:
        figure.draw(area, _paint_pictures, snapshot, queries)


def _paint_lines(painter: QPainter, area: QRectF, snapshot: Snapshot, queries: list[Query]) -> None:
    colours, room = theme.current(), min(area.width() / 3, 130)
    for index, query in enumerate(queries):
        line = QRectF(area.left(), area.top() + index * _LINE, area.width(), _LINE - 3)
        colour, words = _reply(snapshot, query)
        painter.fillRect(line, theme.translucent(colour, 0.13))
        symbols.mark(painter, query.reply, line.left() + 12, line.center().y(), 10)
        reply = QRectF(line.left() + 24, line.top(), room - 28, line.height())
        painting.write(painter, reply, words, theme.font(13, bold=True), colour)
        text = first_words(snapshot.canvas.data.preview(query.item))
        painting.write(painter, line.adjusted(room, 0, -4, 0), text, theme.font(13), colours.ink)


def _paint_pictures(
    painter: QPainter, area: QRectF, snapshot: Snapshot, queries: list[Query]
) -> None:
    """The pictures are as large as lets a short run fit whole, so they keep their places."""
    columns = max(int(area.width() / _LARGEST), 1)

    def rows(count: int) -> int:
        return max(int(area.height() / (area.width() / count + _REPLY)), 1)

    wanted = snapshot.horizon
    while columns * rows(columns) < wanted and area.width() / (columns + 1) >= _SMALLEST:
        columns += 1
    first = max(ceil(len(queries) / columns) - rows(columns), 0) * columns
    side = min(area.width() / columns, area.height() - _REPLY)
    for index, query in enumerate(queries[first:]):
        row, column = divmod(index, columns)
        cell = QRectF(column * side, row * (side + _REPLY), side - _GAP, side + _REPLY - _GAP)
        cell.translate(area.topLeft())
        colour, words = _reply(snapshot, query)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colour))
        painter.drawRoundedRect(cell, 4, 4)
        if (ink := snapshot.canvas.data.preview(query.item).image) is not None:
            painting.picture(painter, cell.adjusted(2, 2, -2, -_REPLY), ink_image(ink))
        line, font = cell.adjusted(1, cell.height() - _REPLY, -1, 0), theme.font(12, bold=True)
        words = painting.first_fitting(
            (words, "?" if query.reply is ABSTAIN else words), font, side - 8
        )
        painting.write(painter, line, words, font, theme.current().paper, painting.CENTRED)


def _reply(snapshot: Snapshot, query: Query) -> tuple[str, str]:
    words = reply_name(query.reply, snapshot.canvas.data.classes, "don't know")
    return symbols.colour_of(query.reply), words
