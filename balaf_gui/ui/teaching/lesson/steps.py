"""The buttons that turn a lesson's pages."""

from PySide6.QtWidgets import QWidget

from balaf_gui.app.application import Application
from balaf_gui.ui.widgets.controls import button, icon_button, row
from balaf_gui.ui.widgets.keys import native_words


class Steps(QWidget):
    def __init__(self, app: Application) -> None:
        super().__init__()
        self._app = app
        self.back = icon_button("back", native_words("Back (Page Up)"), app.lessons.back, 22)
        self.forward = button("", lambda: app.turn_page(1), "primary")
        self.forward.setToolTip(native_words("Page Down"))
        leave = icon_button("close", "Leave the lesson", app.lessons.leave)
        buttons = row(self.back, self.forward, leave, on=self)
        buttons.setStretch(1, 1)
        buttons.setContentsMargins(10, 0, 10, 8)
        app.view.watch(self._refresh, "lesson", "scene_index", "is_revealed", "has_played", "built")
        self._refresh()

    def _refresh(self) -> None:
        state, sequel = self._app.view.state, self._app.lessons.sequel
        if state.lesson is None or state.scene is None:
            return
        is_done = state.has_played and state.built == len(state.scene.build)
        is_last = is_done and state.scene_index + 1 == len(state.lesson.scenes)
        ending = "Next lesson" if sequel else "The end"
        self.forward.setText(ending if is_last else "Next" if state.is_revealed else "Reveal")
        self.forward.setEnabled(not is_last or sequel is not None)
