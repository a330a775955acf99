"""Cards to choose from, each a picture with a title: scenarios and lessons."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, QRectF, Qt
from PySide6.QtGui import QImage, QKeyEvent, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QPushButton, QScrollArea, QSizePolicy, QWidget

from balaf_gui.core.files import shipped
from balaf_gui.ui.widgets import painting, theme
from balaf_gui.ui.widgets.controls import column, label, tip, zoomed_painter
from balaf_gui.ui.widgets.keys import key_of

Key = Qt.Key
_PAD, _LINE = 8, 17


class GalleryEntry(NamedTuple):
    title: str
    pick: Callable[[], object]
    picture: QImage | None = None
    """With None the card is only its title."""
    details: str = ""


def thumbnail_of(path: Path, colours: theme.Theme) -> Path:
    kind = "lesson" if path.parent.name == "lessons" else "scenario"
    return shipped("resources") / "thumbnails" / colours.name / f"{kind}-{path.stem}.png"


class Gallery(QScrollArea):
    """Groups of cards in a grid. A short group shares its line with the next."""

    def __init__(self, columns: int) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.cards: list[GalleryCard] = []
        self._columns, self._grid, self._filled = columns, QGridLayout(), 0
        self._grid.setSpacing(10)
        for index in range(columns):
            self._grid.setColumnStretch(index, 1)
        self.setWidget(body := QWidget())
        body.setObjectName("sideBody")
        self.box = column(self._grid, None, on=body)
        self.box.setContentsMargins(16, 8, 16, 14)

    def add(self, heading: str, entries: list[GalleryEntry]) -> None:
        if len(entries) > -self._filled % self._columns:
            self._filled += -self._filled % self._columns
        line, first = divmod(self._filled, self._columns)
        if heading and entries:
            span = len(entries) if 2 * len(entries) == self._columns else self._columns - first
            self._grid.addWidget(label(heading, "heading", wrap=True), 2 * line, first, 1, span)
        for entry in entries:
            self.cards.append(card := GalleryCard(entry))
            card.installEventFilter(self)
            line, place = divmod(self._filled, self._columns)
            self._grid.addWidget(card, 2 * line + 1, place)
            self._filled += 1
        if 2 * len(entries) != self._columns:
            self._filled += -self._filled % self._columns

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_press = event.type() == QEvent.Type.KeyPress
        if not (is_press and isinstance(event, QKeyEvent) and isinstance(watched, GalleryCard)):
            return super().eventFilter(watched, event)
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
            self.go_to(self.cards.index(watched) + steps[key])
        return key in steps

    def go_to(self, index: int) -> None:
        card = self.cards[min(max(index, 0), len(self.cards) - 1)]
        card.setFocus()
        self.ensureWidgetVisible(card)


class GalleryCard(QPushButton):
    def __init__(self, entry: GalleryEntry) -> None:
        super().__init__()
        self.entry = entry
        self.setProperty("role", "card")
        self.setAccessibleName(entry.title)
        self.setAccessibleDescription(entry.details)
        self.setToolTip(tip(entry.title, entry.details))
        self.clicked.connect(lambda: entry.pick())
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def heightForWidth(self, width: int) -> int:
        picture = 0 if self.entry.picture is None else round(width * 9 / 16)
        return picture + theme.zoomed(2 * _LINE + 2 * _PAD - 4)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        colours, entry = theme.current(), self.entry
        with zoomed_painter(self) as (painter, area):
            top, edge = QRectF(0, 0, area.width(), 0), QPainterPath()
            edge.addRoundedRect(area.adjusted(1, 1, -1, -1), 7, 7)
            if entry.picture is not None:
                top.setHeight(area.width() * 9 / 16)
                painter.setClipPath(edge)
                size = (top.size() * painting.pixel_ratio(painter)).toSize()
                smoothly = Qt.TransformationMode.SmoothTransformation
                painter.drawImage(top, entry.picture.scaled(size, mode=smoothly))
                painter.setPen(painting.pen(colours.line))
                painter.drawLine(top.bottomLeft(), top.bottomRight())
                painter.setClipping(False)
            painter.setPen(painting.pen(colours.ink))
            painter.setFont(theme.font(13, bold=True))
            below = QRectF(_PAD, top.bottom() + _PAD - 2, area.width() - 2 * _PAD, 2 * _LINE)
            painter.drawText(below, int(Qt.TextFlag.TextWordWrap), entry.title)
            if self.hasFocus():
                painter.strokePath(edge, painting.pen(colours.link, 3))
