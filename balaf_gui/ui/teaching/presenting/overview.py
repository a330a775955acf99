"""All the scenes of the open lesson, to jump to one."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QImage, QShowEvent
from PySide6.QtWidgets import QDialog, QWidget

from balaf_gui.app.application import Application
from balaf_gui.core.words import isolated
from balaf_gui.lessons.lesson import Lesson
from balaf_gui.ui.teaching.gallery import Gallery, GalleryEntry
from balaf_gui.ui.teaching.presenting.stills import SceneThumbnails
from balaf_gui.ui.widgets import theme
from balaf_gui.ui.widgets.controls import column


class Overview(QDialog):
    """The class sees it too, so its thumbnails must be those without answers."""

    def __init__(
        self, app: Application, lesson: Lesson, thumbnails: SceneThumbnails, window: QWidget
    ) -> None:
        super().__init__(window)
        self.setWindowTitle(f"{lesson.title}: all scenes")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize((QSize(1240, 760) * theme.zoom()).boundedTo(window.size() - QSize(40, 40)))
        self._app, self.gallery = app, Gallery(3 if len(lesson.scenes) < 7 else 4)
        entries = [
            GalleryEntry(f"{at + 1}. {isolated(scene.title)}", partial(self._jump, at), QImage())
            for at, scene in enumerate(lesson.scenes)
        ]
        self.gallery.add("", entries)
        column(self.gallery, on=self)
        self.finished.connect(lambda: thumbnails.drop())
        thumbnails.ready.connect(self._show_picture)
        thumbnails.request(lesson)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.gallery.go_to(self._app.view.state.scene_index)

    def _show_picture(self, index: int, picture: QImage) -> None:
        if index < len(self.gallery.cards):
            self.gallery.cards[index].show_picture(picture)

    def _jump(self, index: int) -> None:
        self.accept()
        if index != self._app.view.state.scene_index:
            self._app.lessons.go_to(index)
