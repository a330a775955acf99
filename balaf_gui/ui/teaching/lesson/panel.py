"""A scene's words and inputs, beside the stage."""

from functools import partial

from PySide6.QtWidgets import QFrame, QWidget

from balaf_gui.app.application import Application
from balaf_gui.app.live_numbers import LiveNumbers
from balaf_gui.core.errors import dotted
from balaf_gui.core.spec import Spec, parameters
from balaf_gui.core.words import isolated
from balaf_gui.lessons.lesson import control_of
from balaf_gui.sweeps.exploration import value_at
from balaf_gui.ui.teaching.lesson.picture import ScenePicture
from balaf_gui.ui.teaching.lesson.steps import Steps
from balaf_gui.ui.teaching.lesson.votes import Votes
from balaf_gui.ui.widgets import theme
from balaf_gui.ui.widgets.controls import column, discard, label, say, scrolling, sized
from balaf_gui.ui.widgets.forms.fields import Field, FormContext
from balaf_gui.ui.widgets.forms.forms import field_for
from balaf_gui.ui.widgets.keys import native_words
from balaf_gui.ui.widgets.prose import html
from balaf_gui.ui.widgets.terms import TermLabel, with_terms


class LessonPanel(QFrame):
    def __init__(self, app: Application, context: FormContext) -> None:
        super().__init__()
        self.setObjectName("side")
        sized(self, least=240)
        self._app, self._context = app, context
        self.place = label(role="small", wrap=True)
        self.title = label(role="title", wrap=True)
        self.question, self.text = TermLabel("question"), TermLabel("lesson")
        self.asked = TermLabel("quiet")
        self.picture, self.votes = ScenePicture(), Votes(app)
        self.fields: list[Field] = []
        self._built: object = None
        self.extras = column()
        self._inputs, body = column(), QWidget()
        words = column(
            self.place,
            self.title,
            self.question,
            self.asked,
            self.votes,
            self.text,
            self.picture,
            self._inputs,
            self.extras,
            None,
            on=body,
            gap=9,
        )
        words.setContentsMargins(14, 10, 12, 4)
        self.area = scrolling(body)
        self.steps = Steps(app)
        column(self.area, self.steps, on=self)
        app.lessons.turned.connect(self.refresh)
        app.view.watch(self._show_words, "presenting", "has_played", "built", "backdrop", "focus")
        app.player.drawn.connect(self._show_words)
        context.editor.changed.connect(self._show_values)

    def refresh(self) -> None:
        state = self._app.view.state
        lesson, scene = state.lesson, state.scene
        if lesson is None or scene is None:
            return
        count = len(lesson.scenes)
        self.place.setText(f"{isolated(lesson.title)} · {state.scene_index + 1} of {count}")
        say(self.title, scene.title.strip())
        self.picture.show_scene(state)
        self._show_words()
        self.area.verticalScrollBar().setValue(0)
        if self._built is not scene:
            self._built = scene
            for field in self.fields:
                discard(field)
            document = lesson.documents[state.scene_index]
            named = (control_of(document, name) for name in scene.controls)
            self.fields = [field_for(self._context, *each) for each in named if each]
            for field in self.fields:
                self._inputs.addWidget(field)
        self._show_values()

    def _show_words(self) -> None:
        """The answer to a question waits until the run has played."""
        app, state = self._app, self._app.view.state
        if (scene := state.scene) is None:
            return
        is_answered = state.has_played or not scene.question
        # A number from the middle of the run would read as its result.
        snapshot = app.player.snapshot if state.has_played or scene.question else None
        numbers, linked = LiveNumbers(snapshot, state), partial(with_terms, seen=set())
        for part, markup, pixels in (
            (self.text, scene.text if is_answered else "", 16),
            (self.question, "" if is_answered else scene.question, 16),
            (self.asked, scene.question if is_answered else "", 13),
        ):
            words = html(native_words(markup), numbers, theme.zoomed(pixels), linked)
            part.set_html(words)
            part.setVisible(bool(words))
        self.votes.refresh()

    def _show_values(self) -> None:
        scenario = self._context.editor.document.scenario
        for field in self.fields:
            name, above = field.parameter.name, field.place[:-1]
            owner = value_at(scenario, dotted(above)) if above else scenario
            # An edit may take the parameter away, or put another of the same name in its place.
            own = parameters(type(owner)) if isinstance(owner, Spec) else {}
            applies = own.get(name) == field.parameter
            field.setEnabled(applies)
            if applies:
                field.refresh(getattr(owner, name))
