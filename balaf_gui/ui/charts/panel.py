"""pyqtgraph's view, image and axis in our look. Maps and charts are both built on them."""

from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGraphicsItem

import pyqtgraph as pg  # isort: skip (it uses the Qt that is already loaded)

from balaf_gui.core.arrays import Floats, Span
from balaf_gui.ui.charts.chart_data import Scale
from balaf_gui.ui.widgets import painting, theme

pg.setConfigOptions(imageAxisOrder="row-major", exitCleanup=False)
TITLE = 17
_PRINTED_CELLS = 600
_LONGEST_NAME = 110


class Surface(pg.ImageItem):
    """A smoothed image of packed colours, which need no levels and no lookup table."""

    _shown: object = None

    def display(self, colours: painting.Colours | None, across: Span, up: Span) -> None:
        before, self._shown = self._shown, colours is not None and (colours.tobytes(), across, up)
        self.setVisible(colours is not None)
        if self._shown != before and colours is not None:
            self.setImage(colours, autoLevels=False)
            self.setRect(across[0], up[0], across[1] - across[0], up[1] - up[0])
            self.qimage = painting.image(colours)

    def paint(self, painter: QPainter, *options: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        image = self.qimage
        if painting.is_vector(painter):  # Some viewers would show the cells as blocks.
            size = image.size() * max(_PRINTED_CELLS / image.width(), 1)
            image = image.scaled(size, mode=Qt.TransformationMode.SmoothTransformation)
        painter.drawImage(self.boundingRect(), image)


class CurveItem(pg.PlotCurveItem):
    """It is stroked in pixels, since pyqtgraph's pens keep their width in a larger export."""

    def boundingRect(self) -> QRectF:
        return panel.viewRect() if (panel := self.getViewBox()) else QRectF()

    def paint(self, painter: QPainter, *options: Any) -> None:
        panel = self.getViewBox()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setTransform(panel.childGroup.transform().inverted()[0], True)
        points = np.column_stack(self.getData()) * panel.stretch + panel.shift
        painting.curve(painter, points, self.opts["pen"])


class Panel(pg.ViewBox):
    """A view of the data, with an image at the back and a layer for our marks in front."""

    def __init__(self, parent: QGraphicsItem) -> None:
        super().__init__(enableMenu=False, enableMouse=False, defaultPadding=0)
        self.setFlag(QGraphicsItem.GraphicsItemFlag.ItemHasNoContents)
        self.setZValue(1)
        self.disableAutoRange()
        self.field, self.layer = Surface(), painting.PaintedItem(self, is_cached=False)
        self.field.setParentItem(self.childGroup)
        self.field.setZValue(-2)
        self.layer.setZValue(1)
        self.logs = False, False
        self.stretch, self.shift = np.ones(2), np.zeros(2)
        self._shown: object = None
        self.setParentItem(parent)

    def look_at(self, area: QRectF, across: Span, up: Span) -> None:
        """The ranges of a logarithmic axis are exponents."""
        if self._shown != (shown := (area, across, up)):
            self._shown = shown
            self.setGeometry(area)
            self.layer.setGeometry(self.rect())
            self.setRange(xRange=across, yRange=up, padding=0)
            self.updateMatrix()
            own = self.childGroup.transform()
            self.stretch, self.shift = np.array([[own.m11(), own.m22()], [own.dx(), own.dy()]])

    def in_view(self, axis: int, values: Any) -> Floats:
        """Take logarithms if the axis does. What has none goes far below the view."""
        if not self.logs[axis]:
            return np.asarray(values, dtype=float)
        low, high = self.viewRange()[axis]
        return np.log10(np.maximum(values, 10 ** (2 * low - high)))

    def pixels(self, xs: Any, ys: Any) -> Floats:
        places = np.array([self.in_view(0, xs), self.in_view(1, ys)]).T
        return np.asarray(places * self.stretch + self.shift)

    def box(self, across: Span, up: Span) -> QRectF:
        first, last = self.pixels(across, up).tolist()
        return QRectF(QPointF(*first), QPointF(*last)).normalized()

    def place(self, pixel: QPointF) -> tuple[float, float]:
        own = (np.array(pixel.toTuple()) - self.shift) / self.stretch
        x, y = (
            10**value if is_log else value
            for value, is_log in zip(own.tolist(), self.logs, strict=True)
        )
        return x, y


class Axis(pg.AxisItem):
    """Its words stay plain text, which pyqtgraph's own label would not."""

    def __init__(self, side: str, parent: QGraphicsItem) -> None:
        super().__init__(side, maxTickLength=3 * (side == "bottom"))
        self.setStyle(autoExpandTextSpace=False, tickAlpha=255)
        self.setStyle(maxTickLevel=0)
        self.setTickDensity(1.6)
        self.enableAutoSIPrefix(False)
        self.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self.is_upright = side in ("left", "right")
        self.ticks: list[tuple[float, str]] = []
        self._title, self._font = "", theme.font(11)
        self.setParentItem(parent)  # A scene would call on an item that is half made, and crash.

    def choose_ticks(self, scale: Scale, span: Span, length: float, size: int) -> float:
        """Choose ticks whose labels keep apart, and return the width of the widest."""
        self._font, (low, high) = theme.font(size), span
        kept: list[tuple[float, float]] = []
        if scale.ticks is not None:
            values = list(scale.ticks)
        elif scale.log and high - low >= 1:
            exponents = self.logTickValues(low, high, length, [])[0][1]
            values = [float(f"{10**each:.1g}") for each in exponents]
            values = [each for first in "125" for each in values if f"{each:e}"[0] == first]
        else:
            ends = (10**low, 10**high) if scale.log else span
            least = max(
                scale.step, (ends[1] - ends[0]) * (2 if self.is_upright else 4) * size / length
            )
            stretched = ((0, (ends[1] - ends[0]) * 2**k, length) for k in range(12))
            self.setTickSpacing()
            steps = [self.tickSpacing(*each)[0][0] for each in stretched]
            self.setTickSpacing(levels=[(next((s for s in steps if s >= least), steps[-1]), 0)])
            values = self.tickValues(*ends, length)[0][1]
        self.ticks = []
        for value in (each for each in values if each > 0 or not scale.log):
            at = np.log10(value) if scale.log else value
            words = scale.words(
                round(value, 12) if scale.ticks is None else value, 7 if scale.ticks is None else 3
            )
            words = painting.shortened(words, self._font, _LONGEST_NAME)[0]
            middle = (at - low) / (high - low) * length
            half = 0.7 * size if self.is_upright else painting.width_of(words, self._font) / 2 + 3
            if 0 <= round(middle) <= length and all(abs(middle - m) >= half + h for m, h in kept):
                kept.append((middle, half))
                self.ticks.append((at, words))
        self.setTicks([self.ticks])
        self.setTickFont(self._font)
        return max((painting.width_of(words, self._font) for _, words in self.ticks), default=0)

    def put(self, area: QRectF, panel: Panel, title: str = "", *, has_grid: bool = False) -> None:
        if self.linkedView() is None:
            self.linkToView(panel)
        self._title, colours = title, theme.current()
        self.setRange(*panel.viewRange()[self.is_upright])
        self.setGrid(has_grid and 255)
        self.setTickPen(colours.hover if has_grid else colours.faint)
        self.setMinimumSize(area.size())
        self.setMaximumSize(area.size())
        self.setGeometry(area)

    def boundingRect(self) -> QRectF:
        """Labels at the ends of the axis stand out a little."""
        across, down = (0, 9) if self.is_upright else (40, 0)
        return super().boundingRect().adjusted(-across, -down, across, down)

    def mapToDevice(self, point: QPointF) -> QPointF:
        """An export has the same ticks as the screen, however large it is."""
        return point

    def paint(self, painter: QPainter, *options: Any) -> None:
        if not (specs := self.generateDrawSpecs(painter)):
            return
        (_, *line), ticks, labels = specs
        painter.setClipRect(self.boundingRect())  # An SVG would keep the clip of the item before.
        for stroke, start, end in ticks:
            painter.setPen(painting.pen(stroke.color()))
            painter.drawLine(start, end)
        if self.orientation == "bottom" and self.grid is False and self.ticks:
            painter.setPen(painting.pen(theme.current().faint))
            painter.drawLine(*line)
        for place, _, words in labels:
            place = place.adjusted(
                *((-60, -4, 0, 4) if self.orientation == "left" else (-9, -2, 9, 4))
            )
            align = painting.RIGHT if self.orientation == "left" else painting.CENTRED
            painting.write(painter, place, words, self._font, align=align)
        area = QRectF(0, self.size().height() - TITLE, self.size().width(), TITLE)
        if self.is_upright:
            painter.rotate(-90)
            area = QRectF(-self.size().height(), 0, self.size().height(), TITLE)
        font = theme.font(self._font.pixelSize() + 1)
        painting.write(painter, area, self._title, font, theme.current().ink, painting.CENTRED)
