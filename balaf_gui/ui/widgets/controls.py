"""Small widgets in the house style. A label made here shows markup as typed."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from html import escape
from typing import TypeVar

from PySide6.QtCore import QEvent, QObject, QRectF, QSize, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QAbstractButton,
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QProgressBar,
    QPushButton,
    QScrollArea,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from balaf_gui.ui.widgets import theme

W = TypeVar("W", bound=QWidget)
Box = TypeVar("Box", bound=QBoxLayout)


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setProperty("role", role)
    made.setWordWrap(wrap)
    if wrap:
        made.setMinimumWidth(1)  # A long word must not widen the window.
    return made


def say(shown: QLabel | QPushButton, text: str) -> None:
    """With no text, the widget is hidden."""
    shown.setText(text)
    shown.setVisible(bool(text))


def button(text: str, action: Callable[[], object] | None = None, role: str = "") -> QPushButton:
    """A click leaves the focus where it was, so that Space goes on playing and pausing."""
    made = QPushButton(text)
    made.setProperty("role", role)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setCursor(Qt.CursorShape.PointingHandCursor)
    if action:
        made.clicked.connect(lambda: action())
    return made


def toggle(text: str, action: Callable[[], object] | None = None, role: str = "tab") -> QPushButton:
    made = button(text, action, role)
    made.setCheckable(True)
    return made


def tick_box(text: str, tip: str = "") -> QCheckBox:
    made = QCheckBox(text)
    made.setToolTip(tip)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return made


def combo(name: str = "") -> QComboBox:
    """A screen reader says the name."""
    made = QComboBox(maxVisibleItems=16)
    made.setAccessibleName(name)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    made.setMinimumContentsLength(6)
    ignore_wheel(made)
    return made


def refill(box: QComboBox, texts: list[str]) -> None:
    """The same entries are left alone, so the choice and an open list stay."""
    if texts != [box.itemText(at) for at in range(box.count())]:
        box.clear()
        box.addItems(texts)


def ignore_wheel(widget: QWidget) -> None:
    """Scrolling the panel must not change the values that pass under the pointer."""
    widget.installEventFilter(_WheelFilter(widget))


class _WheelFilter(QObject):
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Wheel:
            event.ignore()
            return True
        return False


def icon_button(
    icon: str, name: str, action: Callable[[], object] | None = None, size: int = 16
) -> QToolButton:
    made = QToolButton()
    made.setIcon(theme.icon(icon))
    sized(made, icon=size)
    made.setToolTip(name)
    made.setAccessibleName(name)
    if action:
        made.clicked.connect(lambda: action())
    return made


def sized(widget: W, **sizes: int) -> W:
    """Set a fixed `width` or `height`, a `least` width or an `icon` size that follows the zoom."""
    sizes = (widget.property("sizes") or {}) | sizes
    widget.setProperty("sizes", sizes)
    for name, base in sizes.items():
        size = theme.zoomed(base)
        if name == "icon" and isinstance(widget, QAbstractButton):
            widget.setIconSize(QSize(size, size))
        else:
            setters = {"width": widget.setFixedWidth, "height": widget.setFixedHeight}
            setters.get(name, widget.setMinimumWidth)(size)
    return widget


def follow_zoom(root: QWidget) -> None:
    for widget in root.findChildren(QWidget):
        if widget.property("sizes"):
            sized(widget)


@contextmanager
def zoomed_painter(widget: QWidget) -> Iterator[tuple[QPainter, QRectF]]:
    """Yield a painter and the widget's area, in pixels as they are without zoom."""
    with QPainter(widget) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(theme.zoom(), theme.zoom())
        yield painter, QRectF(0, 0, widget.width() / theme.zoom(), widget.height() / theme.zoom())


class PaintedWidget(QWidget):
    """A function paints this widget, in pixels as they are without zoom."""

    _paint: Callable[[QPainter, QRectF], object] | None = None

    def display(self, paint: Callable[[QPainter, QRectF], object]) -> None:
        self._paint = paint
        self.update()

    def paintEvent(self, event: QEvent) -> None:
        if self._paint:
            with zoomed_painter(self) as (painter, area):
                self._paint(painter, area)


def frame(role: str) -> QFrame:
    made = QFrame()
    made.setProperty("role", role)
    return made


def row(
    *parts: QWidget | QBoxLayout | None, on: QWidget | None = None, gap: int = 6
) -> QHBoxLayout:
    """Lay the parts side by side. None stands for a stretch."""
    return _fill(QHBoxLayout(on) if on else QHBoxLayout(), parts, gap)


def column(
    *parts: QWidget | QLayout | None, on: QWidget | None = None, gap: int = 6
) -> QVBoxLayout:
    return _fill(QVBoxLayout(on) if on else QVBoxLayout(), parts, gap)


def _fill(box: Box, parts: tuple[QWidget | QLayout | None, ...], gap: int) -> Box:
    box.setContentsMargins(0, 0, 0, 0)
    box.setSpacing(gap)
    for part in parts:
        if part is None:
            box.addStretch(1)
        elif isinstance(part, QWidget):
            box.addWidget(part)
        else:
            box.addLayout(part)
    return box


def scrolling(body: QWidget) -> QScrollArea:
    area = QScrollArea()
    body.setObjectName("sideBody")
    area.setWidget(body)
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return area


def discard(widget: QWidget) -> None:
    """Delete a widget. This is safe to call from one of the widget's own signals."""
    for child in widget.findChildren(QWidget):  # Losing the focus would enter half-typed text.
        child.blockSignals(True)
    widget.hide()
    widget.deleteLater()


def show_share(bar: QProgressBar, share: float | None) -> None:
    """With no share, the bar only shows that work goes on."""
    bar.setRange(0, 0 if share is None else 1000)
    bar.setValue(round(1000 * (share or 0)))


def menu_text(text: str) -> str:
    return text.replace("&", "&&")


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def with_commas(names: Iterable[object]) -> str:
    """Write a list for an input. A name with a comma is put in quotes."""

    def quoted(name: object) -> str:
        text = io.StringIO()
        csv.writer(text).writerow([name])
        return text.getvalue().removesuffix("\r\n")

    return ", ".join(map(quoted, names))


def names_in(text: str) -> list[str]:
    names = next(csv.reader([text], skipinitialspace=True), [])
    return [name.strip() for name in names if name.strip()]


def tip(*lines: str) -> str:
    """Make a tooltip that wraps, and shows markup as typed."""
    return f"<p>{'<br>'.join(escape(line) for line in lines if line)}</p>"
