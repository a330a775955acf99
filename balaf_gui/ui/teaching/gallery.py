"""Cards to choose from, each a picture with a title: scenarios, lessons or a lesson's scenes."""

import re
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QFont, QImage, QKeyEvent, QPainter, QPainterPath, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QDialog, QGridLayout, QPushButton, QSizePolicy, QWidget

from balaf_gui.core.files import shipped
from balaf_gui.scenario.document import Document
from balaf_gui.scenario.gallery import gallery
from balaf_gui.ui.widgets import painting, theme
from balaf_gui.ui.widgets.controls import column, scrolling, tip, zoomed_painter
from balaf_gui.ui.widgets.keys import key_of

Key = Qt.Key
_CARD_WIDTH = 250
_PAD, _LINE = 10, 18


class GalleryEntry(NamedTuple):
    title: str
    text: str = ""
    picture: QImage | None = None
    details: str = ""


def thumbnail_of(path: Path, colours: theme.Theme) -> Path:
    kind = "lesson" if path.parent.name == "lessons" else "scenario"
    return shipped("resources") / "thumbnails" / colours.name / f"{kind}-{path.stem}.png"


def scenario_cards() -> dict[Path, GalleryEntry]:
    cards = {}
    for path in gallery():
        scenario = Document.open(path).scenario
        picture = QImage(thumbnail_of(path, theme.current()))
        title, words = f"{int(path.name[:2])}. {scenario.title}", scenario.description
        details = tip(words, f"{scenario.dataset.title} · {scenario.oracle.title}")
        cards[path] = GalleryEntry(title, re.split(r"(?<=\.) ", words)[0], picture, details)
    return cards


class Gallery(QDialog):
    picked = Signal(int)

    def __init__(
        self, title: str, entries: list[GalleryEntry], parent: QWidget, current: int = 0
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize((QSize(1240, 760) * theme.zoom()).boundedTo(parent.size() - QSize(40, 40)))
        self._columns = min(max(self.width() // _CARD_WIDTH, 1), 3 if len(entries) < 7 else 4)
        self._current = current
        self.cards = [GalleryCard(entry) for entry in entries]
        body = QWidget()
        grid = QGridLayout()
        grid.setSpacing(12)
        for index, card in enumerate(self.cards):
            card.clicked.connect(partial(self._pick, index))
            card.installEventFilter(self)
            grid.addWidget(card, *divmod(index, self._columns))
        for index in range(self._columns):
            grid.setColumnStretch(index, 1)
        column(grid, None, on=body).setContentsMargins(14, 14, 14, 14)
        self._area = scrolling(body)
        self.setObjectName("side")
        column(self._area, on=self)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._go_to(self._current)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress):
            return False
        steps: dict[int, int] = {
            Key.Key_Right: 1,
            Key.Key_PageDown: 1,
            Key.Key_Left: -1,
            Key.Key_PageUp: -1,
            Key.Key_Down: self._columns,
            Key.Key_Up: -self._columns,
            Key.Key_End: len(self.cards),
            Key.Key_Home: -len(self.cards),
        }
        if (key := key_of(event)) in steps:
            self._go_to([card is watched for card in self.cards].index(True) + steps[key])
        return key in steps

    def _go_to(self, index: int) -> None:
        card = self.cards[min(max(index, 0), len(self.cards) - 1)]
        card.setFocus()
        self._area.ensureWidgetVisible(card)

    def _pick(self, index: int) -> None:
        self.accept()
        self.picked.emit(index)


class GalleryCard(QPushButton):
    def __init__(self, entry: GalleryEntry) -> None:
        super().__init__()
        self.entry = entry
        self.setProperty("role", "card")
        self.setAccessibleName(entry.title)
        self.setAccessibleDescription(entry.text)
        self.setToolTip(entry.details)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def show_picture(self, picture: QImage) -> None:
        self.entry = self.entry._replace(picture=picture)
        self.update()

    def heightForWidth(self, width: int) -> int:
        lines = 3 if self.entry.text else 2
        return round(width * 9 / 16) + theme.zoomed(lines * _LINE + 2 * _PAD - 4)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        colours, entry = theme.current(), self.entry
        with zoomed_painter(self) as (painter, area):
            top, edge = QRectF(0, 0, area.width(), area.width() * 9 / 16), QPainterPath()
            edge.addRoundedRect(area.adjusted(1, 1, -1, -1), 7, 7)
            painter.setClipPath(edge)
            if entry.picture is None:
                painting.write_wrapped(painter, top, "Drawing…", theme.font())
            elif not entry.picture.isNull():
                size = (top.size() * painting.pixel_ratio(painter)).toSize()
                smoothly = Qt.TransformationMode.SmoothTransformation
                painter.drawImage(top, entry.picture.scaled(size, mode=smoothly))
            painter.setPen(painting.pen(colours.line))
            painter.drawLine(top.bottomLeft(), top.bottomRight())
            painter.setClipping(False)
            line = QRectF(_PAD, top.bottom() + _PAD - 2, area.width() - 2 * _PAD, _LINE)
            bold = theme.font(14, bold=True)
            if entry.text:
                painting.write(painter, line, entry.title, bold, colours.ink)
                below = line.translated(0, _LINE + 1)
                _write_two_lines(painter, below, entry.text, theme.font(12), colours.quiet)
            else:
                _write_two_lines(painter, line, entry.title, bold, colours.ink)
            if self.hasFocus():
                painter.strokePath(edge, painting.pen(colours.link, 3))


def _write_two_lines(painter: QPainter, line: QRectF, text: str, font: QFont, colour: str) -> None:
    words = text.split()
    starts = (" ".join(words[:count]) for count in range(min(len(words), 20), 0, -1))
    first = painting.first_fitting(starts, font, line.width())
    rest = " ".join(words[len(first.split()) :])
    painting.write(painter, line, first, font, colour)
    painting.write(painter, line.translated(0, _LINE - 1), rest, font, colour)
