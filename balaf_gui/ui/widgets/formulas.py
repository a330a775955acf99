"""Sets the markup of `Formula` in the shipped fonts. Faulty markup loses no text."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from PySide6.QtCore import QPointF
from PySide6.QtGui import QFont, QPainter

from balaf_gui.ui.widgets import painting, theme

_TOKEN = re.compile(
    r"\\frac|[\^_√{}]|(?<=[\^_√])(?:[\d.]+|.)|[A-Za-z']+\u0303?|[^A-Za-z\\^_√{}]+|.", re.DOTALL
)
_BREAKS_BEFORE = frozenset("=−+×≤<⇔")
_INDENT = 12


class TypesetBox(NamedTuple):
    """A box of typeset text is measured from the left end of its baseline."""

    width: float = 0.0
    above: float = 0.0
    below: float = 0.0
    runs: tuple[tuple[float, float, str, QFont], ...] = ()
    strokes: tuple[tuple[tuple[float, float], ...], ...] = ()

    def with_(self, other: "TypesetBox", x: float, y: float = 0.0) -> "TypesetBox":
        return TypesetBox(
            max(self.width, x + other.width),
            max(self.above, other.above - y),
            max(self.below, other.below + y),
            self.runs + tuple((u + x, v + y, text, font) for u, v, text, font in other.runs),
            self.strokes + tuple(tuple((u + x, v + y) for u, v in s) for s in other.strokes),
        )

    def paint(self, painter: QPainter, x: float, y: float, colour: str, room: float) -> None:
        """Paint the box, shrunk if it is wider than the room."""
        painter.save()
        painter.translate(x, y)
        if self.width > room > 0:
            painter.scale(room / self.width, room / self.width)
        painter.setPen(painting.pen(colour, 0.9))
        for u, v, text, font in self.runs:
            painter.setFont(font)
            top = v - painting.metrics(font).ascent()
            painter.drawStaticText(QPointF(u, top), painting.shaped(text, font))
        for stroke in self.strokes:
            painter.drawPolyline([QPointF(*point) for point in stroke])
        painter.restore()


@theme.cached(512)
def typeset(markup: str, size: int) -> TypesetBox:
    tokens, box = _TOKEN.findall(markup)[::-1], TypesetBox()
    while tokens:  # A stray closing brace ends a row early.
        box = box.with_(_row(tokens, size), box.width)
    return box


@theme.cached(1024)
def plain(text: str, size: int, *, bold: bool = False, italic: bool = False) -> TypesetBox:
    font = _italic(size) if italic else theme.font(size, bold=bold)
    return TypesetBox(painting.width_of(text, font), 0.9 * size, 0.25 * size, ((0, 0, text, font),))


def wrap_formula(
    markup: str, size: int, width: float, last: TypesetBox | None = None
) -> list[TypesetBox]:
    """Break a formula into lines that fit, before an operator outside brackets if possible."""
    lines: list[TypesetBox] = []
    for paragraph in markup.split("\n"):
        lines += wrap_boxes(_pieces(paragraph, size, width - _INDENT), size, width, _INDENT)
    if last is not None:
        lines[-1:] = wrap_boxes([*lines[-1:], last], size, width, _INDENT)
    return lines


def wrap_boxes(
    boxes: Iterable[TypesetBox], size: int, width: float, indent: float = 0.0
) -> list[TypesetBox]:
    lines: list[TypesetBox] = []
    for box in boxes:
        if lines and (x := lines[-1].width + 0.28 * size) + box.width <= width:
            lines[-1] = lines[-1].with_(box, x)
        else:
            lines.append(TypesetBox().with_(box, indent) if lines else box)
    return lines


def _pieces(markup: str, size: int, width: float) -> Iterator[TypesetBox]:
    terms: list[str] = []
    for word in _split(markup, "{([", "})]"):
        if terms and word not in _BREAKS_BEFORE:
            terms[-1] += f" {word}"
        else:
            terms.append(word)
    for term in terms:
        if (box := typeset(term, size)).width <= width:
            yield box
        else:
            words = _split(re.sub(r"([=−+×≤<]) ", "\\1\N{NO-BREAK SPACE}", term), "{", "}")
            yield from (typeset(word, size) for word in words)


def _split(markup: str, opening: str, closing: str) -> list[str]:
    """Split the markup at the spaces outside these brackets."""
    words, depth = [""], 0
    for sign in markup:
        depth += (sign in opening) - (sign in closing)
        if sign == " " and depth <= 0:
            words.append("")
        else:
            words[-1] += sign
    return [word for word in words if word]


def _row(tokens: list[str], size: int) -> TypesetBox:
    """Typeset the tokens from the end of the list, up to a closing brace."""
    box = TypesetBox()
    while tokens and tokens[-1] != "}":
        if tokens[-1] in ("^", "_") and len(tokens) > 1:
            rise = -0.36 if tokens.pop() == "^" else 0.22
            rise *= 0.3 if tokens[-1] == "*" else 1  # The sign is raised already.
            box = box.with_(_atom(tokens, max(round(0.75 * size), 8)), box.width + 0.4, rise * size)
        else:
            box = box.with_(_atom(tokens, size), box.width)
    del tokens[-1:]
    return box


def _atom(tokens: list[str], size: int) -> TypesetBox:
    token = tokens.pop() if tokens else ""
    if token == "{":
        return _row(tokens, size)
    if token == "\\frac":
        top, bottom = _atom(tokens, size - 1), _atom(tokens, size - 1)
        width, axis = max(top.width, bottom.width) + 6, -0.32 * size
        box = TypesetBox(width, strokes=(((1, axis), (width - 1, axis)),))
        box = box.with_(top, (width - top.width) / 2, axis - top.below - 1)
        return box.with_(bottom, (width - bottom.width) / 2, axis + bottom.above + 1)
    if token == "√":
        inner, hook = _atom(tokens, size), 0.65 * size
        high, low, end = -inner.above - 1, inner.below - 1, hook + inner.width + 2
        tick = ((0, low - 0.35 * size), (0.2 * hook, low - 0.42 * size), (0.5 * hook, low))
        sign = TypesetBox(end, 1 - high, strokes=((*tick, (hook, high), (end, high)),))
        return sign.with_(inner, hook + 1)
    is_variable = re.fullmatch("[b-zA-Z]\u0303?", token) is not None
    return plain(token, size, italic=is_variable)


@theme.cached(16)
def _italic(size: int) -> QFont:
    font = QFont(theme.font(size))
    font.setItalic(True)
    return font
