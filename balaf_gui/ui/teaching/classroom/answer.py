"""One student's answer to one exercise, which the lecturer can read and mark."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from balaf_gui.core.errors import BalafError
from balaf_gui.core.spec import number_in
from balaf_gui.core.words import counted, isolated
from balaf_gui.lessons.homework.mark_sheet import MarkSheet
from balaf_gui.lessons.homework.marking import MarkedStudent, task_shown
from balaf_gui.lessons.markup import plain
from balaf_gui.ui.teaching.classroom.students import remarks_on
from balaf_gui.ui.widgets.controls import button, column, label, row, say, sized


class AnswerPanel(QWidget):
    given = Signal()

    def __init__(self, sheet: MarkSheet) -> None:
        super().__init__()
        self._sheet, self._shown = sheet, (sheet.students[0], next(iter(sheet.exercises)))
        self.student, self.title = label(role="title", wrap=True), label(role="heading", wrap=True)
        self.task, self.solution = label(role="quiet", wrap=True), label(role="quiet", wrap=True)
        self.answer = sized(QPlainTextEdit(readOnly=True, tabChangesFocus=True), height=150)
        self.answer.setAccessibleName("Their answer")
        self.answer.setPlaceholderText("No answer")
        self.mark, self.worth = sized(QLineEdit(maxLength=8), width=56), label(role="strong")
        self.mark.setAccessibleName("Marks for this answer")
        self.mark.returnPressed.connect(self._give)
        self.give = button("Give, and go on", self._give, "primary")
        self.error, self.remarks = label(role="error", wrap=True), label(role="small", wrap=True)
        marking = row(self.mark, self.worth, None, self.give)
        parts = self.student, self.title, self.task, self.answer, marking, self.error, self.solution
        column(*parts, self.remarks, None, on=self, gap=8)

    def display(self, student: MarkedStudent, index: int) -> None:
        sheet, self._shown = self._sheet, (student, index)
        exercise, marks = sheet.exercises[index], sheet.marks(student, index)
        is_by_hand = student.marks[index].marks is None
        self.student.setText(isolated(student.name))
        self.title.setText(sheet.titles[index])
        self.task.setText(task_shown(student.pairing.work[index]))
        self.answer.setPlainText(student.marks[index].answer)
        self.mark.setText("" if marks is None else f"{marks:g}")
        self.mark.selectAll()
        out_of = f"of {counted(exercise.marks, 'mark')}"
        self.worth.setText(out_of if is_by_hand else f"{marks:g} {out_of}")
        for widget in (self.mark, self.give):
            widget.setVisible(is_by_hand)
        self.error.hide()
        self.solution.setText(f"Expected: {plain(exercise.model_answer).strip()}")
        self.solution.setVisible(bool(exercise.model_answer))
        file = isolated(sheet.submissions.shown(student.path))
        self.remarks.setText(f"{remarks_on(student)}\nFile: {file}".strip())

    def _give(self) -> None:
        student, index = self._shown
        marks, most = number_in(self.mark.text()), self._sheet.exercises[index].marks
        try:
            if marks is None or not 0 <= marks <= most:
                raise BalafError(f"Type a number from 0 to {most}.")
            self._sheet.give(student, index, marks)
        except BalafError as error:
            say(self.error, str(error))
        else:
            self.given.emit()
