"""The lessons to choose from: those that come with BALAF, and then one's own."""

import tomllib
from pathlib import Path

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from balaf_gui.core.errors import BalafError
from balaf_gui.core.files import read_text
from balaf_gui.core.words import counted, isolated
from balaf_gui.lessons.lesson import Lesson, lessons
from balaf_gui.ui.teaching.gallery import Gallery, GalleryEntry, thumbnail_of
from balaf_gui.ui.teaching.presenting.stills import SceneThumbnails
from balaf_gui.ui.widgets import theme
from balaf_gui.ui.widgets.controls import tip


class LessonPicker(Gallery):
    def __init__(self, own: list[Path], thumbnails: SceneThumbnails, window: QWidget) -> None:
        entries = {path: _shipped_entry(path, number) for number, path in enumerate(lessons(), 1)}
        self._undrawn: list[tuple[int, Lesson]] = []
        for path in own:
            try:
                lesson = Lesson.open(path)
            except BalafError as error:
                words = "It has a fault. Choose it to see where."
                entries[path] = GalleryEntry(path.name, words, QImage(), tip(str(error)))
                continue
            self._undrawn.append((len(entries), lesson))
            words = lesson.summary or f"{counted(len(lesson.scenes), 'scene')} in {path.name}"
            title = f"Yours: {isolated(lesson.title)}"
            entries[path] = GalleryEntry(title, words, None, tip(lesson.summary, str(path)))
        super().__init__("Lessons", [*entries.values()], window)
        self.paths, self._thumbnails = [*entries], thumbnails
        self.finished.connect(lambda: thumbnails.drop())
        thumbnails.ready.connect(self._show_picture)
        self._draw_the_next()

    def _draw_the_next(self) -> None:
        if self._undrawn:
            self._thumbnails.request(self._undrawn[0][1], range(1))

    def _show_picture(self, _: int, picture: QImage) -> None:
        if self._undrawn:
            self.cards[self._undrawn.pop(0)[0]].show_picture(picture)
            self._draw_the_next()


def _shipped_entry(path: Path, number: int) -> GalleryEntry:
    """A shipped lesson is read without validation, which is slow."""
    tables = tomllib.loads(read_text(path))
    titles = [scene["title"] for scene in tables["scenes"]]
    words = tables.get("summary") or counted(len(titles), "scene")
    picture = QImage(thumbnail_of(path, theme.current()))
    return GalleryEntry(f"{number}. {tables['lesson']}", words, picture, tip(words, *titles))
