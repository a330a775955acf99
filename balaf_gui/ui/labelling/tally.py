"""The room's votes on the card, as they come in."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QSizePolicy, QWidget

from balaf_gui.app.application import Application
from balaf_gui.app.labelling import DONT_KNOW
from balaf_gui.core.events import ABSTAIN, Reply, reply_name
from balaf_gui.ui.widgets import painting, symbols, theme
from balaf_gui.ui.widgets.controls import (
    PaintedWidget,
    button,
    column,
    label,
    menu_text,
    row,
    sized,
)
from balaf_gui.ui.widgets.keys import native_words


class Tally(QWidget):
    def __init__(self, app: Application) -> None:
        super().__init__()
        self._app = app
        self.chart, self.turnout = PaintedWidget(), label(role="small", wrap=True)
        self.take = sized(button("", app.room.settle, "primary"), height=34)
        self.take.setToolTip(native_words("Ctrl+Enter"))
        self.take.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.cancel = button("Cancel", lambda: app.room.put_to_vote("", ()))
        column(self.chart, self.turnout, row(self.take, self.cancel), on=self, gap=4)
        app.room.counted.connect(self.refresh)

    def refresh(self) -> None:
        host, data = self._app.room, self._app.player.data
        if not (host.room and (poll := host.poll) and data):
            return
        self.chart.display(partial(_paint_votes, votes=poll.tally, classes=data.classes))
        bars = len(data.classes) + 1
        sized(self.chart, height=max(min(42 * bars, 168), 14 * bars))
        voted, joined = len(poll.votes), len(host.room.roster.members)
        self.turnout.setText(f"{voted:,} of {joined:,} voted. A class must pass the line.")
        result = reply_name(poll.result, data.classes, DONT_KNOW)
        if poll.result is ABSTAIN and 2 * poll.tally[ABSTAIN] <= voted:
            result = f"a split, so {DONT_KNOW}"
        self.take.setText(menu_text(f"Take it: {result}") if voted else "Waiting for votes")
        self.take.setEnabled(bool(voted))
        self.cancel.setVisible(poll.group is not None)


def _paint_votes(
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
