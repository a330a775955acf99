"""The dialog that renames a class, or merges it into another."""

from collections.abc import Sequence

from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from balaf_gui.core.words import isolated
from balaf_gui.ui.widgets.controls import button, column, combo, label, row


class RenameClass(QDialog):
    def __init__(self, classes: Sequence[str], parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Rename or merge a class")
        self._classes = classes
        self.old, self.new = combo(), QLineEdit(maxLength=80, placeholderText="Its new name")
        self.old.addItems(list(classes))
        self.old.setAccessibleName("The class")
        self.new.setAccessibleName("Its new name")
        self._effect = label(role="small", wrap=True)
        self.go = button("Rename", self.accept, "primary")
        self.go.setDefault(True)
        self.old.currentIndexChanged.connect(self._explain)
        self.new.textChanged.connect(self._explain)
        buttons = row(None, button("Cancel", self.reject), self.go)
        box = column(self.old, self.new, self._effect, buttons, on=self, gap=10)
        box.setContentsMargins(16, 14, 16, 14)
        self.setMinimumWidth(380)
        self._explain()

    @property
    def names(self) -> tuple[str, str]:
        return self.old.currentText(), self.new.text().strip()

    def _explain(self) -> None:
        old, new = self.names
        merges = new != old and new in self._classes
        words = "Every answer is kept. Give another class's name to merge the two."
        if merges:
            words = f"Each answer “{isolated(old)}” will count as “{isolated(new)}”."
        if is_too_few := merges and len(self._classes) == 2:
            words = "At least two classes must remain."
        self._effect.setText(words)
        self.go.setText("Merge" if merges else "Rename")
        self.go.setEnabled(bool(new) and new != old and not is_too_few)
