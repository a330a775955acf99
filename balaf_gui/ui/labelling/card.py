"""The card that shows an item in full."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QResizeEvent
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QSizePolicy, QWidget

from balaf_gui.core.arrays import Floats
from balaf_gui.core.data import Card, Dataset
from balaf_gui.core.words import isolated
from balaf_gui.explain.canvas import Space
from balaf_gui.explain.session import Snapshot
from balaf_gui.ui.widgets import painting, symbols, theme
from balaf_gui.ui.widgets.controls import PaintedWidget, column, label, say, scrolling
from balaf_gui.ui.widgets.item import ImageView, ValueTable
from balaf_gui.ui.widgets.painting import ink_image

_MAX_CELLS = 500
_MAX_DOTS = 1500
_NOTE = 18
_NEW = "New examples are in gold."


class _Text(QPlainTextEdit):
    """Its letters take the first of the sizes at which all is in sight, or else the last."""

    def __init__(self, *sizes: int) -> None:
        super().__init__(readOnly=True)
        self._sizes = sizes

    def fit(self) -> None:
        font, room = self.font(), self.rect().adjusted(0, 0, -16, -8)
        for size in self._sizes:
            font.setPixelSize(pixels := theme.zoomed(size))
            needed = QFontMetrics(font).boundingRect(
                room, Qt.TextFlag.TextWordWrap, self.toPlainText()
            )
            if room.contains(needed):
                break
        if self.styleSheet() != (look := f"border: none; padding: 0; font-size: {pixels}px;"):
            self.setStyleSheet(look)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit()


class CardView(QFrame):
    def __init__(self, *, is_small: bool = False) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.setAccessibleName("The item to answer")
        self.title = label(role="heading" if is_small else "display", wrap=True)
        self.text = _Text(13) if is_small else _Text(26, 21, 17)
        self.text.setAccessibleName("The text of the item")
        self.text.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.text.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.text.document().setDocumentMargin(0)
        self.picture = ImageView()
        self.point = PaintedWidget()
        self.cells = ValueTable(12 if is_small else 17)
        body = QWidget()
        column(None, self.cells, None, on=body).setContentsMargins(0, 0, 6, 0)
        self._rows = scrolling(body)
        body.setObjectName("cardBody")
        views = self.text, self.picture, self.point, self._rows
        box = column(self.title, *views, on=self, gap=4 if is_small else 8)
        box.setContentsMargins(*((10, 8, 10, 8) if is_small else (16, 14, 16, 14)))
        for view in views:
            view.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            box.setStretchFactor(view, 1)
        self.setMinimumHeight(110)

    def display(self, snapshot: Snapshot, item: int) -> None:
        card, is_point = snapshot.card(item), bool(snapshot.canvas.data.axes)
        values = (f"{isolated(name)}\xa0=\xa0{isolated(value)}" for name, value in card.cells[:2])
        say(self.title, ",  ".join(values) if is_point else card.title)
        self.text.setVisible(bool(card.text))
        if card.text != self.text.toPlainText():
            self.text.setPlainText(card.text)
        self.text.fit()
        self.picture.display(card.image)
        self.cells.display(card.cells[:_MAX_CELLS])
        self._rows.setVisible(bool(card.cells) and not is_point)
        self.point.setVisible(is_point)
        self.point.display(partial(_paint_point, snapshot, item))


def _paint_point(snapshot: Snapshot, asked: int, painter: QPainter, area: QRectF) -> None:
    if (labelling := snapshot.labelling) is None:
        return
    canvas, colours = snapshot.canvas, theme.current()
    (left, right), (bottom, top) = canvas.x_range, canvas.y_range
    width, height = area.width() - 28, area.height() - 28
    across = width / (right - left)
    up = min(height, width) / (top - bottom) if canvas.space is Space.PLANE else 0
    if up and canvas.data.is_generated:
        across = up = min(across, up)
    scale = (across, -up)

    def pixels(positions: Floats) -> Floats:
        middle = ((left + right) / 2, (bottom + top) / 2)
        return (positions - middle) * scale + (area.width() / 2, area.height() / 2)

    for x, y in pixels(canvas.pool[:_MAX_DOTS]).tolist():
        symbols.dot(painter, x, y, 1.7, colours.faint)
    if canvas.space is Space.LINE:
        axis = QRectF(10, area.height() / 2 + 14, area.width() - 20, 18)
        for end, align in ((left, painting.LEFT), (right, painting.RIGHT)):
            painting.write(painter, axis, f"{end:.3g}", theme.font(), colours.quiet, align)
    for item, reply in labelling.replay.answers.items():
        symbols.marks(painter, reply, pixels(np.array([canvas.position(item)])), 11)
    x, y = pixels(np.array([canvas.position(asked)]))[0]
    symbols.ring(painter, x, y, 12)
    symbols.dot(painter, x, y, 5, colours.ink)


Evidence = tuple[tuple[int, Card], ...]


class Examples(PaintedWidget):
    """The labelled pictures from which a rule is worked out, in a line for each class."""

    def show_for(self, data: Dataset, height: int, evidence: Evidence) -> None:
        lines = min(max(height // 11, 44), theme.zoomed(90)) * len(data.classes)
        self.setMaximumHeight(lines + theme.zoomed(_NOTE) * bool(evidence))
        self.setMinimumHeight(lines // 2)
        self.setAccessibleName("Examples")
        self.setAccessibleDescription(_NEW * bool(evidence))
        self.setVisible(bool(data.examples))
        self.display(partial(_paint_examples, data, evidence))


def _paint_examples(data: Dataset, evidence: Evidence, painter: QPainter, area: QRectF) -> None:
    step = (area.height() - _NOTE * bool(evidence)) / len(data.classes)
    if evidence:
        note = QRectF(18, area.height() - _NOTE, area.width() - 18, _NOTE)
        symbols.star(painter, 7, note.center().y(), 14)
        painting.write(painter, note, _NEW, theme.font(12, bold=True), theme.current().ink)
    for label_, name in enumerate(data.classes):
        corner = QPointF(0, label_ * step)
        symbols.mark(painter, label_, 7, corner.y() + step / 2, 11)
        words = QRectF(18, corner.y(), 50, step)
        painting.write(painter, words, name, theme.font(bold=True), theme.current().ink)
        known = sum(own == label_ for own, _ in data.examples)
        cards = [card for own, card in (*data.examples, *evidence) if own == label_]
        images = [card.image for card in cards if card.image is not None]
        side = min(step, (area.width() - 68) / max(len(images), 1))
        for index, ink in enumerate(images):
            place = QRectF(68 + index * side, corner.y(), side - 4, step - 4)
            drawn = painting.picture(painter, place, ink_image(ink))
            if index >= known:
                painter.setPen(painting.pen(theme.current().epiphany, 2.5))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRect(drawn.adjusted(1, 1, -1, -1))
