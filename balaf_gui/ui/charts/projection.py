"""The map of data with more than two features: the values at the items, smoothed into a field."""

from dataclasses import replace
from functools import cached_property

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath
from scipy.special import betainc

from balaf_gui.core.arrays import Bools, Floats, Span
from balaf_gui.core.words import isolated
from balaf_gui.explain.canvas import TrueRegion
from balaf_gui.explain.layers import Belief
from balaf_gui.explain.smoothing import Smoother
from balaf_gui.ui.charts import item_labels, regions
from balaf_gui.ui.charts.colouring import ABSTENTION, BELIEF, Colouring
from balaf_gui.ui.charts.map_base import Map, MapData
from balaf_gui.ui.charts.panel import Panel
from balaf_gui.ui.widgets import painting, theme
from balaf_gui.ui.widgets.painting import Colours

_CELLS_TO_A_BANDWIDTH = 2.0
_OPACITY = 0.85
_SHORE = 0.6
"""Regions are outlined only where the items are denser than this."""
_STEEP = np.rint(255 * betainc(4.6, 4, np.linspace(0, 1, 256))).astype(np.intp)
"""An average of r̃ is seldom near 0 or 1, so its colours change most around ½. The bar does too."""


class SmoothedField:
    """This holds all about a field that does not change from frame to frame."""

    def __init__(self, pixels: Floats, area: QRectF, bandwidth: float) -> None:
        size = np.array([area.width(), area.height()])
        columns, rows = np.ceil(size * _CELLS_TO_A_BANDWIDTH / bandwidth).clip(2).astype(int)
        self.smoother = Smoother(pixels / size, columns, rows, _CELLS_TO_A_BANDWIDTH)
        cover = 1 - np.exp(-1.3 * self.smoother.density**1.5)
        self._alpha = (255 * _OPACITY * cover).astype(np.uint32) << 24
        self._xs = (np.arange(columns) + 0.5) * area.width() / columns
        self._ys = (np.arange(rows) + 0.5) * area.height() / rows

    def faded(self, colours: Colours) -> Colours:
        """Give the cells these colours, fading where there are no items."""
        return np.asarray(colours.reshape(self._alpha.shape) & 0xFFFFFF | self._alpha)

    def outline(self, members: Bools) -> QPainterPath:
        """Trace where most of the items are among these."""
        depth = np.minimum(
            self.smoother.field(members.astype(float)) - 0.5, self.smoother.density / _SHORE - 1
        )
        return regions.outline(self._xs, self._ys, depth, closed=True)


class ProjectionMap(Map):
    dots = True
    mark_size = 0.72

    def __init__(self, map_data: MapData, colouring: Colouring, panel: Panel) -> None:
        super().__init__(map_data, colouring, panel)
        if colouring is ABSTENTION:
            self.scale = self.scale._replace(ramp=self.scale.ramp[_STEEP])

    def surface(self) -> tuple[Colours | None, Span, Span]:
        cells = self._field.faded(self._cell_colours())[::-1] if "field" in self.shown else None
        return cells, self.x_range, self.y_range

    def paint_layers(self, painter: QPainter) -> None:
        colours, count = theme.current(), len(self.canvas.drawn)
        if self.colouring is BELIEF and "region" in self.shown:
            region = self._field.outline(self.layers.disagreement.depth[:count] > 0)
            regions.fill_hatched(painter, region, self.layers.disagreement)
            painter.strokePath(region, painting.pen(theme.translucent(colours.ink, 0.2)))
        if self._deviation is not None:
            unsure = regions.unsure_rate(self._deviation[:count])
            regions.fill_hatched(painter, self._field.outline(unsure.depth > 0), unsure)
        spacing = self.zoom * (self.area.width() * self.area.height() / count) ** 0.5
        radius = min(max(spacing / 16, 0.5), 2.2)
        if self.truth:
            self._paint_dots(painter, radius + 0.9, "black", 0.5)
            self._paint_dots(painter, radius + 0.5, self._true_colours())
        else:
            self._paint_dots(painter, radius, colours.ink, 0.3)

    def region_outline(self, region: TrueRegion) -> QPainterPath:
        return self._field.outline(region.members[self.canvas.drawn])

    def paint_names(self, painter: QPainter) -> None:
        if self.canvas.layout.columns:
            self._paint_columns(painter)
        item_labels.paint(painter, self.canvas, self.area, self.view.viewport)
        if self.colouring is ABSTENTION and "field" in self.shown and self.frame.queries:
            self._sort_pictures(painter)

    def _sort_pictures(self, painter: QPainter) -> None:
        """Frame the pictures that the labeller is thought to know, and veil the others in pink."""
        rates = ABSTENTION.shares(self.layers)[: len(self.canvas.drawn)]
        field, area, colours = self._field.smoother.field(rates), self.area, theme.current()
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(painting.pen(colours.ink, 2.4))
        for place, words, _ in item_labels.labels(self.canvas, area, self.view.viewport):
            shares = place.center().y() / area.height(), place.center().x() / area.width()
            rate = field[tuple(np.multiply(shares, field.shape).astype(int))]
            if not words and rate > 0.5:
                painter.fillRect(place, theme.translucent(colours.abstain, 0.5))
            elif not words:
                painter.drawRect(place)

    @cached_property
    def _field(self) -> SmoothedField:
        """Zooming in sharpens the field, though by less than it spreads the items."""
        canvas, area = self.canvas, self.area
        side = (area.width() * area.height() * self.zoom) ** 0.5
        return canvas.cache.get(
            ("field", area.width(), area.height(), self.view.viewport),
            lambda: SmoothedField(
                self.pixels(canvas.pool[canvas.drawn]), area, max(canvas.bandwidth * side, 2.6)
            ),
        )

    def _cell_colours(self) -> Colours:
        layers, count, smoothed = self.layers, len(self.canvas.drawn), self._field.smoother.field
        p = layers.belief.probabilities[:count]
        if self.colouring is BELIEF and p.shape[1] > 2:
            p = np.column_stack([smoothed(each).ravel() for each in p.T])
            return BELIEF.colours(replace(layers, belief=Belief(p, p, True)), self.scale, dots=True)
        shares = smoothed(np.nan_to_num(self.colouring.shares(layers)[:count]).clip(0, 1))
        return self.scale.ramp[np.rint(shares * (len(self.scale.ramp) - 1)).astype(np.intp)]

    def _paint_columns(self, painter: QPainter) -> None:
        font, area, ink = theme.font(10), self.area, theme.current().ink
        across, up = map(isolated, self.canvas.layout.columns)
        painting.write(painter, QRectF(30, 2, area.width() - 33, 13), f"↑ {up}", font, ink)
        line = QRectF(3, area.bottom() - 27, area.width() - 6, 13)
        painting.write(painter, line, f"{across} →", font, ink, painting.RIGHT)
