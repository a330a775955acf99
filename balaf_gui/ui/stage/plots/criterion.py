"""The plot of p against r̃: every item, over what the learner's criterion makes of each place."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPainterPath, QPen, QTransform

from balaf_gui.core.arrays import Floats
from balaf_gui.core.events import reply_name
from balaf_gui.core.words import isolated
from balaf_gui.explain.frames import LATEST
from balaf_gui.explain.layers import Layers, RateSource
from balaf_gui.ui.charts import regions
from balaf_gui.ui.charts.chart_data import ChartData, Marks, Scale
from balaf_gui.ui.charts.colouring import BELIEF, SCORE
from balaf_gui.ui.charts.figure import Figure
from balaf_gui.ui.charts.panel import Panel
from balaf_gui.ui.stage.plot_data import PlotData
from balaf_gui.ui.widgets import painting, symbols, theme

TERMS = "p(y | x)", "r̃"
Surface = Callable[[Floats, Floats], Floats]
_CELLS = 120
_MAX_DOTS = 3000


class CriterionGrid(NamedTuple):
    shares: Floats
    """This says, from 0 to 1, how much the learner wants each cell of a grid over (r̃, p)."""
    contours: QPainterPath


@theme.cached(16)
def criterion_grid(surface: Surface, classes: int, least: float, most: float) -> CriterionGrid:
    """Evaluate the criterion. Past two classes, p is the likeliest's, and the rest are even."""
    steps = np.linspace(0, 1, _CELLS + 1)
    first, r = (a.ravel() for a in np.meshgrid(np.interp(steps, (0, 1), (_low(classes), 1)), steps))
    p = np.column_stack([*[(1 - first) / (classes - 1)] * (classes - 1), first])
    shares = ((surface(p, r) - least) / (most - least)).clip(0, 1).reshape(len(steps), -1)
    contours = QPainterPath()
    for level in (0.25, 0.5, 0.75, 0.9, 0.97):
        contours.addPath(regions.outline(steps, steps, shares - level, closed=False))
    return CriterionGrid(shares, contours)


def draw(figure: Figure, area: QRectF, data: PlotData) -> None:
    picture, shown, classes = data.picture, data.view.layers, data.snapshot.canvas.data.classes
    layers, size = picture.at_items, min(max((area.width() * area.height()) ** 0.5 / 30, 5), 11)
    xs, ys = places(layers)
    marks = [_item_dots(xs, ys)] if "items" in shown else []
    latest = [query for query in data.frame.standing[-LATEST:] if not query.shown]
    for reply in data.frame.by_standing if "marks" in shown else ():
        own = np.isin(picture.items, [query.item for query in latest if query.reply == reply])
        marks.append(
            Marks(reply_name(reply, classes), xs[own], ys[own], symbols.of_reply(reply, size))
        )
    for _, (then, row) in picture.next_choice[: "marks" in shown]:
        ring = symbols.each(symbols.ring, size + 1, dashed=True)
        marks += [Marks("next", *places(then, [row]), ring)] if then.abstention else []
    across = BELIEF.scale(layers, classes, dots=False).symbols
    if len(classes) == 2 and layers.belief.is_probability:
        across = f"Its chance of being {isolated(classes[1])}: {across[0]}", *across
    up = ("Its chance of “I don't know”: r̃(x)", "r̃(x)")
    if not _uses_rates(layers):
        up = ("r̃(x), not used by this learner", "r̃(x), not used")
    font, is_shaded = theme.font(12), "field" in shown and data.view.is_revealed
    titles = (
        painting.first_fitting(t, font, n - 50)
        for t, n in ((across, area.width()), (up, area.height()))
    )
    chart = _criterion_chart(layers, *titles, is_shaded=is_shaded)._replace(marks=marks)
    panel = figure.chart(area, chart).plot
    if layers.score.surface and panel.size().width() > 140:
        top = QRectF(panel.x(), panel.y(), panel.size().width(), 16)
        figure.write(top, "shaded: wants to ask", theme.font(11), "", painting.CENTRED)


def _criterion_chart(layers: Layers, across: str, up: str, *, is_shaded: bool) -> ChartData:
    chart = ChartData(
        Scale(across, (_low(layers.belief.probabilities.shape[1]), 1)), Scale(up, (0, 1)), grid=""
    )
    if not (is_shaded and (grid := _grid_of(layers))):
        return chart
    ramp = SCORE.scale(layers, (), dots=False).ramp

    def contours(painter: QPainter, panel: Panel) -> None:
        box = panel.box(chart.x.span or (0, 1), (0, 1))
        onto = QTransform(box.width(), 0, 0, -box.height(), box.left(), box.bottom())
        painter.strokePath(onto.map(grid.contours), painting.pen(theme.current().paper, 0.6))

    return chart._replace(
        field=ramp[(grid.shares * (len(ramp) - 1)).astype(np.intp)], regions=contours
    )


def _grid_of(layers: Layers) -> CriterionGrid | None:
    score, classes = layers.score, layers.belief.probabilities.shape[1]
    if score.surface is None:
        return None
    return criterion_grid(score.surface, classes, score.least_wanted, score.most_wanted)


def places(layers: Layers, rows: Any = slice(None)) -> tuple[Floats, Floats]:
    """Return p and r̃ of these points. Past two classes, p is the likeliest class's."""
    assert layers.abstention is not None
    p = layers.belief.probabilities[rows]
    return p[:, 1] if p.shape[1] == 2 else p.max(axis=1), layers.abstention.rate[rows]


def _item_dots(xs: Floats, ys: Floats) -> Marks:
    def paint(painter: QPainter, pixels: Floats) -> None:
        own = np.unique(np.rint(pixels[:: len(pixels) // _MAX_DOTS + 1] @ (1, 1j)))
        painter.setPen(QPen(theme.translucent(theme.current().ink, 0.45), 2))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.drawPointsNp(*np.array([own.real, own.imag]))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    return Marks("item", xs, ys, paint, reach=5)


def _uses_rates(layers: Layers) -> bool:
    return layers.abstention is not None and layers.abstention.source is not RateSource.DISPLAY_ONLY


def _low(classes: int) -> float:
    return 0.0 if classes == 2 else 1 / classes
