"""The shipped scenarios or lessons, as cards."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QGridLayout, QPushButton, QSizePolicy, QWidget

from balaf_gui.lessons.lesson import lessons, outline
from balaf_gui.scenario.document import Document
from balaf_gui.scenario.gallery import gallery
from balaf_gui.ui import theme
from balaf_gui.ui.widgets import column, label, scrolling

_COLUMNS = 3


class GalleryEntry(NamedTuple):
    path: Path
    title: str
    text: str
    footer: str


def scenario_cards() -> list[GalleryEntry]:
    cards = []
    for path in gallery():
        scenario = Document.open(path).scenario
        title = f"{int(path.name[:2])}. {scenario.title}"
        footer = f"{scenario.dataset.title} · {scenario.oracle.title}"
        cards.append(GalleryEntry(path, title, scenario.description, footer))
    return cards


def lesson_cards() -> list[GalleryEntry]:
    outlines = {path: outline(path) for path in lessons()}
    return [
        GalleryEntry(path, f"{number}. {title}", "\n".join(scenes), f"{len(scenes)} scenes")
        for number, (path, (title, scenes)) in enumerate(outlines.items(), 1)
    ]


class Gallery(QDialog):
    picked = Signal(Path)

    def __init__(self, title: str, entries: list[GalleryEntry], parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.cards: list[QWidget] = []
        body = QWidget()
        grid = QGridLayout(body)
        grid.setContentsMargins(14, 14, 14, 14)
        grid.setSpacing(10)
        for index, entry in enumerate(entries):
            card = _GalleryCard(entry)
            card.clicked.connect(partial(self._pick, entry.path))
            grid.addWidget(card, *divmod(index, _COLUMNS))
            grid.setColumnStretch(index % _COLUMNS, 1)
            card.installEventFilter(self)
            self.cards.append(card)
        self._area = scrolling(body)
        self.setObjectName("side")
        column(self._area, on=self)
        self.resize((QSize(1120, 660) * theme.zoom()).boundedTo(parent.size() - QSize(40, 40)))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Up and down go by rows."""
        key = event.key() if isinstance(event, QKeyEvent) else None
        if event.type() != QEvent.Type.KeyPress or key not in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            return False
        step = _COLUMNS if key == Qt.Key.Key_Down else -_COLUMNS
        index = [card is watched for card in self.cards].index(True) + step
        card = self.cards[min(max(index, 0), len(self.cards) - 1)]
        card.setFocus()
        self._area.ensureWidgetVisible(card)
        return True

    def _pick(self, path: Path) -> None:
        self.accept()
        self.picked.emit(path)


class _GalleryCard(QPushButton):
    def __init__(self, entry: GalleryEntry) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.setAccessibleName(entry.title)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        title, text = label(entry.title, "heading", wrap=True), label(entry.text, wrap=True)
        self._parts = column(title, text, None, label(entry.footer, "small"), on=self, gap=4)
        self._parts.setContentsMargins(14, 11, 14, 11)

    def heightForWidth(self, width: int) -> int:
        return self._parts.totalHeightForWidth(width)
