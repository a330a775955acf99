"""The two priors as tables: a row for each hypothesis, and a column for each item."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QBrush, QKeyEvent
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from balaf_gui.app.policies import Tables
from balaf_gui.core.arrays import Floats
from balaf_gui.core.spec import number_in
from balaf_gui.datasets import tiny
from balaf_gui.ui.widgets import painting, theme
from balaf_gui.ui.widgets.controls import button, column, label, row, sized

_KINDS = {
    "labellings": ("Prior over labellings", "labelling", "labels", tiny.MAX_LABELLINGS),
    "abstention": ("Prior over labellers: the chance of ⊥", "labeller", "rates", tiny.MAX_RATES),
}


class PriorTable(QTableWidget):
    """A click or Enter flips a label, edits a number, or removes a row by its last cell."""

    def __init__(self, key: str, change: Callable[[Callable[[Tables], object]], None]) -> None:
        super().__init__()
        self._key, self._change = key, change
        title, self._noun, self._field, self._most = _KINDS[key]
        self.setObjectName("priors")
        self.setAccessibleName(title)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.verticalHeader().hide()
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setMinimumSectionSize(20)
            header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.add = button(f"+ Add a {self._noun}", lambda: change(self._copy_last), "link")
        self.box = column(label(title, "strong"), self, row(self.add, None), gap=2)
        self.clicked.connect(self._press)
        self.itemChanged.connect(lambda cell: change(partial(self._set, cell, cell.text())))

    def refresh(self, tables: Tables) -> None:
        rows = [[*each[self._field], each["weight"]] for each in tables[self._key]]
        heads = [*map(tiny.item_name, range(len(rows[0]) - 1)), "weight", ""]
        if (self.rowCount(), self.columnCount()) != (len(rows), len(heads)):
            with QSignalBlocker(self):
                self.reset()  # Half-typed text must not land in another cell.
            self.setRowCount(len(rows))
            self.setColumnCount(len(heads))
        self.setHorizontalHeaderLabels(heads)
        for line, values in enumerate(rows):
            for place, value in enumerate(values):
                self._fill(line, place, value)
        sized(self, height=24 * (len(rows) + 1))
        self.add.setVisible(len(rows) < self._most)
        self.show_posterior(None)

    def show_posterior(self, weights: Floats | None) -> None:
        """Show the posterior in place of the crosses that remove rows, until given None."""
        for line in range(self.rowCount()):
            words = "×" if weights is None else f"{weights[line] / weights.sum():.0%}"
            self._fill(line, self.columnCount() - 1, words, f"Remove {self._noun} {line + 1}")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_press = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)
        if is_press and self.hasFocus() and self.currentItem():
            self._press()
        else:
            super().keyPressEvent(event)

    def _fill(self, line: int, place: int, value: str | float, meaning: str = "") -> None:
        with QSignalBlocker(self):
            if (cell := self.item(line, place)) is None:
                self.setItem(line, place, cell := QTableWidgetItem())
            cell.setText(str(value))
            cell.setToolTip(meaning)
            cell.setData(Qt.ItemDataRole.AccessibleDescriptionRole, meaning)
            cell.setTextAlignment(painting.CENTRED)
            tint = theme.translucent(theme.LIGHT.of_class(value == tiny.CLASSES[1]), 0.25)
            cell.setBackground(tint if value in tiny.CLASSES else QBrush())
            typed = cell.flags() | Qt.ItemFlag.ItemIsEditable
            cell.setFlags(typed ^ Qt.ItemFlag.ItemIsEditable if isinstance(value, str) else typed)

    def _press(self) -> None:
        cell = self.currentItem()
        if cell.flags() & Qt.ItemFlag.ItemIsEditable:
            self.editItem(cell)
        elif cell.column() < self.columnCount() - 1:
            self._change(partial(self._set, cell, tiny.CLASSES[cell.text() == tiny.CLASSES[0]]))
        elif self.rowCount() > 1:
            self._change(lambda tables: tables[self._key].pop(cell.row()))

    def _set(self, cell: QTableWidgetItem, typed: str, tables: Tables) -> None:
        """Text that is no number is passed on as it is, for the scenario to refuse in words."""
        own, place, number = tables[self._key][cell.row()], cell.column(), number_in(typed)
        value = typed if number is None else tiny.plain(round(number, 6))
        if place == len(own[self._field]):
            own["weight"] = value
        elif self._field == "rates":
            own["rates"][place] = value
        else:
            own["labels"] = own["labels"][:place] + typed + own["labels"][place + 1 :]

    def _copy_last(self, tables: Tables) -> None:
        tables[self._key].append(tables[self._key][-1] | {"weight": 1})


def resize(items: int, tables: Tables) -> None:
    """Change the number of items. A new item has class A and is always answered."""
    for each in tables["labellings"]:
        each["labels"] = each["labels"].ljust(items, tiny.CLASSES[0])[:items]
    for each in tables["abstention"]:
        each["rates"] = (each["rates"] + [0] * items)[:items]
