"""The marks of a class, beside the selected answer, which the lecturer can read and mark."""

from PySide6.QtCore import QEvent, Signal
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from balaf_gui.core.errors import BalafError
from balaf_gui.core.words import counted, isolated
from balaf_gui.lessons.homework.mark_sheet import MarkSheet
from balaf_gui.lessons.homework.marking import number_in, task_shown
from balaf_gui.lessons.markup import plain
from balaf_gui.ui.teaching.homework.marks_table import MarksTable, remarks_on
from balaf_gui.ui.widgets.controls import button, column, label, row, scrolling


class MarksPage(QWidget):
    given = Signal()
    failed = Signal(object)

    def __init__(self, sheet: MarkSheet) -> None:
        super().__init__()
        self.sheet, self.table = sheet, MarksTable(sheet)
        self.student, self.title = label(role="title", wrap=True), label(role="heading", wrap=True)
        self.task, self.solution = label(role="quiet", wrap=True), label(role="quiet", wrap=True)
        self.answer = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.answer.setAccessibleName("Their answer")
        self.answer.setPlaceholderText("No answer")
        self.answer.setFixedHeight(150)
        self.mark, self.worth = QLineEdit(maxLength=8), label(role="strong")
        self.mark.setAccessibleName("Marks for this answer")
        self.mark.setFixedWidth(56)
        self.give = button("Give, and go on", self._give, "primary")
        self.error, self.remarks = label(role="error", wrap=True), label(role="small", wrap=True)
        self.open = button("Open on the stage")
        body = QWidget()
        column(
            *(self.student, self.title, self.task, self.answer),
            *(row(self.mark, self.worth, None, self.give), self.error, self.solution),
            *(row(self.open, None), self.remarks, None),
            on=body,
            gap=8,
        ).setContentsMargins(14, 10, 14, 10)
        side = scrolling(body)
        side.setFixedWidth(380)
        row(self.table, side, on=self, gap=12).setContentsMargins(16, 10, 0, 10)
        self.table.currentCellChanged.connect(self._display)
        self.table.cellClicked.connect(self._offer_to_mark)
        self.table.cellActivated.connect(self._offer_to_mark)
        self.mark.returnPressed.connect(self._give)
        if not self.table.go_to_unmarked():
            self.table.setCurrentCell(0, 0)

    def take_keys(self) -> None:
        (self.table if self.mark.isHidden() else self.mark).setFocus()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and hasattr(self, "table"):
            self.table.refresh()

    def _offer_to_mark(self) -> None:
        self.take_keys()
        self.mark.selectAll()

    def _display(self) -> None:
        sheet, (student, index) = self.sheet, self.table.chosen
        exercise, marks = sheet.exercises[index], sheet.marks(student, index)
        is_by_hand = student.marks[index].marks is None
        self.student.setText(isolated(student.name))
        self.title.setText(sheet.titles[index])
        self.task.setText(task_shown(student.pairing.work[index]))
        self.answer.setPlainText(student.marks[index].answer)
        self.mark.setText("" if marks is None else f"{marks:g}")
        out_of = f"of {counted(exercise.marks, 'mark')}"
        self.worth.setText(out_of if is_by_hand else f"{marks:g} {out_of}")
        for widget in (self.mark, self.give):
            widget.setVisible(is_by_hand)
        self.error.hide()
        self.solution.setText(f"Expected: {plain(exercise.model_answer).strip()}")
        self.solution.setVisible(bool(exercise.model_answer))
        file = f"File: {isolated(sheet.marked.submissions.shown(student.path))}"
        self.remarks.setText("\n".join([*remarks_on(student), file]))

    def _give(self) -> None:
        student, index = self.table.chosen
        marks, most = number_in(self.mark.text()), self.sheet.exercises[index].marks
        if marks is None or not 0 <= marks <= most:
            self.error.setText(f"Type a number from 0 to {most}.")
            self.error.show()
            return
        try:
            self.sheet.give(student, index, marks)
        except BalafError as error:
            self.failed.emit(error)
            return
        self.table.refresh_row(self.table.currentRow())
        if not self.table.go_to_unmarked():
            self._display()
        self._offer_to_mark()
        self.given.emit()
