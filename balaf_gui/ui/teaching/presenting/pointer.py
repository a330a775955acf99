"""A laser pointer: the mouse's cursor becomes a glowing dot."""

from PySide6.QtCore import QSizeF
from PySide6.QtGui import QColor, QCursor, QGuiApplication, QPainter, QRadialGradient

from balaf_gui.ui.widgets import painting, theme

_RED, _GLOW = "#f01e1e", 18


def show_pointer(is_on: bool) -> None:
    radius = theme.zoomed(_GLOW)

    def paint(painter: QPainter) -> None:
        glow = QRadialGradient(radius, radius, radius)
        glow.setColorAt(0, QColor("white"))
        for share, opacity in ((0.2, 1), (0.45, 1), (0.55, 0.45), (1, 0)):
            glow.setColorAt(share, theme.translucent(_RED, opacity))
        painter.fillRect(0, 0, 2 * radius, 2 * radius, glow)

    if is_on:
        dot = painting.pixmap(QSizeF(2 * radius, 2 * radius), 1, paint)
        QGuiApplication.setOverrideCursor(QCursor(dot))
    else:
        QGuiApplication.restoreOverrideCursor()
