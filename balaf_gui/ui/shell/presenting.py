"""The commands for presenting: the overview, the blank screen, the pointer, the handout."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QMenu

from balaf_gui.core.words import isolated
from balaf_gui.ui.shell.parts import WindowParts
from balaf_gui.ui.teaching.presenting.blank import BlankScreen
from balaf_gui.ui.teaching.presenting.pointer import show_pointer
from balaf_gui.ui.widgets.controls import menu_text


class Presenting:
    def __init__(self, parts: WindowParts) -> None:
        self._parts, view = parts, parts.app.view
        self.commands: dict[str, Callable[[], object]] = {
            "lesson.overview": self._show_overview,
            "lesson.handout": self._make_a_handout,
        }
        view.watch(lambda: show_pointer(view.state.pointer), "pointer")
        self.blank = BlankScreen(view, parts.window)

    def _show_overview(self) -> None:
        """The class sees it too, so it has only the titles."""
        app, window, state = self._parts.app, self._parts.window, self._parts.app.view.state
        if state.lesson is None:
            return
        menu = QMenu("All scenes", window)
        menu.aboutToHide.connect(menu.deleteLater)
        for at, scene in enumerate(state.lesson.scenes):
            entry = menu.addAction(menu_text(f"{at + 1}. {isolated(scene.title)}"))
            if at != state.scene_index:
                entry.triggered.connect(lambda _=False, at=at: app.lessons.go_to(at))
        menu.popup(window.geometry().center() - QRect(QPoint(), menu.sizeHint()).center())
        menu.setActiveAction(menu.actions()[state.scene_index])

    def _make_a_handout(self) -> None:
        from balaf_gui.ui.shell.handout_dialog import make_a_handout

        make_a_handout(self._parts)
