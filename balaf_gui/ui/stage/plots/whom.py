"""One map, coloured by the labeller whom the learner would ask. It fades where it expects ⊥."""

from typing import Any

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPainterPath
from scipy.ndimage import distance_transform_edt

from balaf_gui.core.arrays import Floats, Span
from balaf_gui.explain.animation import STILL
from balaf_gui.explain.canvas import Space, TrueRegion
from balaf_gui.explain.layers import Layers
from balaf_gui.explain.who_knows import WhoKnows
from balaf_gui.ui.charts import regions
from balaf_gui.ui.charts.colouring import AbstentionColouring, ColourScale, ramp_to
from balaf_gui.ui.charts.figure import FOOTER, Figure
from balaf_gui.ui.charts.map_base import Map, MapData
from balaf_gui.ui.charts.panel import Panel
from balaf_gui.ui.stage.plot_data import PlotData
from balaf_gui.ui.stage.plots.who_knows import colour_of
from balaf_gui.ui.widgets import painting, symbols, theme
from balaf_gui.ui.widgets.painting import Colours

KEY = ("next",)
TERMS = "crowd", "score"
_FAINTEST = 0.12
_LEAST_SHARE = 0.02
"""A labeller with less of the map than this has no name on it."""


class WhomColouring(AbstentionColouring):
    def __init__(self, who: WhoKnows) -> None:
        self.who = who

    def colours(self, layers: Layers, scale: ColourScale, *, dots: bool) -> Colours:
        who = self.who
        ramps = np.array([ramp_to(colour_of(slot), dots, 0.7) for slot in range(len(who.shown))])
        strength = (_FAINTEST + (1 - _FAINTEST) * who.chances) * (who.whom >= 0)
        return np.asarray(ramps[who.whom, (strength * (ramps.shape[1] - 1)).astype(np.intp)])


class WhomMap(Map):
    def __init__(self, map_data: MapData, colouring: Any, panel: Panel) -> None:
        super().__init__(map_data._replace(motion=STILL), colouring, panel)
        self.who: WhoKnows = colouring.who
        self.scale = self.scale._replace(notes=())

    def surface(self) -> tuple[Colours | None, Span, Span]:
        return super().surface() if self.canvas.grid else (None, self.x_range, self.y_range)

    def pixels(self, positions: Floats, reply: object = None) -> Floats:
        pixels = self._pixels(positions)
        if self.canvas.space is Space.LINE:
            pixels[:, 1] = self.area.height() * 0.75
        return pixels

    def paint_layers(self, painter: QPainter) -> None:
        canvas, radius = self.canvas, min(max(self.area.width() / 220, 1.0), 2.4)
        if canvas.space is Space.PROJECTION:
            colours = self.colouring.colours(self.layers, self.scale, dots=True)
            self._paint_dots(painter, radius + 1, colours[: len(canvas.drawn)])
        elif canvas.space is Space.PLANE:
            self._paint_pool(painter, radius, 0.3)
            self._paint_borders(painter)

    def region_outline(self, region: TrueRegion) -> QPainterPath:
        return QPainterPath()

    def _paint_regions(self, painter: QPainter) -> None:
        """Each labeller's own map has their regions."""

    def _paint_queries(self, painter: QPainter) -> None:
        """Their own maps have their replies too."""

    def _paint_latest(self, painter: QPainter) -> None:
        if self.picture.upcoming and not self.view.hides_rings:
            x, y = self.pixels(np.array([self.picture.upcoming]))[0]
            symbols.ring(painter, x, y, 9, dashed=True)

    def _paint_borders(self, painter: QPainter) -> None:
        stroke = painting.pen(theme.current().paper, 1.5)
        for lead in regions.leads(self.who.claims.T) if self.who.whom.max() >= 0 else ():
            painter.strokePath(self.outline(lead), stroke)

    def paint_names(self, painter: QPainter) -> None:
        font = theme.font(12, bold=True)
        if self.who.whom.max() < 0:
            top = QRectF(0, 2, self.area.width(), 18)
            painting.write(painter, top, "Anyone: all seem alike", font, align=painting.CENTRED)
        taken: list[QRectF] = []
        for slot, each in enumerate(self.who.shown):
            if (place := self._heart(slot)) is not None:
                width = min(painting.width_of(each.name, font) + 8, self.area.width() / 2)
                x, y = self._pixels(place[None])[0]
                if self.in_sight(np.array([[x, y]]))[0]:
                    left = min(max(x - width / 2, 1), self.area.width() - width - 1)
                    tops = 1 + np.abs(np.arange(1, self.area.height() - 16) + 8 - y).argsort()
                    chips = (QRectF(left, top, width, 16) for top in tops.tolist())
                    free = (chip for chip in chips if not any(map(chip.intersects, taken)))
                    if (chip := next(free, None)) is None:
                        continue
                    taken.append(chip)
                    painting.chip(painter, chip, each.name, font)
                    painter.fillRect(chip.adjusted(0, 14, 0, 0), QColor(colour_of(slot)))

    def _heart(self, slot: int) -> Floats | None:
        """Return a place well inside this labeller's part, where they are likely to answer."""
        canvas, own = self.canvas, self.who.whom == slot
        if own.mean() < _LEAST_SHARE:
            return None
        if canvas.space is Space.PROJECTION:
            places = self.picture.positions[own]
            return np.asarray(places[np.hypot(*(places - np.median(places, axis=0)).T).argmin()])
        if canvas.space is Space.LINE:
            inside = distance_transform_edt(np.pad(own, 1))[1:-1]
            return np.array([canvas.xs[inside.argmax()], 0.6])
        shape = len(canvas.ys), len(canvas.xs)
        inside = distance_transform_edt(np.pad(own.reshape(shape)[::3, ::3], 1))[1:-1, 1:-1]
        inside *= 0.1 + self.who.chances.reshape(shape)[::3, ::3] ** 2
        row, column = np.unravel_index(inside.argmax(), inside.shape)
        return np.array([canvas.xs[3 * column], canvas.ys[3 * row]])


def draw(figure: Figure, area: QRectF, data: PlotData) -> None:
    if (who := data.picture.who_knows) is None:
        return
    font, own = theme.font(11), area.adjusted(0, 0, 0, -FOOTER)
    own.setWidth(min(own.width(), int(1.75 * own.height()) + 80))
    figure.map(own, data.map_data, WhomColouring(who), 0, WhomMap)
    wordings = ["Fainter where it expects ⊥ even so", "Faint: expects ⊥", ""]
    if who.labellers > len(who.shown):
        wordings[:0] = [f"Among these {len(who.shown)}. {words}" for words in wordings]
    if not who.is_routed:
        wordings = ["Likeliest to know; not used for this query", "Likeliest to know; unused", ""]
    line = QRectF(2, own.bottom() + 1, area.width() - 2, 16)
    figure.write(line, painting.first_fitting(wordings, font, line.width()), font)
