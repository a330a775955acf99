"""The criterion over (p, r̃), with the pool on it. For a learner with no r̃, a curve over p."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent, QPen, QTransform
from PySide6.QtWidgets import QWidget

from balaf_gui.core.arrays import Floats
from balaf_gui.core.cache import Cache
from balaf_gui.explain.layers import Layers, RateSource
from balaf_gui.explain.why import Explanation
from balaf_gui.ui.charts import regions
from balaf_gui.ui.charts.colouring import ScoreColouring
from balaf_gui.ui.stage.why.sheets import case_mark
from balaf_gui.ui.widgets import painting, theme
from balaf_gui.ui.widgets.controls import sized, zoomed_painter
from balaf_gui.ui.widgets.painting import image

Surface = Callable[[Floats, Floats], Floats]
_CELLS = 120
_LINE = 15


class CriterionGrid(NamedTuple):
    shares: Floats
    """This says, from 0 to 1, how much the learner wants each cell of a grid over (r̃, p)."""
    peak: tuple[float, float]
    """The peak is given as shares of the two axes."""
    contours: QPainterPath


@theme.cached(16)
def criterion_grid(surface: Surface, classes: int, least: float, most: float) -> CriterionGrid:
    """Evaluate the criterion. Past two classes, p is the likeliest's, and the rest are even."""
    steps = np.linspace(0, 1, _CELLS + 1)
    first, r = (a.ravel() for a in np.meshgrid(np.interp(steps, (0, 1), (_low(classes), 1)), steps))
    p = np.column_stack([*[(1 - first) / (classes - 1)] * (classes - 1), first])
    shares = ((surface(p, r) - least) / (most - least)).clip(0, 1).reshape(len(steps), -1)
    row, column = divmod(int(shares.argmax()), len(steps))
    contours = QPainterPath()
    for level in (0.25, 0.5, 0.75, 0.9, 0.97):
        contours.addPath(regions.outline(steps, steps, shares - level, closed=False))
    # The grid only brackets the best r̃.
    fine = np.linspace(steps[max(row - 1, 0)], steps[min(row + 1, _CELLS)], 2001)
    best = fine[(surface(np.tile(p[column], (len(fine), 1)), fine) * (most - least)).argmax()]
    return CriterionGrid(shares, (float(steps[column]), float(best)), contours)


def places(layers: Layers, rows: slice = slice(None)) -> Floats:
    """Return where these points lie, as shares of the two axes."""
    p, score = layers.belief.probabilities[rows], layers.score
    low = _low(p.shape[1])
    across = p[:, 1] if p.shape[1] == 2 else (p.max(axis=1) - low) / (1 - low)
    if layers.abstention and _has_rates(layers):
        return np.column_stack([across, layers.abstention.rate[rows]])
    bottom, top = sorted((score.least_wanted, score.most_wanted))
    return np.column_stack([across, (score.values[rows] - bottom) / (top - bottom)])


class CriterionPlot(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The criterion, with the pool on it")
        sized(self, height=176)
        self._why: Explanation | None = None
        self._grounds = Cache(2)

    def display(self, why: Explanation | None) -> None:
        self._why = why if why and why.among.score.surface else None
        self.setVisible(self._why is not None)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if (why := self._why) is None or (surface := why.among.score.surface) is None:
            return
        layers, colours = why.among, theme.current()
        score, classes = layers.score, layers.belief.probabilities.shape[1]
        grid = criterion_grid(surface, classes, score.least_wanted, score.most_wanted)
        with zoomed_painter(self) as (painter, area):
            plot = area.adjusted(28, _LINE + 9, -6, -_LINE - 3)
            paint = partial(self._paint_ground, area, plot, layers, grid)
            with painting.unscaled(painter) as ratio:
                criterion = surface, classes, score.least_wanted, score.most_wanted
                key = colours.name, area.width(), ratio, criterion, _has_rates(layers)
                ground = self._grounds.get(key, lambda: painting.pixmap(area.size(), ratio, paint))
                painter.drawPixmap(0, 0, ground)
            size, corner = (plot.width(), -plot.height()), (plot.left(), plot.bottom())
            cells = np.rint(places(layers)[why.unasked].clip(0, 1) * size).astype(np.intp)
            xs, ys = np.divmod(np.unique(cells[:, 0] * 4096 - cells[:, 1]), 4096)
            painter.setPen(QPen(theme.translucent(colours.ink, 0.55), 2.0))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.drawPointsNp(corner[0] + xs.astype(float), corner[1] - ys.astype(float))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index, case in enumerate(why.cases):
                own, row = case.reading
                x, y = places(own, slice(row, row + 1))[0] * size + corner
                case_mark(painter, index, x, y)

    def _paint_ground(
        self, area: QRectF, plot: QRectF, layers: Layers, grid: CriterionGrid, painter: QPainter
    ) -> None:
        onto = QTransform(plot.width(), 0, 0, -plot.height(), plot.left(), plot.bottom())
        if _has_rates(layers):
            self._paint_surface(painter, plot, onto, grid, layers)
        else:
            self._paint_curve(painter, plot, layers, grid)
        self._paint_axes(painter, area, plot, layers, grid)

    def _paint_surface(
        self, painter: QPainter, plot: QRectF, onto: QTransform, grid: CriterionGrid, layers: Layers
    ) -> None:
        colours = theme.current()
        ramp = ScoreColouring().scale(layers, (), dots=False).ramp
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        levels = (grid.shares[::-1] * (len(ramp) - 1)).astype(np.intp)
        painter.drawImage(plot, image(ramp[levels]))
        painter.save()
        painter.setClipRect(plot)
        stroke = painting.pen(theme.translucent(colours.paper, 0.7), 0.8)
        painter.strokePath(onto.map(grid.contours), stroke)
        painter.restore()
        peak = onto.map(QPointF(*grid.peak))
        painter.setPen(painting.pen(colours.ink, 0.8, (4, 4)))
        painter.drawLine(QPointF(plot.left(), peak.y()), QPointF(plot.right(), peak.y()))

    def _paint_curve(
        self, painter: QPainter, plot: QRectF, layers: Layers, grid: CriterionGrid
    ) -> None:
        colours, score = theme.current(), layers.score
        painter.fillRect(plot, QColor(colours.paper))
        up = grid.shares[0] if score.most_wanted > score.least_wanted else 1 - grid.shares[0]
        xs = np.linspace(plot.left(), plot.right(), len(up))
        path = painting.polyline(xs, plot.bottom() - plot.height() * up)
        painter.strokePath(path, painting.pen(theme.translucent(colours.score, 0.45), 4))

    def _paint_axes(
        self, painter: QPainter, area: QRectF, plot: QRectF, layers: Layers, grid: CriterionGrid
    ) -> None:
        colours, small, bold = theme.current(), theme.font(11), theme.font(12, bold=True)
        classes, score = layers.belief.probabilities.shape[1], layers.score
        low, name = _low(classes), "p" if classes == 2 else "max p"
        best = f"{name} = {_fraction(low + (1 - low) * grid.peak[0])}"
        ends = sorted((score.least_wanted, score.most_wanted))
        ticks = [(0.0, _fraction(ends[0])), (0.5, "score"), (1.0, _fraction(ends[1]))]
        if _has_rates(layers):
            rate = grid.peak[1]
            best += f", r̃ = {_fraction(rate)}"
            ticks = [(0.0, "0"), (0.7, "r̃"), (1.0, "1")]
            ticks += [(rate, _fraction(rate))] if 0.12 < rate < 0.58 else []
        top = QRectF(0, 0, area.width(), _LINE)
        used = painting.write(painter, top, f"Best at {best}", bold, colours.ink)
        wordings = "dots: unasked items", "dots: unasked", "dots: pool", ""
        key = painting.first_fitting(wordings, small, area.width() - used - 8)
        painting.write(painter, top, key, small, colours.quiet, painting.RIGHT)
        for share, words in ticks:
            place = QRectF(-3, plot.bottom() - share * plot.height() - 8, plot.left(), 16)
            font = theme.font(9) if len(words) > 4 else small
            painting.write(painter, place, words, font, colours.quiet, painting.RIGHT)
        axis = QRectF(plot.left(), plot.bottom() + 3, plot.width(), _LINE)
        title = "p(y|x)" if classes == 2 else "max p, the rest even"
        painting.write(painter, axis, _fraction(low), small)
        painting.write(painter, axis, title, small, align=painting.CENTRED)
        painting.write(painter, axis, "1", small, align=painting.RIGHT)


def _has_rates(layers: Layers) -> bool:
    return layers.abstention is not None and layers.abstention.source is not RateSource.DISPLAY_ONLY


def _low(classes: int) -> float:
    return 0.0 if classes == 2 else 1 / classes


def _fraction(value: float) -> str:
    near = Fraction(value).limit_denominator(24)
    text = str(near) if abs(near - value) < 2e-5 else f"{value:.2g}"
    return {"1/2": "½", "1/3": "⅓", "1/4": "¼"}.get(text, text)
