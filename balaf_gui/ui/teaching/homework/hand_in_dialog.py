"""The last step of a homework: the student's name and ID, and what is still to do."""

from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from balaf_gui.app.homework import HomeworkSession
from balaf_gui.core.errors import listed
from balaf_gui.core.words import isolated
from balaf_gui.lessons.homework.hand_in import MAX_NAME, scene_names
from balaf_gui.ui.widgets.controls import button, column, label, row, sized


class HandInDialog(QDialog):
    def __init__(self, session: HomeworkSession, parent: QWidget) -> None:
        super().__init__(parent)
        assert session.lesson is not None
        self.setWindowTitle("Hand in the homework")
        self.name = QLineEdit(session.draft.student, maxLength=MAX_NAME)
        self.name.setAccessibleName("Your name")
        self.student_id = QLineEdit(session.draft.student_id, maxLength=MAX_NAME)
        self.student_id.setAccessibleName("Student ID or e-mail address")
        names, seen = scene_names(session.lesson), session.draft.saw_truth
        left = listed(f"“{isolated(names[index])}”" for index in session.untouched)
        lines = [f"Not tried yet: {left}." if left else "You have tried every exercise."]
        if seen:
            where = listed(f"“{isolated(name)}”" for name in seen)
            lines.append(f"The file says that you looked at the truth in {where}.")
        self.summary = label("\n\n".join(lines), wrap=True)
        self.save = button("Save the file…", self.accept, "primary")
        self.save.setDefault(True)
        column(
            label("Your name", "heading"),
            sized(self.name, least=380),
            label(self.student_id.accessibleName(), "heading"),
            self.student_id,
            self.summary,
            label("You get one file. Send that to your lecturer.", "quiet", wrap=True),
            row(None, button("Cancel", self.reject), self.save),
            on=self,
            gap=10,
        ).setContentsMargins(18, 16, 18, 14)
        for field in (self.name, self.student_id):
            field.textChanged.connect(self._check)
        self._check()

    def _check(self) -> None:
        self.save.setEnabled(bool(self.name.text().strip() and self.student_id.text().strip()))
