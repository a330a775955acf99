"""One map: an aspect of one learner's frame, with the asked items on it."""

from abc import ABC, abstractmethod
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath
from scipy.special import softmax

from balaf_gui.core.arrays import Floats
from balaf_gui.core.data import NO_CLASS
from balaf_gui.core.events import ABSTAIN, Reply
from balaf_gui.core.layers import Belief
from balaf_gui.engine.canvas import Canvas, Space, Truth
from balaf_gui.engine.frames import LATEST, Frame, Picture
from balaf_gui.ui import theme
from balaf_gui.ui.plots import painting, regions, symbols
from balaf_gui.ui.plots.aspects import (
    ABSTENTION,
    BELIEF,
    SCORE,
    Aspect,
    Colours,
    Scale,
    image,
    packed,
)
from balaf_gui.ui.plots.dots import MOST_CIRCLES, Dots, draw_circles
from balaf_gui.ui.plots.painting import pen

_PRINT_SHARPNESS = 3.0


class Subject(NamedTuple):
    canvas: Canvas
    frame: Frame
    picture: Picture
    truth: Truth | None


class Map(ABC):
    """Made for one paint. Coordinates are pixels from the map's top left corner."""

    dots = False

    def __init__(self, subject: Subject, aspect: Aspect, area: QRectF) -> None:
        self.canvas, self.frame, self.picture, self.truth = subject
        if aspect is SCORE:
            self.truth = None
        self.aspect = aspect
        self.area = area
        self.layers = self.picture.on_grid or self.picture.at_items
        self.scale: Scale = aspect.scale(self.layers, self.canvas.data.classes, dots=self.dots)

    def pixels(self, positions: Floats, reply: Reply | None = None) -> Floats:
        return _pixels(self.canvas, positions, self.area.width(), self.area.height())

    @abstractmethod
    def paint_layers(self, painter: QPainter) -> None: ...

    def paint(self, painter: QPainter) -> None:
        colours = theme.current()
        painter.fillRect(self.area, QColor(colours.paper))
        self.paint_layers(painter)
        self._paint_queries(painter)
        if self.scale.notes:
            self._paint_note(painter)
        painter.setPen(pen(colours.line))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(self.area.adjusted(0.5, 0.5, -0.5, -0.5))

    @property
    def _deviation(self) -> Floats | None:
        """Of r̃, on its own map."""
        abstention = self.layers.abstention
        return abstention.deviation if abstention and self.aspect is ABSTENTION else None

    def _paint_queries(self, painter: QPainter) -> None:
        frame = self.frame
        room = (self.area.width() * self.area.height()) ** 0.5
        size = max(min(max(room / 24, 6), 11), min(room / 40, 15))
        oldest = max(len(frame.queries) - LATEST, 0)  # More marks than these would hide the map.
        crowded = max(room / 2.6 / max(len(frame.queries) - oldest, 1) ** 0.5, 5)
        if self.aspect is not SCORE:
            for reply in sorted(frame.by_standing, key=lambda reply: reply is not ABSTAIN):
                indices = frame.by_standing[reply]
                pixels = self.pixels(frame.positions[indices[indices >= oldest]], reply)
                symbols.marks(painter, reply, pixels, min(size, crowded), among_dots=self.dots)
            if (screenful := frame.screenfuls.get(len(frame.queries) - 1)) is not None:
                symbols.glances(painter, self.pixels(screenful), size / 3)
        elif self.picture.upcoming:
            x, y = self.pixels(np.array([self.picture.upcoming]))[0]
            symbols.ring(painter, x, y, size, dashed=True)
        for index in frame.starred:
            x, y = self._asked_at(index)
            symbols.star(painter, x, y, size * 2)
        if frame.queries and not frame.stop and self.aspect is not SCORE:
            x, y = self._asked_at(-1)
            symbols.ring(painter, x, y, size)

    def _asked_at(self, index: int) -> Floats:
        return np.asarray(
            self.pixels(self.frame.positions[[index]], self.frame.standing[index].reply)[0]
        )

    def _paint_note(self, painter: QPainter) -> None:
        font, colours = theme.font(11), theme.current()
        note = painting.first_fitting(self.scale.notes, font, 0.85 * self.area.width() - 10)
        width = min(painting.width_of(note, font) + 10, self.area.width() - 2)
        chip = QRectF(1, 1, width, 16)
        painter.fillRect(chip, theme.translucent(colours.paper, 0.85))
        painting.write(painter, chip.adjusted(5, 0, -3, 0), note, font, colours.ink)

    def _paint_surface(self, painter: QPainter) -> None:
        cells = self.aspect.colours(self.layers, self.scale, dots=False)
        surface = image(cells.reshape(len(self.canvas.ys), -1)[::-1])
        if painting.is_vector(painter):  # Some viewers would show the cells as blocks.
            smoothly = Qt.TransformationMode.SmoothTransformation
            surface = surface.scaled(surface.size() * _PRINT_SHARPNESS, mode=smoothly)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(self.area, surface)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)

    def _paint_dots(
        self, painter: QPainter, radius: float, colours: Colours | None, opacity: float = 1.0
    ) -> None:
        """With no colours, in ink."""
        canvas, ink, ratio = self.canvas, theme.current().ink, painting.sharpness(painter)
        if painting.is_vector(painter):
            ratio = _PRINT_SHARPNESS
            if len(canvas.drawn) <= MOST_CIRCLES:
                own = _all_in(ink, len(canvas.drawn)) if colours is None else colours
                draw_circles(painter, self.pixels(canvas.pool[canvas.drawn]), own, radius, opacity)
                return
        size = round(self.area.width()), round(self.area.height())
        dots = _dots_of(canvas, *size, round(radius, 1), ratio)
        if colours is None:
            painter.drawImage(QPointF(), _plain_pool(dots, len(canvas.drawn), ink, opacity))
        else:
            painter.drawImage(QPointF(), dots.image(colours, opacity))

    def _true_colours(self) -> Colours:
        """For each item its class, or on the map of r̃ whether the oracle is blind to it."""
        assert self.truth is not None
        colours, data, drawn = theme.current(), self.canvas.data, self.canvas.drawn
        if self.aspect is BELIEF:
            table = [
                *(packed(colours.of_class(c)) for c in range(len(data.classes))),
                packed(colours.abstain),
            ]
            return np.array(table, dtype=np.uint32)[data.pool.labels[drawn]]
        result = np.full(len(data.pool), packed(colours.faint), dtype=np.uint32)
        for index, spot in enumerate(self.truth.spots):
            result[spot.members] = packed(
                colours.epiphany if index in self.frame.epiphanies else colours.abstain
            )
        result[data.pool.labels == NO_CLASS] = packed(colours.abstain)
        return result[drawn]


class PlaneMap(Map):
    def paint_layers(self, painter: QPainter) -> None:
        colours = theme.current()
        self._paint_surface(painter)
        if self.aspect is BELIEF:
            region = self._outline(self.layers.disagreement.depth, closed=True)
            regions.fill_hatched(painter, region, self.layers.disagreement)
            painter.strokePath(region, pen(theme.translucent(colours.ink, 0.3)))
            for scores in () if self.layers.belief.draws is None else self.layers.belief.draws:
                for lead in regions.leads(scores):
                    painter.strokePath(self._outline(lead), regions.draw_pen())
        if self._deviation is not None:
            unsure = regions.unsure_rate(self._deviation)
            regions.fill_hatched(painter, self._outline(unsure.depth, closed=True), unsure)
        radius = max(min(max(self.area.width() / 220, 1.0), 1.7), min(self.area.width() / 360, 2.4))
        radius *= min(max((600 / len(self.canvas.pool)) ** 0.25, 0.6), 2)
        if self.truth:
            self._paint_dots(painter, radius + 0.3, self._true_colours(), 0.9)
        else:
            self._paint_dots(painter, radius, None, 0.3)
        if self.aspect is BELIEF:
            for lead in regions.leads(self.layers.belief.scores):
                painter.strokePath(self._outline(lead), pen(colours.ink, 1.4))
        if self.truth:
            for index, spot in enumerate(self.truth.spots):
                if spot.depth is not None:
                    regions.paint_spot(
                        painter,
                        self._outline(spot.depth, closed=True),
                        known=index in self.frame.epiphanies,
                    )
            if self.aspect is BELIEF and self.truth.scores is not None:
                for lead in regions.leads(self.truth.scores):
                    painter.strokePath(self._outline(lead), regions.truth_pen())

    def _outline(self, depth: Floats, *, closed: bool = False) -> QPainterPath:
        columns, rows = len(self.canvas.xs), len(self.canvas.ys)
        xs = (np.arange(columns) + 0.5) * self.area.width() / columns
        ys = (rows - 0.5 - np.arange(rows)) * self.area.height() / rows
        return regions.outline(xs, ys, depth, closed=closed)


class ProjectionMap(Map):
    """Each dot is the real model's value at that item. Nothing is drawn between them."""

    dots = True

    def paint_layers(self, painter: QPainter) -> None:
        spacing = (self.area.width() * self.area.height() / len(self.canvas.drawn)) ** 0.5
        radius = min(max(spacing * 0.36, 1.0), 4.5)
        if self.truth:
            self._paint_dots(painter, radius + 0.8, self._true_colours())
            radius *= 0.7
        values = self.aspect.colours(self.layers, self.scale, dots=True)
        self._paint_dots(painter, radius, values)


class LineMap(Map):
    """The value is a colour and the height of a curve. A mark stands at the value it teaches."""

    def pixels(self, positions: Floats, reply: Reply | None = None) -> Floats:
        if reply is None or self.aspect is SCORE:
            share = 0.5
        elif self.aspect is not BELIEF:
            share = float(reply is ABSTAIN)
        else:
            share = 0.5 if reply is ABSTAIN else reply / (len(self.canvas.data.classes) - 1)
        xs = super().pixels(positions)[:, 0]
        return np.column_stack([xs, self._height(np.full(len(xs), share))])

    def paint_layers(self, painter: QPainter) -> None:
        colours, canvas = theme.current(), self.canvas
        self._paint_surface(painter)
        if self.aspect is BELIEF:
            for span in self.picture.funnel[-1]:
                regions.fill_hatched(painter, self._band(*span), self.layers.disagreement)
        if self.truth:
            for index, spot in enumerate(self.truth.spots):
                for span in canvas.spans(spot.depth) if spot.depth is not None else ():
                    regions.paint_spot(
                        painter, self._band(*span), known=index in self.frame.epiphanies
                    )
            if self.aspect is BELIEF:
                painter.setPen(regions.truth_pen())
                for x in map(self._x, regions.true_crossings(canvas, self.truth)):
                    painter.drawLine(QPointF(x, 0), QPointF(x, self.area.height()))
        xs = (np.arange(len(canvas.xs)) + 0.5) * self.area.width() / len(canvas.xs)
        if self._deviation is not None:
            unsure = regions.unsure_rate(self._deviation)
            for span in canvas.spans(unsure.depth):
                regions.fill_hatched(painter, self._band(*span), unsure)
        if self.aspect is BELIEF and self.layers.belief.draws is not None:
            for scores in self.layers.belief.draws:
                p = softmax(scores, axis=1)
                shares = BELIEF.shares(replace(self.layers, belief=Belief(p, p, True)))
                painter.strokePath(painting.polyline(xs, self._height(shares)), regions.draw_pen())
        heights = self._height(self.aspect.shares(self.layers))
        painter.strokePath(painting.polyline(xs, heights), pen(colours.ink, 1.4))
        if self.area.height() >= 76:  # Else the words would lie on the curve.
            self._paint_ends(painter)

    def _paint_ends(self, painter: QPainter) -> None:
        font, ink = theme.font(11), theme.current().ink
        axis = QRectF(4, self.area.height() - 16, self.area.width() - 8, 15)
        low, high = (f"{end:.3g}" for end in self.canvas.x_range)
        axis.setRight(axis.right() - painting.write(painter, axis, high, font, ink, painting.RIGHT))
        wordings = (f"{self.canvas.data.axes[0]} = {low}", low)
        words = painting.first_fitting(wordings, font, axis.width() - 6)
        painting.write(painter, axis, words, font, ink)

    def _height(self, shares: Floats) -> Floats:
        margin = min(26, self.area.height() * 0.28)
        return self.area.height() - margin - shares * (self.area.height() - 2 * margin)

    def _x(self, x: float) -> float:
        return float(np.interp(x, self.canvas.x_range, (0, self.area.width())))

    def _band(self, low: float, high: float) -> QPainterPath:
        path = QPainterPath()
        path.addRect(self._x(low), -4, self._x(high) - self._x(low), self.area.height() + 8)
        return path


MAPS: dict[Space, type[Map]] = {
    Space.LINE: LineMap,
    Space.PLANE: PlaneMap,
    Space.PROJECTION: ProjectionMap,
}


def _pixels(canvas: Canvas, positions: Floats, width: float, height: float) -> Floats:
    (left, right), (bottom, top) = canvas.x_range, canvas.y_range
    return np.asarray((positions - (left, top)) * (width / (right - left), height / (bottom - top)))


@lru_cache(maxsize=3)
def _dots_of(canvas: Canvas, width: int, height: int, radius: float, ratio: float) -> Dots:
    return Dots(
        _pixels(canvas, canvas.pool[canvas.drawn], width, height), width, height, radius, ratio
    )


@lru_cache(maxsize=1)
def _plain_pool(dots: Dots, count: int, ink: str, opacity: float) -> QImage:
    made = dots.image(_all_in(ink, count), opacity)
    return made.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)


def _all_in(colour: str, count: int) -> Colours:
    return np.full(count, packed(colour), dtype=np.uint32)
