"""The map of each space: the plane, a projection, and the line."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPainterPath, QPen
from scipy.special import softmax

from balaf_gui.core.arrays import Floats
from balaf_gui.core.events import ABSTAIN, Reply
from balaf_gui.core.words import isolated
from balaf_gui.explain.canvas import Space, TrueRegion
from balaf_gui.explain.layers import Belief
from balaf_gui.ui.charts import regions, things
from balaf_gui.ui.charts.colouring import BELIEF, SCORE
from balaf_gui.ui.charts.map_base import Map
from balaf_gui.ui.charts.projection import ProjectionMap
from balaf_gui.ui.widgets import painting, theme
from balaf_gui.ui.widgets.painting import pen


class PlaneMap(Map):
    def paint_layers(self, painter: QPainter) -> None:
        colours = theme.current()
        has_boundary = self.colouring is BELIEF and "boundary" in self.shown
        if self.colouring is BELIEF and "region" in self.shown:
            region = self.outline(self.layers.disagreement.depth, closed=True)
            regions.fill_hatched(painter, region, self.layers.disagreement)
            painter.strokePath(region, pen(theme.translucent(colours.ink, 0.3)))
        if has_boundary:
            for scores in () if self.layers.belief.draws is None else self.layers.belief.draws:
                self._paint_boundary(painter, scores, regions.draw_pen())
        if self._deviation is not None:
            unsure = regions.unsure_rate(self._deviation)
            regions.fill_hatched(painter, self.outline(unsure.depth, closed=True), unsure)
        radius = max(min(max(self.area.width() / 220, 1.0), 1.7), min(self.area.width() / 360, 2.4))
        radius *= min(max((600 * self.zoom**2 / len(self.canvas.pool)) ** 0.25, 0.6), 2)
        radius *= 0.55 if self.is_small else 1
        if "items" in self.shown:
            if not self.truth or len(self.canvas.drawn) < len(self.canvas.pool):
                self._paint_pool(painter, radius, 0.3)
            if self.truth:
                self._paint_dots(painter, radius + 0.3, self._true_colours(), 0.9)
        if has_boundary:
            self._paint_boundary(painter, self.layers.belief.scores, pen(colours.ink, 1.4))
            if self.truth and self.truth.scores is not None:
                self._paint_boundary(painter, self.truth.scores, regions.truth_pen())

    def region_outline(self, region: TrueRegion) -> QPainterPath:
        return self.outline(self.canvas.depth_of(region), closed=True)

    def _paint_boundary(self, painter: QPainter, scores: Floats, stroke: QPen) -> None:
        for lead in regions.leads(scores):
            painter.strokePath(self.outline(lead), stroke)


class LineMap(Map):
    """The value is a colour and the height of a curve. A mark stands at the value it teaches."""

    @property
    def has_things(self) -> bool:
        is_wanted = "items" in self.shown and self.colouring is BELIEF
        return is_wanted and things.has_things(self.canvas.data)

    def pixels(self, positions: Floats, reply: Reply | None = None) -> Floats:
        if reply is None or self.colouring is SCORE:
            share = 0.5
        elif self.colouring is not BELIEF:
            share = float(reply is ABSTAIN)
        else:
            share = 0.5 if reply is ABSTAIN else reply / (len(self.canvas.data.classes) - 1)
        xs = super().pixels(positions)[:, 0]
        if self.has_things and "boundary" not in self.shown:  # With no curve, it tags its thing.
            line, side = things.row_in(self.area)
            return np.column_stack([xs, np.full(len(xs), line.y1() - side / 2 - 8)])
        return np.column_stack([xs, self._height(np.full(len(xs), share))])

    def paint_layers(self, painter: QPainter) -> None:
        colours, canvas = theme.current(), self.canvas
        if self.colouring is BELIEF:
            for span in self.picture.funnel[-1] if "region" in self.shown else ():
                regions.fill_hatched(painter, self._band(*span), self.layers.disagreement)
            painter.setPen(regions.truth_pen())
            for x in map(self._x, regions.true_crossings(canvas, self.truth) if self.truth else ()):
                painter.drawLine(QPointF(x, 0), QPointF(x, self.area.height()))
        xs = self._pixels(np.column_stack([canvas.xs, canvas.xs]))[:, 0]
        if self._deviation is not None:
            unsure = regions.unsure_rate(self._deviation)
            for span in canvas.spans(unsure.depth):
                regions.fill_hatched(painter, self._band(*span), unsure)
        if self.colouring is BELIEF and self.layers.belief.draws is not None:
            for scores in self.layers.belief.draws:
                p = softmax(scores, axis=1)
                shares = BELIEF.shares(replace(self.layers, belief=Belief(p, p, True)))
                painter.strokePath(painting.polyline(xs, self._height(shares)), regions.draw_pen())
        if "boundary" in self.shown:
            heights = self._height(self.colouring.shares(self.layers))
            painter.strokePath(painting.polyline(xs, heights), pen(colours.ink, 1.4))
        if self.has_things:
            line, side = things.row_in(self.area)
            things.paint_along(painter, canvas.data, line, self.x_range, side)
        if self.area.height() >= 76:  # Else the words would lie on the curve.
            self._paint_ends(painter)

    def region_outline(self, region: TrueRegion) -> QPainterPath:
        path = QPainterPath()
        for span in self.canvas.spans(self.canvas.depth_of(region)):
            path.addPath(self._band(*span))
        return path

    def _paint_ends(self, painter: QPainter) -> None:
        font, ink = theme.font(11), theme.current().ink
        axis = QRectF(4, self.area.height() - 16, self.area.width() - 8, 15)
        low, high = (f"{end:.{3 + (self.zoom > 8)}g}" for end in self.x_range)
        axis.setRight(axis.right() - painting.write(painter, axis, high, font, ink, painting.RIGHT))
        wordings = (f"{isolated(self.canvas.data.axes[0])} = {low}", low)
        words = painting.first_fitting(wordings, font, axis.width() - 6)
        painting.write(painter, axis, words, font, ink)

    def _height(self, shares: Floats) -> Floats:
        margin = min(26, self.area.height() * 0.28)
        return self.area.height() - margin - shares * (self.area.height() - 2 * margin)

    def _x(self, x: float) -> float:
        return float(self._pixels(np.array([[x, 0.0]]))[0, 0])

    def _band(self, low: float, high: float) -> QPainterPath:
        path = QPainterPath()
        path.addRect(self._x(low), -4, self._x(high) - self._x(low), self.area.height() + 8)
        return path


MAPS: dict[Space, type[Map]] = {
    Space.LINE: LineMap,
    Space.PLANE: PlaneMap,
    Space.PROJECTION: ProjectionMap,
}
