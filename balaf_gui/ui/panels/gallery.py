"""The shipped scenarios, each with what to watch."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QDialog, QGridLayout, QPushButton, QSizePolicy, QWidget

from balaf_gui.scenario.document import Document
from balaf_gui.scenario.gallery import gallery
from balaf_gui.scenario.schema import Scenario
from balaf_gui.ui.widgets import column, label, scrolling

_COLUMNS = 3


class Gallery(QDialog):
    picked = Signal(Path)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Gallery")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.cards = []
        body = QWidget()
        grid = QGridLayout(body)
        grid.setContentsMargins(14, 14, 14, 14)
        grid.setSpacing(10)
        for index, path in enumerate(gallery()):
            card = _Card(Document.open(path).scenario)
            card.clicked.connect(partial(self._pick, path))
            grid.addWidget(card, *divmod(index, _COLUMNS))
            grid.setColumnStretch(index % _COLUMNS, 1)
            self.cards.append(card)
        area = scrolling(body)
        self.setObjectName("side")
        column(area, on=self)
        self.resize(QSize(1120, 660).boundedTo(parent.size() - QSize(40, 40)))

    def _pick(self, path: Path) -> None:
        self.accept()
        self.picked.emit(path)


class _Card(QPushButton):
    def __init__(self, scenario: Scenario) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.setAccessibleName(scenario.title)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self._parts = column(
            label(scenario.title, "heading", wrap=True),
            label(scenario.description, wrap=True),
            None,
            label(f"{scenario.dataset.title} · {scenario.oracle.title}", "small"),
            on=self,
            gap=4,
        )
        self._parts.setContentsMargins(14, 11, 14, 11)

    def heightForWidth(self, width: int) -> int:
        return self._parts.totalHeightForWidth(width)
