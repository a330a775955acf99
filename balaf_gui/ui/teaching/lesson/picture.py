"""A scene's picture, as wide as the panel lets it be."""

from PySide6.QtGui import QImage, QImageReader
from PySide6.QtWidgets import QSizePolicy

from balaf_gui.app.view import ViewState
from balaf_gui.core.files import beside
from balaf_gui.ui.widgets.item import ImageView


class ScenePicture(ImageView):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The scene's picture")
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def show_scene(self, view: ViewState) -> None:
        self._image = picture_of(view)
        self.setVisible(not self._image.isNull())
        self.updateGeometry()
        self.update()

    def heightForWidth(self, width: int) -> int:
        return min(width * self._image.height() // max(self._image.width(), 1), width)


def picture_of(view: ViewState) -> QImage:
    if not (view.lesson and view.scene and view.scene.picture):
        return QImage()
    reader = QImageReader(str(beside(view.lesson.path.parent, view.scene.picture)))
    reader.setAutoTransform(True)
    reader.setDecideFormatFromContent(True)
    return reader.read()
