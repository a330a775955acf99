"""The commands that open a dialog or a banner, apart from those that read and write files."""

from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QInputDialog, QMenu

from balaf_gui.app.view import Page
from balaf_gui.core.errors import BalafError
from balaf_gui.core.words import counted, isolated
from balaf_gui.recordings import unfinished
from balaf_gui.recordings.class_names import renaming
from balaf_gui.ui.shell.parts import WindowParts
from balaf_gui.ui.stage.tools.what_if import fork
from balaf_gui.ui.widgets.controls import menu_text


class Dialogs:
    def __init__(self, parts: WindowParts) -> None:
        self._app, self._files, self._window = parts.app, parts.files, parts.window
        self._parts, self._news = parts, parts.centre.news

    def start_afresh(self) -> None:
        editor = self._app.editor
        if (answers := editor.recording_file) and (
            kept_in := answers.kept_in or self._files.save_answers(answers)
        ):
            editor.start_afresh()
            self._app.view.change(page=Page.STAGE)
            self._news.say(f"Your earlier answers stay in {kept_in}.")

    def offer_to_continue(self) -> None:
        found, answers = unfinished.latest(), self._app.editor.recording_file
        if found is None or (answers and answers.kept_in == found[0]):
            return
        path, recording = found
        count, title = recording.answers, isolated(recording.document.scenario.title)
        self._news.say(
            f"You left “{title}” after {counted(count, 'answer')}.",
            "Continue",
            lambda: self._files.open(path),
            lambda: unfinished.forget(path),
        )

    def rename_class(self) -> None:
        editor, data = self._app.editor, self._app.player.data
        title, classes = "Rename or merge a class", data.classes if data else ()
        old, ok = QInputDialog.getItem(self._window, title, "Which class?", classes, editable=False)
        words = "Its new name, or another class's name to merge the two.\nEvery answer is kept."
        new = QInputDialog.getText(self._window, title, words, text=old)[0].strip() if ok else ""
        with self._files.reporting():
            if {old, new} == {*classes}:
                raise BalafError("at least two classes must remain.")
            if old and new and new != old:
                editor.edit(*renaming(editor.document.scenario, classes, old, new[:80]))

    def what_if(self) -> None:
        with self._files.reporting():
            fork(self._app.editor, self._app.player, self._window)

    def show_overview(self) -> None:
        """The class sees it too, so it has only the titles."""
        app, window, state = self._app, self._window, self._app.view.state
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

    def make_a_handout(self) -> None:
        from balaf_gui.ui.shell.handout_dialog import make_a_handout

        make_a_handout(self._parts)
