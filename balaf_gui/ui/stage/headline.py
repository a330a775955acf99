"""A scene's large live number for one learner, with that number in many seeds as a strip."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from balaf_gui.app.live_numbers import LiveNumbers
from balaf_gui.core.measures import MEASURES
from balaf_gui.explain.styles import LineStyle, line_styles
from balaf_gui.lessons.markup import LiveNumber
from balaf_gui.lessons.schema import Scene
from balaf_gui.ui.charts.chart import around
from balaf_gui.ui.charts.chart_data import ChartData, Marks, RuleLine, Scale, scattered
from balaf_gui.ui.charts.figure import Figure
from balaf_gui.ui.widgets import painting, symbols, theme

_NAME, _NUMBER, _STRIP = 24, 44, 68
_BESIDE = 560
"""From this width on, the strip stands beside the number."""


def height(scene: Scene, width: float) -> int:
    return _NAME + _NUMBER + _STRIP * (scene.spread and width < _BESIDE)


def draw(figure: Figure, area: QRectF, numbers: LiveNumbers, learner: int) -> None:
    snapshot, scene = numbers.snapshot, numbers.view.scene
    if snapshot is None or scene is None or scene.figure is None:
        return
    style, is_beside = line_styles(snapshot.scenario)[learner], area.width() >= _BESIDE
    width = 0.42 * area.width() if scene.spread and is_beside else area.width()
    colour = theme.current().abstain if scene.figure == "wasted" else theme.current().ink
    name = snapshot.scenario.captions[learner]
    number = numbers.words(LiveNumber(scene.figure, learner))
    own = QRectF(area.left(), area.top(), width, _NAME + _NUMBER)
    figure.draw(
        own, _paint, name, style, number, colour, scene.caption or MEASURES[scene.figure].unit
    )
    if scene.spread and numbers.view.has_played:
        strip = area.adjusted((width + 10) * is_beside, area.height() - _STRIP, 0, 0)
        _draw_strip(figure, strip, numbers, scene.figure, learner, theme.current().learners[style])


def _paint(
    painter: QPainter,
    area: QRectF,
    name: str,
    style: LineStyle,
    number: str,
    colour: str,
    caption: str,
) -> None:
    line, ink = QRectF(2, 0, area.width() - 2, _NAME), theme.current().ink
    painting.line_sample(painter, 2, line.center().y() + 1, style)
    size = 15 if painting.width_of(name, theme.font(15, bold=True)) <= line.width() - 24 else 12
    painting.write(painter, line.adjusted(24, 2, 0, 0), name, theme.font(size, bold=True), ink)
    line = QRectF(2, _NAME, line.width(), _NUMBER - 2)
    used = painting.write(painter, line, number, theme.font(34, bold=True), colour)
    rest = line.adjusted(used + 7, 12, 0, 0)
    size = 15 if painting.width_of(caption, theme.font(15)) <= rest.width() else 12
    painting.write(painter, rest, caption, theme.font(size), ink)


def _draw_strip(
    figure: Figure, area: QRectF, numbers: LiveNumbers, name: str, learner: int, colour: str
) -> None:
    """All learners' strips have one scale."""
    snapshot, measure, ink = numbers.snapshot, MEASURES[name], theme.current().ink
    if snapshot is None or (values := numbers.over_seeds(name, learner)) is None:
        words = numbers.view.backdrop.note or "Running it again with other random seeds…"
        figure.write(area, words, theme.font(12))
        return
    every = [each for k in snapshot.listed if (each := numbers.over_seeds(name, k)) is not None]
    shown = measure.scale * np.array([*every, values])
    low, high = (0, shown.max() or 1) if measure.form == "count" else (min(shown.min(), 50), 100)
    count, usual = len(values), measure.in_words(values.mean())
    words = f"In {count} runs: " * (area.width() > 230) + f"{usual} on average"
    figure.write(
        QRectF(area.left(), area.top(), area.width(), 18), words, theme.font(14, bold=True), ink
    )
    across = Scale(measure.title, around(np.array([low, high])), "%" * (measure.scale > 1), 1)
    dots = symbols.each(symbols.dot, 2.8, theme.translucent(colour, 0.55))
    marks = Marks("one seed", shown[-1], scattered(len(values)), dots)
    mean = RuleLine("x", shown[-1].mean(), painting.pen(ink, 2.2))
    strip = ChartData(
        across, Scale(span=(-0.65, 0.65), ticks=()), marks=[marks], rules=[mean], titled=""
    )
    figure.chart(area.adjusted(0, 18, 0, 0), strip)
