"""One map: a colouring of one learner's frame, with the asked items on it."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath

from balaf_gui.app.view import ViewState
from balaf_gui.core.arrays import Bools, Floats, Span
from balaf_gui.core.data import NO_CLASS
from balaf_gui.core.events import ABSTAIN, Reply
from balaf_gui.engine.turning_points import latest
from balaf_gui.explain.animation import STILL, Motion
from balaf_gui.explain.canvas import Canvas, Space, TrueRegion, Truth
from balaf_gui.explain.frames import LATEST, Frame, Picture
from balaf_gui.ui.charts import regions
from balaf_gui.ui.charts.burst import paint_burst
from balaf_gui.ui.charts.colouring import ABSTENTION, BELIEF, SCORE, Colouring, ColourScale
from balaf_gui.ui.charts.dots import MAX_CIRCLES, Dots, all_in, crowd_image, draw_circles
from balaf_gui.ui.charts.panel import Panel
from balaf_gui.ui.widgets import painting, symbols, theme
from balaf_gui.ui.widgets.painting import Colours, packed, pen

_PRINT_SHARPNESS = 3.0
_REACH = 14
"""The pointer must come within this many pixels of an item."""
_SNAP = 4
"""In a large pool, an item of the sample wins within this many pixels, since it has numbers."""
_FRESH = 10
"""The marks of this many latest queries do not fade."""
_OPACITIES = np.interp(np.arange(LATEST), (_FRESH, 50, LATEST), (1.0, 0.55, 0.3)).round(2)


class MapData(NamedTuple):
    canvas: Canvas
    frame: Frame
    picture: Picture
    truth: Truth | None
    view: ViewState = ViewState()
    regions: tuple[TrueRegion, ...] = ()
    motion: Motion = STILL
    is_small: bool = False
    """It is one of several in the place of one, so it has smaller marks and no words."""


class Map(ABC):
    """A map is made for one frame, on the panel that shows it."""

    dots = False
    mark_size = 1.0

    def __init__(self, map_data: MapData, colouring: Colouring, panel: Panel) -> None:
        self.canvas, self.frame, self.picture, self.truth, self.view = map_data[:5]
        self._regions, self._motion = map_data.regions, map_data.motion
        self.is_small = map_data.is_small
        self.zoom = self.view.viewport.zoom
        self.x_range, self.y_range = self.view.viewport.ranges(self.canvas)
        if colouring is SCORE:
            self.truth = None
        self.colouring, self.shown = colouring, self.view.layers
        self.panel, self.area = panel, panel.rect()
        self._side = side = (self.area.width() * self.area.height()) ** 0.5
        size = max(min(max(side / 24, 6), 11), min(side / 40, 15)) * self.mark_size
        self._size = min(size, max(side / 22, 4)) if self.is_small else size
        self.layers = self.picture.on_grid or self.picture.at_items
        self.scale: ColourScale = colouring.scale(
            self.layers, self.canvas.data.classes, dots=self.dots
        )

    def pixels(self, positions: Floats, reply: Reply | None = None) -> Floats:
        return self._pixels(positions)

    def in_sight(self, pixels: Floats, margin: float = 0.0) -> Bools:
        """Say which of these points are on the map, or within a margin of it."""
        far = self.area.width() + margin, self.area.height() + margin
        return np.asarray(((pixels >= -margin) & (pixels <= far)).all(axis=1))

    def item_at(self, point: QPointF) -> int | None:
        """Find the item nearest to a point. An asked one is a little easier to hit."""
        canvas, picture, pixels = self.canvas, self.picture, self.pixels(self.picture.positions)
        offsets = pixels - (point.x(), point.y())
        distances = np.abs(offsets[:, 0]) if canvas.space is Space.LINE else np.hypot(*offsets.T)
        distances -= 3 * np.isin(picture.items, [query.item for query in self.frame.queries])
        distances[~self.in_sight(pixels, 2)] = np.inf
        gap = distances[nearest := int(distances.argmin())]
        is_sample = canvas.grid and len(canvas.drawn) < len(canvas.pool)
        other = (
            self._nearest_of_pool(point, min(gap, _REACH)) if is_sample and gap > _SNAP else None
        )
        return int(picture.items[nearest]) if other is None and gap <= _REACH else other

    def _nearest_of_pool(self, point: QPointF, reach: float) -> int | None:
        (left, right), pool = self.x_range, self.canvas.pool
        pixel = (right - left) / self.area.width()
        near = np.flatnonzero(np.abs(pool[:, 0] - (left + point.x() * pixel)) < reach * pixel)
        offsets = self.pixels(pool[near]) - (point.x(), point.y())
        distances = np.hypot(offsets[:, 0], offsets[:, 1] * (self.canvas.space is not Space.LINE))
        return int(near[distances.argmin()]) if (distances < reach).any() else None

    def surface(self) -> tuple[Colours | None, Span, Span]:
        """Return the image beneath the marks, from its lowest row, and the ranges that it fills."""
        cells = None
        if "field" in self.shown:
            cells = self.colouring.colours(self.layers, self.scale, dots=False)
            cells = cells.reshape(len(self.canvas.ys), -1)
        return cells, self.canvas.x_range, self.canvas.y_range

    def outline(self, depth: Floats, *, closed: bool = False) -> QPainterPath:
        """Trace where a field on the canvas's grid crosses 0."""
        (across, down), (left, top) = self.panel.stretch, self.panel.shift
        xs, ys = self.canvas.xs * across + left, self.canvas.ys * down + top
        return regions.outline(xs, ys, depth, closed=closed)

    @abstractmethod
    def paint_layers(self, painter: QPainter) -> None: ...

    @abstractmethod
    def region_outline(self, region: TrueRegion) -> QPainterPath: ...

    def paint_names(self, painter: QPainter) -> None:  # noqa: B027
        """Paint what is to be read, over the marks."""

    def paint(self, painter: QPainter) -> None:
        colours = theme.current()
        self.paint_layers(painter)
        if self.colouring is not SCORE:
            self._paint_regions(painter)
        if "marks" in self.shown:
            self._paint_queries(painter)
        if not self.is_small and "items" in self.shown:
            self.paint_names(painter)
        if "marks" in self.shown:
            self._paint_latest(painter)
        if self.scale.notes and "field" in self.shown and not self.is_small:
            self._paint_note(painter)
        if self.zoom > 1 and not self.is_small:
            corner = QRectF(self.area.width() - 41, 18, 40, 16)
            painting.chip(painter, corner, f"{self.zoom:.2g}×", theme.font(11))
        painter.setPen(pen(colours.line))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(self.area.adjusted(0.5, 0.5, -0.5, -0.5))

    @property
    def _deviation(self) -> Floats | None:
        """Return the standard deviation of r̃, if this is the map of r̃."""
        abstention = self.layers.abstention
        return abstention.deviation if abstention and self.colouring is ABSTENTION else None

    def _pixels(self, positions: Floats) -> Floats:
        return np.asarray(positions * self.panel.stretch + self.panel.shift)

    def _paint_regions(self, painter: QPainter) -> None:
        """Outline the regions that the oracle has come to know and, with the truth, all others."""
        spots = self.truth.spots if self.truth else self._regions
        for index, spot in enumerate(spots):
            is_known = index in self.frame.epiphanies
            if (is_known or self.truth) and self._shows(spot):
                outline = self.region_outline(spot)
                if self.dots:  # These colours are strong enough to hide the line.
                    painter.strokePath(outline, pen(theme.current().paper, 3.6))
                regions.paint_spot(painter, outline, known=is_known)
        for point, share in self._motion.bursts:
            own = spots[point.region : point.region + 1]
            outline = self.region_outline(own[0]) if own else self._relabelled()
            centre = QPointF(*self._asked_at(point.where))
            paint_burst(painter, centre, outline, self.area.height() / 2, share)

    def _shows(self, spot: TrueRegion) -> bool:
        """In a crowd, a blind region stands only on its own labeller's map of r̃."""
        is_own = self.colouring is ABSTENTION and spot.labeller == self.layers.labeller
        return is_own or not spot.labeller

    def _relabelled(self) -> QPainterPath:
        """A person's epiphany has no region but the items that have since got a label."""
        path, frame = QPainterPath(), self.frame
        path.setFillRule(Qt.FillRule.WindingFill)
        for index, (first, now) in enumerate(zip(frame.queries, frame.standing, strict=True)):
            if first.reply != now.reply:
                path.addEllipse(QPointF(*self._asked_at(index)), 16, 16)
        return path

    def _paint_queries(self, painter: QPainter) -> None:
        frame, size, last = self.frame, self._size, len(self.frame.queries) - 1
        crowded = max(self.zoom * self._side / 2.6 / min(max(last + 1, 1), LATEST) ** 0.5, 5)
        if self.colouring is not SCORE:
            for label, positions in frame.given.items():
                pixels = self.pixels(positions, label)
                symbols.marks(painter, label, pixels, size, among_dots=self.dots)
            for reply in sorted(frame.by_standing, key=lambda reply: reply is not ABSTAIN):
                indices = frame.by_standing[reply]
                indices = indices[indices > last - LATEST]
                pixels = self.pixels(frame.positions[indices], reply)
                fading = _OPACITIES[last - indices]
                if self.zoom > 1:
                    seen = self.in_sight(pixels, size)
                    pixels, fading = pixels[seen], fading[seen]
                small = min(size, crowded)
                symbols.marks(painter, reply, pixels, small, among_dots=self.dots, opacities=fading)
            if (shown := frame.shown.get(len(frame.queries) - 1)) is not None:
                symbols.shown_marks(painter, self.pixels(shown), size / 3)

    def _paint_latest(self, painter: QPainter) -> None:
        """No name or picture covers the last query, the next one or an epiphany."""
        frame, size = self.frame, self._size
        if self.colouring is SCORE and self.picture.upcoming and not self.view.hides_rings:
            x, y = self.pixels(np.array([self.picture.upcoming]))[0]
            symbols.ring(painter, x, y, size, dashed=True)
        for position in () if frame.stop else self.picture.batch:
            x, y = self.pixels(np.array([position]))[0]
            symbols.ring(painter, x, y, 0.8 * size, dashed=True)
        if frame.queries and not (frame.stop or self.colouring is SCORE or self.view.hides_rings):
            x, y = self._asked_at(-1)
            falling, query = 1 - self._motion.landed, frame.standing[-1]
            if (falling or self.dots) and not (query.shown or self._motion.bursts):
                symbols.mark(painter, query.reply, x, y, size * (1 + 1.6 * falling))
            is_explained = "legend" in self.shown or not self.view.has_played
            if is_explained and not self.view.is_asking:  # While asking, that item has the ring.
                symbols.ring(painter, x, y, size + round(2 * size * falling))
        for point in latest(frame.turning_points):
            x, y = self._asked_at(point.where)
            swell = 1 + 1.5 * (1 - dict(self._motion.bursts).get(point, 1.0)) ** 2
            symbols.turning_point(painter, x, y, size * 2 * swell, knows=point.knows)

    def _asked_at(self, index: int) -> Floats:
        return self.pixels(self.frame.positions[[index]], self.frame.standing[index].reply)[0]

    def _paint_note(self, painter: QPainter) -> None:
        font = theme.font(11)
        note = painting.first_fitting(self.scale.notes, font, 0.85 * self.area.width() - 10)
        width = min(painting.width_of(note, font) + 10, self.area.width() - 2)
        painting.chip(painter, QRectF(1, 1, width, 16), note, font)

    def _paint_dots(
        self, painter: QPainter, radius: float, colours: Colours | str, opacity: float = 1.0
    ) -> None:
        """Paint the pool's sample as dots, in one colour or each in its own."""
        canvas, items = self.canvas, self.canvas.drawn
        if painting.is_vector(painter) and len(items) <= MAX_CIRCLES:
            own = all_in(colours, len(items)) if isinstance(colours, str) else colours
            centres = self.pixels(canvas.pool[items])
            seen = self.in_sight(centres, radius)
            draw_circles(painter, centres[seen], own[seen], radius, opacity)
            return
        size = self._image_size(painter, radius)
        dots = canvas.cache.get(
            (size, self.view.viewport), lambda: Dots(self.pixels(canvas.pool[items]), *size)
        )
        made = (
            dots.plain(colours, opacity)
            if isinstance(colours, str)
            else dots.image(colours, opacity)
        )
        painter.drawImage(QPointF(), made)

    def _paint_pool(self, painter: QPainter, radius: float, opacity: float) -> None:
        """Paint every item in ink, also where only a sample has dots of its own."""
        canvas, ink = self.canvas, theme.current().ink
        if len(canvas.drawn) == len(canvas.pool):
            self._paint_dots(painter, radius, ink, opacity)
            return
        key = *self._image_size(painter, radius), ink, opacity
        made = canvas.cache.get(
            (key, self.view.viewport), lambda: crowd_image(self._pixels(canvas.pool), *key)
        )
        painter.drawImage(QPointF(), made)

    def _image_size(self, painter: QPainter, radius: float) -> tuple[int, int, float, float]:
        ratio = _PRINT_SHARPNESS if painting.is_vector(painter) else painting.pixel_ratio(painter)
        return round(self.area.width()), round(self.area.height()), round(radius, 1), ratio

    def _true_colours(self) -> Colours:
        """Colour each item by its class, or on the map of r̃ by whether the oracle is blind."""
        assert self.truth is not None
        colours, data, drawn = theme.current(), self.canvas.data, self.canvas.drawn
        if self.colouring is BELIEF:
            table = [*map(colours.of_class, range(len(data.classes))), colours.abstain]
            return np.array([*map(packed, table)], dtype=np.uint32)[data.pool.labels[drawn]]
        result = np.full(len(drawn), packed(colours.faint), dtype=np.uint32)
        for index, spot in enumerate(self.truth.spots):
            if self._shows(spot):
                colour = colours.epiphany if index in self.frame.epiphanies else colours.abstain
                result[spot.members[drawn]] = packed(colour)
        result[data.pool.labels[drawn] == NO_CLASS] = packed(colours.abstain)
        return result
