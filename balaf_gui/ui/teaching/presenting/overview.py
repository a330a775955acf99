"""All the scenes of the open lesson, to jump to one."""

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from balaf_gui.app.application import Application
from balaf_gui.core.words import isolated
from balaf_gui.lessons.lesson import Lesson
from balaf_gui.ui.teaching.gallery import Gallery, GalleryEntry
from balaf_gui.ui.teaching.presenting.stills import SceneThumbnails


class Overview(Gallery):
    """The class sees it too, so its thumbnails must be those without answers."""

    def __init__(
        self, app: Application, lesson: Lesson, thumbnails: SceneThumbnails, window: QWidget
    ) -> None:
        entries = [
            GalleryEntry(f"{number}. {isolated(scene.title)}")
            for number, scene in enumerate(lesson.scenes, 1)
        ]
        super().__init__(f"{lesson.title}: all scenes", entries, window, app.view.state.scene_index)
        self._app = app
        self.picked.connect(self._jump)
        self.finished.connect(lambda: thumbnails.drop())
        thumbnails.ready.connect(self._show_picture)
        thumbnails.request(lesson)

    def _show_picture(self, index: int, picture: QImage) -> None:
        if index < len(self.cards):
            self.cards[index].show_picture(picture)

    def _jump(self, index: int) -> None:
        if index != self._app.view.state.scene_index:
            self._app.lessons.go_to(index)
