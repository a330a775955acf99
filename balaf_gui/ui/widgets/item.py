"""The parts in which an item is shown: its picture, and lines of names and values."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from balaf_gui.core.arrays import Floats
from balaf_gui.core.data import NO_CLASS
from balaf_gui.explain.session import Snapshot
from balaf_gui.ui.widgets import painting, theme
from balaf_gui.ui.widgets.controls import sized, zoomed_painter
from balaf_gui.ui.widgets.painting import ink_image

ValueRow = tuple[str, str | None]
"""A row is a name and its value, or a heading if the value is None."""
_LINE = 19


class ValueTable(QWidget):
    """This widget shows names and values in two columns."""

    def __init__(self, pixels: int = 12) -> None:
        super().__init__()
        self.lines: list[ValueRow] = []
        self._pixels, self._step = pixels, round(pixels * _LINE / 12)

    def display(self, lines: Sequence[ValueRow]) -> None:
        if list(lines) != self.lines:
            self.lines = list(lines)
            sized(self, height=self._step * len(lines))
            self.update()
        self.setVisible(bool(lines))

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, font = theme.current(), theme.font(self._pixels)
        with zoomed_painter(self) as (painter, area):
            for index, (name, value) in enumerate(self.lines):
                line = QRectF(0, index * self._step, area.width(), self._step)
                if value is None:
                    painting.write(painter, line, name, theme.font(12, bold=True), colours.ink)
                    continue
                room = max(area.width() - painting.width_of(name, font) - 8, area.width() / 2)
                right = line.adjusted(area.width() - room, 0, 0, 0)
                used = painting.write(painter, right, value, font, colours.ink, painting.RIGHT)
                painting.write(painter, line.adjusted(0, 0, -used - 8, 0), name, font)


class ImageView(QWidget):
    """This widget enlarges a small image, and keeps its pixels square."""

    def __init__(self) -> None:
        super().__init__()
        self._image = QImage()

    def display(self, ink: Floats | None) -> None:
        self.setVisible(ink is not None)
        if ink is not None:
            self._image = ink_image(ink)
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painting.picture(painter, QRectF(self.rect()), self._image)


def truth_of(snapshot: Snapshot, item: int) -> list[ValueRow]:
    data = snapshot.canvas.data
    block = data.block_of(item)
    true_label = block.labels[item - block.first]
    group = data.groups[block.groups[item - block.first]]
    name = "none" if true_label == NO_CLASS else data.classes[true_label]
    return [("The truth", None), ("Class", name), *([("Group", group)] if group != name else [])]
