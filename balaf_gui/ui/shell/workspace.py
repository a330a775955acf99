"""The sorter and the form, docked in the window while a lesson is edited, with their keys."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QDockWidget, QMessageBox, QWidget

from balaf_gui.app.authoring import LessonAuthor
from balaf_gui.lessons.editing import LessonFile
from balaf_gui.lessons.homework.students_copy import students_copy
from balaf_gui.lessons.lesson import Lesson
from balaf_gui.ui.shell.parts import WindowParts
from balaf_gui.ui.teaching.authoring.sorter import SceneForm, SceneSorter
from balaf_gui.ui.widgets.focus import finish_typing
from balaf_gui.ui.widgets.loop import later
from balaf_gui.ui.widgets.messages import ask

Area = Qt.DockWidgetArea
Button = QMessageBox.StandardButton
_REDO = (QKeySequence("Ctrl+Y"), QKeySequence("Ctrl+Shift+Z"))


class AuthorWorkspace(QObject):
    def __init__(self, author: LessonAuthor, parts: WindowParts) -> None:
        super().__init__(parts.window)
        self._author, self._parts, app = author, parts, parts.app
        self.sorter = SceneSorter(author, self._select, self.add_view)
        self.form = SceneForm(author, app, parts.centre.stage, self.add_view, self.finish)
        parts.window.setCorner(Qt.Corner.BottomRightCorner, Area.RightDockWidgetArea)
        self._docks = [
            self._dock(self.sorter, Area.BottomDockWidgetArea),
            self._dock(self.form, Area.RightDockWidgetArea),
        ]
        self.form.exercise.try_out.clicked.connect(self.try_as_a_student)
        self._focused: QWidget | None = None
        author.changed.connect(self._refresh)
        app.view.watch(self._refresh, "presenting")
        app.view.watch(parts.lesson_panel.refresh, "lesson")
        app.lessons.turned.connect(self._keep_focus)
        for dock in self._docks:
            for widget in dock.findChildren(QWidget):
                widget.installEventFilter(self)
        parts.window.installEventFilter(self)

    def add_view(self) -> None:
        self._author.add_view()
        if self._author.problem is None:
            self.form.begin_typing()

    def try_as_a_student(self) -> None:
        """Open the students' copy, which closes the sorter. The way back keeps the undo history."""
        file, index, parts = self._author.file, self._author.index, self._parts
        if file and self._may_finish():
            with parts.files.reporting():
                copy = Lesson.parse(students_copy(file.lesson), file.path)
                self._author.close()
                parts.app.lessons.begin(copy, index)
                back = partial(self._edit_again, file, index)
                parts.centre.news.say("This is the students' copy.", "Back to editing", back)

    def _edit_again(self, file: LessonFile, index: int) -> None:
        self._parts.centre.news.hide()
        self._author.open(file, index)

    def finish(self) -> None:
        if self._may_finish():
            self._author.close()
            self._parts.centre.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """In the sorter and the form, Ctrl+Z belongs to the lesson. So it does when it is free."""
        kind, author, is_window = event.type(), self._author, watched is self._parts.window
        if author.file is None or self._parts.app.view.state.presenting:
            return False
        if isinstance(event, QKeyEvent) and kind != QEvent.Type.KeyRelease:
            keys = QKeySequence(event.keyCombination())
            is_undo, is_asked = keys == QKeySequence("Ctrl+Z"), kind == QEvent.Type.ShortcutOverride
            if (is_undo or keys in _REDO) and not (is_asked and is_window):
                event.accept()
                if not is_asked:
                    finish_typing(self._parts.window)
                    (author.undo if is_undo else author.redo)()
                return True
        elif kind == QEvent.Type.FocusIn and isinstance(watched, QWidget) and not is_window:
            self._focused = watched
        elif kind == QEvent.Type.FocusOut and watched is self._focused:
            later(self, self._note_focus)
        elif is_window and kind == QEvent.Type.Close and not self._may_finish():
            event.ignore()
            return True
        return False

    def _dock(self, widget: QWidget, area: Area) -> QDockWidget:
        dock = QDockWidget(self._parts.window)
        dock.setFeatures(QDockWidget.DockWidgetFeature.NoDockWidgetFeatures)
        dock.setTitleBarWidget(QWidget())
        dock.setWidget(widget)
        dock.toggleViewAction().setVisible(False)
        self._parts.window.addDockWidget(area, dock)
        return dock

    def _select(self, index: int) -> None:
        if self._author.is_on_stage or self._parts.files.may_discard():
            self._author.select(index)

    def _may_finish(self) -> bool:
        finish_typing(self._parts.window)
        self._author.commit()
        if not self._author.has_drafts:
            return True
        words = "Something that you typed could not be saved. Leave it out?"
        return ask(self.form, words, Cancel="Cancel", Discard="Leave it out") == Button.Discard

    def _refresh(self) -> None:
        is_open = self._author.file is not None and not self._parts.app.view.state.presenting
        for dock in self._docks:
            dock.setVisible(is_open)
        self.sorter.refresh()
        self.form.refresh()

    def _note_focus(self) -> None:
        if self._parts.window.focusWidget() is not self._focused:
            self._focused = None

    def _keep_focus(self) -> None:
        """Each turn of the page gives the keys to the stage, also one that an edit has caused."""
        if self._focused and self._focused.isVisible():
            self._focused.setFocus()
