"""The first scenario's maps in the tour: few, large, and labelled in place."""

from collections.abc import Iterator, Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from balaf_gui.app.view import ViewState
from balaf_gui.core.arrays import Floats
from balaf_gui.core.events import ABSTAIN
from balaf_gui.explain.plots import KINDS, MAP_KINDS
from balaf_gui.explain.session import Snapshot
from balaf_gui.ui.charts.colouring import COLOURINGS
from balaf_gui.ui.charts.figure import Figure
from balaf_gui.ui.charts.map_base import Map
from balaf_gui.ui.stage.plot_data import PlotData
from balaf_gui.ui.teaching.tour.shelf import HEIGHT, WIDTH, speech_bubble
from balaf_gui.ui.widgets import painting, symbols, theme

_GAP, _TITLE = 20, 38
_ASPECT = 1.5


def draw_maps(
    figure: Figure,
    _: QRectF,
    snapshot: Snapshot,
    maps: Sequence[tuple[str, int]],
    *,
    has_played: bool,
) -> None:
    whole = QRectF(0, 0, WIDTH, HEIGHT)
    colours, count = theme.current(), len(maps)
    width = min((WIDTH - _GAP * (count - 1)) / count, (HEIGHT - _TITLE) * _ASPECT)
    height = min(width / 1.1, HEIGHT - _TITLE)
    left = (WIDTH - count * width - _GAP * (count - 1)) / 2 - (110 if count == 1 else 0)
    top = (HEIGHT - height - _TITLE) / 2
    is_race = len({learner for _, learner in maps}) > 1
    for index, (kind, learner) in enumerate(maps):
        title = QRectF(left + index * (width + _GAP), top, width, _TITLE - 4)
        area = QRectF(title.left(), top + _TITLE, width, height)
        data = PlotData(snapshot, learner, ViewState()).map_data
        shown = figure.map(area, data, COLOURINGS[MAP_KINDS.index(kind)], 0)
        words = snapshot.scenario.captions[learner] if is_race else KINDS[kind].caption
        figure.write(title, words, theme.font(19, bold=True), colours.ink)
        if is_race:
            wasted = f"{shown.frame.wasted[-1]} of {snapshot.query} wasted"
            font = theme.font(26, bold=True)
            figure.write(title, wasted, font, colours.abstain, painting.RIGHT)
        elif has_played:
            for position, words, colour in _remarks(shown, kind):
                tip = area.topLeft() + QPointF(*shown.pixels(position[None])[0]) - QPointF(0, 8)
                figure.draw(whole, _paint_remark, tip, words, colour)
        if count == 1:
            figure.draw(whole, _paint_key, QPointF(area.right() + 36, area.top() + 20), snapshot)


def _remarks(shown: Map, kind: str) -> Iterator[tuple[Floats, str, str]]:
    """Yield a place on the map, what to say of it, and in which colour."""
    colours, picture = theme.current(), shown.picture
    layers = picture.at_items
    if kind == "belief":
        for label, name in enumerate(shown.canvas.data.classes):
            surest = picture.positions[layers.belief.probabilities[:, label].argmax()]
            yield surest, f"surely {name}", colours.of_class(label)
    elif kind == "abstention" and layers.abstention:
        yield picture.positions[layers.abstention.rate.argmax()], "⊥ is likely", colours.abstain
    elif picture.upcoming:
        yield np.array(picture.upcoming), "next query", colours.score


def _paint_remark(painter: QPainter, _: QRectF, tip: QPointF, words: str, colour: str) -> None:
    speech_bubble(painter, tip, words, colour, size=15)


def _paint_key(painter: QPainter, _: QRectF, corner: QPointF, snapshot: Snapshot) -> None:
    colours, x = theme.current(), corner.x()
    replies = {y: f"the oracle said {name}" for y, name in enumerate(snapshot.canvas.data.classes)}
    lines = [(None, "not asked about"), *replies.items(), (ABSTAIN, "“I don't know” (⊥)")]
    for index, (reply, words) in enumerate(lines):
        y = corner.y() + 40 * index
        if reply is None:
            symbols.dot(painter, x, y, 3, colours.faint)
        else:
            symbols.mark(painter, reply, x, y, 16)
        painting.write(painter, QRectF(x + 20, y - 15, 240, 30), words, theme.font(18), colours.ink)
    count, font = f"{snapshot.query} queries", theme.font(28, bold=True)
    below = QRectF(x - 8, corner.y() + 40 * len(lines) + 20, 260, 40)
    painting.write(painter, below, count, font, colours.ink)
    right = f"{snapshot.frames[0].accuracies[-1]:.0%} right"
    painting.write(painter, below.translated(0, 42), right, font, colours.ink)
