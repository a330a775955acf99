"""The lessons of one's own that were opened or written, as the settings remember them."""

from pathlib import Path

from PySide6.QtCore import QSettings

from balaf_gui.lessons.lesson import is_lesson
from balaf_gui.scenario.gallery import is_shipped

_KEY, _MAX_LESSONS = "lessons", 24


def own_lessons(settings: QSettings) -> list[Path]:
    """List them with the latest first. A file that is gone, or is no lesson now, is left out."""
    stored = settings.value(_KEY, [], list)
    return [*filter(is_lesson, map(Path, stored))] if isinstance(stored, list) else []


def remember_lesson(settings: QSettings, path: Path) -> None:
    if is_lesson(path) and not is_shipped(path):
        paths = dict.fromkeys([path.absolute(), *own_lessons(settings)])
        settings.setValue(_KEY, [str(each) for each in paths][:_MAX_LESSONS])
