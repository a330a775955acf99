"""The dialog asks which column is the label, and which answers mean "I don't know"."""

from itertools import chain, compress, repeat

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QRadioButton, QWidget

from balaf_gui.datasets.tables.grid import shortened
from balaf_gui.datasets.tables.names import name_key
from balaf_gui.datasets.tables.roles import OF_ANSWERS, Role
from balaf_gui.ui.data.preview import Preview
from balaf_gui.ui.widgets.controls import column, label, menu_text, tick_box

MAX_CHOICES = 5
_MAX_ANSWERS = 24


class LabelQuestion(QWidget):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._names: list[str] = []
        self.choices = [QRadioButton() for _ in range(MAX_CHOICES)]
        for index, choice in enumerate(self.choices):
            choice.clicked.connect(lambda _=True, at=index: self.chosen.emit(self._names[at]))
        self._more = label("For another column, choose Label above it in the table.", "small")
        column(
            label("Which column should be learned?", "title"),
            *self.choices,
            self._more,
            on=self,
            gap=3,
        )
        self.hide()

    def display(self, preview: Preview) -> None:
        self._names = list(preview.candidates)[:MAX_CHOICES]
        for choice, name in zip(self.choices, [*self._names, *[""] * MAX_CHOICES], strict=False):
            text = f"{shortened(name, 30)}:  {shortened(preview.candidates.get(name, ''), 90)}"
            choice.setText(menu_text(text))
            choice.setAutoExclusive(False)  # An exclusive button cannot be unticked.
            choice.setChecked(preview.roles.get(name) == Role.LABEL)
            choice.setAutoExclusive(True)
            choice.setVisible(bool(name))
        self._more.setVisible(len(preview.candidates) > MAX_CHOICES)
        self.setVisible(len(self._names) > 1 and not preview.keys.get("unlabelled"))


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
            choice.setText(menu_text(f"{shortened(name, 34)} ({preview.answers.get(name, 0):,})"))
            choice.setChecked(name_key(name) in unknown)
            choice.setVisible(bool(name))
        more = "" if {*OF_ANSWERS} & {*preview.roles.values()} else ", or “not labelled yet”"
        self._title.setText(f"Which answers mean “I don't know”{more}?")
        self.setVisible(bool(self._names))

    def _choose(self) -> None:
        self.chosen.emit([*compress(self._names, (each.isChecked() for each in self.choices))])
