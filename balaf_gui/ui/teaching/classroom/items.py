"""The side panel: items ranked by disagreement, by ⊥, or by how likely a label is wrong."""

from PySide6.QtCore import (
    QModelIndex,
    QPersistentModelIndex,
    QRectF,
    QSignalBlocker,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import (
    QButtonGroup,
    QFrame,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from balaf_gui.core.data import Dataset
from balaf_gui.core.words import counted, isolated
from balaf_gui.recordings.cohort import AnswerCounts, Student, disputed, likely_wrong, skipped
from balaf_gui.recordings.tables import describe
from balaf_gui.ui.teaching.classroom.cards import CardLayout, split_words
from balaf_gui.ui.widgets import painting, theme
from balaf_gui.ui.widgets.controls import column, label, row, tip, toggle

Index = QModelIndex | QPersistentModelIndex
_GAP = 6
_RANKINGS = (
    (
        "Disagreed on",
        disputed,
        "by how many pairs of students answered differently",
        "No item got different answers from two students.",
    ),
    ("Most ⊥", skipped, "by how many students said “I don't know”", "No answer is ⊥."),
    ("Likely wrong", likely_wrong, "by their least likely label", "No label is likely wrong."),
)


class _Cards(QStyledItemDelegate):
    def __init__(self, panel: "ItemPanel") -> None:
        super().__init__(panel)
        self._panel = panel
        self._heights: dict[tuple[AnswerCounts, int, bool], int] = {}

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        key = self._key(index)
        if key not in self._heights:
            self._heights[key] = self._layout(*key).height
        return QSize(key[1], self._heights[key] + _GAP)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        panel, colours = self._panel, theme.current()
        split, width, is_open = self._key(index)
        layout = self._layout(split, width, is_open)
        has_focus = bool(option.state & QStyle.StateFlag.State_HasFocus)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(option.rect.topLeft())
        edge = colours.link if is_open or has_focus else colours.line
        painter.setPen(painting.pen(edge, 2 if has_focus else 1))
        painter.setBrush(QColor(colours.paper))
        inset = painter.pen().widthF() / 2
        outline = QRectF(0, 0, width, layout.height).adjusted(inset, inset, -inset, -inset)
        painter.drawRoundedRect(outline, 8, 8)
        replies = panel.student.replies(at_first=panel.at_first) if panel.student else {}
        layout.paint(painter, index.row() + 1, replies.get(split.item))
        painter.restore()

    def _key(self, index: Index) -> tuple[AnswerCounts, int, bool]:
        split = self._panel.ranked[index.row()]
        return split, self._panel.list.width() - 12, split.item == self._panel.item

    def _layout(self, split: AnswerCounts, width: int, is_open: bool) -> CardLayout:
        return CardLayout(self._panel.dataset, split, width, is_open=is_open)


class ItemPanel(QFrame):
    chosen = Signal(object)

    def __init__(self, data: Dataset) -> None:
        super().__init__()
        self.setObjectName("side")
        self.student: Student | None = None
        self.item: int | None = None
        self.at_first = False
        self._splits: list[AnswerCounts] = []
        self.tabs = QButtonGroup(self)
        for number, (name, *_) in enumerate(_RANKINGS):
            self.tabs.addButton(toggle(name), number)
        self.tabs.idClicked.connect(self._rank)
        self.note, self._whose = label(role="small", wrap=True), label(role="small", wrap=True)
        self._whose.hide()
        self.dataset, self.list = data, QListWidget()
        self.ranked: list[AnswerCounts] = []
        self.list.setObjectName("cards")
        self.list.setItemDelegate(_Cards(self))
        self.list.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.list.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.itemSelectionChanged.connect(self._open)
        tabs = row(*self.tabs.buttons(), gap=0)
        top = column(tabs, self.note, self._whose)
        top.setContentsMargins(0, 0, 12, 0)
        column(top, self.list, on=self, gap=8).setContentsMargins(12, 10, 0, 0)

    def display(self, splits: list[AnswerCounts], *, at_first: bool) -> None:
        self._splits, self.at_first = splits, at_first
        self._rank(max(self.tabs.checkedId(), 0))

    def follow(self, student: Student) -> None:
        self.student = student
        self._whose.setText(f"Ringed: the answers of {isolated(student.name)}")
        self._whose.show()
        self.list.viewport().update()

    def select(self, item: int) -> None:
        """Select an item in this ranking or another. One that all agreed on may be in none."""
        now = self.tabs.checkedId()
        for number in (now, *range(len(_RANKINGS))):
            if any(split.item == item for split in _RANKINGS[number][1](self._splits)):
                self.item = item
                self._rank(number)
                return

    def _rank(self, number: int) -> None:
        name, ranked, order, none = _RANKINGS[number]
        self.tabs.button(number).setChecked(True)
        with QSignalBlocker(self.list):
            self.list.clear()
        self.ranked = splits = ranked(self._splits)
        for split in splits:
            card, classes = self.dataset.card(split.item), self.dataset.classes
            lines = describe(card), split_words(split, classes)
            QListWidgetItem(". ".join(lines), self.list).setToolTip(tip(*lines))
        self.list.setAccessibleName(f"Items: {name}")
        count = f"{len(splits):,} of the {counted(len(self._splits), 'item')} answered"
        self.note.setText(f"{count}, {order}." if splits else none)
        items = [split.item for split in splits]
        if self.item in items:
            self.list.setCurrentRow(items.index(self.item))
        else:
            self._open()

    def _open(self) -> None:
        rows = self.list.selectedIndexes()
        self.item = self.ranked[rows[0].row()].item if rows else None
        self.list.doItemsLayout()
        self.list.scrollTo(rows[0] if rows else self.list.model().index(0, 0))
        self.chosen.emit(self.item)
