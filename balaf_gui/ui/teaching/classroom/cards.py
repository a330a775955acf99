"""An item's card, with a bar of how the class answered."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QTextLayout, QTextOption

from balaf_gui.core.data import Dataset
from balaf_gui.core.events import ABSTAIN, Reply, reply_name
from balaf_gui.core.words import isolated
from balaf_gui.recordings.cohort import AnswerCounts
from balaf_gui.ui.charts import legend
from balaf_gui.ui.teaching.classroom.words import parts
from balaf_gui.ui.widgets import painting, symbols, theme
from balaf_gui.ui.widgets.painting import ink_image

_PAD, _TITLE, _LINE, _BAR, _PICTURE = 10, 19, 16, 8, 64
_SHUT_LINES, _OPEN_LINES = 2, 16


class CardLayout:
    """An open card shows more of its text."""

    def __init__(self, data: Dataset, split: AnswerCounts, width: float, *, is_open: bool) -> None:
        card, classes = data.card(split.item), data.classes
        self._card, self._split = card, split
        self._left = _PAD + (0 if card.image is None else _PICTURE + _PAD)
        self._width = width - self._left - _PAD
        cells = (f"{isolated(name)} {isolated(value)}" for name, value in card.cells[:60])
        text = card.text or " · ".join(cells)
        self._lines = _wrapped(text, self._width, _OPEN_LINES if is_open else _SHUT_LINES)
        self._key = [_entry(reply, count, classes) for reply, count in parts(split)]
        self._bar_top = _PAD - 2 + _TITLE + _LINE * len(self._lines) + 5
        bottom = self._bar_top + _BAR + 3 + legend.height(self._key, self._width) + 5
        self.height = round(max(bottom, 0 if card.image is None else _PICTURE + 2 * _PAD))

    def paint(self, painter: QPainter, rank: int, own: Reply | None) -> None:
        """Paint the card from its top left corner. The reply that is `own` gets a ring."""
        card, colours, font = self._card, theme.current(), theme.font(12)
        if card.image is not None:
            picture = ink_image(card.image)
            size = picture.size().scaled(_PICTURE, _PICTURE, Qt.AspectRatioMode.KeepAspectRatio)
            place = QRectF(_PAD, _PAD, size.width(), size.height())
            is_coarse = 2 * picture.width() <= size.width()
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, not is_coarse)
            painter.drawImage(place, picture)
            painter.setPen(painting.pen(colours.line))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(place.adjusted(-0.5, -0.5, 0.5, 0.5))
        painter.translate(self._left, 0)
        line = QRectF(0, _PAD - 2, self._width, _TITLE)
        used = painting.write(painter, line, f"#{rank:,}", font, colours.quiet, painting.RIGHT)
        title = line.adjusted(0, 0, -used - 8, 0)
        painting.write(painter, title, card.title, theme.font(13, bold=True), colours.ink)
        for index, words in enumerate(self._lines):
            place = QRectF(0, line.bottom() + index * _LINE, self._width, _LINE)
            painting.write(painter, place, words, font, colours.ink)
        left = 0.0
        for reply, count in parts(self._split):
            width = (self._width + 1) * count / self._split.asked
            colour = colours.abstain if reply is ABSTAIN else colours.of_class(reply)
            painter.fillRect(QRectF(left, self._bar_top, max(width - 1, 1), _BAR), QColor(colour))
            left += width
        painter.translate(0, self._bar_top + _BAR + 3)
        legend.paint(painter, QRectF(0, 0, self._width, 0), self._key)
        places = legend.flow(self._key, self._width)
        for (reply, _), place in zip(parts(self._split), places, strict=True):
            if reply == own:
                painter.setPen(painting.pen(colours.link, 1.4))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRoundedRect(place.adjusted(-1, 0.5, 5, -0.5), 8, 8)


def _entry(reply: Reply, count: int, classes: tuple[str, ...]) -> legend.LegendEntry:
    words = f"{count:,} said {reply_name(reply, classes)}"
    return legend.LegendEntry(words, lambda p, x, y: symbols.mark(p, reply, x + 2, y, 9))


def _wrapped(text: str, width: float, most: int) -> list[str]:
    """Wrap a text into lines. The last takes what is left, and is shortened."""
    text, font = " ".join(text[: 200 * most].split()), theme.font(12)
    layout, option = QTextLayout(text, font), QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout.setTextOption(option)
    layout.beginLayout()
    starts: list[int] = []
    while text and len(starts) < most and (line := layout.createLine()).isValid():
        line.setLineWidth(width)
        starts.append(2 * line.textStart())
    layout.endLayout()
    wide = text.encode("utf-16-le", "replace")  # Qt counts in units of UTF-16.
    spans = zip(starts, [*starts[1:], None], strict=False)
    lines = (wide[start:end].decode("utf-16-le").strip() for start, end in spans)
    metrics = QFontMetricsF(font)
    return [metrics.elidedText(line, Qt.TextElideMode.ElideRight, width + 1) for line in lines]
