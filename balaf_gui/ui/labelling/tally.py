"""The room's votes on the card, as they come in."""

from functools import partial

from PySide6.QtWidgets import QSizePolicy, QWidget

from balaf_gui.app.application import Application
from balaf_gui.core.events import ABSTAIN, reply_name
from balaf_gui.ui.labelling.bars import DONT_KNOW, paint_votes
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
        self.chart.display(partial(paint_votes, votes=poll.tally, classes=data.classes))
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
