"""A scene's words and inputs, beside the stage. The speaker's notes have a window of their own."""

from functools import reduce
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDialog, QFrame, QWidget

from balaf_gui.app.application import Application
from balaf_gui.app.view import ViewStore
from balaf_gui.core.spec import Spec, parameters
from balaf_gui.core.words import isolated
from balaf_gui.lessons.lesson import control_of
from balaf_gui.lessons.schema import PANELS
from balaf_gui.ui.forms.fields import Field, FormContext
from balaf_gui.ui.forms.forms import field_for
from balaf_gui.ui.widgets import button, column, discard, icon_button, label, row, scrolling, sized


class LessonPanel(QFrame):
    def __init__(self, app: Application, context: FormContext) -> None:
        super().__init__()
        self.setObjectName("side")
        sized(self, least=240)
        self._app, self._context, lesson_player = app, context, app.lessons
        self.place = label(role="small", wrap=True)
        self.title = label(role="title", wrap=True)
        self.question, self.text = (
            label(role="question", wrap=True),
            label(role="lesson", wrap=True),
        )
        self.asked = label(role="quiet", wrap=True)
        self.notes = label(role="small", wrap=True)
        self.fields: list[Field] = []
        self._built: object = None
        self.extras = column()
        """An exercise puts its inputs here."""
        self._inputs, body = column(), QWidget()
        words = column(
            self.place,
            self.title,
            self.question,
            self.asked,
            self.text,
            self._inputs,
            self.extras,
            None,
            self.notes,
            on=body,
            gap=9,
        )
        words.setContentsMargins(14, 10, 12, 4)
        self.area = scrolling(body)
        self.back = icon_button("back", "Back (Page Up)", lesson_player.back, 22)
        self.forward = button("", lesson_player.forward, "primary")
        self.forward.setToolTip("Page Down")
        buttons = row(
            self.back, self.forward, icon_button("close", "Leave the lesson", lesson_player.leave)
        )
        buttons.setStretch(1, 1)
        buttons.setContentsMargins(10, 0, 10, 8)
        column(self.area, buttons, on=self)
        lesson_player.turned.connect(self.refresh)
        app.view.watch(self.refresh, "presenting")
        context.editor.changed.connect(self._show_values)

    def refresh(self) -> None:
        state, sequel = self._app.view.state, self._app.lessons.sequel
        lesson, scene = state.lesson, state.scene
        if lesson is None or scene is None:
            return
        count, is_revealed = len(lesson.scenes), state.is_revealed
        self.place.setText(f"{isolated(lesson.title)} · {state.scene_index + 1} of {count}")
        for part, words in (
            (self.title, scene.title),
            (self.question, "" if is_revealed else scene.question),
            (self.asked, scene.question if is_revealed else ""),
            (self.text, scene.text if is_revealed else ""),
            (
                self.notes,
                f"Notes: {scene.notes}"
                if scene.notes and not state.presenting and is_revealed
                else "",
            ),
        ):
            part.setText(words.strip())
            part.setVisible(bool(words))
        is_last = is_revealed and state.scene_index + 1 == count
        ending = "Next lesson" if sequel else "The end"
        self.forward.setText(ending if is_last else "Next" if is_revealed else "Reveal")
        self.forward.setEnabled(not is_last or sequel is not None)
        self.area.verticalScrollBar().setValue(0)
        if self._built is not scene:
            self._built = scene
            for field in self.fields:
                discard(field)
            document = lesson.documents[state.scene_index]
            named = (control_of(document, name) for name in scene.controls if name not in PANELS)
            self.fields = [field_for(self._context, *each) for each in named if each]
            for field in self.fields:
                self._inputs.addWidget(field)
        self._show_values()

    def _show_values(self) -> None:
        def inner(owner: Any, key: str | int) -> Any:
            if isinstance(key, int):
                return owner[key] if key < len(owner or ()) else None
            return getattr(owner, key, None)

        for field in self.fields:
            name = field.parameter.name
            owner: Any = reduce(inner, field.place[:-1], self._context.editor.document.scenario)
            # An edit may take the parameter away, or put another of the same name in its place.
            own = parameters(type(owner)) if isinstance(owner, Spec) else {}
            applies = own.get(name) == field.parameter
            field.setEnabled(applies)
            if applies:
                field.refresh(getattr(owner, name))


class Notes(QDialog):
    """This window is for the speaker's own screen. It leaves the keys with the stage."""

    def __init__(self, view: ViewStore, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Tool | Qt.WindowType.WindowDoesNotAcceptFocus)
        self.setWindowTitle("Speaker's notes")
        self._view = view
        self.text, body = label(role="lesson", wrap=True), QWidget()
        column(self.text, None, on=body).setContentsMargins(14, 12, 14, 12)
        column(scrolling(body), on=self)
        self.resize(520, 360)
        others = [screen for screen in QApplication.screens() if screen is not parent.screen()]
        if others:
            self.move(others[0].availableGeometry().topLeft())
        view.watch(self._refresh, "lesson", "scene_index", "is_revealed")
        self._refresh()

    def _refresh(self) -> None:
        state, scene = self._view.state, self._view.state.scene
        if state.lesson is None or scene is None:
            return
        parts = [
            scene.title,
            "" if state.is_revealed else f"The answer: {scene.text}",
            scene.notes,
        ]
        parts += [
            f"Next: {isolated(each.title)}"
            for each in state.lesson.scenes[state.scene_index + 1 :][:1]
        ]
        self.text.setText("\n\n".join(part.strip() for part in parts if part))
