"""A scene's picture, as wide as the panel lets it be."""

from pathlib import Path

from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QImageReader, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from balaf_gui.ui.widgets import painting


class ScenePicture(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.image = QImage()
        self.setAccessibleName("The scene's picture")
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def display(self, path: Path | None) -> None:
        self.image = read_picture(path) if path else QImage()
        self.setVisible(not self.image.isNull())
        self.updateGeometry()
        self.update()

    def heightForWidth(self, width: int) -> int:
        return min(width * self.image.height() // max(self.image.width(), 1), width)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painting.picture(painter, QRectF(self.rect()), self.image)


def read_picture(path: Path) -> QImage:
    """A photo is turned upright."""
    reader = QImageReader(str(path))
    reader.setAutoTransform(True)
    reader.setDecideFormatFromContent(True)
    return reader.read()
