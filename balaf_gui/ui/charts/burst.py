"""An epiphany as it happens: gold floods its region from the item that caused it."""

from math import hypot

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QBrush, QPainter, QPainterPath, QRadialGradient

from balaf_gui.explain.animation import eased
from balaf_gui.ui.widgets import theme
from balaf_gui.ui.widgets.painting import pen

_FLOODED = 0.45
"""The region is full after this share of the burst, and then fades to its lasting tint."""


def paint_burst(
    painter: QPainter, centre: QPointF, region: QPainterPath, reach: float, share: float
) -> None:
    """A ring runs out from the centre, as far as `reach` or across the whole region."""
    gold, spread = theme.current().epiphany, eased(share / _FLOODED)
    strength = min((1 - share) / (1 - _FLOODED), 1.0)
    if not region.isEmpty():
        box = region.boundingRect().translated(-centre)
        corner = hypot(max(-box.left(), box.right()), max(-box.top(), box.bottom()))
        flood = QRadialGradient(centre, 1 + 1.25 * spread * corner)
        flood.setColorAt(0.8, theme.translucent(gold, 0.8 * strength))
        flood.setColorAt(1.0, theme.translucent(gold, 0.0))
        painter.fillPath(region, QBrush(flood))
    painter.setPen(pen(theme.translucent(gold, 1 - share), 1 + 4 * (1 - share)))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawEllipse(centre, eased(share) * reach, eased(share) * reach)
