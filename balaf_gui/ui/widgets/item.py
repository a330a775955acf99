"""The parts in which an item is shown: its picture, and lines of names and values."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QIcon, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from balaf_gui.core.arrays import Floats
from balaf_gui.core.data import NO_CLASS, Card
from balaf_gui.explain.session import Snapshot
from balaf_gui.recordings.tables import describe
from balaf_gui.ui.widgets import painting, theme
from balaf_gui.ui.widgets.controls import sized, tip, zoomed_painter
from balaf_gui.ui.widgets.painting import ink_image

ValueRow = tuple[str, str | None]
"""A row is a name and its value, or a heading if the value is None."""
_KEY = Qt.ItemDataRole.UserRole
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


class ItemList(QListWidget):
    """Each line has an item's picture or else an icon, some words, and the item as its tooltip."""

    chosen = Signal(object)
    """It carries the key of the line that was clicked or entered."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setWordWrap(True)
        self.setAccessibleName(name)
        self.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for signal in (self.itemClicked, self.itemActivated):
            signal.connect(lambda line: self.chosen.emit(line.data(_KEY)))

    def add(
        self, key: object, words: str, card: Card | None = None, icon: QIcon | None = None
    ) -> QListWidgetItem:
        line = QListWidgetItem(icon or QIcon(), words, self)
        line.setData(_KEY, key)
        if card:
            line.setToolTip(tip(card.text[:2000] or describe(card)))
        if card and card.image is not None:
            side = theme.zoomed(48)
            picture = ink_image(card.image).scaled(side, side, Qt.AspectRatioMode.KeepAspectRatio)
            line.setData(Qt.ItemDataRole.DecorationRole, picture)
        return line


def truth_of(snapshot: Snapshot, item: int) -> list[ValueRow]:
    data = snapshot.canvas.data
    block = data.block_of(item)
    true_label = block.labels[item - block.first]
    group = data.groups[block.groups[item - block.first]]
    name = "none" if true_label == NO_CLASS else data.classes[true_label]
    return [("The truth", None), ("Class", name), *([("Group", group)] if group != name else [])]
