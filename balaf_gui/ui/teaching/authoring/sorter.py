"""The scene sorter under the stage, and the form of the current scene beside it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QFrame, QLineEdit, QWidget

from balaf_gui.app.application import Application
from balaf_gui.app.authoring import LessonAuthor
from balaf_gui.lessons.editing import ChangedOnDiskError
from balaf_gui.ui.stage.stage import Stage
from balaf_gui.ui.teaching.authoring.callouts import CalloutsTab
from balaf_gui.ui.teaching.authoring.inputs import not_saved
from balaf_gui.ui.teaching.authoring.strip import SceneStrip
from balaf_gui.ui.teaching.authoring.tabs import ExerciseTab, StageTab, WordsTab
from balaf_gui.ui.widgets.controls import (
    button,
    column,
    frame,
    label,
    row,
    say,
    scrolling,
    sized,
    tip,
)
from balaf_gui.ui.widgets.keys import native_words
from balaf_gui.ui.widgets.tabs import TabbedPages


class SceneSorter(QFrame):
    def __init__(
        self, author: LessonAuthor, select: Callable[[int], object], add: Callable[[], object]
    ) -> None:
        super().__init__()
        self.setObjectName("side")
        self._author = author
        self.strip = SceneStrip()
        self.strip.chosen.connect(select)
        self.strip.moved.connect(author.move)
        self.strip.deleted.connect(author.delete)
        self.about = {"lesson": QLineEdit(), "summary": QLineEdit()}
        names = "The lesson's title", "A line about the lesson"
        for (key, box), name in zip(self.about.items(), names, strict=True):
            box.setPlaceholderText(name)
            box.setAccessibleName(name)
            box.editingFinished.connect(partial(self._describe, key))
        self.add = button("Add this view", add)
        self.duplicate = button("Duplicate", author.duplicate, "tool")
        self.delete = button("Delete", author.delete, "tool")
        self.undo = button("Undo", author.undo, "tool")
        self.redo = button("Redo", author.redo, "tool")
        self.add.setToolTip(native_words("The stage becomes a new scene, after this one (Ctrl+K)"))
        left = sized(QWidget(), width=250)
        edits = row(self.duplicate, self.delete, self.undo, self.redo, gap=0)
        column(*self.about.values(), self.add, edits, on=left, gap=3)
        parts = row(left, self.strip, gap=10)
        parts.setContentsMargins(8, 3, 4, 2)
        column(frame("rule"), parts, on=self, gap=0)
        self.setFixedHeight(self.sizeHint().height())

    def refresh(self) -> None:
        author, file = self._author, self._author.file
        if file is None:
            return
        self.strip.display(file.lesson, author.index)
        texts = file.lesson.title, file.lesson.summary
        for box, words in zip(self.about.values(), texts, strict=True):
            is_draft = box.isModified() and (box.hasFocus() or author.problem)
            if not is_draft and box.text() != words:
                box.setText(words)
                box.setCursorPosition(0)
        self.delete.setEnabled(len(file.lesson.scenes) > 1)
        self.undo.setEnabled(file.can_undo or author.has_drafts)
        self.redo.setEnabled(file.can_redo)

    def _describe(self, key: str) -> None:
        box = self.about[key]
        if box.isModified() and self._author.file:
            self._author.describe(key, box.text())
            box.setModified(self._author.problem is not None)


class SceneForm(QFrame):
    def __init__(
        self,
        author: LessonAuthor,
        app: Application,
        stage: Stage,
        add: Callable[[], object],
        finish: Callable[[], object],
    ) -> None:
        super().__init__()
        self.setObjectName("side")
        sized(self, width=320)
        self._author = author
        self.words, self.stage = WordsTab(author), StageTab(author, app)
        self.callouts, self.exercise = CalloutsTab(author, stage), ExerciseTab(author)
        self._pages = self.words, self.stage, self.callouts, self.exercise
        named = zip(("Words", "Stage", "Callouts", "Exercise"), self._pages, strict=True)
        self._stack = TabbedPages({name: scrolling(page) for name, page in named})
        self._stack.currentChanged.connect(self.refresh)
        self.tabs = self._stack.tabs
        self.add = button("Add it as a new scene", add, "primary")
        self.use = button("", author.use_view)
        self._away, words = QWidget(), "The stage is free. Set it as you want it, and then:"
        box = column(label(words, wrap=True), self.add, self.use, None, on=self._away)
        box.setContentsMargins(12, 12, 12, 12)
        self.problem, self.saved = label(role="error", wrap=True), label(role="small", wrap=True)
        self.reload = button("Load that version", author.reload)
        self.save_over = button("Save over it", author.save_over)
        self.done = button("Done", finish, "primary")
        last = row(self.saved, self.done)
        last.setStretch(0, 1)
        foot = column(self.problem, row(self.reload, self.save_over), last, gap=4)
        foot.setContentsMargins(12, 4, 12, 6)
        self._stack.bar.setContentsMargins(6, 6, 6, 0)
        box = column(self._stack.bar, self._stack, self._away, foot, on=self, gap=0)
        box.setStretch(1, 1)
        box.setStretch(2, 1)

    def begin_typing(self) -> None:
        self._stack.turn(0)
        self.words.inputs["title"].setFocus()
        self.words.inputs["title"].selectAll()

    def refresh(self) -> None:
        author, file, problem = self._author, self._author.file, self._author.problem
        if file is None:
            return
        for part in (*self.tabs, self._stack, self._away):
            part.setVisible(author.is_on_stage != (part is self._away))
        self._pages[self._stack.currentIndex()].refresh()
        self.use.setText(f"Use it for scene {author.index + 1}")
        words = not_saved(problem, author.index) if problem else ""
        if not problem and (fault := author.fault):
            where = f"In scene {int(fault.place[1]) + 1}," if fault.place else "The lesson"
            words = f"Not ready to hand out. {where} {fault.cause}"
        say(self.problem, words)
        for each in (self.reload, self.save_over):
            each.setVisible(isinstance(problem, ChangedOnDiskError))
        self.saved.setText("" if problem else f"Each change is saved in {file.path.name}.")
        self.saved.setToolTip(tip(str(file.path)))
