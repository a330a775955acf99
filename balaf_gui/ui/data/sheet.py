"""The sheet shows the first rows of a table, with a chooser of its role above each column."""

from itertools import pairwise

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QComboBox, QTableWidget, QTableWidgetItem, QWidget

from balaf_gui.datasets.tables.grid import shortened
from balaf_gui.datasets.tables.roles import OF_ANSWERS, SINGLE, Role
from balaf_gui.ui.data.preview import Preview
from balaf_gui.ui.widgets import theme
from balaf_gui.ui.widgets.controls import combo, tip

MAX_SHOWN = 120
"""Of a wider table, the first and the last columns are shown, where labels and IDs stand."""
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


class PreviewSheet(QTableWidget):
    role_chosen = Signal(str, str)

    def __init__(self) -> None:
        super().__init__()
        self.choosers: dict[str, QComboBox] = {}
        self.setObjectName("sheet")
        self.setAccessibleName("The first rows of the table")
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setMinimumSectionSize(124)
        header.setMaximumSectionSize(300)
        header.setStretchLastSection(True)

    def display(self, preview: Preview) -> None:
        """Choosers keep the focus while the columns stay. With no header, there are none."""
        width = len(preview.names) or max((len(cells) for _, cells in preview.rows), default=0)
        shown = [at for at in range(width) if min(at, width - 1 - at) < MAX_SHOWN // 2]
        names = [preview.names[at] for at in shown] if preview.names else []
        if list(self.choosers) != names or not names:
            self.setRowCount(0)
            self.setColumnCount(len(shown))
        self.setRowCount(1 + len(preview.rows))
        self.setRowHidden(0, not names)
        self.setHorizontalHeaderLabels([*map(shortened, names)] or [str(at + 1) for at in shown])
        self.setVerticalHeaderLabels(["Use as", *(f"{line:,}" for line, _ in preview.rows)])
        if list(self.choosers) != names:
            self.choosers = {name: self._chooser(name, index) for index, name in enumerate(names)}
            for before, after in pairwise([self, *self.choosers.values()]):
                QWidget.setTabOrder(before, after)
        for name, chooser in self.choosers.items():
            role = preview.roles.get(name)
            chooser.setCurrentIndex([*_ROLES].index(role) if role else -1)
        for index, source in enumerate(shown):
            self._fill(preview, index, source, preview.roles.get(names[index]) if names else None)
        self.resizeColumnsToContents()

    def _chooser(self, name: str, index: int) -> QComboBox:
        chooser = combo(f"Role of the column {name}")
        chooser.addItems([*_ROLES.values()])
        chooser.activated.connect(lambda at: self.role_chosen.emit(name, [*_ROLES][at].value))
        self.setCellWidget(0, index, chooser)
        return chooser

    def _fill(self, preview: Preview, index: int, source: int, role: Role | None) -> None:
        colours = theme.current()
        for at, (_, cells) in enumerate(preview.rows, 1):
            text = cells[source] if source < len(cells) else ""
            item = QTableWidgetItem(shortened(text, 80))
            item.setToolTip(tip(text[:500]) if len(text) > 12 else "")
            item.setForeground(QColor(colours.faint if role == Role.IGNORED else colours.ink))
            if role in (*SINGLE, *OF_ANSWERS):
                item.setBackground(theme.translucent(colours.accent, 0.13))
            self.setItem(at, index, item)
