"""The sheet shows the first rows of a table, with a chooser of its role above each column."""

from functools import partial
from itertools import pairwise

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import QComboBox, QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from balaf_gui.datasets.tables.grid import shortened
from balaf_gui.datasets.tables.roles import OF_ANSWERS, SINGLE, Role
from balaf_gui.ui.data.preview import Preview
from balaf_gui.ui.widgets import theme
from balaf_gui.ui.widgets.controls import combo, row, tip

PAGE = 40
_NARROWEST = 124
_ROLES = {
    Role.NUMBER: "Number",
    Role.CATEGORY: "Category",
    Role.TEXT: "Text",
    Role.LABEL: "Label",
    Role.ABSTENTION: "Abstention",
    Role.GROUP: "Group",
    Role.IGNORED: "Ignore",
    Role.ITEM: "Item",
    Role.LABELLER: "Labeller",
    Role.ANSWER: "Answer",
    Role.ANSWERS: "One labeller",
}
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class PreviewSheet(QTableWidget):
    role_chosen = Signal(str, str)

    def __init__(self) -> None:
        super().__init__()
        self.choosers: dict[str, QComboBox] = {}
        self.setAccessibleName("The first rows of the table")
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setWordWrap(False)
        self.horizontalHeader().setDefaultAlignment(_LEFT)
        self.horizontalHeader().setHighlightSections(False)
        self.verticalHeader().setDefaultAlignment(_RIGHT)
        self.verticalHeader().setDefaultSectionSize(26)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setObjectName("sheet")

    def display(self, preview: Preview, first: int) -> None:
        """Show the columns from this index on. Choosers keep the focus while the columns stay."""
        names = preview.names[first : first + PAGE]
        width = len(names) or min(max((len(cells) for _, cells in preview.rows), default=0), PAGE)
        if list(self.choosers) != names or not names:
            self._lay_out(names, width)
        top = bool(names)
        self.setRowCount(top + len(preview.rows))
        self.setVerticalHeaderLabels(["Use as"] * top + [f"{line:,}" for line, _ in preview.rows])
        self.setRowHeight(0, 38 if top else 26)
        for index in range(width):
            role = preview.roles.get(names[index]) if names else None
            self._fill(preview, index, first + index, role, top)
            if names:
                with QSignalBlocker(chooser := self.choosers[names[index]]):
                    chooser.setCurrentIndex(chooser.findData(role.value) if role else -1)
        self._share_width()

    def _lay_out(self, names: list[str], width: int) -> None:
        self.setRowCount(0)
        self.setRowCount(1)
        self.setColumnCount(width)
        self.choosers = {}
        for index in range(width):
            heading = QTableWidgetItem(shortened(names[index]) if names else str(index + 1))
            heading.setToolTip(tip(names[index][:500]) if names else "")
            self.setHorizontalHeaderItem(index, heading)
        for index, name in enumerate(names):
            chooser = self.choosers[name] = combo()
            chooser.setAccessibleName(f"Role of the column {name}")
            for role, title in _ROLES.items():
                chooser.addItem(title, role.value)
            chooser.currentIndexChanged.connect(partial(self._choose, name))
            chooser.setProperty("column", index)
            chooser.installEventFilter(self)
            holder = QWidget()
            row(chooser, on=holder).setContentsMargins(4, 0, 4, 0)
            self.setCellWidget(0, index, holder)
        for before, after in pairwise([self, *self.choosers.values()]):
            QWidget.setTabOrder(before, after)

    def _choose(self, name: str, index: int) -> None:
        self.role_chosen.emit(name, self.choosers[name].itemData(index))

    def _fill(self, preview: Preview, index: int, source: int, role: Role | None, top: int) -> None:
        colours = theme.current()
        for at, (line, cells) in enumerate(preview.rows, top):
            text = cells[source] if source < len(cells) else ""
            item = QTableWidgetItem(shortened(text, 80))
            item.setToolTip(tip(text[:500]) if len(text) > 12 else "")
            item.setTextAlignment(_RIGHT if role == Role.NUMBER else _LEFT)
            item.setForeground(QColor(colours.faint if role == Role.IGNORED else colours.ink))
            if line == preview.faulty_line:
                item.setBackground(QColor(colours.alert))
            elif role in (*SINGLE, *OF_ANSWERS):
                item.setBackground(theme.translucent(colours.accent, 0.13))
            self.setItem(at, index, item)

    def _share_width(self) -> None:
        header, spare = self.horizontalHeader(), []
        for index in range(self.columnCount()):
            wanted = max(self.sizeHintForColumn(index), header.sectionSizeHint(index))
            spare.append(min(max(wanted - _NARROWEST, 10), 160))
        free = self.viewport().width() - _NARROWEST * len(spare)
        for index, own in enumerate(spare):
            share = free * own // sum(spare) if free >= 0 else own
            self.setColumnWidth(index, _NARROWEST + share)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_width()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusIn and isinstance(watched, QComboBox):
            self.scrollTo(self.model().index(0, watched.property("column")))
        return not isinstance(watched, QComboBox) and super().eventFilter(watched, event)
