"""A person's items, each with the answers of the crowd that labelled the data."""

from functools import partial

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QWidget

from balaf_gui.app.labelling import DONT_KNOW
from balaf_gui.core.events import ABSTAIN, Reply, reply_name
from balaf_gui.explain.crowd_votes import crowd_summary
from balaf_gui.explain.debrief import Debrief
from balaf_gui.ui.widgets import painting, symbols, theme
from balaf_gui.ui.widgets.controls import PaintedWidget, column, label, scrolling, sized

_LINE = 24
_OWN, _BAR = 120, 330


class CrowdVotesView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.summary, self.credit = label(role="strong", wrap=True), label(role="small", wrap=True)
        self._bars, body = PaintedWidget(), QWidget()
        column(self._bars, None, on=body).setContentsMargins(8, 4, 8, 4)
        column(self.summary, scrolling(body), self.credit, on=self).setStretch(1, 1)

    def display(self, debrief: Debrief) -> None:
        self.summary.setText(crowd_summary(debrief.crowd))
        self.credit.setText(debrief.snapshot.canvas.data.raw.crowd_credit)
        self._bars.display(partial(_paint_votes, debrief))
        sized(self._bars, height=_LINE * (len(debrief.crowd) + 1))


def _paint_votes(debrief: Debrief, painter: QPainter, area: QRectF) -> None:
    snapshot, colours, font = debrief.snapshot, theme.current(), theme.font(12)
    classes = snapshot.canvas.data.classes
    replies: list[Reply] = [ABSTAIN, *range(len(classes))]

    def named(reply: Reply, x: float, y: float) -> float:
        symbols.mark(painter, reply, x + 6, y + _LINE / 2, 10)
        name, place = reply_name(reply, classes, DONT_KNOW), QRectF(x + 16, y, 96, _LINE)
        return x + 24 + painting.write(painter, place, name, font, colours.ink)

    bars = x = area.width() - _BAR
    own = bars - _OWN
    painting.write(painter, QRectF(own, 0, _OWN, _LINE), "You", theme.font(12, bold=True))
    for reply in replies:
        x = named(reply, x, 0)
    for index, each in enumerate(debrief.crowd, 1):
        line = QRectF(0, index * _LINE, own - 12, _LINE)
        text = " ".join(snapshot.card(each.item).text.split())
        painting.write(painter, line, text, font, colours.ink)
        named(each.own, own, line.top())
        left = bars
        for reply in (reply for reply in replies if reply in each.votes):
            part = QRectF(left, line.top() + 3, _BAR * each.share(reply), _LINE - 6)
            painter.fillRect(part.adjusted(0, 0, -1, 0), QColor(symbols.colour_of(reply)))
            count = str(each.votes[reply])
            painting.write(painter, part, count, font, colours.paper, painting.CENTRED)
            left = part.right()
