"""The commands that write lessons."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFileDialog

from balaf_gui.app.authoring import LessonAuthor
from balaf_gui.lessons.editing import LessonFile
from balaf_gui.scenario.gallery import is_shipped
from balaf_gui.ui.shell.parts import WindowParts

if TYPE_CHECKING:
    from balaf_gui.ui.shell.workspace import AuthorWorkspace


class Authoring:
    def __init__(self, parts: WindowParts) -> None:
        self._parts = parts
        self.author = LessonAuthor(parts.app)
        self._written: Path | None = None
        """The next scene is offered to this lesson."""

    @cached_property
    def workspace(self) -> "AuthorWorkspace":
        """It is made when a lesson is first edited, which most starts never need."""
        from balaf_gui.ui.shell.workspace import AuthorWorkspace

        return AuthorWorkspace(self.author, self._parts)

    def edit(self) -> None:
        """A shipped lesson is edited as a copy."""
        state, files = self._parts.app.view.state, self._parts.files
        if state.lesson is None:
            return
        with files.reporting():
            if self.author.file:
                self._open(self.author.file, state.scene_index)
            elif not is_shipped(state.lesson.path):
                self._open(LessonFile(state.lesson.path), state.scene_index)
            elif path := files.choose(
                "Save your own copy of this lesson", ".toml", stem=f"my-{state.lesson.path.stem}"
            ):
                self._open(LessonFile.copy_of(state.lesson, path), state.scene_index)

    def add_scene(self) -> None:
        app, lesson = self._parts.app, self._parts.app.view.state.lesson
        app.player.pause()
        if self.author.file:
            self.workspace.add_view()
            return
        own = lesson.path if lesson and not is_shipped(lesson.path) else None
        path = own or self._written or self._parts.files.folder / "my-lesson.toml"
        title, keep = "Choose a lesson, or name a new one", QFileDialog.Option.DontConfirmOverwrite
        window, document = self._parts.window, app.editor.document
        name = QFileDialog.getSaveFileName(window, title, str(path), "*.toml", options=keep)[0]
        if not name:
            return
        path = Path(name if name.lower().endswith(".toml") else f"{name}.toml")
        keys = app.scene_keys() | {"title": document.scenario.title[:200]}
        with self._parts.files.reporting():
            file = LessonFile.with_scene(path, document, keys)
            self._open(file, len(file.lesson.scenes) - 1)
            self.workspace.form.begin_typing()

    def _open(self, file: LessonFile, index: int) -> None:
        workspace, self._written = self.workspace, file.path
        self._parts.files.remember(file.path.absolute())  # Marking looks among the recent files.
        self._parts.app.view.change(presenting=False)
        if file is not self.author.file:
            self.author.open(file, min(index, len(file.lesson.scenes) - 1))
        workspace.sorter.strip.setFocus()
