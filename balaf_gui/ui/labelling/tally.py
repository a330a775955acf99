"""The room's votes on the card, as they come in."""

from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from balaf_gui.app.application import Application
from balaf_gui.core.events import ABSTAIN, reply_name
from balaf_gui.ui.labelling.bars import DONT_KNOW, CountedBar, colour_of, paint_bars
from balaf_gui.ui.widgets.controls import (
    button,
    column,
    label,
    menu_text,
    row,
    sized,
    zoomed_painter,
)
from balaf_gui.ui.widgets.keys import native_words


class VoteBars(QWidget):
    bars: tuple[CountedBar, ...] = ()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.bars:
            with zoomed_painter(self) as (painter, area):
                paint_bars(painter, area, self.bars, marks_half=True)


class Tally(QWidget):
    def __init__(self, app: Application) -> None:
        super().__init__()
        self._app = app
        self.chart, self.turnout = VoteBars(), label(role="small", wrap=True)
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
        self.chart.bars = tuple(
            CountedBar(
                reply_name(reply, data.classes, DONT_KNOW),
                votes,
                colour_of(reply),
                bool(poll.votes) and reply == poll.result,
                reply,
            )
            for reply, votes in poll.tally.items()
        )
        count = len(self.chart.bars)
        sized(self.chart, height=max(min(42 * count, 168), 14 * count)).update()
        voted, joined = len(poll.votes), len(host.room.roster.members)
        self.turnout.setText(f"{voted:,} of {joined:,} voted. A class must pass the line.")
        result = reply_name(poll.result, data.classes, DONT_KNOW)
        if poll.result is ABSTAIN and 2 * poll.tally[ABSTAIN] <= voted:
            result = f"a split, so {DONT_KNOW}"
        self.take.setText(menu_text(f"Take it: {result}") if voted else "Waiting for votes")
        self.take.setEnabled(bool(voted))
        self.cancel.setVisible(poll.group is not None)
