"""The dialog asks which column is the label, and which answers mean "I don't know"."""

from itertools import chain, compress, repeat

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from balaf_gui.datasets.tables.grid import shortened
from balaf_gui.datasets.tables.names import name_key
from balaf_gui.datasets.tables.roles import OF_ANSWERS, Role
from balaf_gui.ui.data.preview import Preview
from balaf_gui.ui.widgets.controls import column, combo, label, menu_text, row, tick_box

_MAX_ANSWERS = 24
_WHICH = "Which column should be learned?"


class LabelQuestion(QWidget):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.choice = combo(_WHICH)
        self.choice.activated.connect(lambda: self.chosen.emit(self.choice.currentData()))
        row(label(_WHICH, "title"), self.choice, on=self, gap=14).setStretch(1, 1)
        self.hide()

    def display(self, preview: Preview) -> None:
        self.choice.clear()
        for name, values in preview.candidates.items():
            self.choice.addItem(f"{shortened(name, 30)}:  {shortened(values, 90)}", name)
        label_ = next((name for name, role in preview.roles.items() if role == Role.LABEL), "")
        self.choice.setCurrentIndex(self.choice.findData(label_))
        self.setVisible(bool(preview.candidates) and not preview.keys.get("unlabelled"))


class UnknownQuestion(QWidget):
    chosen = Signal(list)

    def __init__(self) -> None:
        super().__init__()
        self._names: list[str] = []
        self.choices, grid = [tick_box("") for _ in range(_MAX_ANSWERS)], QGridLayout()
        for index, choice in enumerate(self.choices):
            choice.clicked.connect(self._choose)
            grid.addWidget(choice, *divmod(index, 3))
        self._title = label(role="title")
        column(self._title, grid, on=self, gap=3)
        self.hide()

    def display(self, preview: Preview) -> None:
        self._names = list(preview.answers)[:_MAX_ANSWERS]
        unknown = {*map(name_key, preview.keys.get("unknown", ()))}
        for choice, name in zip(self.choices, chain(self._names, repeat("")), strict=False):
            choice.setText(menu_text(f"{shortened(name, 44)} ({preview.answers.get(name, 0):,})"))
            choice.setChecked(name_key(name) in unknown)
            choice.setVisible(bool(name))
        more = "" if {*OF_ANSWERS} & {*preview.roles.values()} else ", or “not labelled yet”"
        self._title.setText(f"Which answers mean “I don't know”{more}?")
        self.setVisible(bool(self._names))

    def _choose(self) -> None:
        self.chosen.emit([*compress(self._names, (each.isChecked() for each in self.choices))])
