"""Labels beside curves, each where it covers least."""

from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from balaf_gui.core.arrays import Floats
from balaf_gui.ui.charts.chart_data import ChartData
from balaf_gui.ui.charts.panel import Panel
from balaf_gui.ui.widgets import painting, theme


def paint_labels(painter: QPainter, area: QRectF, panel: Panel, data: ChartData) -> None:
    """A label that several curves share is repeated only where it covers nothing."""
    if not any(each.label for each in data.series):
        return
    curves = [each for each in data.series if each.pen and len(each.xs)]
    lines, offers = [panel.pixels(each.xs, each.ys) for each in curves], []
    fonts = [theme.font(each.label_size, bold=each.label_size > 11) for each in curves]
    marks = [at for each in data.marks for at in panel.pixels(each.xs, each.ys).tolist()]
    for index, each in enumerate(curves):
        width = min(painting.width_of(each.label, fonts[index]) + 6, area.width())
        places = _places(lines[index], width, each.label_size + 4, area) if each.label else ()
        for rank, place in enumerate(places):
            covered = sum(_covered(place, line) for line in lines)
            offers.append((covered + sum(place.contains(*at) for at in marks), rank, index, place))
    taken: dict[int, QRectF] = {}
    for covered, _, index, place in sorted(offers, key=lambda offer: offer[:3]):
        label, stroke = curves[index].label, curves[index].pen
        is_named = any(curves[other].label == label for other in taken)
        is_free = not any(map(place.intersects, taken.values()))
        if stroke and is_free and index not in taken and not (is_named and covered):
            painting.chip(painter, place, label, fonts[index], stroke.color().name())
            taken[index] = place


def _places(points: Floats, width: float, height: float, area: QRectF) -> Iterator[QRectF]:
    """Yield boxes just above and below a curve, from its end backwards."""
    for share in (1.0, 0.75, 0.5, 0.25):
        left = min(max(share * points[-1, 0] - width, 0), area.width() - width)
        heights = np.interp(np.linspace(left, left + width, 12), *points.T)
        for top in (heights.min() - height - 4, heights.max() + 4):
            yield QRectF(left, min(max(top, 0), area.height() - height), width, height)


def _covered(box: QRectF, points: Floats) -> int:
    heights = np.interp(
        np.linspace(box.left(), box.right(), 24), points[:, 0], points[:, 1], right=np.inf
    )
    return int(np.count_nonzero((box.top() <= heights) & (heights <= box.bottom())))
