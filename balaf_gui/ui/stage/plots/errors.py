"""Each hypothesis's error, against the cut-off within which a learner keeps it."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from balaf_gui.core.arrays import Span
from balaf_gui.explain.layers import Errors
from balaf_gui.ui.charts.scales import Axis, paint_rules
from balaf_gui.ui.stage.plot_item import PlotData
from balaf_gui.ui.widgets import painting, symbols, theme

_BELOW = 18


def paint(painter: QPainter, area: QRectF, data: PlotData) -> None:
    if errors := _errors(data):
        paint_errors(painter, area, errors)
    else:
        painting.write_wrapped(painter, area, "This learner counts no errors.", theme.font(13))


def axes(area: QRectF, data: PlotData) -> tuple[QRectF, Span, Span]:
    errors = _errors(data)
    return _axes(area, errors) if errors else (area, (0, 1), (0, 1))


def paint_errors(painter: QPainter, area: QRectF, errors: Errors) -> None:
    colours, is_large = theme.current(), area.width() > 350
    font = theme.font(13 if is_large else 11)
    plot, *ranges = _axes(area, errors)
    across, up = (Axis(*each) for each in ranges)
    y = max(plot.bottom() - plot.height() * float(up.share(errors.cutoff)), plot.top() + 1)
    painter.fillRect(plot.adjusted(0, y - plot.top(), 0, 0), theme.translucent(colours.score, 0.1))
    ticks = [(value, f"{value:.0%}") for value, _ in up.ticks(4)]
    paint_rules(painter, plot, up, ticks)
    xs = plot.left() + plot.width() * across.share(errors.places)
    ys = plot.bottom() - plot.height() * up.share(errors.errors)
    for index in np.argsort(errors.alive).tolist():
        colour = colours.ink if errors.alive[index] else colours.faint
        symbols.dot(painter, xs[index], ys[index], 3.6 if is_large else 1.7, colour)
    painter.setPen(painting.pen(colours.score, 1.5, (3, 2)))
    painter.drawLine(QPointF(plot.left(), y), QPointF(plot.right(), y))
    words = "cut-off" if errors.cutoff <= up.high else f"cut-off: {errors.cutoff:.3g}, above"
    label = QRectF(plot.left() + 3, y - 17 if y > plot.top() + 18 else y + 1, plot.width(), 16)
    painting.write(painter, label, words, font, colours.score)
    axis = QRectF(plot.left(), plot.bottom() + 1, plot.width(), _BELOW)
    painting.write(painter, axis, f"{errors.places.min():.2g}", font)
    painting.write(painter, axis, f"{errors.places.max():.2g}", font, align=painting.RIGHT)
    painting.write(painter, axis, "its threshold", font, colours.quiet, painting.CENTRED)


def _errors(data: PlotData) -> Errors | None:
    diagnostics = data.map_data.picture.diagnostics
    return diagnostics.errors if diagnostics else None


def _axes(area: QRectF, errors: Errors) -> tuple[QRectF, Span, Span]:
    top = max(float(errors.errors.max()), min(errors.cutoff, 1.0), 0.01) * 1.08
    across = Axis.around(errors.places)
    return area.adjusted(36, 2, -1, -_BELOW - 2), (across.low, across.high), (-0.04 * top, top)
