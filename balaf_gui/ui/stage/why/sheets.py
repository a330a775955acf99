"""The typeset parts of the panel: the pseudocode, the formula, and the numbers put into it."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from PySide6.QtCore import QEvent, QRectF
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from balaf_gui.explain.arithmetic import Equation
from balaf_gui.explain.layers import Phase
from balaf_gui.explain.why import Explanation
from balaf_gui.ui.widgets import painting, symbols, theme
from balaf_gui.ui.widgets.controls import zoomed_painter
from balaf_gui.ui.widgets.formulas import TypesetBox, plain, wrap_boxes, wrap_formula

_SIZE = 12
_LEADING = 3
_MARGIN = 7
_GUTTER = 46


class TypesetLine(NamedTuple):
    box: TypesetBox
    colour: str = "ink"
    """This names one of the theme's colours."""
    left: float = 0.0
    aside: str = ""
    """This plain text stands at the right, shortened to fit."""
    fill: str = ""
    case: int | None = None
    """If this is given, the line starts with that item's mark."""

    @property
    def height(self) -> float:
        return self.box.above + self.box.below + _LEADING


class TypesetPanel(QWidget):
    """This panel typesets its lines afresh for each width."""

    def __init__(
        self, name: str, compose: Callable[[Explanation, float], Iterator[TypesetLine]]
    ) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.lines: list[TypesetLine] = []
        self._compose = compose
        self._why: Explanation | None = None

    def display(self, why: Explanation | None) -> None:
        self._why = why
        self._set()
        self.setVisible(bool(self.lines))
        said = ("".join(run[2] for run in line.box.runs) + f" {line.aside}" for line in self.lines)
        self.setAccessibleDescription(" ".join(said))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._set()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.StyleChange, QEvent.Type.FontChange):
            self._set()

    def _set(self) -> None:
        why = self._why
        lines = list(self._compose(why, self.width() / theme.zoom())) if why else []
        self.setFixedHeight(theme.zoomed(sum(line.height for line in lines)))
        if lines != self.lines:
            self.lines = lines
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, y = theme.current(), 0.0
        with zoomed_painter(self) as (painter, area):
            for line in self.lines:
                place = QRectF(0, y, area.width(), line.height)
                if line.fill:
                    fill = QColor(getattr(colours, line.fill))
                    painter.fillRect(place.adjusted(0, -0.5, 0, 0.5), fill)
                baseline, room = y + _LEADING / 2 + line.box.above, area.width() - line.left
                colour = getattr(colours, line.colour) if line.colour else "#ffffff"
                line.box.paint(painter, line.left, baseline, colour, room)
                if line.case is not None:
                    case_mark(painter, line.case, 6, place.center().y())
                if line.aside and (used := line.left + line.box.width + 8) < area.width() - 20:
                    place.setLeft(used)
                    font = theme.font(11)
                    painting.write(painter, place, line.aside, font, colours.quiet, painting.RIGHT)
                y += line.height


def case_mark(painter: QPainter, case: int, x: float, y: float) -> None:
    """Draw a ring for the first item and a diamond for the second, here and in the plot."""
    if case == 0:
        symbols.ring(painter, x, y, 4.8)
        return
    painter.save()
    painter.translate(x, y)
    painter.rotate(45)
    painter.setPen(painting.pen(theme.current().paper))
    painter.setBrush(QColor(theme.current().ink))
    painter.drawRect(QRectF(-2.8, -2.8, 5.6, 5.6))
    painter.restore()


def pseudocode(why: Explanation, width: float) -> Iterator[TypesetLine]:
    previous: Phase | None = None
    for instruction, is_lit in why.pseudocode:
        name = instruction.phase.name.lower() if is_lit or instruction.phase != previous else ""
        if instruction.phase is previous and is_lit and instruction.if_label is None:
            name = ""
        previous = instruction.phase
        colour, fill = ("", "accent") if is_lit else ("quiet", "paper")
        yield TypesetLine(TypesetBox(above=-1), fill=fill)
        for box in wrap_formula(instruction.text, _SIZE, width - _GUTTER - 8):
            yield TypesetLine(plain(name, 11, bold=True).with_(box, _GUTTER), colour, 5, fill=fill)
            name = ""
        yield TypesetLine(TypesetBox(above=-1), fill=fill)


def formula(why: Explanation, width: float) -> Iterator[TypesetLine]:
    written, source = why.formula.written, why.formula.source
    if written:
        room = width - 2 * _MARGIN
        size = next((s for s in (16, 15, 14) if len(wrap_formula(written, s, room)) == 1), 13)
        boxes = wrap_formula(written, size, room)
        left = max((width - max((box.width for box in boxes), default=0)) / 2, _MARGIN)
        yield TypesetLine(TypesetBox(above=2), fill="paper")
        yield from (TypesetLine(box, left=left, fill="paper") for box in boxes)
        for box in _prose(source, 10, room):
            yield TypesetLine(box, "quiet", (width - box.width) / 2, fill="paper")
        yield TypesetLine(TypesetBox(above=1), fill="paper")
    if not (why.pseudocode or theme.zoom() > 1) or not written:  # Those two need the room.
        yield from [TypesetLine(TypesetBox(above=2))] if written else []
        yield from (TypesetLine(box, "quiet") for box in _prose(why.formula.words, _SIZE, width))


def numbers(why: Explanation, width: float) -> Iterator[TypesetLine]:
    for equation in why.shared:
        yield from _equation(equation, width)
    for index, case in enumerate(why.cases):
        yield from [TypesetLine(TypesetBox(above=3))] if index or why.shared else []
        yield TypesetLine(plain(case.role, _SIZE, bold=True), left=17, aside=case.name, case=index)
        for equation in case.equations:
            yield from _equation(equation, width)
    yield from (TypesetLine(box, "quiet") for box in _prose(why.verdict, _SIZE, width))


def _equation(equation: Equation, width: float) -> Iterator[TypesetLine]:
    left = f"{equation.symbol} = {equation.worked}" if equation.worked else equation.symbol
    result = plain(f"= {equation.value}", _SIZE, bold=equation.symbol == "score")
    *first, last = wrap_formula(left, _SIZE, width, result)
    yield from map(TypesetLine, first)
    yield TypesetLine(last, aside=equation.meaning)


@theme.cached(32)
def _prose(text: str, size: int, width: float) -> list[TypesetBox]:
    return wrap_boxes((plain(word, size) for word in text.split()), size, width)
