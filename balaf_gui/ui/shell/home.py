"""The Home page: everything that there is to open."""

import os
import tomllib
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QImage, QKeyEvent
from PySide6.QtWidgets import QFrame

from balaf_gui.app.view import Page
from balaf_gui.lessons.lesson import lessons
from balaf_gui.scenario.gallery import gallery, papers
from balaf_gui.ui.shell.parts import WindowParts
from balaf_gui.ui.teaching.gallery import Gallery, GalleryEntry, thumbnail_of
from balaf_gui.ui.widgets import theme
from balaf_gui.ui.widgets.controls import button, column, label, row

_GROUPS = {
    "When the labeller says “I don't know”": ("01", "04", "09"),
    "Epiphanies: the labeller suddenly understands, with chance β": ("05", "07", "38"),
    "Answer the questions yourself": ("16", "17", "18"),
    "Comparisons, crowds and noise": ("37", "26", "13"),
}
"""Scenarios are named by the numbers of their files."""
_BUTTONS = {
    "file.open": "Open your table or file…",
    "file.folder": "Open a folder…",
    "file.answers": "Your earlier answers…",
    "help.tour": "Take the tour",
}


class Home(QFrame):
    def __init__(self, parts: WindowParts, leave: Callable[[], object]) -> None:
        super().__init__()
        self.setObjectName("side")
        self._parts, self._leave, self.gallery = parts, leave, Gallery(6)
        wanted = parts.app.dialog_wanted.emit
        self.buttons = {id: button(words, partial(wanted, id)) for id, words in _BUTTONS.items()}
        back = button("Back (Esc)", leave, "tool")
        top = row(label("Home", "title"), None, *self.buttons.values(), back, gap=8)
        top.setContentsMargins(16, 10, 16, 0)
        column(top, self.gallery, on=self)
        kept = filter(os.path.exists, parts.files.recent)
        recent = [self._entry(path, path.name, str(path)) for path in kept]
        self.gallery.add("Recent", recent)
        self._rest = {path.name[:2]: path for path in gallery()}
        for heading, numbers in _GROUPS.items():
            self.gallery.add(heading, [self._shipped(self._rest.pop(each)) for each in numbers])
        self.first_lesson = len(self.gallery.cards)
        self.gallery.add("Lessons", [*map(self._shipped, lessons())])
        self.more = button("More scenarios, and the papers' figures", self._show_more)
        self.gallery.box.insertLayout(1, row(self.more, None))

    def event(self, event: QEvent) -> bool:
        """Plain keys would act on a stage that is out of sight."""
        if isinstance(event, QKeyEvent):
            if event.type() == QEvent.Type.KeyPress and event.key() == Qt.Key.Key_Escape:
                self._leave()
                return True
            held = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
            is_plain = not event.modifiers() & held and event.key() < Qt.Key.Key_F1
            if event.type() == QEvent.Type.ShortcutOverride and is_plain:
                event.accept()
                return True
        return super().event(event)

    def _show_more(self) -> None:
        first = len(self.gallery.cards)
        self.gallery.add("More scenarios", [*map(self._shipped, self._rest.values())])
        figures = [self._shipped(path)._replace(picture=None) for path in papers()]
        self.gallery.add("The papers' figures", figures)
        self.gallery.go_to(first)
        self.more.hide()

    def _shipped(self, path: Path) -> GalleryEntry:
        """The file is ours, so it is read without validation, which is slow."""
        tables = tomllib.loads(path.read_text(encoding="utf-8"))
        title = f"{path.name[0]}. {tables['lesson']}" if "lesson" in tables else tables["title"]
        entry = self._entry(path, title, tables.get("summary") or tables.get("description", ""))
        return entry._replace(picture=QImage(thumbnail_of(path, theme.current())))

    def _entry(self, path: Path, title: str, details: str) -> GalleryEntry:
        return GalleryEntry(title, partial(self._open, path), None, details)

    def _open(self, path: Path) -> None:
        app = self._parts.app
        if self._parts.files.open(path):
            self._leave()
            if path in papers():
                app.view.change(page=Page.SWEEP)
            app.play_by_itself()
