"""BALAF's utility as a share of the best policy's, against the line that the theorems draw."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from balaf_gui.datasets.tiny import CLASSES
from balaf_gui.models.policies import GUARANTEE, REPLIES, Objective, share
from balaf_gui.ui.charts import legend
from balaf_gui.ui.exploring.policies.trees import paint_node
from balaf_gui.ui.widgets import painting, symbols, theme
from balaf_gui.ui.widgets.controls import sized, zoomed_painter

_ROW = 22


class Gauge(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Greedy utility as a share of the optimal")
        sized(self, height=legend.LINE_HEIGHT + 2 * _ROW + 26)
        self.utilities: dict[Objective, tuple[float, float]] = {}
        self._case = Objective.AVERAGE

    def display(self, utilities: dict[Objective, tuple[float, float]], case: Objective) -> None:
        self.utilities, self._case = utilities, case
        shares = (f"{each.value}: {share(*pair):.1%}." for each, pair in utilities.items())
        self.setAccessibleDescription(" ".join(shares))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme.current()
        with zoomed_painter(self) as (painter, area):
            fits = legend.height(_key(), area.width()) <= legend.LINE_HEIGHT
            legend.paint(painter, area, _key() if fits else _key()[:-1])
            is_wide = area.width() > 520
            space = area.adjusted(156 if is_wide else 88, area.height() - 2 * _ROW, -150, 0)
            for index, (case, (greedy, best)) in enumerate(self.utilities.items()):
                line = QRectF(0, space.top() + index * _ROW, area.width(), _ROW)
                is_shown = case is self._case
                font, part = theme.font(12, bold=is_shown), share(greedy, best)
                name = f"{case.value}, Theorem {index + 1}" if is_wide else case.value
                painting.write(painter, line, name, font, colours.ink)
                sum_ = f"{abs(greedy):.3f} ÷ {best:.3f} = {part:.1%}"
                words = sum_ if best > 1e-9 else "nothing to learn"
                painting.write(painter, line, words, font, colours.ink, painting.RIGHT)
                bar = QRectF(space.left(), line.top() + 5, space.width(), _ROW - 10)
                painter.fillRect(bar, QColor(colours.line))
                bar.setWidth(part * bar.width())
                painter.fillRect(bar, QColor(colours.score if is_shown else colours.faint))
            self._paint_line(painter, space)

    def _paint_line(self, painter: QPainter, space: QRectF) -> None:
        colours, x, font = theme.current(), space.left() + GUARANTEE * space.width(), theme.font(12)
        painter.setPen(painting.pen(colours.ink, 2))
        painter.drawLine(QPointF(x, space.top() - 15), QPointF(x, space.bottom()))
        above = QRectF(0, space.top() - 17, x - 6, 18)
        words = f"guaranteed: 1 − 1/e = {GUARANTEE:.1%}"
        painting.write(painter, above, words, font, colours.ink, painting.RIGHT)
        above.setRight(space.right() + 150)
        painting.write(painter, above, "greedy ÷ optimal", font, colours.quiet, painting.RIGHT)


def _key() -> list[legend.LegendEntry]:
    def reply(index: int) -> legend.Sample:
        return lambda painter, x, y: symbols.mark(painter, REPLIES[index], x, y, 10)

    return [
        *(legend.LegendEntry(name, reply(index)) for index, name in enumerate((*CLASSES, "⊥"))),
        legend.LegendEntry("not a greedy choice", lambda p, x, y: paint_node(p, x, y, 6, False)),
        legend.LegendEntry("A leaf's utility is 1 − its chance, so low bars are good.", None),
    ]
