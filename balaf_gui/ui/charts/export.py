"""A drawing as the bytes of a PNG, SVG or PDF file. None of it needs a display."""

import re
import sys
from collections.abc import Callable
from html import escape
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QBuffer, QMarginsF, QRect, QRectF, QSize, QSizeF
from PySide6.QtGui import QColor, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication

from balaf_gui.core.errors import BalafError
from balaf_gui.core.files import write_file
from balaf_gui.ui.widgets import painting, theme

Size = tuple[int, int]
WIDE, SMALL = (1920, 1080), (1280, 720)
HEADING = 42
_MARGIN = 14
_DOTS_PER_INCH = 96
_UNSEEN = "windows" if sys.platform == "win32" else "offscreen"
"""On Windows the offscreen platform sees no system fonts, and would draw Chinese as boxes."""
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_SPLIT_LINE = re.compile(
    r'(<text (?![^>]*textLength)[^>]*( y="[^"]*")[^>]*>[^<]*)</text>'
    r"\s*<text [^>]*\2[^>]*>(?=[^\W\d])"
)
"""Qt begins a new element where the alphabet changes, which leaves a gap in another font."""


class Drawing(NamedTuple):
    """A drawing is a title above what `paint` draws. At its sizes, text is not scaled."""

    title: str
    note: str
    paint: Callable[[QPainter, QRectF], object]
    usual: Size
    """A picture with more room than this is magnified."""
    least: Size
    """A picture with less room than this is reduced, so that nothing is left out."""
    clips: bool = True
    """This says whether an SVG keeps its clips. Qt misplaces those of widgets."""

    def scale(self, size: Size) -> float:
        (width, height), usual, least = size, self.usual, self.least
        magnified = max((width * height / (usual[0] * usual[1])) ** 0.5, 1.0)
        return min(magnified, width / least[0], height / least[1])


def start_unseen(colours: theme.Theme = theme.LIGHT) -> None:
    """Start Qt for a command that opens no window."""
    if QApplication.instance() is None:
        QApplication(["balaf", "-platform", _UNSEEN])
    theme.apply(colours)


def image(drawing: Drawing, size: Size) -> QImage:
    made = QImage(*size, QImage.Format.Format_RGB32)
    _paint(made, drawing, size)
    return made


def png(drawing: Drawing, size: Size) -> bytes:
    made, encoded = image(drawing, size), QBuffer()
    made.setText("Title", drawing.title)
    made.save(encoded, "PNG")  # type: ignore[call-overload]
    return bytes(encoded.data().data())


def svg(drawing: Drawing, size: Size) -> bytes:
    """Text stays text, so it names fonts to fall back on."""
    version = QSvgGenerator.SvgVersion
    encoded = QBuffer()
    device = QSvgGenerator(version.Svg11 if drawing.clips else version.SvgTiny12)
    device.setOutputDevice(encoded)
    device.setResolution(_DOTS_PER_INCH)
    device.setSize(QSize(*size))
    device.setViewBox(QRect(0, 0, *size))
    device.setTitle(drawing.title)
    device.setDescription(drawing.note)
    _paint(device, drawing, size)
    text = re.sub(
        rf">{painting.ENCODED_LINE}([\d.]+)x([0-9a-f]+)",
        lambda found: (
            f' textLength="{found[1]}" lengthAdjust="spacingAndGlyphs">'
            + escape(bytes.fromhex(found[2]).decode(errors="replace"), quote=False)
        ),
        bytes(encoded.data().data()).decode(),
    )
    text = _NOT_IN_XML.sub("", text)
    pieces = 1
    while pieces:
        text, pieces = _SPLIT_LINE.subn(r"\1", text)
    fonts = "Inter, Helvetica, Arial, 'Liberation Sans', 'DejaVu Sans', sans-serif"
    return re.sub('font-family="[^"]*"', f'font-family="{fonts}"', text).encode()


def pdf_writer(encoded: QBuffer, page: QPageSize, title: str) -> QPdfWriter:
    encoded.open(QBuffer.OpenModeFlag.WriteOnly)
    device = QPdfWriter(encoded)
    device.setResolution(_DOTS_PER_INCH)
    device.setPageSize(page)
    device.setPageMargins(QMarginsF())
    device.setTitle(title)
    device.setCreator("BALAF")
    return device


def pdf(drawing: Drawing, size: Size) -> bytes:
    encoded, points = QBuffer(), QSizeF(*size) * 72 / _DOTS_PER_INCH
    page = QPageSize(points, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch)
    device = pdf_writer(encoded, page, drawing.title)
    _paint(device, drawing, size)
    return bytes(encoded.data().data())


PICTURES = {".png": png, ".svg": svg, ".pdf": pdf}


def ending(path: Path, *allowed: str) -> str:
    if path.suffix.lower() not in allowed:
        choices = " or ".join(filter(None, (", ".join(allowed[:-1]), allowed[-1])))
        raise BalafError(f"the ending picks the format, and must be {choices}.", file=path)
    return path.suffix.lower()


def save_picture(drawing: Drawing, size: Size, path: Path, spare: Path | None = None) -> None:
    write_file(path, PICTURES[ending(path, *PICTURES)](drawing, size), spare=spare)


def _paint(device: QPaintDevice, drawing: Drawing, size: Size) -> None:
    colours, scale, font = theme.current(), drawing.scale(size), theme.font(14)
    area = QRectF(0, 0, size[0] / scale, size[1] / scale)
    with QPainter(device) as painter:
        painter.fillRect(QRectF(0, 0, size[0] + 1, size[1] + 1), QColor(colours.paper))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        painter.scale(scale, scale)
        line = QRectF(_MARGIN, 10, area.width() - 2 * _MARGIN, 26)
        taken = painting.write(painter, line, drawing.note, font, colours.quiet, painting.RIGHT)
        line.setRight(line.right() - taken - _MARGIN)
        painting.write(painter, line, drawing.title, theme.font(17, bold=True), colours.ink)
        painter.translate(0, HEADING)
        drawing.paint(painter, area.adjusted(0, 0, 0, -HEADING - 4))
