"""The speaker's notes, in a window of their own."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDialog, QWidget

from balaf_gui.app.view import ViewStore
from balaf_gui.core.words import isolated
from balaf_gui.ui.widgets import column, label, scrolling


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
