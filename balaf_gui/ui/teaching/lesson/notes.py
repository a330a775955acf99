"""The speaker's notes, in a window of their own."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QGuiApplication, QShowEvent
from PySide6.QtWidgets import QDialog, QWidget

from balaf_gui.app.application import Application
from balaf_gui.app.live_numbers import LiveNumbers
from balaf_gui.core.words import isolated
from balaf_gui.lessons.markup import plain
from balaf_gui.ui.widgets.controls import column, label, scrolling
from balaf_gui.ui.widgets.keys import native_words


class Notes(QDialog):
    """A window for the speaker's own screen. It never takes the keyboard focus."""

    def __init__(self, app: Application, stage: QWidget, say: Callable[[str], None]) -> None:
        super().__init__(stage, Qt.WindowType.Tool | Qt.WindowType.WindowDoesNotAcceptFocus)
        self.setWindowTitle("Speaker's notes")
        self._app, self._stage, self._say = app, stage, say
        self.text, body = label(role="lesson", wrap=True), QWidget()
        self.text.setStyleSheet("font-size: 18px")  # The stage's zoom is for another screen.
        column(self.text, None, on=body).setContentsMargins(14, 12, 14, 12)
        column(scrolling(body), on=self)
        self.resize(600, 420)
        self._settling = QTimer(self, singleShot=True, interval=200)
        """The window manager moves windows a moment after the screens have changed."""
        self._settling.timeout.connect(self._keep_off_the_stage)
        screens = QGuiApplication.instance()
        assert isinstance(screens, QGuiApplication)
        screens.screenRemoved.connect(self._settle)
        stage.windowHandle().screenChanged.connect(self._settle)
        screens.screenRemoved.connect(self.show_if_private)
        app.view.watch(self._settle, "presenting")
        app.view.watch(self.show_if_private, "presenting")
        app.view.watch(self._refresh, "lesson", "scene_index", "has_played", "backdrop", "notes")
        app.player.drawn.connect(self._refresh)
        self.rejected.connect(lambda: app.view.change(notes=False))
        self._refresh()

    def show_if_private(self) -> None:
        """A mirrored projector and the speaker's own screen count as one, which the class sees."""
        view = self._app.view
        if view.state.notes and view.state.presenting and len(QGuiApplication.screens()) < 2:
            view.change(notes=False)
            self._say("In presenter mode, your notes need a second screen that is not mirrored.")
        self.setVisible(view.state.notes)

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self._keep_off_the_stage()

    def _settle(self) -> None:
        self._settling.start()

    def _keep_off_the_stage(self) -> None:
        """Stay on any screen but the stage's. With only one, stay within it."""
        screens, middle = QGuiApplication.screens(), self.geometry().center()
        fitting = [each for each in screens if each is not self._stage.screen()] or screens
        if not any(each.geometry().contains(middle) for each in fitting):
            self.setScreen(fitting[0])
            self.move(fitting[0].availableGeometry().topLeft())

    def _refresh(self) -> None:
        state, scene = self._app.view.state, self._app.view.state.scene
        if state.lesson is None or scene is None or not state.notes:
            return
        numbers = LiveNumbers(self._app.player.snapshot, state)

        def filled(markup: str) -> str:
            """Live numbers are left out until the run has played, since they would be wrong."""
            markup = native_words(markup)
            return plain(markup, numbers.words) if state.has_played else plain(markup)

        is_open = scene.question and not state.has_played
        later = state.lesson.scenes[state.scene_index + 1 :]
        parts = [
            scene.title,
            f"The answer: {filled(scene.text)}" if is_open else "",
            filled(scene.notes),
            f"Next: {isolated(later[0].title)}" if later else "",
        ]
        self.text.setText("\n\n".join(part.strip() for part in parts if part))
