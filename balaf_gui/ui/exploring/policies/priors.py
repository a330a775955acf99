"""The two priors as tables: a row for each hypothesis, and a column for each item."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QLocale, QSignalBlocker, Qt
from PySide6.QtGui import QValidator
from PySide6.QtWidgets import QDoubleSpinBox, QGridLayout, QLabel, QPushButton, QWidget

from balaf_gui.app.policies import Tables
from balaf_gui.core.arrays import Floats
from balaf_gui.datasets import tiny
from balaf_gui.ui.widgets import theme
from balaf_gui.ui.widgets.controls import (
    button,
    column,
    icon_button,
    ignore_wheel,
    label,
    row,
    sized,
)

_CELL, _HEIGHT = 35, 23


class NumberCell(QDoubleSpinBox):
    def __init__(self, most: float, step: float, width: int) -> None:
        super().__init__(decimals=6, maximum=most, singleStep=step)
        self.setKeyboardTracking(False)
        self.setLocale(QLocale.c())
        self.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setStyleSheet("padding: 0")
        ignore_wheel(self)
        sized(self, width=width, height=_HEIGHT)

    def textFromValue(self, value: float) -> str:
        return f"{value:f}".rstrip("0").rstrip(".")

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        return super().validate(text.replace(",", "."), position)

    def refresh(self, value: float) -> None:
        with QSignalBlocker(self):
            self.setValue(value)


class LabelCell(QPushButton):
    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        sized(self, width=_CELL, height=_HEIGHT)

    def refresh(self, letter: str) -> None:
        self.setText(letter)
        tint = theme.translucent(theme.LIGHT.of_class(letter == tiny.CLASSES[1]), 0.25)
        self.setStyleSheet(f"padding: 0; background: {tint.name(tint.NameFormat.HexArgb)}")


class PriorTable(QWidget):
    """Every cell that can be needed is made once, so that focus and tab order survive an edit."""

    def __init__(self, key: str, change: Callable[[Callable[[Tables], object]], None]) -> None:
        super().__init__()
        self._key, self._change = key, change
        is_labels = key == "labellings"
        self._field, noun = ("labels", "labelling") if is_labels else ("rates", "labeller")
        grid = QGridLayout()
        grid.setSpacing(2)
        self._heads = [label(tiny.item_name(item)) for item in range(tiny.MAX_ITEMS)]
        for place, head in enumerate((*self._heads, label("weight", "small"))):
            grid.addWidget(head, 0, place, Qt.AlignmentFlag.AlignCenter)
        grid.setColumnStretch(tiny.MAX_ITEMS + 2, 1)
        self.cells: list[list[LabelCell | NumberCell]] = []
        self.weights: list[NumberCell] = []
        self.removers: list[QWidget] = []
        self.posteriors: list[QLabel] = []
        self._rows = 0
        for index in range(tiny.MAX_LABELLINGS if is_labels else tiny.MAX_RATES):
            name = f"{noun} {index + 1}"
            self.cells.append([self._cell(index, item, name) for item in range(tiny.MAX_ITEMS)])
            self.weights.append(weight := NumberCell(tiny.MAX_WEIGHT, 1, 46))
            weight.setAccessibleName(f"Weight of {name}")
            weight.valueChanged.connect(partial(self._set, index, None))
            remove = icon_button("close", f"Remove {name}", partial(self._remove, index), 12)
            self.removers.append(remove)
            for place, part in enumerate((*self.cells[-1], weight, remove)):
                grid.addWidget(part, index + 1, place)
            self.posteriors.append(label(role="small"))
            grid.addWidget(self.posteriors[-1], index + 1, tiny.MAX_ITEMS + 1)
        self.add = button(f"+ Add a {noun}", lambda: change(self._copy_last), "link")
        title = "Prior over labellings" if is_labels else "Prior over labellers: the chance of ⊥"
        column(label(title, "strong"), grid, row(self.add, None), on=self, gap=2)

    def refresh(self, tables: Tables) -> None:
        rows = tables[self._key]
        items = len(rows[0][self._field])
        for item, head in enumerate(self._heads):
            head.setVisible(item < items)
        for index, cells in enumerate(self.cells):
            is_used = index < len(rows)
            for item, cell in enumerate(cells):
                cell.setVisible(is_used and item < items)
                if is_used and item < items:
                    cell.refresh(rows[index][self._field][item])
            self.weights[index].setVisible(is_used)
            if is_used:
                self.weights[index].refresh(rows[index]["weight"])
        self.add.setVisible(len(rows) < len(self.cells))
        self._rows = len(rows)
        self.show_posterior(None)

    def show_posterior(self, weights: Floats | None) -> None:
        """Show the posterior in place of the buttons that remove rows, until given None."""
        for index, (remove, share) in enumerate(zip(self.removers, self.posteriors, strict=True)):
            remove.setVisible(weights is None and max(index, 1) < self._rows)
            share.setVisible(weights is not None and index < len(weights))
            if weights is not None and index < len(weights):
                share.setText(f"{weights[index] / weights.sum():.0%}")

    def _cell(self, index: int, item: int, name: str) -> LabelCell | NumberCell:
        cell = LabelCell() if self._field == "labels" else NumberCell(1, 0.05, _CELL)
        cell.setAccessibleName(f"Item {item + 1} of {name}")
        if isinstance(cell, LabelCell):
            cell.clicked.connect(lambda: self._change(partial(self._flip, index, item)))
        else:
            cell.valueChanged.connect(partial(self._set, index, item))
        return cell

    def _flip(self, index: int, item: int, tables: Tables) -> None:
        letters = list(tables[self._key][index]["labels"])
        letters[item] = tiny.CLASSES[letters[item] == tiny.CLASSES[0]]
        tables[self._key][index]["labels"] = "".join(letters)

    def _set(self, index: int, item: int | None, value: float) -> None:
        def change(tables: Tables) -> None:
            rows = tables[self._key]
            if index >= len(rows) or (item or 0) >= len(rows[0][self._field]):
                return  # Hiding a removed cell commits its half-typed text.
            own, number = rows[index], tiny.plain(round(value, 6))
            if item is None:
                own["weight"] = number
            else:
                own["rates"][item] = number

        self._change(change)

    def _remove(self, index: int) -> None:
        self._change(lambda tables: tables[self._key].pop(index))

    def _copy_last(self, tables: Tables) -> None:
        tables[self._key].append(tables[self._key][-1] | {"weight": 1})


def resize(items: int, tables: Tables) -> None:
    """Change the number of items. A new item has class A and is always answered."""
    for each in tables["labellings"]:
        each["labels"] = each["labels"].ljust(items, tiny.CLASSES[0])[:items]
    for each in tables["abstention"]:
        each["rates"] = (each["rates"] + [0] * items)[:items]
