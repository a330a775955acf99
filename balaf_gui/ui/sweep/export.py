"""A sweep's figure as a file. It needs no display."""

from pathlib import Path

from PySide6.QtCore import QBuffer, QRectF
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import QApplication

from balaf_gui.core.files import write_file
from balaf_gui.sweeps.summary import Summary
from balaf_gui.ui import theme
from balaf_gui.ui.plots import painting
from balaf_gui.ui.sweep.figure import Figure
from balaf_gui.ui.sweep.spread import MARGINS, paint_spread

_SHARPNESS = 2


def save_figure(summary: Summary, path: Path) -> None:
    if QApplication.instance() is None:
        QApplication(["balaf", "-platform", "offscreen"])
        theme.apply(theme.LIGHT)
    plan = summary.plan
    width, height = (1080, 660) if len(plan.axes) > 1 else (760, 460)
    if not plan.axes:
        height = 60 + MARGINS + 70 * plan.learners
    image = QImage(width * _SHARPNESS, height * _SHARPNESS, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(_SHARPNESS)
    image.fill(QColor(theme.current().paper))
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        title = plan.document.scenario.title
        painting.write(
            painter,
            QRectF(16, 10, width - 32, 26),
            title,
            theme.font(17, bold=True),
            theme.current().ink,
        )
        area = QRectF(16, 42, width - 32, height - 52)
        if plan.axes:
            Figure(summary).paint(painter, area)
        else:
            paint_spread(painter, area, summary, 0)
    encoded = QBuffer()
    image.save(encoded, "PNG")  # type: ignore[call-overload]
    write_file(path, bytes(encoded.data().data()))
