"""A scene's exercise in the lesson's panel, with how far the homework has come."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from balaf_gui.app.application import Application
from balaf_gui.app.live_numbers import LiveNumbers
from balaf_gui.core.files import answers_folder
from balaf_gui.core.words import counted, isolated
from balaf_gui.lessons.exercise import Exercise
from balaf_gui.lessons.homework.hand_in import scene_names
from balaf_gui.lessons.homework.identity import Fit
from balaf_gui.lessons.homework.students_copy import has_answers
from balaf_gui.ui.teaching.homework.inputs import ChoiceAnswer, GoalCheck, NumberAnswer, TextAnswer
from balaf_gui.ui.widgets import theme
from balaf_gui.ui.widgets.controls import button, column, discard, frame, label, row, say
from balaf_gui.ui.widgets.keys import native_words
from balaf_gui.ui.widgets.prose import html
from balaf_gui.ui.widgets.terms import TermLabel


class ExercisePanel(QWidget):
    def __init__(self, app: Application, give_keys_back: Callable[[], object]) -> None:
        super().__init__()
        self._app, self._session, self._give_keys_back = app, app.homework, give_keys_back
        self.task, self.worth = TermLabel("question"), label(role="small")
        self.earlier = label(role="quiet", wrap=True)
        self.earlier.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.answer: QWidget | None = None
        self.status, self.truth = label(role="small", wrap=True), label(role="small", wrap=True)
        self.hand_in = button("Hand in…", lambda: app.dialog_wanted.emit("homework.hand-in"))
        self.copy = button("Save a copy without answers…", role="link")
        self.copy.setToolTip("For the lecturer: the lesson to hand out")
        self._inputs = column()
        last = row(self.worth, None, self.hand_in)
        parts = self.task, self._inputs, self.earlier, frame("rule"), last, self.status, self.truth
        column(*parts, row(self.copy, None), on=self, gap=7)
        self.hide()
        app.lessons.turned.connect(self._build)
        app.view.watch(self._build, "lesson")
        app.homework.changed.connect(self._show_status)
        app.goal.changed.connect(self._show_goal)
        app.player.drawn.connect(self._show_task)

    def _build(self) -> None:
        state, session = self._app.view.state, self._session
        if self.answer:
            discard(self.answer)
            self.answer = None
        self.setVisible(session.is_open)
        if not (session.is_open and state.lesson and state.scene):
            return
        exercise = state.scene.exercise
        self.task.setVisible(exercise is not None)
        self.worth.setText(counted(exercise.marks, "mark") if exercise else "")
        is_first = all(each.is_slide for each in state.lesson.scenes[: state.scene_index])
        self.copy.setVisible(is_first and has_answers(state.lesson))
        if exercise:
            self._show_task()
            self.answer = self._input_for(exercise)
            self._inputs.addWidget(self.answer)
            self._show_goal()
        self._show_status()

    def _show_goal(self) -> None:
        if isinstance(self.answer, GoalCheck):
            self.answer.display(self._app.goal.outcome)

    def _show_task(self) -> None:
        state = self._app.view.state
        if state.scene and (exercise := state.scene.exercise):
            words = html(native_words(exercise.task), LiveNumbers(None, state), theme.zoomed(16))
            self.task.set_html(words)

    def _input_for(self, exercise: Exercise) -> QWidget:
        app, session = self._app, self._session
        if exercise.kind == "number":
            return NumberAnswer(session, self._give_keys_back)
        if exercise.kind == "choice":
            return ChoiceAnswer(session, exercise.choices)
        if exercise.kind == "text":
            return TextAnswer(session)
        assert session.lesson is not None
        written = session.lesson.documents[app.view.state.scene_index]
        return GoalCheck(exercise, written, app.editor, app.lessons.reset_scene)

    def _show_status(self) -> None:
        session, index = self._session, self._app.view.state.scene_index
        if not (session.is_open and session.lesson):
            return
        count = len(session.lesson.exercises)
        is_own_file = not session.path.is_relative_to(answers_folder())
        kept = f"Saved in {isolated(session.path.name)}" if is_own_file else "Saved"
        kept = "Your latest work is not saved." if session.fault else f"{kept} as you go."
        if session.handed_in and session.handed_in[0] != session.path:
            is_current = session.handed_in[1] == session.draft
            kept += " The file to hand in is " + ("up to date." if is_current else "out of date.")
        self.status.setText(f"{count - len(session.untouched)} of {count} tried. {kept}")
        words = ""
        if earlier := session.earlier.get(index):
            words, answer = "This exercise has changed since you did it.", earlier[1].answer.strip()
            words += " Check your work." if earlier[0] is Fit.CHANGED else " Do it again."
            words += f" Your earlier answer: {answer}" * bool(answer and earlier[0] is Fit.REWORDED)
        say(self.earlier, words)
        has_looked = scene_names(session.lesson)[index] in session.draft.saw_truth
        self.truth.setText("Your lecturer will see that you looked at the truth here.")
        self.truth.setVisible(has_looked)
