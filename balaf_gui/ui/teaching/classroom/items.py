"""Items as cards, ranked by disagreement, by ⊥, or by how likely a label is wrong."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from balaf_gui.core.data import Dataset
from balaf_gui.core.events import ABSTAIN, Reply, reply_name
from balaf_gui.core.words import counted, isolated
from balaf_gui.recordings.cohort import AnswerCounts, Cohort, disputed, likely_wrong, skipped
from balaf_gui.recordings.tables import describe
from balaf_gui.ui.charts import legend
from balaf_gui.ui.labelling.bars import paint_shares
from balaf_gui.ui.widgets import painting, symbols, theme
from balaf_gui.ui.widgets.controls import column, label, tip

Index = QModelIndex | QPersistentModelIndex
RANKINGS = {
    "Disagreed on": (disputed, "got different answers. Most pairs who differ come first."),
    "Most ⊥": (skipped, "got “I don't know” (⊥), counted before any epiphany."),
    "Likely wrong": (likely_wrong, "got a label that is more likely wrong than right."),
}
_HEIGHT, _PICTURE = 114, 64


class ItemList(QWidget):
    def __init__(self, cohort: Cohort, ranking: str) -> None:
        super().__init__()
        (rank, rule), data = RANKINGS[ranking], cohort.canvas.data
        splits = cohort.splits(at_first=rank is skipped)
        self.ranked = rank(splits)
        self.items = [split.item for split in self.ranked]
        words = f"{len(self.ranked):,} of the {counted(len(splits), 'item')} answered {rule}"
        self.note, self.list = label(words, "small", wrap=True), QListWidget()
        self.list.setObjectName("cards")
        self.list.setAccessibleName(f"Items: {ranking}")
        self.list.setItemDelegate(_Cards(data, self.ranked, self))
        self.list.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        for split in self.ranked:
            card, verdict = data.card(split.item), _verdict(split, data.classes)
            lines = describe(card), split_words(split, data.classes), verdict
            entry = QListWidgetItem(". ".join(lines), self.list)
            entry.setToolTip(tip(card.text[:2000] or lines[0], *lines[1:]))
            entry.setSizeHint(QSize(0, _HEIGHT))
        self.note.setContentsMargins(0, 0, 12, 0)
        column(self.note, self.list, on=self)


class _Cards(QStyledItemDelegate):
    def __init__(self, data: Dataset, ranked: list[AnswerCounts], parent: QWidget) -> None:
        super().__init__(parent)
        self._data, self._ranked = data, ranked

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        split, classes = self._ranked[index.row()], self._data.classes
        card, colours, font = self._data.card(split.item), theme.current(), theme.font(12)
        is_chosen = option.state & (
            QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_HasFocus
        )
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(painting.pen(colours.link, 2) if is_chosen else painting.pen(colours.line))
        painter.setBrush(QColor(colours.paper))
        painter.drawRoundedRect(QRectF(option.rect).adjusted(1, 1, -3, -6), 8, 8)
        painter.translate(option.rect.left() + 10, option.rect.top() + 7)
        width = option.rect.width() - 22
        if card.image is not None:
            painting.picture(
                painter, QRectF(0, 4, _PICTURE, _PICTURE), painting.ink_image(card.image)
            )
            painter.translate(_PICTURE + 10, 0)
            width -= _PICTURE + 10
        bold, line = theme.font(13, bold=True), QRectF(0, 0, width, 18)
        painting.write(painter, line, card.title, bold, colours.ink)
        cells = (f"{isolated(name)} {isolated(value)}" for name, value in card.cells[:12])
        text = " ".join((card.text[:400] or " · ".join(cells)).split())
        painter.setFont(font)
        two_lines = QRectF(0, 18, width, 2 * painting.metrics(font).lineSpacing())
        painter.drawText(two_lines, int(Qt.TextFlag.TextWordWrap), text)
        paint_shares(painter, QRectF(0, 52, width, 8), _counts(split))
        painting.write(painter, line.translated(0, 79), _verdict(split, classes), font)
        painter.translate(0, 62)
        painter.setClipRect(line)
        key = [_entry(reply, count, classes) for reply, count in _counts(split)]
        legend.paint(painter, line, key)
        painter.restore()


def _entry(reply: Reply, count: int, classes: tuple[str, ...]) -> legend.LegendEntry:
    words = f"{count:,} said {reply_name(reply, classes)}"
    return legend.LegendEntry(words, lambda p, x, y: symbols.mark(p, reply, x, y, 9))


def _counts(split: AnswerCounts) -> list[tuple[Reply, int]]:
    """The commonest comes first, since a card may have no space for all."""
    counts: list[tuple[Reply, int]] = [*enumerate(split.labels), (ABSTAIN, split.abstained)]
    return sorted((each for each in counts if each[1]), key=lambda each: -each[1])


def _verdict(split: AnswerCounts, classes: tuple[str, ...]) -> str:
    chance, name = max(zip(split.consensus, classes, strict=False), default=(0, ""))
    return f"Consensus: {isolated(name)}, {min(chance, 0.99):.0%} sure" if chance else ""


def split_words(split: AnswerCounts, classes: tuple[str, ...]) -> str:
    names = [*map(isolated, classes)]
    return ", ".join(f"{count:,} said {reply_name(r, names)}" for r, count in _counts(split))
