"""The commands that open a dialog or a banner, apart from those that read and write files."""

from pathlib import Path

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from balaf_gui.app.application import Application
from balaf_gui.app.view import Page
from balaf_gui.core.errors import BalafError
from balaf_gui.core.words import counted, isolated
from balaf_gui.recordings import unfinished
from balaf_gui.recordings.class_names import renaming
from balaf_gui.ui.labelling.rename import ask_renaming
from balaf_gui.ui.shell.centre import Centre
from balaf_gui.ui.shell.files import Files
from balaf_gui.ui.stage.tools.what_if import fork


class Dialogs:
    def __init__(self, app: Application, files: Files, centre: Centre, window: QWidget) -> None:
        self._app, self._files, self._window = app, files, window
        self._news, self._alert = centre.news, centre.alert

    def open_class(self, folder: Path, dark_theme: QAction) -> None:
        from balaf_gui.ui.teaching.classroom.dialog import ClassDialog

        self._news.hide()  # It may lead back to an earlier class.
        for earlier in self._window.findChildren(ClassDialog):
            if earlier.isHidden():
                earlier.close()
        dialog = ClassDialog(folder, self._window, names=self._app.view.state.names)

        def come_back() -> None:
            self._news.hide()
            dialog.show()

        def put_on_stage(path: Path) -> None:
            """The class's window always lies over the main one, so it has to make way."""
            if self._files.open(path, as_copy=True):
                dialog.hide()
                words = f"These are the answers of {isolated(path.stem)}."
                self._news.say(words, "Back to the class", come_back)

        dialog.picked.connect(put_on_stage)
        dialog.addAction(dark_theme)
        dialog.show()

    def open_room_class(self, dark_theme: QAction) -> None:
        """Show the open recording in the class view, with a student for each person."""
        kept = self._app.editor.recording_file
        if kept and kept.kept_in and kept.recording.answers:
            self.open_class(kept.kept_in, dark_theme)
        else:
            self._news.say("There are no answers to show yet.")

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
        with self._files.reporting():
            if data and (names := ask_renaming(data.classes, self._window)):
                editor.edit(*renaming(editor.document.scenario, data.classes, *names))

    def what_if(self) -> None:
        try:
            fork(self._app.editor, self._app.player, self._window)
        except BalafError as error:
            self._alert.display(error)
