"""One learner's row of the stage: its name and figures, its maps, and any other plots."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGraphicsItem, QGraphicsWidget

from balaf_gui.app.live_numbers import LiveNumbers
from balaf_gui.core.events import Reply, Stopped
from balaf_gui.core.measures import MEASURES
from balaf_gui.explain.animation import STILL, Motion
from balaf_gui.explain.canvas import Space
from balaf_gui.explain.plots import MAP_KINDS
from balaf_gui.explain.styles import LineStyle, line_styles
from balaf_gui.ui.charts.axes import PlotAxes
from balaf_gui.ui.charts.colouring import COLOURINGS, ColourScale
from balaf_gui.ui.charts.map_base import Map, MapData
from balaf_gui.ui.charts.maps import MAPS
from balaf_gui.ui.stage import headline
from balaf_gui.ui.stage.charts import Funnel
from balaf_gui.ui.stage.layout import HEADER, NOWHERE, RowPlace
from balaf_gui.ui.stage.plot_item import PlotData, PlotItem
from balaf_gui.ui.stage.ribbon import paint_ribbon
from balaf_gui.ui.widgets import painting, theme
from balaf_gui.ui.widgets.painting import PaintedItem, holds, image, put

_REACH = 14
"""The pointer must come within this many pixels of an item."""
_SNAP = 4
"""In a large pool, an item of the sample wins within this many pixels, for it has numbers."""
_RING = 26
_COLUMNS = range(len(COLOURINGS))
_ENDS = {
    Stopped.BUDGET: "budget spent",
    Stopped.EXHAUSTED: "nothing left to ask",
    Stopped.CONVERGED: "converged",
    Stopped.TARGET: "target met",
    Stopped.WAITING: "your turn",
}


class LearnerRow(QGraphicsWidget):
    def __init__(self, parent: QGraphicsItem) -> None:
        super().__init__(parent)
        self.map_data: MapData | None = None
        self._data: PlotData | None = None
        self._motion = STILL
        self.learner = 0
        self.caption, self._style = "", LineStyle.SPARE
        self._is_followed = False
        self._footer_key: object = None
        self._header = PaintedItem(self._paint_header, self)
        self.maps = [PaintedItem(partial(self._paint_map, k), self) for k in _COLUMNS]
        self._footers = [PaintedItem(partial(self._paint_scale, k), self) for k in _COLUMNS]
        self._rings = [PaintedItem(_paint_ring, each) for each in self.maps]
        self.ribbon = PaintedItem(self._paint_ribbon, self)
        self.funnel = Funnel()
        self.funnel.setParentItem(self)
        self.plots: dict[str, PaintedItem] = dict(zip(MAP_KINDS, self.maps, strict=True))
        self.plots["funnel"] = self.funnel
        self.point_at(None)

    def place(self, places: RowPlace) -> None:
        self.setVisible(not places.header.isEmpty())
        put(self._header, places.header)
        for kind in [kind for kind in places.plots if kind not in self.plots]:
            self.plots[kind] = item = PlotItem(kind, self)
            assert self._data is not None
            item.display(self._data)
        for kind, plot in self.plots.items():
            put(plot, places.plots.get(kind, NOWHERE))
        for kind, footer in zip(MAP_KINDS, self._footers, strict=True):
            area = places.plots.get(kind, NOWHERE)
            put(footer, QRectF(area.left(), area.bottom(), area.width(), places.footer))
        put(self.ribbon, places.ribbon)

    def display(self, data: PlotData, *, followed: bool) -> None:
        scenario, learner, map_data = data.snapshot.scenario, data.learner, data.map_data
        self._data, self.map_data = data, map_data
        self.learner, self._is_followed = learner, followed
        self.caption, self._style = scenario.captions[learner], line_styles(scenario)[learner]
        for item in (self._header, self.ribbon, *self.maps):
            item.update()
        for plot in self.plots.values():
            if isinstance(plot, PlotItem):
                plot.display(data)
        key = theme.current(), map_data.canvas, [self._map(k).scale[:3] for k in _COLUMNS]
        if key != self._footer_key:
            self._footer_key = key
            for footer in self._footers:
                footer.update()

    def show_numbers(self, data: PlotData) -> None:
        """Repaint only the header, whose large number may have a spread."""
        self._data = data
        self._header.update()

    def axes(self) -> Iterator[PlotAxes]:
        for kind, plot in self.plots.items():
            if plot.isVisible() and isinstance(plot, PlotItem | Funnel):
                yield plot.axes(kind, self.learner)
            elif plot.isVisible():
                shown = self._map(MAP_KINDS.index(kind))
                yield PlotAxes(kind, self.learner, plot.geometry(), shown.x_range, shown.y_range)

    def pixel_of(self, kind: str, position: tuple[float, float], reply: Reply | None) -> QPointF:
        """Return where a map has the mark of this reply."""
        column = MAP_KINDS.index(kind)
        x, y = self._map(column).pixels(np.array([position]), reply)[0]
        return self.maps[column].pos() + QPointF(x, y)

    def move(self, motion: Motion) -> None:
        if motion != self._motion:
            self._motion = motion
            for item in self.maps:
                item.update()

    def covers(self, point: QPointF) -> bool:
        area = QRectF()
        for item in (self._header, *self.plots.values(), *self._footers):
            if item.isVisible():
                area = area.united(item.geometry())
        return area.contains(point)

    def item_at(self, point: QPointF) -> int | None:
        """Find the item nearest to a point of the stage. An asked one is a little easier to hit."""
        hit = next((k for k, item in enumerate(self.maps) if holds(item, point)), None)
        if hit is None or self.map_data is None:
            return None
        picture, local = self.map_data.picture, point - self.maps[hit].pos()
        shown = self._map(hit)
        pixels = shown.pixels(picture.positions)
        offsets = pixels - (local.x(), local.y())
        on_line = self.map_data.canvas.space is Space.LINE
        distances = np.abs(offsets[:, 0]) if on_line else np.hypot(*offsets.T)
        asked = [query.item for query in self.map_data.frame.queries]
        distances -= 3 * np.isin(picture.items, asked)
        distances[~shown.in_sight(pixels, 2)] = np.inf
        nearest = int(distances.argmin())
        canvas = self.map_data.canvas
        if distances[nearest] > _SNAP and canvas.grid and len(canvas.drawn) < len(canvas.pool):
            unsampled = shown.nearest_item(local, distances[nearest].clip(max=_REACH))
            if unsampled is not None:
                return unsampled
        return int(picture.items[nearest]) if distances[nearest] <= _REACH else None

    def point_at(self, position: tuple[float, float] | None) -> None:
        for k, ring in enumerate(self._rings):
            ring.setVisible(position is not None)
            if position is not None:
                shown = self._map(k)
                x, y = shown.pixels(np.array([position]))[0]
                ring.setVisible(shown.area.contains(x, y))
                ring.setGeometry(round(x - _RING / 2), round(y - _RING / 2), _RING, _RING)
                ring.update()

    def _map(self, column: int, motion: Motion = STILL) -> Map:
        assert self.map_data is not None
        kind = MAPS[self.map_data.canvas.space]
        return kind(
            self.map_data._replace(motion=motion), COLOURINGS[column], self.maps[column].rect()
        )

    def _paint_map(self, column: int, painter: QPainter, area: QRectF) -> None:
        self._map(column, self._motion).paint(painter)

    def _paint_ribbon(self, painter: QPainter, area: QRectF) -> None:
        if self.map_data and (diagnostics := self.map_data.picture.diagnostics):
            paint_ribbon(painter, area, diagnostics, self.map_data.canvas.data)

    def _paint_scale(self, column: int, painter: QPainter, area: QRectF) -> None:
        paint_scale(painter, area, self._map(column).scale)

    def _paint_header(self, painter: QPainter, area: QRectF) -> None:
        assert self._data is not None
        snapshot, _, view = self._data
        if view.scene and view.scene.figure:
            headline.paint(painter, area, LiveNumbers(snapshot, view), self.learner)
            return
        colours, below = theme.current(), area.adjusted(2, HEADER - 2, 0, -2)
        line = QRectF(25, 1, area.width() - 25, HEADER - 2)
        has_two_lines = area.height() > HEADER
        bold, font = theme.font(13, bold=True), theme.font(12)
        name = QRectF(line.topLeft(), line.size())
        most = min(max((1 if has_two_lines else 0.45) * area.width(), 160), line.width() - 7)
        name.setWidth(min(painting.width_of(self.caption, bold), most))
        if self._is_followed:
            chip = name.adjusted(-25, 0, 7, -1)
            painter.setPen(painting.pen(colours.hover))
            painter.setBrush(theme.translucent(colours.hover, 1))
            painter.drawRoundedRect(chip, 4, 4)
        painting.line_sample(painter, 3, line.center().y(), self._style)
        painting.write(painter, name, self.caption, bold, colours.ink)
        line.setLeft(name.right() + 14)
        line = below if has_two_lines else line
        if "figures" in view.layers:
            words = painting.first_fitting(_figures(self._data), font, line.width())
            painting.write(painter, line, words, font)


def _figures(data: PlotData) -> list[str]:
    """Word a learner's figures, from the fullest form to none. The counts are dropped last."""
    map_data = data.map_data
    frame, unsure = map_data.frame, map_data.picture.at_items.disagreement
    wasted = f"{frame.wasted[-1]:,} of {len(frame.queries):,} wasted"
    measure = f"{frame.accuracies[-1]:.1%}"
    share = f"{measure} {'accurate' if frame.metric == 'accuracy' else MEASURES[frame.metric].noun}"
    if not map_data.canvas.data.has_labels:
        sure = np.mean(unsure.depth <= 0)
        share, measure = f"sure of {sure:.0%} of the pool", f"{sure:.0%} sure"
    extras = [] if unsure.mass is None else [f"D holds {unsure.mass:.1%}"]
    if frame.stop:
        extras = [f"stopped: {frame.stop.reason}", _ENDS[frame.stop.kind]]
        if frame.stop.kind is Stopped.WAITING and any(q.labeller for q in frame.queries[-1:]):
            extras = [frame.stop.reason]
    if not (frame.queries or frame.given):
        return [*extras, ""]
    if not (frame.queries and data.snapshot.can_waste):
        return [*(f"{share} · {extra}" for extra in extras), share, measure, ""]
    figures = f"{share} · {wasted}"
    fullest = [f"{figures} · {extra}" for extra in extras]
    return [*fullest, figures, f"{measure} · {wasted}", wasted, measure, ""]


def paint_scale(painter: QPainter, area: QRectF, scale: ColourScale) -> None:
    """Paint a map's symbol and its colour bar."""
    font, colours = theme.font(11), theme.current()
    line = QRectF(2, 1, area.width() - 2, 16)
    low, high = (painting.width_of(words, font) for words in (scale.low, scale.high))
    room = area.width() - low - high - 18
    symbol = painting.first_fitting((*scale.symbols, ""), theme.font(12), room - 16)
    length = min(max(room - painting.width_of(symbol, theme.font(12)), 16), 90)
    bar = QRectF(area.width() - high - 3 - length, 5, length, 8)
    painter.drawImage(bar, image(scale.ramp[None]))
    painter.setPen(painting.pen(colours.line))
    painter.drawRect(bar)
    painting.write(painter, line, scale.high, font, colours.quiet, painting.RIGHT)
    line.setRight(bar.left() - 3)
    painting.write(painter, line, scale.low, font, colours.quiet, painting.RIGHT)
    line.setRight(line.right() - low - 4)
    line.setRight(line.right() - 4)
    painting.write(painter, line, symbol, theme.font(12), colours.ink, painting.RIGHT)


def _paint_ring(painter: QPainter, area: QRectF) -> None:
    centre = area.center()
    for colour, width in ((theme.current().paper, 4.0), (theme.current().ink, 2.0)):
        painter.setPen(painting.pen(colour, width))
        for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1)):
            painter.drawLine(centre + QPointF(dx, dy) * 4, centre + QPointF(dx, dy) * 12)
