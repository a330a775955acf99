"""The question of which column is the label."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QRadioButton, QWidget

from balaf_gui.datasets.tables.grid import shortened
from balaf_gui.datasets.tables.roles import Role
from balaf_gui.ui.data.preview import Preview
from balaf_gui.ui.widgets.controls import column, label, menu_text

MAX_CHOICES = 5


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
