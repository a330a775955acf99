"""What the charts of the class view have in common."""

from abc import abstractmethod

from PySide6.QtCore import QEvent, QPointF, QRectF, Signal
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from balaf_gui.ui.charts import legend


class ClickableChart(QWidget):
    """This chart is painted by hand, and its numbered elements can be pointed at and clicked."""

    clicked = Signal(int)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMouseTracking(True)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.selected: int | None = None

    @abstractmethod
    def paint(self, painter: QPainter) -> None: ...

    @abstractmethod
    def thing_at(self, point: QPointF) -> int | None: ...

    @abstractmethod
    def tip_of(self, element: int) -> str: ...

    def select(self, element: int | None) -> None:
        self.selected = element
        self.update()

    def under(self, key: list[legend.LegendEntry]) -> QRectF:
        """Return the room that is left under a key at the top."""
        return QRectF(self.rect()).adjusted(0, legend.height(key, self.width()), 0, 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.paint(painter)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (element := self.thing_at(event.position())) is not None:
            self.clicked.emit(element)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            element = self.thing_at(QPointF(event.pos()))
            words = "" if element is None else self.tip_of(element)
            QToolTip.showText(event.globalPos(), words, self)
            return True
        return super().event(event)
