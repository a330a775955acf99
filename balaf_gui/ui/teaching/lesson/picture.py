"""A scene's picture, as wide as the panel lets it be."""

from pathlib import Path

from PySide6.QtGui import QImage, QImageReader
from PySide6.QtWidgets import QSizePolicy

from balaf_gui.ui.widgets.item import ImageView


class ScenePicture(ImageView):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The scene's picture")
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def show_file(self, path: Path | None) -> None:
        self._image = read_picture(path) if path else QImage()
        self.setVisible(not self._image.isNull())
        self.updateGeometry()
        self.update()

    def heightForWidth(self, width: int) -> int:
        return min(width * self._image.height() // max(self._image.width(), 1), width)


def read_picture(path: Path) -> QImage:
    reader = QImageReader(str(path))
    reader.setAutoTransform(True)
    reader.setDecideFormatFromContent(True)
    return reader.read()
