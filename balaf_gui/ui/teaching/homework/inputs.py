"""The inputs with which a student answers one exercise."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QRadioButton, QWidget

from balaf_gui.app.editor import Editor
from balaf_gui.app.homework import HomeworkSession
from balaf_gui.core.spec import number_in
from balaf_gui.lessons.exercise import Exercise
from balaf_gui.lessons.homework.goals import GoalLine, changeable
from balaf_gui.lessons.homework.hand_in import MAX_ANSWER
from balaf_gui.scenario.document import Document
from balaf_gui.ui.widgets.controls import button, column, label, row, sized
from balaf_gui.ui.widgets.messages import in_words


class NumberAnswer(QWidget):
    def __init__(self, session: HomeworkSession, give_keys_back: Callable[[], object]) -> None:
        super().__init__()
        self.input = QLineEdit(session.work.answer, placeholderText="Your number", maxLength=60)
        self.input.setAccessibleName("Your number")
        self.error = label("Type only a number, such as 0.25 or 1/4.", "error", wrap=True)
        column(self.input, self.error, on=self, gap=3)
        self.input.textChanged.connect(session.answer)
        self.input.textChanged.connect(self._check)
        self.input.returnPressed.connect(give_keys_back)
        self._check()

    def _check(self) -> None:
        """Show no error while one more digit would make the text a number."""
        typed = self.input.text()
        self.error.setVisible(number_in(typed) is None and number_in(f"{typed}1") is None)


class TextAnswer(QWidget):
    def __init__(self, session: HomeworkSession) -> None:
        super().__init__()
        self._session = session
        self.input = sized(QPlainTextEdit(tabChangesFocus=True), height=140)
        self.input.setPlainText(session.work.answer)
        self.input.setPlaceholderText("Your answer, in a few sentences")
        self.input.setAccessibleName("Your answer")
        self.error = label(f"Only the first {MAX_ANSWER:,} characters count.", "error", wrap=True)
        column(self.input, self.error, on=self, gap=3)
        self.error.hide()
        self.input.textChanged.connect(self._keep)

    def _keep(self) -> None:
        self._session.answer(typed := self.input.toPlainText())
        self.error.setVisible(len(typed) > MAX_ANSWER)


class ChoiceAnswer(QWidget):
    """A radio button cannot wrap its words, so they stand beside it."""

    def __init__(self, session: HomeworkSession, choices: tuple[str, ...]) -> None:
        super().__init__()
        self.buttons = [QRadioButton(self) for _ in choices]
        self.words = [label(choice, "sentence", wrap=True) for choice in choices]
        lines = column(on=self, gap=8)
        for radio, words, choice in zip(self.buttons, self.words, choices, strict=True):
            radio.setAccessibleName(choice)
            radio.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            radio.setChecked(choice == session.work.answer)
            radio.clicked.connect(lambda _=True, choice=choice: session.answer(choice))
            lines.addLayout(line := row(radio, words, gap=4))
            line.setStretch(1, 1)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for radio, words in zip(self.buttons, self.words, strict=True):
            if words.geometry().contains(event.position().toPoint()):
                radio.click()


class GoalCheck(QWidget):
    def __init__(
        self, exercise: Exercise, written: Document, editor: Editor, reset: Callable[[], object]
    ) -> None:
        super().__init__()
        self._written, self._editor = written, editor
        self.verdict, self.lines = label("Checking…", "strong"), label(role="sentence", wrap=True)
        free = ", ".join(changeable(exercise, written.scenario))
        rule = f"You may change: {free}." if free else "Leave the set-up as it is."
        self.reset = button("Take back my changes", reset, "link")
        parts = self.verdict, self.lines, label(rule, "small", wrap=True), row(self.reset, None)
        column(*parts, on=self, gap=4)
        self.reset.hide()

    def display(self, outcome: list[GoalLine] | Exception | None) -> None:
        self.reset.setVisible(self._editor.document.scenario != self._written.scenario)
        if outcome is None:
            self.verdict.setText("Checking…")
            return
        lines = [GoalLine(in_words(outcome), False)] if isinstance(outcome, Exception) else outcome
        self.verdict.setText("Goal reached" if all(x.is_met for x in lines) else "Not there yet")
        self.lines.setText("\n".join(map(str, lines)))
