"""An item's card, with a bar of how the class answered."""

from math import ceil

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from balaf_gui.core.data import Dataset
from balaf_gui.core.events import ABSTAIN, Reply, reply_name
from balaf_gui.core.words import isolated
from balaf_gui.recordings.cohort import AnswerCounts
from balaf_gui.ui.charts import legend
from balaf_gui.ui.labelling.bars import paint_shares
from balaf_gui.ui.widgets import painting, symbols, theme
from balaf_gui.ui.widgets.painting import ink_image

_PAD, _TITLE, _BAR, _PICTURE = 10, 19, 8, 64
_SHUT_LINES, _OPEN_LINES = 2, 16
_WRAPPED = int(Qt.TextFlag.TextWordWrap)


class CardLayout:
    def __init__(self, data: Dataset, split: AnswerCounts, width: float, *, is_open: bool) -> None:
        card, classes = data.card(split.item), data.classes
        self._card, self._split = card, split
        self._left = _PAD + (0 if card.image is None else _PICTURE + _PAD)
        self._width = width - self._left - _PAD
        cells = (f"{isolated(name)} {isolated(value)}" for name, value in card.cells[:60])
        text = card.text or " · ".join(cells)
        most, metrics = _OPEN_LINES if is_open else _SHUT_LINES, painting.metrics(theme.font(12))
        self._text = " ".join(text[: 200 * most].split())
        needed = metrics.boundingRect(QRectF(0, 0, self._width, 0), _WRAPPED, self._text).height()
        self._text_height = min(needed, most * ceil(metrics.height())) if self._text else 0
        self._key = [_entry(reply, count, classes) for reply, count in parts(split)]
        if split.consensus and (split.pairs or split.doubt > 0.5):
            chance, name = max(zip(split.consensus, classes, strict=True))
            self._key.append(legend.LegendEntry(f"Consensus: {isolated(name)}, {chance:.0%}", None))
        self._bar_top = _PAD - 2 + _TITLE + self._text_height + 5
        bottom = self._bar_top + _BAR + 3 + legend.height(self._key, self._width) + 5
        self.height = round(max(bottom, 0 if card.image is None else _PICTURE + 2 * _PAD))

    def paint(self, painter: QPainter, rank: int, own: Reply | None) -> None:
        """Paint the card from its top left corner. The reply that is `own` gets a ring."""
        card, colours, font = self._card, theme.current(), theme.font(12)
        if card.image is not None:
            painting.picture(painter, QRectF(_PAD, _PAD, _PICTURE, _PICTURE), ink_image(card.image))
        painter.translate(self._left, 0)
        line = QRectF(0, _PAD - 2, self._width, _TITLE)
        used = painting.write(painter, line, f"#{rank:,}", font, colours.quiet, painting.RIGHT)
        title = line.adjusted(0, 0, -used - 8, 0)
        painting.write(painter, title, card.title, theme.font(13, bold=True), colours.ink)
        painter.setFont(font)
        text = QRectF(0, line.bottom(), self._width, self._text_height)
        painter.drawText(text, _WRAPPED, self._text)
        paint_shares(painter, QRectF(0, self._bar_top, self._width, _BAR), parts(self._split))
        painter.translate(0, self._bar_top + _BAR + 3)
        legend.paint(painter, QRectF(0, 0, self._width, 0), self._key)
        places = legend.flow(self._key, self._width)
        for (reply, _), place in zip(parts(self._split), places, strict=False):
            if reply == own:
                painter.setPen(painting.pen(colours.link, 1.4))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRoundedRect(place.adjusted(-1, 0.5, 5, -0.5), 8, 8)


def _entry(reply: Reply, count: int, classes: tuple[str, ...]) -> legend.LegendEntry:
    words = f"{count:,} said {reply_name(reply, classes)}"
    return legend.LegendEntry(words, lambda p, x, y: symbols.mark(p, reply, x + 2, y, 9))


def parts(split: AnswerCounts) -> list[tuple[Reply, int]]:
    counts: list[tuple[Reply, int]] = [*enumerate(split.labels), (ABSTAIN, split.abstained)]
    return [(reply, count) for reply, count in counts if count]


def split_words(split: AnswerCounts, classes: tuple[str, ...]) -> str:
    names = [*map(isolated, classes)]
    return ", ".join(f"{count:,} said {reply_name(r, names)}" for r, count in parts(split))
