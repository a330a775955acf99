"""A figure is laid out by a function, which places charts, maps and painted parts on it.

The function runs again for each update. The parts are kept and only given new data, and one whose
key has not changed is not painted again.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFont, QPainter
from PySide6.QtWidgets import QGraphicsItem, QGraphicsScene, QGraphicsWidget
from shiboken6 import Shiboken

from balaf_gui.explain.viewport import ChartView
from balaf_gui.ui.charts import legend
from balaf_gui.ui.charts.chart import Chart
from balaf_gui.ui.charts.chart_data import ChartData
from balaf_gui.ui.charts.colouring import Colouring, ColourScale
from balaf_gui.ui.charts.map_base import Map, MapData
from balaf_gui.ui.charts.map_view import MapKind, MapView, paint_scale
from balaf_gui.ui.charts.maps import MAPS
from balaf_gui.ui.widgets import painting, theme

Part = TypeVar("Part", bound=QGraphicsWidget)
Compose = Callable[["Figure", QRectF], object]
FOOTER = 19
"""A map's colour bar takes this height."""


class Figure(QGraphicsWidget):
    def __init__(self, parent: QGraphicsItem | None = None) -> None:
        super().__init__(parent)
        self.name = ""
        self.views: Mapping[str, ChartView] = {}
        """The user has zoomed these charts, or switched their scales."""
        self.text_size = 0
        """No chart's ticks are smaller."""
        self._parts: dict[tuple[type, int], Any] = {}
        self._places: dict[tuple[type, int], object] = {}
        self._used: Counter[type] = Counter()
        self._key: object = None

    def display(self, compose: Compose, key: object = None) -> None:
        """With the same key and size as before, it stays as it is."""
        key = key and (key, self.rect(), self.views, theme.current().name)
        if key is None or key != self._key:
            self._key, self._used = key, Counter()
            compose(self, self.rect())
            for (kind, index), part in self._parts.items():
                if index >= self._used[kind]:
                    part.hide()
                    self._places.pop((kind, index), None)

    def parts(self, kind: type[Part]) -> Iterator[Part]:
        """Yield those in use, also from the figures within this one."""
        for (own, index), part in self._parts.items():
            if index < self._used[own] and own is kind:
                yield part
            elif index < self._used[own] and own is Figure:
                yield from part.parts(kind)

    def part(self, kind: type[Part], area: QRectF) -> Part:
        slot = kind, self._used[kind]
        self._used[kind] += 1
        if slot not in self._parts:
            self._parts[slot] = kind(self)
        part: Part = self._parts[slot]
        if self._places.get(slot) != (place := (area.toRect(), self._used.total())):
            self._places[slot] = place
            part.setGeometry(QRectF(place[0]))
            part.setZValue(place[1])
            part.show()
        return part

    def figure(self, name: str, area: QRectF, compose: Compose, key: object = None) -> "Figure":
        inner = self.part(Figure, area)
        inner.name, inner.views, inner.text_size = name, self.views, self.text_size
        inner.display(compose, key and (name, key))
        return inner

    def draw(self, area: QRectF, paint: Callable[..., object], *data: Any, key: Any = None) -> None:
        """Call `paint(painter, area, *data)`, unless the key, or else the data, is as before."""
        if not area.isEmpty():
            part = self.part(painting.PaintedItem, area)
            part.display(lambda *where: paint(*where, *data), key or (paint, data))

    def write(
        self,
        area: QRectF,
        words: str,
        font: QFont,
        colour: str = "",
        align: Qt.AlignmentFlag = painting.LEFT,
    ) -> None:
        self.draw(area, painting.write, words, font, colour, align)

    def remark(self, area: QRectF, words: str, size: int = 13) -> None:
        self.draw(area, painting.write_wrapped, words, theme.font(size))

    def legend(self, area: QRectF, entries: list[legend.LegendEntry]) -> QRectF:
        """Put a legend at the top of an area, and return the rest."""
        height = legend.height(entries, area.width())
        top = QRectF(area.left(), area.top(), area.width(), height)
        self.draw(top, legend.paint, entries, key=("legend", *(each.words for each in entries)))
        return area.adjusted(0, height + 4, 0, 0)

    def chart(self, area: QRectF, data: ChartData) -> Chart:
        name = f"{self.name}/{self._used[Chart]}"
        chart = self.part(Chart, area)
        data = data._replace(text_size=max(data.text_size, self.text_size))
        chart.display(name, data, self.views.get(name, ChartView()))
        return chart

    def map(
        self,
        area: QRectF,
        data: MapData,
        colouring: Colouring,
        footer: float = FOOTER,
        kind: MapKind | None = None,
    ) -> Map:
        """The area includes the colour bar, whose height is `footer`."""
        own = QRectF(area.left(), area.top(), max(area.width(), 4), max(area.height() - footer, 4))
        shown = self.part(MapView, own).display(kind or MAPS[data.canvas.space], data, colouring)
        self.colour_bar(QRectF(own.left(), own.bottom(), own.width(), footer), shown.scale)
        return shown

    def colour_bar(self, area: QRectF, scale: ColourScale) -> None:
        self.draw(area, paint_scale, scale.symbols, (scale.low, scale.high), scale.ramp.tobytes())


def paint_figure(
    compose: Compose, painter: QPainter, area: QRectF, views: Mapping[str, ChartView] = {}
) -> None:
    """Paint a figure that is in no window, from the same items as on screen."""
    scene, figure = QGraphicsScene(), Figure()
    try:
        scene.setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        scene.addItem(figure)
        figure.views = views
        figure.setGeometry(area)
        figure.display(compose)
        keep_no_bitmaps(scene)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        scene.render(painter, area, area)
        painter.restore()
    finally:
        Shiboken.delete(scene)  # Now, and not when a garbage collector comes by.


def keep_no_bitmaps(scene: QGraphicsScene) -> None:
    """A cached item would be a bitmap in any format."""
    for item in scene.items():
        item.setCacheMode(QGraphicsItem.CacheMode.NoCache)
