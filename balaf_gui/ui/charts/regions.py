"""Regions and their edges: contours, hatching, and how the truth is drawn."""

import numpy as np
from contourpy import FillType, LineType, SerialContourGenerator, ZInterp
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QBrush, QPainter, QPainterPath, QPen, QPixmap, QTransform

from balaf_gui.core.arrays import Floats, Ints
from balaf_gui.explain.canvas import Canvas, Truth
from balaf_gui.explain.layers import Disagreement
from balaf_gui.ui.widgets import theme
from balaf_gui.ui.widgets.painting import is_vector, pen, pixel_ratio, polyline

_HATCH = 6
_UNSURE = 0.25
_NO_MASK = np.zeros((), dtype=bool)
"""`contour_generator` would spend longer on building a mask than on tracing."""


def truth_pen() -> QPen:
    made = pen(theme.current().ink, 2.4, (0.1, 1.9))
    made.setCapStyle(Qt.PenCapStyle.RoundCap)
    return made


def draw_pen() -> QPen:
    return pen(theme.translucent(theme.current().ink, 0.33))


def unsure_rate(deviation: Floats) -> Disagreement:
    return Disagreement(deviation - _UNSURE, f"r̃ is unsure (SD > {_UNSURE})", is_exact=True)


def paint_spot(painter: QPainter, path: QPainterPath, *, known: bool) -> None:
    """A blind region is dashed in the colour of ⊥ until its epiphany, and solid gold after."""
    colours = theme.current()
    tint = (colours.epiphany, 0.16) if known else (colours.abstain, 0.06)
    painter.fillPath(path, theme.translucent(*tint))
    stroke = pen(colours.epiphany, 2.4) if known else pen(colours.abstain, 1.6, (3, 2))
    painter.strokePath(path, stroke)


def fill_hatched(painter: QPainter, path: QPainterPath, region: Disagreement) -> None:
    """A version space's disagreement region gets stripes, and an uncertain band dots."""
    if not is_vector(painter):
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # A pattern has no edge.
        painter.fillPath(path, _hatch(theme.current().ink, region.is_exact, pixel_ratio(painter)))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    elif not path.isEmpty():
        # In an SVG, `restore` does not bring an outer clip back, and `IntersectClip` is jagged.
        was_clipped, outer = painter.hasClipping(), painter.clipPath()
        inner = path.intersected(outer) if was_clipped else path
        painter.setClipPath(inner)
        _rule(painter, inner.boundingRect(), theme.current().ink, region.is_exact)
        painter.setClipPath(outer)
        painter.setClipping(was_clipped)


@theme.cached(16)
def _hatch(ink: str, striped: bool, ratio: float) -> QBrush:
    side = round(_HATCH * ratio)
    tile = QPixmap(side, side)
    tile.fill(Qt.GlobalColor.transparent)
    with QPainter(tile) as painter:
        if ratio == 1:
            painter.setPen(theme.translucent(ink, 0.3 if striped else 0.4))
            for step in range(0, _HATCH, 1 if striped else 3):
                painter.drawPoint(step, _HATCH - 1 - step)
        else:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(side / _HATCH, side / _HATCH)
            _rule(painter, QRectF(-_HATCH, -_HATCH, 3 * _HATCH, 3 * _HATCH), ink, striped)
    brush = QBrush(tile)
    brush.setTransform(QTransform.fromScale(1 / ratio, 1 / ratio))
    return brush


def _rule(painter: QPainter, area: QRectF, ink: str, striped: bool) -> None:
    """Draw diagonal lines all over the area, whole or dotted."""
    stroke = pen(theme.translucent(ink, 0.3), 0.8)
    if not striped:
        stroke = pen(theme.translucent(ink, 0.4), 1.0, (1.0, _HATCH / 2**0.5 - 1))
    lines = QPainterPath()
    for x in np.arange(area.left(), area.right() + area.height(), _HATCH).tolist():
        lines.moveTo(x, area.top())
        lines.lineTo(x - area.height(), area.bottom())
    painter.strokePath(lines, stroke)


def outline(xs: Floats, ys: Floats, depth: Floats, *, closed: bool) -> QPainterPath:
    """Trace where a field on an even grid crosses 0. A closed outline runs on outside the grid."""
    # The grid holds the centres of cells, so the field is extended to the edge and beyond.
    inner, path = depth.reshape(len(ys), len(xs)), QPainterPath()
    rings = 2 if closed else 1
    cells, columns, rows = _extended(len(xs), len(ys), rings)
    field = inner.take(cells).astype(float, copy=False)
    if closed:
        field[0] = field[-1] = field[:, 0] = field[:, -1] = -1
    tracer = SerialContourGenerator(
        columns,
        rows,
        field,
        _NO_MASK,
        corner_mask=False,
        line_type=LineType.Separate,
        fill_type=FillType.OuterOffset,
        quad_as_tri=False,
        z_interp=ZInterp.Linear,
    )
    for line in tracer.lines(0.0):
        across, up = np.asarray(line).T
        path.addPath(polyline(xs[0] + across * (xs[1] - xs[0]), ys[0] + up * (ys[1] - ys[0])))
    return path


@theme.cached(8)
def _extended(columns: int, rows: int, rings: int) -> tuple[Ints, Floats, Floats]:
    """Return the nearest cell, the column and the row of each point of a grid with more rings."""
    across, up = np.meshgrid(np.arange(-rings, columns + rings), np.arange(-rings, rows + rings))
    cells = up.clip(0, rows - 1) * columns + across.clip(0, columns - 1)
    return cells, across.astype(float), up.astype(float)


def leads(scores: Floats) -> list[Floats]:
    """Return fields whose zero contours together are the boundary between predicted classes."""
    classes = scores.shape[1]
    if classes == 2:
        return [scores[:, 1] - scores[:, 0]]
    return [scores[:, c] - np.delete(scores, c, axis=1).max(axis=1) for c in range(classes - 1)]


def true_crossings(canvas: Canvas, truth: Truth) -> list[float]:
    """Return the points of the line at which the true class changes."""
    spans = () if truth.scores is None else canvas.spans(leads(truth.scores)[0])
    return [end for span in spans for end in span if end not in canvas.x_range]
