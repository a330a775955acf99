"""The dialog that edits the keys of a `table` dataset, and shows the result."""

from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLineEdit, QProgressBar, QWidget

from balaf_gui.core.cache import Cache
from balaf_gui.core.errors import BalafError, listed
from balaf_gui.datasets.tables.grid import shortened
from balaf_gui.datasets.tables.roles import Role
from balaf_gui.scenario.document import Document
from balaf_gui.ui.data.changes import starting_keys, with_role
from balaf_gui.ui.data.form import LayoutForm
from balaf_gui.ui.data.preview import Preview, look
from balaf_gui.ui.data.question import LabelQuestion, UnknownQuestion
from balaf_gui.ui.data.sheet import MAX_SHOWN, PreviewSheet
from balaf_gui.ui.widgets.controls import (
    button,
    column,
    label,
    names_in,
    row,
    scrolling,
    show_share,
    tick_box,
    with_commas,
)
from balaf_gui.ui.widgets.loop import jobs_of
from balaf_gui.ui.widgets.messages import Banner, Notices, in_words

_NO_LABELS = "It has no labels: I will give them"


class ImportDialog(QDialog):
    def __init__(self, document: Document, path: Path, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._document, self._path = document, path
        self._keys = starting_keys(document, path)
        self._jobs = jobs_of(self)
        self._jobs.progressed.connect(self._show_progress)
        self._is_wanted = False
        self._cache = Cache()
        self.preview = Preview(self._keys)
        self.setWindowTitle("Import a table")
        self.setModal(True)
        self._build()
        self.resize(1020, 640)
        self._read()

    @property
    def is_busy(self) -> bool:
        return self._jobs.is_busy

    def accept(self) -> None:
        """If the table is being read with new classes, it is imported once that has gone well."""
        self._take_classes()
        self._is_wanted = self.is_busy and self.go.isEnabled()
        if self.go.isEnabled() and not self.is_busy:
            super().accept()

    def done(self, result: int) -> None:
        self._jobs.cancel(0.3)
        super().done(result)

    def _build(self) -> None:
        self.question = LabelQuestion()
        self.question.chosen.connect(lambda name: self._give_role(name, Role.LABEL))
        self.unknown = UnknownQuestion()
        self.unknown.chosen.connect(lambda names: self._set(unknown=names))
        self.form = LayoutForm()
        self.form.chosen.connect(self._lay_out_anew)
        self.sheet = PreviewSheet()
        self.sheet.role_chosen.connect(self._give_role)
        self.left_out = label(role="small")
        self.unlabelled = tick_box(_NO_LABELS)
        self.unlabelled.clicked.connect(self._switch_labels)
        self.classes = QLineEdit()
        self.classes.setAccessibleName("Classes, with commas between them")
        self.classes.editingFinished.connect(self._take_classes)
        self.error, self.notices = Banner("alert"), Notices()
        self.error.dismiss.hide()
        self.notices.dismiss.hide()
        self.summary = label(role="quiet", wrap=True)
        self.status = label(role="quiet")
        self._bar = QProgressBar(textVisible=False)
        self._bar.setFixedWidth(160)
        self.go = button("Import", self.accept, "primary")
        self.again = button("Read the file again", self._read)
        self.again.hide()
        cancel = button("Cancel", self.reject)
        report = QWidget()
        column(self.notices, self.summary, None, on=report, gap=8).setContentsMargins(0, 0, 6, 0)
        self._report = scrolling(report)
        self._report.setFixedHeight(110)
        self._report.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._report.setAccessibleName("What is done to the table")
        report.setObjectName("cardBody")
        box = column(
            row(label(shortened(self._path.name, 60), "title"), None, self.left_out),
            self.question,
            self.unknown,
            self.form,
            self.sheet,
            row(label("Classes"), self.classes, self.unlabelled, gap=10),
            self.error,
            self._report,
            row(self._bar, self.status, None, self.again, cancel, self.go, gap=8),
            on=self,
            gap=10,
        )
        box.setContentsMargins(18, 14, 18, 14)
        box.setStretchFactor(self.sheet, 1)
        self.go.setDefault(True)
        self.sheet.setFocus()

    def _set(self, **changes: Any) -> None:
        self._keys = {k: value for k, value in (self._keys | changes).items() if value is not None}
        self._read()

    def _lay_out_anew(self, key: str, value: object) -> None:
        """Another sheet or separator has its own header and decimal mark."""
        stale = ("header_row", "decimal") if key in ("sheet", "separator") else ()
        self._set(**dict.fromkeys(stale), **{key: value})

    def _give_role(self, name: str, role: str) -> None:
        self._keys = with_role(self._keys, self.preview.roles, name, Role(role))
        self._read()

    def _switch_labels(self, is_unlabelled: bool) -> None:
        classes = ["yes", "no"] if is_unlabelled else None
        label = self._keys.get("label") if self._keys.get("start_from_labels") else None
        self._set(unlabelled=is_unlabelled, start_from_labels=None, label=label, classes=classes)

    def _take_classes(self) -> None:
        if self.classes.isModified():
            self.classes.setModified(False)
            self._set(classes=names_in(self.classes.text()) or None)
            self.go.setEnabled(True)  # The click on it may be what ended the typing.

    def _take_way_out(self) -> None:
        if isinstance(error := self.preview.error, BalafError) and error.fix:
            if error.fix.place == ("unlabelled",):
                self._switch_labels(True)
            else:
                self._set(**{str(error.fix.place[0]): error.fix.value})

    def _read(self) -> None:
        self._jobs.start(partial(look, self._document, self._keys, self._cache), self._show)
        self.go.setEnabled(False)
        self._show_progress("Reading the table", None)

    def _show_progress(self, task: str, share: float | None) -> None:
        self._bar.show()
        show_share(self._bar, share)
        self.status.setText(f"{shortened(task, 60)}…")

    def _show(self, outcome: Preview | Exception) -> None:
        if isinstance(outcome, Exception):
            outcome = Preview(self._keys, error=outcome)
        self.preview, self._keys = outcome, outcome.keys
        self._bar.hide()
        for part in (self.question, self.unknown, self.form, self.sheet):
            part.display(outcome)
        hidden = len(outcome.names) - MAX_SHOWN
        self.left_out.setText(f"{hidden:,} columns in the middle are not shown" * (hidden > 0))
        self._show_outcome()
        if self._is_wanted:
            self.accept()

    def _show_outcome(self) -> None:
        data, error = self.preview.data, self.preview.error
        self.unlabelled.setChecked(bool(self._keys.get("unlabelled")))
        is_partly = self._keys.get("start_from_labels")
        self.unlabelled.setText("I will label its blank rows" if is_partly else _NO_LABELS)
        if not self.classes.isModified():
            self.classes.setText(with_commas(self._keys.get("classes", ())))
        every = f"Every label: {listed(map(shortened, data.classes), 10)}" if data else ""
        self.classes.setPlaceholderText(every or "Names, with commas between them")
        fix = error.fix if isinstance(error, BalafError) else None
        self.error.say(
            in_words(error) if error else "", fix.label if fix else "", self._take_way_out
        )
        # An import does not use the raw features.
        untrue = data.raw_remarks if data else frozenset()
        notices, steps = (data.notices, data.preparation) if data else ((), ())
        self.notices.display(tuple(each for each in notices if each not in untrue))
        self.summary.setText("\n".join(each for each in steps if each not in untrue))
        self._report.setVisible(error is None)
        self.again.setVisible(error is not None)
        self.status.setText("")
        self.go.setEnabled(error is None)
