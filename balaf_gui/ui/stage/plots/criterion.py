"""The plot of p against r̃: every item, over what the learner's criterion makes of each place."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QTransform

from balaf_gui.core.arrays import Floats, Span
from balaf_gui.core.words import isolated
from balaf_gui.explain.frames import LATEST, Picture
from balaf_gui.explain.layers import Layers, RateSource
from balaf_gui.ui.charts.colouring import BELIEF, SCORE
from balaf_gui.ui.stage.plot_item import PlotData
from balaf_gui.ui.stage.why.landscape import criterion_grid
from balaf_gui.ui.widgets import painting, symbols, theme
from balaf_gui.ui.widgets.painting import CENTRED, image

_AXIS = 16
_MAX_DOTS = 3000


def axes(area: QRectF, data: PlotData) -> tuple[QRectF, Span, Span]:
    return area.adjusted(_AXIS + 2, 1, -1, -_AXIS - 2), (0, 1), (0, 1)


def paint(painter: QPainter, area: QRectF, data: PlotData) -> None:
    frame, picture = data.map_data.frame, data.map_data.picture
    plot = axes(area, data)[0]
    layers, colours = picture.at_items, theme.current()
    painter.fillRect(plot, QColor(colours.paper))
    if "field" in data.view.layers and data.view.is_revealed:
        _paint_criterion(painter, plot, layers)
    pixels = _pixels(plot, layers)
    if "items" in data.view.layers:
        dots = np.unique(np.rint(pixels[:: len(pixels) // _MAX_DOTS + 1] @ (1, 1j)))
        painter.setPen(QPen(theme.translucent(colours.ink, 0.4), 1.8))
        painter.drawPointsNp(*np.array([dots.real, dots.imag]))
    size = min(max((plot.width() * plot.height()) ** 0.5 / 30, 5), 11)
    latest = frame.standing[-LATEST:]
    for reply in frame.by_standing if "marks" in data.view.layers else ():
        asked = [query.item for query in latest if query.reply == reply and not query.shown]
        symbols.marks(painter, reply, pixels[np.isin(picture.items, asked)], size)
    if "marks" in data.view.layers:
        _ring_next(painter, plot, picture, size)
    _paint_axes(painter, plot, layers, data.snapshot.canvas.data.classes)


def _pixels(plot: QRectF, layers: Layers, rows: slice = slice(None)) -> Floats:
    assert layers.abstention is not None
    shares = np.column_stack([BELIEF.shares(layers)[rows], layers.abstention.rate[rows]])
    return np.asarray(shares * (plot.width(), -plot.height()) + (plot.left(), plot.bottom()))


def _paint_criterion(painter: QPainter, plot: QRectF, layers: Layers) -> None:
    score, classes = layers.score, layers.belief.probabilities.shape[1]
    if score.surface is None:
        return
    grid = criterion_grid(score.surface, classes, score.least_wanted, score.most_wanted)
    ramp = SCORE.scale(layers, (), dots=False).ramp
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.setOpacity(0.7)
    painter.drawImage(plot, image(ramp[(grid.shares[::-1] * (len(ramp) - 1)).astype(np.intp)]))
    onto = QTransform(plot.width(), 0, 0, -plot.height(), plot.left(), plot.bottom())
    painter.strokePath(onto.map(grid.contours), painting.pen(theme.current().paper, 0.8))
    painter.restore()


def _ring_next(painter: QPainter, plot: QRectF, picture: Picture, size: float) -> None:
    for _, (layers, row) in picture.next_choice[:1]:
        if layers.abstention is not None:
            x, y = _pixels(plot, layers, slice(row, row + 1))[0]
            symbols.ring(painter, x, y, size + 1, dashed=True)


def _paint_axes(painter: QPainter, plot: QRectF, layers: Layers, classes: tuple[str, ...]) -> None:
    colours, font = theme.current(), theme.font(13 if plot.width() > 280 else 11)
    painter.setPen(painting.pen(colours.line))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(plot)
    scale = BELIEF.scale(layers, classes, dots=False)
    symbols = scale.symbols
    if len(classes) == 2 and layers.belief.is_probability:
        symbols = f"Its chance of being {isolated(classes[1])}: {symbols[0]}", *symbols
    is_used = layers.abstention and layers.abstention.source is not RateSource.DISPLAY_ONLY
    rate = (
        ("Its chance of “I don't know”: r̃(x)", "r̃(x)")
        if is_used
        else ("r̃(x), not used by this learner", "r̃(x), not used", "r̃(x)")
    )

    def axis(length: float, low: str, titles: tuple[str, ...], high: str) -> None:
        line = QRectF(0, 0, length, _AXIS)
        painting.write(painter, line, low, font)
        painting.write(painter, line, high, font, align=painting.RIGHT)
        title = painting.first_fitting(titles, font, length - 40)
        painting.write(painter, line.adjusted(18, 0, -18, 0), title, font, colours.ink, CENTRED)

    painter.save()
    painter.translate(plot.bottomLeft() + QPointF(0, 1))
    axis(plot.width(), scale.low, symbols, scale.high)
    painter.rotate(-90)
    painter.translate(1, -_AXIS - 1)
    axis(plot.height(), "0", rate, "1")
    painter.restore()
    if layers.score.surface:
        key = painting.first_fitting(("shaded: wants to ask", ""), font, plot.width() - 8)
        line = plot.adjusted(0, 2, 0, _AXIS - plot.height())
        painting.write(painter, line, key, font, align=CENTRED)
