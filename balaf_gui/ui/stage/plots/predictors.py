"""The plot of the words, pixels or columns that predict ⊥."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from balaf_gui.core.arrays import Floats
from balaf_gui.core.data import Dataset
from balaf_gui.core.words import isolated
from balaf_gui.explain.predictors import correlations, strongest
from balaf_gui.ui.charts.colouring import two_way_ramp
from balaf_gui.ui.charts.figure import Figure
from balaf_gui.ui.stage.plot_data import PlotData
from balaf_gui.ui.widgets import painting, theme
from balaf_gui.ui.widgets.painting import image

_LINE = 17
_MAX_BARS = 14


def draw(figure: Figure, area: QRectF, plot: PlotData) -> None:
    canvas, abstention = plot.snapshot.canvas, plot.picture.at_items.abstention
    assert abstention is not None
    data, rates = canvas.data.raw, abstention.rate[: len(canvas.drawn)]
    figure.draw(area, paint_weights, data, correlations(data, canvas.drawn, rates), key=plot)


def paint_weights(painter: QPainter, area: QRectF, data: Dataset, weights: Floats | None) -> None:
    if weights is None or not weights.any():
        words = "Nothing yet: it needs more replies."
        painting.write_wrapped(painter, area, words, theme.font(12))
    elif data.image_shape and np.prod(data.image_shape) == len(weights):
        prefix, colours = "ink here: " * (area.width() > 180), theme.current()
        ends = (f"{prefix}a class", colours.score), (f"{prefix}⊥", colours.abstain)
        paint_pixels(painter, area, weights.reshape(data.image_shape), ends)
    else:
        _paint_bars(painter, area, data, weights)


def paint_pixels(
    painter: QPainter, area: QRectF, weights: Floats, ends: Sequence[tuple[str, str]]
) -> None:
    """`ends` has the words and the colour for negative weights, and for positive ones."""
    ramp = two_way_ramp(ends[0][1], ends[1][1])
    levels = np.rint((weights / (np.abs(weights).max() or 1) + 1) / 2 * (len(ramp) - 1)).astype(int)
    room = QRectF(area)
    room.setHeight(min(area.height() - _LINE - 2, area.width()))
    place = painting.picture(painter, room, image(ramp[levels]))
    key = QRectF(0, place.bottom() + 2, min(max(place.width(), 210), area.width()), _LINE)
    key.moveLeft(area.center().x() - key.width() / 2)
    for (words, colour), side in zip(ends, (painting.LEFT, painting.RIGHT), strict=True):
        painting.write(painter, key, words, theme.font(12), colour, side)


def _paint_bars(painter: QPainter, area: QRectF, data: Dataset, weights: Floats) -> None:
    """One side has what goes with ⊥, and the other what goes with an answer, on one scale."""
    colours, names = theme.current(), data.feature_names or data.axes
    step = min(max(area.height() / (_MAX_BARS + 1), _LINE - 2), 24)
    count, font = min(int(area.height() // step) - 1, _MAX_BARS), theme.font(12)
    sides = (("goes with ⊥", colours.abstain, 1), ("with a class", colours.score, -1))
    for side, (title, colour, sign) in enumerate(sides):
        line = QRectF(area.left() + side * area.width() / 2, area.top(), area.width() / 2 - 4, step)
        painting.write(painter, line, title, theme.font(12, bold=True), colour)
        for index in strongest(data, sign * weights, count):
            line.translate(0, step)
            bar = line.adjusted(0, 1, 0, -1)
            bar.setWidth(line.width() * abs(weights[index]) / np.abs(weights).max())
            painter.fillRect(bar, theme.translucent(colour, 0.3))
            name = isolated(names[index]) if len(names) == len(weights) else f"feature {index + 1}"
            is_number = not data.pool.points.is_sparse and " = " not in name
            words = f"high {name}" if is_number else name
            painting.write(painter, line.adjusted(3, 0, 0, 0), words, font, colours.ink)
