"""Counts of replies as bars."""

from collections.abc import Mapping

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from balaf_gui.core.events import Reply, reply_name
from balaf_gui.ui.widgets import painting, symbols, theme

DONT_KNOW = "I don't know"


def paint_votes(
    painter: QPainter, area: QRectF, votes: Mapping[Reply, int], classes: tuple[str, ...]
) -> None:
    """A bar's whole width stands for all the votes, and a line marks half of them."""
    colours, total, step = theme.current(), max(sum(votes.values()), 1), area.height() / len(votes)
    size = int(min(max(0.4 * step, 11), 17))
    for index, (reply, count) in enumerate(votes.items()):
        words = QRectF(0, index * step, area.width(), step)
        track = words.adjusted(0.42 * area.width(), 0.15 * step, -34, -0.15 * step)
        painter.fillRect(track, QColor(colours.hover))
        filled = track.adjusted(0, 0, track.width() * (count / total - 1), 0)
        painter.fillRect(filled, QColor(symbols.colour_of(reply)))
        half = QRectF(track.center().x(), track.top(), 1.2, track.height())
        painter.fillRect(half, QColor(colours.ink))
        font = theme.font(size, bold=2 * count > total)
        painting.write(painter, words, f"{count:,}", font, colours.ink, painting.RIGHT)
        symbols.mark(painter, reply, 7, words.center().y(), size - 3)
        words.setLeft(19)
        words.setRight(track.left() - 4)
        painting.write(painter, words, reply_name(reply, classes, DONT_KNOW), font, colours.ink)
