"""Counts as labelled bars, for votes and for guesses."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from balaf_gui.core.events import ABSTAIN, Reply
from balaf_gui.ui.widgets import painting, symbols, theme

DONT_KNOW = "I don't know"


class CountedBar(NamedTuple):
    name: str
    votes: int
    colour: str
    is_chosen: bool
    reply: Reply | None = None


def paint_bars(
    painter: QPainter, area: QRectF, bars: Sequence[CountedBar], *, marks_half: bool = False
) -> None:
    """A bar's whole width stands for all the votes. Its name is above it if there is space."""
    colours, total = theme.current(), max(sum(bar.votes for bar in bars), 1)
    step = min(area.height() / len(bars), 64)
    size, is_stacked = int(min(max(0.4 * step, 11), 17)), step >= 34
    for index, bar in enumerate(bars):
        words = QRectF(area.left(), area.top() + index * step, area.width(), step)
        track = words.adjusted(0.42 * area.width(), 2, -34, -2)
        if is_stacked:
            words.setHeight(size + 7)
            track = QRectF(words.left(), words.bottom(), words.width(), min(step - size - 12, 24))
        painter.fillRect(track, QColor(colours.hover))
        filled = track.adjusted(0, 0, track.width() * (bar.votes / total - 1), 0)
        painter.fillRect(filled, QColor(bar.colour))
        if marks_half:
            painter.setPen(painting.pen(colours.ink, 1.2))
            middle = track.center().x()
            painter.drawLine(QPointF(middle, track.top()), QPointF(middle, track.bottom()))
        font = theme.font(size, bold=bar.is_chosen)
        painting.write(painter, words, f"{bar.votes:,}", font, colours.ink, painting.RIGHT)
        words.setRight(words.right() - 40 if is_stacked else track.left() - 4)
        if bar.reply is not None:
            symbols.mark(painter, bar.reply, words.left() + 7, words.center().y(), size - 3)
            words.setLeft(words.left() + 19)
        painting.write(painter, words, bar.name, font, colours.ink)


def paint_shares(painter: QPainter, area: QRectF, counts: Sequence[tuple[Reply, int]]) -> None:
    """One bar, divided among the replies. A tall one has the counts written on it."""
    colours, left = theme.current(), area.left()
    for reply, count in counts:
        width = (area.width() + 1) * count / sum(each for _, each in counts)
        part = QRectF(left, area.top(), max(width - 1, 1), area.height())
        painter.fillRect(part, QColor(colour_of(reply)))
        if area.height() > 14:
            font = theme.font(12)
            painting.write(painter, part, str(count), font, colours.paper, painting.CENTRED)
        left += width


def colour_of(reply: Reply) -> str:
    return theme.current().abstain if reply is ABSTAIN else theme.current().of_class(reply)
